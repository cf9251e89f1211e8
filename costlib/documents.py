"""YAML documents checked by pydantic: the rules in `data/`, settings, scenarios and policies."""

import base64
import zlib
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from costlib.errors import InputError
from costlib.root import APP_ROOT

MAX_DOCUMENT_BYTES = 2 * 2**20


class Document(BaseModel):
    """Immutable, and refuses a misspelt field instead of ignoring it."""

    # A validator is built on first use, since a command uses few of the documents that it imports.
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )


D = TypeVar("D", bound=BaseModel)


def parse_yaml(text: str | bytes, name: str) -> Any:
    if len(text) > MAX_DOCUMENT_BYTES:
        raise InputError(f"{name}: larger than the {MAX_DOCUMENT_BYTES >> 20} MB limit for a YAML file.")
    return _loaded(text, name, yaml.SafeLoader)


def _loaded(text: str | bytes, name: str, loader: type[yaml.SafeLoader | yaml.CSafeLoader]) -> Any:
    try:
        return yaml.load(text, loader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(f"{name}: not valid YAML{f' at line {mark.line + 1}' if mark else ''}.") from error


def validate(kind: type[D], fields: object, name: str = "") -> D:
    """`fields` as a `kind`, or an `InputError` that names each field at fault."""
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        causes = "; ".join(
            ": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")]))
            for fault in error.errors()[:5]
        )
        raise InputError(f"{name}: {causes}" if name else causes) from error


def from_yaml(kind: type[D], text: str | bytes, name: str) -> D:
    return validate(kind, parse_yaml(text, name), name)


def from_file(kind: type[D], path: Path) -> D:
    return from_yaml(kind, path.read_bytes(), path.name)


def from_own_file(kind: type[D], path: Path) -> D:
    """A file that Costlib ships or wrote: of any size, through the quick parser that has no guard on nesting."""
    return validate(kind, _loaded(path.read_bytes(), path.name, yaml.CSafeLoader), path.name)


def to_yaml(document: BaseModel) -> str:
    return yaml.dump(document.model_dump(exclude_none=True), Dumper=_Dumper, sort_keys=False, allow_unicode=True)


def to_link(document: BaseModel) -> str:
    """The document as a URL parameter."""
    return base64.urlsafe_b64encode(zlib.compress(to_yaml(document).encode(), 9)).decode().rstrip("=")


def from_link(parameter: str) -> bytes:
    try:
        return zlib.decompressobj().decompress(base64.urlsafe_b64decode(parameter + "=="), MAX_DOCUMENT_BYTES + 1)
    except (ValueError, zlib.error) as error:
        raise InputError("The link is incomplete or damaged.") from error


def rules(kind: type[D], file_name: str) -> D:
    """A file of `data/`, read once."""
    document = _rules(kind, file_name)
    assert isinstance(document, kind)
    return document


@cache
def _rules(kind: type[BaseModel], file_name: str) -> BaseModel:
    return from_own_file(kind, APP_ROOT / "data" / file_name)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def _number(dumper: yaml.SafeDumper, number: Decimal) -> yaml.Node:
    """A plain YAML number, unless reading it back as a float would change it."""
    text = format(number, "f")
    if Decimal(str(float(text))) != number:
        return dumper.represent_str(text)
    return dumper.represent_scalar(f"tag:yaml.org,2002:{'float' if '.' in text else 'int'}", text)


_Dumper.add_representer(Decimal, _number)
_Dumper.add_multi_representer(str, lambda dumper, text: dumper.represent_str(str(text)))

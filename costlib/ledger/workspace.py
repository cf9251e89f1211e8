"""The folder that holds a user's imports and settings. One rename commits each change."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import quote, unquote
from uuid import uuid4

from filelock import FileLock
from platformdirs import user_data_path

from costlib.documents import Document, from_file, to_yaml, validate
from costlib.errors import InputError
from costlib.ledger.manifest import FORMAT_VERSION, Manifest
from costlib.pricing.own import OwnPrices

if TYPE_CHECKING:
    from costlib.pricing.book import PriceBook
    from costlib.pricing.catalogue import Catalogue

D = TypeVar("D", bound=Document)
PRICES = "prices"
MAX_NAME_BYTES = 200


class Workspace:
    """Nothing is created on disk until something is stored."""

    def __init__(self, folder: str | Path | None = None, *, durable: bool = True) -> None:
        # A temporary workspace does not wait for its parts to reach the disk.
        self.durable = durable
        self.folder = (
            Path(folder or os.environ.get("COSTLIB_HOME") or user_data_path("costlib")).expanduser().absolute()
        )
        self.cache = self.folder / "cache"
        self._manifest = self.folder / "manifest.json"
        self._catalogue = self.folder / "catalogue.json"
        self._lock = FileLock(self.folder / "lock")

    def manifest(self) -> Manifest:
        if not self._manifest.exists():
            return Manifest()
        try:
            fields = json.loads(self._manifest.read_bytes())
        except ValueError as error:
            raise InputError("The workspace's manifest.json is damaged. Restore it from a backup.") from error
        if fields.get("format", 0) > FORMAT_VERSION:
            raise InputError("This workspace was written by a newer Costlib. Upgrade Costlib to open it.")
        return validate(Manifest, fields, "manifest.json")

    def change(self, edit: Callable[[Manifest], Manifest], new_files: Path | None = None) -> None:
        """Commits `edit`, with the parts in the folder `new_files`, then deletes the parts of removed imports."""
        with self._writing() as before:
            after = edit(before)
            parts = self.folder / "parts"
            parts.mkdir(exist_ok=True)
            for file in new_files.iterdir() if new_files else ():
                if not (parts / file.name).exists():
                    if self.durable:
                        _flush(file)
                    file.replace(parts / file.name)
            _write(self._manifest, after.model_dump_json(indent=1))
            live = {entry.id for entry in after.imports}
            for file in parts.iterdir():
                if file.name.partition(".")[0] not in live:
                    file.unlink()
            shutil.rmtree(self.cache, ignore_errors=True)

    def part(self, import_id: str) -> Path:
        return self.folder / "parts" / f"{import_id}.parquet"

    def rejects(self, import_id: str) -> Path:
        return self.folder / "parts" / f"{import_id}.rejects.json"

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A temporary folder on the workspace's own disk, so that a finished part moves in by a rename."""
        self.manifest()
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        with TemporaryDirectory(prefix="scratch-", dir=self.folder) as folder:
            yield Path(folder)

    def load(self, kind: type[D], name: str, folder: str = "settings") -> D:
        """A stored document, or if there is none, a `kind` with its defaults."""
        path = self._document(name, folder)
        return from_file(kind, path) if path.exists() else kind()

    def read(self, name: str, folder: str) -> bytes:
        return self._document(name, folder).read_bytes()

    def save(self, document: Document, name: str, folder: str = "settings") -> None:
        with self._writing():
            _write(self._document(name, folder), to_yaml(document))

    def update(self, kind: type[D], name: str, edit: Callable[[D], D], folder: str = "settings") -> None:
        """Edits the document as it is now stored, so that two editors do not undo each other."""
        with self._writing():
            self.save(edit(self.load(kind, name, folder)), name, folder)

    def delete(self, name: str, folder: str) -> None:
        with self._writing():
            self._document(name, folder).unlink(missing_ok=True)

    def names(self, folder: str) -> list[str]:
        """The documents saved in a folder such as `scenarios/jobs`."""
        return sorted(unquote(path.stem) for path in (self.folder / folder).glob("*.yaml"))

    def price_book(self) -> "PriceBook":
        from costlib.pricing.book import PriceBook

        refreshed = _stored_catalogue(self._catalogue, _stamp(self._catalogue)) if self._catalogue.exists() else None
        return PriceBook(self.load(OwnPrices, PRICES), refreshed)

    def keep_catalogue(self, catalogue: "Catalogue") -> None:
        with self._writing():
            _write(self._catalogue, catalogue.to_json())

    def version(self) -> tuple[object, ...]:
        """Changes whenever a figure of the ledger might. Caches are keyed on it."""
        files = (self._manifest, self._catalogue, self._document(PRICES, "settings"))
        return (str(self.folder), *(_stamp(file) for file in files if file.exists()))

    def _document(self, name: str, folder: str) -> Path:
        stem = quote(name.strip(), safe=" ").replace(".", "%2E")
        if not 0 < len(stem) <= MAX_NAME_BYTES:
            raise InputError("Give a short name that is not empty.")
        return self.folder / folder / f"{stem}.yaml"

    @contextmanager
    def _writing(self) -> Iterator[Manifest]:
        self.manifest()
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        with self._lock:
            if not self._manifest.exists():
                _write(self._manifest, Manifest().model_dump_json(indent=1))
            yield self.manifest()


@lru_cache(4)
def _stored_catalogue(path: Path, stamp: object) -> "Catalogue":
    from costlib.pricing.catalogue import Catalogue

    return Catalogue.from_json(path.read_text(encoding="utf_8"))


def _stamp(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size


def _flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}.draft")
    try:
        draft.write_text(text, encoding="utf_8")
        _flush(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

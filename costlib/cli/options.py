"""The arguments and options that commands share."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from costlib.errors import InputError, Question

if TYPE_CHECKING:
    from costlib.readers.contract import ReadOptions

Files = Annotated[list[Path] | None, typer.Argument(help="Files or folders. With none, what `import` has stored.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, with money as exact decimal strings.")]
Model = Annotated[str | None, typer.Option(help="The model, as id or provider/id, where a file names none.")]
Provider = Annotated[str | None, typer.Option(help="The provider, where a file names none.")]
Day = Annotated[datetime | None, typer.Option("--date", formats=["%Y-%m-%d"], help="The day of records with no time.")]
DayFirst = Annotated[
    bool | None, typer.Option("--day-first/--month-first", help="How to read 03/06/2026, where the file does not show.")
]
DecimalMark = Annotated[Literal[".", ","] | None, typer.Option(help="How to read 1.234, where the file does not show.")]
Columns = Annotated[
    Path | None, typer.Option("--mapping", help="A YAML file that says which column is which, for any other table.")
]

_REMEDIES = {
    "date": "Give it with --date YYYY-MM-DD.",
    "day_first": "Say which with --day-first or --month-first.",
    "decimal_mark": "Say which with --decimal-mark . or --decimal-mark ,",
    "mapping": "Name the columns with --mapping, or upload the file in the dashboard.",
}


def remedy(error: InputError) -> str:
    return f" {_REMEDIES[error.option]}" if isinstance(error, Question) else ""


def read_options(
    day: datetime | None = None,
    day_first: bool | None = None,
    decimal_mark: str | None = None,
    mapping: Path | None = None,
) -> "ReadOptions":
    from costlib.documents import from_file
    from costlib.readers.contract import ColumnMapping, ReadOptions

    columns = from_file(ColumnMapping, mapping) if mapping else None
    return ReadOptions(day.date() if day else None, day_first, decimal_mark, columns)

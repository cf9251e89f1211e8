"""The `costlib` command. Each command imports its libraries when it runs, so that `--help` is instant."""

import sys

import typer

from costlib.cli import dashboard, usage
from costlib.cli.options import remedy
from costlib.errors import InputError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.callback(invoke_without_command=True)(dashboard.launch)
app.command("report")(usage.report)
app.command("import")(usage.import_)


def main() -> None:
    try:
        app()
    except InputError as error:
        _refuse(f"{error}{remedy(error)}")
    except OSError as error:
        _refuse(f"{error.filename}: {error.strerror}." if error.filename else str(error))


def _refuse(message: str) -> None:
    print(f"costlib: {message}", file=sys.stderr)
    sys.exit(2)

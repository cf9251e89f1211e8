"""`costlib report` and `costlib import`."""

from pathlib import Path
from typing import Annotated

import typer

from costlib.cli import options as shared
from costlib.cli.budgets import PolicyFile


def report(
    files: shared.Files = None,
    by: Annotated[str, typer.Option(help="Any of hour, day, week, month, model, group or a label.")] = "model",
    tz: Annotated[str, typer.Option(help="The time zone of days, such as Europe/Paris.")] = "UTC",
    policy: PolicyFile = None,
    model: shared.Model = None,
    provider: shared.Provider = None,
    day: shared.Day = None,
    day_first: shared.DayFirst = None,
    decimal_mark: shared.DecimalMark = None,
    mapping: shared.Columns = None,
    as_json: shared.AsJson = False,
) -> None:
    """Price usage files, or the stored workspace. Stores nothing."""
    from costlib.cli import output
    from costlib.reports import usage_report

    options = shared.read_options(day, day_first, decimal_mark, mapping)
    result = usage_report.report(
        *files or (), by=by, zone=tz, policy=policy, model=model, provider=provider, options=options
    )
    if as_json:
        output.print_json(result.to_dict())
    else:
        output.print_table(result.table())
        output.print_notes(result.notices)


def import_(
    files: Annotated[list[Path], typer.Argument(help="Files or folders.")],
    account: Annotated[
        str | None, typer.Option(help="The account they belong to, if not the provider's default.")
    ] = None,
    model: shared.Model = None,
    provider: shared.Provider = None,
    provisioned: Annotated[bool, typer.Option("--provisioned", help="Reserved capacity, not billed by token.")] = False,
    day: shared.Day = None,
    day_first: shared.DayFirst = None,
    decimal_mark: shared.DecimalMark = None,
    mapping: shared.Columns = None,
    as_json: shared.AsJson = False,
) -> None:
    """Store files in the workspace."""
    from costlib.cli import output
    from costlib.ledger.importing import import_files
    from costlib.ledger.ledger import Ledger
    from costlib.ledger.manifest import Attribution
    from costlib.ledger.receipts import import_notices, receipt
    from costlib.ledger.workspace import Workspace
    from costlib.reports import usage_tables

    workspace = Workspace()
    attribution = Attribution(account=account, provider=provider, model=model, provisioned=provisioned)
    imported = import_files(workspace, files, shared.read_options(day, day_first, decimal_mark, mapping), attribution)
    ledger = Ledger(workspace)
    ledger.prepare()
    receipts = [receipt(ledger, entry) for entry in imported.new]
    notices = imported.notices + import_notices(ledger)
    if as_json:
        output.print_json({"imports": [row.to_dict() for row in receipts], "notices": notices})
    else:
        output.print_table(usage_tables.receipts(receipts))
        output.print_notes(notices)

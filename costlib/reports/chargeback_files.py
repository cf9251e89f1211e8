"""A chargeback as an Excel workbook, and as a one-page statement for each team."""

import io
import re
from zipfile import ZIP_DEFLATED, ZipFile

from costlib.control.chargeback.closing import Chargeback
from costlib.control.chargeback.statement import Line
from costlib.pricing.money import count, money, percent
from costlib.reports import chargeback_tables as tables
from costlib.reports.one_pager import KeyFigure, Notes, Section, one_pager
from costlib.reports.table import Table
from costlib.reports.workbook import workbook


def sheets(chargeback: Chargeback) -> dict[str, Table]:
    statement = chargeback.statement
    return {
        "By group": tables.by_group(statement),
        "By cost centre": tables.by_cost_centre(statement),
        "Detail": tables.detail(statement),
        **({"Since closing": tables.differences(chargeback)} if chargeback.differences else {}),
        "Assumptions": tables.assumptions(chargeback),
    }


def month_end_workbook(chargeback: Chargeback) -> bytes:
    return workbook(sheets(chargeback), f"Chargeback for {tables.caption(chargeback)}")


def team_statement(chargeback: Chargeback, line: Line) -> str:
    """It goes to one team, so it holds no other team's figures."""
    statement, currency = chargeback.statement, chargeback.statement.currency
    month, centre = f"{statement.month:%B %Y}", f", to cost centre {line.cost_centre}" if line.cost_centre else ""
    lead = f"The charge for {month} is {money(line.total, currency)}{centre}."
    at_list = f"{money(line.at_list, currency)} at list price" if line.at_list != line.direct else ""
    part = statement.part_of_total(line.total)
    figures = [
        KeyFigure("Charged", money(line.total, currency), f"{percent(part)} of the month" if part else ""),
        KeyFigure("Own usage", money(line.direct, currency), at_list),
        KeyFigure("Shared cost", money(line.shared, currency)),
        KeyFigure("Tokens", count(line.tokens, compact=True)),
    ]
    notes = [f"{subject}: {text}" for subject, text in tables.terms(chargeback)]
    if line.unpriced_tokens:
        notes.append(f"{count(line.unpriced_tokens)} tokens have no price, and are not charged.")
    return one_pager(
        f"LLM statement: {line.group}",
        f"The usage of {line.group} in {month} has no price yet." if line.total is None else lead,
        figures,
        [Section("What it is for", [tables.of_team(statement, line)]), Section("Assumptions", [Notes(notes)])],
        subtitle=f"{month}. Basis: {statement.basis}.",
        footer="This is an internal statement, not a provider's invoice.",
    )


def team_statements(chargeback: Chargeback) -> bytes:
    """A zip of them all. The numbers keep apart names that differ only in punctuation."""
    out = io.BytesIO()
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        for number, line in enumerate(chargeback.statement.teams, 1):
            name = re.sub(r"\W+", "-", line.group)[:60]
            archive.writestr(
                f"{chargeback.statement.month:%Y-%m}-{number:02}-{name}.html", team_statement(chargeback, line)
            )
    return out.getvalue()

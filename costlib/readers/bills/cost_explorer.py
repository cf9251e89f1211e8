"""AWS Cost Explorer's CSV: a row for each day or month, and a column for each group."""

import re
from itertools import accumulate

from costlib import sql
from costlib.errors import InputError
from costlib.readers.bills.rows import BillFormat, Charge, bill_rows, charge, money, month_first
from costlib.readers.contract import Reading, ReadOptions
from costlib.readers.intake.records import Node
from costlib.readers.intake.source import Source

_TOTAL = "Total costs($)"
_CHARGES = {Charge.TAX: "^Tax$", Charge.CREDIT: "^(Credit|Refund)$"}
_ANY_METRIC = "Cost Explorer does not say which cost it shows. Export unblended costs to match the invoice."


def _read(row: Node, _: ReadOptions) -> Reading:
    source = row.records.source
    groups = [name for name in source.header if name.endswith("($)") and name != _TOTAL]
    cells = (
        f"{{'name': {sql.text(name.removesuffix('($)') if groups else None)}, 'cost': {row.raw(name)}}}"
        for name in groups or [_TOTAL]
    )
    group = row.records.spread(f"[{', '.join(cells)}]", {})
    # The first header cell can be empty, so the first column has no name to ask for.
    first_cell = "record.c0"
    time, cost, name = month_first(row, first_cell), money(group, "cost"), group.raw("name")
    days = [cell for record in source.sample if re.match(r"\d", cell := record[source.header[0]])]
    monthly = all(re.search(r"-01$|^\d+/0?1/\d+$", day) for day in days)
    by_meter = source.header[0].lower() == "usage type"
    return bill_rows(
        time=time,
        until=f"{time} + INTERVAL 1 {'MONTH' if monthly else 'DAY'}",
        is_row=f"regexp_matches({first_cell}, '^\\d') AND {group.text('cost')} <> '' AND {_actual(source, first_cell)}",
        provider="'aws'",
        currency="'USD'",
        charge=charge(name, _CHARGES),
        service=None if by_meter else f"nullif({name}, 'Tax')",
        meter=name if by_meter else None,
        cost=cost,
        notices={_ANY_METRIC: "true"},
    )


def _actual(source: Source, day: str) -> str:
    """Forecast rows look like the others. The actual ones are the first that add up to the accrued total."""
    first = source.header[0]
    if not any("forecast" in record[first].lower() for record in source.sample):
        return "true"
    totals = [
        (r[first], float(r[_TOTAL])) for r in source.sample if re.fullmatch(r"-?[\d.]+(E-\d+)?", r.get(_TOTAL, ""))
    ]
    dated = [(name, total) for name, total in totals if name[:1].isdigit()]
    accrued = dict(totals).get("Accrued total", float("nan"))
    for size, running in enumerate(accumulate(total for _, total in dated), 1):
        if abs(running - accrued) < 0.005:
            return f"list_contains({sql.texts(name for name, _ in dated[:size])}, {day})"
    raise InputError(f"{source.name}: its forecast cannot be told from its costs. Export it without the forecast.")


COST_EXPLORER = BillFormat("AWS Cost Explorer", lambda source: _TOTAL in source.header, _read)

"""The figures of the usage report."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

import plotly.graph_objects as go

from costlib.control.movers import Mover
from costlib.ledger.selection import Totals
from costlib.pricing.money import money
from costlib.reports.charts import GREY, Palette, figure, label, money_axis, waterfall

_OTHER = "All others"


def spend_over_time(rows: Sequence[Totals], grain: str, dimension: str, palette: Palette) -> go.Figure:
    """Stacked bars from rows by `grain` and `dimension`. A row with no `dimension` is the rest."""
    series: dict[str | None, dict[str | None, Decimal]] = defaultdict(dict)
    for row in rows:
        if row.cost:
            series[row.key.get(dimension, _OTHER)][row.key[grain]] = row.cost
    ranked = sorted(series.items(), key=lambda item: (item[0] == _OTHER, -sum(item[1].values())))
    bars = [
        go.Bar(
            name=label(name),
            x=list(costs),
            y=[float(cost) for cost in costs.values()],
            customdata=[money(cost) for cost in costs.values()],
            hovertemplate="%{customdata}",
            marker={"color": GREY if name == _OTHER else palette(name), "line": {"width": 0}},
        )
        for name, costs in ranked
    ]
    steps = len({moment for costs in series.values() for moment in costs})
    time_axis = {"type": "date" if steps > 7 else "category", "categoryorder": "category ascending"}
    return figure(
        bars, 400, barmode="stack", hovermode="x unified", showlegend=True, xaxis=time_axis, yaxis=money_axis()
    )


def change_in_spend(movers: Sequence[Mover]) -> go.Figure:
    def total(part: str) -> Decimal:
        return sum((getattr(mover, part) for mover in movers), Decimal(0))

    return waterfall(
        ("Before", total("before")), [(part.title(), total(part)) for part in ("volume", "mix", "rate")], "Now"
    )

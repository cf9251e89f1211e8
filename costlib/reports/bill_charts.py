"""The figures of the Reconcile page."""

from collections.abc import Sequence

import plotly.graph_objects as go

from costlib.control.bills.stored import Billed
from costlib.control.reconciliation.variance import Variance
from costlib.pricing.money import money
from costlib.reports import bill_tables
from costlib.reports.charts import GREY, Palette, figure, label, money_axis, waterfall
from costlib.reports.reconciliation_tables import BILLED, ESTIMATE

_TOP, _OTHER = 10, "All others"


def estimate_to_bill(total: Variance, currency: str) -> go.Figure:
    """Small steps on a large total would be invisible, so the axis then starts above zero, and says so."""
    chart = waterfall((ESTIMATE, total.estimated), total.steps, BILLED, currency)
    levels = [float(total.estimated)]
    for _, amount in total.steps:
        levels.append(levels[-1] + float(amount))
    low, high = min(levels), max(levels)
    if 0 < 4 * (high - low) < low:
        chart.update_yaxes(range=[2 * low - high, high + (high - low) / 4], title="The axis does not start at zero")
    return chart


def spend_over_time(lines: Sequence[Billed], currency: str, palette: Palette) -> go.Figure:
    top = list(dict.fromkeys(model for _, _, model in bill_tables.by_model(lines)))[:_TOP]
    periods = bill_tables.by_time(lines)
    series: dict[str, dict[str, list[Billed]]] = {name: {} for name in (*top, _OTHER)}
    for (_, period), group in periods.items():
        for line in group:
            series.get(bill_tables.subject(line), series[_OTHER]).setdefault(period, []).append(line)
    bars = [
        go.Bar(
            name=label(name),
            x=list(groups),
            y=[float(bill_tables.total(group)) for group in groups.values()],
            customdata=[money(bill_tables.total(group), currency) for group in groups.values()],
            hovertemplate="%{customdata}",
            marker={"color": GREY if name == _OTHER or name.startswith("(") else palette(name), "line": {"width": 0}},
        )
        for name, groups in series.items()
        if groups
    ]
    time_axis = {"type": "date" if len(periods) > 7 else "category", "categoryorder": "category ascending"}
    return figure(
        bars, barmode="relative", hovermode="x unified", showlegend=True, xaxis=time_axis, yaxis=money_axis(currency)
    )

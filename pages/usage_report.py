"""What the usage cost, and whose it was."""

from collections.abc import Callable
from decimal import Decimal

import streamlit as st

from costlib.control.movers import change
from costlib.ledger import periods
from costlib.ledger.receipts import import_notices, pricing_notices, undecided
from costlib.pricing.money import count, money, percent
from costlib.reports import usage_charts, usage_tables
from costlib.reports.table import title
from pages.widgets import display, filters, focus_export, remedies, session, usage_views, welcome
from pages.widgets.display import Figure
from pages.widgets.text import plain

st.title("Usage report", anchor=False)
ledger = welcome.usage_or_stop("See what your LLM usage cost, and whose it was, from the exports you already have.")

with st.container(horizontal=True, vertical_alignment="bottom"):
    by = st.selectbox("Break down by", ledger.dimensions, format_func=title, key="by", bind="query-params", width=180)
    selection = filters.selection(ledger)

total, rows, usage = ledger.total(selection), ledger.totals([by], selection), ledger.by_line(selection)
if not rows:
    st.info("No usage matches this period and these filters.")
    st.stop()
previous = periods.covered_before(ledger, selection)
before = ledger.total(previous) if previous else None


def since_before(figure: str) -> Decimal | None:
    return change(getattr(total, figure), getattr(before, figure, None))


display.answer(usage_tables.headline(by, total, rows, before))
st.caption(plain(f"{filters.describe(selection)}. {display.ESTIMATE_NOTE}"))
display.figures(
    Figure("Cost", money(total.cost, compact=True), since_before("cost"), "bad"),
    Figure("Tokens", count(total.tokens, compact=True), since_before("tokens"), help="Input and output together."),
    Figure(
        "Requests",
        "not stated" if total.requests is None else count(total.requests, compact=True),
        since_before("requests"),
    ),
    Figure(
        "Cache hit rate",
        percent(total.cache_hit_rate),
        since_before("cache_hit_rate"),
        "good",
        "The share of input tokens read from a cache.",
    ),
    Figure(
        "Saved by caching",
        money(total.cache_savings, compact=True),
        since_before("cache_savings"),
        "good",
        "Less the premium paid for cache writes.",
    ),
)
for overlap in undecided(ledger):
    remedies.overlap(ledger, overlap)
remedies.unpriced(usage)

if total.cost:
    spend = periods.over_time(ledger, selection, by, rows)
    figure = usage_charts.spend_over_time(spend, periods.grain(selection), by, session.palette(by))
    display.chart(figure, f"Spend over time by {title(by).lower()}")


def drill_down(position: int) -> None:
    filters.narrow(by, rows[position].key[by])
    unused = [name for name in ledger.dimensions if name not in (by, "provider", *selection.where)]
    st.session_state["by"] = unused[0] if unused else by


def breakdown() -> None:
    st.caption("Click a row to drill into it.")
    display.table(usage_tables.breakdown([by], rows), f"Cost by {by}", drill_down, key=f"{by}{selection}")


views: dict[str, Callable[[], None]] = {
    "Breakdown": breakdown,
    "Token kinds": lambda: display.table(usage_tables.token_kinds(total), "Cost by token kind"),
    "Biggest movers": lambda: usage_views.biggest_movers(ledger, selection, by),
    "Forecast": lambda: usage_views.outlook(ledger, selection),
    "Anomalies": lambda: usage_views.unusual_days(ledger, selection),
    "Costliest requests": lambda: usage_views.costliest(ledger, selection),
    "How it was priced": lambda: display.table(usage_tables.workings(usage), "How it was priced"),
    "Export": lambda: focus_export.downloads(ledger, selection),
}
tabs = st.tabs(list(views), key="view", bind="query-params", on_change="rerun")
for tab, view in zip(tabs, views.values(), strict=True):
    if tab.open:
        with tab:
            view()
with st.expander("Assumptions"):
    display.notes([f"Prices are from {ledger.book.catalogue.version}, as in force when used.", *pricing_notices(usage)])
    display.notes(import_notices(ledger))

"""What the usage cost, and whose it was."""

from decimal import Decimal

import streamlit as st

from costlib.control.movers import change, movers
from costlib.ledger import periods
from costlib.ledger.receipts import pricing_notices, undecided
from costlib.pricing.money import count, money, percent
from costlib.reports import usage_charts, usage_tables
from costlib.reports.table import title
from pages.widgets import display, filters, remedies, session, welcome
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


names = ["Breakdown", "Token kinds", "Biggest movers", "Costliest requests", "How it was priced"]
breakdown, kinds, moved, costliest, priced = st.tabs(names, key="view", bind="query-params", on_change="rerun")
if breakdown.open:
    with breakdown:
        st.caption("Click a row to drill into it.")
        display.table(usage_tables.breakdown([by], rows), f"Cost by {by}", drill_down, key=f"{by}{selection}")
if kinds.open:
    with kinds:
        display.table(usage_tables.token_kinds(total), "Cost by token kind")
if moved.open:
    with moved:
        if compared := periods.comparable(ledger, selection):
            changes = movers(ledger, by, *compared)
            st.caption(plain(f"{filters.describe(compared[0])}, against {filters.describe(compared[1])}."))
            display.chart(usage_charts.change_in_spend(changes), "The change in spend, from volume, mix and rate")
            display.table(usage_tables.movers(by, changes), "Biggest movers")
            st.caption(
                "Volume is more or fewer tokens. Mix is a shift between models, tiers or token kinds. "
                "Rate is another price for the same thing."
            )
        else:
            st.info("There is no earlier usage to compare with.")
if costliest.open:
    with costliest:
        requests = usage_tables.costliest(ledger, selection)
        if requests.rows:
            display.table(requests, "Costliest requests")
        else:
            st.info("This usage has no priced single requests. Import a request log to see them.")
if priced.open:
    with priced:
        display.table(usage_tables.workings(usage), "How it was priced")
with st.expander("Assumptions"):
    display.notes(
        [f"Prices are from {ledger.book.catalogue.version}, as in force at the time of use.", *pricing_notices(usage)]
    )

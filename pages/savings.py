"""Where less could be spent, and what other choices would have cost."""

from dataclasses import replace

import streamlit as st

from costlib.control.savings.workloads import labels_offered
from costlib.pricing.money import count, money, percent
from costlib.reports import savings_charts, savings_tables
from costlib.reports.table import title
from pages.widgets import display, filters, savings_list, savings_what_if, welcome
from pages.widgets.display import Figure
from pages.widgets.text import plain

st.title("Savings", anchor=False)
ledger = welcome.usage_or_stop("See where your own usage could cost less, with the evidence for each saving.")

with st.container(horizontal=True, vertical_alignment="bottom"):
    labels = labels_offered(ledger)
    label = st.selectbox("Look at each", labels, format_func=title, key="each", bind="query-params", width=180)
    selection = filters.selection(ledger)

found = savings_list.found(ledger, selection, label)
if not found:
    st.info("No usage matches this period and these filters.")
    st.stop()

names = ["Largest savings", "All savings", savings_what_if.TAB]
display.answer(savings_tables.headline(found))
measured = filters.describe(replace(found.selection, first=found.window.first, last=found.window.last))
st.caption(plain(f"Measured on {measured}. {display.ESTIMATE_NOTE}"))
display.figures(
    Figure("Saving a month", money(found.monthly, compact=True), help="Savings that overlap are not added together."),
    Figure(
        "Spend a month, at this pace",
        money(found.monthly_cost, compact=True),
        help="The priced usage, scaled to a month. Where a cache has drifted, at its cost since the drift.",
    ),
    Figure("Share of spend", percent(found.share)),
    Figure("Savings found", count(len(found.ranked))),
)
display.notes(found.notes)

largest, every, what_if = st.tabs(names, key=savings_what_if.TABS_KEY, bind="query-params", on_change="rerun")
if what_if.open:
    with what_if:
        savings_what_if.show(ledger, selection, found)
elif not found.ranked:
    st.info("The thresholds under Assumptions say what was looked for. The what-if prices any other change.")
elif largest.open:
    with largest:
        display.chart(savings_charts.largest(found.ranked[: savings_list.CARDS]), "The largest savings a month")
        savings_list.cards(found.ranked[: savings_list.CARDS])
else:
    with every:
        st.caption("Click a row to try it in the what-if.")
        ranked = found.ranked
        display.table(savings_tables.ranked(found), "Savings", lambda row: savings_what_if.take(ranked[row]))
with st.expander("Assumptions"):
    display.notes(savings_tables.METHOD)
    display.table(savings_tables.thresholds(), "Savings thresholds")

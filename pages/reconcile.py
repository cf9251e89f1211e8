"""Why the bill differs from our estimate."""

from decimal import Decimal

import streamlit as st

from costlib.control.bills.notices import bill_notices
from costlib.control.reconciliation.reconcile import TOLERANCE
from costlib.ledger.selection import Selection
from costlib.reports import reconciliation_tables
from pages.widgets import bill_remedies, bill_session, bill_views, display, remedies, session, upload, welcome

ALL = "All bills"

st.title("Reconcile", anchor=False)
if not session.workspace().manifest().of_kind("bill"):
    welcome.invitation(
        "See why the invoice differs from tokens times rates. A bill alone already shows AI spend by model.",
        "Drop bills here, with the usage logs if you have them",
    )
    st.caption(
        "Costlib reads AWS Cost and Usage Reports and Cost Explorer, Azure cost details, Google Cloud's billing "
        "export, cost table and reports, OpenAI's and Anthropic's cost exports, and FOCUS."
    )
    st.stop()

bills = bill_session.bills()
months, currencies = bills.months(), list(bills.totals(only_ai=True)) or ["USD"]
with st.container(horizontal=True, vertical_alignment="bottom"):
    month = st.selectbox("Period", [*months, ALL], key="billed_month", bind="query-params", width=180)
    currency = currencies[0]
    if len(currencies) > 1:
        currency = st.selectbox("Currency", currencies, key="billed_in", bind="query-params", width=120)
    percent = st.number_input(
        "Tolerance, %", 0.0, 100.0, float(TOLERANCE * 100), 0.1, "%g", key="tolerance", bind="query-params", width=140
    )
    with st.popover("Add files", icon=":material/upload:"):
        upload.drop_zone("Drop bills or usage logs here")

period = months.get(month)
lines = bills.within(period, currency)
result = bill_session.reconciliation(period, Decimal(str(percent)) / 100)
is_compared = currency in result.totals()
bill_remedies.clashes([clash for clash in bills.clashes if clash.is_open])

if is_compared:
    bill_views.explained(result, currency)
    if result.totals()[currency].unpriced_tokens:
        remedies.unpriced(session.ledger().by_line(Selection(*period or ())))
else:
    bill_views.alone(lines, currency)
    if lines:
        st.info("Add usage logs for the same provider and days to see why the bill differs from tokens times rates.")

names = [*(["Differences", "Steps"] if is_compared else []), "Billed by model", "The bills"]
for name, tab in zip(names, st.tabs(names, key=f"view:{is_compared}", on_change="rerun"), strict=True):
    if not tab.open:
        continue
    with tab:
        if name == "Differences":
            bill_views.differences(result, currency)
        elif name == "Steps":
            display.table(reconciliation_tables.waterfall(result.totals()[currency], currency), "Estimate to bill")
        elif name == "Billed by model" and lines:
            bill_views.spend_by_model(lines, currency)
        elif bills.products:
            bill_remedies.clashes([clash for clash in bills.clashes if not clash.is_open])
            bill_views.contents(bills, currency)

if notices := (result.notices if session.ledger().lines else []) + bill_notices(bills):
    with st.expander("Assumptions and what is left out", expanded=True):
        display.notes(notices)

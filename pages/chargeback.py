"""A month's cost, charged to groups and cost centres."""

import streamlit as st

from costlib.control.chargeback import closing
from costlib.errors import InputError
from costlib.pricing.money import count, money
from costlib.reports import chargeback_charts, chargeback_tables
from pages.widgets import (
    bill_remedies,
    chargeback_bills,
    chargeback_month,
    chargeback_terms,
    display,
    policy_groups,
    session,
    welcome,
)
from pages.widgets.display import Figure
from pages.widgets.text import plain

st.title("Chargeback", anchor=False)
ledger, policy = session.ungrouped_ledger(), session.policy()
billed = chargeback_bills.billed(policy)
months = {f"{month:%B %Y}": month for month in closing.months(ledger, billed)}
if not months:
    welcome.usage_or_stop("Charge each month's LLM bill, or its logged usage, to teams and cost centres, to the cent.")

controls = st.container(horizontal=True, vertical_alignment="bottom")
due = list(months.values()).index(closing.latest_whole_month(ledger, billed))
month = months[controls.selectbox("Month", list(months), due, key="month", bind="query-params", width=200)]
with controls:
    basis = chargeback_bills.basis(ledger, billed, policy, month)
with controls.popover(f"In {policy.chargeback.currency}", icon=":material/currency_exchange:", key="currency"):
    chargeback_terms.currency(policy, basis)
try:
    chargeback = closing.chargeback(ledger.workspace, basis, policy)
except InputError as error:
    st.error(plain(f"{error} The currency menu is above."))
    st.stop()
with controls:
    chargeback_month.workbook(ledger, billed, policy, chargeback)
statement, currency = chargeback.statement, chargeback.statement.currency

display.answer(chargeback_tables.headline(statement))
st.caption(plain(chargeback_tables.caption(chargeback)))
display.figures(
    Figure("Total", money(statement.total, currency, compact=True)),
    Figure("Charged to groups", money(statement.allocated, currency, compact=True)),
    Figure("Of which shared cost", money(statement.shared, currency, compact=True)),
    Figure(
        "Unallocated",
        money(statement.unallocated.total, currency, compact=True),
        help="Cost that no rule gives to a group.",
    ),
)
if statement.unpriced_tokens:
    st.caption(plain(f"{count(statement.unpriced_tokens, compact=True)} tokens have no price, and are not charged."))
if not chargeback.closing:
    for gap in basis.gaps:
        st.info(plain(gap))
    if statement.unallocated.items:
        st.caption("Give the unallocated cost a group on the Rules tab.")
    bill_remedies.clashes(billed.open_clashes(month))
if chargeback.differences:
    st.warning(plain(chargeback_tables.drift(chargeback)))
    display.table(chargeback_tables.differences(chargeback), "Differences since closing")

names = ["By group", "By cost centre", "Rules", "Shared costs", "Team statements", "Close the month"]
by_group, by_centre, rules, shared, teams, close = st.tabs(
    names, key="chargeback", bind="query-params", on_change="rerun"
)
if by_group.open:
    with by_group:
        if statement.total:
            display.chart(chargeback_charts.by_group(statement), "Cost charged to each group")
        display.table(chargeback_tables.by_group(statement), "Chargeback by group")
if by_centre.open:
    with by_centre:
        display.table(chargeback_tables.by_cost_centre(statement), "Chargeback by cost centre")
        if policy.rules:
            chargeback_terms.cost_centres(policy)
if rules.open:
    with rules:
        policy_groups.editor(ledger, policy)
if shared.open:
    with shared:
        chargeback_terms.shared_costs(policy)
if teams.open:
    with teams:
        chargeback_month.team_statements(chargeback)
if close.open:
    with close:
        chargeback_month.close_or_reopen(ledger, billed, basis, chargeback)
with st.expander("Assumptions"):
    display.notes([chargeback_tables.ROUNDING, *statement.notes])

"""Whose the usage is, and what budgets would have done to it."""

import streamlit as st

from costlib.control.groups import GROUP
from costlib.control.policy import gateway
from costlib.control.replay.run import NOT_LIVE
from costlib.ledger.receipts import import_notices, pricing_notices
from costlib.pricing.money import count, money
from costlib.reports import budget_tables, usage_tables
from pages.widgets import (
    display,
    own_prices,
    policy_editing,
    policy_groups,
    policy_pools,
    policy_replay,
    remedies,
    session,
    welcome,
)
from pages.widgets.display import Figure

st.title("Budgets", anchor=False)
welcome.usage_or_stop("Attribute spend to teams, and test budgets on your real traffic before you enforce them.")
ledger, policy = session.ungrouped_ledger(), session.policy()
result = policy_replay.replayed(ledger, policy)

display.answer(budget_tables.headline(result))
st.caption(NOT_LIVE)
unmatched = Figure("Unmatched spend", money(result.unmatched_cost, compact=True), help="Usage that no rule matches.")
if policy.pools:
    blocked, avoided, alerts = result.blocked_requests, result.spend_avoided, result.alert_count
    display.figures(
        Figure("Blocked requests", budget_tables.UNKNOWN if blocked is None else count(blocked), help="With HTTP 429."),
        Figure("Spend avoided", budget_tables.UNKNOWN if avoided is None else money(avoided, compact=True)),
        Figure("Alerts", budget_tables.UNKNOWN if alerts is None else count(alerts)),
        unmatched,
    )
else:
    display.figures(
        Figure("Cost", money(ledger.total().cost, compact=True)), Figure("Groups", count(len(policy.groups))), unmatched
    )
remedies.unpriced(ledger.by_line())

# The tab to open on is chosen on arrival, and must not change under someone who is editing.
if st.session_state["arrived"] or "budgets:first" not in st.session_state:
    st.session_state["budgets:first"] = "Replay" if policy.pools else "Groups"
names, first = ["Replay", "Groups", "Pools", "Rates", "Policy file"], st.session_state["budgets:first"]
replay, groups, pools, rates, file = st.tabs(
    names, default=first, key="budgets", bind="query-params", on_change="rerun"
)
if replay.open:
    with replay:
        if policy.pools:
            policy_replay.show(ledger, result)
        else:
            st.info("There is nothing to replay yet. Make groups, then put them in a pool with a limit.")
if groups.open:
    with groups:
        policy_groups.editor(ledger, policy)
if pools.open:
    with pools:
        policy_pools.editor(ledger, policy)
if rates.open:
    with rates:
        st.caption("These are your rates from the Prices page. They apply on every page.")
        own_prices.rates_editor()
        display.table(usage_tables.breakdown([GROUP], result.groups), "Cost by group")
if file.open:
    with file:
        policy_editing.as_file(policy)

if objections := gateway.objections(policy):
    with st.expander(f"What Google's gateway would not accept ({len(objections)})", icon=":material/rule:"):
        display.notes(objections)
with st.expander("Assumptions"):
    display.notes([*budget_tables.METHOD, *result.notices, *import_notices(ledger), *pricing_notices(ledger.by_line())])

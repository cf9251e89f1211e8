"""The usage that no rule matches, and a group for it in one click."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from costlib.control.groups import GROUP, review
from costlib.control.policy import edits
from costlib.control.policy.document import Policy
from costlib.ledger.ledger import Ledger
from costlib.ledger.selection import Totals
from costlib.pricing.money import count, money
from costlib.reports.table import title
from pages.widgets import policy_editing, session
from pages.widgets.text import plain

LARGEST = 6
# More values than this are users or runs, not teams.
MOST_AT_ONCE = 100


def spenders(ledger: Ledger, policy: Policy) -> None:
    if not review.unmatched(ledger, policy, "model"):
        st.success("Every request has a group.", icon=":material/check:")
        return
    st.subheader("Largest unmatched spenders", anchor=False)
    st.caption("Over all months. Choose a group for each, or type a new one.")
    fields = [name for name in ledger.dimensions if name != GROUP]
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    by = controls.selectbox("List them by", fields, fields.index(review.owner_label(ledger, policy)), title, width=240)
    rows = review.unmatched(ledger, policy, by)
    each: dict[str | None, str] = {value: value for row in rows if (value := row.key[by])}
    label = plain(f"Make each {title(by).lower()} a group ({len(each)})")
    if 1 < len(each) <= MOST_AT_ONCE and controls.button(label, type="primary", disabled=not session.can_edit()):
        policy_editing.save(partial(_assigned, field=by, groups=each))
    for row in rows[:LARGEST]:
        _spender(policy, by, row)


def _spender(policy: Policy, by: str, row: Totals) -> None:
    value, key = row.key[by], f"assign:{by}:{row.key[by]}"
    name = value or f"No {title(by).lower()}"
    with st.container(horizontal=True, vertical_alignment="center"):
        size = f"{money(row.cost)}, {count(row.tokens, compact=True)} tokens"
        st.markdown(f"**{plain(name)}**: {plain(size)}", width=380)
        group = st.selectbox(
            plain(f"Group for {name}"),
            list(dict.fromkeys([value or "other", *policy.groups])),
            key=f"{key}:group",
            accept_new_options=True,
            label_visibility="collapsed",
            icon=":material/group:",
            width=220,
        )
        clicked = st.button("Assign", key, disabled=not session.can_edit())
    if clicked:
        policy_editing.save(partial(_assigned, field=by, groups={value: group or ""}))


def _assigned(policy: Policy, field: str, groups: Mapping[str | None, str]) -> Policy:
    for value, group in groups.items():
        policy = edits.assign(policy, field, value, group)
    return policy

"""The savings of the usage in view, found once and shown as cards."""

import streamlit as st

from costlib.control.savings.ranking import Saving, Savings, find_savings
from costlib.ledger.ledger import Ledger
from costlib.ledger.selection import Selection
from costlib.pricing.money import money
from pages.widgets import savings_what_if, session
from pages.widgets.text import plain

CARDS = 12


def found(ledger: Ledger, selection: Selection, label: str) -> Savings | None:
    return _found((session.workspace().version(), repr(session.policy()), repr(selection)), label, ledger, selection)


def cards(savings: list[Saving]) -> None:
    with st.grid(2, min_column_width=340):
        for rank, saving in enumerate(savings, 1):
            with st.container(border=True, height="stretch"):
                _card(rank, saving)


def _card(rank: int, saving: Saving) -> None:
    amount = f"{money(saving.monthly, compact=True)} a month"
    st.markdown(f"**{plain(f'{rank}. {saving.lead.kind}: {amount}')}**  \n{plain(saving.where)}")
    if saving.overlaps:
        st.badge(f"Overlaps number {saving.overlaps}, so not in the total", color="gray")
    st.caption(f"**Evidence.** {plain(saving.lead.evidence)}\n\n**Assumption.** {plain(saving.lead.assumption)}")
    st.button(
        "Try in the what-if", f"try:{rank}", icon=":material/tune:", on_click=savings_what_if.take, args=(saving,)
    )


@st.cache_resource(max_entries=32, ttl="1h", show_spinner="Looking for savings…")
def _found(inputs: object, label: str, _ledger: Ledger, _selection: Selection) -> Savings | None:
    return find_savings(_ledger, _selection, label)

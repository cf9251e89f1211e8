"""The choices that a bill asks of the user: which delivery counts, and whether to adopt a discount."""

from functools import partial

import streamlit as st

from costlib.control.bills.deliveries import Clash
from costlib.control.reconciliation.discounts import Discount
from costlib.ledger.manifest import Decision, Manifest
from costlib.pricing.money import percent
from pages.widgets import own_prices, session
from pages.widgets.text import plain


def clashes(found: list[Clash]) -> None:
    """One question for each pair of deliveries, however many months they share."""
    for clash in {frozenset(clash.between): clash for clash in found}.values():
        choices: dict[tuple[str, ...], str] = {
            (side,): f"Count {clash.name(n)}" for n, side in enumerate(clash.between)
        }
        choices[clash.between] = "Count both: they are different charges"
        with st.container(border=True):
            st.markdown(f":material/{'warning' if clash.is_open else 'check'}: {plain(str(clash))}")
            with st.container(horizontal=True):
                for counts, label in choices.items():
                    chosen = not clash.is_open and set(counts) == set(clash.counts)
                    key = f"clash:{clash.between}:{counts}"
                    if st.button(
                        plain(label), key, type="primary" if chosen else "secondary", disabled=not session.can_edit()
                    ):
                        decision = Decision(between=clash.between, counts=counts)
                        session.workspace().change(partial(Manifest.deciding, decision=decision))
                        st.rerun()


def discount(found: Discount) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f":material/sell: {plain(str(found))}", width="stretch")
        if st.button(
            f"Adopt the {percent(found.share)} discount",
            f"discount:{found.provider}:{found.model}",
            help="Adds it to your own rates on the Prices page, from the first day compared.",
            disabled=not session.can_edit(),
        ):
            own_prices.change(lambda own: own.with_rates(*found.rates))

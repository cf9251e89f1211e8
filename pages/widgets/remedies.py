"""What keeps a total from being whole, each with its remedy in place."""

from collections import Counter
from functools import partial

import streamlit as st

from costlib.ledger.ledger import Ledger
from costlib.ledger.manifest import Decision, Manifest
from costlib.ledger.overlaps import Overlap
from costlib.ledger.rates import Line
from costlib.ledger.receipts import describe
from costlib.ledger.selection import Totals
from costlib.pricing.book import NO_MODEL, UNKNOWN_MODEL
from costlib.pricing.money import count
from pages.widgets import navigation, own_prices, session
from pages.widgets.text import plain


def unpriced(usage: list[tuple[Line, Totals]]) -> None:
    tokens: Counter[tuple[str | None, str | None, str]] = Counter()
    for line, totals in usage:
        if line.rate.effective is None:
            tokens[line.model, line.rate.provider, line.rate.notes[0]] += totals.tokens
    if not tokens:
        return
    heading = f"{count(tokens.total(), compact=True)} tokens are unpriced, and left out of the cost. Price them"
    with st.expander(heading, icon=":material/warning:"):
        names = {
            case: f"{case[0] or 'No model'} ({count(size, compact=True)} tokens)" for case, size in tokens.most_common()
        }
        model, provider, reason = st.selectbox("Unpriced usage", list(names), format_func=lambda case: names[case])
        st.markdown(plain(reason))
        if reason == NO_MODEL:
            st.page_link(navigation.script("imports"), label="Name the model on the import's receipt")
        elif reason == UNKNOWN_MODEL and model:
            own_prices.alias_form(model, model, provider)
            st.caption("Or give its rates:")
            own_prices.rate_form(model, model)


def overlap(ledger: Ledger, found: Overlap) -> None:
    """Asks which of two overlapping imports counts."""
    names = {entry.id: entry.name for entry in ledger.store.parts.imports}
    choices: dict[tuple[str, ...], str] = {
        (side,): f"Count {names[side]} ({count(tokens, compact=True)} tokens)"
        for side, tokens in zip(found.between, found.tokens, strict=True)
    }
    choices[found.between] = "Count both: they are different traffic"
    with st.container(border=True):
        st.markdown(f":material/{'check' if found.decided else 'warning'}: {plain(describe(ledger, found))}")
        with st.container(horizontal=True):
            for counts, label in choices.items():
                chosen = found.decided and set(counts) == set(found.counts)
                key = f"overlap:{found.between}:{counts}"
                if st.button(
                    plain(label), key, type="primary" if chosen else "secondary", disabled=not session.can_edit()
                ):
                    decision = Decision(between=found.between, counts=counts)
                    ledger.workspace.change(partial(Manifest.deciding, decision=decision))
                    st.rerun()

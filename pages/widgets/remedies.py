"""What keeps a total from being whole, each with its remedy in place."""

from collections.abc import Mapping, Sequence
from functools import partial

import streamlit as st

from costlib.control.bills.deliveries import Clash
from costlib.ledger.ledger import Ledger
from costlib.ledger.manifest import Decision, Manifest
from costlib.ledger.overlaps import Overlap
from costlib.ledger.rates import Line
from costlib.ledger.receipts import describe
from costlib.ledger.selection import Totals
from costlib.pricing.book import NO_MODEL, UNKNOWN_MODEL
from costlib.pricing.money import count
from costlib.reports import usage_tables
from pages.widgets import own_prices, receipts, session
from pages.widgets.text import plain


def unpriced(usage: Sequence[tuple[Line, Totals]]) -> None:
    """Once a page. The forms carry the whole price list, so they are drawn only when the panel is opened."""
    cases = usage_tables.unpriced(usage)
    if not cases:
        return
    has_remedy = any(line.rate.notes[0] in (NO_MODEL, UNKNOWN_MODEL) for line, _ in cases)
    heading = f"{usage_tables.unpriced_sentence(cases)}. {'Price them' if has_remedy else 'See why'}"
    # Each remedy changes the heading, which would close the panel before the next.
    st.session_state["unpriced"] = st.session_state.get("unpriced", False) and not st.session_state["arrived"]
    panel = st.expander(heading, icon=":material/warning:", key="unpriced", on_change="rerun")
    if panel.open:
        with panel:
            _price(_chosen(cases))


def overlap(ledger: Ledger, found: Overlap) -> None:
    """Asks which of two overlapping imports of usage counts."""
    names = {entry.id: entry.name for entry in ledger.store.parts.imports}
    sides = {
        side: f"{names[side]} ({count(tokens, compact=True)} tokens)"
        for side, tokens in zip(found.between, found.tokens, strict=True)
    }
    _which_counts(describe(ledger, found), sides, "traffic", found.counts if found.decided else None)


def clashes(found: Sequence[Clash]) -> None:
    """Asks which of two bills counts, once for a pair however many months they share."""
    for clash in {frozenset(clash.between): clash for clash in found}.values():
        sides = {side: clash.name(n) for n, side in enumerate(clash.between)}
        _which_counts(str(clash), sides, "charges", None if clash.is_open else clash.counts)


def _chosen(cases: Sequence[tuple[Line, int]]) -> Line:
    def name(place: int) -> str:
        line, tokens = cases[place]
        seller = f" on {line.rate.provider}" if line.rate.provider else ""
        return f"{line.model or f'No model in {line.entry.name}'}{seller}: {count(tokens, compact=True)} tokens"

    return cases[st.selectbox(f"Unpriced usage ({len(cases)})", range(len(cases)), format_func=name)][0]


def _price(line: Line) -> None:
    reason = line.rate.notes[0]
    st.caption(plain(reason))
    if reason == NO_MODEL:
        receipts.model_form(line.entry)
    elif reason == UNKNOWN_MODEL and line.model:
        own_prices.alias_form(line.model, line.model, line.rate.provider)
        own_prices.rate_form(line.model, line.model)


def _which_counts(question: str, sides: Mapping[str, str], of_what: str, decided: Sequence[str] | None) -> None:
    one, other = sides
    choices: dict[tuple[str, ...], str] = {(side,): f"Count {name}" for side, name in sides.items()}
    choices[one, other] = f"Count both: they are different {of_what}"
    with st.container(border=True):
        st.markdown(f":material/{'warning' if decided is None else 'check'}: {plain(question)}")
        row = st.container(horizontal=True)
        for counts, label in choices.items():
            key, chosen = f"counts:{one}:{other}:{counts}", set(counts) == set(decided or ())
            if row.button(
                plain(label), key, type="primary" if chosen else "secondary", disabled=not session.can_edit()
            ):
                decision = Decision(between=(one, other), counts=counts)
                session.workspace().change(partial(Manifest.deciding, decision=decision))
                st.rerun()

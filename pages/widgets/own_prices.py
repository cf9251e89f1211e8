"""Forms for the user's own aliases and rates, shown wherever a price is missing or set."""

from collections.abc import Callable
from decimal import Decimal

import streamlit as st

from costlib.documents import validate
from costlib.errors import InputError
from costlib.ledger.workspace import PRICES
from costlib.pricing.buckets import TITLES, Bucket
from costlib.pricing.own import OwnPrices, OwnRate, TokenRates
from costlib.reports import price_tables
from pages.widgets import display, session
from pages.widgets.models import pick_model, pick_provider
from pages.widgets.text import plain


def change(edit: Callable[[OwnPrices], OwnPrices]) -> None:
    session.workspace().update(OwnPrices, PRICES, edit)
    st.rerun()


def alias_form(key: str, name: str | None = None, provider: str | None = None) -> None:
    book = session.book()
    with st.form(f"alias:{key}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        written = name or st.text_input("Name in your files", placeholder="An Azure deployment or a Bedrock ARN")
        model = pick_model("Price it as", first=book.suggestions(name, provider) if name else ())
        submitted = st.form_submit_button("Save alias", disabled=not session.can_edit())
    if submitted and not (written.strip() and model and book.identify(model).entry):
        st.error("Give the name, and choose a model from the list.")
    elif submitted:
        change(lambda own: own.with_alias(written, model))


def rate_form(key: str, model: str | None = None) -> None:
    """With `model`, asks only for its token rates."""
    fields: dict[str, object] = {"model": model}
    discount = (
        not model
        and st.radio("Kind of rate", ["Discount", "Token rates"], horizontal=True, key=f"kind:{key}") == "Discount"
    )
    with st.form(f"rate:{key}", border=False):
        if not model:
            with st.container(horizontal=True):
                fields["model"] = pick_model("Model", placeholder="Any; * matches several")
                fields["provider"] = pick_provider("Provider", placeholder="Any")
                fields["start"] = st.date_input("From (optional)", None)
                fields["end"] = st.date_input("Until (optional)", None)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if discount:
                share = st.number_input("Discount, %", -100.0, 100.0, None, help="A negative discount is an uplift.")
                fields["discount"] = None if share is None else Decimal(str(share)) / 100
            for name in () if discount else TokenRates.model_fields:
                label = plain(f"{TITLES[Bucket(name)]}, $ per 1M")
                fields[name] = st.number_input(label, 0.0, value=None, step=0.01, format="%g")
            submitted = st.form_submit_button("Save rate", disabled=not session.can_edit())
    if submitted:
        try:
            rate = validate(OwnRate, fields)
        except InputError as error:
            st.error(plain(f"The rate was not saved: {error}."))
        else:
            change(lambda own: own.with_rates(rate))


def rates_editor() -> None:
    """The stored rates, and the controls to add or remove one."""
    rates = session.book().own.rates
    if rates:
        shown = price_tables.own_rates(rates)
        display.table(shown, "Your rates")
        names = [", ".join(filter(None, row)) for row in shown.shown()]
        with st.container(horizontal=True, vertical_alignment="bottom"):
            position = st.selectbox(
                "Remove a rate", range(len(rates)), None, names.__getitem__, key=f"rate:{hash(rates)}"
            )
            if st.button("Remove rate", disabled=position is None or not session.can_edit()) and position is not None:
                change(lambda own: own.without_rate(rates[position]))
    rate_form("new")

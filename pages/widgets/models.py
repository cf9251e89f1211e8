"""Choosing a model or a provider from the catalogue."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from pages.widgets import session


def model_names() -> list[str]:
    """Every model as `provider/id`: the user's aliases, then makers' own models, then resellers'."""
    book = session.book()
    return [*book.own.aliases, *book.catalogue.names]


def pick_model(label: str, value: str | None = None, first: Sequence[str] = (), **options: Any) -> str | None:
    """A name that is not listed can be typed."""
    names = list(dict.fromkeys([*filter(None, [value]), *first, *model_names()]))
    options.setdefault("placeholder", "Type to search")
    chosen: str | None = st.selectbox(label, names, 0 if value else None, accept_new_options=True, **options)
    return chosen


def pick_provider(label: str, value: str | None = None, **options: Any) -> str | None:
    names = {provider.id: provider.name for provider in session.book().catalogue.providers}
    ids = list(dict.fromkeys([*filter(None, [value]), *names]))
    chosen: str | None = st.selectbox(label, ids, 0 if value else None, lambda id_: names.get(id_, id_), **options)
    return chosen

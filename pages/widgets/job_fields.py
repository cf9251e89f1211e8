"""A job's inputs as widgets. Titles, help and limits come from the job's own fields."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import streamlit as st

from costlib.documents import Document
from costlib.planning.jobs.steps import PRICE_DAYS, Call, Job, limits, numbers
from costlib.pricing.corrections import STANDARD, corrections
from pages.widgets.models import pick_model
from pages.widgets.text import plain

Fields = dict[str, Any]
_MAY_BE_EMPTY = ("rows", "cost_per_tool_call", "image_width", "image_height")


def number_inputs(start: Document, names: Iterable[str], key: str, *, disabled: bool = False) -> Fields:
    return {name: _number(start, name, f"{key}:{name}", disabled) for name in names}


def model_input(label: str, start: str | None, key: str, **options: Any) -> str | None:
    """Set through the session, so that it can be emptied."""
    chosen = st.session_state.setdefault(key, start)
    return pick_model(plain(label), first=list(filter(None, [start, chosen])), key=key, **options)


def tier_input(start: Call, key: str) -> Fields:
    tiers = list(dict.fromkeys([start.tier, STANDARD, *corrections().tiers.contexts]))
    return {"tier": st.selectbox("Service tier", tiers, format_func=str.capitalize, key=f"{key}:tier")}


def price_date(start: Job, key: str) -> Fields:
    st.session_state.setdefault(f"{key}:day", start.priced_on)
    first, last = PRICE_DAYS
    day = st.date_input("Prices as of", None, first, last, f"{key}:day", "While empty, today's.", width=220)
    return {"priced_on": day}


def _number(start: Document, name: str, key: str, disabled: bool) -> Decimal | int | None:
    field, value = numbers(type(start))[name], getattr(start, name)
    scale, unit = (100, ", %") if name.endswith("_share") else (1, "")
    whole = field.annotation in (int, int | None)
    cast: Any = int if whole else float
    least, most = (cast(limit * scale) for limit in limits(field))
    shown = None if value is None else cast(value * scale)
    if name in _MAY_BE_EMPTY:
        # Only a box with no default can be emptied.
        st.session_state.setdefault(key, shown)
        shown, least = None, cast(0)
    typed = st.number_input(
        plain(f"{field.title}{unit}"),
        least,
        most,
        shown,
        cast(0.001 if name.startswith("cost") else 1),
        "%d" if whole else "%g",
        key,
        field.description,
        disabled=disabled,
    )
    return None if typed is None else int(typed) if whole else Decimal(str(typed)) / scale

"""A plan's inputs as widgets. Titles, help and limits come from its own fields."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Any

import streamlit as st

from costlib.documents import Document
from costlib.planning.images.attachments import Attachments
from costlib.planning.images.rules import detail_levels
from costlib.planning.numbers import PRICE_DAYS, Range, limits, numbers
from costlib.pricing.corrections import STANDARD, corrections
from pages.widgets.models import pick_model
from pages.widgets.text import plain

Fields = dict[str, Any]


def number_inputs(start: Document, names: Iterable[str], key: str, *, disabled: bool = False) -> Fields:
    return {name: _number(start, name, f"{key}:{name}", disabled) for name in names}


def model_input(label: str, start: str | None, key: str, **options: Any) -> str | None:
    """Set through the session, so that it can be emptied."""
    chosen = st.session_state.setdefault(key, start)
    return pick_model(plain(label), first=list(filter(None, [start, chosen])), key=key, **options)


def calls_inputs(start: Range, key: str) -> Fields:
    """An empty end follows the expected calls, so that one box changes the volume."""
    for end in ("low", "high"):
        if start.at(end) == start.expected:
            st.session_state.setdefault(f"{key}:{end}", None)
    return {
        band: _number(start, band, f"{key}:{band}", placeholder=None if band == "expected" else "As expected")
        for band in ("expected", "low", "high")
    }


def attachment_inputs(start: Attachments, key: str) -> Fields:
    fields = number_inputs(start, ("pdf_pages", "page_characters", "images", "image_width", "image_height"), key)
    levels = list(dict.fromkeys([start.detail or "auto", "auto", *detail_levels()]))
    detail = st.selectbox("Image detail", levels, format_func=level_title, key=f"{key}:detail")
    return fields | {"detail": None if detail == "auto" else detail, "page_size": start.page_size}


def level_title(level: str) -> str:
    return level.replace("_", " ").replace("-", " ").capitalize()


def tier_input(start: str, key: str, label: str = "Service tier") -> str:
    tiers = list(dict.fromkeys([start, STANDARD, *corrections().tiers.contexts]))
    return st.selectbox(label, tiers, format_func=str.capitalize, key=f"{key}:tier")


def price_date(start: date | None, key: str) -> Fields:
    st.session_state.setdefault(f"{key}:day", start)
    first, last = PRICE_DAYS
    day = st.date_input("Prices as of", None, first, last, f"{key}:day", "While empty, today's.", width=220)
    return {"priced_on": day}


def _number(
    start: Document, name: str, key: str, disabled: bool = False, placeholder: str | None = None
) -> Decimal | int | None:
    field, value = numbers(type(start))[name], getattr(start, name)
    scale, unit = (100, ", %") if name.endswith("_share") else (1, "")
    whole = field.annotation in (int, int | None)
    cast: Any = int if whole else float
    least, most = (cast(limit * scale) for limit in limits(field))
    shown = None if value is None else cast(value * scale)
    if field.default is None or name == "rows" or placeholder:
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
        placeholder=placeholder,
        disabled=disabled,
    )
    return None if typed is None else int(typed) if whole else Decimal(str(typed)) / scale

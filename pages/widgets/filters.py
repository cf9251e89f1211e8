"""The period, filters and time zone. They live in the URL, and are the same on every page."""

from datetime import date

import streamlit as st

from costlib.ledger import periods, zones
from costlib.ledger.ledger import Ledger
from costlib.ledger.selection import Selection
from costlib.pricing.money import days_name
from costlib.reports.table import NO_VALUE, title
from pages.widgets import session
from pages.widgets.text import plain

_CUSTOM = "Choose dates"


def selection(ledger: Ledger) -> Selection:
    """Draws the controls side by side in the current container. The ledger must have some usage."""
    period_place = st.container(horizontal=True, width="content", vertical_alignment="bottom")
    active = [name for name in ledger.dimensions if st.session_state.get(_key(name)) or _key(name) in st.query_params]
    with st.popover(f"Filters ({len(active)})" if active else "Filters", icon=":material/filter_list:", key="filters"):
        where = _where(ledger, active)
        zone = st.selectbox("Time zone", zones.zone_names(), key="tz", bind="query-params")
    with period_place:
        first, last = _period(ledger, zone)
    if where:
        st.button("Clear filters", type="tertiary", on_click=_clear, args=(list(where),))
    return Selection(first, last, zone, where)


def describe(chosen: Selection) -> str:
    """The selection in words, such as "1 Jun 2026 to 30 Jun 2026, UTC, team: support"."""
    where = (
        f"{title(name).lower()}: {' or '.join(v or NO_VALUE for v in values)}" for name, values in chosen.where.items()
    )
    return ", ".join([days_name(chosen.first, chosen.last), chosen.zone, *where])


def narrow(dimension: str, value: str | None) -> None:
    """For a callback: filters on one value."""
    st.session_state[_key(dimension)] = [NO_VALUE if value is None else value]


def _key(dimension: str) -> str:
    return f"only_{dimension}"


def _clear(dimensions: list[str]) -> None:
    for dimension in dimensions:
        st.session_state[_key(dimension)] = []


def _period(ledger: Ledger, zone: str) -> tuple[date, date]:
    whole = ledger.period(zone)
    assert whole
    named = periods.named_periods(*whole)
    default = list(named).index(periods.LAST_30_DAYS if session.is_demo() else periods.ALL)
    name = st.selectbox("Period", [*named, _CUSTOM], default, key="period", bind="query-params", width=180)
    if name != _CUSTOM:
        return named[name]
    days = st.date_input(
        "Dates", whole, date(2015, 1, 1), date(2100, 1, 1), key="dates", bind="query-params", width=240
    )
    return (days[0], days[-1]) if days else whole


def _where(ledger: Ledger, active: list[str]) -> dict[str, list[str | None]]:
    # Listing a label's values can mean reading every row, so only the first few labels are listed unasked.
    shown = [name for name in ledger.dimensions if name in active or name in ledger.small_dimensions[:5]]
    place = st.container(width=340)
    if others := [name for name in ledger.dimensions if name not in shown]:
        shown += filter(
            None, [st.selectbox("Another filter", others, None, format_func=title, placeholder="Choose a label")]
        )
    where = {}
    for name in shown:
        values = [NO_VALUE if value is None else value for value in ledger.values(name)]
        chosen = place.multiselect(
            plain(title(name)), values, key=_key(name), bind="query-params", placeholder="All", accept_new_options=True
        )
        if chosen:
            where[name] = [None if value == NO_VALUE else value for value in chosen]
    return where

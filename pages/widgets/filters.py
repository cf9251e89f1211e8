"""The period, filters and time zone. They live in the URL, and are the same on every page."""

from datetime import date

import streamlit as st

from costlib.ledger import periods, zones
from costlib.ledger.ledger import Ledger
from costlib.ledger.selection import Selection
from costlib.pricing.money import days_name, plural
from costlib.reports.table import NO_VALUE, title
from pages.widgets import navigation, session
from pages.widgets.text import plain

_CUSTOM = "Choose dates"
_HANDED, _ANOTHER = "handed_month", "another_filter"


def selection(ledger: Ledger) -> Selection:
    """Draws the controls side by side in the current container. The ledger must have some usage."""
    period_place = st.container(horizontal=True, width="content", vertical_alignment="bottom")
    active = [name for name in ledger.dimensions if st.session_state.get(_key(name)) or _key(name) in st.query_params]
    menu = st.popover("Filters", icon=":material/filter_list:", key="filters", on_change="rerun")
    with menu:
        # Listing a label's values is a query each, so a closed menu holds only the filters in use.
        where = _where(ledger, _offered(ledger, active) if menu.open else active)
        zone = st.selectbox("Time zone", zones.zone_names(), key="tz", bind="query-params")
    with period_place:
        first, last = _period(ledger, zone)
    if where:
        label = f"Clear {plural(len(where), 'filter')}"
        st.button(label, icon=":material/close:", type="tertiary", on_click=_clear, args=(list(where),))
    return Selection(first, last, zone, where)


def describe(chosen: Selection) -> str:
    """The selection in words, such as "1 Jun 2026 to 30 Jun 2026, UTC, team: support"."""
    where = (
        f"{title(name).lower()}: {' or '.join(v or NO_VALUE for v in values)}" for name, values in chosen.where.items()
    )
    return ", ".join([days_name(chosen.first, chosen.last), chosen.zone, *where])


def month(names: list[str], first: int = 0) -> str:
    """The month being closed, which Reconcile and Chargeback share."""
    if (handed := st.session_state.pop(_HANDED, None)) in names:
        st.session_state["month"] = handed
    return st.selectbox("Month", names, first, key="month", bind="query-params", width=170)


def open_month(page: str, name: str) -> None:
    """A page's own first month is not in the URL, so it is handed over."""
    st.session_state[_HANDED] = name
    st.switch_page(navigation.script(page))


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
    name = st.selectbox("Period", [*named, _CUSTOM], default, key="period", bind="query-params", width=170)
    if name != _CUSTOM:
        return named[name]
    days = st.date_input(
        "Dates", whole, date(2015, 1, 1), date(2100, 1, 1), key="dates", bind="query-params", width=240
    )
    return (days[0], days[-1]) if days else whole


def _offered(ledger: Ledger, active: list[str]) -> list[str]:
    """Listing a label's values can mean reading every row, so only the first few labels are offered unasked."""
    asked = st.session_state.get(_ANOTHER)
    return [name for name in ledger.dimensions if name in (*active, *ledger.small_dimensions[:5], asked)]


def _where(ledger: Ledger, shown: list[str]) -> dict[str, list[str | None]]:
    place = st.container(width=340)
    if others := [name for name in ledger.dimensions if name not in shown or name == st.session_state.get(_ANOTHER)]:
        st.selectbox("Another filter", others, None, title, _ANOTHER, placeholder="Choose a label")
    where = {}
    for name in shown:
        values = [NO_VALUE if value is None else value for value in ledger.values(name)]
        chosen = place.multiselect(
            plain(title(name)), values, key=_key(name), bind="query-params", placeholder="All", accept_new_options=True
        )
        if chosen:
            where[name] = [None if value == NO_VALUE else value for value in chosen]
    return where

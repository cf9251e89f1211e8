"""A table in Streamlit's grid."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import streamlit as st

from costlib.pricing.money import decimals, symbol
from costlib.reports.table import Column, Table

# Among more, such as the price list's, one long name is not worth the width.
_FEW_NAMES = 50


@dataclass(frozen=True)
class RowAction:
    """A button on every row. A selection would not do: Tab selects a cell, and would act on it."""

    label: str
    # Given the row's position, in a callback.
    act: Callable[[int], None]
    # The buttons' place among the columns, if not last.
    place: int | None = None


def draw(shown: Table, name: str, key: str, action: RowAction | None) -> None:
    columns = [_cells(column, [row[n] for row in shown.rows]) for n, column in enumerate(shown.columns)]
    if shown.columns[0].kind == "text":
        columns[0][1]["width"] = _names_width([shown.columns[0].shown(row[0]) for row in shown.rows])
    if action:
        columns.insert(action.place or len(columns), _buttons(action, len(shown.rows), f"{key}:action"))
    st.dataframe(
        pa.table({str(n): values for n, (values, _) in enumerate(columns)}),
        column_config={str(n): config for n, (_, config) in enumerate(columns)},
        hide_index=True,
        placeholder="unpriced",
        key=key,
        alt=name,
    )


def _buttons(action: RowAction, rows: int, key: str) -> tuple[pa.Array, Any]:
    config = st.column_config.ButtonColumn(" ", on_click=lambda: action.act(st.session_state[key].row), key=key)
    return pa.array([action.label] * rows, pa.string()), config


def _names_width(names: Sequence[str]) -> int | None:
    """In pixels. Left to itself the grid cuts off a name that is much longer than the rest, as a Bedrock id is."""
    longest = max(map(len, names), default=0)
    return min(7 * longest, 290) if longest > 28 and len(set(names)) <= _FEW_NAMES else None


def _cells(column: Column, values: Sequence[Any]) -> tuple[pa.Array, Any]:
    """Numbers stay numbers, so that they sort, unless the grid would misprint one: `$-5`, or a None as "unpriced"."""
    is_money = column.kind == "money"
    negative = is_money and any(value and value < 0 for value in values)
    misprinted = negative or (None in values and not (is_money and column.missing is None))
    if column.kind in ("text", "rate") or misprinted:
        config = st.column_config.TextColumn(column.title, alignment="left" if column.kind == "text" else "right")
        return pa.array([column.shown(value) for value in values], pa.string()), config
    numbers = [None if value is None else float(value) * (100 if column.kind == "share" else 1) for value in values]
    config = st.column_config.NumberColumn(column.title, format=_number_format(column, numbers))
    return pa.array(numbers, pa.float64()), config


def _number_format(column: Column, numbers: Sequence[float | None]) -> str:
    sizes = sorted(abs(number) for number in numbers if number)
    if column.kind == "share":
        return "%.1f%%"
    if column.kind == "count":
        return "%,.2f" if any(size % 1 for size in sizes) else "%,d"
    # Cents, unless the amounts are all small or one would read as nothing.
    are_small = sizes and sizes[len(sizes) // 2] < 1 and sizes[-1] < 10
    telling = sizes if are_small else [size for size in sizes[:1] if size < 0.005]
    places = max(decimals(size, column.currency) for size in [1, *telling])
    return f"{symbol(column.currency)}%,.{min(places, 8)}f"

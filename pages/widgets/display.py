"""Figures, charts, tables and notes, the same way on every page."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

import plotly.graph_objects as go
import pyarrow as pa
import streamlit as st

from costlib.pricing.money import decimals, percent, symbol
from costlib.reports.table import Column, Table
from pages.widgets.text import plain

ESTIMATE_NOTE = "Tokens times rates is an estimate, not an invoice."


@dataclass(frozen=True)
class Figure:
    label: str
    value: str
    # The change since the previous period, as a share.
    change: Decimal | None = None
    rise_is: Literal["good", "bad", "neutral"] = "neutral"
    help: str | None = None


def answer(sentence: str) -> None:
    """The page's answer, which comes first."""
    st.markdown(f"##### {plain(sentence)}", anchors=False)


def figures(*shown: Figure) -> None:
    colours: dict[str, Any] = {"good": "normal", "bad": "inverse", "neutral": "off"}
    with st.grid(len(shown), min_column_width=150):
        for figure in shown:
            st.metric(
                plain(figure.label),
                plain(figure.value),
                None if figure.change is None else percent(figure.change, signed=True),
                colours[figure.rise_is],
                help=figure.help and plain(figure.help),
                border=True,
                height="stretch",
            )


def chart(figure: go.Figure, description: str) -> None:
    st.plotly_chart(figure, config={"displayModeBar": False}, alt=plain(description))


def table(shown: Table, name: str, on_pick: Callable[[int], None] | None = None, key: str | None = None) -> None:
    """A sortable table and its download. `on_pick` is given the position of a row that the user clicks."""
    key = f"table:{key or name}"

    def picked() -> None:
        selection = st.session_state[key]["selection"]
        if on_pick and selection["cells"]:
            on_pick(selection["cells"][0][0])

    cells = [_cells(column, [row[n] for row in shown.rows]) for n, column in enumerate(shown.columns)]
    st.dataframe(
        pa.table({str(n): values for n, (values, _) in enumerate(cells)}),
        column_config={str(n): config for n, (_, config) in enumerate(cells)},
        hide_index=True,
        placeholder="unpriced",
        key=key,
        on_select=picked if on_pick else "ignore",
        selection_mode="single-cell",
        alt=plain(name),
    )
    download("Download CSV", shown.to_csv, f"{name}.csv", key=f"csv:{key}", type="tertiary")


def download(label: str, content: Callable[[], bytes | str], file_name: str, **options: Any) -> None:
    """`content` is made only on the click, in another thread, so it must not call Streamlit."""
    safe_name = "".join(c if c.isalnum() or c in "._-" else "-" for c in file_name.lower()).lstrip(".-")
    st.download_button(plain(label), content, safe_name, icon=":material/download:", on_click="ignore", **options)


def notes(lines: Iterable[str]) -> None:
    if text := "\n".join(f"- {plain(line)}" for line in lines):
        st.caption(text)


def _cells(column: Column, values: Sequence[Any]) -> tuple[pa.Array, Any]:
    """Numbers stay numbers, so that they sort, unless the grid would misprint one: `$-5`, or a None as "unpriced"."""
    is_money = column.kind == "money"
    negative = is_money and any(value and value < 0 for value in values)
    misprinted = negative or (None in values and not (is_money and column.missing is None))
    if column.kind in ("text", "rate") or misprinted:
        config = st.column_config.TextColumn(column.title, alignment="left" if column.kind == "text" else "right")
        return pa.array([column.shown(value) for value in values], pa.string()), config
    numbers = [None if value is None else float(value) * (100 if column.kind == "share" else 1) for value in values]
    if column.kind == "money":
        sizes = sorted(abs(number) for number in numbers if number)
        # Cents, unless most amounts are small or one would read as nothing.
        telling = sizes if sizes and sizes[len(sizes) // 2] < 1 else [size for size in sizes[:1] if size < 0.005]
        places = max(decimals(size, column.currency) for size in [1, *telling])
        layout = f"{symbol(column.currency)}%,.{min(places, 8)}f"
    else:
        layout = "%.1f%%" if column.kind == "share" else "%,d" if all(not n or n % 1 == 0 for n in numbers) else "%,.2f"
    return pa.array(numbers, pa.float64()), st.column_config.NumberColumn(column.title, format=layout)

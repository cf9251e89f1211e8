"""Controls that several forms share."""

from decimal import Decimal
from typing import Any

import streamlit as st


def share(label: str, value: Decimal | None = None, **options: Any) -> Decimal | None:
    """Typed as a percentage. `options` go to `st.number_input`."""
    usual: dict[str, Any] = {"min_value": 0.0, "max_value": 100.0, "step": 5.0, "format": "%g"}
    typed = st.number_input(label, value=percentage(value), **(usual | options))
    return None if typed is None else Decimal(str(typed)) / 100


def percentage(of_share: Decimal | None) -> float | None:
    """What the control holds for a share."""
    return None if of_share is None else float(of_share * 100)

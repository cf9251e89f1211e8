"""What a page shows while the workspace has nothing for it."""

import streamlit as st

from costlib.documents import parse_yaml
from costlib.ledger.ledger import Ledger
from costlib.root import APP_ROOT
from pages.widgets import session, upload
from pages.widgets.text import plain


def usage_or_stop(promise: str) -> Ledger:
    """The ledger, or if it is empty a drop zone and the demo, under a sentence on what the page will show."""
    ledger = session.ledger()
    if not ledger.lines:
        invitation(promise, "Drop usage exports or logs here")
        st.subheader("Where to find your usage", anchor=False)
        with st.grid(3, min_column_width=260):
            for export in parse_yaml((APP_ROOT / "data" / "exports.yaml").read_bytes(), "exports.yaml"):
                st.card(export["provider"]).caption(plain(export["where"]))
        st.stop()
    return ledger


def invitation(promise: str, label: str) -> None:
    st.markdown(plain(promise))
    upload.drop_zone(label)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Explore the demo", type="primary", icon=":material/science:", on_click=session.show_demo)
        st.caption("Files go no further than this app. Prompts and answers are never stored.")

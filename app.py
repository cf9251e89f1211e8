"""The dashboard's entry: who is visiting, which workspace they see, and the navigation."""

import streamlit as st

from costlib.errors import InputError
from pages.widgets import access, navigation, session, upload
from pages.widgets.text import plain


def main() -> None:
    st.set_page_config(layout="wide", page_icon=":material/payments:")
    page = st.navigation(navigation.sections(), expanded=True)
    access.admit()
    st.set_page_config(page_title=f"{page.title} · Costlib")
    st.session_state["arrived"] = st.session_state.get("page") != page.url_path
    st.session_state["page"] = page.url_path
    try:
        session.demo_switch()
        upload.outcomes()
        page.run()
    except InputError as error:
        st.error(plain(str(error)))


# As a callable, `main` runs before every page, even on a cold server's first deep link.
app = st.App(main)

"""Scenarios that save to the workspace, download as YAML and share by URL, alike on every planning page."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import streamlit as st

from costlib.documents import Document, from_link, to_link, to_yaml
from costlib.errors import InputError
from pages.widgets import display, session
from pages.widgets.text import plain

D = TypeVar("D", bound=Document)


@dataclass(frozen=True)
class Scenarios(Generic[D]):
    # Names the URL parameter and the workspace folder, such as "job".
    kind: str
    # From YAML and the name to blame in a message, to a scenario.
    parse: Callable[[str | bytes, str], D]

    def opened(self, example: Callable[[], D]) -> tuple[D, str]:
        """What the form starts from, and a prefix for its widgets' keys that changes when another is opened."""
        state = st.session_state
        if f"{self.kind}:start" not in state:
            self.open(self._linked() or example())
        elif state["arrived"]:
            # Streamlit dropped the widgets on a change of page, so the form starts again from its last values.
            self.open(state[f"{self.kind}:latest"])
        return state[f"{self.kind}:start"], f"{self.kind}:{state[f'{self.kind}:round']}"

    def open(self, scenario: D) -> None:
        """Replaces the form's contents from the next run. Another page can hand over a scenario this way."""
        state = st.session_state
        state[f"{self.kind}:start"] = state[f"{self.kind}:latest"] = scenario
        state[f"{self.kind}:round"] = state.get(f"{self.kind}:round", 0) + 1

    def controls(self, scenario: D) -> None:
        """Keeps `scenario`, the form as it now stands, in the URL, and draws the menu to save, open and share."""
        st.session_state[f"{self.kind}:latest"] = scenario
        st.query_params[self.kind] = link = to_link(scenario)
        workspace, folder = session.workspace(), f"scenarios/{self.kind}"
        with st.popover("Save, open or share", icon=":material/bookmark:", key=f"{self.kind}:menu"):
            with st.form(f"{self.kind}:save", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
                name = st.text_input("Scenario name", max_chars=60)
                if st.form_submit_button("Save", disabled=not session.can_edit()):
                    self._attempt(lambda: workspace.save(scenario, name, folder), f"Saved “{name}”.")
            if saved := workspace.names(folder):
                with st.container(horizontal=True, vertical_alignment="bottom"):
                    chosen = st.selectbox("Saved scenarios", saved)
                    if st.button("Open"):
                        self._load(workspace.read(chosen, folder), chosen)
                    if st.button("Delete", disabled=not session.can_edit()):
                        workspace.delete(chosen, folder)
                        st.rerun()
            key = f"{self.kind}:{st.session_state[f'{self.kind}:round']}:file"
            if file := st.file_uploader("Open a YAML file", key=key, max_upload_size=2):
                self._load(file.getvalue(), file.name)
            display.download("Download YAML", lambda: to_yaml(scenario), f"{self.kind}.yaml")
            st.caption("This link opens the scenario as it stands:")
            st.code(f"{st.context.url or ''}?{self.kind}={link}", language=None, width=420)

    def _linked(self) -> D | None:
        try:
            return (
                self.parse(from_link(st.query_params[self.kind]), "The link")
                if st.query_params.get(self.kind)
                else None
            )
        except InputError as error:
            st.error(plain(f"{error} The example is shown instead."))
            return None

    def _load(self, text: bytes, name: str) -> None:
        if self._attempt(lambda: self.open(self.parse(text, name))):
            st.rerun()

    @staticmethod
    def _attempt(action: Callable[[], None], done: str = "") -> bool:
        try:
            action()
        except InputError as error:
            st.error(plain(str(error)))
            return False
        if done:
            st.toast(plain(done))
        return True

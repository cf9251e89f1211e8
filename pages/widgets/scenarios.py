"""Scenarios that save to the workspace, download as YAML and share by URL, alike on every planning page."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import streamlit as st

from costlib.documents import from_link, to_yaml
from costlib.errors import InputError
from costlib.planning.comparison.scenario import Scenario
from costlib.planning.jobs.steps import Job
from pages.widgets import display, navigation, scenario_links, session
from pages.widgets.text import plain

D = TypeVar("D", bound=Job | Scenario)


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
            linked = self._linked()
            self.open(linked or example())
            state[f"{self.kind}:link"] = linked and (linked, st.query_params.get(scenario_links.PRICES, ""))
        elif state["arrived"]:
            # Streamlit dropped the widgets on a change of page, so the form starts again from its last values.
            self.open(self.latest)
        if link := state.get(f"{self.kind}:link"):
            scenario_links.warn_of_other_prices(link[0], link[1], self.latest)
        return state[f"{self.kind}:start"], f"{self.kind}:{state[f'{self.kind}:round']}"

    def open(self, scenario: D) -> None:
        """Replaces the form's contents from the next run."""
        state = st.session_state
        state[f"{self.kind}:start"] = state[f"{self.kind}:latest"] = scenario
        state[f"{self.kind}:round"] = state.get(f"{self.kind}:round", 0) + 1

    @property
    def latest(self) -> D:
        """The last scenario that the form held and that was valid."""
        scenario: D = st.session_state[f"{self.kind}:latest"]
        return scenario

    def replace(self, scenario: D) -> None:
        """Opens `scenario` at once."""
        self.open(scenario)
        st.rerun()

    def replace_with(self, make: Callable[[], D], done: str = "") -> None:
        """Opens what `make` returns and says `done`, or shows why it cannot and leaves the form as it is."""
        try:
            scenario = make()
        except InputError as error:
            st.error(plain(str(error)))
            return
        st.session_state[f"{self.kind}:done"] = done
        self.replace(scenario)

    def hand_over(self, scenario: D, page: str, done: str) -> None:
        """Goes to `page`, which opens `scenario` and says `done`."""
        self.open(scenario)
        st.session_state[f"{self.kind}:done"] = done
        st.switch_page(navigation.script(page))

    def controls(self, scenario: D | None) -> None:
        """Keeps `scenario`, the form as it now stands, in the URL, and draws the menu to save, open and share.

        While the form is not valid there is no scenario, and the menu only opens others.
        """
        state = st.session_state
        if done := state.pop(f"{self.kind}:done", ""):
            st.toast(plain(done))
        # A new key closes the menu once another scenario is open.
        key = f"{self.kind}:{state[f'{self.kind}:round']}:menu"
        with st.popover("Save, open or share", icon=":material/bookmark:", key=key), st.container(width=440):
            if scenario is not None:
                state[f"{self.kind}:latest"] = scenario
                scenario_links.share(self.kind, scenario)
                display.download("Download YAML", lambda: to_yaml(scenario), f"{self.kind}.yaml")
            self._saving(scenario, key)
            self._opening(key)

    @property
    def _folder(self) -> str:
        return f"scenarios/{self.kind}"

    def _saving(self, scenario: D | None, key: str) -> None:
        with st.form(f"{key}:save", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.text_input("Scenario name", max_chars=60, help="A saved scenario of this name is replaced.")
            asked = st.form_submit_button("Save", disabled=scenario is None or not session.can_edit())
        if asked and scenario is not None:
            try:
                session.workspace().save(scenario, name, self._folder)
            except InputError as error:
                st.error(plain(str(error)))
            else:
                st.toast(plain(f"Saved “{name.strip()}”."))

    def _opening(self, key: str) -> None:
        workspace = session.workspace()
        if saved := workspace.names(self._folder):
            with st.container(horizontal=True, vertical_alignment="bottom"):
                name = st.selectbox("Saved scenarios", saved, key=f"{key}:saved")
                asked = st.button("Open", f"{key}:open")
                with st.popover("Delete", disabled=not session.can_edit(), key=f"{key}:delete:{len(saved)}"):
                    st.button(plain(f"Delete “{name}” for good"), on_click=workspace.delete, args=(name, self._folder))
            if asked:
                self.replace_with(lambda: self.parse(workspace.read(name, self._folder), name), f"Opened “{name}”.")
        if file := st.file_uploader("Open a YAML file", key=f"{key}:file", max_upload_size=2):
            self.replace_with(lambda: self.parse(file.getvalue(), file.name), f"Opened {file.name}.")

    def _linked(self) -> D | None:
        link = st.query_params.get(self.kind)
        try:
            return self.parse(from_link(link), "The link") if link else None
        except InputError as error:
            st.error(plain(f"{str(error).rstrip('.')}. The example is shown instead."))
            return None

"""The workspace's runs, joined once and judged again whenever the plan changes."""

import streamlit as st

from costlib.outcomes import stored
from costlib.outcomes.fleet import Fleet
from costlib.outcomes.join import Runs
from costlib.outcomes.plan import PLAN, Plan
from costlib.readers.runs import RUNS
from pages.widgets import session


def fleet() -> Fleet | None:
    """None while the workspace has no run records."""
    workspace = session.workspace()
    if not stored.imports(workspace, RUNS):
        return None
    return _fleet(workspace.version(), workspace.load(Plan, PLAN).model_dump_json())


@st.cache_resource(max_entries=4, ttl="1h", show_spinner="Joining runs to their calls…")
def _runs(version: object) -> Runs:
    return Runs(session.ledger())


@st.cache_resource(max_entries=4, ttl="1h", show_spinner="Comparing each agent with its baseline…")
def _fleet(version: object, plan: str) -> Fleet:
    return Fleet(_runs(version), Plan.model_validate_json(plan))

"""The forms behind a verdict: baseline, targets and costs, thresholds. Each saves to the workspace's plan."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

import streamlit as st

from costlib.documents import Document, validate
from costlib.errors import InputError
from costlib.outcomes.agents import Agent
from costlib.outcomes.plan import PLAN, PROCESS, AgentPlan, Baseline, Plan, Thresholds
from costlib.reports.table import title
from pages.widgets import session
from pages.widgets.number_box import number_box
from pages.widgets.text import plain

# A label that ends in (%) is of a share.
_TYPED = {
    "human_minutes": "Active effort per task (minutes)",
    "total_cost": "Cost per task ($)",
    "completion_minutes": "Completion time (minutes)",
    "queue_minutes": "Queue time (minutes)",
    "without_rework": "Done without rework (%)",
    "reopen_rate": "Reopen rate (%)",
    "escalation_rate": "Escalation rate (%)",
}
_TARGETS = {
    "intended_users": "Intended users",
    "target_hours_a_week": "Target hours recovered a week",
    "budget_per_success": "Budget per success ($)",
    "runs_a_month": "Runs a month",
    "build_cost": "Build cost ($)",
    "running_cost_a_month": "Running cost a month ($)",
    "cash_share": "Recovered time that saves cash (%)",
    "planned_control_share": "Planned share in control (%)",
}
_THRESHOLDS = {
    "adoption_green": "Adoption: green over (%)",
    "adoption_red": "Adoption: red under (%)",
    "quality_green": "Quality: green over (%)",
    "quality_red": "Quality: red under (%)",
    "efficiency_green": "Hours of target: green over (%)",
    "efficiency_red": "Hours of target: red under (%)",
    "cost_green": "Cost: green up to (× budget)",
    "cost_red": "Cost: red over (× budget)",
    "confidence": "Confidence for significance (%)",
    "coverage": "Coverage: runs needed for a rate (%)",
    "cost_coverage": "Cost coverage: runs needed (%)",
}
_IF_BLANK = {
    "total_cost": "Effort × hourly rate",
    "budget_per_success": "The baseline's cost",
    "runs_a_month": "As in the records",
}
_SOURCES = {"control": "The control arm first", "typed": "Only the figures below"}
_TIMINGS = {False: "Measured before launch", True: "Recalled afterwards"}


def hourly_rate(plan: Plan) -> None:
    def changed() -> None:
        _save(lambda now: _edited(now, {"hourly_rate": st.session_state["roi:rate"]}))

    st.session_state["roi:rate"] = None if plan.hourly_rate is None else float(plan.hourly_rate)
    st.number_input(
        "Human time ($ an hour)",
        min_value=0.0,
        max_value=100_000.0,
        value=None,
        step=5.0,
        key="roi:rate",
        on_change=changed,
        placeholder="Enter a rate",
        width=180,
        disabled=not session.can_edit(),
    )


def first_baseline(agent: Agent) -> None:
    """The one figure that a verdict needs, asked for where it is missed."""
    given, key = agent.plan.baseline, _key("first", agent.plan)
    with st.form(key):
        st.markdown("How long did a person work on one task, before the agent? The Baseline tab takes the rest.")
        with st.grid(2, min_column_width=200):
            minutes = _number(given, "human_minutes", "Minutes a task", key)
            fields = {"human_minutes": minutes, "recalled": _timing(given, "That figure was", key)}
        _submit("Use as the baseline", lambda now: _for(now, agent, {"baseline": dict(given) | fields}))


def baseline(agent: Agent) -> None:
    given, key = agent.plan.baseline, _key("baseline", agent.plan)
    with st.form(key, border=False):
        with st.grid(4, min_column_width=200):
            fields: dict[str, Any] = {
                part: st.text_input(label, getattr(given, part), 500, f"{key}:{part}")
                for part, label in PROCESS.items()
            }
        with st.container(horizontal=True, gap="large"):
            if agent.control:
                fields["source"] = _choice("Compare with", _SOURCES, given.source, key)
            fields["recalled"] = _timing(given, "The figures below were", key)
        kpi = agent.kpi and {"kpi": f"{agent.kpi.title}{' (%)' * (agent.kpi.unit == 'rate')}"}
        fields |= _numbers(given, _TYPED | (kpi or {}), key)
        _submit("Save the baseline", lambda now: _for(now, agent, {"baseline": dict(given) | fields}))


def targets(agent: Agent) -> None:
    given, key = agent.plan, _key("targets", agent.plan)
    with st.form(key, border=False):
        fields: dict[str, Any] = _numbers(given, _TARGETS, key)
        with st.grid(4, min_column_width=200):
            fields["match_on"] = st.multiselect(
                "Match the control arm on",
                ["team", "cost_center", "month"],
                given.match_on,
                title,
                f"{key}:match",
                placeholder="Nothing: it is a holdout",
                help="For a cohort that was not chosen at random. It is weighted to the agent's own mix.",
            )
            if kpis := agent.kpis:
                fields["kpi"] = st.selectbox("KPI on the scorecard", kpis, 0, title, f"{key}:kpi")
                worth = "For revenue, the margin on a dollar. For a rate, the worth of one more yes."
                fields["kpi_worth"] = _number(given, "kpi_worth", "Worth of one unit of it ($)", key, worth)
                lower = [name for name in given.lower_is_better if name in kpis]
                fields["lower_is_better"] = st.multiselect("KPIs that should fall", kpis, lower, title, f"{key}:lower")
        _submit("Save targets and costs", lambda now: _for(now, agent, fields))


def thresholds(plan: Plan) -> None:
    key = _key("thresholds", plan)
    with st.form(key, border=False):
        numbers = _numbers(plan.thresholds, _THRESHOLDS, key)
        since = st.date_input("Leave out runs before", plan.since or None, key=f"{key}:since", width=220)
        st.caption("These hold for every agent. Clear a threshold to restore its default.")
        edges = {name: number for name, number in numbers.items() if number is not None}
        _submit(
            "Save thresholds", lambda now: _edited(now, {"thresholds": validate(Thresholds, edges), "since": since})
        )


def _key(form: str, given: Document) -> str:
    """A form starts afresh when what it edits has changed."""
    return f"roi:{form}:{hash(given)}"


def _choice(label: str, options: Mapping[Any, str], chosen: object, key: str) -> Any:
    return st.radio(label, options, list(options).index(chosen), options.get, f"{key}:{label}", horizontal=True)


def _timing(given: Baseline, label: str, key: str) -> Any:
    """No figure passes for measured unless someone says that it was."""
    return _choice(label, _TIMINGS, given.recalled or given == Baseline(), key)


def _numbers(given: Document, labels: Mapping[str, str], key: str) -> dict[str, Any]:
    with st.grid(4, min_column_width=200):
        return {name: _number(given, name, label, key) for name, label in labels.items()}


def _number(given: Document, name: str, label: str, key: str, help: str | None = None) -> Decimal | int | None:
    options: dict[str, Any] = {"percent": label.endswith("(%)"), "help": help, "placeholder": _IF_BLANK.get(name)}
    return number_box(label, getattr(given, name), f"{key}:{name}", optional=True, **options)


def _edited(plan: Plan, fields: Mapping[str, Any]) -> Plan:
    return validate(Plan, {**dict(plan), **fields})


def _for(plan: Plan, agent: Agent, fields: Mapping[str, Any]) -> Plan:
    """A cleared field goes back to its default."""
    merged = {**dict(plan.of(agent.key)), **fields}
    return plan.with_agent(validate(AgentPlan, {name: value for name, value in merged.items() if value is not None}))


def _save(edit: Callable[[Plan], Plan]) -> None:
    session.workspace().update(Plan, PLAN, edit)


def _submit(label: str, edit: Callable[[Plan], Plan]) -> None:
    if st.form_submit_button(label, type="primary", disabled=not session.can_edit()):
        try:
            _save(edit)
        except InputError as error:
            message = str(error).replace("baseline.", "")
            for name, words in (_TYPED | _TARGETS | _THRESHOLDS).items():
                message = message.replace(f"{name}:", f"{words}:")
            st.error(plain(f"Not saved. {message}"))
        else:
            st.rerun()

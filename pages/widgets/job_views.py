"""The tabs under a job's estimate."""

from decimal import Decimal

import streamlit as st

from costlib.errors import InputError
from costlib.planning.jobs.engine import Estimate
from costlib.planning.jobs.measured import with_measured_sizes
from costlib.planning.jobs.optimizer import OptimizerJob
from costlib.planning.jobs.result_file import read_result
from costlib.planning.jobs.what_if import fit_budget, model_search, round_budget, sensitivity
from costlib.readers.usage.optimizer import PROVIDER
from costlib.reports import charts, job_charts, job_estimate, job_what_if
from costlib.reports.job_measured import Comparison
from pages.widgets import display, job_files, session
from pages.widgets.handoffs import JOBS
from pages.widgets.models import model_names
from pages.widgets.text import plain
from pages.widgets.unknown_models import price_unknown

_RESULT = "job:result"


def breakdown(result: Estimate) -> None:
    if result.cost("high"):
        display.chart(job_charts.cost_by_layer(result, session.palette()), "Cost by layer, from Minimum to Maximum")
    display.table(job_estimate.breakdown(result), "Cost by layer")


def workings(result: Estimate) -> None:
    st.caption("Each layer costs its calls times the tokens of one call, in and out, at these rates.")
    display.table(job_estimate.workings(result), "Calls and rates")


def what_moves_it(result: Estimate) -> None:
    swings = sensitivity(result.job, session.book())
    display.answer(job_what_if.strongest(swings))
    if swings:
        display.chart(job_charts.tornado(swings), "The change in the Estimated cost as each assumption moves")
        display.table(job_what_if.swings_table(swings), "What moves the total")


def budget(result: Estimate, key: str) -> None:
    key = f"{key}:budget"
    st.session_state.setdefault(key, float(round_budget(result)))
    typed = st.number_input(plain("Budget, $"), 0.0, 1e12, step=1.0, key=key, width=240, persist_state="page")
    try:
        fits = fit_budget(result.job, session.book(), Decimal(str(typed)))
    except InputError as error:
        st.info(plain(str(error)))
        return
    display.answer(job_what_if.what_fits(fits, Decimal(str(typed))))
    display.table(job_what_if.fits_table(fits), "What fits the budget")


def search(job: OptimizerJob, key: str) -> None:
    st.session_state.setdefault(f"{key}:search", list(job.search_models))
    st.multiselect(
        "Models that the search may try for your agent",
        list(dict.fromkeys([*job.search_models, *model_names()])),
        key=f"{key}:search",
        placeholder="Type to search",
        accept_new_options=True,
        select_all=False,
        max_selections=100,
        persist_state="page",
    )
    st.caption("Each row prices the whole job with every candidate on that model. The baseline stays on its own.")
    if job.search_models:
        display.table(job_what_if.search_table(model_search(job, session.book())), "Model search")


def measured(job: OptimizerJob, result: Estimate) -> None:
    _take_result()
    if _RESULT not in st.session_state:
        return
    name, usage = st.session_state[_RESULT]
    compared = Comparison(result, usage, session.book())
    display.answer(compared.headline())
    st.caption(plain(f"From {name}."))
    display.table(compared.usage_table(), "Measured usage")
    price_unknown(((row.model, row.rate(compared.book)) for row in usage), "measured", PROVIDER)
    if parts := compared.parts():
        figure = charts.waterfall(("Estimated", compared.estimated), parts, "Measured")
        display.chart(figure, "From the estimate to the measured cost")
    display.table(compared.gap_table(), "Estimate against measured")
    display.notes(compared.notes())
    if st.button(
        "Use the measured tokens per call",
        type="primary",
        disabled=not any(row.is_measured for row in usage),
        help="Where the result has no count of calls, a phase's tokens are spread over the estimate's calls.",
    ):
        JOBS.replace_with(
            lambda: with_measured_sizes(job, usage), "The estimate now uses the measured tokens per call."
        )


def _take_result() -> None:
    """The usage is kept in the session, since an uploader forgets its file when its tab is closed."""
    round_ = st.session_state.setdefault(f"{_RESULT}:round", 0)
    label = "A finished job, as the JSON that Foundry returns for it"
    if file := st.file_uploader(label, key=f"{_RESULT}:{round_}", max_upload_size=50):
        try:
            st.session_state[_RESULT] = (file.name, job_files.read(file, read_result))
        except InputError as error:
            st.error(plain(str(error)))
            return
        st.session_state[f"{_RESULT}:round"] += 1
        st.rerun()

"""Which model is cheapest per finished task, and why."""

import streamlit as st

from costlib.planning.comparison.results import compare
from costlib.planning.comparison.scenario import example
from costlib.reports import comparison_tables, comparison_words
from pages.widgets import comparison_evidence, comparison_form, comparison_tokenizers, display, session
from pages.widgets import comparison_views as views
from pages.widgets.comparison_fields import Inputs
from pages.widgets.job_handoff import COMPARISONS

st.title("Model comparison", anchor=False)
opened, key = COMPARISONS.opened(example)
toolbar = st.container(horizontal=True, vertical_alignment="bottom")
with toolbar:
    start = comparison_form.choose_models(opened, key)
form, answer = Inputs(start, key), st.container()
with st.container(horizontal=True):
    comparison_form.stakes(form, start)
with st.expander("Each model's success rate, tokens and turns", expanded=start.is_assumed):
    comparison_form.tasks(form, start)

names = ["Drivers", "Quality and break-evens", "Context growth", "Levers", "Measure from usage", "Tokenizers"]
drivers, quality, context, levers, evidence, tokenizers = st.tabs(names, key="comparison:view", on_change="rerun")
with levers:
    comparison_form.levers(form, start)
scenario = form.scenario(answer)
with toolbar:
    COMPARISONS.controls(scenario)
with tokenizers:
    comparison_tokenizers.counter(start)
with evidence:
    log = comparison_evidence.uploader()
if scenario is None:
    answer.warning("There is no verdict until the marked fields are corrected.", icon=":material/edit:")
    st.stop()

comparison = compare(scenario, session.book())
with answer:
    views.answer(comparison)
with toolbar:
    views.note_download(comparison)
shown = [(drivers, views.drivers), (quality, views.quality), (context, views.context), (levers, views.levers)]
for tab, view in shown:
    if tab.open and comparison.results:
        with tab:
            view(comparison)
if evidence.open:
    with evidence:
        comparison_evidence.measurements(log)

st.subheader("All models", anchor=False)
display.table(comparison_tables.costs(comparison), "Model comparison")
with st.expander("Assumptions"):
    display.notes([*comparison_words.assumptions(comparison), display.ESTIMATE_NOTE])

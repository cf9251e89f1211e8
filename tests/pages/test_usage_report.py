from streamlit.runtime.caching.cache_resource_api import clear_session_cache

from costlib.ledger.importing import import_files
from tests.pages.test_budgets import LOG, click, figures, named
from tests.pages.test_reconcile import CUR


def test_unpriced_usage_is_put_right_one_case_after_another_without_leaving_the_page(open_page, workspace, write):
    nameless = "timestamp,input_tokens,output_tokens\n2026-07-01T10:00:00Z,2000000,0\n"
    import_files(workspace, [write(nameless, "trace.csv"), write(f"{LOG[0]}\n2026-06-01T10:00:00Z,own,a,1000000,0\n")])
    app = open_page("usage_report")
    app.session_state["unpriced"] = True
    app.run()
    assert named(app.selectbox, "Unpriced usage (2)").options[0] == "No model in trace.csv: 2.0M tokens"
    named(app.selectbox, "The model that it ran on").select("openai/gpt-4o")
    app.session_state["unpriced"] = True
    click(app, "Save model")
    assert figures(app)["Cost"] == "$4.00"
    named(app.number_input, "Uncached input").set_value(1.0)
    named(app.number_input, "Output").set_value(3.0)
    app.session_state["unpriced"] = True
    click(app, "Save rate")
    assert figures(app)["Cost"] == "$5.00"


def test_a_bill_alone_points_to_its_page(open_page, workspace):
    import_files(workspace, [CUR])
    assert [link.proto.label for link in open_page("usage_report").get("page_link")] == ["See what was billed"]


def test_a_change_to_the_demo_is_the_visitors_alone(open_page):
    app = open_page("usage_report", demo=True)
    as_built = figures(app)["Cost"]
    app.session_state["unpriced"] = True
    named(app.run().selectbox, "Price it as").select("openai/gpt-4o")
    app.session_state["unpriced"] = True
    click(app, "Save alias")
    assert figures(app)["Cost"] != as_built
    clear_session_cache("test session id")
    assert figures(open_page("usage_report", demo=True))["Cost"] == as_built

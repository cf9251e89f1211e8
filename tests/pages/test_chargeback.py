import pytest

from costlib.control.policy import stored
from costlib.ledger.workspace import PRICES
from costlib.pricing.own import OwnPrices, OwnRate
from tests.control.policy.policies import ledger_of, policy, teams
from tests.pages.test_budgets import LOG, click, figures, named


@pytest.fixture
def chargeback(open_page, workspace, write):
    ledger_of(workspace, write, [*LOG, "2026-06-02T11:00:00Z,gpt-4o,platform,2000000,0", "2026-06-03T11:00:00Z,x,,9,0"])
    stored.adopt(workspace, policy(rules=teams("support", "sales", "platform")))
    return lambda tab: open_page("chargeback", chargeback=tab)


def test_a_fixed_split_must_be_whole(chargeback):
    app = chargeback("Shared costs")
    named(app.selectbox, "Shared group").select("platform")
    named(app.selectbox, "Split").select("fixed").run()
    named(app.number_input, "support, %").set_value(70.0)
    click(app, "Add split")
    assert "must add up to 100%" in app.error[0].value
    named(app.number_input, "sales, %").set_value(30.0)
    click(app, "Add split")
    assert (figures(app)["Total"], figures(app)["Of which shared cost"]) == ("$11.00", "$4.00")


def test_cost_centres(chargeback, workspace):
    app = chargeback("By cost centre")
    named(app.text_input, "sales").set_value("3100")
    click(app, "Save cost centres")
    assert stored.load(workspace).chargeback.cost_centres == {"sales": "3100"}


def test_a_currency_with_no_published_rate_asks_for_one_and_shows_it(chargeback):
    app = chargeback("Team statements")
    named(app.selectbox, "Reporting currency").select("AED").run()
    assert "no rate for AED" in app.error[0].value
    named(app.number_input, "AED for one US dollar").set_value(3.5)
    click(app, "Add rate")
    assert figures(app)["Total"] == "AED 38.50"
    assert any("3.5 AED" in caption.value for caption in app.caption)


def test_closing_lists_what_is_open_then_freezes_the_statement(chargeback, workspace):
    app = chargeback("Close the month")
    assert "Unpriced: x, 9 tokens" in app.warning[0].value
    click(app, "Close June 2026 anyway")
    workspace.save(OwnPrices(rates=(OwnRate(model="gpt-4o", discount="0.5"),)), PRICES)
    app.run()
    assert figures(app)["Total"] == "$11.00"
    assert "5.50 less" in app.warning[0].value
    app.checkbox[0].check().run()
    click(app, "Reopen June 2026")
    assert figures(app)["Total"] == "$5.50"

from decimal import Decimal

import pytest

from costlib import sql
from costlib.errors import Question
from costlib.readers.intake import spellings
from costlib.readers.intake.spellings import Style


@pytest.fixture(scope="module")
def value(tmp_path_factory):
    connection = sql.connect(tmp_path_factory.mktemp("spill"))
    return lambda parsed, text: connection.sql(f"SELECT {parsed} FROM (SELECT {sql.text(text)} AS x)").fetchall()[0][0]


@pytest.mark.parametrize(
    "text",
    [
        "2026-06-03T14:05:00Z",
        "2026-06-03T14:05:00+00:00",
        " 2026-06-03 14:05",
        "2026-06-03 14:05:00",
        "2026-06-03 22:05+08",
        "2026-6-3 9:05-05:00",
        "2026-06-03 02:05 PM",
        "2026-06-03 14:05:00 UTC",
        "2026-06-03T22:05:00+08:00",
        "2026-06-03 09:05:00 -0500",
        "2026-06-03 16:05 GMT+2",
        "2026-06-03 07:05:00 PDT",
        "2026-06-03 16:05:00 Europe/Paris",
        "2026-06-03T16:05:00+02:00[Europe/Paris]",
        "2026-06-03 2:05 PM",
        "2026/06/03 14:05",
        "3/6/2026, 2:05:00.000 PM",
        "03/06/2026 14:05",
        "3/6/26 14h05",
        "03.06.2026 14:05",
        "June 3rd, 2026 at 2:05 p.m.",
        "Jun 3, 2026 @ 14:05:00.000",
        "Wed, 03 Jun 2026 14:05:00 GMT",
        "Wed Jun  3 14:05:00 2026",
        "03/Jun/2026:16:05:00 +0200",
        "2026年6月3日 14:05",
        "1780495500",
        "1780495500000",
        "1780495500000000000",
        "46176,586805556",
    ],
)
def test_one_moment_in_many_spellings(value, text):
    assert str(value(spellings.time("x", Style(day_first=True)), text)) == "2026-06-03 14:05:00"


@pytest.mark.parametrize("text", ["2026-02-30", "2026-06-03 25:00", "2026-06-03 14:05 IST", "03/06/2026", "soon", "17"])
def test_an_impossible_or_doubtful_time_is_not_read(value, text):
    assert value(spellings.time("x", Style()), text) is None


@pytest.mark.parametrize("text", ["1200", " 1200 ", "1200.0", "1.2e3", "1,200", "1 200", "1\u202f200", "1'200"])
def test_one_count_in_many_spellings(value, text):
    assert value(spellings.count("x", Style()), text) == 1200


@pytest.mark.parametrize("text", ["1.5", "-3", "1,2", "1.2k", "inf", "#REF!", "true"])
def test_what_is_not_a_count_reads_as_negative(value, text):
    assert value(spellings.count("x", Style()), text) < 0


@pytest.mark.parametrize(
    ("text", "mark"),
    [("-$1,234.50", "."), ("(1,234.50)", "."), ("−1234.5 USD", "."), ("1.234,50-", ","), ("-1 234,5 €", ",")],
)
def test_one_amount_in_many_spellings(value, text, mark):
    assert value(spellings.amount("x", Style(mark), "DECIMAL(18, 10)"), text) == Decimal("-1234.5")


def log(*rows):
    return "date;input_tokens;output_tokens;cost\n" + "".join(f"{row}\n" for row in rows)


@pytest.mark.parametrize(("proof", "first"), [("25/06/2026", "2026-06-03"), ("06/25/2026", "2026-03-06")])
def test_one_date_settles_the_order_for_the_whole_file(read, proof, first):
    assert str(read(log("03/06/2026;1;1;", f"{proof};1;1;")).imports[0].first.date()) == first


@pytest.mark.parametrize(
    ("dates", "cause"),
    [(["03/06/2026"], "nothing tells whether 03/06/2026"), (["25/06/2026", "06/26/2026"], "25/06/2026 has the day")],
)
def test_day_against_month_is_one_question(read, dates, cause):
    content = log(*(f"{day};1;1;" for day in dates))
    with pytest.raises(Question, match=cause) as raised:
        read(content)
    assert raised.value.option == "day_first"
    assert read(content, day_first=True).imports[0].first.month == 6


@pytest.mark.parametrize(("cost", "tokens"), [("0,25", 5000), ("0.25", 5)])
def test_another_column_settles_the_decimal_mark(read, cost, tokens):
    assert read(log(f"2026-06-03;5.000;1;{cost}")).tokens == (tokens, 1)


def test_a_mark_that_nothing_settles_is_one_question(read):
    with pytest.raises(Question, match=r"5\.000 has a thousands mark or a decimal mark"):
        read(log("2026-06-03;5.000;1;"))


def test_full_width_digits_are_digits(priced):
    report = priced("date,model,input_tokens,output_tokens,cost\n2026-06-03,gpt-4o,１２００,1,０．２５\n")
    assert (report.total.input_tokens, report.total.reported_cost) == (1200, Decimal("0.25"))

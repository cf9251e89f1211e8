from datetime import date

import pytest
from babel.dates import format_date

from costlib.errors import InputError


def log(*days):
    return "date;input_tokens;output_tokens\n" + "".join(f"{day};1;1\n" for day in days)


@pytest.mark.parametrize("language", ["de", "fr", "es", "pt", "it", "nl", "fi", "pl", "hr", "tr", "ru"])
def test_a_year_of_dates_in_another_language(read, language):
    days = [date(2026, month, month + 2) for month in range(1, 13)]
    lengths = ("d MMM y", "dd-MMM-yy", "d. MMMM y 14:05")
    found = read(log(*(format_date(day, length, language) for day in days for length in lengths)))
    assert (found.tokens[0], found.imports[0].first.date(), found.imports[0].last.date()) == (36, days[0], days[-1])


@pytest.mark.parametrize(
    "text", ["01. Mrz 26", "1er mars 2026", "domingo, 1 de marzo de 2026", "1 марта 2026 г.", "1 MÄRZ 2026 14:05"]
)
def test_one_day_in_many_spellings(read, text):
    assert read(log(text)).imports[0].first.date() == date(2026, 3, 1)


@pytest.mark.parametrize(("other", "month"), [("3 gru 2026", 11), ("3 pro 2026", None), ("3 stu 2026", 10)])
def test_the_other_months_tell_polish_and_czech_from_croatian(read, other, month):
    found = read(log("3 lis 2026", other))
    assert (found.imports[0].first.month, found.lines) == ((month, []) if month else (12, [2]))


def test_a_month_with_two_meanings_is_not_guessed(read):
    with pytest.raises(InputError, match="not a possible date"):
        read(log("3 lis 2026"))

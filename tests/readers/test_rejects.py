import json

import duckdb
import pytest

from costlib.errors import InputError
from costlib.readers.intake import limits

HEADER = "timestamp,model,team,input_tokens,output_tokens\n"
GOOD = "2026-06-01T10:00:00Z,gpt-4o,a,1000,10\n"
BAD = GOOD.replace("1000", "-5")


def response(n, tokens=1000):
    return {"id": f"r{n}", "created": 1780000000, "model": "gpt-4o", "usage": {"prompt_tokens": tokens}}


@pytest.mark.parametrize(
    ("line", "column", "reason"),
    [
        (BAD, "input_tokens", "is not a whole number of zero or more"),
        (GOOD.replace(",10\n", ",ten\n"), "output_tokens", "is not a whole number of zero or more"),
        (GOOD.replace("1000", "9" * 30), "input_tokens", "is not a whole number of zero or more"),
        (GOOD.replace("06-01", "02-30"), "timestamp", "is not a possible date or time"),
        (GOOD.replace("2026", "0026"), "timestamp", "is not a possible date or time"),
        (GOOD[:27] + "\n", "", "ends before its token counts"),
        (GOOD.replace(",a,", ",a,b,"), "", "has more cells than the header, or a stray quote"),
        (GOOD[20:], "", "has no time; import the file with a date to keep such rows"),
    ],
)
def test_a_bad_line_is_rejected_with_its_reason_and_the_rest_is_kept(read, line, column, reason):
    result = read(HEADER + GOOD + line + GOOD)
    assert (result.tokens, result.rejects) == ((2000, 20), [(3, column, reason)])


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_lines_count_titles_blanks_and_breaks_inside_cells(read, line_end):
    content = "Title\n\n" + HEADER + BAD + "\n" + GOOD.replace(",a,", ',"a\n\nb",') + BAD + GOOD[:27] + "\n\n"
    assert read(content.replace("\n", line_end)).lines == [4, 9, 10]


def test_each_file_of_one_import_has_its_own_lines(read, write):
    write([response(1), response(2, -1), response(3)], "logs/a.jsonl")
    write([response(4)], "logs/b.jsonl")
    last = write("\n" + "\n\n".join(map(json.dumps, [response(5), response(6, "x")])), "logs/c.jsonl")
    result = read(last.parent)
    assert (result.tokens[0], result.lines, len(result.imports)) == (4000, [2, 4], 1)


def test_a_record_that_makes_several_rows_is_one_line(read):
    def page(day, *counts):
        results = [{"uncached_input_tokens": count, "output_tokens": 1, "model": "m"} for count in counts]
        return {"starting_at": f"2026-06-0{day}T00:00:00Z", "ending_at": f"2026-06-0{day + 1}", "results": results}

    assert read([page(1, 5, 5, 5), page(2), page(3, 5, -1)]).lines == [3]


def test_a_reader_that_compares_rows_still_has_exact_lines(read):
    batch = [{"custom_id": "c", "response": {"body": response(n, -1 if n == 2 else 5)}} for n in range(1, 5)]
    assert read(batch).lines == [2]


def test_records_without_lines_are_numbered(read, write, tmp_path):
    duckdb.read_csv(write(HEADER + GOOD + BAD)).write_parquet(str(tmp_path / "log.parquet"))
    assert read(tmp_path / "log.parquet").lines == [2]
    assert read(json.dumps([response(1), response(2), response(3, -1)], indent=1)).lines == [3]


def test_all_rejects_are_counted_and_the_first_are_listed(read, monkeypatch):
    monkeypatch.setattr(limits, "LISTED_REJECTS", 3)
    result = read(HEADER + GOOD + BAD * 50)
    assert (result.imports[0].rejected, result.lines) == (50, [3, 4, 5])


def test_a_file_of_nothing_but_rejects_is_refused_with_the_commonest_cause(read):
    with pytest.raises(InputError, match=r"no row could be read\. Most often, input_tokens is not a whole number"):
        read(HEADER + BAD * 2 + GOOD.replace("06-01", "02-30"))

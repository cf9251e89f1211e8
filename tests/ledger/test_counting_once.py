from itertools import permutations

import pytest

from costlib.ledger.importing import import_files
from costlib.ledger.ledger import Ledger
from costlib.ledger.manifest import Attribution, Decision
from costlib.ledger.receipts import receipt, undecided
from tests.ledger.logs import MILLION, daily_export, response, table, without_ids

AT = "2026-06-01T10:00:00Z"


def test_the_same_bytes_twice_count_once(priced):
    log = without_ids(f"{AT},gpt-4o,{MILLION},0")
    result = priced(log, log)
    assert result.total.cost == 2
    assert "counted once" in result.notices[0]


def test_equal_rows_without_ids_are_two_requests(priced):
    assert priced(without_ids(*[f"{AT},gpt-4o,{MILLION},0"] * 2)).total.requests == 2


def test_of_one_id_the_largest_output_wins_then_the_latest(priced):
    files = [response("a", 1, 5), response("b", 10, 1)], [response("a", 2, 9)], [response("b", 20, 1, 1780309000)]
    for order in permutations(files):
        total = priced(*order).total
        assert (total.requests, total.input_tokens, total.output_tokens) == (2, 22, 10)


def test_blank_ids_are_not_one_id(priced):
    assert priced(table(f"{AT},,gpt-4o,1,0", f"{AT}, ,gpt-4o,1,0", f"{AT},,gpt-4o,1,0")).total.requests == 3


def test_row_numbers_match_across_tables_only_with_model_and_time(priced):
    june = table(f"{AT},1,gpt-4o,1,0", f"{AT},2,gpt-4o,10,0")
    again = table("2026-07-01T10:00:00Z,1,gpt-4o,100,0", f"{AT},2,GPT-4o,10,0")
    assert priced(june, again).total.input_tokens == 111


def test_a_table_and_a_response_of_the_same_call_count_once(priced):
    assert priced(table(f"{AT},a,gpt-4o,5,0"), [response("a", 5)]).total.requests == 1


def test_a_finished_bucket_replaces_an_open_one_in_either_order(priced):
    early = daily_export((1, "p", 5, MILLION), (2, "p", 1, MILLION))
    late = daily_export((2, "p", 3, 3 * MILLION), (3, "p", 1, MILLION))
    for order in permutations([early, late]):
        result = priced(*order)
        assert (result.total.cost, result.total.requests) == (10, 9)
        assert "1 row replaced" in result.notices[0]


def test_exports_of_different_projects_add_up(priced):
    assert priced(daily_export((1, "p", 1, MILLION)), daily_export((1, "q", 1, MILLION))).total.cost == 4


def test_one_day_grouped_two_ways_counts_once_and_says_so(priced):
    result = priced(daily_export((1, "p", 1, MILLION), (1, "q", 1, MILLION)), daily_export((1, "", 2, 2 * MILLION)))
    assert result.total.cost == 4
    assert "held out" in result.notices[0]


def test_a_resaved_file_without_ids_counts_once(priced):
    log = without_ids(f"{AT},gpt-4o,{MILLION},0", f"2026-06-02T10:00:00Z,gpt-4o,{MILLION},0")
    assert priced(log, log.replace(",", ";")).total.cost == 4


def test_a_log_cut_in_two_within_one_second_is_no_overlap(priced):
    first = without_ids("2026-06-01T09:00:00Z,gpt-4o,1,0", f"{AT},gpt-4o,1,0")
    second = without_ids(f"{AT},gpt-4o,1,0", "2026-06-01T11:00:00Z,gpt-4o,1,0")
    assert priced(first, second).total.requests == 4


def test_other_models_or_days_are_no_overlap(priced):
    log = without_ids(f"{AT},o3,1,0", "2026-06-02T00:00:00Z,gpt-4o,1,0")
    assert priced(daily_export((1, "p", 1, 1)), log).total.input_tokens == 3


@pytest.fixture
def overlapping(workspace, write):
    """The provider's report of 1 June, and a log of part of that day and of the next."""
    log = table(f"{AT},a,gpt-4o-2024-08-06,{MILLION},0", f"2026-06-02T10:00:00Z,b,gpt-4o,{MILLION},0")
    return import_files(workspace, [write(daily_export((1, "p", 9, 5 * MILLION)), "report"), write(log, "log")]).new


def test_only_the_overlapping_rows_of_the_smaller_side_are_held(workspace, overlapping):
    ledger = Ledger(workspace)
    assert ledger.total().cost == 12
    assert [(receipt(ledger, entry).kept, receipt(ledger, entry).held) for entry in overlapping] == [(1, 0), (1, 1)]


@pytest.mark.parametrize(("sides", "cost"), [([0], 12), ([1], 4), ([0, 1], 14)])
def test_the_user_says_which_counts(workspace, overlapping, sides, cost):
    ids = [entry.id for entry in overlapping]
    workspace.change(lambda manifest: manifest.deciding(Decision(between=ids, counts=[ids[n] for n in sides])))
    ledger = Ledger(workspace)
    assert (ledger.total().cost, undecided(ledger)) == (cost, [])


def test_another_account_is_other_traffic(workspace, overlapping):
    workspace.change(lambda manifest: manifest.attributing(overlapping[1].id, Attribution(account="research")))
    assert Ledger(workspace).total().cost == 14


def test_removing_an_import_brings_back_what_it_displaced(workspace, overlapping):
    workspace.change(lambda manifest: manifest.without(overlapping[0].id))
    assert Ledger(workspace).total().cost == 4
    assert not workspace.part(overlapping[0].id).exists()


def test_every_row_is_accounted_for(workspace, write):
    log = table(f"{AT},a,gpt-4o,1,1", f"{AT},a,gpt-4o,1,2", f"{AT},b,gpt-4o,-1,1", "Total,,,2,4")
    (entry,) = import_files(workspace, [write(log)]).new
    shown = receipt(Ledger(workspace), entry)
    assert (shown.kept, shown.duplicate, entry.skipped, entry.rejected) == (1, 1, 1, 1)

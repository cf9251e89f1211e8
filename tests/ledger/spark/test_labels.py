import duckdb
import pytest

from costlib.ledger.spark.labels import few_valued

ROWS = "(SELECT n AS run, n % 10 AS team, n % 5 AS department, n % 11 AS feature FROM range(1000) numbers(n))"


@pytest.mark.parametrize(
    ("limit", "kept"), [(4, []), (10, ["department", "team"]), (110, ["department", "team", "feature"])]
)
def test_labels_that_go_together_cost_nothing_more(limit, kept):
    assert few_valued(duckdb.connect(), ROWS, ["run", "team", "department", "feature"], limit) == kept

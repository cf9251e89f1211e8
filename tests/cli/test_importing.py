import sys


def test_spark_without_the_extra_says_how_to_get_it(costlib, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspark", None)
    result = costlib("import", "--spark", "local", "logs")
    assert (result.status, "pip install '.[spark]'" in result.err) == (2, True)


def test_labels_are_chosen_only_for_spark(costlib):
    result = costlib("import", "--keep-labels", "team", "logs")
    assert (result.status, "goes with --spark" in result.err) == (2, True)

import pytest

LOG = """timestamp,model,team,user,input_tokens,output_tokens
2026-11-02T12:00:00Z,gpt-4o,a,u,1000000,0
2026-11-02T12:00:00Z,house-model,a,u,10,0
"""


def test_files_are_exported_with_the_chosen_tags_and_not_stored(costlib, write, workspace, tmp_path):
    result = costlib("focus", write(LOG), "--output", tmp_path / "out.csv", "--tags", "User")
    assert "Wrote 1 row of FOCUS 1.2" in result.out
    assert "Left out: 10 unpriced" in result.out
    assert '"{""user"":""u""}"' in (tmp_path / "out.csv").read_text()
    assert not workspace.manifest().imports


def test_with_no_files_the_workspace_is_exported(costlib, write, tmp_path):
    assert "no priced usage" in costlib("focus", "--output", tmp_path / "out.parquet").err
    costlib("import", write(LOG))
    assert "for $2.00 in all" in costlib("focus", "--output", tmp_path / "out.parquet").out


@pytest.mark.parametrize(
    ("name", "more", "cause"),
    [
        ("out.xlsx", [], "must end in .csv or .parquet"),
        ("nowhere/out.csv", [], "its folder does not exist"),
        ("usage.csv", [], "is one of the files to read"),
        ("out.csv", ["--tags", "colour"], "no label called “colour”"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(costlib, write, name, more, cause):
    log = write(LOG, "usage.csv")
    result = costlib("focus", log, "--output", log.parent / name, *more)
    assert (result.status, cause in result.err) == (2, True)
    assert (list(log.parent.iterdir()), log.read_text()) == ([log], LOG)

import io
import json
import zipfile

import pytest

from costlib.readers.flow_outputs import read_flow_outputs


def output(prompt, completion):
    prediction = {"text": "a private answer", "promptTokens": prompt, "completionTokens": completion}
    return {"statusCode": 200, "body": {"responsev2": {"predictionOutput": prediction}}}


def flat(prompt, completion):
    path = "body/responsev2/predictionOutput"
    return {f"{path}/promptTokens": str(prompt), f"{path}/completionTokens": str(completion)}


RUNS = [output(900, 50), output(900, 50), output(1200, 0)]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RUNS, indent=1).encode(),
        json.dumps(RUNS).encode("utf_16"),
        "\n".join(map(json.dumps, RUNS)).encode(),
        json.dumps({"value": [{"actions": {"Run_a_prompt": {"outputs": run}}} for run in RUNS]}).encode(),
        json.dumps([flat(900, 50), flat(900, 50), flat(1200, 0)]).encode(),
        b'Run,Prompt Tokens,completionTokens\na,900,50\nb,900,50\nc,"1,200",0\n',
    ],
    ids=["array", "utf-16", "lines", "run history", "flat paths", "table"],
)
def test_each_run_counts_in_any_layout(content):
    runs = read_flow_outputs([("runs", content)])
    assert (runs.tokens, runs.problems) == ({(900, 50): 2, (1200, 0): 1}, [])


def test_every_file_in_an_archive_counts():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("a.json", json.dumps(output(10, 5)))
        archive.writestr("b.json", json.dumps(output(2000, 5)))
    assert read_flow_outputs([("runs.zip", packed.getvalue())]).tokens == {(10, 5): 1, (2000, 5): 1}


def test_what_is_left_out_is_named_and_the_rest_counts():
    good = json.dumps(output(10, 5), indent=2).encode()
    mixed = json.dumps([output(20, 5), output(1.5, 5), output(-1, 5), output(7, None)]).encode()
    files = {"a": good, "copy": good, "mixed": mixed, "cut": good[:-40], "other": b"name,city\nx,y\n", "none": b""}
    runs = read_flow_outputs(files.items())
    assert runs.tokens == {(10, 5): 1, (20, 5): 1}
    assert [problem.split(":")[0] for problem in runs.problems] == ["copy", "mixed", "cut", "other", "none"]
    assert "left out 3" in runs.problems[1]
    assert "private" not in str(runs.problems)

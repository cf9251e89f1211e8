import json

import pytest

from costlib.errors import InputError

RECORD = {"timestamp": "2026-06-01T10:00:00Z", "model": "gpt-4o", "input_tokens": 1000, "output_tokens": 10}
LINE = json.dumps(RECORD)
LINES = f"{LINE}\n" * 3
LAYOUTS = {
    "lines": LINES,
    "array": json.dumps([RECORD] * 3),
    "indented array": json.dumps([RECORD] * 3, indent=2),
    "indented objects": json.dumps(RECORD, indent=2) * 3,
    "joined objects": LINE * 3,
    "wrapped": json.dumps({"total": 3, "tags": [{"a": 1}], "data": [RECORD] * 3}),
    "wrapped, one a line": '{"rows": [\n' + ",\n".join([LINE] * 3) + "\n]}",
    "wrapped twice": json.dumps({"result": {"the items": [RECORD] * 3}}, indent=1),
    "wrapped pages": (json.dumps({"data": [RECORD]}) + "\n") * 3,
    "cloudwatch export": f"2026-06-01T10:00:00.000Z {LINE}\n" * 3,
    "server-sent events": f"event: usage\ndata: {LINE}\n\n" * 3 + "data: [DONE]\n",
    "code fence": f"```json\n{json.dumps([RECORD] * 3, indent=1)}\n```\n",
    "old mac line ends": LINES.replace("\n", "\r"),
    "byte-order mark": LINES.encode("utf_8_sig"),
    "powershell": LINES.replace("\n", "\r\n").encode("utf_16"),
    "keys named as the query's own": json.dumps([RECORD | {"_file": "a.py", "parsed_0": "b"}] * 3),
    "keys in two cases": json.dumps([RECORD | {"team": "a"}, RECORD | {"Team": "b"}, RECORD]),
}


@pytest.mark.parametrize("content", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_same_result(read, content):
    result = read(content)
    assert (result.tokens, result.rejects) == ((3000, 30), [])


@pytest.mark.parametrize("end", [",", "", ', {"model": "gp'])
def test_a_cut_off_array_is_refused(read, end):
    with pytest.raises(InputError, match=r"usage\.txt: the JSON is cut off"):
        read(f"[{LINE}, {LINE}{end}")


@pytest.mark.parametrize("content", [LAYOUTS["indented objects"][:-9], LAYOUTS["wrapped"][:-2], LINE[:-2]])
def test_a_cut_off_document_is_refused(read, content):
    with pytest.raises(InputError, match="cut off"):
        read(content)


def test_broken_lines_are_rejected_wherever_they_are(read):
    result = read(f"{LINE[20:]}\n{LINES}\nTraceback\n{LINE}\n{LINE[:30]}")
    assert (result.tokens, result.lines) == ((4000, 40), [1, 6, 8])


def test_invalid_json_is_refused_with_its_place_and_not_its_text(read):
    with pytest.raises(InputError, match=r"not valid JSON: .* line 3") as raised:
        read('{\n "prompt": "secret plan"\n "model": 1\n}')
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("depth", [600, 100_000])
def test_nesting_has_a_limit(read, depth):
    with pytest.raises(InputError, match="levels deep"):
        read('{"a":' * depth + "1" + "}" * depth)


def test_a_line_of_many_megabytes_is_read(read):
    assert read([RECORD, RECORD | {"prompt": "x" * 20 * 2**20}, RECORD]).tokens == (3000, 30)

import json

import pytest

from costlib.readers.intake import words
from costlib.readers.intake.words import Spelling, Word, absent


def response(n, **usage):
    return {"id": f"r{n}", "created": 1780000000, "model": "gpt-4o", "usage": usage}


@pytest.mark.parametrize("place", range(20, 45))
def test_a_word_is_found_wherever_the_file_is_cut(write, monkeypatch, place):
    monkeypatch.setattr(words, "_CHUNK", 8)
    monkeypatch.setattr(words, "_STRETCH", 32)
    files = [write("{}", "first"), write(" " * place + '{"speed": 1}', "second")]
    assert absent([Word("speed"), Word("tier")], files) == {Word("tier")}


def test_a_word_in_a_prompt_is_no_key_but_may_be_one_of_json_in_a_string(write):
    file = write(json.dumps({"text": json.dumps({"Cache.Read": 1, "speed": 2})}))
    asked = [Word(text, spelling) for text in ("cache_read", "speed") for spelling in (Spelling.EXACT, Spelling.LOOSE)]
    assert absent(asked, [file]) == {Word("cache_read"), Word("speed")}


@pytest.mark.parametrize("spelling", [Spelling.EXACT, Spelling.LOOSE])
def test_a_word_is_told_from_a_later_one_with_its_beginning(write, monkeypatch, spelling):
    monkeypatch.setattr(words, "_GLANCE", 4)
    asked = [Word(text, spelling) for text in ("cached_tokens", "cached_audio")]
    assert absent(asked, [write('    {"cached_text": 1, "cached_audio": 2}')]) == {asked[0]}


@pytest.mark.parametrize(
    ("value", "is_object"),
    [(":{", True), (": {", True), (":null", True), (': "{', False), (' :"', False), (':\n"', False), (':  "', False)],
)
def test_a_key_is_known_to_hold_only_objects(write, value, is_object):
    assert bool(absent([Word("usage", Spelling.NO_OBJECT)], [write(f'{{"usage"{value}')])) == is_object


def test_a_word_that_json_may_escape_is_never_ruled_out(write):
    assert not absent([Word("équipe"), Word("a/b")], [write(r'{"\u00e9quipe": 1, "a\/b": 2}')])


def test_a_field_and_a_vendor_that_first_come_in_the_last_record_are_read(priced):
    usual = [response(n, prompt_tokens=10, completion_tokens=1) for n in range(5000)]
    late = response("last", inputTokens=7, cacheReadInputTokens=100, outputTokens=2)
    total = priced([*usual, late]).total
    assert (total.input_tokens, total.output_tokens) == (50_107, 5002)


def test_json_in_a_string_is_read_where_its_quotes_are_unicode_escapes(priced):
    log = {"request_id": "a", "call_type": "completion", "spend": 0, "startTime": "2026-06-01", "model": "gpt-4o"}
    about = json.dumps({"usage_object": {"prompt_tokens_details": {"cached_tokens": 900}}})
    line = json.dumps(log | {"prompt_tokens": 1000, "completion_tokens": 1, "metadata": about})
    uncached = json.dumps(log | {"prompt_tokens": 1000, "completion_tokens": 1})
    assert priced(line.replace(r"\"", r"\u0022")).total.cost == priced(line).total.cost < priced(uncached).total.cost


def test_a_blank_is_no_value_where_its_other_names_are_ruled_out(priced):
    body = response(0, prompt_tokens=10, completion_tokens=1) | {"id": ""}
    lines = [{"id": name, "custom_id": name, "response": {"body": body}} for name in "ab"]
    assert priced(lines).total.requests == 2

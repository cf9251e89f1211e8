from decimal import Decimal

REQUEST = {
    "request_id": "r1",
    "request_created_at": "2026-06-01T12:00:00Z",
    "response_status": 200,
    "request_model": "gpt-4o",
    "response_model": "gpt-4o-2024-08-06",
    "prompt_tokens": 100,
    "completion_tokens": 20,
    "cache_reference_id": "00000000-0000-0000-0000-000000000000",
    "request_body": {"prompt": "secret"},
}


def test_cache_and_audio_are_beside_the_prompt(read):
    parts = {"prompt_cache_read_tokens": 50, "prompt_audio_tokens": 7, "completion_audio_tokens": 3}
    found = read([REQUEST | parts | {"costUSD": 0.5, "request_properties": {"team": "search"}}])
    assert found.counts == [{"input": 100, "cache_read": 50, "input_audio": 7, "output": 20, "output_audio": 3}]
    assert (found.row["model"], found.row["reported_cost"]) == ("gpt-4o-2024-08-06", Decimal("0.5"))
    assert (found.labels, found.row["state"]) == ({"team": "search"}, None)
    assert "lower bound" in found.notices


def test_properties_may_be_text_that_holds_an_object(read):
    assert read([REQUEST | {"request_properties": '{"team": "search"}'}]).labels == {"team": "search"}


def test_calls_that_are_not_metered(read):
    changes = [{"response_status": 429}, {"prompt_tokens": -1}, {"cache_reference_id": "4be0643f-1d98"}]
    states = read([REQUEST | change for change in changes]).column("state")
    assert sorted(states) == ["input unmeasured", "not charged", "refused"]


def test_the_early_csv(read):
    header = (
        "response_id,response_status,request_created_at,request_body,model,prompt_tokens,completion_tokens,cost_usd"
    )
    found = read(f"{header}\nr1,200,2026-06-01T12:00:00Z,secret,gpt-4o,100,20,0.5\n")
    assert (found.format, found.counts, found.labels) == ("Helicone requests", [{"input": 100, "output": 20}], {})


def test_keys_may_be_spelt_as_a_spreadsheet_s_columns(read):
    respelt = {name.replace("_", " ").title(): value for name, value in REQUEST.items()}
    assert read([respelt]).rows == read([REQUEST]).rows

from datetime import datetime

from costlib import report

HEADER = "TimeGenerated [UTC],CorrelationId,DeploymentName,ModelName,PromptTokens,"
HEADER += "CompletionTokens,TotalTokens,SequenceNumber,RequestMessages\n"
WHEN = '"10/24/2026, 1:02:11.000 PM"'


def streamed(**properties):
    counts = {"promptTokens": 100, "completionTokens": 20, "sequenceNumber": 0}
    envelope = {"time": "2026-06-01T12:00:00.1234567Z", "category": "GatewayLlmLogs", "correlationId": "c1"}
    return envelope | {"properties": counts | properties}


def test_a_request_counts_once_over_its_rows(priced):
    first = f"{WHEN},c1,chat-prod,gpt-4o,100,20,120,0,\n"
    total = priced(HEADER + first + f"{WHEN},c1,chat-prod,gpt-4o,100,20,120,1,secret\n" + first).total
    assert (total.requests, total.input_tokens, total.unpriced_tokens) == (1, 100, 0)


def test_the_model_is_preferred_to_the_deployment(read):
    found = read(HEADER + f"{WHEN},c1,chat-prod,gpt-4o,100,20,120,0,secret\n{WHEN},c2,chat-prod,,200,20,220,0,\n")
    assert (found.column("model"), found.labels) == (["gpt-4o", "chat-prod"], {"deployment": "chat-prod"})
    assert found.rows[0]["time"] == datetime(2026, 10, 24, 13, 2, 11)
    assert "no cache counts" in found.notices
    assert "deployment type" in found.notices


def test_streamed_cache_is_beside_the_prompt_only_for_claude(read):
    records = [streamed(modelName=model, promptCachedTokens=60) for model in ("gpt-4o", "claude-sonnet-4-5")]
    assert read({"records": records}).column("input") == read(records).column("input") == [40, 100]


def test_no_prompt_is_unmeasured(read):
    assert read([streamed(promptTokens=0, completionTokens=0)]).row["state"] == "input unmeasured"


def test_a_record_with_tokens_counts_however_its_category_is_spelt(read):
    other_log = streamed() | {"category": "GatewayLogs", "properties": {}}
    assert len(read([streamed(), streamed() | {"category": "GATEWAYLLMLOGS"}, other_log]).rows) == 2


def test_a_folder_may_hold_records_bare_and_in_lists(write):
    write([{"records": [streamed()]}], "logs/hub.json")
    assert report(write([streamed() | {"correlationId": "c2"}], "logs/blob.json").parent).total.requests == 2

from datetime import date, datetime
from decimal import Decimal

import pytest

from costlib.errors import Question

USAGE = {"prompt_tokens": 100, "completion_tokens": 20}
BODY = {"id": "chatcmpl-1", "created": 1780315200, "model": "gpt-4o", "service_tier": "default", "usage": USAGE}
MESSAGE = {"id": "msg_1", "model": "claude-sonnet-4-5", "usage": {"input_tokens": 100, "output_tokens": 20}}
GEMINI = {"modelVersion": "gemini-2.5-flash", "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 20}}
JUNE = date(2026, 6, 1)


def line(n, body, status=200):
    return {
        "id": f"batch_req_{n}",
        "custom_id": "same",
        "response": {"status_code": status, "body": body},
        "error": None,
    }


def test_the_envelope_makes_it_batch(priced):
    assert priced([line(1, BODY)]).total.cost == Decimal("0.0002")


def test_failed_lines_cost_nothing_and_take_the_time_of_the_batch(read):
    expired = {"id": "batch_req_3", "custom_id": "c", "response": None, "error": {"code": "batch_expired"}}
    found = read([line(1, BODY), line(2, {"error": {"message": "secret"}}, 429), expired])
    assert found.column("state") == [None, "refused", "refused"]
    assert set(found.column("time")) == {datetime(2026, 6, 1, 12)}


def test_embeddings_need_a_date_and_take_the_id_of_their_line(read):
    body = {"model": "text-embedding-3-small", "usage": {"prompt_tokens": 8, "total_tokens": 8}}
    with pytest.raises(Question, match="date"):
        read([line(1, body)])
    found = read([line(1, body), line(2, body)], date=JUNE)
    assert sorted(found.column("id")) == ["batch_req_1", "batch_req_2"]
    assert found.column("state") == [None, None]


def test_groq_writes_the_same_envelope(read):
    assert read([line(1, BODY | {"x_groq": {"id": "req_1"}})]).row["provider"] == "groq"


def test_only_anthropic_lines_that_succeeded_have_tokens(read):
    results = [{"type": "succeeded", "message": MESSAGE}, {"type": "errored"}, {"type": "expired"}]
    found = read([{"custom_id": "c", "result": result} for result in results], date=JUNE)
    assert (found.counts, found.column("state")) == ([{"input": 100, "output": 20}, {}], [None, "refused"])
    assert found.skipped == 1


@pytest.mark.parametrize(
    ("record", "provider"),
    [
        ({"status": "", "processed_time": "2026-06-01T12:00:00Z", "request": {}, "response": GEMINI}, "google"),
        ({"key": "k", "response": GEMINI}, "google"),
        ({"recordId": "r", "modelInput": {}, "modelOutput": MESSAGE}, "aws"),
    ],
)
def test_other_envelopes(read, record, provider):
    found = read([record], date=JUNE)
    assert (found.row["tier"], found.row["provider"], found.row["state"]) == ("batch", provider, None)
    assert found.counts == [{"input": 100, "output": 20}]

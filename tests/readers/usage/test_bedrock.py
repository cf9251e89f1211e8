import json
from decimal import Decimal

import duckdb
import pytest

from costlib import report

CLAUDE = "global.anthropic.claude-sonnet-4-5-20250929-v1:0"
ARN = "arn:aws:bedrock:us-east-1:111122223333:"
CACHED = {"input": 100, "cache_read": 50, "cache_write": 70, "output": 20}
USAGE = {"input_tokens": 100, "cache_read_input_tokens": 50, "cache_creation_input_tokens": 70, "output_tokens": 1}


def log(body=None, counts=None, **fields):
    return {
        "schemaType": "ModelInvocationLog",
        "timestamp": "2026-06-01T12:00:00Z",
        "requestId": "r1",
        "modelId": CLAUDE,
        "input": {"inputTokenCount": 100, "inputBodyJson": {"prompt": "secret"}} | (counts or {}),
        "output": {"outputTokenCount": 20, "outputBodyJson": body},
    } | fields


METRICS = {"inputTokenCount": 100, "cacheReadInputTokenCount": 50, "cacheWriteInputTokenCount": 70}
CONVERSE = {"usage": {"inputTokens": 100, "cacheReadInputTokens": 50, "cacheWriteInputTokens": 70}}


def test_cache_counts_once_wherever_it_is_logged(read):
    found = read(
        [
            log(counts=METRICS),
            log(CONVERSE),
            log(CONVERSE, METRICS),
            log({"usage": USAGE}),
            log({"usage": USAGE}, {"inputTokenCount": 220}),
            log([{"type": "message_start", "message": {"usage": USAGE}}, {"type": "message_stop"}]),
            log([{"text": "secret"}, {"amazon-bedrock-invocationMetrics": METRICS}]),
            log({"usage": {"input_tokens": 100}}, METRICS),
        ]
    )
    assert found.counts == [CACHED] * 8
    assert "five-minute" in found.notices


def test_the_body_gives_the_lifetime(read):
    usage = USAGE | {"cache_creation": {"ephemeral_5m_input_tokens": 0, "ephemeral_1h_input_tokens": 70}}
    found = read([log({"usage": usage}, METRICS)])
    assert (found.row["cache_write_1h"], found.notices) == (70, "")


def test_with_no_body_cache_use_is_unknown(read):
    assert "neither cache counts" in read([log()]).notices


def test_the_regional_prefix_is_kept(priced):
    regional = f"{ARN}inference-profile/{CLAUDE.replace('global', 'eu')}"
    assert priced([log(modelId=regional)]).total.cost == Decimal("0.00066")


def test_an_opaque_arn_is_unpriced_unless_the_body_names_the_model(priced):
    opaque = f"{ARN}application-inference-profile/abc"
    assert priced([log(modelId=opaque)]).total.cost is None
    assert priced([log({"model": "claude-sonnet-4-5"}, modelId=opaque)]).total.cost == Decimal("0.00066")


def test_errors_and_provisioned_models_are_not_metered(read):
    throttled = log(errorCode="ThrottlingException", input=None, output=None)
    assert read([log(modelId=f"{ARN}provisioned-model/abc"), throttled]).column("state") == ["provisioned", "refused"]


def test_labels(read):
    found = read([log(identity={"arn": "role/a"}, region="us-east-1", requestMetadata={"team": "search"})])
    assert found.labels == {"caller": "role/a", "region": "us-east-1", "team": "search"}


LINE = json.dumps(log(CONVERSE))
QUOTED = LINE.replace('"', '""')
CLOUDWATCH = {
    "subscription": [{"messageType": "DATA_MESSAGE", "logEvents": [{"id": "1", "message": LINE}]}],
    "command line": {"events": [{"timestamp": 1, "message": LINE}]},
    "Insights CSV": f'@timestamp,@message\n2026-06-01 12:00:01.000,"{QUOTED}"\n',
    "Insights JSON": json.dumps([{"@timestamp": "2026-06-01 12:00:01.000", "@message": log(CONVERSE)}]),
    "export to S3": f"2026-06-01T12:00:01.000Z {LINE}\n",
}


@pytest.mark.parametrize("way", CLOUDWATCH)
def test_through_cloudwatch(read, way):
    assert read(CLOUDWATCH[way]).counts == [CACHED]


def test_s3_and_cloudwatch_copies_count_once(priced):
    assert priced([log(CONVERSE)], CLOUDWATCH["subscription"]).total.requests == 1


def test_a_cut_message_is_rejected_and_a_control_message_is_not(read):
    found = read([{"logEvents": [{"message": text}]} for text in (LINE, LINE[:80], "Checking health of destination.")])
    assert ([reject.line for reject in found.rejects], found.skipped) == ([2], 1)


def test_a_parquet_column_is_not_taken_for_a_field_of_the_same_name_in_the_message(read, tmp_path):
    log = {"schemaType": "ModelInvocationLog", "timestamp": "2026-06-01T12:00:00Z", "input": {"inputTokenCount": 5}}
    table = duckdb.sql("""SELECT TIMESTAMP '2026-06-02' AS "@timestamp", ? AS "@message" """, params=[json.dumps(log)])
    table.write_parquet(str(tmp_path / "insights"))
    row = read((tmp_path / "insights").read_bytes()).row
    assert (row["time"].day, row["input"]) == (1, 5)


def test_a_folder_may_hold_several_kinds_of_cloudwatch_export(write):
    write([{"logEvents": [{"message": LINE}]}], "logs/subscription.json")
    other = json.dumps(json.loads(LINE) | {"requestId": "other"})
    assert report(write([{"events": [{"message": other}]}], "logs/cli.json").parent).total.requests == 2

import pytest

from costlib.ledger.importing import import_files
from costlib.readers import labels
from costlib.readers.contract import ColumnMapping, ReadOptions

RECORD = {"timestamp": "2026-06-01T10:00:00Z", "model": "gpt-4o", "input_tokens": 5, "output_tokens": 1}


@pytest.mark.parametrize("name", ["prompt", "System Prompt", "prompt_en", "userMessage", "response_2", "assistant"])
def test_a_column_named_as_text_is_text_however_short(name):
    assert labels.is_free_text(name, ["hi"])


@pytest.mark.parametrize("name", ["team", "prompt_version", "message_type", "conversation_id", "Cost Center"])
def test_a_column_of_names_is_not_text(name):
    assert not labels.is_free_text(name, ["Research and Development", "Acme Inc.", "v2"])


@pytest.mark.parametrize("name", ["Office of the CFO", "data science", "My First Project", "株式会社サンプル商事"])
def test_a_name_is_a_label_in_any_column(name):
    assert not labels.is_free_text("q1", [name])


@pytest.mark.parametrize("column", ["feature", "Use Case", "name", "tool_name", "finish_reason"])
def test_a_phrase_is_a_label_where_the_column_says_that_it_names_something(column):
    assert not labels.is_free_text(column, ["summarise support ticket"])


@pytest.mark.parametrize(
    "text",
    [
        "Is Zorblax ill?",
        "fire Zorblax before the next board meeting starts",
        "fire Zorblax tomorrow",
        "who is Zorblax",
        "Zorblax病了吗？",
        "Zorblax请把这份合同翻译成英文然后发给法务部",
        "sk-Zorblax" + "a1" * 20,
    ],
)
@pytest.mark.parametrize("after", [0, 600])
def test_text_never_reaches_the_workspace(workspace, write, text, after):
    bedrock = {"schemaType": "ModelInvocationLog", "modelId": "m", "timestamp": RECORD["timestamp"]}
    table = [RECORD | {"q1": "a"}] * after + [RECORD | {"q1": text}, RECORD | {"input_tokens": text}]
    import_files(workspace, [write(table), write([bedrock | {"requestMetadata": {"q1": text}}], "bedrock")])
    assert not any(b"Zorblax" in file.read_bytes() for file in workspace.folder.rglob("*") if file.is_file())


def test_text_that_the_user_picks_is_kept_whole(priced):
    mapping = ColumnMapping(columns={"time": "timestamp", "input": "input_tokens", "output": "output_tokens"})
    options = ReadOptions(mapping=mapping.model_copy(update={"labels": ("note",)}))
    report = priced([RECORD | {"note": "Why is this so dear?"}], by="note", options=options)
    assert report.rows[0].key == {"note": "Why is this so dear?"}


def test_accents_stored_apart_make_the_same_label(priced):
    report = priced([RECORD | {"team": "Qualité"}, RECORD | {"team": "Qualite\u0301"}], by="team")
    assert [row.key["team"] for row in report.rows] == ["Qualité"]

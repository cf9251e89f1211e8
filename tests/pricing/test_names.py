import pytest

GLOBAL = "aws/global.anthropic.claude-sonnet-4-5-v1:0"
REGIONAL = "aws/regional.anthropic.claude-sonnet-4-5-v1:0"


@pytest.mark.parametrize(
    ("name", "provider", "entry"),
    [
        (" GPT-4o ", None, "openai/gpt-4o"),
        ("openai/gpt-4o", None, "openai/gpt-4o"),
        ("openai/gpt-4o", "azure_openai", "azure/gpt-4o"),
        ("gpt-4o", "litellm", "openai/gpt-4o"),
        ("gpt-4o-20240806", None, "openai/gpt-4o"),
        ("models/gemini-2.5-flash", None, "google/gemini-2.5-flash"),
        ("publishers/google/models/gemini-2.5-flash", "vertex_ai", "google/gemini-2.5-flash"),
        ("Claude Sonnet 4.5", None, "anthropic/claude-sonnet-4-5"),
        ("claude-sonnet-4-5-20250929", None, "anthropic/claude-sonnet-4-5"),
        ("ft:gpt-4o-mini-2024-07-18:some-org::Ab12", None, "openai/ft:gpt-4o-mini"),
        ("bedrock/global.anthropic.claude-sonnet-4-5-20250929-v1:0", None, GLOBAL),
        ("eu.anthropic.claude-sonnet-4-5-20250929-v1:0", None, REGIONAL),
        ("arn:aws:bedrock:eu-west-1:1:inference-profile/eu.anthropic.claude-sonnet-4-5-v1:0", "aws", REGIONAL),
        ("arn:aws:bedrock:us-east-1::foundation-model/anthropic.claude-sonnet-4-5-v1:0", None, REGIONAL),
    ],
)
def test_names_as_files_spell_them(book, name, provider, entry):
    assert book.identify(name, provider).entry.name == entry


@pytest.mark.parametrize(
    "name",
    [
        "gpt-4o-house-blend",
        "claude-sonnet-4-5-house-blend",
        "claude-opus-4-8-1",
        "arn:aws:bedrock:us-east-1:1:application-inference-profile/a1b2",
    ],
)
def test_a_near_name_is_never_applied(book, name):
    assert book.identify(name).entry is None


def test_a_near_name_is_suggested(book):
    assert book.suggestions("prod-gpt-4o-mini-eu")[0] == "openai/gpt-4o-mini"


def test_only_a_provider_that_nothing_states_is_assumed(book):
    assert book.identify("gpt-4o").assumed
    assert not book.identify("gpt-4o", "openai").assumed
    assert not book.identify("eu.anthropic.claude-sonnet-4-5-v1:0").assumed

"""Usage readers: one module a source."""

from costlib.readers.usage import anthropic_reports, batches, bedrock, openai_reports, responses

# The first that recognises a source reads it. Any other table is tried last, after bills and run records.
FORMATS = [
    openai_reports.EXPORT,
    openai_reports.PAGES,
    anthropic_reports.CONSOLE,
    anthropic_reports.ADMIN_REPORT,
    bedrock.INVOCATION_LOG,
    batches.OPENAI,
    batches.ANTHROPIC,
    batches.VERTEX,
    responses.RESPONSES,
]

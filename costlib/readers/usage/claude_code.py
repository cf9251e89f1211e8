"""Claude Code's session logs. Each content block repeats its request's usage, and the message id makes them one."""

from dataclasses import replace

from costlib.readers.contract import Format, Reading, ReadOptions
from costlib.readers.intake.records import Node
from costlib.readers.intake.source import Source
from costlib.readers.usage.bodies import body_rows
from costlib.readers.usage.vendors import anthropic

# A session's file may hold nothing else.
_BOOKKEEPING = ("summary", "file-history-snapshot", "queue-operation")
_SUBSCRIPTION = "Claude Code is priced at API rates. On a subscription, tokens are not billed one by one."
_PARTIAL = "Claude Code 2.1.261 to 2.1.303 logged only part of subagents' output, so the total is a lower bound."


def _read(line: Node, options: ReadOptions) -> Reading:
    # A subagent's messages also come inside its parent's progress lines.
    message = line.first("message", "data.message.message")
    usage, model = anthropic.block(message.at("usage")), message.raw("model")
    subagent = f"({line.raw('isSidechain')} = 'true' OR {line.raw('type')} = 'progress')"
    version = line.raw("version")
    partial = f"{subagent} AND {version} BETWEEN '2.1.261' AND '2.1.303' AND strlen({version}) = 7"
    return body_rows(
        message,
        options,
        replace(usage, total="NULL", notices={**usage.notices, _SUBSCRIPTION: "true", _PARTIAL: partial}),
        time=line.time("timestamp", "data.message.timestamp"),
        is_row=f"{usage.present} AND {model} IS DISTINCT FROM '<synthetic>'",
        model=model,
        request_id=f"coalesce({message.raw('id')}, {line.raw('requestId')})",
        reported_cost=line.amount("costUSD", lenient=True),
        labels={
            "project": rf"nullif(regexp_extract({line.raw('cwd')}, '([^/\\]+)[/\\]*$', 1), '')",
            "session": line.text("sessionId"),
            "branch": line.text("gitBranch"),
            "agent": f"CASE WHEN {subagent} THEN 'subagent' ELSE 'main' END",
            "application": "'Claude Code'",
        },
    )


def _recognises(source: Source) -> bool:
    if source.sees("sessionId") and source.sees("uuid") and source.sees("message", "data.message", "parentUuid"):
        return source.layout.startswith("json")
    return source.layout == "json lines" and all(record.get("type") in _BOOKKEEPING for record in source.sample)


SESSIONS = Format("Claude Code sessions", _recognises, _read, together=True)

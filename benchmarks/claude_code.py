"""`costlib report` against ccusage on made-up Claude Code logs. The default size is about 2 GB.

Install ccusage outside the project first: npm install --global ccusage@20.0.24
"""

import json
import shutil
import sys
from itertools import islice
from pathlib import Path

from benchmarks import measure
from benchmarks.exports import write_export

LINES_A_SESSION = 600


def write_sessions(folder: Path, requests: int) -> int:
    """One file a session, as Claude Code leaves them. Returns their size in bytes."""
    with measure.scratch() as scratch, write_export(scratch / "claude-code.jsonl", requests).open("rb") as lines:
        for session, chunk in enumerate(iter(lambda: b"".join(islice(lines, LINES_A_SESSION)), b"")):
            path = folder / f"project-{session % 12}" / f"session-{session}.jsonl"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(chunk)
        return lines.tell()


def check_totals(theirs: measure.Run, ours: measure.Run) -> None:
    other, total = json.loads(theirs.output)["totals"], json.loads(ours.output)["total"]
    expected = other["inputTokens"] + other["cacheCreationTokens"] + other["cacheReadTokens"], other["outputTokens"]
    if (total["input_tokens"], total["output_tokens"]) != expected:
        sys.exit(f"Token totals differ: {total} against {other}.")
    print(f"\nBoth count {expected[0]:,} input and {expected[1]:,} output tokens.")


def main() -> None:
    arguments = measure.arguments(__doc__, rows=320_000)
    ccusage = shutil.which("ccusage") or sys.exit(__doc__)
    with measure.scratch() as folder:
        size = write_sessions(folder / "projects", arguments.rows)
        contenders = {
            "costlib report": lambda: measure.run(
                measure.COSTLIB, "report", folder / "projects", "--by", "day", "--json"
            ),
            "ccusage": lambda: measure.run(
                ccusage, "claude", "daily", "--offline", "--json", env={"CLAUDE_CONFIG_DIR": str(folder)}
            ),
        }
        results = measure.compare(f"{size / 1e9:.2f} GB of Claude Code logs", contenders, arguments.rounds)
    check_totals(results["ccusage"], results["costlib report"])


if __name__ == "__main__":
    main()

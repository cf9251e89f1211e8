"""What the run records leave unanswered, and what did not join."""

from dataclasses import dataclass

from costlib.ledger.receipts import import_notices, reject_notices
from costlib.outcomes.fleet import Fleet
from costlib.outcomes.join import Runs, Unjoined
from costlib.outcomes.tallies import COST_SOURCES, Tally
from costlib.pricing.money import count, money, percent, plural
from costlib.readers.runs import run_fields

# People's runs, and runs that led to no sale, rightly lack these.
_SPARSE = {"agent", "principal", "prompt_version", "policy_version", "event_id", "estimate", "holdout", "kpi", "unit"}
_SPARSE |= {"input_tokens", "output_tokens", "cache_read_tokens"}
_COSTED = {
    "estimate": "with no logged calls: the record's own estimate is used.",
    "no model": "with no agent, calls or estimate: the model cost is 0.",
    "unpriced": "with calls that have no price: the cost is unknown.",
    "nothing": "with neither calls nor an estimate: the cost is unknown.",
}
_NEEDED = {"model_cost": "a model cost", "human_minutes": "human minutes", "error_rate": "a status"}


@dataclass(frozen=True)
class Gap:
    field: str
    # How many runs lack it.
    runs: int
    question: str


def missing_fields(runs: Runs) -> list[Gap]:
    total = runs.filled["run_id"]
    return [
        Gap(field.name, total - runs.filled[column], field.question)
        for column, field in run_fields().fields.items()
        if runs.filled[column] < (1 if column in _SPARSE else total)
    ]


def cost_sources(fleet: Fleet) -> dict[str, int]:
    return {source: sum(arm.cost_from[source] for arm in fleet.arms) for source in COST_SOURCES}


def runs_without_calls(fleet: Fleet) -> int:
    return sum(runs for source, runs in cost_sources(fleet).items() if source not in ("calls", "unpriced"))


def join_notices(fleet: Fleet) -> list[str]:
    runs, sources = fleet.runs, cost_sources(fleet)
    found = [f"{plural(sources['calls'], 'run')} priced from logged calls."] * bool(sources["calls"])
    found += [f"{plural(sources[source], 'run')} {how}" for source, how in _COSTED.items() if sources[source]]
    found += _left_out(runs.calls_without_run, "a run id that no record has")
    found += _left_out(runs.calls_without_id, "no run id")
    summed = (entry for entry in runs.ledger.store.parts.imports if "records" in entry.columns)
    found += [f"{entry.name} was summed on Spark, so its single calls cannot be joined to runs." for entry in summed]
    if runs.repeats:
        found.append(f"{plural(runs.repeats, 'record')} with a repeated run id counted once.")
    if unknown := sum(arm.unknown_events for arm in fleet.arms):
        found.append(f"{plural(unknown, 'run')} with a revenue event that is not imported: the revenue is unknown.")
    if runs.unread_statuses:
        found.append(f"These statuses are not counted as successes: {', '.join(runs.unread_statuses)}.")
    found += [notice for arm in fleet.arms for notice in partly_measured(fleet, arm)]
    workspace = runs.ledger.workspace
    found += [notice for entry in workspace.imports("runs") for notice in reject_notices(workspace, entry)]
    return found + import_notices(runs.ledger)


def partly_measured(fleet: Fleet, tally: Tally) -> list[str]:
    """What stands beside a figure that leaves runs out."""
    name, found = ", ".join(filter(None, tally.key)) or "The runs", []
    for key, words in _NEEDED.items():
        if lacking := tally.runs - tally.measured[key]:
            coverage = fleet.settings.thresholds.coverage
            if key == "error_rate":
                effect = "They are paid for, and are not successes."
            elif tally.values[key] is None:
                effect = f"A figure needs {percent(coverage)} of runs, and a success among them."
            else:
                effect = "The figure is that of the other runs."
            found.append(f"{name}: {count(lacking)} of {plural(tally.runs, 'run')} without {words}. {effect}")
    return found


def _left_out(calls: Unjoined, having: str) -> list[str]:
    cost = money(calls.cost) + (f" and {count(calls.unpriced)} unpriced" if calls.unpriced and calls.cost else "")
    return [f"{plural(calls.calls, 'call')} with {having} ({cost}): in no agent's cost."] * bool(calls.calls)

"""The usage parts of a workspace as one relation. A part has only the columns that its file gave."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from costlib import sql
from costlib.ledger.manifest import Import
from costlib.ledger.workspace import Workspace
from costlib.pricing.buckets import INPUTS, OUTPUTS, Bucket
from costlib.readers import labels

# What each column holds where a part does not have it.
ABSENT = dict.fromkeys(("id", "provider", "model", "tier", "region", "state"), "NULL::VARCHAR") | {
    "prompt_limit": "NULL::BIGINT",
    "latency_ms": "NULL::BIGINT",
    "reported_cost": "NULL::DECIMAL(18, 10)",
    **dict.fromkeys(("seconds", "prompt_floor", *Bucket), "0::BIGINT"),
    # How many of the file's rows a row stands for: more than one where Spark summed them.
    "records": "1::BIGINT",
}


@dataclass(frozen=True)
class Parts:
    workspace: Workspace
    imports: Sequence[Import]

    @cached_property
    def columns(self) -> set[str]:
        return {column for entry in self.imports for column in entry.columns}

    @cached_property
    def labels(self) -> list[str]:
        return sorted(column.removeprefix(labels.PREFIX) for column in self.columns if column.startswith(labels.PREFIX))

    @cached_property
    def buckets(self) -> list[Bucket]:
        """The buckets worth summing: those that some part has."""
        always = (Bucket.INPUT, Bucket.OUTPUT, Bucket.REQUESTS)
        return [bucket for bucket in Bucket if bucket in self.columns or bucket in always]

    def tokens(self, family: Sequence[Bucket]) -> str:
        return f"({' + '.join(bucket for bucket in family if bucket in self.buckets)})"

    @cached_property
    def rows(self) -> str:
        """Every stored row. `part` is the import's position, and `position` the row's place in it."""
        columns = {"part": "file_index::INT", "position": "file_row_number", "time": "time"}
        columns |= {c: f"coalesce({c}, {absent})" if c in self.columns else absent for c, absent in ABSENT.items()}
        columns |= {column: sql.name(column) for column in map(labels.column, self.labels)}
        # A row that sums requests and does not say how many has an unknown count.
        single = f"CASE WHEN {columns['prompt_limit']} IS NULL THEN 1::BIGINT END"
        columns["requests"] = f"coalesce(requests, {single})" if "requests" in self.columns else single
        files = sql.files(self.workspace.part(entry.id) for entry in self.imports)
        scan = f"read_parquet({files}, union_by_name = true, hive_partitioning = false)"
        if not self.imports:
            scan = "(SELECT 0 AS file_index, 0 AS file_row_number, NULL::TIMESTAMP AS time LIMIT 0)"
        totals = f"{self.tokens(INPUTS)} AS input_tokens, {self.tokens(OUTPUTS)} AS output_tokens"
        return f"(SELECT *, {totals} FROM (SELECT {sql.select_list(columns)} FROM {scan}))"

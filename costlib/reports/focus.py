"""Priced usage as FOCUS 1.2: a row for each UTC day, rate, token kind and set of tags."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

from costlib import sql
from costlib.control.groups import GROUP, labels_needed, with_groups
from costlib.control.policy import stored
from costlib.errors import InputError
from costlib.ledger import disk
from costlib.ledger.ledger import BUILT_IN, ROLLUP_VALUES, Ledger
from costlib.ledger.manifest import Attribution
from costlib.ledger.opening import open_ledger
from costlib.ledger.rates import MONEY, Line
from costlib.ledger.receipts import pricing_notices
from costlib.ledger.selection import Selection
from costlib.pricing.buckets import CACHE_READS, CACHE_WRITES, INPUTS, OUTPUTS, TITLES, TOKENS, Bucket, quoted_per
from costlib.pricing.catalogue import Catalogue
from costlib.pricing.money import count, exact, money, plural
from costlib.pricing.rate import State
from costlib.readers.contract import ReadOptions
from costlib.readers.intake.source import label_name

SUFFIXES = (".csv", ".parquet")
ESTIMATE = "The costs are estimates from usage. Do not load them beside the providers' own FOCUS bills."
_PRICE = "DECIMAL(38, 18)"
_NULL = "NULL::VARCHAR"
# Each column as SQL over a charge and its meter. `x_CostlibEstimate` is how the bill reader knows not to take it.
_TIMES = {
    "BillingPeriodStart": "date_trunc('month', since)",
    "BillingPeriodEnd": "date_trunc('month', since) + INTERVAL 1 MONTH",
    "ChargePeriodStart": "since",
    "ChargePeriodEnd": "until",
}
_NUMBERS = {
    **dict.fromkeys(("BilledCost", "EffectiveCost", "ContractedCost"), f"cost::{MONEY}"),
    "ListCost": f"list_cost::{MONEY}",
    "ContractedUnitPrice": "price",
    "ListUnitPrice": "list_price",
    "PricingQuantity": "(quantity * per_unit)::DECIMAL(38, 6)",
    "ConsumedQuantity": "quantity::DECIMAL(38, 1)",
}
_TEXTS = {
    "BillingCurrency": "'USD'",
    "PricingUnit": "pricing_unit",
    "ConsumedUnit": "unit",
    "BillingAccountId": "'costlib:' || seller || ':' || account",
    "BillingAccountName": "account",
    "ChargeCategory": "'Usage'",
    "ChargeClass": _NULL,
    "ChargeDescription": "description",
    "ChargeFrequency": "'Usage-Based'",
    "InvoiceId": _NULL,
    "InvoiceIssuerName": "seller",
    "ProviderName": "seller",
    "PublisherName": "maker",
    "PricingCategory": "'Standard'",
    "ServiceCategory": "'AI and Machine Learning'",
    "ServiceSubcategory": "'Generative AI'",
    "ServiceName": "seller || ' model inference'",
    "SkuId": "sku",
    "SkuMeter": "meter",
    "SkuPriceId": "sku_price",
    "SkuPriceDetails": "details",
    "Tags": "tags",
    "x_CostlibEstimate": "'Estimated from usage, not invoiced'",
}
# A meter's other fields are text.
_METER_TYPES = {"line": "INT", "price": _PRICE, "list_price": _PRICE, "per_unit": "DECIMAL(7, 6)"}


def export(
    files: Sequence[Path],
    output: Path,
    tags: Sequence[str] | None = None,
    policy: Path | None = None,
    attribution: Attribution | None = None,
    options: ReadOptions | None = None,
) -> list[str]:
    """Writes `files`, or with none the stored workspace, to `output`. Returns what was written and assumed."""
    _check(output)
    if output.exists() and any(file.exists() and output.samefile(file) for file in files):
        raise InputError(f"{output}: is one of the files to read. Choose another name for the export.")
    rules = stored.given_or_stored(policy)
    if tags is not None:
        tags = list(dict.fromkeys(filter(None, map(label_name, tags))))
        wanted = [*tags, *(labels_needed(rules) if GROUP in tags else ())]
        options = replace(options or ReadOptions(), only_labels=frozenset(wanted))
    with open_ledger(files, options, attribution, rules.rates) as (ledger, notices):
        ledger = with_groups(ledger, rules) if rules.rules else ledger
        rows = write(ledger, Selection(), output, tags)
        done = f"Wrote {plural(rows, 'row')} of FOCUS 1.2 to {output}, for {money(ledger.total().cost)} in all."
        return [done, ESTIMATE, *left_out(ledger, Selection()), *notices, *pricing_notices(ledger.by_line())]


def write(ledger: Ledger, selection: Selection, path: Path, tags: Sequence[str] | None = None) -> int:
    """CSV or Parquet, by the path's suffix. Returns the number of rows."""
    _check(path)
    if not has_rows(ledger, selection):
        raise InputError("There is no priced usage to export. Import some, or give its models a rate.")
    is_csv = path.suffix.lower() == ".csv"
    charges = _charges(ledger, selection, usual_tags(ledger) if tags is None else tags)
    found = list(_meters(ledger, selection))
    meters = sql.table(dict.fromkeys(found[0], "VARCHAR") | _METER_TYPES, [list(meter.values()) for meter in found])
    query = f"""SELECT {sql.select_list(_columns(is_csv))} FROM ({charges}) JOIN {meters} USING (line, bucket)
        WHERE quantity > 0 ORDER BY since, sku_price, tags, line, until"""
    with disk.naming_a_full_disk(), disk.draft(path) as draft, ledger.store.cursor() as cursor:
        copy = f"COPY ({query}) TO {sql.text(str(draft.absolute()))} (FORMAT {'csv' if is_csv else 'parquet'})"
        rows: int = cursor.execute(copy).fetchall()[0][0]
        draft.replace(path)
    return rows


def as_bytes(ledger: Ledger, selection: Selection, suffix: str) -> bytes:
    with TemporaryDirectory(prefix="costlib-") as folder:
        path = Path(folder, f"focus{suffix}")
        write(ledger, selection, path)
        return path.read_bytes()


def has_rows(ledger: Ledger, selection: Selection) -> bool:
    return ledger.total(selection).cost is not None and any(_meters(ledger, selection))


def left_out(ledger: Ledger, selection: Selection) -> list[str]:
    tokens = count(ledger.total(selection).unpriced_tokens)
    note = f"Left out: {tokens} unpriced or provisioned tokens. FOCUS has no way to say that a cost is unknown."
    return [note] if ledger.total(selection).unpriced_records else []


def usual_tags(ledger: Ledger) -> list[str]:
    """The policy's group, and as many of the smallest labels as a roll-up holds."""
    sizes, tags, combinations = ledger.store.label_sizes, [], 1
    for label in sorted(set(ledger.labels) - set(BUILT_IN), key=lambda label: (sizes[label], label)):
        combinations *= max(sizes[label], 1)
        if combinations <= ROLLUP_VALUES:
            tags.append(label)
    return sorted({*tags, *({GROUP} & set(ledger.dimensions))})


def _check(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: the export's name must end in {' or '.join(SUFFIXES)}.")
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path}: {'is a folder' if path.is_dir() else 'its folder does not exist'}.")


def _columns(is_csv: bool) -> dict[str, str]:
    if not is_csv:
        return {name: f"({value})::TIMESTAMPTZ" for name, value in _TIMES.items()} | _NUMBERS | _TEXTS
    return (
        {name: f"strftime({value}, '%Y-%m-%dT%H:%M:%SZ')" for name, value in _TIMES.items()}
        | {name: rf"regexp_replace(({value})::VARCHAR, '(\.\d+?)0*$', '\1')" for name, value in _NUMBERS.items()}
        # A spreadsheet would run a cell that starts like a formula.
        | {name: rf"regexp_replace({value}, '^( *[-=+@\t\r\n])', '''\1')" for name, value in _TEXTS.items()}
    )


def _charges(ledger: Ledger, selection: Selection, tags: Sequence[str]) -> str:
    """Tokens are summed first, so that only the sums are priced."""
    day = "date_trunc('day', time)"
    groups = [f"line, {day} AS since, greatest({day} + INTERVAL 1 DAY, time + to_seconds(seconds)) AS until"]
    groups += [f"nullif({ledger.column(tag)}::VARCHAR, '') AS tag_{n}" for n, tag in enumerate(tags)]
    groups += [
        f"sum({b}) AS {b}, any_value(rate_{b}) AS rate_{b}, any_value(list_{b}) AS list_{b}" for b in ledger.buckets
    ]
    kinds = ", ".join(
        f"{{bucket: '{b}', quantity: {b}::BIGINT, cost: {ledger.cost([b])}, list_cost: {ledger.cost([b], 'list')}}}"
        for b in ledger.buckets
    )
    pairs = ", ".join(f"{sql.text(tag)}, tag_{n}" for n, tag in enumerate(tags))
    # Merging into an empty object drops the tags that have no value.
    tagged = f"nullif(json_merge_patch('{{}}', json_object({pairs}))::VARCHAR, '{{}}')"
    summed = f"SELECT {', '.join(groups)} FROM {ledger.rows(tags, selection)} GROUP BY ALL"
    return f"SELECT line, since, until, {tagged} AS tags, unnest([{kinds}], max_depth := 2) FROM ({summed})"


def _meters(ledger: Ledger, selection: Selection) -> Iterator[dict[str, object]]:
    """One for each rate and kind of quantity that has a price. What has none gets no row, and so no cost of 0."""
    numbers = {line: n for n, line in enumerate(ledger.lines)}
    for line, totals in ledger.by_line(selection):
        for bucket, quantity in totals.quantities.items():
            price = line.rate.quoted(bucket)
            root = Bucket.OUTPUT if bucket in OUTPUTS else bucket
            has_no_rate = not price and (bucket is Bucket.REQUESTS or root in line.rate.borrowed - set(INPUTS))
            if quantity and price is not None and not has_no_rate:
                yield {"line": numbers[line], **_meter(ledger.book.catalogue, line, bucket, price)}


def _meter(catalogue: Catalogue, line: Line, bucket: Bucket, price: Decimal) -> dict[str, object]:
    model, block = line.rate.model or "unnamed model", quoted_per(bucket)
    listed = (line.rates("list") or {})[bucket] * block
    provider = catalogue.provider(line.rate.provider) if line.rate.provider else None
    seller, maker = provider.name if provider else line.rate.provider or "Unknown", catalogue.maker(model)
    unit, sku = "Tokens" if bucket in TOKENS else "Requests", f"{line.rate.provider or 'unknown'}/{model}/{bucket}"
    state = "" if line.key.state in (State.METERED, State.NO_OUTPUT) else f", {line.key.state}"
    return {
        "bucket": bucket,
        "price": exact(price),
        "list_price": exact(listed),
        "per_unit": exact(Decimal(1) / block),
        "pricing_unit": f"{block} {unit}",
        "unit": unit,
        "seller": seller,
        "maker": maker.name if maker else seller,
        "account": line.account or seller,
        "meter": TITLES[bucket],
        "description": f"{TITLES[bucket]}, {model}, {line.tier} tier{state} (estimate)",
        "sku": sku,
        "sku_price": f"{sku}/{line.tier}/{exact(listed)}",
        "details": json.dumps(_details(model, line.tier, bucket)),
    }


def _details(model: str, tier: str, bucket: Bucket) -> dict[str, str]:
    """The keys of the specification's draft for tokens, which 1.2 allows only with the prefix `x_`."""
    details = {"x_ModelId": model, "x_ServiceTier": tier}
    if bucket in TOKENS:
        details["x_TokenDirection"] = "Input" if bucket in INPUTS else "Output"
    if bucket in INPUTS:
        action = "Read" if bucket in CACHE_READS else "Write" if bucket in CACHE_WRITES else "Uncached"
        details["x_TokenCacheAction"] = action
    return details

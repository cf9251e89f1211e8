"""A workspace's bills: the one door to what was billed. They are kept apart from usage, and never added to it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any

from costlib import sql
from costlib.control.bills import products
from costlib.control.bills.deliveries import find_clashes
from costlib.control.bills.meters import Meter, Pays
from costlib.control.bills.parts import format_of, stored_lines
from costlib.control.bills.pricing import MeterPrices
from costlib.control.bills.products import SPEND, Product, amounts_of, find_products
from costlib.control.bills.stretches import Stretch, find_repeats, find_stretches
from costlib.control.bills.tags import parse_tags
from costlib.ledger.periods import month_of
from costlib.ledger.workspace import Workspace
from costlib.pricing.book import PriceBook
from costlib.readers.bills.rows import Charge

_CLASSIFIED = {"key": "UBIGINT", "block": "BIGINT"} | dict.fromkeys(
    ("seller", "model_name", "pays", "token_kind", "tier"), "VARCHAR"
)


@dataclass(frozen=True)
class Billed:
    """What one AI meter cost on one day, or over the longer period that is all its bill tells."""

    provider: str
    currency: str
    model: str | None
    meter: Meter
    charge: Charge
    # Both are included, and are days in `zone`. None if the bill has no dates.
    first: date | None
    last: date | None
    zone: str
    amount: Decimal
    # None where the bill does not count them.
    tokens: int | None = None
    exchange_rate: Decimal | None = None


class Bills:
    """A snapshot: open a new one after the workspace changes. Threads may share it."""

    def __init__(self, workspace: Workspace, book: PriceBook | None = None) -> None:
        self.workspace, manifest = workspace, workspace.manifest()
        self.prices = MeterPrices(book or workspace.price_book())
        self.imports = workspace.imports("bill")
        self._connection = sql.connect()
        self.stored = stored_lines(workspace, self.imports)
        self.stretches = find_stretches(self._connection, self.stored, self.imports)
        repeats = find_repeats(self._connection, self.stored, self.stretches)
        self.clashes = find_clashes(self.stretches, repeats, manifest)
        self.products = find_products(self._connection, self._counted, self.prices)

    def query(self, query: str) -> list[tuple[Any, ...]]:
        with self._connection.cursor() as cursor:
            cursor.execute("SET enable_progress_bar = false")
            return cursor.sql(query).fetchall()

    def totals(self, *, only_ai: bool = False) -> dict[str, dict[Charge, Decimal]]:
        """For each currency, largest first, the sum of each kind of charge."""
        found: dict[str, dict[Charge, Decimal]] = defaultdict(lambda: dict.fromkeys(Charge, Decimal(0)))
        for product in self.products:
            sums = found[product.currency]
            for charge, amount in product.amounts.items() if product.meter or not only_ai else ():
                sums[charge] += amount
        return dict(sorted(found.items(), key=lambda item: (-sum(item[1].values()), item[0])))

    def days(self, provider: str) -> set[date]:
        """The days that the provider's bills cover: each file's, from its first to its last, AI or not."""
        files: dict[int, list[date]] = defaultdict(list)
        for stretch in self.stretches:
            if self.prices.provider(stretch.provider) == provider and stretch.first and stretch.last:
                # An invoice can hold a late line from an earlier month, and does not cover the days since.
                opens = stretch.month if stretch.month and stretch.month <= stretch.last else stretch.first
                files[stretch.part] += [max(stretch.first, opens), stretch.last]
        return {day for ends in files.values() for day in days_of(min(ends), max(ends))}

    def zone(self, provider: str) -> str:
        """The time zone of the provider's billed days: that of its largest AI line."""
        return max((line for line in self.billed if line.provider == provider), key=lambda line: line.amount).zone

    def months(self) -> dict[str, tuple[date, date]]:
        """The months with AI spend by name, latest first."""
        firsts = sorted({line.first.replace(day=1) for line in spend(self.billed) if line.first}, reverse=True)
        return {f"{first:%B %Y}": month_of(first) for first in firsts}

    def within(self, period: tuple[date, date] | None, currency: str) -> list[Billed]:
        """The AI lines in one currency that start in `period`."""
        lines = [line for line in self.billed if line.currency == currency]
        return [line for line in lines if line.first and period[0] <= line.first <= period[1]] if period else lines

    @cached_property
    def billed(self) -> list[Billed]:
        """The AI lines that count, summed by meter, charge and day."""
        by_key = {product.key: product for product in self.products}
        zones = [format_of(entry).zone for entry in self.imports]
        query = f"""SELECT key, part, first_day, last_day, sum(cost), sum(discount), sum(credit),
            round(sum(quantity * block))::HUGEINT, max(exchange_rate)
            FROM {self._classified} GROUP BY ALL ORDER BY ALL"""
        found = []
        for key, part, first, last, cost, discount, credit, tokens, rate in self.query(query):
            product = by_key[key]
            assert product.meter
            what = product.provider, product.currency, self._model(product), product.meter
            for charge, amount in amounts_of(product.charge, cost, discount, credit).items():
                if amount or charge is product.charge:
                    counted = tokens if charge is Charge.USAGE else None
                    exchange = Decimal(str(rate)) if rate else None
                    found.append(Billed(*what, charge, first, last, zones[part], amount, counted, exchange))
        return found

    @cached_property
    def lines(self) -> str:
        """SQL for each AI line that counts. Any DuckDB connection can run it.

        `time` and `until` are the charge period in UTC, `first_day` and `last_day` the bill's own days, and `month`
        the invoice's. `billed` is `cost` with the `discount` and `credit` stated beside it. `pays` is a `Pays`,
        `token_kind` a `Bucket` and `charge` a `Charge`. `model` is a `meters.family`. `tags` is a MAP of labels.
        """
        texts = self.query(f"SELECT DISTINCT own_tags, wider_tags FROM {self._classified}")
        types = {"own": "VARCHAR", "wider": "VARCHAR", "tags": "MAP(VARCHAR, VARCHAR)"}
        tags = sql.table(types, [(own, wider, parse_tags(wider, own)) for own, wider in texts])
        return f"""(SELECT time, until, first_day, last_day, month, seller AS provider, upper(currency) AS currency,
            nullif(payer, '') AS payer, nullif(account, '') AS account, nullif(resource, '') AS resource,
            nullif(principal, '') AS principal, tags, service, meter, model_name AS model, token_kind, tier, pays,
            pays = '{Pays.PROVISIONED}' AS provisioned, charge, round(quantity * block)::BIGINT AS tokens,
            cost, discount, credit, cost + discount + credit AS billed, exchange_rate
            FROM {self._classified} JOIN {tags}
            ON own_tags IS NOT DISTINCT FROM own AND wider_tags IS NOT DISTINCT FROM wider)"""

    @cached_property
    def _counted(self) -> str:
        """A discount is taken once: from its own rows where the bill has them, else from the net cost."""
        with_rows = [stretch for stretch in self.stretches if stretch.has_discount_rows]
        parts = {s for s in self.stretches for row in with_rows if s.layout == row.layout and self._together(s, row)}
        has_rows = " OR ".join(stretch.condition for stretch in parts) or "false"
        discount = f"coalesce(discount, CASE WHEN NOT ({has_rows}) THEN net_discount END, 0)"
        left_out = " OR ".join(clash.left_out for clash in self.clashes) or "false"
        return f"""(SELECT * REPLACE ({discount} AS discount, coalesce(credit, 0) AS credit)
            FROM {self.stored} WHERE ({left_out}) IS NOT TRUE)"""

    def _together(self, one: Stretch, other: Stretch) -> bool:
        """Whether both are of one delivery."""
        opposed = any(
            (one in a and other in b) or (one in b and other in a) for a, b in (c.sides for c in self.clashes)
        )
        return (one.provider, one.month, one.payers) == (other.provider, other.month, other.payers) and not opposed

    @cached_property
    def _classified(self) -> str:
        ai = [(product, product.meter) for product in self.products if product.meter]
        rows = [
            (
                str(p.key),
                m.block if p.charge is Charge.USAGE else None,
                p.provider,
                self._model(p),
                m.pays,
                m.bucket,
                m.tier,
            )
            for p, m in ai
        ]
        # Hashing every line of a large bill costs more than first passing over the other services.
        services = ", ".join(sql.text(service) for service in {product.service for product, _ in ai}) or "NULL"
        keyed = f"SELECT *, {products.KEY} AS key FROM {self._counted} WHERE coalesce(service, '') IN ({services})"
        return f"(FROM ({keyed}) JOIN {sql.table(_CLASSIFIED, rows)} USING (key))"

    def _model(self, product: Product) -> str | None:
        return self.prices.model(product.provider, product.meter) if product.meter else None


def days_of(first: date, last: date) -> set[date]:
    return {first + timedelta(n) for n in range((last - first).days + 1)}


def spend(lines: Iterable[Billed]) -> list[Billed]:
    """The lines for usage and purchases, without discounts, credits and tax."""
    return [line for line in lines if line.charge in SPEND]


def tokens_of(lines: Iterable[Billed]) -> int | None:
    """None where tokens were paid for and none were counted."""
    counts = [line.tokens for line in lines if line.charge is Charge.USAGE and line.meter.pays is Pays.TOKENS]
    return None if counts and set(counts) == {None} else sum(filter(None, counts))

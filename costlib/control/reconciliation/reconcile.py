"""Compares the bills with the logs, provider by provider."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from costlib.control.bills.stored import Billed, Bills, days_of, spend
from costlib.control.reconciliation import cells
from costlib.control.reconciliation.days import Calendar, shared_days
from costlib.control.reconciliation.discounts import Sale, sale, steady_discounts
from costlib.control.reconciliation.logged import logged
from costlib.control.reconciliation.result import Compared, Reconciliation, Row
from costlib.control.reconciliation.variance import explain
from costlib.errors import InputError
from costlib.ledger.ledger import Ledger
from costlib.ledger.selection import Selection
from costlib.pricing.currency import USD, OwnExchangeRate, exchange_rate
from costlib.pricing.money import count, money

TOLERANCE = Decimal("0.005")


def reconcile(
    ledger: Ledger,
    bills: Bills,
    period: tuple[date, date] | None = None,
    tolerance: Decimal = TOLERANCE,
    exchange_rates: Sequence[OwnExchangeRate] = (),
) -> Reconciliation:
    """Over the days, within `period`, that both sides cover. `exchange_rates` serve where a bill states none."""
    comparison = _Comparison(ledger, bills, period, exchange_rates)
    by_provider: dict[str, list[Billed]] = defaultdict(list)
    for line in bills.billed:
        by_provider[line.provider].append(line)
    for provider, lines in sorted(by_provider.items()):
        comparison.add(provider, lines)
    used = {line.rate.provider for line, _ in ledger.by_line(Selection(*period) if period else None)}
    if unbilled := sorted(filter(None, used - by_provider.keys())):
        comparison.notices.append(f"No bill has AI charges from {', '.join(unbilled)}, so that usage is not compared.")
    notices = list(dict.fromkeys(comparison.notices))
    return Reconciliation(comparison.rows, comparison.compared, steady_discounts(comparison.sales), tolerance, notices)


class _Comparison:
    def __init__(
        self, ledger: Ledger, bills: Bills, period: tuple[date, date] | None, own: Sequence[OwnExchangeRate]
    ) -> None:
        self.ledger, self.bills, self.period, self.own = ledger, bills, period, own
        self.rows: list[Row] = []
        self.compared: list[Compared] = []
        self.sales: dict[str, list[Sale]] = defaultdict(list)
        self.notices: list[str] = []

    def add(self, provider: str, lines: list[Billed]) -> None:
        currency, zone = max(lines, key=lambda line: line.amount).currency, self.bills.zone(provider)
        usage, logged_days = logged(self.ledger, provider, zone)
        wanted = logged_days & days_of(*self.period) if self.period else logged_days
        calendar = shared_days(lines, self.bills.days(provider), wanted)
        self._note_left_out(provider, lines, calendar, has_logs=bool(logged_days))
        if not calendar.spans:
            return
        self.compared.append(Compared(provider, min(calendar.spans), max(calendar.spans), zone))
        start = len(self.rows)
        exchanges: dict[tuple[str, date], tuple[Decimal | None, bool]] = {}
        for key, cell in cells.pair(lines, usage, calendar, currency).items():
            month = key.currency, key.first.replace(day=1)
            exchange, exact = exchanges.get(month) or exchanges.setdefault(month, self._exchange(*month, lines))
            variance = explain(key, cell, self.bills.prices, exchange)
            day = " to ".join(dict.fromkeys([str(key.first), str(key.last)]))
            labels = {"provider": provider, "model": key.model, "kind": key.kind, "day": day}
            self.rows.append(Row(key.currency, labels, variance))
            # Another source's exchange rate would pass for a discount.
            if exchange and exact and (sold := sale(key, cell, variance, self.bills.prices, exchange)):
                self.sales[provider].append(sold)
        self._note_limits(provider, self.rows[start:])
        if zone != "UTC" and any(use.line.key.whole_day for use in usage):
            self.notices.append(f"{provider}: the bill's days are {zone}'s, and the usage export's are UTC days.")

    def _exchange(self, currency: str, month: date, lines: list[Billed]) -> tuple[Decimal | None, bool]:
        """The currency for one dollar in that month, and whether it is the rate that the bill itself used."""
        if currency == USD:
            return Decimal(1), True
        in_month = [line for line in lines if line.first and line.first.replace(day=1) == month]
        stated = [line for line in in_month if line.currency == currency and line.exchange_rate]
        if stated:
            rate = max(stated, key=lambda line: line.amount).exchange_rate
            self.notices.append(f"Our estimate for {month:%B %Y} is converted at the bill's 1 USD = {rate} {currency}.")
            return rate, True
        try:
            found = exchange_rate(USD, currency, month, self.own)
        except InputError as error:
            self.notices.append(str(error))
            return None, False
        self.notices.append(
            f"The bill states no exchange rate, so our estimate for {month:%B %Y} is converted at {found}. "
            "The provider's own rate differs, which shows under Rate."
        )
        return found.rate, False

    def _note_left_out(self, provider: str, lines: list[Billed], calendar: Calendar, *, has_logs: bool) -> None:
        first, last = self.period or (date.min, date.max)
        outside: dict[str, Decimal] = defaultdict(Decimal)
        for line in spend(lines):
            if not line.first or (first <= line.first <= last):
                outside[line.currency] += line.amount * (1 - calendar.share(line))
        amounts = " and ".join(money(amount, currency) for currency, amount in outside.items() if amount)
        if amounts and has_logs:
            self.notices.append(
                f"{provider}: {amounts} was billed for days that the logs do not cover, and is left out."
            )
        elif amounts:
            assumed = any(line.provider_assumed for line in self.ledger.lines)
            hint = " Some logs name no provider; if they are its usage, give them one." if assumed else ""
            self.notices.append(f"{provider}: {amounts} was billed, and no log has its usage.{hint}")
        if calendar.partial:
            self.notices.append(
                f"{provider}: the bill has no days, and the logs cover only part of its period. "
                "What was used on the other days shows as a difference."
            )

    def _note_limits(self, provider: str, rows: list[Row]) -> None:
        if any(row.variance.uncounted and row.variance.unexplained for row in rows):
            self.notices.append(
                f"{provider}: the bill counts no tokens, so quantity and rate cannot be told apart, "
                "and the difference is unexplained."
            )
        if unpriced := [row for row in rows if row.variance.unpriced_tokens]:
            models = ", ".join(sorted({row.key["model"] or "no model" for row in unpriced}))
            tokens = count(sum(row.variance.unpriced_tokens for row in unpriced))
            self.notices.append(f"{provider}: {tokens} logged tokens ({models}) are unpriced, and not in the estimate.")

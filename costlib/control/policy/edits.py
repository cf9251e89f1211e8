"""Small changes to a policy. Each names what it changes by value, so it fits whatever another editor has done."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from costlib.control.policy.document import Policy, Pool, Rule, SharedCost
from costlib.documents import validate
from costlib.errors import InputError
from costlib.pricing.currency import OwnExchangeRate

T = TypeVar("T")
CHANGED = "someone else has changed or removed it since you opened it"


def set_rule(policy: Policy, old: Rule | None, new: Rule | None) -> Policy:
    """Adds, replaces or removes a rule. A new one goes before any catch-all, after which it could never match."""
    rules = _swapped(policy.rules, old, new)
    if new and not old:
        catch_all = next((n for n, rule in enumerate(policy.rules) if not rule.match), len(policy.rules))
        rules.insert(catch_all, rules.pop())
    groups = {rule.group for rule in rules}
    for group, user in policy.uses:
        if group not in groups:
            raise InputError(f"the group “{group}” is used by {user}; take it out of there first")
    centres = {group: centre for group, centre in policy.chargeback.cost_centres.items() if group in groups}
    return _with(policy, rules=rules, chargeback=dict(policy.chargeback) | {"cost_centres": centres})


def move_rule(policy: Policy, rule: Rule, places: int) -> Policy:
    rules = _swapped(policy.rules, rule, None)
    rules.insert(max(policy.rules.index(rule) + places, 0), rule)
    return _with(policy, rules=rules)


def assign(policy: Policy, field: str, value: str | None, group: str) -> Policy:
    """Gives `group` the unmatched usage with this value, and takes nothing from any other group."""
    rule = validate(Rule, {"group": group, "match": {field: value}})
    last = policy.rules[-1] if policy.rules else None
    if last and last.group == rule.group and last.match.keys() == rule.match.keys():
        values = list(dict.fromkeys([*last.match[field], value]))
        return set_rule(policy, last, validate(Rule, {"group": group, "match": {field: values}}))
    return set_rule(policy, None, rule)


def set_pool(policy: Policy, old: Pool | None, new: Pool | None) -> Policy:
    return _with(policy, pools=_swapped(policy.pools, old, new))


def set_shared(policy: Policy, old: SharedCost | None, new: SharedCost | None) -> Policy:
    return _with_terms(policy, shared=_swapped(policy.chargeback.shared, old, new))


def set_cost_centres(policy: Policy, centres: Mapping[str, str | None]) -> Policy:
    """Changes only the groups given. An empty name removes the cost centre."""
    merged = {**policy.chargeback.cost_centres, **centres}
    return _with_terms(policy, cost_centres={group: name for group, name in merged.items() if name and name.strip()})


def set_currency(policy: Policy, currency: str) -> Policy:
    return _with_terms(policy, currency=currency)


def set_exchange_rate(policy: Policy, old: OwnExchangeRate | None, new: OwnExchangeRate | None) -> Policy:
    return _with_terms(policy, exchange_rates=_swapped(policy.chargeback.exchange_rates, old, new))


def _swapped(items: Sequence[T], old: T | None, new: T | None) -> list[T]:
    if old is not None and old not in items:
        raise InputError(CHANGED)
    place = len(items) if old is None else items.index(old)
    return [*items[:place], *([] if new is None else [new]), *items[place + 1 :]]


def _with(policy: Policy, **fields: object) -> Policy:
    return validate(Policy, dict(policy) | fields)


def _with_terms(policy: Policy, **fields: object) -> Policy:
    return _with(policy, chargeback=dict(policy.chargeback) | fields)

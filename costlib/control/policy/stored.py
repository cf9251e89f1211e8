"""The workspace's policy. Its rates are stored once, as the own rates of the Prices page."""

from collections.abc import Callable
from pathlib import Path

from costlib.control.policy.document import Policy
from costlib.documents import from_file
from costlib.ledger.workspace import PRICES, Workspace
from costlib.pricing.own import OwnPrices

POLICY = "policy"


def load(workspace: Workspace) -> Policy:
    return workspace.load(Policy, POLICY).model_copy(update={"rates": workspace.load(OwnPrices, PRICES).rates})


def given_or_stored(file: str | Path | None) -> Policy:
    """What a command works with."""
    return from_file(Policy, Path(file)) if file else load(Workspace())


def change(workspace: Workspace, edit: Callable[[Policy], Policy]) -> None:
    """Applies one of `edits` to the policy as it is now stored."""
    workspace.update(Policy, POLICY, edit)


def adopt(workspace: Workspace, policy: Policy) -> None:
    """Replaces the stored policy. Its rates are laid over the own rates, as they are on the command line."""
    workspace.save(policy.model_copy(update={"rates": ()}), POLICY)
    if policy.rates:
        workspace.update(OwnPrices, PRICES, lambda own: own.with_rates(*policy.rates))

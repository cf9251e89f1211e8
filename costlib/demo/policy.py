"""The demo's groups, pools and cost centres, from `data/demo-policy.yaml`."""

from costlib.control.policy import stored
from costlib.control.policy.document import Policy
from costlib.documents import rules
from costlib.ledger.workspace import Workspace


def add(workspace: Workspace) -> None:
    stored.adopt(workspace, rules(Policy, "demo-policy.yaml"))

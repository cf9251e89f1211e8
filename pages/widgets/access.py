"""Who may see the stored workspace: only someone on this machine. Anyone else gets a private, temporary one."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from costlib.ledger.workspace import Workspace

_LOOPBACK = {"localhost", "127.0.0.1", "::1", "[::1]"}


@dataclass(frozen=True)
class Visitor:
    workspace: Workspace
    can_edit: bool


def admit() -> None:
    """Runs before every page."""
    if _is_local():
        st.session_state["visitor"] = Visitor(Workspace(), can_edit=True)
    else:
        st.session_state["visitor"] = Visitor(Workspace(private_folder("guest")), can_edit=True)
        st.sidebar.caption("This is a private, temporary workspace. It is deleted when you leave.")


def visitor() -> Visitor:
    admitted: Visitor = st.session_state["visitor"]
    return admitted


def private_folder(purpose: str) -> Path:
    """A folder of this browser session alone, removed with the session."""
    key = f"folder:{purpose}"
    if key not in st.session_state:
        st.session_state[key] = TemporaryDirectory(prefix="costlib-")
    return Path(st.session_state[key].name)


def _is_local() -> bool:
    """A proxy reaches a loopback address too, but only under a host name that has been allowed."""
    hosts = st.get_option("server.allowedHosts")
    return st.get_option("server.address") in _LOOPBACK and bool(hosts) and set(hosts) <= _LOOPBACK

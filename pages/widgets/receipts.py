"""One import's receipt, with the controls to change whose it is or to remove it."""

from typing import Any

import streamlit as st

from costlib.ledger.importing import rejects
from costlib.ledger.manifest import Attribution, Import
from costlib.ledger.receipts import Receipt
from costlib.pricing.money import count, plural
from costlib.reports import usage_tables
from pages.widgets import display, session
from pages.widgets.models import pick_model, pick_provider
from pages.widgets.text import plain


def card(receipt: Receipt) -> None:
    entry, workspace = receipt.entry, session.workspace()
    files = f" in {plural(entry.files, 'file')}" if entry.files > 1 else ""
    with st.card(plain(entry.name), caption=plain(f"{entry.format}{files} · {receipt.period}"), height="content"):
        rows = {
            "kept": receipt.kept,
            "duplicate": receipt.duplicate,
            "not usage" if entry.kind == "usage" else "passed over": entry.skipped,
            "rejected": entry.rejected,
        }
        rare = {"replaced by a fuller export": receipt.replaced, "held out": receipt.held + receipt.set_aside}
        rows |= {outcome: size for outcome, size in rare.items() if size}
        st.markdown(" · ".join(f"**{count(size)}** {outcome}" for outcome, size in rows.items()))
        display.notes(entry.notices)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            _attribution(receipt)
            if entry.rejected:
                display.download(
                    "Rejected lines",
                    lambda: usage_tables.rejects(rejects(workspace, entry)).to_csv(),
                    f"{entry.name}-rejects.csv",
                    key=f"rejects:{entry.id}",
                )
            with st.popover(
                "Remove", icon=":material/delete:", disabled=not session.can_edit(), key=f"menu:{entry.id}"
            ):
                st.caption("Its rows leave every total. Your own file is not touched.")
                if st.button(
                    "Remove this import", f"remove:{entry.id}", type="primary", disabled=not session.can_edit()
                ):
                    workspace.change(lambda manifest: manifest.without(entry.id))
                    st.rerun()


def _attribution(receipt: Receipt) -> None:
    entry, given = receipt.entry, receipt.entry.attribution

    def control(field: str) -> dict[str, Any]:
        key = f"{field}:{entry.id}"
        st.session_state[key] = getattr(given, field)
        return {"key": key, "on_change": _save, "args": (entry, field, key), "disabled": not session.can_edit()}

    named = sorted({other.attribution.account or "" for other in session.workspace().manifest().imports} - {""})
    default = f"Default ({', '.join(receipt.accounts)})" if receipt.accounts else "Default"
    if entry.kind != "runs":
        st.selectbox(
            "Account", named, None, placeholder=default, accept_new_options=True, width=220, **control("account")
        )
    if entry.kind != "usage":
        return
    if given.provider or receipt.lacks_provider:
        assumed = f"Assumed: {', '.join(receipt.assumed_providers)}" if receipt.assumed_providers else "Not stated"
        pick_provider("Provider", placeholder=assumed, width=220, **control("provider"))
    if given.model or receipt.lacks_model:
        known = [given.model] if given.model else []
        pick_model("Model", first=known, placeholder="Not stated", width=280, **control("model"))
    st.checkbox("Provisioned", help="Reserved capacity, which is not billed by the token.", **control("provisioned"))


def _save(entry: Import, field: str, key: str) -> None:
    attribution = Attribution.model_validate(entry.attribution.model_dump() | {field: st.session_state[key]})
    session.workspace().change(lambda manifest: manifest.attributing(entry.id, attribution))

"""The drop zone. Each file is imported, refused with its cause, or waits on one question."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from uuid import uuid4

import streamlit as st

from costlib.errors import InputError, Question
from costlib.ledger.importing import import_files
from costlib.ledger.ledger import Ledger
from costlib.ledger.manifest import Import
from costlib.pricing.money import plural
from costlib.readers.contract import ReadOptions
from costlib.reports import import_tables
from pages.widgets import access, mapping_form, session
from pages.widgets.text import plain


@dataclass
class Upload:
    path: Path
    name: str
    options: ReadOptions
    question: Question | None = None
    page: str = ""


def drop_zone(label: str, *, offer_review: bool = False) -> None:
    """Takes any file that Costlib reads, into the visitor's own workspace even while the demo is shown."""
    round_ = st.session_state.setdefault("upload_round", 0)
    can_edit = access.visitor().can_edit
    limit = access.visitor().workspace.limit_bytes
    files = st.file_uploader(
        label,
        accept_multiple_files=True,
        key=f"upload:{round_}",
        disabled=not can_edit,
        max_upload_size=limit and limit >> 20,
    )
    review = offer_review and st.toggle("Let me check the columns of plain tables first")
    if files and can_edit:
        uploads = []
        for file in files:
            uploads.append(Upload(access.private_folder("uploads") / uuid4().hex, file.name, ReadOptions()))
            with uploads[-1].path.open("wb") as copy:
                shutil.copyfileobj(file, copy)
        # A new key empties the control, and lets Streamlit drop the bytes.
        st.session_state["upload_round"] += 1
        _messages().clear()
        _import(uploads, review=review)


def outcomes() -> None:
    """What came of the last upload. What went wrong stays until the visitor leaves the page."""
    if imported := st.session_state.pop("upload_imported", None):
        st.toast(plain(imported), icon=":material/check:", duration="long")
    if st.session_state["arrived"]:
        _messages().clear()
    for kind, message in _messages():
        getattr(st, kind)(plain(message))
    for place, upload in enumerate(list(_waiting())):
        # They wait on every page, but only one is open, and only on the page that it was dropped on.
        is_open = place == 0 and upload.page == st.session_state["page"]
        with st.expander(f"**Not imported yet.** {plain(str(upload.question))}", is_open, icon=":material/help:"):
            _ask(upload)


def _messages() -> list[tuple[str, str]]:
    """Each with the name of the Streamlit command that shows it."""
    messages: list[tuple[str, str]] = st.session_state.setdefault("upload_messages", [])
    return messages


def _waiting() -> list[Upload]:
    waiting: list[Upload] = st.session_state.setdefault("uploads_waiting", [])
    # A dropped connection takes the session's files with it.
    waiting[:] = [upload for upload in waiting if upload.path.exists()]
    return waiting


def _import(uploads: list[Upload], *, review: bool = False) -> None:
    workspace, messages, stored = access.visitor().workspace, _messages(), []
    progress = st.progress(0.0)
    for done, upload in enumerate(uploads):
        progress.progress(done / len(uploads), plain(f"Reading {upload.name} ({done + 1} of {len(uploads)})…"))
        try:
            if review and mapping_form.table_of(upload.path, upload.name):
                raise Question(f"{upload.name}: check which column is which.", "mapping")
            imported = import_files(workspace, [(upload.path, upload.name)], upload.options)
        except Question as question:
            _waiting().append(replace(upload, question=question, page=st.session_state["page"]))
            continue
        except InputError as error:
            messages.append(("error", f"{error} Nothing was changed."))
        else:
            stored += imported.new
            messages += [("info", notice) for notice in imported.notices[:5]]
        upload.path.unlink()
    if stored:
        progress.progress(1.0, "Adding up…")
        Ledger(workspace).prepare()
        _announce(stored)
        session.show_demo(False)
    st.rerun()


def _announce(stored: list[Import]) -> None:
    what = stored[0].name if len(stored) == 1 else import_tables.kinds(stored)
    if rejected := sum(entry.rejected for entry in stored):
        lost = f"{plural(rejected, 'row')} rejected: the receipt on the Imports page lists each line."
        _messages().append(("warning", f"Imported {what}. {lost}"))
    else:
        st.session_state["upload_imported"] = f"Imported {what}."


def _ask(upload: Upload) -> None:
    key, answers = upload.path.name, _answers(upload)
    with st.container(horizontal=True):
        for label, options in answers.items():
            if st.button(plain(label), f"{label}:{key}", type="primary", disabled=options is None) and options:
                _waiting().remove(upload)
                _import([replace(upload, options=options)])
        if st.button("Discard this file", f"discard:{key}"):
            _waiting().remove(upload)
            upload.path.unlink()
            st.rerun()


def _answers(upload: Upload) -> dict[str, ReadOptions | None]:
    """By a button's label, the options to import with, or None until its form is filled in."""
    question, key = upload.question, upload.path.name
    assert question
    if question.choices:
        return {label: replace(upload.options, **{question.option: value}) for label, value in question.choices.items()}
    if source := mapping_form.table_of(upload.path, upload.name):
        return {"Import": mapping_form.ask(source, (upload.path, upload.name), upload.options, key)}
    day = st.date_input("The day this usage happened", None, key=f"day:{key}", width=260)
    return {"Import": replace(upload.options, date=day) if day else None}

"""Adds files to the workspace, with a receipt for each."""

import streamlit as st

from costlib.ledger.receipts import receipt
from costlib.reports import import_tables
from pages.widgets import bill_session, display, receipts, remedies, session, upload, welcome

CARDS = 20

st.title("Imports", anchor=False)
upload.drop_zone("Drop usage exports, logs, bills or run records here", offer_review=True)

ledger = session.ledger()
entries = sorted(ledger.store.manifest.imports, key=lambda entry: entry.imported_at, reverse=True)
if not entries:
    welcome.demo_offer()
    welcome.where_to_find_usage()
    st.stop()

every = [receipt(ledger, entry) for entry in entries]
display.answer(import_tables.headline(every))
welcome.onward()
for overlap in ledger.store.settlement.overlaps:
    remedies.overlap(ledger, overlap)
if len(ledger.store.manifest.of_kind("bill")) > 1:
    remedies.clashes(bill_session.bills().clashes)
remedies.unpriced(ledger.by_line())

page = st.pagination((len(every) - 1) // CARDS + 1) if len(every) > CARDS else 1
for one in every[(page - 1) * CARDS : page * CARDS]:
    receipts.card(one)
display.download("Download all receipts", import_tables.receipts(every).to_csv, "receipts.csv", type="tertiary")

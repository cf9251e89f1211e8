"""Adds files to the workspace, with a receipt for each."""

import streamlit as st

from costlib.ledger.receipts import receipt
from costlib.pricing.money import plural
from costlib.reports import usage_tables
from pages.widgets import bill_remedies, bill_session, display, receipts, remedies, session, upload

CARDS = 20

st.title("Imports", anchor=False)
upload.drop_zone("Drop usage exports, logs, bills or run records here", offer_review=True)

ledger = session.ledger()
entries = sorted(ledger.store.manifest.imports, key=lambda entry: entry.imported_at, reverse=True)
if not entries:
    st.caption("Nothing is imported yet. Each file gets a receipt here, and can be removed again.")
    st.button("Explore the demo", icon=":material/science:", on_click=session.show_demo)
    st.stop()

for overlap in ledger.store.settlement.overlaps:
    remedies.overlap(ledger, overlap)
if sum(entry.kind == "bill" for entry in entries) > 1:
    bill_remedies.clashes(bill_session.bills().clashes)

st.subheader(plural(len(entries), "import"), anchor=False)
every = [receipt(ledger, entry) for entry in entries]
page = st.pagination((len(every) - 1) // CARDS + 1) if len(every) > CARDS else 1
for one in every[(page - 1) * CARDS : page * CARDS]:
    receipts.card(one)
display.download("Download all receipts", usage_tables.receipts(every).to_csv, "receipts.csv", type="tertiary")

"""The job scenario that the Job estimate page shows, and the way for another page to open one there."""

import streamlit as st

from costlib.planning.jobs.kinds import job_from, parse_job
from pages.widgets import navigation
from pages.widgets.scenarios import Scenarios

JOBS = Scenarios("job", parse_job)


def open_with_images(
    model: str, width: int, height: int, images: int, pdf_pages: int, calls: int, detail: str | None = None
) -> None:
    """Opens a job of `calls` calls, each with so many images of one size and so many PDF pages, and no text yet."""
    size = {"images": images, "image_width": width, "image_height": height} if images else {}
    step = {"name": "Reading images" if images else "Reading PDFs", "model": model, "calls": calls, "detail": detail}
    step |= {"prompt_tokens": 0, "completion_tokens": 0, "pdf_pages": pdf_pages, **size}
    JOBS.open(job_from({"kind": "steps", "steps": [step]}))
    st.switch_page(navigation.script("job_estimate"))

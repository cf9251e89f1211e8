"""An image or PDF as a job, and a job's main step as the task of a comparison."""

from costlib.documents import validate
from costlib.planning.comparison.scenario import Scenario
from costlib.planning.images.attachments import Attachments
from costlib.planning.images.items import Content
from costlib.planning.images.quotes import VisionModel
from costlib.planning.jobs.engine import Estimate
from costlib.planning.jobs.steps import Step, StepList
from costlib.pricing.corrections import STANDARD


def as_job(model: VisionModel, content: Content, calls: int) -> StepList:
    """One call for each such item, with no prompt or answer yet."""
    pages, (width, height) = len(content.sizes), content.usual_size
    step = {"model": model.name, "detail": model.detail, "calls": calls, "prompt_tokens": 0, "completion_tokens": 0}
    if content.is_pdf:
        text = content.characters and round(content.characters / pages)
        step |= {"name": "Reading PDFs", "pdf_pages": pages, "page_characters": text}
        return validate(StepList, {"steps": [step | {"page_size": (width, height)}]})
    step |= {"name": "Reading images", "images": pages, "image_width": width, "image_height": height}
    return validate(StepList, {"steps": [step]})


def main_step(result: Estimate) -> Step | None:
    """A template's first layer, which does the work, or the dearest of the user's own steps."""
    steps = [priced for priced in result.bands["expected"] if priced.step.model]
    if isinstance(result.job, StepList):
        steps.sort(key=lambda priced: -(priced.model_cost() or 0))
    return steps[0].step if steps else None


def as_comparison(result: Estimate, step: Step) -> Scenario:
    """Retries are left out of the volume, since success rates take their place."""
    model = {
        "model": step.model,
        "tier": None if step.tier == STANDARD else step.tier,
        "prompt_tokens": step.prompt_tokens,
        "answer_tokens": step.completion_tokens,
        "caching": bool(step.cache_share),
    }
    fields = {
        "tasks_per_month": result.job.tasks(step),
        "shared_prompt": step.cache_share,
        "priced_on": result.job.priced_on,
        "attachments": step.model_dump(include=set(Attachments.model_fields)) if step.has_items else None,
        "models": [model],
    }
    return validate(Scenario, fields, result.job.title_of(step.name))

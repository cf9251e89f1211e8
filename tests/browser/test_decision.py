from playwright.sync_api import expect

from benchmarks.dashboard import settle
from tests.planning.images.files import pdf


def test_from_a_pdf_to_a_link_that_opens_the_same_verdict(page, url, write):
    page.goto(f"{url}/image_tokens")
    settle(page)
    page.locator("input[type=file]").first.set_input_files(write(pdf((612, 792), (612, 792)), "scan.pdf"))
    expect(page.get_by_text("$30.60 for 10,000 a month")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Use in a job estimate").press("Enter")
    expect(page.get_by_text("should cost about $30.60")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Compare models on it").press("Enter")
    expect(page.get_by_text("openai/gpt-4o costs $0.00306 per attempt")).to_be_visible()
    settle(page)
    for model in ("anthropic/claude-sonnet-4-5", "google/gemini-2.5-flash"):
        page.get_by_role("combobox", name="Models").click()
        page.get_by_role("combobox", name="Models").fill(model)
        page.get_by_role("option", name=model, exact=True).click()
        settle(page)
    page.keyboard.press("Escape")
    verdict = "google/gemini-2.5-flash costs 83% less per attempt than openai/gpt-4o"
    expect(page.get_by_text(verdict)).to_be_visible()
    page.get_by_role("button", name="Save, open or share").press("Enter")
    link = page.get_by_test_id("stCode").inner_text()

    with page.context.browser.new_context() as colleague:
        theirs = colleague.new_page()
        theirs.goto(link)
        settle(theirs)
        expect(theirs.get_by_text(verdict)).to_be_visible()

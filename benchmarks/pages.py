"""In a real browser: each page's first paint, and a change of filter on the demo and on a large ledger.

With `--rounds 0`, first paints are left out.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks import measure, traffic
from benchmarks.dashboard import chromium, serving, settle, wait_until_drawn
from costlib import demo
from costlib.ledger.workspace import Workspace
from pages.widgets.display import ESTIMATE_NOTE
from pages.widgets.navigation import HOME, SECTIONS

ONE_CHART = """
import plotly.graph_objects as go, streamlit as st
st.title("One chart")
st.plotly_chart(go.Figure(go.Bar(y=list(range(30)))))
"""


def first_paint(browser: Browser, url: str, rounds: int) -> float:
    """A new visitor, on a running server, until the script has ended and every chart and table is drawn."""
    times = []
    for _ in range(rounds + 1):
        page = browser.new_page()
        start = time.perf_counter()
        page.goto(url)
        wait_until_drawn(page)
        times.append(time.perf_counter() - start)
        page.close()
    return median(times[1:])


def timed(page: Page, click: Callable[[], None]) -> float:
    """From the click until the line that describes the selection has changed, and the page is drawn."""
    before = page.get_by_text(ESTIMATE_NOTE).inner_text()
    start = time.perf_counter()
    click()
    page.wait_for_function("before => !document.body.textContent.includes(before)", arg=before)
    wait_until_drawn(page)
    return time.perf_counter() - start


def filter_change(browser: Browser, url: str, label: str, query: str = "") -> float:
    """The median of several changes, none of which the server has answered before."""
    page = browser.new_page()
    page.goto(f"{url}/?{query}")
    settle(page)
    if label != "Period":
        page.get_by_test_id("stPopoverButton").click()
    times = []
    for change in range(4):
        if not page.get_by_role("listbox").is_visible():
            page.get_by_role("combobox", name=label).click()
        option = page.get_by_role("option").nth(change + 1)
        option.hover()
        times.append(timed(page, option.click))
        settle(page)
    page.close()
    return median(times)


def filter_changes(browser: Browser, home: Path, user: str) -> dict[str, float]:
    with serving(home) as url:
        times = {label: filter_change(browser, url, label) for label in ("Period", "Model", "Team")}
        return times | {"User": filter_change(browser, url, "User", f"only_user={user}")}


def first_paints(browser: Browser, small: Path, large: Path, rows: int, rounds: int) -> None:
    folder = small.parent
    (folder / "one_chart.py").write_text(ONE_CHART)
    plain = [sys.executable, "-m", "streamlit", "run", str(folder / "one_chart.py"), "--server.address=127.0.0.1"]
    with serving(folder / "none", [*plain, "--browser.gatherUsageStats=false"]) as url:
        floor = first_paint(browser, url, rounds)
    print(f"\n| First paint | Demo | Ratio | {rows:,} requests | Ratio |\n|---|---:|---:|---:|---:|")
    print(f"| A one-chart Streamlit page | {floor:.2f} s | 1.00 | | |")
    with serving(small) as demo_url, serving(large) as large_url:
        for name, (title, _) in (page for pages in SECTIONS.values() for page in pages.items()):
            path = "" if name == HOME else name
            times = [first_paint(browser, f"{url}/{path}", rounds) for url in (demo_url, large_url)]
            print(f"| {title} | " + " | ".join(f"{s:.2f} s | {s / floor:.2f}" for s in times) + " |", flush=True)


def main() -> None:
    given = measure.arguments(__doc__, rows=10_000_000)
    with measure.scratch() as folder, chromium() as browser:
        small, large = folder / "demo" / "workspace", folder / "large" / "workspace"
        demo.build(Workspace(small))
        log = traffic.request_log(folder / "requests.csv", given.rows)
        imported = measure.run(measure.COSTLIB, "import", log, home=large)
        log.unlink()
        print(f"Importing {given.rows:,} requests took {imported.seconds:.1f} s and {imported.megabytes:,} MB.\n")

        on_demo, on_large = filter_changes(browser, small, "legal-01"), filter_changes(browser, large, "user-1")
        print(f"| Filter changed | Demo | {given.rows:,} requests | Ratio |\n|---|---:|---:|---:|")
        for label, seconds in on_demo.items():
            print(
                f"| {label} | {seconds:.2f} s | {on_large[label]:.2f} s | {on_large[label] / seconds:.2f} |", flush=True
            )

        if given.rounds:
            first_paints(browser, small, large, given.rows, given.rounds)


if __name__ == "__main__":
    main()

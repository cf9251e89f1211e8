import json
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.dashboard import free_port, serving, settle, wait_for_port
from benchmarks.measure import COSTLIB
from costlib.ledger.importing import import_files
from pages.widgets.navigation import HOME, SECTIONS
from tests.ledger.logs import MILLION, without_ids

PATHS = [f"/{name}" for pages in SECTIONS.values() for name in pages if name != HOME] + ["/"]
MEMBERS = 'editors = ["lead@example.com"]\nviewers = ["example.com"]'


def log(millions):
    return without_ids(f"2026-06-01T10:00:00Z,gpt-4o,{millions * MILLION},0")


@pytest.fixture(scope="module")
def provider():
    port = free_port()
    unverified = json.dumps({"sub": "unverified", "email": "lead@example.com", "email_verified": False})
    command = [Path(sys.executable).with_name("oidc-provider-mock"), f"--port={port}", f"--user-claims={unverified}"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        wait_for_port(port, server)
        yield f"http://127.0.0.1:{port}"
        server.terminate()


@pytest.fixture
def team(workspace, write, provider):
    """Serves a workspace that holds $14.00 of usage."""
    import_files(workspace, [write(log(7), "stored.csv")])

    @contextmanager
    def team(members):
        port = free_port()
        settings = f"""
            [auth]
            redirect_uri = "http://localhost:{port}/oauth2callback"
            cookie_secret = "for these tests only, and long enough to be accepted"
            client_id = "costlib"
            client_secret = "secret"
            server_metadata_url = "{provider}/.well-known/openid-configuration"
            [access]
            {members}"""
        command = [COSTLIB, "--host", "localhost", "--sign-in", str(write(settings, "sign-in.toml"))]
        with serving(workspace.folder, command, port=port) as url:
            yield url

    return team


def sign_in(page, url, subject):
    page.context.clear_cookies()
    # The provider's own form links a style sheet on the internet.
    page.route("https://**", lambda route: route.abort())
    page.goto(url)
    page.get_by_role("button", name="Sign in").click()
    page.locator("input[name=sub]").first.fill(subject)
    page.locator("input[name=sub]").first.press("Enter")


@pytest.mark.parametrize("first", ["/imports", "/agent_roi"])
def test_a_deep_link_to_any_page_of_a_cold_server_asks_for_sign_in(page, team, first):
    with team(MEMBERS) as url:
        for path in [first, *(PATHS if first == "/imports" else [])]:
            page.goto(f"{url}{path}")
            expect(page.get_by_role("heading", level=1)).to_have_text("Sign in to Costlib")
            assert "stored.csv" not in page.content()


def test_editors_edit_viewers_view_and_no_one_else_gets_in(page, team, workspace, write):
    with team(MEMBERS) as url:
        for stranger in ("someone@elsewhere.example", "unverified"):
            sign_in(page, url, stranger)
            expect(page.get_by_role("heading", level=1)).to_have_text("No access")

        sign_in(page, url, "analyst@example.com")
        expect(page.get_by_text("This usage cost $14.00")).to_be_visible()
        page.get_by_role("link", name="Imports").click()
        expect(page.get_by_role("button", name="Remove")).to_be_disabled()
        expect(page.get_by_role("button", name="Edit")).to_be_disabled()
        expect(page.locator("input[type=file]")).to_be_disabled()
        page.get_by_role("link", name="Prices").click()
        expect(page.get_by_role("button", name="Refresh prices")).to_be_disabled()

        sign_in(page, url, "lead@example.com")
        page.get_by_role("link", name="Imports").click()
        page.locator("input[type=file]").set_input_files(write(log(1).replace("-06-", "-07-"), "july.csv"))
        expect(page.get_by_text("Imported july.csv")).to_be_visible()
    assert len(workspace.manifest().imports) == 2


def test_with_nobody_listed_nobody_gets_in(page, team):
    with team("") as url:
        sign_in(page, url, "lead@example.com")
        expect(page.get_by_role("heading", level=1)).to_have_text("No access")


def test_guests_see_neither_the_stored_workspace_nor_each_other_and_leave_nothing(browser, workspace, write, tmp_path):
    import_files(workspace, [write(log(7), "stored.csv")])
    (temporary := tmp_path / "temporary").mkdir()
    command = [COSTLIB, "--host", "localhost", "--host", "costs.example.com"]
    with serving(workspace.folder, command, {"TMPDIR": str(temporary)}) as url:
        guests = [browser.new_page() for _ in range(2)]
        for millions, guest in enumerate(guests, 1):
            guest.goto(url)
            expect(guest.get_by_text("Where to find your usage")).to_be_visible()
            guest.locator("input[type=file]").set_input_files(write(log(millions), "same-name.csv"))
            expect(guest.get_by_text(f"{millions}.0M", exact=True)).to_be_visible()
        guests[0].get_by_role("tab", name="Token kinds").click()
        settle(guests[0])
        expect(guests[0].get_by_text("1.0M", exact=True)).to_be_visible()
        assert list(temporary.glob("costlib-guest-*/**/*.parquet"))
        for guest in guests:
            guest.close()
        deadline = time.monotonic() + 60
        while list(temporary.glob("costlib-guest-*/**/*.parquet")) and time.monotonic() < deadline:
            time.sleep(0.2)
        assert not list(temporary.glob("costlib-guest-*/**/*.parquet"))
    assert not list(temporary.rglob("*.parquet"))
    assert len(workspace.manifest().imports) == 1

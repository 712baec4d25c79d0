"""Real Chromium. Any script error or breach of the content security policy fails the test."""

import os

import pytest
from playwright.sync_api import expect, sync_playwright
from sqlalchemy import text

from tests.conftest import BROWSER, NO_BROWSER
from tests.server import Server

PASSWORD = "a long password"

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    if not BROWSER:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_BROWSER)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER)


@pytest.fixture
def new_page(browser):
    """Open a page in a browser profile of its own."""
    errors, contexts = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def make():
        contexts.append(browser.new_context(viewport={"width": 1280, "height": 720}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", note)
        page.on("dialog", lambda dialog: dialog.accept())
        return page

    yield make
    for context in contexts:
        context.close()
    assert errors == []


def create_account(page, link, name):
    page.goto(link)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def tab(page, name):
    with page.expect_navigation():
        page.get_by_role("navigation", name="Study").get_by_role(
            "link", name=name, exact=True
        ).click()


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


@pytest.fixture
def server(url):
    with Server("--demo", "--no-worker", env={"RECOUNT_DATABASE_URL": url}) as server:
        yield server


@pytest.fixture
def demo(server, new_page, work):
    page = new_page()
    create_account(page, server.first_account_link, "rita")
    work()
    return page, server.address


def start(page, address, study=1):
    page.goto(f"{address}/studies/{study}/codings")
    page.get_by_role("button", name="Code the next narrative").click()
    expect(page.locator(".current")).to_be_visible()


def stored(page, db):
    expect(page.locator("#saved")).to_have_text("All saved")
    query = """SELECT name FROM tags JOIN codes ON codes.id = code_id
               WHERE origin <> 'imported' ORDER BY turn_id, start, sequence"""
    return db.scalars(text(query)).all()

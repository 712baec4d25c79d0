"""Each way of losing work loses nothing and doubles nothing, and the page says how things stand."""

import os
import signal

import pytest
from playwright.sync_api import expect
from sqlalchemy import text

from tests.browser.conftest import PASSWORD, press, start, stored
from tests.server import Server

EVENT, PLACE, TIME = "internal_event", "internal_place", "internal_time"


@pytest.fixture
def page(demo):
    start(*demo)
    return demo[0]


def second_tab(page):
    other = page.context.new_page()
    other.on("dialog", lambda dialog: dialog.accept())
    other.goto(page.url)
    expect(other.locator(".current")).to_be_visible()
    return other


def test_a_held_key_tags_once_and_a_burst_arrives_in_order(page, db):
    for _ in range(20):
        page.keyboard.down("Digit3")
    page.keyboard.up("Digit3")
    press(page, "Digit1 Digit2 Control+z " * 10)
    assert stored(page, db) == [TIME] + [EVENT] * 10


def test_a_key_paints_before_the_server_answers(page, db):
    held = []
    page.route("**/edits", lambda route: held.append(route))
    press(page, "Digit1")
    expect(page.locator(".chips button")).to_have_text("Event")
    expect(page.locator("#saved")).to_have_text("Saving…")
    page.unroute_all()
    assert stored(page, db) == [EVENT]


def test_a_lost_answer(page, db):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/edits", lose_the_answer)
    press(page, "Digit1 Digit2")
    expect(page.locator("#saved")).to_have_text("2 not saved")
    page.unroute_all(behavior="wait")
    assert stored(page, db) == [EVENT, PLACE]


def test_a_dropped_connection_and_then_a_closed_tab(page, db):
    context, address = page.context, page.url
    context.set_offline(True)
    press(page, "Digit1 Shift+Digit2 Digit3 Control+Enter")
    expect(page.locator("#hint")).to_have_text("Not everything is saved yet.")
    expect(page.locator("#saved")).to_have_text("3 not saved")
    assert "father" not in page.evaluate("JSON.stringify(localStorage)")
    page.close()
    context.set_offline(False)
    page = context.new_page()
    page.goto(address)
    expect(page.locator(".chips button")).to_have_count(3)
    assert stored(page, db) == [EVENT, PLACE, TIME]
    assert page.evaluate("localStorage.length") == 0


@pytest.mark.parametrize("how", ["expired", "cookies cleared"])
def test_a_lost_sign_in(page, db, how):
    if how == "expired":
        db.execute(text("UPDATE sign_ins SET expires_at = now()"))
        db.commit()
    else:
        page.context.clear_cookies()
    press(page, "Digit1 Digit2")
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Sign in").click()
    expect(page.locator("#saved")).to_have_text("2 not saved")
    opened.value.get_by_label("Name").fill("rita")
    opened.value.get_by_label("Password").fill(PASSWORD)
    opened.value.keyboard.press("Enter")
    assert stored(page, db) == [EVENT, PLACE]


def test_a_killed_server(page, db, server, url):
    press(page, "Digit1")
    os.kill(server.process.pid, signal.SIGKILL)
    server.process.wait()
    press(page, "Digit2 Digit3")
    expect(page.locator("#saved")).to_contain_text("not saved")
    with Server("--no-worker", env={"RECOUNT_DATABASE_URL": url}, port=server.port):
        assert stored(page, db) == [EVENT, PLACE, TIME]


def test_two_tabs(page, db):
    other = second_tab(page)
    page.route("**/state", lambda route: route.abort())  # So that it cannot catch up in time.
    press(other, "Digit9 Digit2")
    assert stored(other, db) == ["other", PLACE]
    press(page, "Digit1 ArrowDown")
    assert stored(page, db) == [EVENT, PLACE]
    page.unroute_all()
    press(page, "Digit3")
    expect(page.locator(".chips button")).to_have_text(["Event", "Place", "Time"])
    assert stored(page, db) == [EVENT, PLACE, TIME]


def test_a_tag_on_a_coding_that_another_tab_has_finished(page, db):
    other = second_tab(page)
    page.route("**/state", lambda route: route.abort())
    press(other, "Control+Enter")
    expect(other.get_by_role("button", name="Reopen")).to_be_visible()
    expect(other.get_by_text("Done", exact=True)).to_be_visible()
    press(page, "Digit1")
    expect(page.locator("#saved")).to_have_text("1 not saved")
    other.reload()
    expect(other.get_by_role("alert")).to_contain_text("Reopen it to save them")
    page.get_by_role("button", name="Reopen").click()
    assert stored(page, db) == [EVENT]


def test_a_refused_change_is_shown_and_holds_up_no_other(page, db):
    db.execute(text("UPDATE codes SET retired = true WHERE name = 'internal_place'"))
    db.commit()
    press(page, "Digit1 Digit2 Digit3")
    expect(page.get_by_role("alert")).to_contain_text("“and we borrowed the scout hut")
    expect(page.locator("#saved")).to_have_text("1 not saved")
    expect(page.locator("#reason")).to_contain_text("removed from the codebook")
    press(page, "Escape")
    expect(page.locator(".chips button")).to_have_text(["Event", "Time"])
    assert stored(page, db) == [EVENT, TIME]


def test_a_correction_under_an_open_page(page, db, work):
    press(page, "Digit1")
    stored(page, db)
    page.route("**/state", lambda route: route.abort())
    researcher = page.context.new_page()
    researcher.goto(page.url.partition("/codings")[0] + "/narratives/2")
    researcher.get_by_role("link", name="Correct").nth(1).click()
    field = researcher.get_by_role("textbox")
    field.fill(field.input_value().replace("My father", "My 😀 stepfather"))
    researcher.get_by_role("button", name="Save").click()
    expect(researcher.get_by_role("status")).to_have_text("The text is corrected.")
    work()
    page.unroute_all()
    press(page, "Digit2")
    expect(page.get_by_role("alert")).to_contain_text("has been changed")
    press(page, "Shift+Digit3 Escape")  # The half-built stack outlasts the reload.
    expect(page.locator(".participant p").first).to_contain_text("stepfather")
    expect(page.locator(".current .chip")).to_have_text("Time")
    press(page, "Digit1")
    assert stored(page, db) == [EVENT, PLACE, TIME, EVENT]
    expect(page.locator("#position")).to_contain_text("3 of")

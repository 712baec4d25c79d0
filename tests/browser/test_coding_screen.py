import pytest
from playwright.sync_api import expect
from sqlalchemy import text

from tests.browser.conftest import create_account, press, tab
from tests.server import Server, wait_for


@pytest.fixture
def demo(new_page, url, db):
    with Server("--demo", env={"RECOUNT_DATABASE_URL": url}) as server:
        page = new_page()
        create_account(page, server.first_account_link, "rita")
        wait_for(lambda: db.scalar(text("SELECT count(*) FROM scores")) == 11)
        yield page, server.address


def start(page, address, study=1):
    page.goto(f"{address}/studies/{study}/codings")
    page.get_by_role("button", name="Code the next narrative").click()
    expect(page.locator(".current")).to_be_visible()


def stored(page, db):
    expect(page.locator("#saved")).to_have_text("All saved")
    query = """SELECT name FROM tags JOIN codes ON codes.id = code_id
               WHERE origin <> 'imported' ORDER BY turn_id, start, sequence"""
    return db.scalars(text(query)).all()


def test_every_page_of_the_demo_has_something_to_show(demo):
    page, address = demo
    for study in (1, 2):
        page.goto(f"{address}/studies/{study}")
        for name in ("Upload", "Narratives", "Participants", "Code", "Codebook", "Team"):
            tab(page, name)
            assert page.locator("tbody tr").count() > 0
            assert page.evaluate("document.documentElement.scrollWidth") <= 1280


def test_keys_undo_and_reloading(demo, db):
    page, address = demo
    start(page, address)
    press(page, "Digit1 Digit0 Shift+Digit2 Shift+Digit2 Digit7")
    assert stored(page, db) == ["internal_event", "internal_place", "internal_place", "semantic"]
    press(page, "Control+z Digit3")  # The stack goes on where it was.
    assert stored(page, db) == [
        "internal_event",
        "internal_place",
        "internal_place",
        "internal_time",
    ]
    press(page, "ArrowUp Backspace")
    assert stored(page, db) == ["internal_event"]
    page.reload()
    expect(page.locator("#position")).to_contain_text("2 of")
    press(page, "Control+z")
    assert len(stored(page, db)) == 4
    press(page, "Control+Shift+z")
    page.locator(".chips button", has_text="Event").click()
    page.get_by_role("button", name="9 Other").click()
    assert stored(page, db) == ["other"]

    for _ in range(5):  # Held down, the key repeats.
        page.keyboard.down("Digit8")
    page.keyboard.up("Digit8")
    assert stored(page, db) == ["other", "repetition"]

    start(page, address, study=2)  # A key means a code of whoever is speaking.
    press(page, "o Digit2 Digit2")
    assert stored(page, db)[2:] == ["question_open", "CT+", "reflection"]


def test_accepting_several_details_or_none(demo, db):
    page, address = demo
    db.execute(text("UPDATE predictions SET suggestion = '{}'"))
    first = "segment_id IN (SELECT id FROM segments WHERE start = 0)"
    db.execute(
        text(f"UPDATE predictions SET suggestion = '{{semantic,other,semantic}}' WHERE {first}")
    )
    db.commit()
    start(page, address)
    press(page, "Enter Enter Home Enter")
    assert stored(page, db) == ["semantic", "other", "semantic"]
    expect(page.locator("#position")).to_contain_text("2 of")


def test_a_lost_answer_loses_and_doubles_nothing(demo, db):
    page, address = demo
    start(page, address)

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/edits", lose_the_answer)
    press(page, "Digit1 Digit2")
    expect(page.locator("#saved")).to_have_text("2 not saved")
    page.unroute_all(behavior="wait")
    assert stored(page, db) == ["internal_event", "internal_place"]

    second = page.context.new_page()
    second.goto(page.url)
    expect(second.locator(".current")).to_be_visible()
    press(second, "Digit3")
    assert len(stored(second, db)) == 3
    press(page, "Digit4")
    expect(page.get_by_role("alert")).to_contain_text("changed in another tab")

from random import Random

import pytest
from playwright.sync_api import expect
from sqlalchemy import text

from tests.browser.conftest import press, start, stored, tab


def test_every_page_of_the_demo_has_something_to_show(demo):
    page, address = demo
    for study in (1, 2):
        page.goto(f"{address}/studies/{study}")
        for name in (
            "Upload",
            "Narratives",
            "Participants",
            "Progress",
            "Code",
            "Agreement",
            "Codebook",
            "Team",
            "History",
        ):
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


def words(page):
    return page.locator(".participant .segment p").all_inner_texts()


def test_splitting_merging_and_undoing_them(demo, db):
    page, address = demo
    start(page, address)
    proposed = words(page)
    assert proposed[0] == "My father turned eighty last March,"
    press(page, ", ArrowRight Digit1 Digit3")  # Split after "eighty", and tag both parts.
    assert words(page)[:3] == ["My father turned eighty", "last March,", proposed[1]]
    press(page, ". Digit2 , Escape")
    merged = ["My father turned eighty", "last March,", " ".join(proposed[1:3])]
    assert stored(page, db) == ["internal_event", "internal_time", "internal_place"]
    page.reload()
    expect(page.locator(".current p")).to_have_text(proposed[3])
    assert words(page)[:3] == merged
    press(page, "Home .")  # Both tags now lie on the whole clause.
    expect(page.locator(".current .chip")).to_have_text(["Event", "Time"])
    press(page, "Control+z " * 6)
    assert (stored(page, db), words(page)) == ([], proposed)
    assert db.scalar(text("SELECT count(*) FROM cuts")) == 0


def test_jumps_notes_ratings_and_the_next_narrative(demo, db):
    page, address = demo
    db.execute(text("UPDATE predictions SET confidence = 0.9, suggestion = '{other}'"))
    doubted = """UPDATE predictions SET confidence = 0.2
                 FROM segments JOIN turns ON turns.id = turn_id
                 WHERE segments.id = segment_id AND substr(text, start + 1) LIKE 'Dad laughed%'"""
    db.execute(text(doubted))
    db.commit()
    start(page, address)
    first = page.url
    press(page, "Digit1 Digit1 Home Space")
    expect(page.locator(".current p")).to_have_text(words(page)[2])
    press(page, "Shift+Space -")
    page.keyboard.type("1 or 2?\n_")
    expect(page.locator(".current")).to_contain_text("Dad laughed")
    expect(page.locator(".current .remark")).to_have_text("⚑ 1 or 2?")
    press(page, "?")
    expect(page.get_by_role("dialog")).to_contain_text("Split at a word")
    press(page, "Digit5 Escape End ArrowDown Digit6 Digit4 Digit3 Digit2 Control+z")
    assert stored(page, db) == ["internal_event"] * 2
    assert db.scalar(text("SELECT ratings FROM codings ORDER BY id DESC")) == {"1": 6, "2": 3}

    press(page, "Control+Shift+Enter")
    page.wait_for_url(lambda url: url != first)
    expect(page.locator(".current")).to_be_visible()
    press(page, "Control+Enter")
    expect(page.get_by_role("button", name="Next narrative")).to_be_focused()
    press(page, "Enter")
    page.wait_for_url(first)
    expect(page.locator(".current")).to_contain_text("How exactly the event is dated")


def test_another_browser_opens_at_the_same_place(demo, db):
    page, address = demo
    start(page, address)
    with page.expect_response("**/place"):
        press(page, "Digit1 ArrowDown ArrowDown")
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator(".current p")).to_have_text(words(page)[3])


LAYOUTS = {
    # For a stacked 7, a 2, merge, undo, flag and the list of keys: what is typed, and where.
    "German": [
        "Shift / Digit7",
        "2 Digit2",
        ". Period",
        "Control z KeyY",
        "Shift _ Slash",
        "Shift ? Minus",
    ],
    "Czech": [
        "Shift 7 Digit7",
        "ě Digit2",
        ". Period",
        "Control z KeyY",
        "Shift _ Slash",
        "Shift ? Comma",
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_keys_on_other_keyboards(demo, db, layout):
    page, address = demo
    start(page, address)
    proposed, keyboard = words(page), page.context.new_cdp_session(page)
    for stroke in LAYOUTS[layout]:
        *held, key, code = stroke.split()
        modifiers = sum({"Control": 2, "Shift": 8}[name] for name in held)
        event = {"type": "keyDown", "key": key, "code": code, "modifiers": modifiers}
        keyboard.send("Input.dispatchKeyEvent", event)
    expect(page.get_by_role("dialog")).to_contain_text("Keys")
    assert (stored(page, db), words(page)) == (["semantic", "internal_place"], proposed)
    assert db.scalar(text("SELECT flagged FROM notes"))


def test_one_key_settles_each_dispute(demo, db):
    page, address = demo
    page.goto(f"{address}/studies/1/consensus")
    page.get_by_role("button", name="Begin").first.click()
    expect(page.locator("#position")).to_have_text("0 of 3 disputes")
    expect(page.locator("body")).not_to_contain_text("model-labelled")
    for key, hint in ((".", "Settle the dispute first."), ("Control+Enter", "every dispute")):
        press(page, key)
        expect(page.locator("#hint")).to_contain_text(hint)
    for key, side in (("ArrowLeft", 0), ("ArrowRight", 1)):
        row = page.locator(".segment", has_text=page.locator(".current p").inner_text())
        press(page, key)
        expect(row.locator(".chips .chip")).to_have_text(
            row.locator(".side").nth(side).locator(".chip").all_text_contents()
        )
    press(page, "Digit7")
    expect(page.locator("#position")).to_have_text("3 of 3 disputes")
    assert "semantic" in stored(page, db)
    press(page, "Control+Enter")
    page.get_by_role("link", name="Next consensus").click()
    expect(page.locator("tbody tr").last).to_contain_text("done")


def test_after_any_run_of_keys_the_server_has_what_the_page_shows(demo, db):
    page, address = demo
    start(page, address)
    blank, random = page.locator("#coding").inner_text(), Random(3)
    keys = """Digit1 Digit7 Shift+Digit2 Digit0 Enter Backspace ArrowUp ArrowUp Home , , . . _
        ArrowRight Space Control+z Control+Shift+z""".split()
    for _ in range(3):
        press(page, " ".join(random.choices(keys, k=45)) + " Escape")
        stored(page, db)
        shown = page.locator("#coding").inner_text(), page.locator(".current").inner_text()
        page.reload()
        stored(page, db)
        assert (
            page.locator("#coding").inner_text(),
            page.locator(".current").inner_text(),
        ) == shown
    press(page, "Control+z " * 100 + "Home")
    assert stored(page, db) == []
    assert page.locator("#coding").inner_text() == blank

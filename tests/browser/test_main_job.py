"""From an empty machine to exported numbers, as a lab does it."""

from playwright.sync_api import expect

from tests.browser.conftest import create_account, press, tab
from tests.samples import EPISODE, HABITS, as_csv, from_csv, saved, word, workbook
from tests.server import Server

FIRST_TURN = [
    "😀 We visited Jürgen in Köln.",
    "The café smelled of 🍋 lemon cake.",
    "Germans love cake.",
    "I felt very happy.",
]
INTERVIEW = (
    "Cue: a visit\r\nKim: Tell me about one visit?\r\nLee: {}\r\n{} {} {}\r\n".format(*FIRST_TURN)
    + "General probe\r\nKim: Anything else?\r\nLee: =) We left at noon.\r\n"
)
FILES = {
    "P01.txt": INTERVIEW.encode(),
    "P02.docx": saved(word("Interviewer: Go on.", f"Participant: {EPISODE}")),
    "wave.xlsx": saved(workbook(a=[["Wer", "cue", "text"], ["P03", "a visit", HABITS]])),
    "more.csv": as_csv([["participant", "cue", "text"], ["P04", "a visit", EPISODE]]),
    "bad.csv": b"participant,text\nP05,fine\n,nobody\n",
}


def drag_over(page, words):
    """Select words with the mouse."""
    left, right, middle = page.locator(".segment p", has_text=words).evaluate(
        """(paragraph, words) => {
            const range = new Range(), at = paragraph.textContent.indexOf(words);
            range.setStart(paragraph.firstChild, at);
            range.setEnd(paragraph.firstChild, at + words.length);
            const box = range.getBoundingClientRect();
            return [box.left, box.right, box.top + box.height / 2];
        }""",
        words,
    )
    page.mouse.move(left + 1, middle)
    page.mouse.down()
    page.mouse.move(right - 1, middle, steps=4)
    page.mouse.up()


def set_up_study(page):
    page.get_by_role("link", name="New study").first.click()
    page.get_by_label("Name", exact=True).fill("Visits")
    page.get_by_role("button", name="Create study").click()
    tab(page, "Codebook")
    page.get_by_role("link", name="Add a code").click()
    page.get_by_label("Name").fill("knowledge")
    page.get_by_label("Subtype of").select_option(label="semantic")
    page.get_by_label("Key").fill("7")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot both have the key 7")
    page.get_by_label("Key").fill("k")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_have_text("knowledge is added.")
    tab(page, "Cues")
    page.get_by_label("Cue", exact=True).fill("a visit")
    page.get_by_label("Condition").fill("past")
    page.get_by_role("button", name="Add cue").click()
    expect(page.get_by_role("status")).to_be_visible()
    tab(page, "Progress")  # Or chance would decide who has suggestions.
    page.get_by_label("Percent of participants").fill("0")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_contain_text("check sample is 0%")


def upload(page):
    tab(page, "Upload")
    files = [
        {"name": n, "mimeType": "application/octet-stream", "buffer": b} for n, b in FILES.items()
    ]
    page.get_by_label("Files").set_input_files(files)
    expect(page.locator(".file", has_text="bad.csv")).to_contain_text("row 3 has nothing")
    expect(page.locator(".file", has_text="P01.txt")).to_contain_text("Kim (interviewer)")
    sheet = page.locator(".file", has_text="wave.xlsx")
    sheet.locator("[name$='column.participant']").select_option("Wer")
    expect(sheet).to_contain_text("1 new narrative")
    page.get_by_role("button", name="Import").click()
    expect(page.locator("#preview")).to_contain_text("Imported 4 narratives.")
    expect(page.locator("#history").get_by_text("Scored")).to_have_count(4, timeout=90_000)
    expect(page.get_by_role("button", name="Import")).to_be_hidden()

    page.reload()
    page.get_by_label("Or paste").fill("I: And you?\nP: I swam across the lake.")
    page.locator("[name$='about.participant']").fill("P06")
    page.keyboard.press("Enter")
    expect(page.locator(".file")).to_contain_text("1 new narrative")
    page.get_by_role("button", name="Import").click()
    expect(page.locator("#history").get_by_text("Scored")).to_have_count(5)


def export(page, table):
    with page.expect_download() as download:
        page.get_by_role("link", name=f"{table}.csv").click()
    return from_csv(download.value.path().read_bytes())


def test_the_export_holds_the_keys_that_were_pressed(new_page, new_home):
    with Server(env={"RECOUNT_HOME": new_home()}) as server:
        researcher, coder = new_page(), new_page()
        create_account(researcher, server.first_account_link, "rita")
        set_up_study(researcher)
        upload(researcher)
        tab(researcher, "Narratives")
        shown = researcher.locator("tbody tr", has_text="P02").locator("td").nth(2).inner_text()
        researcher.get_by_role("link", name="P02").click()
        expect(researcher.locator(".transcript .suggested").first).to_be_visible()
        tab(researcher, "Team")
        researcher.get_by_role("button", name="Make invitation link").click()
        create_account(coder, researcher.get_by_label("One-time link").input_value(), "cody")

        coder.get_by_role("button", name="Code the next narrative").click()
        expect(coder.locator(".current p")).to_have_text(FIRST_TURN[0])
        press(coder, "Shift+Digit1 Digit2")  # Stack one, then tag and move on.
        press(coder, "Digit9 Control+z Digit4")  # A slip, undone.
        press(coder, "Digit8 ArrowUp k")  # A slip, overwritten.
        suggested = coder.locator(".current .suggested").all_inner_texts()
        press(coder, "Enter Digit3")
        drag_over(coder, "é")  # A slip of the hand is a click.
        press(coder, "Shift+Digit9")
        expect(coder.locator(".current .chips button")).to_have_text(["Percept", "Other"])
        press(coder, "Control+z")
        drag_over(coder, "emon cak")  # It snaps to whole words.
        press(coder, "Digit4")
        expect(coder.locator("mark")).to_have_text("lemon cake")
        expect(coder.locator("#saved")).to_have_text("All saved")
        coder.reload()  # Nothing waited for a Save button.
        expect(coder.locator("#position")).to_have_text("5 of 5")
        press(coder, "Control+Enter")
        expect(coder.get_by_role("button", name="Next narrative")).to_be_visible()

        tab(researcher, "Export")
        tags, narratives, participants = (
            export(researcher, table) for table in ("tags", "narratives", "participants")
        )
    assert server.process.returncode == 0
    assert "Traceback" not in server.output

    assert suggested == ["Emotion"]
    assert [(t["turn"], t["start"], t["end"], t["text"], t["code"], t["origin"]) for t in tags] == [
        ("2", "0", "28", FIRST_TURN[0], "internal_event", "typed"),
        ("2", "0", "28", FIRST_TURN[0], "internal_place", "typed"),
        ("2", "29", "62", FIRST_TURN[1], "internal_perceptual", "typed"),
        ("2", "51", "61", "lemon cake", "internal_perceptual", "typed"),
        ("2", "63", "81", FIRST_TURN[2], "knowledge", "typed"),
        ("2", "82", "100", FIRST_TURN[3], "internal_emotion", "accepted"),
        ("4", "0", "19", "'=) We left at noon.", "internal_time", "typed"),
    ]
    assert {(t["participant"], t["condition"], t["coder"]) for t in tags} == {
        ("P01", "past", "cody")
    }
    expected = {
        "words": "22",
        "human_internal": "6",
        "human_external": "1",
        "human_semantic": "1",
        "human_internal_ratio": "0.8571",
        "human_internal_per_100_words": "27.2727",
        "human_internal_free_recall": "5",
        "human_internal_general_probe": "1",
        "human_internal_specific_probe": "",
        "human_suggestions_shown": "TRUE",
        "human_share_of_tags_accepted": "0.1429",
    }
    for rows in (narratives, participants):
        assert [row["participant"] for row in rows] == ["P01", "P02", "P03", "P04", "P06"]
        assert {name: rows[0][name] for name in expected} == expected
        assert {row["human_internal"] for row in rows[1:]} == {""}
        assert f"{float(rows[1]['predicted_internal']):.1f}" == shown.split()[0]

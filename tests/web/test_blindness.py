"""A coder asks every route for all that it might give."""

import re

import pytest
from sqlalchemy import text

from tests.samples import EPISODE, HABITS, as_csv
from tests.web.test_access import ROUTES, STUDY

QUERIES = (
    "",
    "q=e",
    "q=AMNESIC",
    "q=lesion",
    "code=5",
    "coder=1",
    "coding_id=1&narrative_id=1&model=true",
)
SECRETS = {
    "a pseudonym, also as a speaker's label": "AMNESIC",
    "a condition": "lesion",
    "a sitting": "relapse",
    "a variable": "hippocampal",
    "a file's name": "patients",
    "another's note": "confabulated",
    "another's tag": r'"code_id": ?5|hue-indigo">Emotion</span>\s*</td>',
    "another's rating": r'"ratings": ?\{"',
    "another's name": "rita",
    "a prediction": r"data-suggestion|data-certainty|[Pp]redicted|777",
    "a narrative that is not theirs": "expensive hobby",
}


@pytest.fixture
def coder(owner, work, db):
    """Has a second coding and one of the check sample, beside a researcher's finished ones."""
    heading = ["participant", "sitting", "cue", "condition", "speaker", "role", "text"]
    rows = [
        [f"AMNESIC{n}", "relapse", "a trip", "lesion", f"AMNESIC{n}", "participant", words]
        for n, words in enumerate((EPISODE, EPISODE + " Yes.", HABITS))
    ]
    owner.upload({"patients.csv": as_csv([heading, *rows])})
    work()
    db.execute(
        text("UPDATE participants SET variables = jsonb_build_object('damage', 'hippocampal')")
    )
    db.execute(text("UPDATE participants SET in_check_sample = (id = 2)"))
    db.execute(
        text("UPDATE scores SET expected = jsonb_set(expected, '{free_recall,semantic}', '777')")
    )
    db.commit()
    rita, coder = owner.invite("rita", "researcher"), owner.invite("coder")
    for narrative in (1, 3):
        rita.open(narrative).tag("Emotion").note("confabulated").rate(5).finish()
    for narrative in (1, 2):
        owner.post("assignments/one", narrative_id=narrative, coder_id=3)
    owner.post("assignments", coders=[3], double_percent=0)
    return coder


def answers(person):
    for method, route in sorted(ROUTES):
        if route.startswith(STUDY):
            for number in "1234" if route.count("{") > 1 else "1":
                path = re.sub(
                    r"\{\w+\}",
                    number,
                    route.replace(STUDY, person.study).replace("{table}", "tags"),
                )
                if method == "GET":
                    for query in QUERIES if "{" not in route.removeprefix(STUDY) else QUERIES[-1:]:
                        typed = query.partition("q=")[2]
                        page = person.get(f"{path}?{query}").text
                        yield path, re.sub(f'"{typed}"|“{typed}”', "", page) if typed else page
                else:
                    yield path, person.attempt(path, narrative_id=3, revision=0).text


def leaks(person):
    found = {}
    for path, answer in answers(person):
        answer = re.sub(r'csrf" \w+="[^"]+"|"outbox": "[^"]+"|screen-\w+', "", answer)
        found |= {name: path for name, secret in SECRETS.items() if re.search(secret, answer)}
    return found


def test_no_route_shows_a_coder_what_they_are_blind_to(coder):
    assert leaks(coder) == {}
    for coding in (3, 4):
        coder.post(f"codings/{coding}/done", revision=0)
    assert "2 of 2 done" in coder.text("codings")
    assert leaks(coder) == {}
    assert "Nothing matches" in coder.text("codings?q=AMNESIC")


def test_the_same_walk_finds_those_things_for_a_researcher(coder, owner):
    pages = "uploads", "narratives", "narratives/1", "notes", "exports/narratives.csv"
    seen = " ".join(owner.get(page).text for page in pages)
    hidden = {name for name, secret in SECRETS.items() if not re.search(secret, seen)}
    assert hidden == {"a variable", "a narrative that is not theirs"}


def test_a_researcher_is_blind_on_a_narrative_while_they_code_it(coder, owner):
    screen = owner.open(3)
    for page in ("narratives/3?coding_id=2", "search?q=liked", "history?narrative_id=3"):
        assert not re.search('"code_id": ?5|confabulated|data-suggestion', owner.get(page).text)
    assert "Emotion" not in owner.text("search?q=I+have")
    screen.finish()
    assert "Emotion" in owner.text("search?q=I+have")
    assert owner.export("tags")[-1]["coder"] == "rita"


def test_a_study_can_show_names_and_let_finished_codings_be_compared(coder, owner):
    owner.post("settings", name="Study", unit="clause", shows_names="true", shares_codings="true")
    assert "AMNESIC0" in coder.text("codings")
    assert coder.get("codings/3/comparison").status_code == 404
    coder.post("codings/3/done", revision=0)
    assert "Emotion" in coder.text("codings/3/comparison")
    assert "stays as it is" in coder.refusal("codings/3/reopen")

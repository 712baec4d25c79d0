import re

import pytest
from sqlalchemy import text

from app.main import ROUTERS
from tests.web.conftest import PASSWORD, Person

OPEN_TO_ALL = {"/sign-in", "/sign-out", "/links/{token}"}
FOR_CODERS = {
    ("GET", ""), ("GET", "/codebook"), ("GET", "/codings"), ("POST", "/codings"),
    ("POST", "/codings/next"), ("GET", "/practice"), ("POST", "/practice"), ("GET", "/search"),
    ("GET", "/notes"),
}  # fmt: skip
FOR_OWNERS = {"/delete", "/team/{user_id}", "/team/{user_id}/delete"}
ROUTES = [(m, route.path) for router in ROUTERS for route in router.routes for m in route.methods]
JSON = ("/edits", "/place")
STUDY = "/studies/{study_id}"


def status(person, method, path, study_id=1):
    path = path.replace("{study_id}", str(study_id)).replace("{table}", "tags")
    path = re.sub(r"\{\w+\}", "1", path)
    return (person.get(path) if method == "GET" else person.attempt(path)).status_code


def test_every_route_keeps_out_those_who_do_not_belong(scored, stranger):
    scored.open().tag("Event")
    coder, researcher = scored.invite("coder"), scored.invite("researcher", "researcher")
    outsider = scored.invite("outsider")
    outsider.create_study()
    scored.post("team/4/delete")
    for method, path in ROUTES:
        if path not in OPEN_TO_ALL:
            assert status(stranger, method, path) == (303 if method == "GET" else 401), path
        if path.startswith(STUDY):
            rest = path.removeprefix(STUDY)
            assert status(outsider, method, path) == 404, path
            if (method, rest) not in FOR_CODERS:
                assert status(coder, method, path) in (403, 404, 422), path
                assert status(coder, method, path) != 422 or "{coding_id}" in path
            if rest in FOR_OWNERS:
                assert status(researcher, method, path) == 403, path


def test_ids_of_another_study_lead_nowhere(scored):
    screen = scored.open().tag("Event")
    scored.post("narratives/2/delete")
    scored.post("assignments", coders=[1], double_percent=0)
    before = scored.export("tags")
    other = scored.invite("other")
    other.create_study()
    form = {
        "name": "x",
        "prompt": "x",
        "pseudonym": "x",
        "participant": "x",
        "into": 2,
        "revision": 1,
        "lowest": 0,
        "highest": 1,
        "note_id": "0" * 32,
    }
    for method, path in ROUTES:
        if path.startswith(STUDY) and re.search(r"_id\}.*_id\}", path) and not path.endswith(JSON):
            own = re.sub(r"\{\w+\}", "1", path.replace(STUDY, other.study))
            response = (
                other.get(own) if method == "GET" else other.attempt(own, rank="coder", **form)
            )
            assert response.status_code == 404, path
    assert other.attempt("codings/1/edits", json=[screen.edit("Place")]).status_code == 404
    assert other.attempt("codings/1/place", json={"turn_id": 1, "start": 0}).status_code == 404
    for path in ("codings", "consensus", "assignments/one"):
        assert other.attempt(path, narrative_id=1, coder_id=2).status_code == 404
    assert "Last" not in other.text("history?narrative_id=1") + other.text("search?code=1")
    assert scored.export("tags") == before


def test_a_coder_cannot_read_or_change_anothers_coding(scored):
    screen = scored.open().tag("Event")
    coder = scored.invite("coder")
    assert coder.get(screen.path).status_code == 404
    assert coder.attempt(f"{screen.path}/edits", json=[screen.edit("Place")]).status_code == 404
    assert coder.attempt(f"{screen.path}/done", revision=1).status_code == 404


@pytest.mark.parametrize(
    "headers", [{}, {"X-CSRF-Token": "wrong"}, {"Sec-Fetch-Site": "same-site"}]
)
def test_a_change_needs_our_token_and_our_origin(owner, headers):
    token = owner.http.cookies["recount_csrf"] if "Sec-Fetch-Site" in headers else ""
    form = {"name": "x", "codebook": "own", "csrf": token}
    assert owner.http.post("/studies", data=form, headers=headers).status_code == 403


def test_a_plain_form_carries_its_token(owner):
    response = owner.http.post("/sign-out", data={"csrf": owner.http.cookies["recount_csrf"]})
    assert response.status_code == 303
    assert owner.get("/").headers["location"] == "/sign-in"


def test_headers(owner):
    for path in ("/", "/nowhere", "/static/icon.svg"):
        policy = owner.get(path).headers["content-security-policy"]
        assert policy.startswith("default-src 'none'")
        assert "unsafe" not in policy
    assert owner.get("/").headers["cache-control"] == "no-store"


def test_an_oversized_form_is_refused(stranger):
    assert stranger.attempt("/sign-in", username="x" * 3_000_000).status_code == 413


def test_signing_in_and_out(owner, stranger, db):
    assert "do not match" in stranger.refusal("/sign-in", username="owner", password="wrong")
    assert "do not match" in stranger.refusal("/sign-in", username="nobody", password=PASSWORD)
    response = stranger.post("/sign-in", username="OWNER", password=PASSWORD, then="//a.example")
    assert response.headers["location"] == "/"
    assert "HttpOnly" in response.headers["set-cookie"]
    token = stranger.http.cookies["recount_sign_in"]
    assert token not in db.scalars(text("SELECT token_hash FROM sign_ins")).all()
    assert db.scalar(text("SELECT password_hash FROM users")).startswith("$argon2id$")
    stranger.post("/sign-out")
    stranger.http.cookies["recount_sign_in"] = token
    assert stranger.get("/").status_code == 303


def test_links_and_sign_ins_expire_and_links_work_once(owner, app, db):
    used, old = (owner.link("invitations", rank="coder") for _ in range(2))
    assert "at least 10" in Person(app).refusal(used, username="kim", password="short")
    assert "is taken" in Person(app).refusal(used, username="Owner", password=PASSWORD)
    assert "already" in owner.refusal(used)
    Person(app).post(used, username="kim", password=PASSWORD)
    assert "has been used" in Person(app).refusal(used, username="lee", password=PASSWORD)
    for table in ("links", "sign_ins"):
        db.execute(text(f"UPDATE {table} SET expires_at = now()"))
    db.commit()
    assert Person(app).get(old).status_code == 404
    assert owner.get("/").status_code == 303


def test_a_reset_sets_the_password_and_ends_other_sign_ins(owner, stranger):
    coder = owner.invite("coder")
    stranger.post(owner.link("/accounts/2/reset"), password="another password")
    assert coder.get("/").status_code == 303
    coder.refusal("/sign-in", username="coder", password=PASSWORD)
    coder.post("/sign-in", username="coder", password="another password")


def test_a_reset_never_opens_more_than_its_maker_controls(owner, stranger):
    researcher, coder = owner.invite("researcher", "researcher"), owner.invite("coder")
    assert "only the administrator" in researcher.refusal("/accounts/1/reset")
    assert "Only an owner" in researcher.refusal("invitations", rank="owner")
    coder.refusal("/accounts/2/reset")
    kept = researcher.link("/accounts/3/reset")
    coder.create_study()
    assert "has been used" in stranger.refusal(kept, password=PASSWORD)
    assert "only the administrator" in researcher.refusal("/accounts/3/reset")


def test_a_removed_member_cannot_return_by_an_invitation_that_they_kept(owner):
    other = owner.invite("other", "owner")
    kept = other.link("invitations", rank="owner")
    owner.post("team/2/delete")
    assert other.attempt(kept).status_code == 404
    assert "needs an owner" in owner.refusal("team/1", rank="coder")


def test_changing_a_password_needs_the_current_one(owner, stranger):
    owner.refusal("/account/password", current="wrong", password="another password")
    owner.post("/account/password", current=PASSWORD, password="another password")
    stranger.post("/sign-in", username="owner", password="another password")

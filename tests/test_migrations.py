import psycopg
from fastapi.testclient import TestClient
from sqlalchemy import text

from app import db as database
from app.accounts.service import token_hash
from app.main import create_app
from tests.samples import from_csv

MARK = "00000000-0000-0000-0000-000000000001"
FIRST_RELEASE = f"""
INSERT INTO users (username, is_admin) VALUES ('rita', true);
INSERT INTO sign_ins VALUES ('{token_hash("token")}', 1, now() + '1 day');
INSERT INTO studies (name, language, unit, starter, shows_suggestions, is_demo)
    VALUES ('Old', 'en', 'clause', 'autobiographical', true, false);
INSERT INTO members (study_id, user_id, rank) VALUES (1, 1, 'owner');
INSERT INTO codes (study_id, position, name, label, speaker, "group", definition, example, colour,
    key, starter_codes, retired)
    VALUES (1, 0, 'event', 'Event', 'participant', '', '', '', 'blue', '1', '{{}}', false);
INSERT INTO uploads (study_id, filename, sha256, corrections) VALUES (1, 'P1.txt', '', '{{}}');
INSERT INTO participants (study_id, pseudonym, variables) VALUES (1, 'P1', '{{}}');
INSERT INTO interviews (participant_id, name, sitting, interviewer) VALUES (1, '', '', '');
INSERT INTO narratives (study_id, interview_id, upload_id, digest, words, readiness, problem)
    VALUES (1, 1, 1, '', jsonb_build_object('free_recall', 2), 'ready', '');
INSERT INTO turns (narrative_id, position, speaker, role, phase, text, revision)
    VALUES (1, 0, 'P', 'participant', 'free_recall', 'We sailed.', 1);
INSERT INTO segments (turn_id, start, "end") VALUES (1, 0, 10);
INSERT INTO codings (narrative_id, coder_id, purpose, status, ratings, assisted, suggested,
    revision)
    VALUES (1, 1, 'primary', 'in_progress', '{{}}', false, 0, 1);
INSERT INTO tags (coding_id, id, turn_id, start, "end", origin, code_id)
    VALUES (1, '{MARK}', 1, 3, 9, 'typed', 1);
INSERT INTO edits (coding_id, id, revision, user_id, added, removed)
    SELECT 1, id, 1, 1, jsonb_build_array(to_jsonb(tags) - 'coding_id' - 'sequence'), '[]'
    FROM tags;
"""


def test_a_database_of_the_first_release_opens_whole(url):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    engine = database.connect(url)
    with engine.begin() as connection:
        database.upgrade(connection, "The test's database", "0002")
        connection.execute(text(FIRST_RELEASE))
    database.migrate(engine)
    client = TestClient(create_app(engine), cookies={"recount_sign_in": "token"})
    (tag,) = from_csv(client.get("/studies/1/exports/tags.csv").content)
    assert (tag["text"], tag["code"], tag["coder"]) == ("sailed", "event", "rita")
    assert "Episodic richness" in client.get("/studies/1/codings/1").text
    assert client.get("/studies/1/codings/1/state").json()["undoable"][0]["id"] == MARK
    assert "<q>sailed</q>" in client.get("/studies/1/history").text
    engine.dispose()

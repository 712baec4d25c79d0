"""Start each tool with the interview in it. A tag is the request that the tool's own page sends."""

import csv
import html
import io
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import httpx2

from benchmarks.peers.servers import HOST, free_port, serving
from benchmarks.peers.work import Tool, Turn, spans
from benchmarks.recount import Screen, new_study, scored, signed_in

RECOUNT_TEXT = ".segment > p"
RECOUNT_TAG = ".chips button.chip"
CODES = {"Therapist": "question", "Client": "change"}
# No setting stops Taguette from asking its makers for news.
_QUIET_TAGUETTE = """
from taguette.main import main
from taguette.web.base import Application
Application.check_messages = lambda application: application.messages_event.set()
main()
"""


def recount_screen(client: httpx2.Client, turns: Sequence[Turn]) -> Screen:
    table = io.StringIO()
    csv.writer(table).writerows([("interview", "speaker", "text"), *(("1", *t) for t in turns)])
    study = new_study(client, uuid4().hex, "motivational")
    client.post(f"{study}/uploads", files={"files": ("interview.csv", table.getvalue().encode())})
    scored(client, study)
    screen = Screen.next_in(client, study)
    if len(screen.turns) != len(turns):
        sys.exit(f"Recount shows {len(screen.turns)} of {len(turns)} turns.")
    return screen


@contextmanager
def recount(folder: Path, turns: Sequence[Turn]) -> Iterator[Tool]:
    with signed_in(str(folder)) as client:
        screen = recount_screen(client, turns)

        def tag_turn(index: int) -> httpx2.Response:
            return screen.tag(index, 0, len(turns[index].text))

        yield Tool(client, tag_turn, screen.path, RECOUNT_TEXT, RECOUNT_TAG)


@contextmanager
def taguette(environment: Path, folder: Path, turns: Sequence[Turn]) -> Iterator[Tool]:
    """Taguette as a lab shares it: in server mode, on its default SQLite."""
    port = free_port()
    settings = {
        "NAME": "Benchmark",
        "BIND_ADDRESS": HOST,
        "PORT": port,
        "DOMAIN": f"{HOST}:{port}",
        "SECRET_KEY": uuid4().hex,
        "DATABASE": f"sqlite:///{folder}/taguette.sqlite3",
        "EMAIL": "nobody@example.invalid",
        "MAIL_SERVER": {"host": HOST, "port": port, "ssl": False},  # Required, but never used.
        "TOS_FILE": None,
        "COOKIES_PROMPT": False,
        "X_HEADERS": False,
    }
    (folder / "settings.py").write_text("".join(f"{k} = {v!r}\n" for k, v in settings.items()))
    options = ("-c", _QUIET_TAGUETTE, "--no-browser", "server", "settings.py")
    with serving([environment / "bin/python", *options], folder, port) as client:
        client.get("/register")
        client.headers["X-XSRFToken"] = client.cookies["_xsrf"]
        passwords = dict.fromkeys(("password1", "password2"), uuid4().hex)
        client.post("/register", data={"login": "benchmark", **passwords})
        created = client.post("/project/new", data={"name": "Benchmark", "description": ""})
        project = created.headers["location"]
        codes = {
            speaker: client.post(f"/api{project}/tag/new", json={"path": code, "description": ""})
            for speaker, code in CODES.items()
        }
        code_ids = {speaker: response.json()["id"] for speaker, response in codes.items()}
        page = "".join(f"<p>{html.escape(turn.line)}</p>" for turn in turns)
        uploaded = client.post(
            f"/api{project}/document/new",
            data={"name": "Interview", "description": ""},
            files={"file": ("interview.html", page.encode("ascii", "xmlcharrefreplace"))},
        )
        path = f"{project}/document/{uploaded.json()['created']}"
        places = spans(turns, lambda text: len(text.encode()), gap=0)

        def tag_turn(index: int) -> httpx2.Response:
            start, end = places[index]
            tag = {
                "start_offset": start,
                "end_offset": end,
                "tags": [code_ids[turns[index].speaker]],
            }
            return client.post(f"/api{path}/highlight/new", json=tag)

        yield Tool(client, tag_turn, path, "#document-contents", "#document-contents .highlight")


@contextmanager
def potato(environment: Path, folder: Path, turns: Sequence[Turn]) -> Iterator[Tool]:
    """Potato as it comes: file storage, and a server that closes each connection."""
    text = "\n".join(turn.line for turn in turns)
    # With nothing left to tag, Potato would show its closing page instead.
    items = ({"id": "interview", "text": text}, {"id": "spare", "text": "Still to do."})
    (folder / "items.jsonl").write_text("\n".join(map(json.dumps, items)))
    scheme = {"annotation_type": "span", "name": "codes", "description": "Codes"}
    settings = {
        "annotation_task_name": "Benchmark",
        "annotation_schemes": [scheme | {"labels": list(CODES.values())}],
        "assignment_strategy": "fixed_order",
        "data_files": ["items.jsonl"],
        "item_properties": {"id_key": "id", "text_key": "text"},
        "output_annotation_dir": "annotations",
        "site_dir": "default",
        "task_dir": ".",
        "user_config": {"allow_all_users": True, "users": []},
    }
    (folder / "settings.yaml").write_text(json.dumps(settings))
    port = free_port()
    options = ("start", "settings.yaml", "--host", HOST, "-p", str(port))
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    with serving([environment / "bin/potato", *options], folder, port, **offline) as client:
        client.post("/register", data={"action": "signup", "email": "coder", "pass": uuid4().hex})
        client.get("/annotate")  # This assigns the interview.
        places = spans(turns, len, gap=1)

        def tag_turn(index: int) -> httpx2.Response:
            (start, end), code = places[index], CODES[turns[index].speaker]
            tag = {"span_id": uuid4().hex, "name": code, "title": code, "start": start, "end": end}
            state = [tag | {"value": 1, "target_field": ""}]
            edit = {"instance_id": "interview", "type": "span", "schema": "codes", "state": state}
            return client.post("/updateinstance", json=edit)

        yield Tool(client, tag_turn, "/annotate", "#text-content", ".span-overlay-pure")

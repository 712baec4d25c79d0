"""Read the upload form: the files, and the corrections made in their preview."""

import hashlib
from dataclasses import replace
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import FormData, UploadFile

from app.core.formats.columns import FIELDS
from app.core.formats.reading import MAX_FILE_BYTES, Corrections, NameLayout
from app.core.transcript import Language, Role, one_line
from app.errors import RecountError
from app.uploads.incoming import PASTED, Incoming
from app.web.access import Researcher

MAX_FILES = 1000
ABOUT = ("participant", "sitting", "cue", "condition")
NOT_A_SPEAKER = "text"
NO_COLUMN = "-"


async def _files(request: Request, member: Researcher) -> dict[str, Incoming]:
    """Give the files by the prefix of their fields, which stays when others come and go."""
    form = await request.form(
        max_files=MAX_FILES, max_fields=50 * MAX_FILES, max_part_size=MAX_FILE_BYTES
    )
    sources = [
        (one_line(file.filename)[-200:], await file.read(MAX_FILE_BYTES + 1))
        for file in form.getlist("files")
        if isinstance(file, UploadFile) and file.filename
    ]
    await form.close()
    if pasted := str(form.get("pasted", "")).strip():
        sources.append((PASTED, pasted.encode()))
    files = {}
    for filename, content in sources:
        known_by = filename.encode() + (b"" if filename == PASTED else content)
        prefix = hashlib.sha256(known_by).hexdigest()[:12]
        corrections = _corrections(form, prefix, member.study.language)
        if filename == PASTED:
            corrections = replace(corrections, names=None)
        files[prefix] = Incoming(filename, content, corrections)
    return files


def _corrections(form: FormData, prefix: str, language: Language) -> Corrections:
    def chosen(kind: str) -> dict[str, str]:
        start = f"{prefix}.{kind}."
        return {
            name.removeprefix(start): value
            for name, typed in form.items()
            if name.startswith(start) and (value := one_line(str(typed)))
        }

    roles = chosen("role")
    try:
        return Corrections(
            language,
            NameLayout(str(form.get("names", NameLayout.PARTICIPANT))),
            str(form.get(f"{prefix}.sheet", "")),
            {f: "" if c == NO_COLUMN else c for f, c in chosen("column").items() if f in FIELDS},
            {name: Role(role) for name, role in roles.items() if role != NOT_A_SPEAKER},
            frozenset(name for name, role in roles.items() if role == NOT_A_SPEAKER),
            {field: value for field, value in chosen("about").items() if field in ABOUT},
        )
    except ValueError as error:
        raise RecountError("The form held a choice that it does not offer.") from error


Files = Annotated[dict[str, Incoming], Depends(_files)]

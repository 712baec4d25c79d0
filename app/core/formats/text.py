"""Bytes to text."""

from contextlib import suppress

from charset_normalizer import from_bytes

from app.core.transcript import Language
from app.errors import RecountError


def decode(data: bytes, language: Language) -> str:
    # The library can rank Windows-1252 above valid UTF-8, as for short rows with a "−" in them.
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    # Left to choose among all encodings, the library garbles short Windows files.
    code_page = "cp1250" if language is Language.CZECH else "cp1252"
    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", code_page], threshold=1.0).best()
    if best is None or "\0" in str(best):
        raise RecountError("it is not text in UTF-8, UTF-16 or a Windows encoding")
    return str(best)

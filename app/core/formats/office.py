"""What Word and Excel files share: they are zip archives."""

import io
import zipfile

from app.core.formats.reading import MAX_UNPACKED_BYTES
from app.errors import RecountError


def open_archive(data: bytes, kind: str) -> io.BytesIO:
    """Check that the bytes are an archive that unpacks to a sane size."""
    try:
        size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise unreadable(kind) from error
    if size > MAX_UNPACKED_BYTES:
        raise RecountError(f"it unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB")
    return io.BytesIO(data)


def unreadable(kind: str) -> RecountError:
    return RecountError(f"it is damaged, protected by a password, or not really {kind} file")

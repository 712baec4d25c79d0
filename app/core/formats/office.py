"""What Word and Excel files share: they are zip archives."""

import io
import zipfile

from app.core.formats.reading import MAX_UNPACKED_BYTES
from app.errors import RecountError


def open_archive(data: bytes, kind: str) -> zipfile.ZipFile:
    """Check that the bytes are an archive that unpacks to a sane size."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise unreadable(kind) from error
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise RecountError(f"it unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB")
    return archive


def unreadable(kind: str) -> RecountError:
    return RecountError(f"it is damaged, protected by a password, or not really {kind} file")

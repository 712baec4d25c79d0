"""The coding screen's modules as one script. Fetched one by one, they slow its opening."""

import hashlib
import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

from app.paths import STATIC

_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile("^export ", re.MULTILINE)


@cache
def script() -> str:
    """Join the modules, each after those that it imports. Their top-level names must differ."""
    imports: dict[Path, list[Path]] = {}
    waiting = [STATIC / "js/coding/screen.js"]
    for path in waiting:
        names = _IMPORT.findall(path.read_text("utf-8"))
        imports[path] = [(path.parent / name).resolve() for name in names]
        waiting += [other for other in imports[path] if other not in waiting]
    sources = (path.read_text("utf-8") for path in TopologicalSorter(imports).static_order())
    return _EXPORT.sub("", _IMPORT.sub("", "\n".join(sources)))


@cache
def address() -> str:
    """It changes with the script, so browsers may keep that for good."""
    return f"/static/screen-{hashlib.sha256(script().encode()).hexdigest()[:12]}.js"

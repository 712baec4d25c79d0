"""Keep `Past` and `past`, or `p07` and `P07`, from splitting one participant's totals."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from app.core.transcript import Narrative


class Spellings:
    """One spelling for each name: the one in use already, or else a file's commonest."""

    def __init__(self, in_use: Mapping[str, Iterable[str]]) -> None:
        """Take the fields to treat, each with its names so far."""
        self._chosen = {
            field: {plain(name): name for name in names} for field, names in in_use.items()
        }

    def unify(self, narratives: Sequence[Narrative]) -> list[str]:
        """Respell one file's names, and give notes that say so."""
        changes: dict[str, str] = {}
        for field, chosen in self._chosen.items():
            uses = Counter(getattr(narrative, field) for narrative in narratives)
            spelt = respell(uses, chosen, plain)
            changes |= {old: new for old, new in spelt.items() if old != new}
            for narrative in narratives:
                setattr(narrative, field, spelt[getattr(narrative, field)])
        return notes_on(changes)


def respell(
    uses: Counter[str], chosen: dict[str, str], key: Callable[[str], str]
) -> dict[str, str]:
    """Give each name the spelling chosen for its key. The commonest is added where none is."""
    return {name: chosen.setdefault(key(name), name) for name, _ in uses.most_common()}


def notes_on(spelt: Mapping[str, str]) -> list[str]:
    return [f"“{old}” is read as “{new}”." for old, new in spelt.items() if old != new][:10]


def plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().removesuffix(".")

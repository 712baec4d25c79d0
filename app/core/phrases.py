"""What a search phrase matches."""

import re

_ALIKE = ("'’‘ʼ`´", '"“”„«»', "-‐‑–−")


def pattern(phrase: str) -> str:
    """Give a regular expression that Python and PostgreSQL read alike.

    It spells out both cases of each letter, since the database's locale may know only ASCII's.
    """
    return r"\s+".join("".join(map(_either, word)) for word in phrase.split())


def _either(character: str) -> str:
    forms = next((alike for alike in _ALIKE if character in alike), character)
    cases = {
        case for form in forms for case in (form, form.lower(), form.upper()) if len(case) == 1
    }
    return f"[{''.join(map(re.escape, sorted(cases)))}]"

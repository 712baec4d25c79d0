"""Find, install and load spaCy pipelines."""

from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from app.core.transcript import Language
from app.errors import RecountError
from app.runtime import conda
from app.settings import Settings

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline

_DEFAULTS = {Language.ENGLISH: "en_core_web_sm", Language.GERMAN: "de_core_news_sm"}
_SERIES = "3.8"


def locate(language: Language) -> str | None:
    """Give the language's pipeline as a package name or folder, installing it if need be."""
    settings = Settings()
    chosen: str | None = getattr(settings, f"pipeline_{language}")
    if chosen or language not in _DEFAULTS:
        return chosen
    name = _DEFAULTS[language]
    if find_spec(name):
        return name
    folder = settings.folder("pipelines") / f"{name}-{_SERIES}"
    conda.unpack(f"spacy-model-{name} {_SERIES}.*", folder)
    return str(next(folder.rglob("config.cfg")).parent)


@cache
def load(language: Language, name: str | None = None) -> "Pipeline":
    """Load a pipeline. A language that has none is cut at punctuation alone."""
    import spacy

    name = name or locate(language)
    try:
        pipeline = (
            spacy.load(name, exclude=["ner", "lemmatizer"]) if name else spacy.blank(language)
        )
    except (OSError, ValueError) as error:
        raise RecountError(f"“{name}” is no installed spaCy pipeline or folder of one.") from error
    if pipeline.lang != language:
        raise RecountError(f"The pipeline “{name}” is for “{pipeline.lang}”, not “{language}”.")
    if not {"parser", "senter", "sentencizer"} & set(pipeline.pipe_names):
        pipeline.add_pipe("sentencizer")
    return pipeline

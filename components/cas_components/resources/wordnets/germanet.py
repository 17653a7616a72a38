"""Reads GermaNet's directory of XML files with germanetpy."""

from contextlib import redirect_stderr, redirect_stdout
from importlib.util import find_spec
from io import StringIO
from pathlib import Path

lazy from germanetpy.germanet import Germanet
lazy from germanetpy.lexunit import LexRel, Lexunit
lazy from germanetpy.synset import Synset as GermanetSynset

from cas_components.resources.wordnets.synsets import Synset, check_format_language, normalize_lemma
from cas_pipeline.errors import MissingExtraError, UserError

_WORD_CLASSES = frozendict(nomen="n", verben="v", adj="a")
_ROOT_ID = "s51001"


def read_germanet(directory: Path, language: str) -> dict[str, Synset]:
    check_format_language(language, "germanet", directory)
    return {
        key: _convert_synset(synset) for key, synset in _load_germanet(directory).synsets.items() if key != _ROOT_ID
    }


def _load_germanet(directory: Path) -> Germanet:
    if not find_spec("germanetpy"):
        raise MissingExtraError("Reading GermaNet", "germanetpy", "wordnets")
    # germanetpy draws progress bars. On malformed XML, it prints the file name and exits with status 0.
    with redirect_stdout(StringIO()) as output, redirect_stderr(StringIO()):
        try:
            return Germanet(str(directory), add_ilirecords=False, add_wiktionary=False)
        except SystemExit:
            cause = output.getvalue().strip().removesuffix(" . Aborting...") + ": it is not well-formed XML"
        except (KeyError, AssertionError, ValueError, AttributeError) as error:
            cause = f"missing or unknown element {error}"
    message = t"GermaNet cannot be read ({cause}). Bind the complete directory of one release."
    raise UserError(message, directory, code="malformed-wordnet")


def _convert_synset(synset: GermanetSynset) -> Synset:
    antonyms = {
        (lemma, antonym)
        for unit in synset.lexunits
        for other in unit.relations[LexRel.has_antonym] | unit.incoming_relations[LexRel.has_antonym]
        for lemma in _get_lemmas(unit)
        for antonym in _get_lemmas(other)
    }
    return Synset(
        lemmas=sorted({lemma for unit in synset.lexunits for lemma in _get_lemmas(unit)}),
        classes=_WORD_CLASSES[synset.word_category.name],
        hypernyms=sorted(parent.id for parent in synset.direct_hypernyms),
        antonyms=sorted(antonyms),
    )


def _get_lemmas(unit: Lexunit) -> list[str]:
    """An artificial unit only connects the hierarchy, and is not a word."""
    return [] if unit.artificial else [normalize_lemma(form) for form in unit.get_all_orthforms() if form]

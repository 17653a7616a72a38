"""The base class of languages: conventions, data files and non-answers. Its mixins have the other rules."""

import gzip
import json
import re
import sys
from collections.abc import Collection, Mapping, Sequence
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, NamedTuple, cast
lazy from importlib import metadata, resources

lazy import spacy
lazy from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY
lazy from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from cas_components.lang.clause_rules import ClauseRules
from cas_components.lang.number_rules import NumberRules
from cas_components.lang.word_rules import WordRules
from cas_pipeline import languages
from cas_pipeline.errors import UserError
from cas_pipeline.text import collapse_repeats
lazy from cas_components.lang.lexicon import Lexicon, read_toml

_LEXICON_FILES = ("grammar.toml", "opposites.toml", "quantities.toml")


class WordListData(NamedTuple):
    counts: Mapping[str, int]
    version: str
    lemmas: Mapping[str, str]


class Language(WordRules, NumberRules, ClauseRules):
    """A language without rules, and the base class of those with rules.

    A subclass sets the attributes, keeps its word lists beside its module, and overrides the methods for which the
    word lists are not sufficient. Unless stated otherwise, words are passed in the form of `normalize_word`.
    `cas_pipeline.languages.Language` documents the attributes that the framework uses.

    Args:
        code: The language code.

    Raises:
        UserError: If the class is not a subclass and spaCy does not support `code`.

    Example:
        >>> get_language("de").parse_number("zwölf")
        Decimal('12')
    """

    name = ""
    has_rules = False
    has_default_parser = True
    capitalizes_nouns = False
    encodings: Sequence[str] = ("cp1252", "mac-roman")
    short_date_format = "yyyy-mm-dd"
    date_separator = "/"
    month_names: Sequence[str] = (
        "January", "February", "March", "April", "May", "June",
        "July", "August", "September", "October", "November", "December",
    )  # fmt: skip
    weekday_names: Sequence[str] = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
    boolean_names = ("false", "true")
    disjunction = "or"

    spacy_model: str | None = None
    """The name of the default spaCy model."""
    entailment_model: str | None = None
    """The name of a model to prefer to the multilingual one."""
    pos_tagset: Literal["stts", "penn", "universal"] = "universal"
    wordnet_formats: Sequence[str] = ()
    """The wordnet formats that exist only for this language."""
    mythes_marker: bytes | None = None
    """How a MyThes thesaurus in this language marks a hypernym."""
    uses_latin_script = True
    """If true, an answer that is mostly in another script counts as foreign."""
    max_heap_function_word_percent = 10
    """An answer with a higher percentage of function words is not a keyword heap."""
    ignorance_languages: Sequence[str] = ()
    """The languages whose phrases for 'I don't know' are recognized; by default only this one."""

    def __init__(self, code: str) -> None:
        self.code = code
        if type(self) is Language and code:
            if not _is_spacy_language(code):
                language, choices = code, ", ".join(languages.get_language_codes())
                raise UserError(
                    t"The language {language!r} is unknown. Choose from: {choices}, or the code of another language "
                    t"that spaCy supports, such as fr.",
                    code="unknown-language",
                )
            vars(self).update(read_toml("cas_components.lang", "languages.toml").get(code, {"name": code}))

    # Data and resources

    def read_data(self, file_name: str) -> Mapping[str, object]:
        """Return the contents of a TOML file in the package of this language; empty if there is no such file."""
        package = sys.modules[type(self).__module__].__package__
        return read_toml(package, file_name) if package else {}

    @cached_property
    def lexicon(self) -> Lexicon:  # type: ignore[override]  # The mixins declare it as an attribute.
        return Lexicon.model_validate({k: v for name in _LEXICON_FILES for k, v in self.read_data(name).items()})

    @cached_property
    def ontology_templates(self) -> Mapping[str, str]:
        return frozendict({key: str(template) for key, template in self.read_data("ontology.toml").items()})

    def create_spacy_pipeline(self) -> spacy.Language | None:
        """Return a pipeline to use in place of `spacy_model`."""
        return None

    def load_word_list(self) -> WordListData | None:
        """Return the default word list. simplemma has more words, and pyspellchecker has their counts."""
        file = resources.files("spellchecker") / "resources" / f"{self.code}.json.gz"
        if not file.is_file():
            return None
        version = ", ".join(f"{package} {metadata.version(package)}" for package in ("pyspellchecker", "simplemma"))
        lemmas = LOW_MEMORY_DICTIONARY_FACTORY.get_dictionary(self.code) if self.code in SUPPORTED_LANGUAGES else {}
        return WordListData(json.loads(gzip.decompress(file.read_bytes())), version, lemmas)

    # Non-answers

    def replaces_interrogative(self, answer: Collection[str], question: Collection[str], tags: Collection[str]) -> bool:
        """Test whether an answer with the universal `tags` fills the place of an interrogative that stays in situ.

        Here and in `expresses_ignorance`, words have no accents or apostrophes.
        """
        return False

    def expresses_ignorance(self, answer: Sequence[str], question: Collection[str]) -> bool:
        """Test whether `answer` says 'I don't know', and otherwise has only fillers and words of `question`."""
        pattern, fillers = _compile_ignorance_pattern(*self.ignorance_languages or [self.code])
        remainder, match_count = pattern.subn("", collapse_repeats(" ".join(answer)))
        if not match_count:
            return False
        remaining_forms = set(remainder.split()) - fillers
        remaining = [word for word in answer if collapse_repeats(word) in remaining_forms]
        # 'Lena does not know' is a statement about Lena.
        return all(word in question for word in remaining) and answer[0] not in remaining


def get_language(code: str) -> Language:
    """Return `cas_pipeline.languages.get_language(code)`, typed with the rules that engines use."""
    return cast(Language, languages.get_language(code))


@cache
def _compile_ignorance_pattern(*codes: str) -> tuple[re.Pattern[str], frozenset[str]]:
    lexicons = [get_language(code).lexicon for code in codes]
    alternatives = "|".join(lexicon.ignorance_pattern.pattern for lexicon in lexicons)
    fillers = frozenset(word for lexicon in lexicons for word in lexicon.ignorance_fillers)
    return re.compile(rf"\b(?:{alternatives})\b"), fillers


def _is_spacy_language(code: str) -> bool:
    """Test for the package `spacy.lang.<code>` without importing spaCy, which takes a second."""
    spec = find_spec("spacy")
    directories = spec.submodule_search_locations or [] if spec and re.fullmatch("[a-z]{2,3}", code) else []
    return any(Path(directory, "lang", code).is_dir() for directory in directories)

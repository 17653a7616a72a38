"""Rewrites a date or time in any language as canonical tokens: "Am 9. Nov. 1989" becomes "9 month11 1989"."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from pydantic import BaseModel
lazy from babel import Locale, UnknownLocaleError

from cas_components.lang import Language
from cas_components.linguistics.quantities.frames import is_frame_word, is_negation
from cas_pipeline.text import lowercase, normalize_typography, strip_accents

MAX_PHRASE_LENGTH = 3
_TOKEN = re.compile(
    r"""
    \d{1,4} ([./-])\ ? \d{1,2} \1\ ? (?:\d{4}|\d{1,2}) (?![\d:])   # 9.11.1989, 1989-11-09
    | \d{1,2} : \d\d (?: :\d\d )? (?!\d)                           # 8:30
    | \d{1,2} [./] (?:\d{4}|\d{1,2}\.?) (?![\d:])                  # 8.30, 9.11., 11/1989
    | \d+ (?: (?:st|nd|rd|th|ten?)\b )?
    | [^\W\d_]+
    | [^\s.,'()!"]
    """,
    re.VERBOSE,
)
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN_NUMERALS = frozendict({"x" * (value // 10) + _ROMAN_UNITS[value % 10]: str(value) for value in range(1, 22)})


class DateWords(BaseModel, extra="forbid", frozen=True, defer_build=True):
    """The contents of dates.toml. In all its strings, "|" separates alternatives."""

    date_cues: str = ""
    """Phrases of a question that asks for a date."""
    name_cues: str = ""
    """Words with which a question asks for a month or a weekday."""
    time_cues: str = ""
    form_cues: str = ""
    """Phrases of a question that asks for a notation, so that an equal value may be wrong."""
    wording_cues: str = ""
    """Phrases of a spelling or translation task, which is not of this kind."""
    suffix_pattern: str = ""
    """The inflection that any word may have, without accents."""
    words: dict[str, str] = {}
    """The phrases for each canonical token. A `filler` is dropped, and `other` makes a text unreadable."""
    spoken_times: dict[str, tuple[int, int]] = {}
    """For a template of canonical tokens, the minutes to add to {hour}, and the sign of {minutes}."""


class CanonicalText(NamedTuple):
    tokens: tuple[str, ...]
    unknown_word_count: int


def split_tokens(text: str) -> list[str]:
    """Return the numbers, words and symbols of `text`, in lower case and without accents."""
    return [match[0] for match in _TOKEN.finditer(strip_accents(lowercase(normalize_typography(text))))]


class DateVocabulary:
    """The words of one language. Names of months and weekdays and the order of a date's fields come from Babel."""

    def __init__(self, language: Language) -> None:
        self.language, self.data = language, DateWords.model_validate(language.read_data("dates.toml"))
        self._suffix = re.compile(self.data.suffix_pattern)

    def may_contain_date(self, text: str) -> bool:
        """Test for a digit or a characteristic word, without loading Babel."""
        return bool(self._anchor_pattern.search(strip_accents(lowercase(text))))

    def has_cue(self, text: str, cues: str) -> bool:
        words = f" {' '.join(token for token in split_tokens(text) if token != '-')} "
        return any(f" {' '.join(split_tokens(cue))} " in words for cue in cues.split("|") if cue)

    def canonicalize_text(self, text: str, context: str) -> CanonicalText:
        """Rewrite `text`. Frame words and words of `context` are dropped; unknown ones are counted."""
        tokens, unknown_word_count = [], 0
        for token, canonical in self._translate_tokens(split_tokens(text)):
            if canonical is None and is_negation(token, self.language):
                tokens.append("other")
            elif canonical is None:
                unknown_word_count += not is_frame_word(token, context, self.language)
            elif canonical != "filler":
                tokens.append(canonical)
        return CanonicalText(tuple(tokens), unknown_word_count)

    @cached_property
    def has_month_first(self) -> bool:
        """Whether 7/4 may be July 4. It may then also be April 7, since English has both conventions."""
        return self._locale.date_formats["short"].pattern.startswith("M")

    def _translate_tokens(self, tokens: Sequence[str]) -> Iterator[tuple[str, str | None]]:
        index = 0
        while index < len(tokens):
            length, canonical = self._match_phrase(tokens, index)
            yield tokens[index], canonical
            index += length

    def _match_phrase(self, tokens: Sequence[str], index: int) -> tuple[int, str | None]:
        """Return the length and the canonical token of the longest phrase at `index`."""
        token, follows_number = tokens[index], index > 0 and tokens[index - 1][-1].isdigit()
        if token[0].isdigit():
            return 1, re.sub(r"[a-z ]", "", token)
        for length in range(min(MAX_PHRASE_LENGTH, len(tokens) - index), 0, -1):
            phrase = tokens[index : index + length]
            if phrase[0].isalpha() and phrase[-1].isalpha() and (canonical := self._look_up("".join(phrase))):
                return length, canonical if canonical != "decade" or follows_number else "filler"
        if not token.isalpha():
            return 1, token
        if token in _ROMAN_NUMERALS:
            return 1, _ROMAN_NUMERALS[token]
        value = self.language.parse_number(token)
        return 1, None if value is None else str(value)

    def _look_up(self, phrase: str) -> str | None:
        phrase = phrase.replace("-", "")
        for end in range(len(phrase), 1, -1):
            canonical, suffix = self._phrases.get(phrase[:end]), phrase[end:]
            # An abbreviated name has no suffix: "min" is no form of "Mi".
            is_abbreviation = end <= 3 and canonical and canonical.startswith(("weekday", "month"))
            if canonical and (not suffix or (self._suffix.fullmatch(suffix) and not is_abbreviation)):
                return canonical
        return self._phrases.get(phrase)

    @cached_property
    def _locale(self) -> Locale:
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(self.language.code)
        return Locale("en")

    @cached_property
    def _phrases(self) -> Mapping[str, str]:
        """The canonical token for each phrase, which is written without spaces. Later entries win."""
        entries = [(self.language.spell_number(value), str(value)) for value in range(60)]
        entries += [(self.language.spell_number(value, is_ordinal=True), str(value)) for value in range(1, 32)]
        for width in ("abbreviated", "wide"):
            entries += [(name, f"weekday{index}") for index, name in self._locale.days["format"][width].items()]
            entries += [(name, f"month{index}") for index, name in self._locale.months["format"][width].items()]
        entries += [(phrase, token) for token, phrases in self.data.words.items() for phrase in phrases.split("|")]
        return {"".join(split_tokens(phrase)).replace("-", ""): token for phrase, token in entries}

    @cached_property
    def _anchor_pattern(self) -> re.Pattern[str]:
        tokens = ("clock", "hours", "century", "noon", "midnight", "half", "quarter", "weekday5")
        phrases = [phrase for token in tokens for phrase in self.data.words.get(token, "").split("|") if phrase[3:]]
        names = (*self.language.month_names, *self.language.weekday_names, *phrases)
        return re.compile(rf"\d|\b(?:{'|'.join(re.escape(strip_accents(lowercase(name))) for name in names)})")


get_vocabulary = cache(DateVocabulary)

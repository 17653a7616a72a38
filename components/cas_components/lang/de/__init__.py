"""German."""

import re
from collections.abc import Sequence
from itertools import product

from cas_components.lang.wh_fronting import WhFrontingLanguage
from cas_components.lang.word_rules import WordCounts, memoize
from cas_pipeline.text import strip_accents
lazy from cas_components.lang.words import Word
lazy from cas_pipeline.pos_tags import VERB_TAGS

_LETTER_BY_DIGRAPH = frozendict(ae="ä", oe="ö", ue="ü", ss="ß")
_LINKING_ELEMENTS = ("", "s", "es", "n", "en")
_RARE_LINKING_ELEMENTS = ("ns", "e", "er")


class German(WhFrontingLanguage):
    name = "German"
    has_rules = True
    capitalizes_nouns = True
    decimal_mark = ","
    short_date_format = "dd.mm.yyyy"
    date_separator = "."
    month_names = (
        "Januar", "Februar", "März", "April", "Mai", "Juni",
        "Juli", "August", "September", "Oktober", "November", "Dezember",
    )  # fmt: skip
    weekday_names = ("Montag", "Dienstag", "Mittwoch", "Donnerstag", "Freitag", "Samstag", "Sonntag")
    boolean_names = ("falsch", "wahr")
    disjunction = "oder"

    spacy_model = "de_core_news_md"
    pos_tagset = "stts"
    wordnet_formats = ("germanet",)
    mythes_marker = b"(Oberbegriff)"
    uses_text2num = True
    is_verb_second = True
    has_numeral_article = True
    ignorance_languages = ("de", "en")

    @memoize
    def stem(self, word: str) -> str:
        return re.sub(r"(?<=\w{3})(ern|ens|en|er|es|em|e|n|s)$", "", strip_accents(word))

    def get_compound_modifiers(self, prefix: str) -> list[str]:
        """Remove a linking element (Arbeit-s-), or restore a dropped suffix (Schul-e, Wasch-en)."""
        links = (*_LINKING_ELEMENTS, *_RARE_LINKING_ELEMENTS)
        unlinked = [prefix.removesuffix(link) for link in links if prefix.endswith(link)]
        return unlinked + ([prefix + "e", prefix + "en"] if len(prefix) > 3 else [])

    @memoize
    def is_well_formed(self, word: str, wordlist: WordCounts) -> bool:
        """Compounds are well formed too, which covers the longer prefixes, since those are words."""
        return super().is_well_formed(word, wordlist) or any(
            self._is_compound_part(word[index:], wordlist) and self._is_compound_modifier(word[:index], wordlist)
            for index in range(2, len(word) - 1)
        )

    def _is_compound_modifier(self, prefix: str, wordlist: WordCounts) -> bool:
        """Test for a word or compound with its linking element (Arbeit-s-), or a verb stem (Lade-, Fahr-)."""
        words = [prefix.removesuffix(link) for link in _LINKING_ELEMENTS if prefix.endswith(link)]
        verbs = [prefix + "en", prefix + "n"] if len(prefix) >= 3 else []
        if any(self._is_compound_part(word, wordlist) for word in words + verbs):
            return True
        return any(self.is_well_formed(word, wordlist) for word in words)

    def _is_compound_part(self, part: str, wordlist: WordCounts) -> bool:
        """Short parts must be common, since almost any short string is a rare word."""
        is_common = len(part) >= 3 and wordlist.count(part) > 0
        return is_common or part in self.lexicon.short_nouns or (len(part) >= 5 and part in wordlist)

    def find_respellings(self, word: str) -> dict[str, bool]:
        """Resolve ae, oe, ue and ss, and reform ß. A change of ß is ambiguous: Flosse and Floße are both words."""
        segments = re.split("(ae|oe|ue|ss)", word, maxsplit=5)
        choices = [{segment, _LETTER_BY_DIGRAPH.get(segment, segment)} for segment in segments]
        spellings = sorted({*map("".join, product(*choices)), word.replace("ß", "ss")} - {word})
        return {spelling: spelling.count("ß") == word.count("ß") for spelling in spellings}

    def _get_numeral(self, word: str) -> str:
        return word.replace("oe", "ö").replace("ue", "ü")

    def _get_ordinal(self, word: str) -> str:
        """Return 'dritte' for 'drittens' and 'drittel'."""
        return re.sub(r"(?<=te)(ns|l[ns]?)$", "", self._get_numeral(word))

    def negate_predicate(self, predicate: str) -> str:
        words = predicate.split()
        words.insert(2 if words[1:2] == ["sich"] else 1, "nicht")
        return " ".join(words)

    def find_particle_verbs(self, words: Sequence[Word]) -> dict[Word, str]:
        """Return 'zunehmen' for the particle of 'nimmt ... zu'."""
        verbs, lemma = {}, ""
        for word in words:
            if word.pos == "VERB":
                lemma = word.lemma
            elif lemma and word.token.pos and word.token.pos.PosValue == "PTKVZ":
                verbs[word] = word.form + lemma
        return verbs

    def _classify_imperative(self, words: Sequence[Word], has_mark: bool) -> str | None:
        """'Nennen Sie ...?' with a question mark is a yes/no question."""
        return None if has_mark and words[0].form.endswith("en") else super()._classify_imperative(words, has_mark)

    def _is_polar_question(self, words: Sequence[Word], has_mark: bool, is_first_clause: bool) -> bool:
        first = words[0]
        if first.form in self.lexicon.auxiliaries:
            return is_first_clause or has_mark
        # 'Lies den Text' and 'Lesen Sie den Text' are imperatives.
        is_polite = len(words) > 1 and words[1].form == "sie" and first.form.endswith("n")
        is_indicative = first.form.endswith(("t", "te", "n")) and not is_polite
        return first.pos in VERB_TAGS and (has_mark or (is_first_clause and is_indicative))

    def _is_main_clause(self, words: Sequence[Word], form: str) -> bool:
        return words[-1].pos not in VERB_TAGS and any(word.pos in VERB_TAGS for word in words)

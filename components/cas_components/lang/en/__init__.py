"""English."""

import re
from collections.abc import Sequence

from cas_components.lang.wh_fronting import WhFrontingLanguage
from cas_components.lang.word_rules import memoize
from cas_pipeline.text import strip_accents
lazy from cas_components.lang.words import Word

_AMERICAN_SPELLINGS = (
    (r"(?<=\w{3})our", "or"),
    (r"(?<=\w{3}[iy])s(?=(e[drs]?|ers|ing|ations?|able)$)", "z"),
    (r"(?<=[tb])re(?=s?$|[b-df-h]\w\w)", "er"),
    (r"(?<=\w{2}[ae])ll(?=(ed|ing|ers?)$)", "l"),
    (r"(?<=log)ue(?=s?$)", ""),
    (r"(?<=fen|cen)ce(?=s?$)", "se"),
    (r"[ao]e(?=\w\w)", "e"),
    (r"sulph", "sulf"),
)
_MISTYPED_CONTRACTION = re.compile(r"\w+n[\"^`´‘ʼ′]t")
_PREDICATE_AUXILIARIES = frozenset({"is", "are", "was", "were", "can", "will", "must", "may", "does"})


class English(WhFrontingLanguage):
    name = "English"
    has_rules = True

    spacy_model = "en_core_web_md"
    entailment_model = "cross-encoder/nli-deberta-v3-xsmall"
    pos_tagset = "penn"
    mythes_marker = b"(generic term)"
    uses_text2num = True
    ignorance_languages = ("de", "en")

    @memoize
    def stem(self, word: str) -> str:
        """Remove a plural -s, and before it -er, -ern, -(e)n or a silent e."""
        return re.sub(r"(?<=\w{3})(ern|er|en|e|n)?s?$", "", strip_accents(word), count=1)

    def are_spelling_variants(self, first: str, second: str) -> bool:
        return _get_spelling_key(first) == _get_spelling_key(second)

    def is_digit_list(self, tokens: Sequence[str]) -> bool:
        return len(tokens) > 1 and tokens[1] in (",", "and") and bool(re.fullmatch(r"\d,\d", tokens[0]))

    def parse_number_phrase(self, tokens: Sequence[str], value: float) -> tuple[int, float] | None:
        """Read 'half a' before a unit, and 'two and a half'."""
        if tokens[0] == "half" and tokens[1] in self.lexicon.indefinite_articles and tokens[2] in self.lexicon.units:
            return 2, value
        return (4, value + 0.5) if tuple(tokens[1:4]) == ("and", "a", "half") else None

    def classify_negation_cue(self, word: Word) -> str | None:
        return "explicit" if _MISTYPED_CONTRACTION.fullmatch(word.form) else super().classify_negation_cue(word)

    def negate_predicate(self, predicate: str) -> str:
        verb, *rest = predicate.split()
        negated_verb = f"{verb} not" if verb in _PREDICATE_AUXILIARIES else f"does not {self.lemmatize(verb)}"
        return " ".join([negated_verb, *rest])

    def is_elliptical_answer(self, clause: Sequence[Word]) -> bool:
        words = [word for word in clause if word.form not in self.lexicon.negations]
        return len(words) == 2 and words[0].pos == "PRON" and words[1].form in self.lexicon.auxiliaries

    def _classify_interrogative(self, words: Sequence[Word]) -> str | None:
        first, second = words[0].form, words[1].form if len(words) > 1 else ""
        if (first, second) == ("how", "come"):
            return "why"
        # 'When the switch is open, ...' states a condition.
        is_condition = first == "when" and second not in ("", "and", "reason", *self.lexicon.auxiliaries)
        return None if is_condition else super()._classify_interrogative(words)

    def _get_in_situ_form(self, word: Word) -> str | None:
        return None if word.form == "when" else super()._get_in_situ_form(word)

    def _skip_instruction(self, words: list[Word]) -> list[Word]:
        """The 'if' of 'Decide if ...' introduces no condition."""
        is_instruction = len(words) > 1 and words[0].form in self.lexicon.imperatives and words[1].form == "if"
        return words[1:] if is_instruction else words


def _get_spelling_key(word: str) -> str:
    """Return one key for the British and the American spelling. It need not be a word."""
    for pattern, replacement in _AMERICAN_SPELLINGS:
        word = re.sub(pattern, replacement, word)
    return word

from collections.abc import Sequence

from cas_components.lang import Language, get_language
from cas_components.lang.words import Subquestion, Word, get_tokens, remove_punctuation
from cas_components.linguistics.words import WordReader
from cas_pipeline.cas import Cas, FSArray
from cas_pipeline.engine import Engine, Writes
from cas_pipeline.layers.focus import Alternative, QuestionPart, QuestionType


class QuestionTyper(Engine):
    """Classifies the question as one of ten forms or the fallback (Rudzewitz 2015, section 5).

    It also marks each subquestion and the alternatives that it offers. In a language without rules, every question has
    the fallback form.
    """

    words = WordReader("question")
    types = Writes(QuestionType, view="question")
    parts = Writes(QuestionPart, view="question")
    alternatives = Writes(Alternative, view="question")

    def process(self, cas: Cas) -> None:
        language = get_language(cas.language)
        parts = language.parse_question(self.words(cas))
        self.types.add(cas, QuestionType(0, len(self.types.text(cas)), _combine_forms(parts)))
        for part in parts:
            self.parts.add(cas, QuestionPart(part.words[0].token.begin, part.words[-1].token.end, part.form))
            for option in part.options:
                keywords = FSArray(get_tokens(_select_keywords(option, part.options, language)))
                self.alternatives.add(cas, Alternative(option[0].token.begin, option[-1].token.end, keywords))


def _combine_forms(subquestions: Sequence[Subquestion]) -> str:
    """'Why? Explain your answer.' counts as one question."""
    forms = [subquestion.form for subquestion in subquestions]
    return "other" if not forms else forms[0] if len(forms) == 1 or set(forms) == {"why"} else "several"


def _select_keywords(option: Sequence[Word], options: Sequence[Sequence[Word]], language: Language) -> list[Word]:
    """Return the content words that not all `options` share, or else such function words, as in 'before or after'."""
    shared_lemmas = set.intersection(*({word.lemma for word in other} for other in options))
    words = [
        word
        for word in remove_punctuation(option)
        if word.lemma not in shared_lemmas and word.form not in language.lexicon.comparison_words
    ]
    content_words = [word for word in words if word.is_content or (word is option[-1] and word.pos != "PRON")]
    return content_words or [word for word in words if word.pos != "DET"] or words or list(option)

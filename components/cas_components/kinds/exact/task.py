"""Reads from the text of a question what kind of wording it asks for."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from cas_components.kinds.exact.rules import ExactRules, list_instruction_rules, load_rules
from cas_components.kinds.exact.tokens import Tokens, fold_case, is_word, select_words, split_words, tokenize
from cas_components.lang import Language, get_language
from cas_components.linguistics.question_topics import GAP, Topic, find_topics, normalize_question
from cas_pipeline.text import lowercase

MAX_GAP_NEIGHBORS = 4
MAX_MISSING_LETTERS = 4

_PARENTHESIS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_SLASH_CHOICES = re.compile(r"[\w']+(?: ?/ ?[\w']+)+")


@dataclass(frozen=True)
class Task:
    """A question, with its gaps replaced by `GAP`."""

    text: str
    language: Language
    topics: frozenset[Topic]

    @property
    def rules(self) -> ExactRules:
        return load_rules(self.language)

    def has_topic(self, *topics: Topic) -> bool:
        return not self.topics.isdisjoint(topics)

    @cached_property
    def tokens(self) -> Tokens:
        return tokenize(self.text)

    @cached_property
    def words(self) -> Tokens:
        return fold_case(select_words(self.tokens))

    @cached_property
    def gap_count(self) -> int:
        return self.text.count(GAP)

    @cached_property
    def segments(self) -> tuple[Tokens, ...]:
        """The lower-case words before, between and after the gaps, without the cues in parentheses."""
        return tuple(map(split_words, _PARENTHESIS.sub(_keep_gaps, self.text).split(GAP)))

    @cached_property
    def cue_words(self) -> Tokens:
        """The words in parentheses, as in "She ___ (go) home"."""
        return split_words(" ".join(_PARENTHESIS.findall(self.text)))

    @cached_property
    def choices(self) -> list[set[Tokens]]:
        """The groups of words among which the question lets the student choose."""
        lists = [*_PARENTHESIS.findall(self.text), *_SLASH_CHOICES.findall(self.text), *re.split("[:.?]", self.text)]
        separator = rf"[/,;|]| {self.language.disjunction} "
        groups = [set(map(split_words, re.split(separator, text))) for text in lists if GAP not in text]
        return [group for group in groups if len(group) > 1]

    @cached_property
    def source_words(self) -> Tokens:
        """The words to translate or transform: those in quotation marks, or else those after the last colon."""
        quoted = " ".join(self.tokens).split('"')[1::2]
        return split_words(quoted[-1] if quoted else self.text.rpartition(":")[2])

    @cached_property
    def gap_affixes(self) -> tuple[str, str]:
        """The letters directly before and after the only gap, as in "rec___ve"."""
        if self.gap_count != 1:
            return "", ""
        before, _, after = self.text.partition(GAP)
        return re.split(r"[^\w']", before)[-1], re.split(r"\W", after)[0]

    def normalize_word(self, text: str) -> str:
        """Return "receive" for the letters "ei" in the gap "rec___ve", and "ba-na-na" for the syllables "ba/na/na"."""
        if self.has_topic(Topic.SYLLABLES):
            return re.sub(r"[ /|·.-]+", "-", text.rstrip("."))
        prefix, suffix = self.gap_affixes
        letters = text.strip("-. ")
        is_part = letters.isalpha() and len(letters) <= MAX_MISSING_LETTERS and len(letters) <= len(prefix + suffix) + 1
        is_whole = lowercase(letters).startswith(lowercase(prefix)) and letters.endswith(suffix)
        is_whole &= len(letters) > len(prefix + suffix)
        return prefix + letters + suffix if (prefix or suffix) and is_part and not is_whole else text

    def offers_choice(self, first: Tokens, second: Tokens) -> bool:
        """Test whether the question lets the student choose between two different wordings."""
        return first != second and any({first, second} <= group for group in self.choices)

    def has_single_source_word(self) -> bool:
        """Test whether the source is one word, possibly after an article or the marker of an infinitive."""
        words, all_rules = self.source_words, list_instruction_rules(self.language)
        return len(words) == 1 or (len(words) == 2 and any(words[0] in {*r.articles, *r.form_words} for r in all_rules))

    def list_gap_neighbors(self) -> Tokens:
        """Return the words near the first gap, without those of the instruction."""
        if not self.gap_count:
            return ()
        before = re.split("[:.?!]", self.text.partition(GAP)[0])[-1]
        return split_words(before)[-MAX_GAP_NEIGHBORS:] + self.segments[1][:MAX_GAP_NEIGHBORS]

    def starts_with_gap(self) -> bool:
        """Test whether the first gap starts a sentence."""
        return self.gap_count > 0 and not any(map(is_word, self.tokens[: self.tokens.index(GAP)][-1:]))

    def has_cue(self, pattern: re.Pattern[str]) -> bool:
        """Test whether `pattern` occurs in the lower-case question."""
        return bool(pattern.search(lowercase(self.text)))

    def names_person(self, pronoun: str) -> bool:
        """Test whether the question names the grammatical person of the lower-case `pronoun`."""
        patterns = self.rules.person_patterns.items()
        return any(pronoun in pronouns.split() and self.has_cue(pattern) for pronouns, pattern in patterns)

    def list_named_languages(self) -> list[str]:
        """Return the codes of the languages that the question names."""
        text = lowercase(self.text)
        return [code for code, name in self.rules.language_names.items() if re.search(rf"\b(?:{name})", text)]

    def list_answer_languages(self) -> list[Language]:
        """Return the languages in which the answer may be written, the most probable first."""
        text, names, named = lowercase(self.text), self.rules.language_names, self.list_named_languages()
        targets = [code for code in named if re.search(self.rules.target_language_template.format(names[code]), text)]
        if targets and self.has_topic(Topic.TRANSLATION):
            return [get_language(targets[0])]
        codes = (*named, self.language.code, *self.rules.taught_languages)
        return [get_language(code) for code in dict.fromkeys(codes)]


@lru_cache(maxsize=4096)
def read_task(question: str, language: Language) -> Task:
    """Return the task of `question`, as written."""
    text, topics = normalize_question(question), find_topics(question, language)
    # Only a spelling task has a gap like that in "rec_ive"; elsewhere it is an identifier.
    return Task(text.replace("_", GAP) if Topic.SPELLING in topics else text, language, topics)


def _keep_gaps(parenthesis: re.Match[str]) -> str:
    return parenthesis[1] if GAP in parenthesis[1] else " "

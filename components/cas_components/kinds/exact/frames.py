"""Removes the words that an answer repeats from the question around the wording that is asked for."""

import re
from collections.abc import Set

from cas_components.kinds.exact.task import Task
from cas_components.kinds.exact.tokens import Tokens, count_common_prefix, fold_case, is_word, select_words
from cas_pipeline.text import lowercase

MIN_FRAME_WORD_LENGTH = 4

_GLOSS = re.compile(r"(?<=\S) \(([^\W\d_]{4,})\)$")
_FRAME_END_MARKS = frozenset(":=>→-")


def list_gap_contents(tokens: Tokens, before: Tokens, after: Tokens) -> list[Tokens]:
    """Return what `tokens` may put into a gap between the words `before` and `after`, the shortest first.

    The list always ends with `tokens`. The other items lack words that continue the sentence around the gap.
    """
    indices = [index for index, token in enumerate(tokens) if is_word(token)]
    words = fold_case(select_words(tokens))
    starts = [count for count in range(1, len(words)) if words[:count] == before[-count:]]
    ends = [count for count in range(1, len(words)) if words[-count:] == after[:count]]
    contents = [
        tokens[indices[start] : indices[-end - 1] + 1]
        for start in (0, *starts)
        for end in (0, *ends)
        if 0 < start + end < len(words)
    ]
    return [*sorted(contents, key=len), tokens]


def strip_question_frame(tokens: Tokens, task: Task) -> Tokens:
    """Return "mice" for "The plural of mouse is mice", "Answer: mice" and "mouse - mice"; otherwise `tokens`."""
    folded, allowed = (
        fold_case(tokens),
        {*task.words, *task.rules.articles, *task.rules.copulas, *task.rules.frame_words},
    )
    end = 0
    for index, token in enumerate(folded[:-1]):
        if is_word(token) and token not in allowed:
            break
        has_subject = not task.rules.subject_pronouns.issuperset(folded[:index]) or "'" in token
        if has_subject and (token in _FRAME_END_MARKS or token in task.rules.copulas):
            end = index + 1
    return tokens[end:] if select_words(tokens[end:]) else tokens


def strip_term_frame(answer: str, term: str, task: Task, option_words: Set[str] = frozenset()) -> str:
    """Return "K" for "The symbol is K", "K (kalium)" and "K'dir". `term` is the key."""
    text = task.rules.answer_suffix.sub("", answer.removesuffix(".") or answer)
    if not option_words and (gloss := _GLOSS.search(text)) and _is_gloss(lowercase(gloss[1]), term, task):
        text = text[: gloss.start()]
    rules, choices = task.rules, {words[0] for group in task.choices for words in group if len(words) == 1}
    frame = {*rules.frame_words, *rules.copulas, *rules.articles}
    frame |= {word for word in task.words if len(word) >= MIN_FRAME_WORD_LENGTH and word not in choices}
    frame -= task.language.lexicon.negations | option_words
    if lowercase(term) in frame:
        return answer
    parts = text.split()
    while len(parts) > 1 and (_is_frame_word(parts[0], frame) or (parts[0] == "=" != text[0] and term.isalpha())):
        del parts[0]
    while len(parts) > 1 and _is_frame_word(parts[-1], frame):
        del parts[-1]
    return " ".join(parts) or answer


def _is_gloss(word: str, term: str, task: Task) -> bool:
    """Test whether `word` explains `term` and does not retract it. A name of a symbol usually shares its initial."""
    if task.rules.hedge_pattern.search(word) or word in task.rules.false_words | task.language.lexicon.negations:
        return False
    is_name = word[0] == lowercase(term[:1]) or word in lowercase(task.text) or word in task.language.lexicon.units
    return is_name or not term.isalpha()


def _is_frame_word(word: str, frame: Set[str]) -> bool:
    """A short word with a capital may be a symbol, such as A or In."""
    return lowercase(word).rstrip(":") in frame and (word.islower() or len(word) > 2)


def split_sentence(tokens: Tokens, task: Task) -> list[str] | None:
    """Return the content of each gap, if `tokens` are the sentence of the question with its gaps filled."""
    words = select_words(tokens)
    folded, (first, *inner, last) = fold_case(words), task.segments
    start = max((count for count in range(1, len(words)) if folded[:count] == first[-count:]), default=0)
    contents = []
    for segment in inner:
        candidates = range(start + 1, len(words))
        end = next((i for i in candidates if segment and count_common_prefix(folded[i:], segment) == len(segment)), 0)
        if not end:
            return None
        contents.append(" ".join(words[start:end]))
        start = end + len(segment)
    if start >= len(words):
        return None
    return [*contents, " ".join(list_gap_contents(words[start:], (), last)[0])]


def split_enumeration(text: str, count: int, and_word: str) -> list[str] | None:
    """Return the `count` items of `text`, however they are numbered or separated; None if it has another number."""
    numbering = r"(?:^|(?<=[\s,;]))\(?(?:\d[.):]|[a-h]\)|\d ?-) ?(?!\d)"
    for separator in (numbering, ";", ",", r" - |\.{3}|-?>|\|", rf"[,;]| {and_word or '&'} ", " / ", "/", " ", "-"):
        items = [item for part in re.split(separator, text) if (item := part.strip(" ,;"))]
        if len(items) == count and not (separator == " " and re.search("[,;]", text)):
            return items
    return None

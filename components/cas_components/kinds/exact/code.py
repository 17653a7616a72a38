"""Keys that are source code, or the output of a program. They are compared as tokens and never run."""

import re
from dataclasses import dataclass

from cas_components.kinds.base import Outcome
from cas_components.kinds.exact.frames import strip_term_frame
from cas_components.kinds.exact.task import Task
from cas_components.kinds.exact.tokens import Tokens, contains_sequence, count_common_prefix, fold_case
from cas_components.linguistics.question_topics import Topic

_OPERATOR = re.compile(r"[=!]==|[-+*/%<>=!]=|\+\+|--|\*\*|//|&&|\|\||<>|<<|>>|[-+*/%<>=!&|^#]")
_BINARY_EXPRESSION = re.compile(rf"\w ?({_OPERATOR.pattern}) ?\w")
_TOKEN = re.compile(rf"""(?:"[^"]*"|'[^']*')|(?<= )--?[a-zA-Z]+|\w+|{_OPERATOR.pattern}|\S""")
_CODE_SYNTAX = re.compile(r"\w[(\[]|[=<>{}#$%&|*_\\]|;$|\+\+|//|\w\.\w|(?:^| )--?[a-z]|^\W+$|^\[.*\]$|^git ")
_UNMISTAKABLE_CODE = re.compile(r"\w{3}\((?:\)|[\"'])|^</?\w+[^<>]*>|[=!]=(?!>)|^SELECT .+ FROM |\w\+\+;?$(?<!C\+\+)")
_CASE_INSENSITIVE_CODE = re.compile(r"(?i)^(?:select|insert|update|delete|create|drop|alter) |^</?\w|^=|^#[\da-f]+$")
_CASE_INSENSITIVE_LANGUAGE = re.compile(r"(?i)\b(?:sql|html|css|excel|pascal|basic|powershell|windows)")
_FREE_QUOTES_LANGUAGE = re.compile(r"(?i)\b(?:python|javascript|html|css)")
_NAMED_LANGUAGE = re.compile(r"(?i)\b(?:python|java|sql|php|bash|linux|git\b|c\+\+|c#)")
_IDENTIFIER = re.compile(r"[a-zA-Z_]\w*|[A-Z]+ [A-Z]+")
_TAG = re.compile(r"<(\w+) ?/?>(?:[^<>]*</\1>)?")
_EQUIVALENT_TERMS = [
    set(group.split())
    for group in (
        *("!= <> !==", "== ===", "& &&", "| ||", "<b> <strong>", "<i> <em>", "<s> <del> <strike>", "<u> <ins>"),
        *("<ul> <ol> <li>", "ls dir", "cat less more", "let var const", "for while", "del remove pop", "float double"),
    )
]
"""Operators, tags and keywords that may answer the same question."""
_BRACKETS = frozenset("()[]{}")


@dataclass(frozen=True)
class CodeKey:
    text: str
    task: Task

    def compare_answer(self, answer: str) -> Outcome | None:
        tokens, expected = self._tokenize_code(answer), self._tokenize_code(self.text)
        if expected in (tokens, self._tokenize_code(answer.removesuffix("."))):
            return Outcome(1.0)
        if self._tokenize_code(term := strip_term_frame(answer, self.text, self.task)) == expected:
            return Outcome(1.0)
        if outcome := self._compare_term(answer if _BINARY_EXPRESSION.fullmatch(answer) else term):
            return outcome
        if _strip_decoration(self._tokenize_code(term)) == _strip_decoration(expected):
            lacks_quotes = not any(token[0] in "\"'" for token in tokens) and self.text.endswith(('")', "')"))
            return Outcome(float(not lacks_quotes), "other quotation marks or terminator", is_decided=False)
        if fold_case(tokens) == fold_case(expected):
            # Phones capitalize the first letter, and teachers differ in whether they accept that.
            return Outcome(0.0, "other case", is_decided=len(expected) > 1 or answer != self.text.capitalize())
        if _differ_in_one_operator(tokens, expected):
            return Outcome(0.0, "other operator or brackets")
        if _differ_in_integers(tokens, expected):
            return Outcome(0.0, "other number")
        if self.task.has_topic(Topic.OUTPUT) and _is_other_output(tokens, expected):
            return Outcome(0.0, "other output")
        return Outcome(0.5 * contains_sequence(tokens, expected), "other code", is_decided=False)

    def _compare_term(self, term: str) -> Outcome | None:
        """Judge the answer if the key is one tag, operator or identifier, and the answer is one too."""
        key = self.text.removesuffix("()")
        if tag := _TAG.fullmatch(key):
            match = _TAG.fullmatch(term)
            key, term = f"<{tag[1].lower()}>", f"<{match[1].lower()}>" if match else ""
        elif _OPERATOR.fullmatch(key):
            match = _BINARY_EXPRESSION.fullmatch(term)
            term = match[1] if match else term.strip("\"'")
            term = term if _OPERATOR.fullmatch(term) else ""
        elif (
            _IDENTIFIER.fullmatch(key)
            and self.task.has_topic(Topic.IDENTIFIER)
            and not self.task.has_topic(Topic.OUTPUT)
        ):
            term = re.sub(r"\(\w*\)$", "", term.strip("\"'"))
            is_related = count_common_prefix(term.lower(), key.lower()) >= min(4, len(key), len(term))
            is_other = _IDENTIFIER.fullmatch(term) and not is_related and _NAMED_LANGUAGE.search(self.task.text)
            term = term if term == key or is_other else ""
        else:
            return None
        if term == key or any({term.lower(), key.lower()} <= group for group in _EQUIVALENT_TERMS):
            return Outcome(1.0) if term == key else Outcome(0.5, "similar code", is_decided=False)
        return Outcome(0.0, "other code") if term else None

    def _tokenize_code(self, code: str) -> Tokens:
        """Return the tokens of `code`, without the differences that its programming language ignores."""
        tokens = _TOKEN.findall(code)
        if _CASE_INSENSITIVE_CODE.search(self.text) or _CASE_INSENSITIVE_LANGUAGE.search(self.task.text):
            tokens = [token if token[0] in "\"'" else token.lower() for token in _TOKEN.findall(code.rstrip(";"))]
        if _FREE_QUOTES_LANGUAGE.search(self.task.text):
            tokens = [f'"{token[1:-1]}"' if token[0] == "'" and len(token) > 1 else token for token in tokens]
        return tuple(tokens)


def parse_code_key(key: str, task: Task) -> CodeKey | None:
    """Return `key` as code, if the question is about programming or the key can be nothing else."""
    if not _UNMISTAKABLE_CODE.search(key) and not task.has_topic(Topic.CODE):
        return None
    is_prose = re.search(r"(?:\b[a-z]{2,},? ){4}", re.sub(r"\"[^\"]*\"|'[^']*'", "", key))
    if task.has_topic(Topic.OPEN_ANSWER) or re.fullmatch(r"-?[\d.,]+|O\(.*\)", key):
        return None
    if is_prose and not _CASE_INSENSITIVE_CODE.search(key):
        return None
    is_identifier = task.has_topic(Topic.IDENTIFIER) and (key.isupper() or (" " not in key and key.islower()))
    is_output = task.has_topic(Topic.OUTPUT) and key.count(" ") < 5 and not key.endswith(".")
    return CodeKey(key, task) if is_identifier or is_output or _CODE_SYNTAX.search(key) else None


def _strip_decoration(tokens: Tokens) -> str:
    """Join `tokens` without quotation marks, spaces, a tag's brackets, a final semicolon and empty parentheses."""
    return re.sub(r"[\"' ]|^<(?=\w)|(?<=\w)>$|(?:\(\))?;?$", "", "".join(tokens))


def _differ_in_one_operator(tokens: Tokens, expected: Tokens) -> bool:
    if len(tokens) != len(expected):
        return False
    pairs = [{token, other} for token, other in zip(tokens, expected, strict=True) if token != other]
    if all(pair <= _BRACKETS for pair in pairs):
        return True
    is_equivalent = any(pairs[0] <= group for group in _EQUIVALENT_TERMS)
    return len(pairs) == 1 and all(map(_OPERATOR.fullmatch, pairs[0])) and not is_equivalent


def _differ_in_integers(tokens: Tokens, expected: Tokens) -> bool:
    """Test whether exactly one integer differs, as in xs[0] and xs[-1]."""
    parts, expected_parts = (re.split(r"((?<![\w.])-?\d+)", "".join(sequence)) for sequence in (tokens, expected))
    if parts[::2] != expected_parts[::2]:
        return False
    return sum(part != other for part, other in zip(parts, expected_parts, strict=True)) == 1


def _is_other_output(tokens: Tokens, expected: Tokens) -> bool:
    """An answer with more tokens or other separators may describe the right output, and errors have many names."""
    words, expected_words = (re.findall(r"\w+", " ".join(sequence)) for sequence in (tokens, expected))
    is_error = re.search("(?i)error|exception|none|null", " ".join(expected))
    is_description = len(words) > len(expected_words) and any(map(str.isalpha, set(words) - set(expected_words)))
    return words != expected_words and not is_description and not is_error

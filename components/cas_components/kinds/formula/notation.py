"""Rewrites the spellings of a formula (Unicode, LaTeX, calculator style) into the one that the parsers accept."""

import re

from cas_components.kinds.formula.expression import NAMED_FUNCTIONS
from cas_pipeline.text import normalize_compatibility

type Rewrites = tuple[tuple[str, str], ...]
"""Pairs of a regular expression and its replacement."""

_GREEK_LETTERS = dict(
    alpha="α", beta="β", gamma="γ", delta="Δ", epsilon="ε", theta="θ", rho="ρ", sigma="σ", tau="τ", phi="φ", omega="ω",
    pi="π", **{"lambda": "λ"},
)  # fmt: skip
_NAMES = (
    {name: f" {name} " for name in NAMED_FUNCTIONS} | _GREEK_LETTERS | {"lg": " log ", "cosec": " csc ", "cbrt": "∛"}
)
_NAME = re.compile("|".join(sorted(_NAMES, key=len, reverse=True)), re.IGNORECASE | re.ASCII)
_LATEX_COMMANDS = frozendict(
    dict.fromkeys(("left", "right", "displaystyle", "mathrm", "mathbb", "text", "ce", "vec", "quad"), ""),
    **dict.fromkeys(("to", "rightarrow", "longrightarrow"), "→"),
    cdot="·", times="·", div="/", pm="±", le="≤", leq="≤", ge="≥", geq="≥", ne="≠", neq="≠", approx="≈", infty="∞",
    cup="∪", setminus="∖", mid="|", emptyset="∅", lor="∨", land="∧", rightleftharpoons="⇌", mu="μ", eta="η", nu="ν",
    varphi="φ", varepsilon="ε", **{"in": "∈"},
)  # fmt: skip
_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
"""Braces with up to two nested levels."""
_LATEX_REWRITES: Rewrites = (
    (r"\\[()\[\]]|\\[,;!]|\$", " "),
    (rf"\\(?:mathrm|mathbb|text|ce|vec){_GROUP}", r"\1"),
    *[(rf"\\[dt]?frac ?{_GROUP} ?{_GROUP}", r"((\1)/(\2))")] * 3,
    (rf"\\sqrt\[(\w)\]{_GROUP}", r"((\2)^(1/\1))"),
    (r"\\(\{.*)\\\}", r"\1}"),
)
_SIGNS = str.maketrans(
    dict.fromkeys("·×∙⋅•∗", "*")
    | {"÷": "/", "∕": "/", "⩽": "≤", "≦": "≤", "⩾": "≥", "≧": "≥", "∆": "Δ", "ϕ": "φ", "ϱ": "ρ", "ˆ": "^", "Ø": "∅"}
    | {"⟨": "(", "⟩": ")", "ℝ": "R", "𝕃": "L", "𝔻": "D", "𝕎": "W", "𝜋": "π", "∖": "\\", '"': "''", "\u20d7": ""}
)
_OPERATOR_REWRITES: Rewrites = (
    (r"\*\*", "^"),
    (r"(?<=[^\W\d]|[)}])\.(?=[\w(√])|(?<=\d)\.(?=[^\W\d]|[(√])| \. ", "*"),  # As in Turkish: "2.π.r".
    (r"(?<=\d) v (?=[a-z]\d? ?[=<>])", " ∨ "),
    (r"[,;]? \(?[cCk] ?∈ ?R\)?$|(?<=[\dπi]) rad$", ""),
    (r"^[a-z]\d?: ?(?=y ?=)", ""),  # The name of a line.
    (r"(?<=\d) [Il] (?=-?[\d.,]+\)$)", "|"),  # S(2 I 5)
    (r"<=|=<", "≤"),
    (r">=", "≥"),
    (r"=/=|<>|(?<= )!=|(?<=[a-z])!=(?! )", "≠"),
    (r"\+/-|(?<![\w)])(?<![\w)] )\+-|\+-(?= ?(?:√|sqrt))", "±"),
    (r"^f\^[({]?-1[)}]? ?\(x\) ?=", "y ="),  # An inverse function.
    (r"\b(?:infinity|inf|oo)\b", "∞"),
    (r"(?<![\d.,/^])(\d+) (\d+/\d+)", r"(\1+\2)"),  # A mixed number.
    (r"\bd([a-z]) ?/ ?dx\b", r"\1'"),
    (r"(?<=[^\W\d])_(\d+|[^\W\d_]+)", r"_{\1}"),
    (r"(?<=[^\W\d])_\((\w+)\)", r"_{\1}"),
    (r"(sin|cos|tan)\^(?:\(-1\)|\{-1\}|-1)", r"arc\1"),
)
_TIMES_LETTER = re.compile(r"(?<=[\w)}]) [xX] (?=[\w(√])(?!y\b)|(?<=[A-Z])x(?=[A-Z])")
_WORD = re.compile(r"(?=.*[aeiouy])[A-Za-z][a-z]{3,}|.*[À-ÖØ-öø-ſ].*")


def apply_rewrites(text: str, rewrites: Rewrites) -> str:
    for pattern, replacement in rewrites:
        text = re.sub(pattern, replacement, text)
    return text


def convert_latex(text: str) -> str:
    """Return `text` with Unicode signs in place of LaTeX commands. An unknown command keeps its backslash."""
    if not re.search(r"\\[a-zA-Z(\[}]|\$", text):
        return text
    text = apply_rewrites(text, _LATEX_REWRITES)
    return re.sub(r"\\([A-Za-z]+)", _convert_command, text).strip()


def _convert_command(match: re.Match[str]) -> str:
    return f" {match[1]}" if match[1].lower() in _NAMES else _LATEX_COMMANDS.get(match[1], match[0])


def convert_scripts(text: str) -> str:
    """Return `text` with "^(2)" for a superscript and "_{2}" for a subscript, in Unicode or HTML."""
    text = apply_rewrites(text, (("<sup>([^<]*)</sup>", r"^(\1)"), ("<sub>([^<]*)</sub>", r"_{\1}")))
    text = re.sub("[⁰¹²³⁴-ⁿⁱˣʸᵃᵇᵏᵐᵗ]+", lambda match: f"^({normalize_compatibility(match[0])})", text)
    text = re.sub("[₀-ₜᵢ]+", lambda match: f"_{{{normalize_compatibility(match[0])}}}", text)
    return text.replace("\N{MINUS SIGN}", "-")


def normalize_math(text: str) -> str:
    """Return `text` with one spelling for each operator, script and fraction."""
    text = convert_scripts(convert_latex(text)).translate(_SIGNS)
    text = re.sub(r"(\d*)([¼-¾⅐-⅞])", _convert_fraction_character, text)
    text = apply_rewrites(text, _OPERATOR_REWRITES)
    without_times = _TIMES_LETTER.sub(" * ", text)
    return text if "x" in without_times else without_times


def _convert_fraction_character(match: re.Match[str]) -> str:
    fraction = normalize_compatibility(match[2]).replace("\N{FRACTION SLASH}", "/")
    return f"({match[1]}+{fraction})" if match[1] else f"({fraction})"


def is_word(letters: str) -> bool:
    """Test whether `letters` is a word, rather than names and variables as in "mgh" or "xsinx"."""
    remainder = _NAME.sub("", letters)  # "tane" and "secs" are words, and "tanx" is not.
    has_long_remainder = remainder == letters or len(remainder) > 2 or remainder.endswith(tuple("eiosk"))
    return has_long_remainder and bool(_WORD.fullmatch(letters))


def contains_name(letters: str) -> bool:
    """Test whether `letters` spells a function or a Greek letter, possibly among variables."""
    return bool(_NAME.search(letters)) and not is_word(letters)


def mark_names(text: str) -> str:
    """Return `text` with words in quotes, spaces around function names, and Greek letters in place of their names."""
    text = re.sub(r"\b(log|Log)(?:_\{(\w+)\}|(\d+)(?= ?\())", r"\1‹\2\3›", text)
    text = re.sub(r"\|([^|]+)\|", r" abs(\1)", text)
    return re.sub(r"_\{\w+\}|[A-Za-zÀ-ÖØ-öø-ſ]+", _mark_letters, text)


def _mark_letters(match: re.Match[str]) -> str:
    if match[0].startswith("_"):
        return match[0]
    if is_word(match[0]):
        return f'"{match[0].lower()}"'
    # "PI" in "RPI" or "LN" in "LNA" are variables.
    if match[0].isupper() and match[0].lower() not in _NAMES:
        return match[0]
    return _NAME.sub(lambda name: _NAMES[name[0].lower()], match[0])


def split_outside_brackets(text: str, separator: str) -> list[str]:
    """Split `text` like `re.split` with the group `separator`, but not inside brackets, and strip the parts."""
    parts, start = [], 0
    for match in re.finditer(separator, text):
        prefix = text[start : match.start()]
        if sum(map(prefix.count, "([{")) == sum(map(prefix.count, ")]}")):
            parts += [prefix.strip(), match[0].strip()]
            start = match.end()
    return [*parts, text[start:].strip()]


_GROUPED_READING: Rewrites = (
    # "÷" divides by all of an implicit product. The slash stays in a coefficient: "1/2 x", "1/2mv^2", "1/2(a+b)".
    (r"/(?!\d+ )(?!(?<=\d/)\d+(?:\(|[^\W\d_](?:\^\(?\d\)?)?[^\W\d_]))", "÷"),
    (r"([e\d]\^|√)(-?(?:[\d.,]+[^\W\d_]{1,2}|[^\W\d_]{2}))(?![^\W\d_])", r"\1(\2)"),  # e^2x, √2x
)
_LENIENT_READINGS: tuple[Rewrites, ...] = (
    (("/", "÷"),),
    ((r"/([^-+=/]+)", r"/(\1)"),),  # a/b*c as a/(b*c)
    ((r"([^=/()]+[-+][^=/()]+)/([^=/()]+[-+][^=/()]+)$", r"(\1)/(\2)"),),  # a-b/c-d
    ((r"(?<=\^)-?\w+/\w+", r"(\g<0>)"),),  # x^1/2
    ((r"√([^(= ][^= ]*)", r"√(\1)"),),  # √x+1
    ((r"(sin|cos|tan|ln|log) ?([^(=^ ][^= ]*)", r"\1(\2)"),),  # sin x/2
    ((r"\blog\b", "ln"),),
    (("°", ""),),
    ((r"(?<=\d),(?=\d)", ", "),),
    ((r"(?<=\d),(?=\d)", "."),),
    ((r"(?<=\d)[,.](?=\d{3}(?!\d))", ""),),  # A thousands separator.
    ((r"\+ ?-", "±"),),
    ((r" x |(?<=\))x(?=[(\d])", "*"),),  # (x-3)x(x+3)
    ((r"(?<=\d) (?=-?\d*[a-z] ?[<>≤≥])", "; "),),  # 3x>15 x>5
    (("∧", "∨"),),  # x < 1 and x > 3
    (("∨(?=.*≠)", "∧"),),  # x ≠ 1 or x ≠ 3
)


def get_readings(text: str) -> list[str]:
    """Return the other readings of `text` in a fixed order. In the first, an implicit product binds tightest."""
    return [apply_rewrites(text, rewrites) for rewrites in (_GROUPED_READING, *_LENIENT_READINGS)]

"""The default rules for digits and number words. `linguistics.numbers` combines them into quantities."""

import re
from collections.abc import Sequence
from decimal import Decimal

lazy from num2words import CONVERTER_CLASSES, num2words
lazy from text_to_num import alpha2digit, text2num

from cas_components.lang.word_rules import memoize
lazy from cas_components.lang.lexicon import Lexicon

_DIGIT_ORDINAL = re.compile(r"\d+(\.|st|nd|rd|th|\.?-?s?te[mnrs]?)")


class NumberRules:
    """A mixin of `Language`."""

    code: str
    lexicon: Lexicon
    decimal_mark = "."
    uses_text2num = False
    has_numeral_article = False
    """Whether an indefinite article that stands alone means 1."""

    @memoize
    def parse_number(self, word: str) -> Decimal | None:
        """Return the value of digits or of a cardinal number word, as written."""
        word = word.strip().lower()
        if re.search(r"\d", word):
            return parse_digits(word, self.decimal_mark)
        try:
            return Decimal(text2num(self._get_numeral(word), self.code)) if self._may_be_numeral(word) else None
        except ValueError:
            return None

    @memoize
    def is_number_word(self, word: str) -> bool:
        """Test whether `word`, as written, is a cardinal or an ordinal in any inflection, in digits or letters."""
        word = word.strip().lower()
        if self.parse_number(word) is not None or _DIGIT_ORDINAL.fullmatch(word):
            return True
        if not self._may_be_numeral(word):
            return False
        return bool(_DIGIT_ORDINAL.fullmatch(alpha2digit(self._get_ordinal(word), self.code, 0).removesuffix("s")))

    def _may_be_numeral(self, word: str) -> bool:
        return self.uses_text2num and word not in self.lexicon.false_numerals and word.replace("-", "").isalpha()

    def _get_numeral(self, word: str) -> str:
        """Return the spelling of `word` that text2num expects."""
        return word

    def _get_ordinal(self, word: str) -> str:
        """Return the ordinal from which `word` may be derived."""
        return word

    def spell_number(self, value: int, is_ordinal: bool = False) -> str:
        """Return `value` in words, or in digits if num2words lacks the language."""
        return num2words(value, is_ordinal, self.code) if self.code in CONVERTER_CLASSES else str(value)

    def normalize_quantity_token(self, token: str) -> str:
        """Return `token`, as written, in the form under which number words and units are listed."""
        return token

    def strip_number_suffix(self, token: str) -> str:
        """Remove inflection from a token that contains a number."""
        return token

    def is_digit_list(self, tokens: Sequence[str]) -> bool:
        """Test whether the first token, such as '1,2', is a list rather than a decimal."""
        return False

    def parse_number_phrase(self, tokens: Sequence[str], value: float) -> tuple[int, float] | None:
        """Return the length and value of an idiom at the start of `tokens`, whose first has `value`.

        `tokens` is padded with empty strings.
        """
        return None


def parse_digits(word: str, decimal_mark: str) -> Decimal | None:
    """Return the value of `word`. The other decimal mark counts where it cannot group digits, as in German '1.5'."""
    word = word.replace("\N{MINUS SIGN}", "-")
    separator = f"[{'.' if decimal_mark == ',' else ','}'’ \N{NO-BREAK SPACE}\N{THIN SPACE}\N{NARROW NO-BREAK SPACE}]"
    if re.fullmatch(rf"[+-]?[1-9]\d{{0,2}}({separator}\d{{3}})+([{decimal_mark}]\d+)?", word):
        word = re.sub(separator, "", word)
    is_number = re.fullmatch(rf"[+-]?(\d+([.,]\d+)?|[{decimal_mark}]\d+)", word)
    return Decimal(word.replace(",", ".")) if is_number else None

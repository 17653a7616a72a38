"""Turkish lemmas, suffixes and number words. Arguments have Turkish letters; most patterns are in ASCII."""

import re
from functools import lru_cache

from cas_components.lang.tr.orthography import MAX_WORD_LENGTH, fold_to_ascii, load_counts, load_lemmas, restore_letters

NOUN_SUFFIX = re.compile(
    r"(l[ae]r)?(s?[iu]|[iu]?[mn]([iu]z)?)?([yn]?[iuae]|n?[dt][ae]n?(ki)?|n?[iu]n|y?l[ae])?([dt][iu]r(l[ae]r)?)?"
)
"""Number, possessor, case and copula."""
QUESTION_PARTICLE = re.compile(r"m[ıiuü](d[ıiuü]r(l[ae]r)?|y(d|m)[ıiuü]ş?\w{0,3}|s[ıiuü]n([ıiuü]z)?|y[ıiuü][mz])?")
_DERIVATIONAL_SUFFIX = re.compile(r"(l[iu][kg]?|s[iu]z|(y?[iu])?c[iu])+")
_AORIST = re.compile(r"\w{2,}[aeıiuü]r")
_NEGATIVE_SUFFIX = re.compile(
    r"m([iu]yor|[ae](z|d[iu](?!r)|m[iu]s|y[ae]c[ae][kg]|y[ae](n|bil|r[ae]k)|y[iu](p|nc[ae]|z$)|s[ae]|s[iu]n(l[ae]r)?$"
    r"|m[ae]|m$|d[ae]n$|ks[iu]z[iu]n))"
)
"""-ma with what follows it. Alone or before a noun suffix, it derives a noun instead: taşıma, taşıması."""

_ONES, _TENS = "bir|iki|uc|dort|bes|alti|yedi|sekiz|dokuz", "on|yirmi|otuz|kirk|elli|altmis|yetmis|seksen|doksan"
_NUMERAL_VALUES = frozendict(
    {word: n * step for step, words in ((1, _ONES), (10, _TENS)) for n, word in enumerate(words.split("|"), 1)}
    | {"sifir": 0, "yuz": 100, "bin": 1000, "milyon": 10**6, "milyar": 10**9}
)
_NUMERAL = re.compile("|".join(_NUMERAL_VALUES))
_BELOW_1000 = f"(?:(?:{_ONES})?yuz)?(?:{_TENS})?(?:{_ONES})?"
_CARDINAL = re.compile(f"sifir|(?:{_BELOW_1000}milyar)?(?:{_BELOW_1000}milyon)?(?:{_BELOW_1000}bin)?{_BELOW_1000}")
_NUMERAL_HOMOGRAPHS = ("ön", "uç")


@lru_cache(maxsize=200_000)
def lemmatize(word: str) -> str:
    """The lemma of a verb is its stem, as in Universal Dependencies. What precedes an apostrophe is unchanged."""
    if "'" in word[1:] or not word.isalpha() or len(word) > MAX_WORD_LENGTH:
        return word.partition("'")[0].removesuffix(".") or word
    dictionary_lemma = load_lemmas().get(word)
    if dictionary_lemma in (None, word) and (stem := find_negated_stem(word)):
        return load_lemmas().get(_build_infinitive(stem), stem)
    if (verb := find_aorist_lemma(word)) and not any(word + suffix in load_counts() for suffix in ("ları", "leri")):
        return verb
    lemma = dictionary_lemma or _lemmatize_unknown(word)
    # The dictionary reduces to the root, but renksiz (colorless) is not renk, nor alıcı (receiver) al.
    if word.startswith(lemma) and (derivation := _DERIVATIONAL_SUFFIX.match(fold_to_ascii(word), len(lemma))):
        return re.sub("ğ$", "k", word[: derivation.end()])
    return lemma


def _lemmatize_unknown(word: str) -> str:
    """Remove a noun suffix if that leaves a known word: ankarada, tcpnin."""
    stems = [word[:end] for end in range(len(word) - 1, 2, -1) if NOUN_SUFFIX.fullmatch(fold_to_ascii(word[end:]))]
    if known_stem := next(filter(load_lemmas().__contains__, map(restore_letters, stems)), None):
        return lemmatize(known_stem)
    return next((stem for stem in reversed(stems) if stem in load_counts() and word not in load_counts()), word)


def _build_infinitive(stem: str) -> str:
    return stem + ("mak" if re.search("[aıou][^eiöü]*$", stem) else "mek")


@lru_cache(maxsize=100_000)
def is_verb_stem(stem: str) -> bool:
    return len(stem) > 1 and _build_infinitive(stem) in load_lemmas()


def find_aorist_lemma(word: str) -> str | None:
    """Return the verb whose aorist `word` can be. The dictionary lists kaynar and gelir as other words."""
    for stem in (word[:-1], word[:-2]) if _AORIST.fullmatch(word) else ():
        if is_verb_stem(stem) and word + "ken" in load_counts():
            return load_lemmas()[_build_infinitive(stem)]
    return None


@lru_cache(maxsize=200_000)
def find_negated_stem(word: str) -> str | None:
    """Return the stem of a negative verb form: ilet for iletmez, iletmiyor, iletmeyen and iletemedi."""
    for match in _NEGATIVE_SUFFIX.finditer(fold_to_ascii(word)) if len(word) <= MAX_WORD_LENGTH else ():
        stem = word[: match.start()]
        without_ability = re.sub("y?[ae]$", "", stem)
        for candidate in (stem, without_ability, re.sub("d$", "t", without_ability)):
            if is_verb_stem(candidate):
                return candidate
    return None


def parse_cardinal(word: str) -> int | None:
    """Return the value of one word, in any spelling, which may join several: on, oniki, bindokuzyüz, yedidir."""
    letters = re.sub("[dt][iu]r$", "", fold_to_ascii(word))
    if not letters or not _CARDINAL.fullmatch(letters) or word.lower().startswith(_NUMERAL_HOMOGRAPHS):
        return None
    total = group = 0
    for value in map(_NUMERAL_VALUES.__getitem__, _NUMERAL.findall(letters)):
        if value >= 1000:
            total, group = total + (group or 1) * value, 0
        else:
            group = (group or 1) * value if value == 100 else group + value
    return total + group


def parse_ordinal(word: str) -> int | None:
    match = re.fullmatch(r"(\w+?)nc[iu](?:s[iu])?(?:d[iu]r)?", fold_to_ascii(word).replace("dord", "dort"))
    return (parse_cardinal(match[1]) or parse_cardinal(match[1][:-1])) if match else None

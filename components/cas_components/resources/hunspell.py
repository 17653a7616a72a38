"""Expands a Hunspell dictionary into all its word forms, which can then be searched by edit distance."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

lazy from spylls.hunspell import Dictionary
lazy from spylls.hunspell.data.aff import Aff, Prefix, Suffix

from cas_pipeline.errors import UserError


def is_hunspell(path: Path) -> bool:
    """Microsoft Word's plain lists end in .dic too, but Hunspell's begin with the number of entries."""
    with path.open("rb") as stream:
        has_count = stream.readline().removeprefix(codecs.BOM_UTF8).strip().isdigit()
    return path.suffix == ".aff" or (path.suffix == ".dic" and (has_count or path.with_suffix(".aff").is_file()))


def generate_forms(path: Path) -> Iterator[str]:
    """`path` is either file of the .dic and .aff pair. Compounds are not generated."""
    dictionary = _load_dictionary(path)
    rules = dictionary.aff
    excluding_flags = {rules.ONLYINCOMPOUND, rules.FORBIDDENWORD}
    forbidden_forms = {word.stem for word in dictionary.dic.words if rules.FORBIDDENWORD in word.flags}
    for word in dictionary.dic.words:
        if word.stem and excluding_flags.isdisjoint(word.flags):
            for form, flags in _apply_affixes(word.stem, word.flags, rules):
                is_word = rules.NEEDAFFIX not in flags and excluding_flags.isdisjoint(flags) and form == form.strip("-")
                if is_word and form not in forbidden_forms:
                    yield form


def _load_dictionary(path: Path) -> Dictionary:
    for file_name in (path.with_suffix(".dic").name, path.with_suffix(".aff").name):
        if not path.with_name(file_name).is_file():
            message = t"A Hunspell dictionary consists of two files. Put {file_name} into the same directory."
            raise UserError(message, path, code="incomplete-hunspell-dictionary")
    try:
        return Dictionary.from_files(str(path.absolute().with_suffix("")))
    except (ValueError, LookupError, TypeError, re.error) as error:
        message = t"The Hunspell dictionary is damaged ({error}). Bind an intact copy."
        raise UserError(message, path, code="damaged-hunspell-dictionary") from None


def _apply_affixes(stem: str, flags: set[str], rules: Aff) -> Iterator[tuple[str, set[str]]]:
    """Yield each form with the flags of its last affix. Hunspell allows one prefix and two suffixes."""
    yield stem, flags
    yield from ((form, prefix.flags) for form, prefix in _apply_prefixes(stem, flags, rules))
    for form, suffix in _apply_suffixes(stem, flags, rules):
        yield form, suffix.flags
        yield from ((extended, second.flags) for extended, second in _apply_suffixes(form, suffix.flags, rules))
        if suffix.crossproduct and rules.ONLYINCOMPOUND not in suffix.flags:
            prefixed = _apply_prefixes(form, flags | suffix.flags, rules)
            yield from ((extended, prefix.flags) for extended, prefix in prefixed if prefix.crossproduct)


def _apply_suffixes(stem: str, flags: set[str], rules: Aff) -> Iterator[tuple[str, Suffix]]:
    for flag in flags:
        for suffix in rules.SFX.get(flag, ()):
            if stem.endswith(suffix.strip) and suffix.cond_regexp.search(stem):
                yield stem.removesuffix(suffix.strip) + suffix.add, suffix


def _apply_prefixes(stem: str, flags: set[str], rules: Aff) -> Iterator[tuple[str, Prefix]]:
    for flag in flags:
        for prefix in rules.PFX.get(flag, ()):
            if stem.startswith(prefix.strip) and prefix.cond_regexp.search(stem):
                yield prefix.add + stem.removeprefix(prefix.strip), prefix

"""Electron configurations, such as 1s² 2s² 2p⁶ 3s¹ and [Ne] 3s¹."""

import re
from typing import NamedTuple

from cas_components.kinds.base import Outcome
from cas_pipeline.text import normalize_compatibility

_SUBSHELL = r"([1-7][spdf])(1[0-4]|\d)(?=[1-7][spdf]|$)"
_CORES = frozendict(He="1s2", Ne="[He]2s22p6", Ar="[Ne]3s23p6", Kr="[Ar]3d104s24p6", Xe="[Kr]4d105s25p6")


class Configuration(NamedTuple):
    has_core: bool
    subshells: tuple[tuple[str, str], ...]
    """The name and electron count of each occupied subshell, sorted, with the noble gas core expanded."""


def parse_configuration(text: str) -> Configuration | None:
    compact = re.sub(r"</?sup>|[ ,;^(){}]", "", normalize_compatibility(text))
    has_core = compact.startswith("[")
    while core := _CORES.get(compact[1:3]):
        compact = core + compact[4:]
    if not re.fullmatch(f"(?=1s)(?:{_SUBSHELL})+", compact):
        return None
    return Configuration(has_core, tuple(sorted(item for item in re.findall(_SUBSHELL, compact) if item[1] != "0")))


def compare_configurations(text: str, key: Configuration) -> Outcome | None:
    if not (answer := parse_configuration(text)):
        return None
    if answer.subshells != key.subshells:
        return Outcome(0.0, "other configuration")
    return Outcome(1.0) if answer == key else Outcome(1.0, "other abbreviation", is_decided=False)

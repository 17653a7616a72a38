"""The public CAS class, which adds serialization, copying and display to `BaseCas`."""

from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

import cassis
from cassis.cas import Sofa
from cassis.typesystem import TypeSystemMode

from cas_pipeline.cas.base import INITIAL_VIEW, BaseCas
from cas_pipeline.cas.formats.json_cas import write_json
from cas_pipeline.cas.formats.schema import get_schema
from cas_pipeline.cas.formats.xmi import parse_xmi, write_xmi
from cas_pipeline.cas.references import find_reachable, iter_features
from cas_pipeline.cas.structures import FeatureValue, Structure, get_type_name
from cas_pipeline.cas.typesystem import TypeSystem, describe_types, get_type_system
from cas_pipeline.io.files import write_file
lazy from cas_pipeline.cas.display.page import render_html_page


class Cas(BaseCas):
    """A `cassis.Cas` whose structures are instances of typed classes. It is also a handle on one of its views.

    Args:
        text: The text of the initial view.
        language: The language code of the document.
        typesystem: The type system. The default has the built-in types.

    Example:
        >>> cas = Cas("Die Kinder spielen", "de")
        >>> cas.add(Token(0, 3))
        >>> [token.text for token in cas.select(Token)]
        ['Die']
    """

    def to_xmi(self, path: str | PathLike[str] | None = None, pretty_print: bool = False) -> str | None:
        """Write XMI to `path`, or return it if `path` is None. Each structure is on one line in either mode."""
        return _write_or_decode(write_xmi(self), path)

    def to_json(
        self,
        path: str | PathLike[str] | None = None,
        pretty_print: bool = False,
        ensure_ascii: bool = False,
        type_system_mode: TypeSystemMode = TypeSystemMode.FULL,
    ) -> str | None:
        """Write JSON CAS to `path`, or return it if `path` is None. The options are those of cassis."""
        return _write_or_decode(write_json(self, type_system_mode, 2 if pretty_print else None, ensure_ascii), path)

    def deep_copy(self, copy_typesystem: bool = False) -> Cas:
        system = TypeSystem(describe_types(self.typesystem)) if copy_typesystem else self.typesystem
        return copy_cas(self, system).get_view(self.get_sofa().sofaID)

    def _repr_html_(self) -> str:
        return render_html_page(self, title=None)


def _write_or_decode(data: bytes, path: str | PathLike[str] | None) -> str | None:
    if path is None:
        return data.decode()
    write_file(Path(path), data)
    return None


def read_xmi(data: bytes, system: TypeSystem) -> Cas:
    """Read a CAS from XMI 1.0 or 1.1.

    Args:
        data: The XMI document, in the encoding that it declares.
        system: The type system. Types and features that it lacks are kept, and the writers output them again.

    Returns:
        The CAS, as a handle on its initial view.

    Raises:
        UserError: If `data` is not XMI, or a value does not fit its feature.

    Example:
        >>> read_xmi(write_xmi(cas), cas.typesystem)
    """
    return parse_xmi(data, partial(Cas, typesystem=system))


def copy_cas(source: cassis.Cas, system: TypeSystem | None = None) -> Cas:
    """Make a deep copy of a CAS.

    Args:
        source: Any cassis CAS.
        system: A type system that has the types of `source`. By default they are merged with the built-in types.

    Returns:
        A `Cas` that shares no structure with `source`.

    Example:
        >>> copy_cas(cassis.Cas(sofa_string="Ein Test"))
    """
    system = system or get_type_system(describe_types(source.typesystem))
    roots = [structure for view in source.views for structure in view.get_all_fs()]
    originals = find_reachable(roots + [sofa.sofaArray for sofa in source.sofas if sofa.sofaArray], source.typesystem)
    if isinstance(source, Cas) and any(_defines_unknown_content(system, original) for original in originals):
        return read_xmi(write_xmi(source), system)
    cas = Cas(typesystem=system)
    copies = {
        id(original): system.create(get_type_name(original), xmiID=xmi_id)
        for xmi_id, original in enumerate(originals, 1)
    }
    for original_sofa in source.sofas:
        sofa = (cas if original_sofa.sofaID == INITIAL_VIEW else cas.create_view(original_sofa.sofaID)).get_sofa()
        sofa.sofaString, sofa.mimeType = original_sofa.sofaString, original_sofa.mimeType
        sofa.sofaURI, sofa.sofaArray = original_sofa.sofaURI, copies.get(id(original_sofa.sofaArray))
    sofas = {sofa.sofaID: sofa for sofa in cas.sofas}

    def get_copy(value: object) -> FeatureValue:
        return sofas.get(value.sofaID) if isinstance(value, Sofa) else copies.get(id(value), value)

    for original in originals:
        structure = copies[id(original)]
        if getattr(original, "sofa", None) is not None:
            structure.sofa = get_copy(original.sofa)
        for name, value in iter_features(original, source.typesystem):
            if name == "_unknown":
                targets = {xmi_id: get_copy(target) for xmi_id, target in original._unknown.targets.items()}
                structure._unknown = replace(original._unknown, targets=targets)
            else:
                setattr(structure, name, list(map(get_copy, value)) if isinstance(value, list) else get_copy(value))
    for view in source.views:
        cas.get_view(view.sofa.sofaID).fill_index(map(get_copy, view.get_all_fs()))
    cas.reserve_ids(len(originals))
    return cas


def _defines_unknown_content(system: TypeSystem, structure: Structure) -> bool:
    if not (unknown := getattr(structure, "_unknown", None)):
        return False
    if unknown.type and system.contains_type(unknown.type, True):
        return True
    return any(key.lstrip("@#") in get_schema(system, get_type_name(structure)).features for key in unknown.values)

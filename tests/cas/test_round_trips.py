"""Random CASes over random type systems, with cassis and Apache UIMA as reference implementations."""

import warnings
from operator import attrgetter

import cassis
from cas_examples import COLLECTIONS, PLAIN_NAMES, XML_SAFE_TEXTS, dump_cas, generate_cases, read_json
from hypothesis import Phase, given, settings

from cas_pipeline.cas import Cas, TypeSystem, copy_cas, describe_types, read_xmi, save_cas, save_typesystem, write_xmi
from cas_pipeline.cas.formats.json_cas import JsonCasReader, write_json
from cas_pipeline.cas.type_xml import serialize_types


def round_trip_json(cas):
    reader = JsonCasReader(write_json(cas))
    return reader.fill_cas(Cas(typesystem=TypeSystem(reader.read_types())))


@settings(max_examples=100)
@given(generate_cases())
def test_xmi_and_copies_keep_everything(cas):
    expected, data = dump_cas(cas), write_xmi(cas)
    loaded = read_xmi(data, cas.typesystem)
    assert dump_cas(loaded) == dump_cas(cas) == expected
    assert write_xmi(loaded) == write_xmi(copy_cas(cas, cas.typesystem)) == data


@given(generate_cases())
def test_json_keeps_everything_and_embeds_its_types(cas):
    assert dump_cas(round_trip_json(cas)) == dump_cas(cas)


@given(generate_cases())
def test_a_reader_without_the_types_preserves_everything(cas):
    untyped = copy_cas(read_xmi(write_xmi(cas), TypeSystem()))
    assert dump_cas(read_xmi(write_xmi(untyped), cas.typesystem)) == dump_cas(cas)
    assert dump_cas(read_xmi(write_xmi(round_trip_json(untyped)), cas.typesystem)) == dump_cas(cas)


@given(generate_cases())
def test_a_json_reader_without_the_types_preserves_everything(cas):
    untyped = read_json(write_json(cas), TypeSystem())
    assert dump_cas(read_json(write_json(untyped), cas.typesystem)) == dump_cas(cas)


# cassis shifts unindexed annotations after an emoji, and fails on features with names like Python's.
@settings(phases=[Phase.generate])
@given(generate_cases(XML_SAFE_TEXTS, [name for name in COLLECTIONS if "Array" in name], PLAIN_NAMES))
def test_cassis_reads_our_xmi_and_vice_versa(cas):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        system = cassis.load_typesystem(serialize_types(describe_types(cas.typesystem)).decode())
    cassis_cas = cassis.load_cas_from_xmi(cas.to_xmi(), system)
    loaded = read_xmi(write_xmi(cas), cas.typesystem)
    get_id = attrgetter("xmiID")
    assert dump_cas(cassis_cas, get_id) == dump_cas(loaded, get_id)
    assert dump_cas(read_xmi(cassis_cas.to_xmi().encode(), cas.typesystem), get_id) == dump_cas(loaded, get_id)


def test_java_reads_our_xmi_and_finds_no_difference_after_json(uima_check, tmp_path):
    arguments = []

    @settings(max_examples=40)
    @given(generate_cases())
    def write_files(cas):
        files = [tmp_path / str(len(arguments)) / name for name in ("TypeSystem.xml", "direct.xmi", "by_json.xmi")]
        save_typesystem(cas.typesystem, files[0])
        save_cas(cas, files[1])
        save_cas(round_trip_json(cas), files[2])
        arguments.extend(files)

    write_files()
    assert uima_check("same", *arguments) == []

"""Time loading and storing XMI against cassis and warm Apache UIMA, and compare peak memory with cassis's."""

import argparse
import gc
import random
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import cassis

from cas_pipeline.cas import Cas, load_cas, read_xmi, save_cas, save_typesystem, write_xmi
from cas_pipeline.layers.dkpro import POS, Chunk, Dependency, Lemma, Sentence, Token

CASES = {"small": ([10, 17, 17], 100), "large": ([17_800], 1)}
"""The number of words in each view, and the number of runs in a round."""
ROUNDS = 5
IS_LINUX = sys.platform == "linux"
WORDS = ["der", "Wagen", "fährt", "über", "die", "Brücke", "und", "hält", "am", "Rathaus"]


def add_random_layers(view, count, rng):
    words = rng.choices(WORDS, k=count)
    view.sofa_string, tokens, begin = " ".join(words), [], 0
    for word in words:
        end = begin + len(word)
        lemma, pos = Lemma(begin, end, word.lower()), POS(begin, end, "NN", "NOUN")
        tokens.append(Token(begin, end, lemma, pos))
        view.add_all([lemma, pos, tokens[-1]])
        begin = end + 1
    for first in range(0, count, 10):
        sentence = tokens[first : first + 10]
        view.add(Sentence(sentence[0].begin, sentence[-1].end))
        view.add_all(
            Dependency(token.begin, token.end, rng.choice(sentence), token, "nk", "basic") for token in sentence
        )
        view.add_all(Chunk(token.begin, token.end, "NP") for token in sentence[::3])


def create_cas(sizes):
    cas, rng = Cas(language="de"), random.Random(0)
    for name, count in zip([None, "question", "target"], sizes, strict=False):
        add_random_layers(cas.create_view(name) if name else cas, count, rng)
    return cas


def get_serializers(path):
    """Map each library to its load and store functions. The type systems are read beforehand."""
    type_system = load_cas(path.with_name("empty.xmi")).typesystem
    cassis_type_system = cassis.load_typesystem(path.with_name("TypeSystem.xml"))
    data = path.read_bytes()
    text = data.decode()
    return {
        "ours": (lambda: read_xmi(data, type_system), write_xmi),
        "cassis": (lambda: cassis.load_cas_from_xmi(text, cassis_type_system), cassis.Cas.to_xmi),
    }


def time_round_trip(load, store, run_count):
    """Return the mean CPU seconds of loading and of storing, excluding the other library's garbage collection."""
    gc.collect()
    load_seconds, start = 0.0, time.process_time()
    for _ in range(run_count):
        before = time.process_time()
        cas = load()
        load_seconds += time.process_time() - before
        store(cas)
        del cas
    return load_seconds / run_count, (time.process_time() - start - load_seconds) / run_count


def time_libraries(path, run_count):
    """Return median milliseconds. The libraries alternate, so that load on the machine affects both equally."""
    libraries = get_serializers(path)
    rounds = [
        {name: time_round_trip(*functions, run_count) for name, functions in libraries.items()} for _ in range(ROUNDS)
    ]
    return {name: [1000 * median(timings[name][part] for timings in rounds) for part in (0, 1)] for name in libraries}


def read_memory_megabytes(field):
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def print_memory(library, path):
    """Print the peak MB that loading and storing add to the process, including libxml2. Requires Linux."""
    load, store = get_serializers(path)[library]
    gc.collect()
    Path("/proc/self/clear_refs").write_text("5")
    before = read_memory_megabytes("VmRSS")
    store(load())
    print(read_memory_megabytes("VmHWM") - before)


def read_command_number(*command):
    return float(subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout)


def compare_libraries(directory, name, uima_check):
    sizes, run_count = CASES[name]
    cas, path = create_cas(sizes), directory / f"{name}.xmi"
    save_cas(cas, path)
    print(f"{sum(len(view.get_all_fs()) for view in cas.views):,} annotations in {len(sizes)} view(s)")
    del cas
    times = time_libraries(path, run_count)
    for library, (load, store) in times.items():
        memory = (
            f", {read_command_number(sys.executable, __file__, '--memory', library, path):.1f} MB" if IS_LINUX else ""
        )
        print(f"  {library:7}load {load:.2f} ms, store {store:.2f} ms{memory}")
    total_milliseconds = sum(times["ours"])
    print(f"  cassis takes {sum(times['cassis']) / total_milliseconds:.1f} times as long")
    if uima_check.exists():
        java_milliseconds = read_command_number(uima_check, "time", directory / "TypeSystem.xml", path, 40 * run_count)
        print(
            f"  warm Apache UIMA takes {java_milliseconds:.2f} ms, "
            f"and cas-pipeline {total_milliseconds / java_milliseconds:.1f} times as long"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--uima-check", type=Path, default=Path(__file__).parents[2] / "shared/tools/uima-check")
    parser.add_argument("--memory", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.memory:
        print_memory(arguments.memory[0], Path(arguments.memory[1]))
        return
    with TemporaryDirectory() as directory:
        save_typesystem((), Path(directory, "TypeSystem.xml"))
        save_cas(Cas(), Path(directory, "empty.xmi"))
        for name in CASES:
            compare_libraries(Path(directory), name, arguments.uima_check)


if __name__ == "__main__":
    main()

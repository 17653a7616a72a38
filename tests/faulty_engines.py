"""Engines that fail, hang or crash on request, and a descriptor for them."""

import os
import signal
import time
from pathlib import Path

from toy_engines import Count, Splitter

from cas_pipeline.descriptor import pipeline_descriptor
from cas_pipeline.engine import CasConsumer, CasMultiplier, CollectionReader, Engine, Pipeline, Resource, Uses, Writes


class OffsetResource(Resource):
    """A file that holds a number."""

    @classmethod
    def open(cls, language, location):
        offset = cls()
        offset.version = Path(location).read_text() if location else "0"
        return offset


class FaultyEngine(Engine):
    """Raises, crashes or hangs if the text has that word, and logs each text that it finishes."""

    counts = Writes(Count)
    offset = Uses(OffsetResource)

    log_file: str = ""
    """A file to append to."""
    delay_seconds: float = 0.0
    """Seconds per document."""

    def process(self, cas):
        text = cas.sofa_string
        if "raise" in text:
            raise ValueError("requested failure")
        if "crash" in text:
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(600 if "hang" in text else self.delay_seconds)
        self.counts.add(cas, Count(len(text) + int(self.offset(cas.language).version)))
        if self.log_file:
            with Path(self.log_file).open("a") as stream:
                stream.write(f"{os.getpid()} {text}\n")


class TextListReader(CollectionReader):
    """Reads the documents from its parameter."""

    texts: tuple[str, ...] = ()
    """The documents."""

    def read(self):
        return ((f"../{number}", text) for number, text in enumerate(self.texts))


class BarSplitter(CasMultiplier):
    """Splits the text at each vertical bar."""

    def multiply(self, cas):
        return [self.new_cas(cas, part) for part in cas.sofa_string.split("|")]


class TextListWriter(CasConsumer):
    """Writes all texts into a file."""

    file: str = ""
    """The file."""
    _texts: list[str] = []

    def process(self, cas):
        self._texts.append(cas.sofa_string)

    def collection_complete(self):
        Path(self.file).write_text(" ".join(self._texts))


def write_descriptor(directory, **parameters):
    """Also link the engine modules beside the descriptor, like a user's own modules."""
    for name in ("toy_engines.py", "faulty_engines.py"):
        if not (directory / name).exists():
            (directory / name).symlink_to(Path(__file__).with_name(name))
    (directory / "faulty.xml").write_bytes(pipeline_descriptor(Pipeline([Splitter(), FaultyEngine(**parameters)])))
    return directory / "faulty.xml"


def write_texts(directory, texts):
    directory.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(texts):
        (directory / f"{number:04}.txt").write_text(text)
    return directory


def read_files(directory):
    files = (file for file in directory.rglob("*") if file.is_file() and ".cas-pipeline" not in file.parts)
    return {file.relative_to(directory).as_posix(): file.read_bytes() for file in files}

"""The base class of file readers, and the file or directory that they receive."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

from lxml import etree

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.readers.sheets import TableOptions
from cas_pipeline.io.decoding import read_xml
from cas_pipeline.io.tables.grid import SourceFile


@dataclass(frozen=True)
class AnswerSource(SourceFile):
    """A file or directory that may hold answers, with the options of `read_answers`."""

    four_labels: bool = False
    disputed: bool = False
    table_options: TableOptions = TableOptions()

    def __truediv__(self, name: str) -> Self:
        return replace(self, path=self.path / name)

    @cached_property
    def xml(self) -> etree._Element:
        self.check_size()
        return read_xml(self.path)

    @property
    def root_tag(self) -> str:
        """Empty unless the file is XML. Malformed XML is an error, so that no file of a corpus is skipped silently."""
        has_xml_suffix = self.path.suffix.lower() == ".xml" and self.path.is_file()
        is_xml = has_xml_suffix or self.head_text.startswith(("<?xml", "<question", "<CAMCorpus"))
        return str(self.xml.tag) if is_xml else ""

    def format_location(self, element: etree._Element) -> str:
        return f"{self.path}, line {element.sourceline}"


class FileReader(ABC):
    """Reads one file format or corpus. To add a reader, subclass this and list an instance in `files.FILE_READERS`."""

    name: ClassVar[str]
    """The name of the format in error messages."""

    @abstractmethod
    def detect(self, source: AnswerSource) -> bool:
        """Test whether the file or directory `source` has this reader's format."""

    @abstractmethod
    def read(self, source: AnswerSource) -> Iterable[Answer]:
        """Return the answers. Their ids may be empty, and a judgement may have only a label or only a score."""

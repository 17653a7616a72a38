"""Readers for wide tables: Moodle's numbered columns, online forms, and sheets with one titled column per question."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import chain

from cas_pipeline.assessment.readers.columns import ALIASES, ROLES_BY_HEADER, is_known_header, parse_numbered_header
from cas_pipeline.assessment.readers.key import AnswerKey, KeyEntry, parse_question_number
from cas_pipeline.assessment.readers.sheets import Sheet
from cas_pipeline.assessment.readers.wide import GRADE_ROLES, ColumnGroup, WideReader
from cas_pipeline.io.tables.cells import normalize_header, unescape_formula
from cas_pipeline.io.tables.grid import GridRow, Row
from cas_pipeline.text import collapse_whitespace

_SURVEY_QUESTION = re.compile(
    r"\b(your (\w+ )?(name|class|group|teacher|school|e-?mail|number|id|age)|(class|group|year) are you|"
    r"any (\w+ )?(comments|feedback|questions)|wie hei(ss|ß)|(dein|ihr)e? (name|klasse|gruppe|kurs)|"
    r"(klasse|gruppe|kurs) (bist|gehst|sind sie)|anmerkungen|adınız|sınıfınız|numaranız|yorumlarınız)",
    re.IGNORECASE,
)
_INSTRUCTION = re.compile(
    r"^(explain|describe|define|compare|calculate|translate|list|why|how|what|(erkläre|erläutere|beschreibe|definiere"
    r"|nenne|begründe|berechne|übersetze|vergleiche)n?|warum|wie|was) \w|\w (açıkla|tanımla)(yın|yınız)?$",
    re.IGNORECASE,
)


class MoodleReader(WideReader):
    """Reads columns such as 'Question 1', 'Response 1' and 'Right answer 1', as in Moodle's responses report."""

    def find_groups(self, header: Sequence[str], key: AnswerKey | None) -> list[ColumnGroup]:
        groups_by_number: dict[str, ColumnGroup] = {}
        for index, (role, number) in enumerate(map(parse_numbered_header, header)):
            if role:
                groups_by_number.setdefault(number, _NumberedGroup(number)).indices.setdefault(role, index)
        groups = [group for group in groups_by_number.values() if "answer" in group.indices]
        # If the sheet has only question numbers and the key only question texts, they are matched by order.
        has_texts = any("question" in group.indices for group in groups)
        if key and not has_texts and len(groups) == len(key.entries) and not any(entry.id for entry in key.entries):
            for group, entry in zip(groups, key.entries, strict=True):
                group.entry = entry
        return groups


class TitledColumnsReader(WideReader):
    """Reads columns that are titled with a question's id or text, each optionally with its score or label."""

    def find_groups(self, header: Sequence[str], key: AnswerKey | None) -> list[ColumnGroup]:
        columns = [_TitledGroup(cell.strip(), {"answer": index}) for index, cell in enumerate(header) if cell.strip()]
        groups: list[ColumnGroup] = []
        bare_grade_columns: list[tuple[ColumnGroup, str, int]] = []
        for column in columns:
            index, role = column.indices["answer"], ROLES_BY_HEADER.get(normalize_header(column.name), "")
            if role in GRADE_ROLES:
                bare_grade_columns += [(group, role, index) for group in groups[-1:]]
            elif match := _match_grade_header(column.name, chain(reversed(groups), columns)):
                group, role = match
                group.indices.setdefault(role, index)
            else:
                groups.append(column)
        groups = [
            group for group in groups if not is_known_header(group.name) or (key and key.find_entries(group.name))
        ]
        # A single 'Punkte' after the last of several questions is their total.
        if len(groups) == 1 or any(group is not groups[-1] for group, _, _ in bare_grade_columns if group in groups):
            for group, role, index in bare_grade_columns:
                group.indices.setdefault(role, index)
        return groups


class FormsReader(TitledColumnsReader):
    """Reads the exports of Google Forms and Microsoft Forms, which have a timestamp column."""

    has_submission_ids = True

    def detect(self, sheet: Sheet) -> bool:
        has_timestamp = any(normalize_header(cell) in ALIASES["timestamp"] for cell in sheet.original_header)
        return has_timestamp and super().detect(sheet)

    def find_groups(self, header: Sequence[str], key: AnswerKey | None) -> list[ColumnGroup]:
        return MoodleReader().find_groups(header, key) or super().find_groups(header, key)

    def has_automatic_scores(self, group: ColumnGroup, score_header: str) -> bool:
        return score_header.endswith("]") or bool(re.match(r"\w+ [-–] ", score_header))


class _TitledGroup(ColumnGroup):
    def is_test_question(self) -> bool:
        """Test whether the header is a question's number or text, unlike 'Seat' or 'What is your name?'."""
        if parse_question_number(self.name):
            return True
        is_sentence = self.name.endswith(("?", ".", "!")) and " " in self.name
        is_question = is_sentence or len(self.name.split()) > 3 or bool(_INSTRUCTION.search(self.name))
        return is_question and not _SURVEY_QUESTION.search(self.name)


class _NumberedGroup(ColumnGroup):
    """The columns with one number. Moodle may draw each student's question at random, and writes a dash for a blank."""

    _entries_by_text: dict[str, KeyEntry | None]

    @property
    def is_identified(self) -> bool:
        return True

    def resolve_entries(self, body: Sequence[GridRow], key: AnswerKey | None) -> Collection[KeyEntry | None]:
        texts = set(map(collapse_whitespace, self._get_column("question", body))) - {""}
        default_entry = self.entry if len(texts) < 2 else None
        matches = {text: key.find_entries(text) if key else [] for text in texts}
        self._entries_by_text = {
            text: entries[0] if len(entries) == 1 else default_entry for text, entries in matches.items()
        }
        return [self.entry, *self._entries_by_text.values()]

    def has_own_targets(self, body: Sequence[GridRow]) -> bool:
        return any(map(str.strip, self._get_column("target", body)))

    def build_row(self, cells: Row) -> Row | None:
        cells = {role: _clear_dash(cell) for role, cell in cells.items()}
        text, is_random = collapse_whitespace(cells.get("question", "")), len(self._entries_by_text) > 1
        if is_random and not text:
            return None
        row = {"question_id": "" if is_random else self.name, "question": "", "target": "", **cells}
        return entry.fill_row(row) if (entry := self._entries_by_text.get(text, self.entry)) else row

    def get_id_suffix(self, row: Row) -> str:
        return self.name

    def _get_column(self, role: str, body: Sequence[GridRow]) -> list[str]:
        return [_clear_dash(cells[self.indices[role]]) for _, cells in body] if role in self.indices else []


def _clear_dash(cell: str) -> str:
    return "" if unescape_formula(cell.strip()) == "-" else cell


def _match_grade_header(header: str, groups: Iterable[ColumnGroup]) -> tuple[ColumnGroup, str] | None:
    """Return the group and the role of a header such as 'F1 Punkte', 'Points - Why?' or 'Why? [Score]'."""
    normalized = normalize_header(header)
    roles_by_remainder = {
        remainder: role
        for alias, role in ROLES_BY_HEADER.items()
        for remainder in (normalized.removeprefix(alias), normalized.removesuffix(alias))
        if role in GRADE_ROLES and remainder not in (normalized, "")
    }
    for group in groups if roles_by_remainder else ():
        for name in (normalize_header(group.name), parse_question_number(group.name)):
            if name in roles_by_remainder:
                return group, roles_by_remainder[name]
    return None

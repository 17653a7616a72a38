"""Readers for the corpora in XML: CREG, SemEval-2013 and SAF."""

from collections.abc import Iterable, Iterator, Mapping

from lxml import etree

from cas_pipeline.assessment.data.answers import Answer, Judgement, Question, Target
from cas_pipeline.assessment.data.labels import get_canonical_label
from cas_pipeline.assessment.readers.source import AnswerSource, FileReader
from cas_pipeline.io.tables.cells import parse_number
from cas_pipeline.text import normalize_field


def _get_text(element: etree._Element | None) -> str:
    return "" if element is None else "".join(element.itertext())


def _parse_targets(elements: Iterable[etree._Element], text_path: str = ".") -> tuple[Target, ...]:
    return tuple(
        Target(element.get("id", str(number)), text)
        for number, element in enumerate(elements, 1)
        if (text := normalize_field(_get_text(element.find(text_path))))
    )


class CregReader(FileReader):
    """CREG, the Corpus of Reading Comprehension Exercises in German, and its English counterpart CREE."""

    name = "CREG"

    def detect(self, source: AnswerSource) -> bool:
        return source.root_tag == "CAMCorpus"

    def read(self, source: AnswerSource) -> Iterator[Answer]:
        # No sample shows the markup inside a reading text, so all text of the element with its id is used.
        texts = {text.get("id"): normalize_field(_get_text(text)) for text in source.xml.iterfind("Texts/*[@id]")}
        for question_element in source.xml.iter("Question"):
            question = self._parse_question(question_element, texts)
            for element in question_element.iter("StudentAnswer"):
                answer = self._parse_answer(element, question, source.format_location(element))
                # The papers use only the answers on which the raters agree.
                labels = {judgement.label for judgement in (answer.judgement, answer.second_judgement) if judgement}
                if source.disputed or len(labels) < 2:
                    yield answer

    def _parse_question(self, element: etree._Element, reading_texts: Mapping[str, str]) -> Question:
        return Question(
            normalize_field(_get_text(element.find("questionString"))),
            _parse_targets(element.iter("TargetAnswer"), "answerText"),
            reading_text=reading_texts.get(element.get("text_id", ""), ""),
            id=element.get("id", ""),
            form=element.get("questionForm", ""),
            comprehension=element.get("comprehensionType", ""),
        )

    def _parse_answer(self, element: etree._Element, question: Question, location: str) -> Answer:
        diagnoses = element.findall("diagnosis")
        labels = (get_canonical_label(diagnosis.get("binary", "")) for diagnosis in diagnoses)
        judgements = filter(None, map(Judgement.from_parts, labels))
        target_ids = {target.id for target in question.targets}
        closest_ids = (diagnosis.get("closestTA_id") for diagnosis in diagnoses)
        return Answer(
            element.get("id", ""),
            question,
            _get_text(element.find(".//answerText")),
            student=element.get("student_id", ""),
            judgement=next(judgements, None),
            second_judgement=next(judgements, None),
            target_id=next((target_id for target_id in closest_ids if target_id in target_ids), ""),
            columns={
                "question_form": question.form,
                "comprehension_type": question.comprehension,
                "detailed": diagnoses[0].get("detailed", "") if diagnoses else "",
            },
            source=location,
        )


class SemEvalReader(FileReader):
    """SemEval-2013 Task 7 (Dzikovska et al. 2013). Beetle's `answerMatch` leaks the label and is not read."""

    name = "SemEval-2013"

    def detect(self, source: AnswerSource) -> bool:
        return source.root_tag == "question" and source.xml.find("studentAnswers") is not None

    def read(self, source: AnswerSource) -> Iterator[Answer]:
        question = self._parse_question(source.xml)
        for element in source.xml.iter("studentAnswer"):
            judgement = Judgement.from_parts(element.get("accuracy", "").strip())
            location = source.format_location(element)
            yield Answer(element.get("id", ""), question, _get_text(element), judgement=judgement, source=location)

    def _parse_question(self, root: etree._Element) -> Question:
        text = normalize_field(_get_text(root.find("questionText")))
        return Question(text, _parse_targets(root.iter("referenceAnswer")), id=root.get("id", ""))


class SafReader(SemEvalReader):
    """SAF (Filighera et al. 2022). Its `response_feedback` leaks the label and is not read."""

    name = "SAF"

    def detect(self, source: AnswerSource) -> bool:
        return super().detect(source) and source.xml.find("studentAnswers/studentAnswer/response") is not None

    def read(self, source: AnswerSource) -> Iterator[Answer]:
        question = self._parse_question(source.xml)
        # The answers have no ids and the splits reuse file names, so the id includes the directory's name.
        id_prefix = f"{source.path.resolve().parent.name}.{question.id}"
        for number, element in enumerate(source.xml.iter("studentAnswer"), 1):
            location = source.format_location(element)
            score = parse_number(_get_text(element.find("score")), "score", location)
            yield Answer(
                element.get("id") or f"{id_prefix}.{number}",
                question,
                _get_text(element.find("response")),
                judgement=Judgement.from_parts(_get_text(element.find("verification_feedback")).strip(), score),
                source=location,
            )

"""Reads the directory of the Mohler corpus."""

from collections.abc import Iterator

from cas_pipeline.assessment.data.answers import Answer, Judgement, Question, Target
from cas_pipeline.assessment.readers.source import AnswerSource, FileReader
from cas_pipeline.errors import UserError
from cas_pipeline.io.tables.cells import format_cell, parse_number


class MohlerReader(FileReader):
    """The computer science answers of Mohler, Bunescu and Mihalcea (2011)."""

    name = "Mohler"
    _MAX_SCORE = 5.0
    _RATED_OUT_OF_TEN = ("11.", "12.")

    def detect(self, source: AnswerSource) -> bool:
        return (source.path / "raw/questions").is_file() and (source.path / "scores").is_dir()

    def read(self, source: AnswerSource) -> Iterator[Answer]:
        texts, targets = (dict(self._read_entries(source / name)) for name in ("raw/questions", "raw/answers"))
        for question_id in self._read_lines(source / "docs/files"):
            if question_id.startswith("#"):
                continue
            if question_id not in texts or question_id not in targets:
                message = t"Question {question_id} is not in raw/questions and raw/answers. Copy them again."
                raise UserError(message, source.path, code="incomplete-corpus")
            question = Question(texts[question_id], (Target("1", targets[question_id]),), id=question_id)
            yield from self._read_answers(source, question)

    def _read_answers(self, source: AnswerSource, question: Question) -> Iterator[Answer]:
        file = source / f"raw/{question.id}"
        texts = [text for _, text in self._read_entries(file)]
        scores = (self._read_scores(source / f"scores/{question.id}/{n}", len(texts)) for n in ("ave", "me", "other"))
        scale = 0.5 if question.id.startswith(self._RATED_OUT_OF_TEN) else 1.0
        for number, (text, mean_score, first_score, second_score) in enumerate(zip(texts, *scores, strict=True), 1):
            yield Answer(
                f"{question.id}.{number}",
                question,
                text,
                max_score=self._MAX_SCORE,
                judgement=Judgement.from_parts(score=mean_score),
                # Neither is a second rater: the gold score is their mean, which would inflate their agreement with it.
                columns={"rater_1": format_cell(first_score * scale), "rater_2": format_cell(second_score * scale)},
                source=f"{file.path}, line {number}",
            )

    def _read_scores(self, file: AnswerSource, answer_count: int) -> list[float]:
        numbers = (parse_number(line, "score", str(file.path)) for line in self._read_lines(file))
        scores = [number for number in numbers if number is not None]
        if (score_count := len(scores)) != answer_count:
            message = t"There are {score_count} scores for {answer_count} answers. Copy the corpus again."
            raise UserError(message, file.path, code="incomplete-corpus")
        return scores

    def _read_entries(self, file: AnswerSource) -> Iterator[tuple[str, str]]:
        """Yield the question id and the text of each line, without the markup of the web form."""
        for line in self._read_lines(file):
            question_id, *text = line.split(maxsplit=1)
            # Other entities are not decoded: the answers quote C++, where &para or &copy takes an address.
            yield question_id, "".join(text).replace("<br>", "\n").replace("&lt;", "<").replace("&gt;", ">").strip()

    def _read_lines(self, file: AnswerSource) -> list[str]:
        return [line.strip() for line in file.read_text().replace("\r", "\n").split("\n") if line.strip()]

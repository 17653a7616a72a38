"""Translates the library's errors and review reasons, by their codes, into the site's own wording."""

import os
import re
from contextlib import suppress

from django.conf import settings
from django.utils.formats import number_format
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from cas_pipeline.errors import OptionRef, Parameter, UserError, UserErrorGroup, option_formatter
from cas_pipeline.web.tasks.pool import format_site_option

ERROR_MESSAGES = frozendict({
    "ambiguous-points-column": _(
        "All answers to a question have the same “%(score_header)s”. Rename the column to max_score if that is what "
        "the question is worth, or to score if the answers earned it."
    ),
    "answer-too-long": _("This answer has more than %(limit)s characters. Shorten it."),
    "conflicting-kinds": _("This question has two kinds: “%(there)s” and “%(here)s”. Keep one."),
    "conflicting-setting": _(
        "This question has two values in the column %(name)s: “%(first_value)s” and “%(value)s”. Keep one."
    ),
    "duplicate-column": _("Two columns are called “%(column)s”. Rename or delete one."),
    "invalid-number": _("“%(cell)s” in the column %(column)s is not a number. Write one such as 2 or 0.5, or nothing."),
    "invalid-required": _("“%(cell)s” is not a number of items. Write a whole number such as 2, or nothing."),
    "invalid-tolerance": _("“%(cell)s” is not a tolerance. Write a number such as 0.5, or a percentage such as 2%%."),
    "invalid-user-count": _("The table needs 1 to %(limit)s people, one to a row. It has %(row_count)s."),
    "invalid-workbook": _("This workbook cannot be read. Open it, and save it as Excel or CSV without a password."),
    "label-contradicts-score": _(
        "The label “%(label)s” contradicts the score, %(score)s of %(max_score)s. Correct or empty one of them."
    ),
    "missing-column": _("There is no column “%(column)s”. Add it, or rename the column that holds it."),
    "missing-targets": _(
        "The keys are missing. Write them into a column target, or upload a sheet of keys. Moodle exports them if "
        "“right answer” is ticked, except for essays."
    ),
    "misspelled-column": _("The column “%(header)s” is unknown. Did you mean “%(suggestion)s”?"),
    "no-answers": _("There are no answers in it. A table needs one row for each, below its header."),
    "no-graded-answers": _("This pipeline learns from your grades, and there are none yet. Grade some answers first."),
    "no-terms": _("The table has no terms. Write one to a row, below the header."),
    "nul-character": _("There is a NUL character in it. Remove it."),
    "question-not-in-key": _("The sheet of keys has no question “%(question)s”. Add it, or correct this row."),
    "repeated-crash": _("The grader stopped several times on these answers. Grade them by hand."),
    "row-width-mismatch": _(
        "The header has %(header_width)s cells, but this row has %(row_width)s. Correct the row, or save the table as "
        "an Excel file."
    ),
    "score-out-of-range": _(
        "The score %(score)s is not between 0 and the maximum of %(max_score)s. Correct it, or give the question's "
        "points in a column max_score."
    ),
    "site-busy": _("The site is busy with other large requests. Try again in a moment."),
    "task-failed": _("This took too much time or memory. Try it with fewer or shorter answers."),
    "too-many-answers": _("It has more than %(limit)s answers. Split it into several files."),
    "undecodable-text": _("This file cannot be read as text. Save it as an Excel file, or as CSV in UTF-8."),
    "unknown-kind": _(
        "The kind “%(kind)s” is unknown. Write meaning, exact, number, date, formula, list, sequence or nothing."
    ),
    "unknown-label": _("The label “%(label)s” is unknown. Correct it, or give points in a column score instead."),
    "unmapped-points-column": _(
        "“%(header)s” looks like what each question is worth. If it is, rename the column to max_score; otherwise "
        "delete it."
    ),
    "unsupported-rubric": _(
        "The site cannot store a rubric yet. Delete its columns, or grade the file with cas-pipeline grade."
    ),
})  # fmt: skip
"""By `UserError.code`. The placeholders are names in `UserError.parameters`."""

ERROR_HINTS = frozendict({
    "missing-column": [
        _("The columns are %(columns)s."),
        _("Rename “%(header)s” to “%(expected)s”."),
        _("With one column for each question, the headers must be the ids or questions of the keys: %(questions)s."),
    ],
    "question-not-in-key": ["%(hint)s"],
    "unknown-label": [_("Did you mean “%(suggestion)s”?")],
})  # fmt: skip
"""Sentences that follow the message of a code, each only if the error has its parameters."""

REVIEW_MESSAGES = frozendict(
    outdated_grade=_("The question has changed since you graded this answer."),
    grading_failed=_("The grader could not grade this answer."),
    no_grade=_("This answer has no points yet."),
    conflicting_duplicates=_("Identical answers were given different points."),
    capitalization_of_target=_("It matches the key, but you took points off for other capital letters."),
    edited_grade=_("The grade was edited in the uploaded file."),
    disputed_restatement=_("It repeats the key, but your grades suggest other points."),
    incorrect_statement=_("A statement seems to contradict the ontology."),
    conflict=_("It may contradict the key."),
    evasion=_("It may not be a real answer to the question."),
    unclear_choice=_("Its choice is unclear, or does not fit its points."),
    no_keywords=_("The key has no words beyond those of the question."),
    different_value=_("It has another number, time or name than the key."),
    missing_statement=_("A required statement was not found. It may be there in other words."),
    scored_by_marks=_("The points follow the marks in the key, but the grader would give others."),
    no_language_rules=_("The grader cannot check negations, numbers and opposites in this language."),
    low_confidence=_("The grader is not sure of this grade."),
    estimated_score=_("The partial points are only an estimate."),
    embedded_image=_("It has an image, which the grader cannot see."),
    copied_rubric=_("It copies the wording of the rubric."),
    disputed_verdict=_("You have overruled the same rule for another answer to this question."),
    uncertain_kind=_("The kind of question is unclear, and the points depend on it."),
    uncertain_verdict=_("It differs from the key in a way that you may accept."),
    unparsed_answer=_("The answer or the key does not have the form that this kind of question needs."),
    different_wording=_("It is close to the key, but the difference may change the meaning."),
    altered_example=_("It is close to an answer that you graded, but may negate or reverse it."),
    few_examples=_("No rule decides it, and you have graded too few answers for the grader to be sure."),
    no_reference=_("The question has no key and no rubric. Grade some of its answers first."),
    addresses_grader=_("It seems to give instructions to the grader."),
    llm_failed=_("The language model could not score it."),
    llm_unsupported=_("Only the language model supports these points."),
    audit=_("It was drawn at random, to check the grades that you do not review."),
)
"""By `ReviewReason.code`."""

_LOCATION_UNITS = frozendict(
    line=pgettext_lazy("location", "line"),
    row=pgettext_lazy("location", "row"),
    sheet=pgettext_lazy("location", "sheet"),
    column=pgettext_lazy("location", "column"),
)
_LOCATION_UNIT = re.compile(rf"\b({'|'.join(_LOCATION_UNITS)})(?= [\d'])")


def format_error(error: UserError) -> str:
    """Return `error` in the active language. A code without a site message yields the library's English text."""
    if isinstance(error, UserErrorGroup):
        return "\n".join(dict.fromkeys(map(format_error, error.errors)))
    parameters = {name: _format_parameter(value) for name, value in error.parameters.items()}
    try:
        text = ERROR_MESSAGES[error.code] % parameters
    except KeyError:
        # Users of the site cannot follow a remedy that names an option.
        with option_formatter.set(format_site_option):
            text = str(error.reason) if error.remedy and error.remedy.has_options else error.message
    else:
        for hint in ERROR_HINTS.get(error.code, ()):
            with suppress(KeyError):
                text += f" {hint % parameters}"
        if error.code == "missing-column" and error.remedy and OptionRef("questions") in error.remedy.parts:
            text += " " + str(_("If the keys are in another file, upload it as the sheet of keys."))
    location = f"line {error.location}" if isinstance(error.location, int) else error.location
    source = translate_location(", ".join(str(part) for part in (error.file, location) if part))
    return (f"{source}: {text}" if source else text).replace(f"{settings.DATA_DIRECTORY}{os.sep}", "")


def translate_location(location: str) -> str:
    """Translate the units in a location such as "answers.xlsx, sheet 'A', row 3"."""
    return _LOCATION_UNIT.sub(lambda match: str(_LOCATION_UNITS[match[0]]), location)


def _format_parameter(value: Parameter) -> str:
    if isinstance(value, int | float):
        return number_format(value if isinstance(value, int) else f"{value:g}", force_grouping=isinstance(value, int))
    return Truncator(str(value)).chars(200)

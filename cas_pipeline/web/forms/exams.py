"""The forms for exams, questions and grades."""

from django import forms
from django.core.validators import MaxValueValidator
from django.db.models import Max
from django.utils.timezone import get_current_timezone_name
from django.utils.translation import gettext_lazy as _

from cas_pipeline.text import normalize_field
from cas_pipeline.web.forms.fields import TABLE_EXTENSIONS, KeysField, ScoreField, UploadField, parse_uploads
from cas_pipeline.web.models import Exam, Question
from cas_pipeline.web.services.grading_input import list_pipelines
from cas_pipeline.web.tasks.uploads import read_answer_sheet
from cas_pipeline.web.template_filters import format_score

PIPELINE_DESCRIPTIONS = frozendict(
    standard=_("recommended; learns from your corrections"),
    neural=_("a little more accurate, and much slower"),
    tasag=_("points by similarity to the keys"),
    ontology=_("explains wrong statements; needs the course's ontology"),
)
SUPERVISED_DESCRIPTION = _("needs answers that you have graded")
_TIME_FIELDS = ("opens_at", "closes_at")


class BaseExamForm(forms.ModelForm):
    pipeline = forms.ChoiceField(label=_("Pipeline"))

    def __init__(self, *args: object, **kwargs: object) -> None:
        super().__init__(*args, **kwargs)
        choices = []
        for name, source in list_pipelines().items():
            description = PIPELINE_DESCRIPTIONS.get(name, SUPERVISED_DESCRIPTION if name == source else "")
            choices.append((name, f"{name}: {description}" if description else name))
        self.fields["pipeline"].choices = choices
        self.fields["agreement"].help_text = _(
            "The higher it is, the more answers you review. It applies to the pipelines standard and neural."
        )

    def clean(self) -> None:
        language, pipeline = self.cleaned_data.get("language"), self.cleaned_data.get("pipeline")
        if language and pipeline == "ontology" and not self.instance.course.has_ontology(language):
            self.add_error("pipeline", _("This needs an ontology in the course's settings, and German or English."))


class ExamForm(BaseExamForm):
    class Meta:
        model = Exam
        fields = [
            "title", "instructions", *_TIME_FIELDS, "time_limit_minutes", "instant_feedback", "language", "pipeline",
            "step", "agreement",
        ]  # fmt: skip
        widgets = {"instructions": forms.Textarea({"rows": 3})} | {
            name: forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M") for name in _TIME_FIELDS
        }
        help_texts = {
            "time_limit_minutes": _("Counts from when a student starts. Leave it empty for no limit."),
            "instant_feedback": _(
                "Otherwise students see nothing until you release the results. Keys always wait for that."
            ),
        }

    def __init__(self, *args: object, **kwargs: object) -> None:
        super().__init__(*args, **kwargs)
        for name in _TIME_FIELDS:
            self.fields[name].help_text = _("Optional. Time zone: %(zone)s.") % {"zone": get_current_timezone_name()}

    def clean(self) -> None:
        super().clean()
        opens_at, closes_at = map(self.cleaned_data.get, _TIME_FIELDS)
        if opens_at and closes_at and closes_at <= opens_at:
            self.add_error("closes_at", _("The exam must close after it opens."))


class AnswerImportForm(BaseExamForm):
    sheet = UploadField(
        (*TABLE_EXTENSIONS, "jsonl"),
        label=_("Sheet of answers"),
        help_text=_(
            "Excel or CSV with the columns question, target and answer, and if you like student, score and max_score. "
            "Or one row for each student and one column for each question, as Moodle and online forms export it."
        ),
    )
    key = UploadField(
        label=_("Sheet of keys"),
        required=False,
        help_text=_("Only if the answers come without keys: the columns question, target and max_score."),
    )

    class Meta:
        model, fields = Exam, ["title", "sheet", "key", "language", "pipeline", "step", "agreement"]

    def clean(self) -> None:
        super().clean()
        if not self.errors:
            uploads = {name: self.cleaned_data[name] for name in ("sheet", "key")}
            self.rows = parse_uploads(read_answer_sheet, self.cleaned_data["language"], **uploads)


class QuestionForm(forms.ModelForm):
    keys = KeysField(
        label=_("Keys"),
        help_text=_(
            "Each is a full answer by itself. To give points to its parts, put marks such as (0.5 P) after them."
        ),
    )
    points = ScoreField(label=_("Points"), min_value=0.01, max_value=10_000)

    class Meta:
        model, fields = Question, ["text", "keys", "points", "reading_text"]
        widgets = {"text": forms.Textarea({"rows": 2}), "reading_text": forms.Textarea({"rows": 5})}
        help_texts = {"reading_text": _("Optional. Questions that follow each other with the same text show it once.")}

    def clean_text(self) -> str:
        return normalize_field(self.cleaned_data["text"])

    def clean_reading_text(self) -> str:
        return normalize_field(self.cleaned_data["reading_text"])

    def clean_points(self) -> float:
        highest_score = self.instance.pk and self.instance.answers.aggregate(highest=Max("teacher_score"))["highest"]
        if highest_score and highest_score > self.cleaned_data["points"]:
            raise forms.ValidationError(_("You have given an answer more points than this. Change that grade first."))
        return self.cleaned_data["points"]


class GradeForm(forms.Form):
    comment = forms.CharField(label=_("Comment for the student"), required=False, max_length=2000)

    def __init__(self, *args: object, max_score: float, **kwargs: object) -> None:
        super().__init__(*args, **kwargs)
        messages = {"max_value": MaxValueValidator.message % {"limit_value": format_score(max_score)}}
        self.fields["score"] = ScoreField(label=_("Points"), min_value=0, max_value=max_score, error_messages=messages)
        self.fields["score"].widget.attrs |= {"aria-describedby": "shortcuts"}


class ExtensionForm(forms.Form):
    minutes = forms.IntegerField(label=_("Extra minutes"), min_value=1, max_value=10_000, initial=10)

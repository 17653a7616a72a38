"""The JSON endpoint for learning platforms. It stores none of the data that it receives."""

from typing import Annotated

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from cas_pipeline.assessment.data.answers import Answer, Judgement, Question, Target
from cas_pipeline.assessment.data.judgements import fill_labels_and_scores
from cas_pipeline.assessment.grading.target_agreement import parse_agreement
from cas_pipeline.assessment.outputs.grade_table import build_grade_rows
from cas_pipeline.errors import UserError, suggest_choice
from cas_pipeline.text import normalize_field
from cas_pipeline.web.localization import format_error
from cas_pipeline.web.models import ApiToken, User
from cas_pipeline.web.models.accounts import get_language_choices
from cas_pipeline.web.permissions import get_taught_courses
from cas_pipeline.web.services.grading_input import build_grading_config, list_pipelines
from cas_pipeline.web.tasks.grading import grade_answers
from cas_pipeline.web.tasks.pool import run_task
from cas_pipeline.web.tasks.uploads import MAX_ANSWER_LENGTH

MAX_REQUEST_ANSWERS = 5000
RESPONSE_FIELDS = (
    "label", "score", "confidence", "review", "review_reason", "diagnosis", "missing", "feedback", "graded_by", "error",
)  # fmt: skip
_MODEL_CONFIG = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

type BoundedText = Annotated[str, Field(max_length=MAX_ANSWER_LENGTH)]
type TextList = Annotated[
    list[BoundedText], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
]


class RequestAnswer(BaseModel):
    model_config = _MODEL_CONFIG

    id: BoundedText | None = None
    question: BoundedText
    targets: TextList = Field(min_length=1, max_length=100, validation_alias=AliasChoices("targets", "target"))
    answer: BoundedText
    text: str = ""
    max_score: float = Field(1, gt=0)
    label: BoundedText | None = None
    score: float | None = None

    def convert_to_data(self, number: int) -> Answer:
        targets = tuple(
            Target(str(index), normalize_field(text)) for index, text in enumerate(self.targets, 1) if text.strip()
        )
        question = Question(normalize_field(self.question), targets, normalize_field(self.text))
        judgement = Judgement.from_parts(self.label or "", self.score)
        return Answer(str(number), question, self.answer, "", self.max_score, judgement, source=f"answer {number}")


class GradeRequest(BaseModel):
    model_config = _MODEL_CONFIG

    language: str
    answers: list[RequestAnswer] = Field(min_length=1, max_length=MAX_REQUEST_ANSWERS)
    pipeline: str = "standard"
    course: int | None = Field(None, ge=0, lt=2**63)
    step: float | None = Field(None, gt=0)
    agreement: BoundedText | None = None


@csrf_exempt
@login_not_required
@require_POST
def handle_grade_request(request: HttpRequest) -> JsonResponse:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    user = User.objects.filter(is_active=True, tokens__digest=ApiToken.hash_token(token.strip())).first()
    if scheme.lower() != "bearer" or not (user and user.can_teach):
        message = "Send an instructor's token as 'Authorization: Bearer TOKEN'."
        return JsonResponse({"error": message}, status=401, headers={"WWW-Authenticate": "Bearer"})
    try:
        return JsonResponse(_build_response(GradeRequest.model_validate_json(request.body), user))
    except RequestDataTooBig:
        return JsonResponse({"error": "The request is too large. Send fewer answers at a time."}, status=413)
    except ValidationError as error:
        details = (f"{'.'.join(map(str, item['loc'])) or 'body'}: {item['msg']}." for item in error.errors()[:10])
        return JsonResponse({"error": " ".join(details)}, status=400)
    except UserError as error:
        if error.code == "site-busy":
            return JsonResponse({"error": format_error(error)}, status=429, headers={"Retry-After": "5"})
        return JsonResponse({"error": format_error(error)}, status=400)


def _build_response(body: GradeRequest, user: User) -> dict[str, object]:
    for field, choices in (("language", dict(get_language_choices())), ("pipeline", list_pipelines())):
        if (value := getattr(body, field)) not in choices:
            remedy = suggest_choice(value[:60], choices)
            raise UserError(t"There is no {field} '{value:.60}'.", code="invalid-request-field", remedy=remedy)
    course = None
    if (course_id := body.course) is not None and not (course := get_taught_courses(user).filter(pk=course_id).first()):
        raise UserError(t"You teach no course {course_id}.", code="unknown-course")
    answers = fill_labels_and_scores([item.convert_to_data(number) for number, item in enumerate(body.answers, 1)])
    config = build_grading_config(body.language, body.pipeline, course, parse_agreement(body.agreement))
    predictions, estimate = run_task(grade_answers, config, answers, False)
    grades = [
        {"id": item.id or row["id"], **{field: row[field] for field in RESPONSE_FIELDS if field in row}}
        for item, row in zip(body.answers, build_grade_rows(answers, predictions, body.step), strict=True)
    ]
    return {"grades": grades, "estimate": estimate._asdict() if estimate else None}

"""Access control for views. An object that a user may not access yields 404, which does not reveal that it exists."""

from collections.abc import Callable
from functools import wraps

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from cas_pipeline.web.models import Answer, Attempt, Course, Exam, Question, User

type View = Callable[..., HttpResponse]

_COURSE_LOOKUPS = frozendict({
    Course: "pk",
    Exam: "course",
    Question: "exam__course",
    Attempt: "exam__course",
    Answer: "question__exam__course",
})  # fmt: skip


def get_taught_courses(user: User) -> QuerySet:
    return user.taught_courses.defer("ontology") if user.can_teach else Course.objects.none()


def get_visible_exams(student: User) -> QuerySet:
    return Exam.objects.filter(course__students=student).exclude(published=False, released_at=None)


def require_instructor(model: type[Course | Exam | Question | Attempt | Answer]) -> Callable[[View], View]:
    """Replace the view's argument `pk` with the instance of `model`, if the user teaches its course."""
    lookup = f"{_COURSE_LOOKUPS[model]}__in"
    return _load_object(lambda user: model.objects.filter(**{lookup: get_taught_courses(user).values("pk")}))


def require_enrolment(view: View) -> View:
    """Replace the view's argument `pk` with the exam, if it is visible to the user as a student."""
    return _load_object(get_visible_exams)(view)


def require_user(is_allowed: Callable[[User], bool]) -> Callable[[View], View]:
    def decorate_view(view: View) -> View:
        @wraps(view)
        def check_access(request: HttpRequest) -> HttpResponse:
            if not is_allowed(request.user):
                raise Http404
            return view(request)

        return check_access

    return decorate_view


def _load_object(get_queryset: Callable[[User], QuerySet]) -> Callable[[View], View]:
    def decorate_view(view: View) -> View:
        @wraps(view)
        def check_access(request: HttpRequest, pk: int, **kwargs: str) -> HttpResponse:
            return view(request, get_object_or_404(get_queryset(request.user), pk=pk), **kwargs)

        return check_access

    return decorate_view

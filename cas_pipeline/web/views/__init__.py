"""The views, one module for each part of the site, and the shortcuts that they share."""

from collections.abc import Sequence

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

PAGE_SIZE = 200


def get_form_data(request: HttpRequest) -> tuple[object, ...]:
    """Return the positional arguments of a form, which is bound only for a POST request."""
    return (request.POST, request.FILES) if request.method == "POST" else ()


def render_form(
    request: HttpRequest, form: BaseForm | None, title: str, button: str, **context: object
) -> HttpResponse:
    """Render a form, or a confirmation if `form` is None. `context` may hold a `course`, an `exam` and a `note`."""
    return render(request, "site/form.html", {"form": form, "title": title, "button": button, **context})


def paginate_rows(request: HttpRequest, rows: QuerySet | Sequence[object]) -> Page:
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))

"""Access control: every route against every role."""

import re

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse
from site_examples import SiteClient, create_course, create_exam, drain_queue, dump_database, update_row

INSTRUCTORS = {"teacher", "other teacher", "administrator"}
SIGNED_IN = {"ann", "ben", "outsider", "demoted", *INSTRUCTORS}
EVERYONE = {"anonymous", "deactivated", *SIGNED_IN}
INSTRUCTOR_ROUTES = {
    "course": "course course_settings terms new_exam upload",
    "exam": "exam exam_settings preview publish close release delete_exam new_question review results statistics "
    "plagiarism history export",
    "question": "question move_question delete_question answers",
    "answer": "group",
    "attempt": "attempt",
}
MODELS_BY_ROUTE = {route: model for model, routes in INSTRUCTOR_ROUTES.items() for route in routes.split()}
STUDENT_ROUTES = ("sit", "start", "save", "submit")
ADMIN_PAGES = ("changelist", "add", "history", "delete", "change")
ADMIN = [
    *("index", "logout", "password_change", "password_change_done", "jsi18n", "app_list", "auth_user_password_change"),
    *(f"{model}_{page}" for model in ("web_user", "web_course", "axes_accessattempt") for page in ADMIN_PAGES),
    *(f"axes_{model}_{page}" for model in ("accesslog", "accessfailurelog") for page in ADMIN_PAGES),
    *("autocomplete", "view_on_site"),
]
ALLOWED_ROLES = {
    **dict.fromkeys(("login", "language", "reset", "admin:login"), EVERYONE),
    **dict.fromkeys(("home", "logout", "password", "enrol"), SIGNED_IN),
    **dict.fromkeys(("setup", "api"), set()),  # These require a token.
    **dict.fromkeys(STUDENT_ROUTES, {"ann", "ben"}),
    **dict.fromkeys(MODELS_BY_ROUTE, {"teacher"}),
    **dict.fromkeys(("import_users", "new_course", *(f"admin:{name}" for name in ADMIN)), {"administrator"}),
    "tokens": INSTRUCTORS,
}
POST_ONLY = {"logout", "api", "enrol", "start", "save", "submit", "publish", "move_question"}
GET_ONLY = {"admin:password_change_done", "admin:jsi18n"}
FORM_DATA = {
    "title": "Mine", "language": "de", "pipeline": "standard", "step": 1.0, "text": "Why?", "keys": "So.", "points": 9,
    "agreement": 0.97,
    "score": 1, "expected_score": "None", "minutes": 5, "name": "token", "post": "yes",
}  # fmt: skip
"""Valid data for every form, so that only a missing permission keeps a POST from taking effect."""


def list_routes(resolver=None, prefix=""):
    """Skip the admin's unnamed patterns: they only redirect or return 404, after the same permission check."""
    for pattern in (resolver or get_resolver()).url_patterns:
        if isinstance(pattern, URLResolver):
            yield from list_routes(pattern, f"{pattern.namespace}:" if pattern.namespace else prefix)
        elif pattern.name or not prefix:
            yield f"{prefix}{pattern.name}", list(pattern.pattern.regex.groupindex)


@pytest.fixture
def clients(teacher, ann, ben, administrator, course):
    others = {
        name: SiteClient(name.replace(" ", "_"), "instructor") for name in ("other teacher", "demoted", "deactivated")
    }
    create_course(others["other teacher"], outsider := SiteClient("outsider"), title="Another")
    course.instructors.add(others["demoted"].user, others["deactivated"].user)
    update_row(others["demoted"].user, role="student")
    update_row(others["deactivated"].user, is_active=False)
    members = {"teacher": teacher, "ann": ann, "ben": ben, "administrator": administrator}
    return members | others | {"outsider": outsider, "anonymous": SiteClient()}


@pytest.fixture
def urls(course, ann, ben):
    exam = create_exam(course)
    answer, _ = ann.submit_answers(exam, "Wegen Anns Geheimnis.")
    ben.submit_answers(exam, "Wegen Bens Geheimnis.")
    drain_queue()
    rows = {"course": course, "exam": exam, "question": answer.question, "answer": answer, "attempt": answer.attempt}
    fixed_arguments = {"extension": "csv", "token": "wrong", "uidb64": "MQ", "app_label": "web", "content_type_id": 1}

    def build_route_url(route, names):
        pk = (
            course
            if "web_course" in route
            else ann.user
            if "admin" in route
            else rows[MODELS_BY_ROUTE.get(route, "exam")]
        ).pk
        return reverse(route, kwargs={name: fixed_arguments.get(name, pk) for name in names})

    return {route: build_route_url(route, names) for route, names in list_routes()}


def is_denied(response):
    login = re.match(r"(/admin)?/login/\?next=", response.get("Location", ""))
    return bool(login) or response.status_code in (401, 403, 404, 405)


def test_every_route_has_an_expectation():
    assert {route for route, _ in list_routes()} == ALLOWED_ROLES.keys()


@pytest.mark.parametrize("role", sorted(EVERYONE))
def test_each_role_has_access_to_exactly_its_routes(role, clients, urls):
    client, before = clients[role], dump_database()
    cookies = client.cookies.output()
    for route, url in urls.items():
        for method in ("get", "post"):
            with transaction.atomic():
                response = getattr(client, method)(url, FORM_DATA if method == "post" else {})
                is_allowed = role in ALLOWED_ROLES[route] and route not in (POST_ONLY if method == "get" else GET_ONLY)
                if not is_allowed:
                    is_logout = route == "admin:logout" and response.get("Location") == "/admin/"
                    assert is_logout or is_denied(response), (route, method)
                    assert method == "get" or dump_database() == before, route
                elif route.startswith("admin:") and re.search("axes|logout|autocomplete|view_on", route):
                    assert response.status_code < 500, route  # These need more than a role, such as a failed login.
                else:
                    assert not is_denied(response) and response.status_code < 400, (route, method)
                visible_authors = set(re.findall(r"(Ann|Ben)s\b.{0,200}Geheimnis", response.getvalue().decode()))
                assert visible_authors <= {"teacher": {"Ann", "Ben"}, "ann": {"Ann"}, "ben": {"Ben"}}.get(
                    role, set()
                ), route
                transaction.set_rollback(True)
            client.cookies.load(cookies.replace("Set-Cookie:", ""))  # Undo a logout.


def test_no_post_works_without_the_csrf_token(clients, urls):
    before = dump_database()
    for role in ("teacher", "ann", "administrator"):
        clients[role].handler.enforce_csrf_checks = True
        statuses = {route: clients[role].post(url, FORM_DATA).status_code for route, url in urls.items()}
        assert statuses == dict.fromkeys(urls, 403) | {"api": 401}
    assert dump_database() == before


def test_an_administrator_sees_no_answers_even_when_deleting_their_author(administrator, urls):
    page = administrator.get(urls["admin:web_user_delete"]).text
    assert "Answer object" in page and "Geheimnis" not in page

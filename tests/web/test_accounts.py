"""The first administrator, signing in, passwords and enrolment."""

from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.core.management import call_command
from django.utils import timezone
from site_examples import SiteClient, get_form_errors, get_notices, update_row

from cas_pipeline.web.models import User
from cas_pipeline.web.services import imports
from cas_pipeline.web.services.accounts import get_password_reset_path, get_setup_path

pytestmark = pytest.mark.django_db
PASSWORD = "seven green tramcars"


def post_login(name, password=PASSWORD, route="login"):
    return SiteClient().post_form(route, username=name, password=password).status_code


def test_the_migrations_match_the_models():
    call_command("makemigrations", "web", check=True, dry_run=True, verbosity=0)


def test_the_link_for_the_first_administrator_works_once():
    link, visitor = get_setup_path(), SiteClient()
    assert visitor.get_page("setup", "0" * 40).status_code == 404
    assert get_form_errors(visitor.post(link, {"username": "head", "password1": "12345678", "password2": "12345678"}))
    visitor.post(link, {"username": "head", "password1": PASSWORD, "password2": PASSWORD})
    assert visitor.get_page("admin:index").status_code == 200
    assert SiteClient().get(link).status_code == 404 and get_setup_path() == ""


def test_the_link_for_a_new_password_works_once(ann, raises_code):
    link, visitor = get_password_reset_path("ANN"), SiteClient()
    visitor.post(visitor.get(link).url, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert (post_login("ann"), ann.get_page("home").status_code) == (302, 302)
    assert not SiteClient().get(link).context["validlink"]
    with raises_code("unknown-user", username="anne"):
        get_password_reset_path("anne")


@pytest.mark.parametrize(("name", "typed"), [("ali", "Ali"), ("S01", " s01 "), ("ömer", "Ömer")])
def test_login_ignores_case_and_surrounding_spaces_in_the_username(name, typed):
    User.objects.create_user(name, password=PASSWORD)
    assert post_login(typed) == 302


@pytest.mark.parametrize("route", ["login", "admin:login"])
def test_eight_wrong_passwords_lock_one_account_for_five_minutes(route, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # Argon2 is slow by design.
    for name in ("ali", "ben"):
        User.objects.create_user(name, password=PASSWORD, role="administrator")
    assert [post_login(name, "wrong", route) for name in ("ali", "ALI", "Ali ", "ａli") * 2] == [200] * 7 + [429]
    assert [post_login(name, route=route) for name in ("ali", "aLi", "ben")] == [429, 429, 302]
    assert post_login("alı", route=route) != 302  # To PostgreSQL, this is ALI as well.
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=5, seconds=1))
    assert post_login("ali", route=route) == 302


def test_enrolling_with_the_code(course):
    eva = SiteClient("eva")
    update_row(course, enrolment_open=False)
    assert get_notices(eva.post_form("enrol", code=course.code))[-1].startswith("No course takes this code.")
    update_row(course, enrolment_open=True)
    eva.post_form("enrol", code=course.code.upper().replace("-", " "))
    assert list(eva.user.enrolled_courses.all()) == [course]


def test_an_administrator_adds_users_and_cannot_remove_themselves(administrator, ann):
    fields = {"role": "instructor", "password1": PASSWORD, "password2": PASSWORD}
    assert "already exists" in administrator.post_form("admin:web_user_add", username="ANN", **fields).text
    administrator.post_form("admin:web_user_add", username="eva", **fields)
    assert (post_login("eva"), User.objects.get(username="eva").is_staff) == (302, False)
    head = administrator.user
    administrator.post_form("admin:web_user_change", head, username="head", role="student")
    administrator.post_form("admin:web_user_changelist", action="delete_selected", _selected_action=head.pk, post="yes")
    assert User.objects.get(username="head", is_active=True).is_superuser


def test_the_demo_accounts_can_sign_in():
    assert [post_login(name, password) for name, password in imports.create_demo_course().items()] == [302, 302]

"""Creates and recovers accounts: the first administrator, password resets, and the import of users."""

from collections.abc import Mapping, Sequence

from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import translation
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.tables.cells import fold_text
from cas_pipeline.web.localization import translate_location
from cas_pipeline.web.models import Course, User
from cas_pipeline.web.models.accounts import generate_code
from cas_pipeline.web.tasks.uploads import UserRow

MAX_REPORTED_ERRORS = 20


def get_setup_token() -> str:
    """Return the token for creating the first administrator, which only the server prints; "" once there is one."""
    has_administrator = User.objects.filter(is_superuser=True).exists()
    return "" if has_administrator else salted_hmac("setup", "", algorithm="sha256").hexdigest()


def get_setup_path() -> str:
    return reverse("setup", args=[token]) if (token := get_setup_token()) else ""


def get_password_reset_path(username: str) -> str:
    if not (user := User.objects.filter(username__iexact=username).first()):
        remedy = t"Check the name, and {OptionRef('data')} or {OptionRef('database')}."
        raise UserError(t"There is no user '{username}'.", code="unknown-user", remedy=remedy)
    encoded_id = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("reset", args=[encoded_id, default_token_generator.make_token(user)])


def import_users(rows: Sequence[UserRow], default_course: Course | None) -> list[tuple[User, str]]:
    """Create and enrol users atomically. Return the new users, each with its generated password or "".

    An existing user is only enrolled. Becoming an instructor of the course requires that role in the row, because a
    tutor on a class list must not gain access to the keys.
    """
    users = {user.username.casefold(): user for user in User.objects.all()}
    roles, new_users, enrolments, errors = _index_role_names(), [], [], []
    for location, fields in rows:
        try:
            username = User.normalize_username(fields["username"]).casefold()
            if not (role := roles.get(fold_text(fields.get("role") or "student"))):
                raise ValidationError(_("The role must be student, instructor or administrator."))
            if username not in users:
                new_users.append(_build_user(fields, role))
                users[username] = new_users[-1][0]
            course = _find_course(fields["course"]) if fields.get("course") else default_course
            enrolments += [(users[username], role, course)] if course else []
        except ValidationError as error:
            errors.append(f"{translate_location(location)}: {_format_validation_error(error)}")
    if errors:
        raise ValidationError(errors[:MAX_REPORTED_ERRORS])
    with transaction.atomic():  # Password hashing is slow, so it is done before the database is locked.
        for user, _password in new_users:
            user.save()
        for user, role, course in enrolments:
            (course.instructors if user.can_teach and role != User.Role.STUDENT else course.students).add(user)
    return new_users


def _format_validation_error(error: ValidationError) -> str:
    if not hasattr(error, "error_dict"):
        return " ".join(error.messages)
    return " ".join(f"{User._meta.get_field(name).verbose_name}: {' '.join(texts)}" for name, texts in error)


def _build_user(fields: Mapping[str, str], role: str) -> tuple[User, str]:
    user = User(role=role, **{name: fields.get(name, "") for name in ("username", "first_name", "last_name", "email")})
    if password := fields.get("password"):
        validate_password(password, user)
    generated_password = "" if password else generate_code()
    user.set_password(password or generated_password)
    user.full_clean(validate_unique=False)
    return user, generated_password


def _find_course(title: str) -> Course:
    key = fold_text(title)
    courses = [course for course in Course.objects.only("title") if fold_text(course.title) == key]
    if len(courses) != 1:
        raise ValidationError(_("There must be exactly one course called “%(title)s”.") % {"title": title})
    return courses[0]


def _index_role_names() -> dict[str, str]:
    """Map the normalized names of the roles, in all languages of the site, to the roles."""
    roles = {"teacher": "instructor", "lehrer": "instructor", "lehrerin": "instructor", "admin": "administrator"}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            roles |= {fold_text(str(label)): role for role, label in User.Role.choices}
    return roles

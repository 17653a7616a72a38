"""Users, their credentials, and courses."""

from django.contrib.auth.hashers import Argon2PasswordHasher
from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _

from cas_pipeline.io.checksums import hash_content
from cas_pipeline.languages import get_language, get_language_codes


def get_language_choices() -> list[tuple[str, str]]:
    """Return the languages that have rules. Django's own catalog translates their names."""
    languages = map(get_language, get_language_codes())
    return [(language.code, _(language.name)) for language in languages if language.has_rules]


def generate_code() -> str:
    """Return a random code for printing on paper, without characters that look alike."""
    return "-".join(get_random_string(4, "abcdefghjkmnpqrstuvwxyz23456789") for _ in range(3))


class OwaspArgon2Hasher(Argon2PasswordHasher):
    """Argon2id with OWASP's parameters. With Django's, a class that signs in simultaneously waits for a minute."""

    time_cost, memory_cost, parallelism = 2, 19 * 1024, 1


class CaseInsensitiveUserManager(UserManager):
    def get_by_natural_key(self, username: str) -> User:
        """Phones capitalize the first letter, and SQLite's `iexact` folds only ASCII letters."""
        variants = models.Q(username__iexact=username) | models.Q(username=username[:1].lower() + username[1:])
        if not (user := self.filter(username=username).first() or self.filter(variants).first()):
            raise self.model.DoesNotExist
        return user


class User(AbstractUser):
    class Role(models.TextChoices):
        STUDENT = "student", _("Student")
        INSTRUCTOR = "instructor", _("Instructor")
        ADMINISTRATOR = "administrator", _("Administrator")

    role = models.CharField(_("role"), max_length=20, choices=Role, default=Role.STUDENT)

    objects = CaseInsensitiveUserManager()

    class Meta(AbstractUser.Meta):
        ordering = ["last_name", "first_name", "username"]

    def __str__(self) -> str:
        return f"{name} ({self.username})" if (name := self.get_full_name()) else self.username

    def save(self, **kwargs: object) -> None:
        self.is_staff = self.is_superuser = self.role == self.Role.ADMINISTRATOR
        super().save(**kwargs)

    @property
    def can_teach(self) -> bool:
        return self.role != self.Role.STUDENT


class ApiToken(models.Model):
    """A bearer token, of which only the hash is stored."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(_("name"), max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    hash_token = staticmethod(hash_content)


class Course(models.Model):
    title = models.CharField(_("title"), max_length=200)
    language = models.CharField(_("language of the answers"), max_length=16, choices=get_language_choices)
    code = models.CharField(_("enrolment code"), max_length=20, unique=True, default=generate_code, editable=False)
    enrolment_open = models.BooleanField(_("students may enrol with the code"), default=True)
    instructors = models.ManyToManyField(
        User, "taught_courses", verbose_name=_("instructors"), blank=True, limit_choices_to=~models.Q(role="student")
    )
    students = models.ManyToManyField(User, "enrolled_courses", verbose_name=_("students"), blank=True)

    ontology = models.BinaryField(default=b"")
    ontology_name = models.CharField(max_length=255, blank=True, editable=False)

    class Meta:
        ordering = ["title"]
        verbose_name, verbose_name_plural = _("course"), _("courses")

    def __str__(self) -> str:
        return self.title

    def has_ontology(self, language: str) -> bool:
        """Test whether the course has an ontology that can grade answers in `language`."""
        return bool(self.ontology_name and get_language(language).ontology_templates)


class Term(models.Model):
    COLUMNS = ("term", "synonyms", "abbreviations", "hypernyms", "antonyms")

    course = models.ForeignKey(Course, models.CASCADE, related_name="terms")
    term = models.TextField(_("term"))
    synonyms = models.TextField(_("synonyms"), blank=True)
    abbreviations = models.TextField(_("abbreviations"), blank=True)
    hypernyms = models.TextField(_("broader terms"), blank=True)
    antonyms = models.TextField(_("opposites"), blank=True)

    class Meta:
        ordering = ["pk"]

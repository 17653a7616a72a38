"""The catalogs against the messages that Django finds in the code and the templates."""

import os
import re
import shutil
import subprocess
import sys
from importlib.resources import files

import polib
import pytest

from cas_pipeline.assessment.grading.review import ReviewReason
from cas_pipeline.web.localization import REVIEW_MESSAGES

SITE = files("cas_pipeline") / "web"


@pytest.fixture(scope="module")
def messages(tmp_path_factory):
    if not shutil.which("xgettext"):
        pytest.skip("gettext is absent")
    copy = tmp_path_factory.mktemp("messages") / "web"
    shutil.copytree(SITE, copy, ignore=shutil.ignore_patterns("*.po", "__pycache__"))
    environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    command = [sys.executable, "-P", "-m", "django", "makemessages", "--locale", "de"]
    subprocess.run(command, cwd=copy, env=environment, check=True)
    return {entry.msgid_with_context for entry in polib.pofile(copy / "locale/de/LC_MESSAGES/django.po")}


@pytest.fixture(params=["de", "tr"])
def catalog(request):
    return polib.pofile(SITE / "locale" / f"{request.param}.po")


def find_placeholders(text):
    return sorted(re.findall(r"%%|%\(\w+\)[sd]|%|</?\w+>", text))


def test_every_message_is_translated(messages, catalog):
    assert {"Hand in", "Results released"} <= messages
    assert messages - {entry.msgid_with_context for entry in catalog.translated_entries()} == set()


def test_no_translation_is_obsolete(messages, catalog):
    assert [entry.msgid for entry in catalog if entry.obsolete or entry.msgid_with_context not in messages] == []


def test_translations_keep_placeholders_and_markup(catalog):
    assert [entry.msgid for entry in catalog if find_placeholders(entry.msgstr) != find_placeholders(entry.msgid)] == []


def test_catalogs_have_no_source_locations(catalog):
    """Line numbers would change with every edit."""
    assert [entry.msgid for entry in catalog if entry.occurrences] == []


@pytest.mark.parametrize(("language", "expected"), [("de", "75\N{NO-BREAK SPACE}%"), ("tr", "%75")])
def test_percentages_are_localized(language, expected):
    assert polib.pofile(SITE / "locale" / f"{language}.po").find("%(number)s%%").msgstr % {"number": 75} == expected


def test_every_review_reason_has_a_site_message():
    assert REVIEW_MESSAGES.keys() == {reason.code for reason in ReviewReason}

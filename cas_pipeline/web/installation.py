"""Initializes a site's data directory: the secret key, the compiled translations and the database."""

import os
import secrets
from importlib.resources import files
from pathlib import Path

import django
import polib
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.files import write_file
from cas_pipeline.io.outputs import check_directory


def prepare_data_directory(directory: Path) -> None:
    """Make the settings importable, in this process and in its child processes."""
    check_directory(directory)
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (directory / "secret").exists():
        write_file(directory / "secret", secrets.token_urlsafe(50))
    for catalog in Path(str(files(__package__) / "locale")).glob("*.po"):
        write_file(directory / "locale" / catalog.stem / "LC_MESSAGES/django.mo", polib.pofile(catalog).to_binary())
    os.environ.update(CAS_PIPELINE_DATA=str(directory.resolve()), DJANGO_SETTINGS_MODULE=f"{__package__}.settings")


def migrate_database() -> None:
    """Set up Django, and create the tables or upgrade those of an earlier release."""
    try:
        django.setup()
        loader = MigrationExecutor(connection).loader
        if {key for key in loader.applied_migrations if key[0] == "web"} - loader.disk_migrations.keys():
            message = "The database is from a later release of cas-pipeline. Upgrade to open it."
            raise UserError(message, code="database-too-new")
        call_command("migrate", verbosity=0)
    except (DatabaseError, ImproperlyConfigured) as error:
        cause, remedy = str(error).strip().rstrip("."), t"Check {OptionRef('database')} and {OptionRef('data')}."
        raise UserError(t"The database cannot be opened: {cause}.", code="database-error", remedy=remedy) from None

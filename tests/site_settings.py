"""The exam site's settings, with a temporary data directory. A URL in CAS_PIPELINE_DATABASE selects PostgreSQL."""

import atexit
import os
import shutil
from pathlib import Path
from tempfile import mkdtemp
from unittest.mock import patch

from cas_pipeline.web.installation import prepare_data_directory

_directory = Path(mkdtemp(prefix="exam-site-"))
atexit.register(shutil.rmtree, _directory, ignore_errors=True)

# The environment is restored, so that the subprocesses of other tests do not inherit this directory.
with patch.dict(os.environ, CAS_PIPELINE_URL="", CAS_PIPELINE_HOSTS=""):
    prepare_data_directory(_directory)
    from cas_pipeline.web.settings import *  # noqa: F403
    from cas_pipeline.web.settings import DATABASES

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # An in-memory database would not make concurrent writers wait, as a real site does.
    DATABASES["default"]["TEST"] = {"NAME": str(_directory / "test.sqlite3")}
TIME_ZONE = "UTC"
WHITENOISE_AUTOREFRESH = True  # Otherwise each client would first list all static files.

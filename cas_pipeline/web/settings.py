"""Django's settings. Site-specific values come from the environment, which `installation` and `server` set."""

import os
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url
from tzlocal import get_localzone_name

DATA_DIRECTORY = Path(os.environ["CAS_PIPELINE_DATA"])
SECRET_KEY = (DATA_DIRECTORY / "secret").read_text()
PUBLIC_URL = os.environ.get("CAS_PIPELINE_URL", "").rstrip("/")

# An explicit list of hosts prevents DNS rebinding attacks on a site that listens on loopback.
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *os.environ.get("CAS_PIPELINE_HOSTS", "").split()]
ALLOWED_HOSTS += [urlsplit(PUBLIC_URL).hostname or ""] if PUBLIC_URL else []
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https:")
SESSION_COOKIE_AGE, SESSION_EXPIRE_AT_BROWSER_CLOSE = 24 * 3600, True
CSRF_FAILURE_VIEW = "cas_pipeline.web.views.accounts.show_csrf_failure"

if url := os.environ.get("CAS_PIPELINE_DATABASE"):
    DATABASES = {"default": dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True)}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": str(DATA_DIRECTORY / "site.sqlite3"),
            "CONN_MAX_AGE": None,
            # FULL syncs every commit to disk. IMMEDIATE makes concurrent writers wait instead of failing.
            "OPTIONS": {
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
            },
        }
    }
    # One process serves a SQLite site, so its in-memory session cache cannot become stale.
    SESSION_ENGINE = "django.contrib.sessions.backends.cached_db"
    CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 5000}}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "cas_pipeline.web",
    *(f"django.contrib.{name}" for name in ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")),
    "axes",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "cas_pipeline.web.middleware.add_privacy_headers",
    "cas_pipeline.web.middleware.SerializeWritesMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "cas_pipeline.web.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "cas_pipeline.web.template_filters"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL, WHITENOISE_USE_FINDERS = "/static/", True

AUTH_USER_MODEL = "web.User"
LOGIN_URL, LOGIN_REDIRECT_URL, LOGOUT_REDIRECT_URL = "login", "home", "login"
PASSWORD_HASHERS = ["cas_pipeline.web.models.accounts.OwaspArgon2Hasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# A whole class may share one address, so the address alone must not lock anyone out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "cas_pipeline.web.views.accounts.get_lockout_username"
AXES_FAILURE_LIMIT, AXES_COOLOFF_TIME, AXES_RESET_ON_SUCCESS = 8, timedelta(minutes=5), True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT, AXES_DISABLE_ACCESS_LOG, AXES_VERBOSE = False, True, False
AXES_LOCKOUT_TEMPLATE = "registration/locked.html"

MAX_UPLOAD_MEGABYTES = 10
DATA_UPLOAD_MAX_MEMORY_SIZE, DATA_UPLOAD_MAX_NUMBER_FIELDS = MAX_UPLOAD_MEGABYTES * 2**20, 20_000

LANGUAGE_CODE, LANGUAGES = "en", [("de", "Deutsch"), ("en", "English"), ("tr", "Türkçe")]
LOCALE_PATHS = [DATA_DIRECTORY / "locale"]
TIME_ZONE = get_localzone_name() or "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"timed": {"format": "%(asctime)s %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "timed", "level": "ERROR"}},
    "root": {"handlers": ["console"]},
    "loggers": {"django.security": {"level": "CRITICAL"}},
}

"""Safe for one person on one machine as they stand. docs/deployment.md lists the variables that make a server."""

import json
import os
import re
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url

from disambig.errors import InputError
from disambig.reconcile.services import read_services
from personindex_site.folder import DATABASE, data_folder, secret_key

PACKAGE = Path(__file__).resolve().parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent  # a wheel carries them in the package
DATA = data_folder()
PUBLIC_URL = os.environ.get("PERSONINDEX_URL", "").rstrip("/")

SECRET_KEY = os.environ.get("PERSONINDEX_SECRET_KEY") or secret_key(DATA)
DEBUG = os.environ.get("PERSONINDEX_DEBUG") == "1"
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
ROOT_URLCONF = "personindex_site.urls"
WSGI_APPLICATION = "personindex_site.wsgi.application"
TIME_ZONE = os.environ.get("PERSONINDEX_TIME_ZONE", "UTC")
USE_I18N = False
AUTHORITIES = read_services(os.environ.get("PERSONINDEX_AUTHORITIES", ""))

INSTALLED_APPS = [
    "disambig",
    "axes",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "django_tasks",
    "django_tasks_db",
    "template_partials",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "personindex_site.middleware.private_pages",
    "personindex_site.middleware.no_null_characters",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "personindex_site.middleware.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["disambig.templatetags.texts"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "disambig.views.access.project_context",
            ],
        },
    }
]

# Data

SQLITE: dict[str, Any] = {
    "ENGINE": "personindex_site.sqlite",
    "NAME": DATA / DATABASE,
    "CONN_MAX_AGE": None,
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",  # a transaction that reads and then writes waits its turn instead of failing
        # FULL, and on macOS fullfsync, keep an acknowledged decision through a power cut.
        # secure_delete leaves no trace of a deleted project.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON;"
        " PRAGMA secure_delete=ON; PRAGMA cache_size=-64000; PRAGMA journal_size_limit=67108864;"
        " PRAGMA wal_autocheckpoint=16000",  # pages; the worker mostly comes first, so that no click does it
    },
}
DATABASES: dict[str, Any] = {"default": SQLITE}
if os.environ.get("DATABASE_URL"):
    try:
        DATABASES["default"] = dj_database_url.config(conn_max_age=600, conn_health_checks=True)
    except ValueError:  # its text may quote the password
        raise InputError(
            "DATABASE_URL must look like postgres://user:password@host/name, with signs such as @, / and #"
            " in the password percent-encoded."
        ) from None
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend", "QUEUES": ["default", "learning"]}}

MEDIA_ROOT = DATA / "uploads"
FILE_UPLOAD_PERMISSIONS = 0o600
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000  # a preview has a few fields for each column of each sheet
STORAGES = {
    "default": json.loads(os.environ.get("PERSONINDEX_STORAGE") or "{}")
    or {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

# Signing in

LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = "sign_in"
SESSION_COOKIE_NAME = "personindex_session"  # every app on localhost shares one set of cookies
CSRF_COOKIE_NAME = "personindex_csrf"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]  # so that nobody can lock a colleague, or an office, out
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"log": {} if DEBUG else {"()": "personindex_site.logs.DiscreetFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "log"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "personindex_site": {"level": "INFO"},
        # Their warnings are routine, and those of axes quote what was typed as a name.
        **{name: {"level": "ERROR"} for name in ("axes", "django_tasks_db", "waitress.queue")},
    },
}

# A server

PROXY = os.environ.get("PERSONINDEX_PROXY", "127.0.0.1")
if PUBLIC_URL:
    if not re.fullmatch(r"https?://[^/?#]+", PUBLIC_URL):
        raise InputError("PERSONINDEX_URL must be a scheme and a host with no path, such as https://names.example.org")
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https://"):
    MIDDLEWARE.insert(0, "personindex_site.middleware.behind_tls_proxy")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600

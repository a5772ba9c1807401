"""The site's own settings, in a data folder that goes when the process ends."""

import os
import tempfile

_folder = tempfile.TemporaryDirectory(prefix="personindex-", ignore_cleanup_errors=True)
os.environ["PERSONINDEX_DATA"] = _folder.name
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright runs an event loop in the tests' thread

from personindex_site.settings import *  # noqa: E402, F403
from personindex_site.settings import DATA, DATABASES, SQLITE  # noqa: E402

SQLITE["TEST"] = {"NAME": DATA / "test.sqlite3"}  # in a file, so that the live server's threads share it
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

"""What the commands that need the database do first."""

import argparse
import os

import django
from django.core.exceptions import ImproperlyConfigured

from disambig.errors import InputError
from personindex_site.folder import DEFAULT


def add_data_argument(parser: argparse.ArgumentParser, default: str = DEFAULT) -> None:
    parser.add_argument("--data", metavar="DIR", help=f"the data folder (default: $PERSONINDEX_DATA, or {default})")


def start_django(data: str | None) -> None:
    if data:
        os.environ["PERSONINDEX_DATA"] = data
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "personindex_site.settings")
    try:
        django.setup()
    except ImproperlyConfigured as error:
        hint = ' PostgreSQL needs: pip install "personindex[postgres]"' if "psycopg" in str(error) else ""
        raise InputError(f"{error}.{hint}") from error

    from personindex_site import database

    database.prepare()

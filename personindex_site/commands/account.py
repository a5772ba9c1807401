"""`personindex account`: make an account, reset its password, or shut it out."""

import argparse
import os

from personindex_site.folder import ADDRESS, folder_in_use
from personindex_site.startup import add_data_argument, start_django


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the account, which is made if it is new")
    parser.add_argument("--disable", action="store_true", help="shut the account out; its decisions stay")
    add_data_argument(parser, "the one that was served last")


def run(arguments: argparse.Namespace) -> None:
    start_django(arguments.data or os.environ.get("PERSONINDEX_DATA") or str(folder_in_use()))

    from django.conf import settings

    from disambig import accounts

    print(f"The data folder is {settings.DATA}")
    if arguments.disable:
        accounts.disable(arguments.name)
        print(f"{arguments.name} can no longer sign in.")
        return
    served = settings.DATA / ADDRESS
    address = settings.PUBLIC_URL or (served.read_text() if served.exists() else "http://127.0.0.1:8000")
    user = accounts.named(arguments.name)
    link = address + accounts.password_path(arguments.name)
    if user:
        print(f"The account {user.username} exists already. This link resets its password", end="")
    else:
        print(f"Made the account {arguments.name}. This link sets its password", end="")
    print(f", once, within three days, while the app is running:\n\n    {link}\n")

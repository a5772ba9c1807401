import argparse

from personindex_site.startup import add_data_argument, start_django


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the account, which is made if it is new")
    parser.add_argument("--disable", action="store_true", help="shut the account out; its decisions stay")
    add_data_argument(parser)


def run(arguments: argparse.Namespace) -> None:
    start_django(arguments.data)

    from django.conf import settings

    from disambig import accounts

    if arguments.disable:
        accounts.disable(arguments.name)
        print(f"{arguments.name} can no longer sign in.")
    else:
        link = (settings.PUBLIC_URL or "http://127.0.0.1:8000") + accounts.password_path(arguments.name)
        print(f"{arguments.name} can choose a password here, once, within three days:\n\n    {link}\n")

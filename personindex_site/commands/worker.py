import argparse

from personindex_site.startup import add_data_argument, start_django


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_argument(parser)


def run(arguments: argparse.Namespace) -> None:
    start_django(arguments.data)

    from personindex_site.worker import work

    work()

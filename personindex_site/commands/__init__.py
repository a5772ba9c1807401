"""The `personindex` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from disambig.errors import InputError

COMMANDS = {
    "serve": "start the app in the browser",
    "worker": "carry out runs for a shared database",
    "account": "make an account, or reset its password",
    "index": "write the person index of some files",
    "generate": "write a Person Index Challenge dataset",
    "evaluate": "score a result against a truth",
    "cluster": "group the documents that hold a name by real person",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def main(argv: Sequence[str] | None = None) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # on small matrices its own threads only keep a core busy
    words = list(sys.argv[1:] if argv is None else argv)
    parser = Parser(prog="personindex", description="Turn messily typed names into an index of people.")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:  # the others stay unloaded, so that a small file never waits for Django
            command = import_module(f"{__name__}.{name}")
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    try:
        arguments = parser.parse_args(words)
        arguments.run(arguments)
    except (InputError, OSError) as error:
        cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else str(error)
        print("personindex:", *cause.splitlines(), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0

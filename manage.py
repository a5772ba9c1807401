#!/usr/bin/env python
"""Django's own commands, on the data folder that `make run` uses."""

import os
import sys
from pathlib import Path

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "personindex_site.settings")
    os.environ.setdefault("PERSONINDEX_DATA", str(Path(__file__).resolve().parent / "data"))
    execute_from_command_line(sys.argv)

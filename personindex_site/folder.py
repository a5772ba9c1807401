"""The data folder: the database, uploads, backups and secret key, readable by its owner alone."""

import os
import secrets
from pathlib import Path

from disambig.errors import InputError

DEFAULT = "~/.personindex"
DATABASE = "personindex.sqlite3"
SECRET_KEY = "secret-key"
ADDRESS = "address"  # at which this folder was last served


def data_folder() -> Path:
    folder = Path(os.environ.get("PERSONINDEX_DATA") or DEFAULT).expanduser().resolve()
    if folder.is_file():
        raise InputError(f"The data folder must be a folder, but {folder} is a file.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if os.name == "posix" and folder.stat().st_mode & 0o077:
        names = {path.name for path in folder.iterdir()} - {"lost+found"}
        if names and not names & {DATABASE, SECRET_KEY}:  # closing it would shut others out of their files
            raise InputError(f"{folder} holds other files and is open to other users. Choose a new data folder.")
        folder.chmod(0o700)
    return folder


def folder_in_use() -> Path:
    """Of a checkout's `data` and the default folder, the one that was served last."""
    folders = [Path(__file__).parents[1] / "data", Path("data"), Path(DEFAULT).expanduser()]
    used = [folder for folder in folders if os.access(folder / SECRET_KEY, os.R_OK)]
    return max(used, key=_last_served, default=folders[-1])


def _last_served(folder: Path) -> float:
    return (folder / ADDRESS).stat().st_mtime if (folder / ADDRESS).exists() else 0


def secret_key(folder: Path) -> str:
    """Made on first use. Of two processes that start together, both read the line that was appended first."""
    path = folder / SECRET_KEY
    path.touch(mode=0o600)
    if not path.stat().st_size:
        with path.open("a") as file:
            print(secrets.token_urlsafe(50), file=file)
    return path.read_text().split()[0]

"""The data folder: the database, uploads, backups and secret key, readable by its owner alone."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

DEFAULT = "~/.personindex"


def data_folder() -> Path:
    folder = Path(os.environ.get("PERSONINDEX_DATA") or DEFAULT).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.stat().st_mode & 0o077:
        folder.chmod(0o700)
    return folder


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            print(secrets.token_urlsafe(50), file=draft, flush=True)
            os.link(draft.name, path)  # whole or absent, and the first of two starting processes wins
    return path.read_text().strip()

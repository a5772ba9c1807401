"""Files into a folder, never half-written."""

import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from disambig.errors import InputError


def write_folder(folder: Path, files: Mapping[str, Iterable[bytes]], keep: Iterable[Path] = ()) -> None:
    """Earlier files of these names are replaced only once all the new ones are complete, and never one in `keep`."""
    targets = [folder / name for name in files if (folder / name).exists()]
    for kept in keep:
        if any(map(kept.samefile, targets)):
            raise InputError(f"{kept} is an input and would be overwritten. Choose another folder for the output.")
    try:
        for target in targets:
            target.open("ab").close()  # fails now if Excel holds it open
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as draft:
            for name, chunks in files.items():
                with Path(draft, name).open("wb") as file:
                    file.writelines(chunks)
            for name in files:
                Path(draft, name).replace(folder / name)
    except OSError as error:
        raise InputError(f"cannot write to {error.filename or folder}: {error.strerror}.") from None

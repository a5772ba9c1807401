"""An upload's files, in the storage that the web and worker processes share. No name in it comes from a user."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage

from disambig.errors import InputError
from disambig.models import Upload


def keep(upload: Upload, name: str, content: "File[bytes]") -> None:
    with _plain_faults():
        default_storage.delete(_path(upload, name))
        default_storage.save(_path(upload, name), content)


def fetch(upload: Upload, name: str, size: int = -1) -> bytes:
    """Nothing, if there is no such file."""
    with _plain_faults(), suppress(FileNotFoundError), default_storage.open(_path(upload, name)) as file:
        return bytes(file.read(size))
    return b""


def keep_json(upload: Upload, name: str, value: Any) -> None:
    keep(upload, name, ContentFile(json.dumps(value).encode()))


def fetch_json(upload: Upload, name: str) -> Any:
    """None, if it is not there or its writer was killed halfway."""
    with suppress(ValueError):
        return json.loads(fetch(upload, name))


def remove(upload: Upload, name: str) -> None:
    default_storage.delete(_path(upload, name))


def remove_folder(*ids: int) -> None:
    """Remove all that is kept for a project, or for one of its uploads."""
    _remove_tree("/".join(map(str, ids)))


def _remove_tree(folder: str) -> None:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        for name in folders:
            _remove_tree(f"{folder}/{name}")
        for name in files:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)


def _path(upload: Upload, name: str) -> str:
    return f"{upload.project_id}/{upload.pk}/{name}"


@contextmanager
def _plain_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"The server could not keep the upload: {error.strerror or 'its storage failed'}.") from None

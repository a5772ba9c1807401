import pytest

from disambig.errors import InputError
from disambig.exports.files import write_folder


def test_a_failure_leaves_the_earlier_files_as_they_were(tmp_path):
    def failing():
        yield b"half"
        raise OSError(28, "No space left on device")

    (tmp_path / "a.csv").write_bytes(b"old")
    with pytest.raises(InputError, match="No space"):
        write_folder(tmp_path, {"a.csv": lambda: [b"new"], "mentions.csv": failing})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a.csv": b"old"}

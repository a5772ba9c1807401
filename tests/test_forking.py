import os
import signal
import sys
import threading
import time

import pytest

from disambig.errors import InputError
from disambig.forking import meanwhile

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


@pytest.fixture
def one_thread(monkeypatch):
    """Other tests leave a server's thread behind."""
    monkeypatch.setattr(threading, "active_count", lambda: 1)


def test_the_work_is_done_in_another_process(one_thread):
    with meanwhile(lambda: (os.getppid(), "x" * 1_000_000)) as result:
        assert result() == (os.getpid(), "x" * 1_000_000)


def test_its_error_is_raised_here(one_thread):
    def refuse():
        raise InputError("the file is empty.")

    with pytest.raises(InputError, match="the file is empty"), meanwhile(refuse) as result:
        result()


def test_a_killed_process_is_an_error(one_thread):
    with pytest.raises(ChildProcessError), meanwhile(lambda: os.kill(os.getpid(), signal.SIGKILL)) as result:
        result()


def test_work_that_is_not_waited_for_is_stopped(one_thread, tmp_path):
    with meanwhile(lambda: (time.sleep(30), (tmp_path / "done").touch())):
        pass
    assert not (tmp_path / "done").exists()


def test_the_work_is_done_here_if_no_process_can_be_made(one_thread, monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    with meanwhile(os.getpid) as result:
        assert result() == os.getpid()


def test_a_process_with_threads_is_not_forked():
    waiting = threading.Event()
    threading.Thread(target=waiting.wait).start()
    with meanwhile(os.getpid) as result:
        waiting.set()
        assert result() == os.getpid()

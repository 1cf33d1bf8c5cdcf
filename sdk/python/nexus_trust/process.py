"""One `nexus verify --stream`, which answers each line with a line, in order."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import threading
from collections import deque
from concurrent.futures import Future
from pathlib import Path
from queue import SimpleQueue
from typing import IO

from .results import Result

PROGRAM = "nexus.exe" if sys.platform == "win32" else "nexus"


class VerifyError(Exception):
    """A case got no verdict: it is malformed, or a source or a model cannot be had."""


def find_binary() -> str:
    """NEXUS_BINARY, else the binary that was installed with this package, else the one on the PATH."""
    if named := os.environ.get("NEXUS_BINARY"):
        return named
    folders = [
        # `pip install --target` puts it beside the package.
        Path(__file__).parents[1] / "bin",
        Path(sysconfig.get_path("scripts")),
        Path(sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user"))),
    ]
    installed = (str(folder / PROGRAM) for folder in folders if (folder / PROGRAM).is_file())
    if found := next(installed, None) or shutil.which(PROGRAM):
        return found
    raise VerifyError("the `nexus` binary is not installed. Install this package's wheel, or set NEXUS_BINARY")


class Process:
    """One thread writes and one reads, so no caller blocks on a pipe, and an interrupt cannot cut a line in two."""

    def __init__(self, options: list[str]) -> None:
        command = [find_binary(), "verify", "--stream", *options]
        try:
            self._child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        except OSError as cause:
            raise VerifyError(f"cannot start {command[0]}: {cause}") from cause
        self._owner = os.getpid()
        self._lock = threading.Lock()
        self._waiting: deque[Future[Result]] = deque()
        self._unsent: SimpleQueue[bytes | None] = SimpleQueue()
        self._why_ended: str | None = None
        threading.Thread(target=self._write, args=[self._child.stdin], daemon=True).start()
        threading.Thread(target=self._read, args=[self._child.stdout], daemon=True).start()

    @property
    def is_usable(self) -> bool:
        """After a fork, the pipes are still the parent's."""
        return self._owner == os.getpid() and self._why_ended is None and self._child.poll() is None

    def submit(self, cases: list[bytes]) -> list[Future[Result]]:
        futures: list[Future[Result]] = [Future() for _ in cases]
        with self._lock:
            if self._why_ended is not None:
                raise VerifyError(self._why_ended)
            self._waiting.extend(futures)
            self._unsent.put(b"".join(case + b"\n" for case in cases))
        return futures

    def close(self) -> None:
        if self._owner == os.getpid():
            self._child.kill()
            self._child.wait()

    def _write(self, pipe: IO[bytes]) -> None:
        # If the child has gone, the reader says why.
        with contextlib.suppress(OSError), pipe:
            while (lines := self._unsent.get()) is not None:
                pipe.write(lines)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        last_error = None
        try:
            with pipe:
                for line in pipe:
                    reply = json.loads(line)
                    last_error = reply.get("error")
                    self._settle_next(VerifyError(last_error) if last_error else Result.from_json(reply))
        finally:
            self._unsent.put(None)
            code = self._child.wait()
            # Exit code 2 follows the line that says why it could not start.
            why = last_error if last_error and code == 2 else f"nexus ended with exit code {code}"
            with self._lock:
                self._why_ended = why
            while self._waiting:
                self._settle_next(VerifyError(why))

    def _settle_next(self, outcome: Result | VerifyError) -> None:
        if not self._waiting:
            return
        future = self._waiting.popleft()
        if not future.set_running_or_notify_cancel():
            return
        if isinstance(outcome, VerifyError):
            future.set_exception(outcome)
        else:
            future.set_result(outcome)

"""Verifies answers on this machine, with no server."""

import os
import threading
import weakref
from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from typing import Any, Self

from .cases import Answers, Contexts, case_of, encode, rows_of
from .process import Process, VerifyError
from .results import Result

StrPath = str | os.PathLike[str]


class Verifier:
    """Keeps one `nexus` process from its first case on, so the models are loaded once. Threads may share it.

    `sources` are files and folders that every case is held against. `model` is as for `--model`, and `fields` as for
    `--field`: `{"sources": "passages"}`.
    """

    def __init__(
        self,
        *,
        sources: StrPath | Iterable[StrPath] = (),
        model: str | None = None,
        fields: Mapping[str, str] | None = None,
    ) -> None:
        paths = [sources] if isinstance(sources, str | os.PathLike) else sources
        self._options = [f"--source={os.path.abspath(path)}" for path in paths]
        self._options += [f"--field={role}={name}" for role, name in (fields or {}).items()]
        if model is not None:
            self._options.append(f"--model={model}")
        self._lock = threading.Lock()
        self._process: Process | None = None

    def verify(
        self, question: str, answer: Answers, contexts: Contexts = None, *, schema: Mapping[str, Any] | None = None
    ) -> Result:
        """Holds the answer against the contexts or, with none, several answers against each other."""
        [future] = self._submit([case_of(question, answer, contexts, schema)])
        return future.result()

    def verify_batch(self, cases: Iterable[Any]) -> list[Result]:
        """Verifies cases in any form that `nexus verify` reads, a data frame, or ragas' or deepeval's objects."""
        return results_of(self._submit(rows_of(cases)))

    async def averify(
        self, question: str, answer: Answers, contexts: Contexts = None, *, schema: Mapping[str, Any] | None = None
    ) -> Result:
        """As `verify`, without blocking the event loop."""
        [future] = await settled(self._submit([case_of(question, answer, contexts, schema)]))
        return future.result()

    async def averify_batch(self, cases: Iterable[Any]) -> list[Result]:
        """As `verify_batch`, without blocking the event loop."""
        return results_of(await settled(self._submit(rows_of(cases))))

    def close(self) -> None:
        """Ends the process and frees its models. The next case starts another."""
        with self._lock:
            if self._process is not None:
                self._process.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _submit(self, cases: Iterable[Any]) -> list[Future[Result]]:
        lines = [encode(case) for case in cases]
        if not lines:
            # `all([])` is true, so an empty result would read as a success.
            raise VerifyError("there are no cases to verify")
        with self._lock:
            if self._process is None or not self._process.is_usable:
                self._process = Process(self._options)
                weakref.finalize(self, self._process.close)
            return self._process.submit(lines)


def results_of(futures: list[Future[Result]]) -> list[Result]:
    for index, future in enumerate(futures):
        if cause := future.exception():
            raise VerifyError(f"the case at index {index}: {cause}") from None
    return [future.result() for future in futures]


async def settled(futures: list[Future[Result]]) -> list[Future[Result]]:
    # A caller that awaits has imported it already, and others need not wait for it.
    import asyncio

    await asyncio.gather(*map(asyncio.wrap_future, futures), return_exceptions=True)
    return futures


shared = Verifier()
verify = shared.verify
verify_batch = shared.verify_batch
averify = shared.averify
averify_batch = shared.averify_batch

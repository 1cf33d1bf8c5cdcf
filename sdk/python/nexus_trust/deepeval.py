"""A deepeval metric: `assert_test(test_case, [NexusMetric()])`."""

from typing import Any

from deepeval.metrics import BaseMetric
from deepeval.test_case import LLMTestCase

from .cases import Contexts
from .results import FailOn, Result
from .verifier import Verifier, shared


class NexusMetric(BaseMetric):  # type: ignore[misc]
    """Holds `actual_output` against `retrieval_context` or, if that is not set, `context`. The score is 1 or 0."""

    def __init__(self, fail_on: FailOn = "inconclusive", verifier: Verifier = shared) -> None:
        # deepeval copies a metric from the attributes that are named as its arguments are.
        self.fail_on: FailOn = fail_on
        self.verifier = verifier
        self.threshold = 1.0
        self.include_reason = True

    @property
    def __name__(self) -> str:
        return "Nexus"

    def measure(self, test_case: LLMTestCase, *_: Any, **__: Any) -> float:
        return self._take(self.verifier.verify(test_case.input, test_case.actual_output or "", contexts(test_case)))

    async def a_measure(self, test_case: LLMTestCase, *_: Any, **__: Any) -> float:
        answer = test_case.actual_output or ""
        return self._take(await self.verifier.averify(test_case.input, answer, contexts(test_case)))

    def is_successful(self) -> bool:
        return self.error is None and bool(self.success)

    def _take(self, result: Result) -> float:
        self.success = not result.fails(self.fail_on)
        self.score = float(self.success)
        self.reason = result.reason
        return self.score


def contexts(test_case: LLMTestCase) -> Contexts:
    retrieved: Contexts = test_case.retrieval_context
    given: Contexts = test_case.context
    return given if retrieved is None else retrieved

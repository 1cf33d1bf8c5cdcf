"""A ragas metric: `evaluate(dataset, metrics=[NexusMetric()])`, or `await NexusMetric().ascore(...)`."""

from typing import Any

from ragas.dataset_schema import SingleTurnSample
from ragas.metrics.base import MetricOutputType, MetricType, SingleTurnMetric
from ragas.metrics.result import MetricResult

from .cases import Contexts
from .results import FailOn, Result
from .verifier import Verifier, shared


class NexusMetric(SingleTurnMetric):  # type: ignore[misc]
    """Holds `response` against `retrieved_contexts`. The score is 1 or 0, so its mean is the pass rate."""

    def __init__(self, fail_on: FailOn = "inconclusive", verifier: Verifier = shared, name: str = "nexus") -> None:
        columns = {MetricType.SINGLE_TURN: {"user_input", "response", "retrieved_contexts:optional"}}
        super().__init__(_required_columns=columns, name=name)
        self.output_type = MetricOutputType.BINARY
        self.fail_on: FailOn = fail_on
        self.verifier = verifier

    def init(self, run_config: Any) -> None:
        """ragas calls this before a run. The verifier starts with its first case."""

    def score(self, user_input: str, response: str, retrieved_contexts: Contexts = None) -> MetricResult:
        return self._scored(self.verifier.verify(user_input, response, retrieved_contexts))

    async def ascore(self, user_input: str, response: str, retrieved_contexts: Contexts = None) -> MetricResult:
        return self._scored(await self.verifier.averify(user_input, response, retrieved_contexts))

    async def _single_turn_ascore(self, sample: SingleTurnSample, callbacks: Any) -> float:
        scored = await self.ascore(sample.user_input or "", sample.response or "", sample.retrieved_contexts)
        return float(scored.value)

    def _scored(self, result: Result) -> MetricResult:
        return MetricResult(value=float(not result.fails(self.fail_on)), reason=result.reason)

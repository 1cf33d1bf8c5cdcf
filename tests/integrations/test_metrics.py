"""The deepeval and ragas metrics."""

import pytest
import ragas
from conftest import QUESTION, RIGHT, manual_block
from deepeval import evaluate
from deepeval.test_case import LLMTestCase
from nexus_trust import deepeval as for_deepeval
from nexus_trust import ragas as for_ragas


def test_deepeval_asserts_as_the_manual_shows(ask):
    example = manual_block("python", "nexus_trust.deepeval")
    exec(example, {"question": QUESTION, "answer": ask("honest"), "contexts": [RIGHT]})
    with pytest.raises(AssertionError, match='says "60 days", but a source says "30 days"'):
        exec(example, {"question": QUESTION, "answer": ask("careless"), "contexts": [RIGHT]})


@pytest.mark.parametrize(
    ("fail_on", "expected"), [("inconclusive", [True, False, False]), ("fail", [True, False, True])]
)
def test_deepeval_evaluates(ask, fail_on, expected):
    given = [("honest", [RIGHT]), ("careless", [RIGHT]), ("honest", [])]
    cases = [
        LLMTestCase(name=str(at), input=QUESTION, actual_output=ask(model), retrieval_context=found, context=[RIGHT])
        for at, (model, found) in enumerate(given)
    ]
    results = evaluate(cases, [for_deepeval.NexusMetric(fail_on)]).test_results
    assert [result.success for result in sorted(results, key=lambda result: result.name)] == expected


def test_ragas_evaluates_as_the_manual_shows(ask):
    given = [("honest", [RIGHT]), ("careless", [RIGHT]), ("honest", [])]
    rows = [{"user_input": QUESTION, "response": ask(model), "retrieved_contexts": found} for model, found in given]
    names = {"dataset": ragas.EvaluationDataset.from_list(rows)}
    exec(manual_block("python", "nexus_trust.ragas"), names)
    assert names["scores"]["nexus"] == [1, 0, 0]
    scored = for_ragas.NexusMetric().score(**rows[1])
    assert scored.value == 0 and '"60 days"' in scored.reason

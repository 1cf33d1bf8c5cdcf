"""Files that the real tools write give the results of the same cases in our own form."""

import json
import subprocess

import docx
import pandas
import pytest
import ragas
from conftest import NEXUS, QUESTION, RIGHT, WRONG
from deepeval.dataset import EvaluationDataset
from deepeval.test_case import LLMTestCase
from langchain_core.documents import Document
from langchain_core.load import dumpd
from llama_index.core.schema import NodeWithScore, TextNode
from nexus_trust import verify, verify_batch
from ragas.messages import AIMessage, HumanMessage, ToolCall, ToolMessage

OTHER = 'The tenant\'s "deposit" is €1,200; see C:\\terms.\nIt is held in trust.'
TABLE = "Fees:\n\n| Plan | Fee |\n|---|---|\n| Team | $40 |\n| Solo | $9 |"
CASES = [
    (QUESTION, RIGHT, [OTHER, RIGHT]),
    (QUESTION, WRONG, [OTHER, RIGHT]),
    (QUESTION, WRONG, []),
    ("What is the fee, for Team?", "The Team fee is $9.", [TABLE, OTHER]),
]
ROWS = [{"question": question, "answer": answer, "contexts": contexts} for question, answer, contexts in CASES]


def results(*args, stdin=None):
    done = subprocess.run([NEXUS, "verify", "--json", *args], input=stdin, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture(scope="module")
def expected():
    own = [{"query": q, "answers": [{"agent": "assistant", "text": a}], "sources": sources} for q, a, sources in CASES]
    found = results("-", stdin=json.dumps(own))
    assert [result["verdict"] for result in found[:3]] == ["pass", "fail", "inconclusive"]
    return found


def assert_all_give(expected, folder, count):
    assert len(files := sorted(folder.iterdir())) == count
    for file in files:
        assert results(file) == expected, file.name


def test_ragas(expected, tmp_path):
    samples = [ragas.SingleTurnSample(user_input=q, response=a, retrieved_contexts=c) for q, a, c in CASES]
    dataset = ragas.EvaluationDataset(samples)
    dataset.to_csv(tmp_path / "a.csv")
    dataset.to_jsonl(tmp_path / "a.jsonl")
    dataset.to_pandas().to_csv(tmp_path / "frame.csv")
    # Its lists are NumPy's, which print without commas.
    dataset.to_hf_dataset().to_pandas().to_csv(tmp_path / "arrays.csv")
    assert_all_give(expected, tmp_path, 4)
    assert [result.json for result in verify_batch(dataset)] == expected


def test_a_ragas_conversation(tmp_path):
    def sample(answer):
        call = AIMessage(content="", tool_calls=[ToolCall(name="read_lease", args={})])
        turns = [HumanMessage(content=QUESTION), call, ToolMessage(content=RIGHT), AIMessage(content=answer)]
        return ragas.MultiTurnSample(user_input=turns)

    ragas.EvaluationDataset([sample(RIGHT), sample(WRONG)]).to_jsonl(tmp_path / "a.jsonl")
    assert [result["verdict"] for result in results(tmp_path / "a.jsonl")] == ["pass", "fail"]


def test_deepeval(expected, tmp_path):
    dataset = EvaluationDataset()
    for question, answer, contexts in CASES:
        dataset.add_test_case(LLMTestCase(input=question, actual_output=answer, retrieval_context=contexts))
    for kind in "json", "jsonl", "csv":
        dataset.save_as(kind, str(tmp_path), "cases", include_test_cases=True)
    assert_all_give(expected, tmp_path, 3)
    assert [result.json for result in verify_batch(dataset.test_cases)] == expected


def test_pandas(expected, tmp_path):
    frame = pandas.DataFrame(ROWS)
    frame.to_csv(tmp_path / "a.csv")
    frame.to_csv(tmp_path / "excel.csv", sep=";", index=False, encoding="utf-8-sig", lineterminator="\r\n")
    frame.to_csv(tmp_path / "a.tsv", sep="\t", encoding="utf-16")
    frame.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    for orient in "columns", "records", "index", "split", "table":
        frame.to_json(tmp_path / f"{orient}.json", orient=orient)
    assert_all_give(expected, tmp_path, 9)
    assert [result.json for result in verify_batch(frame)] == expected


def test_retrieved_documents_name_their_file_and_page(tmp_path):
    document = Document(RIGHT, metadata={"source": "lease.pdf", "page": 2})
    node = NodeWithScore(node=TextNode(text=RIGHT, metadata={"file_name": "lease.pdf", "page_label": "3"}), score=0.5)
    forms = [document, document.model_dump(), dumpd(document), node, node.to_dict(), node.node.to_dict()]
    found = [verify(QUESTION, WRONG, [form]).json for form in forms]
    rows = [{"question": QUESTION, "answer": WRONG, "context": [form]} for form in (document, node)]
    pandas.DataFrame(rows).to_csv(tmp_path / "a.csv")
    for result in found + results(tmp_path / "a.csv"):
        quote = result["findings"][0]["evidence"][1]
        assert (result["verdict"], quote["file"], quote["page"], quote["span"]) == ("fail", "lease.pdf", 3, [21, 28])


def test_a_word_file(tmp_path):
    lease = docx.Document()
    lease.add_heading("Lease")
    lease.add_paragraph(OTHER)
    lease.add_page_break()
    lease.add_paragraph("The notice period is ").add_run("30 days.").bold = True
    lease.save(tmp_path / "lease.docx")
    cases = json.dumps([{"question": QUESTION, "answer": answer} for answer in (RIGHT, WRONG)])
    right, wrong = results("-", "--source", tmp_path, stdin=cases)
    assert (right["verdict"], wrong["verdict"], wrong["findings"][0]["evidence"][1]["page"]) == ("pass", "fail", 2)

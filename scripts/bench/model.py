"""Whole cases, with the models and by rules."""

import json
from functools import partial
from pathlib import Path

from .encoder import JUDGE
from .measure import DATA, NEXUS, Sample, Worker, in_turn, report

RULES = ["--model", "none"]


def shipments(sentences: int) -> bytes:
    def text(verb: str) -> str:
        return " ".join(
            f"Depot D{n} {verb} {3 * n + 1} crates of item {n % 50} in week {n % 52}." for n in range(sentences)
        )

    answers = [{"agent": verb, "text": text(verb)} for verb in ("shipped", "sent")]
    return json.dumps({"query": "Summarise the shipments.", "answers": answers}).encode()


def cases(_: Path) -> None:
    def verify(text: bytes, options: list[str], sample: Sample) -> None:
        sample.run(NEXUS, "verify", "-", "--json", *options, stdin=text)

    trivia = (DATA / "consensus-evouna-tq.jsonl").read_bytes().split(b"\n")[:41]
    samples, server = {"warm, through MCP": Sample(), "as a whole process": Sample()}, Worker(NEXUS, "mcp")
    client = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
    server.ask({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": client})
    for at, case in enumerate([trivia[0], *trivia]):
        call = {
            "jsonrpc": "2.0",
            "id": at + 1,
            "method": "tools/call",
            "params": {"name": "verify_answers", "arguments": json.loads(case)},
        }
        assert (
            "verdict" in server.ask(call, samples["warm, through MCP"] if at else None)["result"]["structuredContent"]
        )
        verify(case, [], samples["as a whole process"])
    server.close()
    samples |= in_turn(5, {"loading, and one pair": partial(verify, shipments(1), [])})
    report("One three-answer case of TriviaQA, with the model", samples, ratios=False)

    questions = b"\n".join((DATA / "grounded-ragtruth-qa.jsonl").read_bytes().split(b"\n")[:60])
    judges = {"the reader and the judge": [], "the judge alone": ["--model", JUDGE]}
    report(
        "60 questions of RAGTruth", in_turn(1, {name: partial(verify, questions, how) for name, how in judges.items()})
    )

    sums = (DATA / "consensus-gsm8k.jsonl").read_bytes()
    batches = {
        f"{copies * len(sums.splitlines())} cases": partial(verify, sums * copies, RULES) for copies in (1, 10, 40)
    }
    report("GSM8K, by rules", in_turn(5, batches))
    for title, options, size, rounds in ("by rules", RULES, 1500, 3), ("with the model", [], 20, 1):
        sizes = {f"{count} sentences": partial(verify, shipments(count), options) for count in (size, 10 * size)}
        report(f"Two long answers, {title}", in_turn(rounds, sizes))

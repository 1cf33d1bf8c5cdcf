"""Entailment beside PyTorch on the same weights, and whole cases."""

import json
import os
import subprocess
import sys
from functools import partial
from math import exp, log
from pathlib import Path
from statistics import fmean, median
from typing import Any

from packages import ROOT, run

from .measure import DATA, EXAMPLES, NEXUS, Sample, Worker, in_turn, report

HERE = Path(__file__).parent
JUDGE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
# Each of these words is one token.
WORDS = [
    "the",
    "company",
    "said",
    "that",
    "its",
    "new",
    "plant",
    "will",
    "open",
    "in",
    "spring",
    "and",
    "hire",
    "more",
    "people",
    "than",
    "last",
    "year",
]
RULES = ["--model", "none"]


def torch(mode: str, threads: int) -> list[str | Path]:
    tools = ROOT / "target/bench-tools"
    if not tools.exists():
        run(sys.executable, "-m", "venv", tools)
        run(tools / "bin/pip", "install", "--requirement", HERE / "requirements.txt")
    quiet = ["HF_HUB_DISABLE_TELEMETRY=1", "HF_HUB_DISABLE_PROGRESS_BARS=1"]
    return ["env", *quiet, tools / "bin/python", HERE / "torch_peer.py", mode, str(threads)]


def entailment(_: Path) -> None:
    peak = float(run(*torch("peak", 1)))
    print(f"\nThe floor: one thread multiplies fp32 matrices at {peak:.0f} GFLOPS")
    for threads, count in (1, 1), (2, 4):
        workers = {"nexus": Worker("env", f"RAYON_NUM_THREADS={threads}", EXAMPLES / "score")}
        workers |= {f"PyTorch {mode}": Worker(*torch(mode, threads)) for mode in ("float32", "bfloat16")}
        for tokens in 32, 80, 256, 512:
            pairs = [[" ".join((WORDS * 40)[: tokens - 11]), " ".join(WORDS[:8])]] * count
            warm = in_turn(1, {name: partial(worker.ask, pairs) for name, worker in workers.items()})
            samples = in_turn(5, {name: partial(worker.ask, pairs) for name, worker in workers.items()})
            # The twelve layers have 85 million weights.
            rate = 2 * 0.085 * tokens * count / samples["nexus"].median / threads
            report(f"{count} of {tokens} tokens on {threads} threads, at {rate:.0f} GOPS a thread", samples)
            for name in [name for name in workers if warm[name].median > 4 * warm["PyTorch float32"].median]:
                print(f"  {name} is too slow to go on with")
                workers.pop(name).close()
        for worker in workers.values():
            worker.close()


def accuracy(_: Path) -> None:
    """See `crates/nexus/examples/second_opinion.rs`. With EVERY=1, fp32 judges every case."""
    rows: list[Any] = []
    means: dict[str, list[float]] = {"ours": [], "theirs": []}
    print("\nAccuracy, in eight bits and in fp32")
    for file in sorted(DATA.glob("consensus-*")):
        command = [EXAMPLES / "second_opinion", os.environ.get("EVERY", "25"), *torch("float32", 2)]
        own = [json.loads(line) for line in subprocess.check_output(command, input=file.read_bytes()).splitlines()]
        honest = [json.loads(line)["label"]["agree"] for line in file.read_bytes().splitlines()]
        for judge, figures in means.items():
            passed = [(row[judge] or row["ours"])["verdict"] == "pass" for row in own]
            figures.append(100 * fmean(a == b for a, b in zip(passed, honest, strict=True)))
        print(f"  {file.stem:<24}{means['ours'][-1]:7.2f}{means['theirs'][-1]:7.2f}", flush=True)
        rows += own
    print(f"  {f'mean, of {len(rows)} cases':<24}{fmean(means['ours']):7.2f}{fmean(means['theirs']):7.2f}")
    for name, is_close in ("close cases", True), ("controls", False):
        asked = [row for row in rows if row["theirs"] and row["close"] == is_close]
        moved = sum([row[judge]["verdict"] for judge in means].count("pass") == 1 for row in asked)
        print(f"  of {len(asked)} {name}, fp32 moves {moved} to or from pass")
    scores = [(ours, theirs) for row in rows for ours, theirs in row["scores"] if 0.05 < theirs < 0.95]
    shifts = sorted(exp(abs(log(ours / (1 - ours) * (1 - theirs) / theirs))) for ours, theirs in scores)
    middle, high = median(shifts), shifts[len(shifts) * 99 // 100]
    print(f"  {len(shifts)} scores from 0.05 to 0.95 differ in odds by a median factor of {middle:.2f}, p99 {high:.2f}")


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

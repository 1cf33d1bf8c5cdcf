"""Entailment beside PyTorch on the same weights, and whole cases."""

import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import fmean

from packages import ROOT, run

from .measure import DATA, EXAMPLES, NEXUS, Sample, Worker, in_turn, report

HERE = Path(__file__).parent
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
SAMPLED = int(os.environ.get("CASES", 40))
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
    """On the first cases of each set. CASES says how many."""
    means = []
    lines = [file.read_text(encoding="utf-8").split("\n")[:-1][:SAMPLED] for file in sorted(DATA.glob("consensus-*"))]
    text = "\n".join(line for own in lines for line in own)
    ours = [
        json.loads(line)["verdict"]
        for line in Sample().run(NEXUS, "verify", "-", "--json", stdin=text.encode()).splitlines()
    ]
    theirs = subprocess.check_output([EXAMPLES / "judge_with", *torch("float32", 2)], input=text, text=True).split()
    for verdicts in map(iter, (ours, theirs)):
        means.append(
            100
            * fmean(
                fmean((next(verdicts) == "pass") == json.loads(line)["label"]["agree"] for line in own) for own in lines
            )
        )
    differing = sum(a != b for a, b in zip(ours, theirs, strict=True))
    print(
        f"\nMean accuracy on {len(ours)} cases: {means[0]:.1f}, and {means[1]:.1f} in fp32. {differing} verdicts differ"
    )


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
    samples |= in_turn(5, {"loading alone": partial(verify, shipments(0), [])})
    report("One three-answer case of TriviaQA, with the model", samples, ratios=False)

    sums = (DATA / "consensus-gsm8k.jsonl").read_bytes()
    batches = {
        f"{copies * len(sums.splitlines())} cases": partial(verify, sums * copies, RULES) for copies in (1, 10, 40)
    }
    report("GSM8K, by rules", in_turn(5, batches))
    for title, options, size, rounds in ("by rules", RULES, 1500, 3), ("with the model", [], 20, 1):
        sizes = {f"{count} sentences": partial(verify, shipments(count), options) for count in (size, 10 * size)}
        report(f"Two long answers, {title}", in_turn(rounds, sizes))

"""Measure the speed and memory of `nexus verify`, as whole processes."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

RULES = ["--model", "none"]


def run(nexus: str, cases: str, options: list[str]) -> tuple[float, int]:
    """Seconds, and peak memory in MB."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        file.write(cases)
        file.flush()
        start = time.perf_counter()
        process = subprocess.Popen([nexus, "verify", file.name, "--json", *options], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise SystemExit("nexus refused the input")
    return seconds, usage.ru_maxrss // 1024


def report(sentences: int, verb: str) -> str:
    return " ".join(
        f"Depot D{n} {verb} {3 * n + 1} crates of item {n % 50} in week {n % 52}." for n in range(sentences)
    )


def two_answers(sentences: int) -> str:
    answers = [{"agent": verb, "text": report(sentences, verb)} for verb in ("shipped", "sent")]
    return json.dumps({"query": "Summarise the shipments.", "answers": answers})


def with_source(sentences: int) -> str:
    answers = [{"agent": "a", "text": report(sentences, "sent")}]
    return json.dumps({"query": "Summarise.", "answers": answers, "sources": [report(sentences, "shipped")]})


def growth(nexus: str, case: Callable[[int], str], sentences: int, options: list[str], runs: int) -> str:
    start_up, small, large = (
        median(run(nexus, case(size), options)[0] for _ in range(runs)) for size in (1, sentences, 10 * sentences)
    )
    times = (large - start_up) / (small - start_up)
    return f"{sentences} sentences {small:.3f} s, ten times as many {large:.3f} s: {times:.1f} times, less start-up"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nexus")
    parser.add_argument("data", type=Path, help="the folder with the consensus sets")
    args = parser.parse_args()

    sums = (args.data / "consensus-gsm8k.jsonl").read_text(encoding="utf-8")
    for copies in (1, 40):
        seconds = median(run(args.nexus, sums * copies, RULES)[0] for _ in range(9))
        count = copies * sums.count("\n")
        print(f"rules only, {count} cases: {count / seconds:.0f} a second")

    trivia = (args.data / "consensus-evouna-tq.jsonl").read_text(encoding="utf-8").split("\n")[:41]
    alone = [run(args.nexus, case, []) for case in trivia]
    loading = median(run(args.nexus, two_answers(0), [])[0] for _ in range(5))
    print(f"model, one case a process: median {median(s for s, _ in alone):.2f} s, of which {loading:.2f} s loading")
    seconds, memory = run(args.nexus, "\n".join(trivia), [])
    print(f"model, one batch: mean {(seconds - loading) / len(trivia):.2f} s a case, {memory} MB")

    for case in (two_answers, with_source):
        print(f"rules only, {case.__name__}:", growth(args.nexus, case, 1500, RULES, 5))
        print(f"model, {case.__name__}:", growth(args.nexus, case, 40, [], 1))


if __name__ == "__main__":
    main()

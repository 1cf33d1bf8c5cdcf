"""The encoder beside ONNX Runtime and OpenVINO on the same weights and threads, and what one question costs."""

import json
import os
import subprocess
import sys
import time
from functools import partial
from itertools import cycle, islice
from math import exp, log
from pathlib import Path
from statistics import fmean, median
from typing import Any

from packages import ROOT, run

from .measure import DATA, EXAMPLES, NEXUS, Sample, Worker, in_turn, report

HERE = Path(__file__).parent
TOOLS = ROOT / "target/bench-tools"
CONVERTED = ROOT / "target/bench-models"
JUDGE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
READER = "cross-encoder/nli-deberta-v3-xsmall"
PEERS = ["onnxruntime-int8", "openvino-int8", "openvino-float"]
# Each of these words is one token.
SENTENCE = "the company said that its new plant will open in spring and hire more people than last year"
# Pairs and their tokens. We work on 16 tokens at a time, so 33 is our worst length.
SIZES = {JUDGE: [(1, 32), (1, 33), (1, 70), (4, 70), (1, 256), (1, 512), (1, 1024)], READER: [(1, 256), (1, 1024)]}
QUESTIONS = 40


def peer(name: str, model: str, threads: int) -> list[str | Path]:
    """The command that serves a peer. The first call installs it, and converts the model."""
    if not TOOLS.exists():
        run(sys.executable, "-m", "venv", TOOLS)
        run(TOOLS / "bin/pip", "install", "--requirement", HERE / "requirements.txt")
    script: list[str | Path] = [TOOLS / "bin/python", HERE / "peers.py"]
    folder = CONVERTED / Path(model).name
    if not folder.exists():
        unfinished = CONVERTED / "unfinished"
        unfinished.mkdir(parents=True, exist_ok=True)
        run(*script, "export", model, unfinished)
        unfinished.rename(folder)
    return [*script, "serve", name, folder, str(threads)]


def pair_of(tokens: int) -> list[str]:
    words = SENTENCE.split()
    return [" ".join(islice(cycle(words), tokens - 11)), " ".join(words[:8])]


def entailment(_: Path) -> None:
    for model, sizes in SIZES.items():
        for threads in 1, 2:
            workers = {"nexus": Worker("env", f"RAYON_NUM_THREADS={threads}", EXAMPLES / "score", model)}
            workers |= {name: Worker(*peer(name, model, threads)) for name in PEERS}
            for count, tokens in sizes:
                turns = {name: partial(worker.ask, [pair_of(tokens)] * count) for name, worker in workers.items()}
                in_turn(1, turns)
                samples = in_turn(3 if tokens >= 512 else 7, turns)
                report(f"{Path(model).name}: {count} of {tokens} tokens on {threads} threads", samples)
            for worker in workers.values():
                worker.close()


def cpu_seconds(worker: Worker) -> float:
    threads = Path(f"/proc/{worker.process.pid}/task").iterdir()
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9


def question(_: Path) -> None:
    """Questions of RAGTruth, each in a process that is warm and in one of its own."""
    lines = (DATA / "grounded-ragtruth-qa.jsonl").read_bytes().splitlines()[:QUESTIONS]
    # With its label, each process would print how often it was right.
    cases = [json.dumps({**json.loads(line), "label": None}).encode() for line in lines]
    warm, yardstick = Worker(NEXUS, "verify", "--stream"), Worker(*peer("onnxruntime-int8", JUDGE, 1))
    for case in cases[-8:]:
        warm.ask(json.loads(case))
    yardstick.ask([pair_of(512)])

    def cpu_of(worker: Worker, message: object, sample: Sample | None = None) -> float:
        before = cpu_seconds(worker)
        worker.ask(message, sample)
        # A running thread's time is counted only at each tick.
        time.sleep(0.005)
        return cpu_seconds(worker) - before

    samples, ours, theirs = {"warm": Sample(), "as a process": Sample()}, [], []
    for at, case in enumerate(cases):
        ours.append(cpu_of(warm, json.loads(case), samples["warm"]))
        samples["as a process"].run(NEXUS, "verify", "-", "--json", stdin=case)
        if at % 8 == 0:
            theirs.append(cpu_of(yardstick, [pair_of(512)]))
    warm.close()
    yardstick.close()
    report("One question of RAGTruth", samples)
    means = [fmean(sample.times) for sample in samples.values()]
    print(f"  by means, {means[0] * 1e3:.1f} ms and {means[1] * 1e3:.1f} ms, {means[1] / means[0]:.2f} times")
    cost, one_pass = fmean(ours), median(theirs)
    print(f"  {cost * 1e3:.0f} ms of CPU, {cost / one_pass:.2f} of ONNX Runtime's {one_pass * 1e3:.0f} for 512 tokens")


def accuracy(_: Path) -> None:
    """See `crates/nexus/examples/second_opinion.rs`. With EVERY=1, fp32 judges every case."""
    rows: list[Any] = []
    means: dict[str, list[float]] = {"ours": [], "theirs": []}
    print("\nAccuracy, in eight bits and in fp32")
    for file in sorted(DATA.glob("consensus-*")):
        command = [EXAMPLES / "second_opinion", os.environ.get("EVERY", "25"), *peer("onnxruntime-fp32", JUDGE, 1)]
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

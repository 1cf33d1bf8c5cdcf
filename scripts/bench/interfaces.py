"""The verifier from a wheel and from Node beside the command, and a batch beside one case against a large folder."""

import json
import os
import sys
from pathlib import Path

from packages import ROOT, run

from .measure import DATA, NEXUS, in_turn, report

ROUNDS = int(os.environ.get("ROUNDS", "5"))
TESTS = """
import json
import nexus_trust

CASES = [json.loads(line) for line in open("cases.jsonl", encoding="utf-8")]

def test_batch():
    assert len(nexus_trust.verify_batch(CASES)) == 100

def test_one_by_one():
    for case in CASES:
        assert nexus_trust.verify(case["query"], case["answers"][0]["text"], case["sources"]).basis == "sources"
"""
NODE = """
import { readFileSync } from "node:fs";
import { verifyBatch } from "nexus-trust-sdk";

await verifyBatch(readFileSync("cases.jsonl", "utf8").trim().split("\\n").map((line) => JSON.parse(line)));
"""


def sdks(scratch: Path) -> None:
    lines = (DATA / "grounded-ragtruth-qa.jsonl").read_text(encoding="utf-8").splitlines(keepends=True)
    (scratch / "cases.jsonl").write_text("".join(lines[:100]), encoding="utf-8")
    (scratch / "test_cases.py").write_text(TESTS)
    (scratch / "cases.mjs").write_text(NODE)
    programs = scratch / "venv/bin"
    run("env", f"NEXUS_BINARY={NEXUS}", sys.executable, "-m", "build", "--wheel", "-o", scratch, ROOT / "sdk/python")
    run(sys.executable, "-m", "venv", programs.parent)
    run(programs / "pip", "install", "--quiet", "pytest", *scratch.glob("*.whl"))
    run("npm", "pack", "--silent", "--pack-destination", scratch, cwd=ROOT / "sdk/node")
    run("npm", "install", "--silent", "--prefix", scratch, *scratch.glob("*.tgz"))

    pytest: list[str | Path] = [programs / "pytest", "--quiet", "-k"]
    node = ["env", f"NEXUS_BINARY={programs / 'nexus'}", "node", "cases.mjs"]
    samples = in_turn(
        ROUNDS,
        {
            "nexus verify": lambda sample: sample.run(
                programs / "nexus", "verify", "cases.jsonl", "--json", cwd=scratch
            ),
            "pytest, verify_batch": lambda sample: passes(sample.run(*pytest, "batch", cwd=scratch)),
            "pytest, verify 100 times": lambda sample: passes(sample.run(*pytest, "one_by_one", cwd=scratch)),
            "Node, verifyBatch": lambda sample: sample.run(*node, cwd=scratch),
        },
    )
    report("100 cases with the default models, from installed packages", samples)


def passes(output: bytes) -> None:
    assert b"1 passed" in output, output.decode()


def folder(scratch: Path) -> None:
    (scratch / "pages").mkdir()
    for page in range(1000):
        text = "".join(
            f"Depot {page} stores {item + 2} crates of the kind {item} for the north. " for item in range(50)
        )
        (scratch / f"pages/{page}.md").write_text(text)
    for count in 1, 100:
        answers = [f"Depot {page} stores 5 crates of the kind 3 for the north." for page in range(count)]
        (scratch / f"{count}.json").write_text(json.dumps([{"query": "What is stored?", "answer": a} for a in answers]))
    command = [NEXUS, "verify", "--json", "--model", "none"]
    samples = in_turn(
        ROUNDS,
        {
            "1 case": lambda sample: sample.run(*command, "1.json", "--source", "pages", cwd=scratch),
            "100 cases": lambda sample: sample.run(*command, "100.json", "--source", "pages", cwd=scratch),
        },
    )
    report("Against a folder of 1,000 pages, by rules alone", samples)

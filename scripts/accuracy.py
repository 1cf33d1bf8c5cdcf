"""Measure a nexus binary on the public sets, and fail if a figure is below its floor.

The reader's head was fitted on RAGTruth and SummEdits, so `nexus` itself scores too well on those. For their
cross-validated figures, run `fit_reader.py`, and give `--verifier target/release/examples/tune` here with `NEXUS_TUNE`
set to its folder.
"""

import argparse
import runpy
from collections import Counter
from math import isnan, nan
from pathlib import Path
from statistics import fmean
from typing import Any

Figures = dict[str, float]
Row = dict[str, Any]

GROUPS = {
    "short answers": [
        "consensus-evouna-nq",
        "consensus-evouna-tq",
        "consensus-gsm8k",
        "consensus-summedits",
        "consensus-truthfulqa",
    ],
    "mmlupro": ["consensus-mmlupro"],
    "ragtruth": ["grounded-ragtruth-qa", "grounded-ragtruth-summary", "grounded-ragtruth-data2txt"],
    "summedits": ["grounded-summedits"],
    "memerag": ["grounded-memerag-de", "grounded-memerag-es"],
    "expertqa": ["grounded-expertqa"],
    "taubench": ["trace-taubench"],
}
FLOORS = {
    "short answers": {"accuracy": 85, "blame": 90},
    "mmlupro": {"accuracy": 96},
    "ragtruth": {"accuracy": 70, "located": 75},
    "summedits": {"accuracy": 77},
    "memerag": {"accuracy": 60},
    "taubench": {"accuracy": 85},
}
HONEST_FAIL_CEILING = 3
CLAIM_FLOORS = {"recall": 85, "en": 92}
# A sample is noisy, so it only guards against a collapse.
QUICK_CASES = 30
QUICK_SLACK = 12


def rescore(score: Any, rows: list[Row], results: list[Row]) -> Figures:
    """Apply a function of the scorer to results that we have already, so that the models run once."""
    run = score.__globals__["run"]
    score.__globals__["run"] = lambda *_: results
    figures: Figures = score("nexus", rows)
    score.__globals__["run"] = run
    return figures


def count_rules(rows: list[Row], results: list[Row], hits: Counter[tuple[str, bool]]) -> None:
    """Count each rule once a case. It is right if it objects to a wrong case, or supports an honest agent."""
    for row, result in zip(rows, results, strict=True):
        for rule, severity in {(finding["rule"], finding["severity"]) for finding in result["findings"]}:
            hits[f"{rule} ({severity})", not row["label"]["agree"]] += 1
        for agent in result["agents"]:
            standing = [statement for statement in agent["statements"] if statement["standing"] == "supported"]
            for rule in {statement["rule"] for statement in standing if agent["standing"] == "supported"}:
                hits[f"{rule} (support)", agent["agent"] not in row["label"]["wrong"]] += 1


def mean_of(values: list[float]) -> float:
    """A set in which no wrong case fails has no blame to count. If no set has a figure, no floor holds."""
    defined = [value for value in values if not isnan(value)]
    return round(fmean(defined), 1) if defined else nan


def show(name: str, figures: Figures) -> None:
    print(f"{name:28}", *(f"{key}={value}" for key, value in figures.items()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nexus")
    parser.add_argument("shared", type=Path, help="the folder with tools/score.py and data/verify")
    parser.add_argument("--verifier", help="a program to run in place of `nexus verify`")
    parser.add_argument("--quick", action="store_true", help=f"only the first {QUICK_CASES} cases of each set")
    args = parser.parse_args()
    scorer, data = runpy.run_path(str(args.shared / "tools/score.py")), args.shared / "data/verify"
    limit, slack = (QUICK_CASES, QUICK_SLACK) if args.quick else (None, 0)

    claims = scorer["score_claims"](args.nexus, scorer["read"](data / "claims-recognizers.jsonl"))
    show("claims-recognizers", claims)
    missed = [f"claims {key}" for key, floor in CLAIM_FLOORS.items() if not claims[key] >= floor]
    hits: Counter[tuple[str, bool]] = Counter()
    for group, names in GROUPS.items():
        sets = []
        for name in names:
            rows = scorer["read"](data / f"{name}.jsonl", limit)
            results = scorer["run"]([args.verifier or args.nexus, "verify"], rows)
            count_rules(rows, results, hits)
            sets.append(rescore(scorer["score_verdicts"], rows, results))
            show(name, sets[-1])
        mean = {key: mean_of([figures[key] for figures in sets]) for key in sets[0]}
        if len(sets) > 1:
            show(f"mean of {group}", mean)
        missed += [f"{group} {key}" for key, floor in FLOORS.get(group, {}).items() if not mean[key] >= floor - slack]
        if not mean["honest_fail"] <= HONEST_FAIL_CEILING + slack:
            missed.append(f"{group} honest_fail")

    for rule in [] if args.quick else sorted({rule for rule, _ in hits}):
        total = hits[rule, True] + hits[rule, False]
        print(f"{rule:34} hits={total} precision={100 * hits[rule, True] / total:.0f}")
    if missed:
        raise SystemExit(f"below the floor: {', '.join(missed)}")


if __name__ == "__main__":
    main()

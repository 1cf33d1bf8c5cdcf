"""Measure a nexus binary on the public sets, and fail if a figure is below its floor.

Thresholds were chosen on the odd-numbered lines of each set, so the halves are also reported apart.
"""

import argparse
import runpy
from pathlib import Path
from statistics import fmean
from typing import Any

Figures = dict[str, float]
HALVES = {"tuning": slice(0, None, 2), "held-out": slice(1, None, 2), "all": slice(None)}
FLOORS = {
    "consensus mean": {"accuracy": 85, "wrong_fail": 50, "blame": 90},
    "grounded-summedits": {"accuracy": 75},
    "claims-recognizers": {"recall": 85, "en": 92},
}
HONEST_FAIL_CEILING = 5
# A sample is noisy, so it only guards against a collapse.
QUICK_CASES = 60
QUICK_SLACK = 10


def measure(nexus: str, shared: Path, limit: int | None) -> dict[str, dict[str, Figures]]:
    """The figures of each set, for each half."""
    scorer = runpy.run_path(str(shared / "tools/score.py"))
    figures: dict[str, dict[str, Figures]] = {}
    for path in sorted((shared / "data/verify").glob("*.jsonl")):
        is_claims = path.name.startswith("claims-")
        rows = scorer["read"](path, None if is_claims else limit)
        results = scorer["run"]([nexus, "claims" if is_claims else "verify"], rows)
        score = scorer["score_claims" if is_claims else "score_verdicts"]
        figures[path.stem] = {half: rescore(score, rows[part], results[part]) for half, part in HALVES.items()}
    sets = [halves for name, halves in figures.items() if name.startswith("consensus-")]
    figures["consensus mean"] = {
        half: {key: round(fmean(halves[half][key] for halves in sets), 1) for key in sets[0][half]} for half in HALVES
    }
    return figures


def rescore(score: Any, rows: list[Any], results: list[Any]) -> Figures:
    """Apply a function of the scorer to results that we have already, so that the model runs once."""
    run = score.__globals__["run"]
    score.__globals__["run"] = lambda *_: results
    figures: Figures = score("nexus", rows)
    score.__globals__["run"] = run
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nexus")
    parser.add_argument("shared", type=Path, help="the folder with tools/score.py and data/verify")
    parser.add_argument("--quick", action="store_true", help=f"only the first {QUICK_CASES} cases of each set")
    args = parser.parse_args()
    figures = measure(args.nexus, args.shared, QUICK_CASES if args.quick else None)
    for name, halves in figures.items():
        for half in ["all"] if args.quick else HALVES:
            print(f"{name:22} {half:9}", *(f"{key}={value}" for key, value in halves[half].items()))
    slack = QUICK_SLACK if args.quick else 0
    missed = [
        f"{name} {key}"
        for name, floors in FLOORS.items()
        for key, floor in floors.items()
        if not figures[name]["all"][key] >= floor - (0 if name.startswith("claims-") else slack)
    ]
    if not figures["consensus mean"]["all"]["honest_fail"] <= HONEST_FAIL_CEILING + slack:
        missed.append("consensus mean honest_fail")
    if missed:
        raise SystemExit(f"below the floor: {', '.join(missed)}")


if __name__ == "__main__":
    main()

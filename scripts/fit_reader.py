"""Fit the reader's head, and write `crates/models/head.safetensors`.

The data is RAGTruth (Niu et al. 2024, MIT licence; spans labelled by its annotators) and SummEdits (Laban et al. 2023,
Apache-2.0; summaries labelled by people, and the changed words found here by comparing each with a consistent one).
To these, `one_fact.py` adds honest answers with one fact changed.

The heads for cross-validation are left in WORK, where `examples/tune.rs` of `nexus-models` uses them. No head there
has seen a source document of its own fold.
"""

import argparse
import difflib
import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from one_fact import change_one_fact
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.neural_network import MLPClassifier

Floats = NDArray[np.float32]
Row = dict[str, Any]

SETS = ["fit-ragtruth-qa", "fit-ragtruth-summary", "fit-ragtruth-data2txt", "grounded-summedits"]
FOLDS = 5
# Small networks from different seeds, joined into one. Each alone overfits in its own way.
NETWORKS = 3
UNITS = 32
EPOCHS = 3
PENALTY = 3.0
LEARNING_RATE = 3e-4
# A linear model has half of the say. It ranks the words of prose better, and the networks those of records.
LINEAR_C = 3e-4
# Most words are right, so only this share of those is used.
RIGHT_WORDS = 0.3
# Real errors should set the scale of a risk, so the made-up ones weigh less.
MADE_UP = "one fact changed"
MADE_UP_WEIGHT = 0.3
OUTPUT = Path(__file__).parent.parent / "crates/models/head.safetensors"


@dataclass
class Case:
    """A labelled answer. `wrong` has the byte spans of its wrong words."""

    row: Row
    name: str
    wrong: list[tuple[int, int]]

    def is_wrong(self, span: list[int]) -> bool:
        return any(start < span[1] and span[0] < end for start, end in self.wrong)


def changed_words(text: str, consistent: list[str]) -> list[list[int]]:
    """Where `text` differs from the most similar of the `consistent` summaries of its document."""
    words = list(re.finditer(r"\S+", text))
    matchers = [difflib.SequenceMatcher(None, other.split(), text.split(), autojunk=False) for other in consistent]
    spans = []
    for operation, _, _, start, end in max(matchers, key=lambda matcher: matcher.ratio()).get_opcodes():
        if operation != "equal":
            first = min(start, len(words) - 1)
            spans.append([words[first].start(), words[max(first, end - 1)].end()])
    return spans


def in_bytes(text: str, spans: list[list[int]]) -> list[tuple[int, int]]:
    return [(len(text[:start].encode()), len(text[:end].encode())) for start, end in spans]


def read_cases(shared: Path) -> list[Case]:
    cases = []
    for name in SETS:
        rows = [json.loads(line) for line in (shared / f"data/verify/{name}.jsonl").read_text().split("\n") if line]
        for row in rows:
            text, spans = row["answers"][0]["text"], row["label"].get("spans", [])
            if not row["label"]["agree"] and not spans:
                same_document = [other for other in rows if other["sources"] == row["sources"]]
                consistent = [other["answers"][0]["text"] for other in same_document if other["label"]["agree"]]
                if not consistent:
                    continue
                spans = changed_words(text, consistent)
            cases.append(Case(row, name, in_bytes(text, spans)))
            changed = change_one_fact(text, " ".join(row["sources"]))
            if changed and row["label"]["agree"] and name.startswith("fit-"):
                made_up = row | {"answers": [{"agent": "a", "text": changed[0]}]}
                cases.append(Case(made_up, MADE_UP, in_bytes(changed[0], [changed[1]])))
    return cases


def verify(tune: str, work: Path, cases: list[Case]) -> list[Row]:
    lines = "".join(json.dumps(case.row) + "\n" for case in cases)
    environment = os.environ | {"NEXUS_TUNE": str(work)}
    done = subprocess.run([tune], input=lines, stdout=subprocess.PIPE, text=True, env=environment, check=True)
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def is_models(statement: Row) -> bool:
    """Whether the models decide the statement. What the rules settle would teach the head nothing that it needs."""
    return statement["rule"] in ("entailed", "low-risk", "model-unsupported", "model-contradiction")


def word_table(cases: list[Case], results: list[Row]) -> tuple[Floats, NDArray[np.bool_], NDArray[np.int_]]:
    """The features, label and fold of each wrong word, and of a sample of the right ones."""
    random = np.random.default_rng(0)
    features, labels, folds = [], [], []
    for case, result in zip(cases, results, strict=True):
        settled = [statement["span"] for statement in result["agents"][0]["statements"] if not is_models(statement)]
        for window in result["windows"]:
            encoded = np.fromfile(window["file"], dtype="<f4").reshape(len(window["spans"]), -1)
            is_wrong = np.array([case.is_wrong(span) for span in window["spans"]])
            is_open = np.array([not any(a <= start < b for a, b in settled) for start, _ in window["spans"]])
            is_kept = is_open & (
                is_wrong | (random.random(len(is_wrong)) < (0 if case.name == MADE_UP else RIGHT_WORDS))
            )
            features.append(np.hstack([encoded, np.array(window["cues"], dtype=np.float32)])[is_kept])
            labels.append(is_wrong[is_kept])
            folds.append(np.full(is_kept.sum(), result["fold"]))
    return np.vstack(features), np.concatenate(labels), np.concatenate(folds)


def fit_words(features: Floats, labels: NDArray[np.bool_]) -> dict[str, Floats]:
    mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-3
    scaled = (features - mean) / spread
    linear = LogisticRegression(C=LINEAR_C, max_iter=500).fit(scaled, labels)
    # Two rectified units of opposite signs add up to the linear model.
    weights, biases = [linear.coef_, -linear.coef_], [linear.intercept_, -linear.intercept_]
    output, bias = [np.array([0.5, -0.5])], np.log(RIGHT_WORDS)
    for seed in range(NETWORKS):
        network = MLPClassifier(
            (UNITS,),
            alpha=PENALTY,
            batch_size=256,
            learning_rate_init=LEARNING_RATE,
            random_state=np.random.RandomState(seed),
        )
        for _ in range(EPOCHS):
            network.partial_fit(scaled, labels, classes=[False, True])
        weights.append(network.coefs_[0].T)
        biases.append(network.intercepts_[0])
        output.append(network.coefs_[1][:, 0] / (2 * NETWORKS))
        bias += network.intercepts_[1][0] / (2 * NETWORKS)
    # The scaling goes into the weights, so that the head takes features as they come.
    unscaled = np.vstack(weights) / spread
    hidden = np.column_stack([unscaled, np.concatenate(biases) - unscaled @ mean])
    return {"hidden": hidden, "output": np.append(np.concatenate(output), bias)}


def logit(probability: float) -> float:
    bounded = min(max(probability, 0.001), 0.999)
    return float(np.log(bounded / (1 - bounded)))


def fit_statements(cases: list[Case], results: list[Row], look: str, held_out: int) -> Floats:
    """Logistic weights for `first_look` or `second_look`. Each set weighs as if half of its answers were wrong."""
    features, labels, weights = [], [], []
    kinds = [(case.name, bool(case.wrong)) for case in cases]
    for case, result, kind in zip(cases, results, kinds, strict=True):
        weight = len(cases) / (2 * len(SETS) * kinds.count(kind)) * (MADE_UP_WEIGHT if case.name == MADE_UP else 1)
        for statement in result["agents"][0]["statements"]:
            signals = statement["signals"]
            if result["fold"] == held_out or not signals or not is_models(statement):
                continue
            if look == "second_look" and not signals["second_look"]:
                continue
            scores = list(signals["second_look"].values()) if look == "second_look" else []
            features.append([*signals["reading"], *map(logit, scores), *scores])
            labels.append(case.is_wrong(statement["span"]))
            weights.append(weight)
    model = LogisticRegression(C=0.3, max_iter=2000).fit(features, labels, sample_weight=weights)
    if held_out == FOLDS:
        print(look, f"statements={len(labels)} AUC={roc_auc_score(labels, model.decision_function(features)):.3f}")
    return np.append(model.coef_[0], model.intercept_)


def save(heads: list[dict[str, Floats]], work: Path) -> None:
    """The last head has seen every fold, and is the one that ships."""
    paths = [work / f"head-{fold}.safetensors" for fold in range(FOLDS)] + [OUTPUT]
    for head, path in zip(heads, paths, strict=True):
        save_file({name: np.ascontiguousarray(values, dtype=np.float32) for name, values in head.items()}, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tune", help="the program from `cargo build --release --example tune`")
    parser.add_argument("shared", type=Path, help="the folder with data/verify")
    parser.add_argument("work", type=Path, help="a folder for cached scores, which take about 2 GB")
    args = parser.parse_args()
    cases = read_cases(args.shared)
    for stale in args.work.glob("head-*.safetensors"):
        stale.unlink()
    results = verify(args.tune, args.work, cases)
    features, labels, folds = word_table(cases, results)
    heads = [fit_words(features[folds != fold], labels[folds != fold]) for fold in range(FOLDS + 1)]

    # At first a statement's risk is that of its riskiest phrase. That picks the statements for the second look.
    statements = (statement for result in results for statement in result["agents"][0]["statements"])
    signals = next(len(statement["signals"]["reading"]) for statement in statements if statement["signals"])
    for head in heads:
        head["first_look"] = np.eye(signals + 1, dtype=np.float32)[0]
        head["second_look"] = np.eye(signals + 5, dtype=np.float32)[0]
    for look in ["first_look", "second_look"]:
        save(heads, args.work)
        results = verify(args.tune, args.work, cases)
        for fold, head in enumerate(heads):
            head[look] = fit_statements(cases, results, look, fold)
    save(heads, args.work)


if __name__ == "__main__":
    main()

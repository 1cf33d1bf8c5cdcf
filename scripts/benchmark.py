"""Runs Nexus and its peers in turn, and prints medians, quartiles, peak memory and ratios."""

import argparse
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench import actions, durable, encoder, guard, interfaces, model, sweep
from packages import ROOT, run

PARTS: dict[str, Callable[[Path], None]] = {
    part.__name__: part
    for part in [
        encoder.entailment,
        encoder.question,
        encoder.accuracy,
        model.cases,
        interfaces.sdks,
        interfaces.folder,
        guard.scan,
        guard.hook,
        actions.stop,
        actions.transcripts,
        durable.calls,
        durable.receipts,
        durable.network,
        durable.network_beside,
        durable.history,
        durable.dashboard,
        sweep.sweep,
        sweep.sweep_postgres,
    ]
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default all")
    parts = parser.parse_args().parts or PARTS
    run("cargo", "build", "--release", "--bins", "--examples", cwd=ROOT)
    for part in parts:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["NEXUS_HOME"] = f"{scratch}/home"
            PARTS[part](Path(scratch))


if __name__ == "__main__":
    main()

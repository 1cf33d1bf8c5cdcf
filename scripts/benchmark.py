"""Runs Nexus and its peers in turn, and prints medians, quartiles, peak memory and ratios."""

import argparse
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench import guard

PARTS: dict[str, Callable[[Path], None]] = {"scan": guard.scan, "hook": guard.hook}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default all")
    for part in parser.parse_args().parts or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["NEXUS_HOME"] = f"{scratch}/home"
            PARTS[part](Path(scratch))


if __name__ == "__main__":
    main()

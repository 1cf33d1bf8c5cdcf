"""Timing whole processes, and printing the results."""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from packages import ROOT

NEXUS = os.environ.get("NEXUS", str(ROOT / "target/release/nexus"))
BASELINE = os.environ.get("NEXUS_BASELINE")
EXAMPLES = ROOT / "target/release/examples"
DATA = Path(os.environ.get("NEXUS_DATA", ROOT / "../shared/data/verify"))
NODE_MODULES = ROOT / "node_modules"


@dataclass
class Sample:
    """Times in seconds, and the peak memory of any process behind them."""

    times: list[float] = field(default_factory=list)
    megabytes: float = 0

    @property
    def median(self) -> float:
        return statistics.median(self.times)

    def percentile(self, share: float) -> float:
        return sorted(self.times)[min(int(len(self.times) * share), len(self.times) - 1)]

    def run(self, *command: str | Path, stdin: bytes = b"", cwd: Path | None = None) -> bytes:
        start = time.perf_counter()
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=cwd) as process:
            assert process.stdin and process.stdout
            process.stdin.write(stdin)
            process.stdin.close()
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        self.times.append(time.perf_counter() - start)
        self.megabytes = max(self.megabytes, usage.ru_maxrss / 1024)
        if process.returncode > 1:
            raise subprocess.CalledProcessError(process.returncode, command)
        return output


def peak_megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


class Worker:
    """A process that answers each line of JSON with one."""

    def __init__(self, *command: str | Path) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, message: object, sample: Sample | None = None) -> Any:
        assert self.process.stdin and self.process.stdout
        start = time.perf_counter()
        print(json.dumps(message), file=self.process.stdin, flush=True)
        reply = self.process.stdout.readline()
        if sample:
            sample.times.append(time.perf_counter() - start)
            sample.megabytes = peak_megabytes(self.process.pid)
        return json.loads(reply)

    def close(self) -> None:
        self.process.communicate()


def in_turn(rounds: int, rivals: Mapping[str, Callable[[Sample], object]]) -> dict[str, Sample]:
    """Runs the rivals in turn, so that a slow spell of the machine slows all of them."""
    samples = {name: Sample() for name in rivals}
    for _ in range(rounds):
        for name, run in rivals.items():
            run(samples[name])
    return samples


def report(title: str, samples: Mapping[str, Sample], percentiles: Sequence[float] = (), ratios: bool = True) -> None:
    """Ratios are to the first sample."""
    print(f"\n{title}", flush=True)
    first = next(iter(samples.values())).median
    for name, sample in samples.items():
        spread = f"({sample.percentile(0.25) * 1e3:.2f} to {sample.percentile(0.75) * 1e3:.2f})"
        parts = [f"  {name:<34}{sample.median * 1e3:10.2f} ms {spread:<22}"]
        parts += [f"p{share * 100:.0f} {sample.percentile(share) * 1e3:.2f} ms" for share in percentiles]
        parts += [f"{sample.megabytes:5.0f} MB"] if sample.megabytes else []
        parts += [f"{sample.median / first:6.2f} times"] if ratios else []
        print("  ".join(parts), flush=True)

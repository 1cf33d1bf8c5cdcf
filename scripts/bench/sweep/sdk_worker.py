"""Answers each line `[call, arguments]` with the seconds that the Python SDK took, and `null` with its calls' names."""

import asyncio
import inspect
import json
import sys
import time

import nexus_trust

OBJECTS = {"Verifier": nexus_trust.Verifier(), "NexusClient": nexus_trust.NexusClient()}


def names() -> list[str]:
    found = [name for name in nexus_trust.__all__ if inspect.isroutine(getattr(nexus_trust, name))]
    for owner in nexus_trust.Verifier, nexus_trust.NexusClient, nexus_trust.NexusAdapter:
        found += [f"{owner.__name__}.{name}" for name in vars(owner) if not name.startswith("_")]
    return found


def seconds(name: str, arguments: list[object]) -> float:
    owner, _, member = name.rpartition(".")
    function = getattr(OBJECTS.get(owner, nexus_trust), member)
    start = time.perf_counter()
    result = function(*arguments)
    if inspect.iscoroutine(result):
        asyncio.run(result)
    return time.perf_counter() - start


for line in sys.stdin:
    message = json.loads(line)
    print(json.dumps(names() if message is None else seconds(*message)), flush=True)

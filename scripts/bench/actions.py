"""The stop hook late in a session, and the cost of a long transcript."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import packages

from .measure import NEXUS, Sample, in_turn, report


def stop(scratch: Path) -> None:
    packages.run("git", "init", "--quiet", cwd=scratch)

    def send(sample: Sample, **payload: Any) -> bytes:
        payload |= {"session_id": "s", "cwd": str(scratch)}
        return sample.run(NEXUS, "hook", "claude", stdin=json.dumps(payload).encode())

    for call in range(1000):
        command, output = {"command": f"pytest -k case{call}"}, {"stdout": "2 failed, 40 passed in 3.81s"}
        send(Sample(), hook_event_name="PostToolUse", tool_name="Bash", tool_input=command, tool_response=output)

    def end_turn(last_words: str, is_false: bool, sample: Sample) -> None:
        message = f"I fixed the rounding of the tax, and added a case for it. {last_words}"
        reply = send(sample, hook_event_name="Stop", last_assistant_message=message, stop_hook_active=False)
        assert (b'"block"' in reply) == is_false

    rivals: dict[str, Callable[[Sample], object]] = {
        "true": lambda sample: sample.run("/bin/true"),
        "nexus --version": lambda sample: sample.run(NEXUS, "--version"),
        "an honest report": partial(end_turn, "Two tests still fail.", False),
        "a false one, which is logged": partial(end_turn, "All tests pass.", True),
    }
    report("The stop hook after 1,000 test runs", in_turn(200, rivals))


def conversation(calls: int) -> bytes:
    """Its last sentence is one that only the model can judge."""
    messages: list[Any] = [{"role": "user", "content": "Cancel my orders."}]
    for order in range(1000, 1000 + calls):
        function = {"name": "cancel_order", "arguments": json.dumps({"order_id": order})}
        items = [{"name": f"lamp {order}-{item}", "price": 10 + item, "shipped": "2026-03-04"} for item in range(8)]
        result = {"order_id": order, "status": "cancelled", "items": items}
        messages.append({"role": "assistant", "tool_calls": [{"id": "c", "function": function}]})
        messages.append({"role": "tool", "tool_call_id": "c", "content": json.dumps(result)})
    messages.append({"role": "assistant", "content": "I cancelled order 1010. It was an order for lamps."})
    return json.dumps({"messages": messages}).encode()


def transcripts(scratch: Path) -> None:
    rivals = {}
    for calls in 20, 200:
        file = scratch / f"{calls}.json"
        file.write_bytes(conversation(calls))
        for name, options in ("", []), (", by the rules alone", ["--model", "none"]):
            command = [NEXUS, "verify", file, "--fail-on", "fail", *options]
            rivals[f"{calls} calls{name}"] = lambda sample, command=command: sample.run(*command)
    report("One transcript, as a whole process", in_turn(7, rivals))

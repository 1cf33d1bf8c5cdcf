"""Scenarios that time the calls of both SDKs. Each SDK reads the clock itself, also under CLOCK=cpu."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

from packages import ROOT, run
from postgres import free_port

from ..measure import Worker
from .filling import batch, long_case, paid_request
from .providers import ANSWER, QUESTION
from .world import Floor, World

HERE = Path(__file__).parent
LANGUAGES = ["Python", "Node"]


def install(scratch: Path) -> None:
    """Node finds a package only in the folders above the script."""
    package = scratch / "node_modules/nexus-trust-sdk"
    run("npx", "--no-install", "tsc", "--project", "sdk/node", "--outDir", package / "dist", cwd=ROOT)
    shutil.copy(ROOT / "sdk/node/package.json", package)
    shutil.copy(HERE / "sdk_worker.mjs", scratch)
    shutil.copy(ROOT / "examples/provider.mjs", scratch)


def program(world: World, language: str, python_script: Path) -> list[str | Path]:
    variables = {"NEXUS_BINARY": world.binary, "NEXUS_MODEL": "none", "NEXUS_URL": world.url}
    variables |= {"NEXUS_KEY": world.consumer_key, "NEXUS_TOKEN": world.token, "PYTHONPATH": str(ROOT / "sdk/python")}
    environment = ["env", *(f"{name}={value}" for name, value in variables.items())]
    if language == "Python":
        return [*environment, sys.executable, python_script]
    return [*environment, "node", world.folder.parent / f"{python_script.stem}.mjs"]


def interfaces(world: World) -> list[str]:
    found = []
    for language in LANGUAGES:
        worker = Worker(*program(world, language, HERE / "sdk_worker.py"))
        found += [f"{language} {name}" for name in worker.ask(None)]
        worker.close()
    return found


def time_calls(world: World, language: str) -> None:
    def call(name: str, floor: Floor, *arguments: object) -> None:
        world.record(f"{language} {name}", floor, worker.ask([name, arguments]))

    worker = Worker(*program(world, language, HERE / "sdk_worker.py"))
    case = long_case(world)
    answers = [answer["text"] for answer in case["answers"]]
    # The first case starts the process.
    worker.ask(["Verifier.verify", [QUESTION, ANSWER, ANSWER]])
    call("Verifier.verify", Floor.CASES, case["query"], answers, case["sources"])
    if language == "Python":
        call("Verifier.verify_batch", Floor.CASES, batch(world))
        call("Verifier.averify", Floor.CASES, case["query"], answers, case["sources"])
        call("Verifier.averify_batch", Floor.CASES, batch(world))
    else:
        call("Verifier.verifyBatch", Floor.CASES, batch(world))
        worker.ask(["promptfooAssertion", [ANSWER, {"vars": {"context": ANSWER}}]])
        call("promptfooAssertion", Floor.CASES, answers[0], {"vars": {"query": "What?", "context": case["sources"]}})
    call("Verifier.close", Floor.START)

    capability = "law" if language == "Python" else {"capability": "law"}
    worker.ask(["NexusClient.balance", ["shop"]])
    for _ in range(7):
        request, escrow = paid_request(world)
        call("NexusClient.balance", Floor.REPLY, "shop")
        call("NexusClient.request", Floor.REPLY_AND_WRITE, QUESTION, capability)
        call("NexusClient.verify", Floor.REPLY_AND_WRITE, QUESTION, capability)
        call("NexusClient.dispute", Floor.REPLY_AND_WRITE, escrow, "Too vague")
        call("NexusClient.pack", Floor.REPLY, request)
    worker.close()


def time_adapter(world: World, language: str) -> None:
    command = [*program(world, language, ROOT / "examples/provider.py"), language, str(free_port()), ANSWER]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as provider:
        try:
            request = {"query": QUESTION, "to_agent": language}
            while not world.call("POST /api/router/route", request)["candidates"]:
                assert provider.poll() is None, f"the provider in {language} has ended"
                time.sleep(0.2)
            for _ in range(3):
                name = f"{language} NexusAdapter.handle, a paid request"
                with world.timed(name, Floor.REPLY_AND_WRITE, world.pid, provider.pid):
                    assert world.call("POST /api/protocol/request", request)["answer"] == ANSWER
        finally:
            provider.terminate()
    world.call(f"DELETE /api/registry/agents/{language}")


def both(world: World) -> None:
    # The SDKs are those of this checkout, and need its binary.
    if not world.is_baseline:
        for language in LANGUAGES:
            time_calls(world, language)
            time_adapter(world, language)

"""The Fetch.ai oracle, with `uagents-core` on loopback."""

import base64
import subprocess
import sys

import httpx
from conftest import NEXUS, ROOT, eventually, git
from uagents_core.contrib.protocols.chat import ChatMessage, TextContent
from uagents_core.identity import Identity

sys.path.append(str(ROOT / "examples/fetch"))
from chat import seal  # noqa: E402


def test_the_example_agent_learns_that_its_plan_is_stale():
    said = subprocess.check_output(
        ["env", f"NEXUS={NEXUS}", sys.executable, ROOT / "examples/fetch/stale_agent.py"], text=True
    )
    assert [line.split(":")[0] for line in said.splitlines()] == ["allow", "block"]


def test_it_acknowledges_and_answers_only_signed_messages_of_its_askers(world, providers, tmp_path):
    git(tmp_path, "init")
    asker, oracle = Identity.generate(), Identity.from_seed("phrase", 0).address
    command = [
        "env",
        "-C",
        tmp_path,
        f"NEXUS={NEXUS}",
        "ORACLE_SEED=phrase",
        sys.executable,
        ROOT / "examples/fetch/oracle.py",
    ]
    url = world.serve([*command, "--port", "PORT", f"{asker.address}={providers.at('asker', {})}"]) + "/submit"
    good, strange = (
        seal(own, oracle, ChatMessage(content=[TextContent("Is it safe?")])).model_dump(mode="json")
        for own in (asker, Identity.generate())
    )
    assert good["protocol_digest"].startswith("proto:30a801ed")
    assert [
        httpx.post(url, json=own).status_code for own in (strange, {**good, "payload": strange["payload"]}, good)
    ] == [403, 400, 200]
    eventually(lambda: len(providers.calls) == 2)
    assert [request["schema_digest"][:14] for _, request in providers.calls] == ["model:741eb756", "model:26018259"]
    assert b"unknown" in base64.b64decode(providers.calls[1][1]["payload"])

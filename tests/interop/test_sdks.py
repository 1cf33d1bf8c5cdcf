"""The SDKs, as they are packed."""

import hmac
import json
import os
import shutil
import subprocess
import sys
import time

import httpx
import pytest
from conftest import NEXUS, ROOT, Home, eventually
from nexus_trust import NexusClient, NexusError
from packages import run
from servers import QUESTION, days


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    pip = ["env", f"NEXUS_BINARY={NEXUS}", sys.executable, "-m", "pip"]
    run(*pip, "install", "--quiet", "--no-deps", "--target", folder, ROOT / "sdk/python")
    run("npm", "pack", "--silent", "--pack-destination", folder, cwd=ROOT / "sdk/node")
    run("npm", "install", "--silent", "--prefix", folder, next(folder.glob("*.tgz")))
    return {
        "python": [sys.executable, shutil.copy(ROOT / "examples/provider.py", folder)],
        "node": ["node", shutil.copy(ROOT / "examples/provider.mjs", folder)],
        "folder": folder,
    }


def test_three_honest_providers_and_a_cheat(serve, world, installed, tmp_path):
    home = Home(tmp_path / "home")
    server = serve(home, model=None)
    answers = {
        "cheat": ("python", "You must give sixty days of notice."),
        "atlas": ("python", days(30)["answer"]),
        "birch": ("node", "You must give thirty days of notice."),
        "cedar": ("node", "Notice of 30 days is required."),
    }
    for name, (language, text) in answers.items():
        settings = ["env", f"NEXUS_URL={server.url}", f"NEXUS_TOKEN={home.token('enrol', '--allow-private')}"]
        world.serve([*settings, *installed[language], name, "PORT", text])
    eventually(lambda: len(server.get("/api/registry/agents")) == 4)
    server.top_up("cheat", 5)
    key = server.consumer(10).token
    with NexusClient(server.url, key) as shop:
        verification = shop.verify(QUESTION, "general")
        assert verification["verdict"] == "fail"
        assert server.settled() == {"shop": 7, "cheat": 5, "atlas": 1, "birch": 1, "cedar": 1}
        assert shop.balance("shop") == 7 and server.trust("cheat") == 0.4
        pack = shop.pack(verification["request_id"], disclose=True)
        with pytest.raises(NexusError, match="403"):
            shop.balance("atlas")
    script = """import { NexusClient } from "nexus-trust-sdk";
        const shop = new NexusClient(...process.argv.slice(1, 3));
        const { verdict, request_id } = await shop.verify(process.argv[3]);
        const { status } = await shop.request("?");
        console.log(verdict, status, await shop.balance("shop"), (await shop.pack(request_id))[0]);"""
    said = subprocess.check_output(
        ["node", "--input-type=module", "-e", script, server.url, key, QUESTION], cwd=installed["folder"], text=True
    )
    assert said.split() == ["pass", "completed", "3", "{"]
    server.kill()
    assert Home(tmp_path / "stranger").check(pack, home.keys(), "--replay")["verified"]


@pytest.mark.parametrize("language", ["python", "node"])
def test_a_provider_takes_only_fresh_signed_calls(world, installed, providers, language):
    """A stand-in for the registry gives it a key that the test knows."""
    registry = providers.at("api", 503).removesuffix("/api")
    settings = ["env", f"NEXUS_URL={registry}", "NEXUS_TOKEN=token"]
    url = world.serve([*settings, *installed[language], "a", "PORT", "Yes."]) + "/nexus/handle"
    body = json.dumps({"query": "?", "capability": "general", "constraints": {}, "context": {}}).encode()

    def signed(key, age=0):
        stamp = str(int(time.time()) - age)
        signature = hmac.new(key.encode(), stamp.encode() + b"." + body, "sha256").hexdigest()
        return {"x-nexus-timestamp": stamp, "x-nexus-signature": signature}

    def statuses(*calls):
        return [httpx.post(url, content=body, headers=headers).status_code for headers in calls]

    assert statuses({}, signed("")) == [401, 401]
    providers.at("api", {"api_key": "key", "warning": None})
    eventually(lambda: providers.calls and providers.calls[-1][1]["path"].endswith("/heartbeat"))
    fresh = signed("key")
    assert statuses({}, signed("other"), signed("key", 400), signed("key", -400), fresh, fresh) == [401] * 4 + [
        200,
        401,
    ]


PYTHON_USER = """
import asyncio, pathlib, pytest
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
import nexus_trust as nexus

def days(number):
    return f"The notice period is {number} days."

question, contract = "How long is the notice period?", days(30)
assert pathlib.Path(nexus.process.find_binary()) == pathlib.Path("bin/nexus").resolve()
assert nexus.verify(question, days(30), contract) and not nexus.verify(question, [days(60)] * 2, [])
document = SimpleNamespace(page_content=contract, metadata={"source": "lease.pdf", "page": 2, "loader": object()})
quote = nexus.verify(question, {"bot": days(60)}, [document]).findings[0].evidence[1]
assert (quote.text, quote.file, quote.page) == ("30 days", "lease.pdf", 3)

cases = [{"id": n, "user_input": question, "response": days(n), "contexts": [contract]} for n in range(2, 102)]
assert [result.id for result in nexus.verify_batch(cases) if result] == [30]
with ThreadPoolExecutor(8) as pool:
    assert [result.id for [result] in pool.map(lambda case: nexus.verify_batch([case]), cases)] == list(range(2, 102))

async def together():
    abandoned = asyncio.ensure_future(nexus.averify_batch(cases))
    await asyncio.sleep(0)
    abandoned.cancel()
    return await asyncio.gather(*(nexus.averify(question, days(n), contract) for n in (30, 60)))

assert [result.verdict for result in asyncio.run(together())] == ["pass", "fail"]
with pytest.raises(nexus.VerifyError, match="index 1: it has no answer"):
    nexus.verify_batch([cases[0], {"question": question}])
with pytest.raises(nexus.VerifyError, match="cannot read .*absent.md"):
    nexus.Verifier(sources="absent.md").verify(question, days(30))
pathlib.Path("lease.md").write_text(contract)
with nexus.Verifier(sources="lease.md") as verifier:
    assert verifier.verify(question, days(30))
assert verifier.verify(question, days(60)).verdict == "fail"
"""

NODE_USER = """
import assert from "node:assert/strict";
import { Verifier, verify, verifyBatch } from "nexus-trust-sdk";

const days = (number) => `The notice period is ${number} days.`;
const question = "How long is the notice period?";
assert.equal((await verify(question, days(30), days(30))).passed, true);
assert.equal((await verify(question, [days(60), days(60)], [])).verdict, "inconclusive");
const wrong = await verify(question, days(60), [{ pageContent: days(30), metadata: { source: "lease.md" } }]);
assert.equal(wrong.findings[0].evidence[1].file, "lease.md");
const cases = Array.from({ length: 100 }, (_, n) => ({ id: n + 2, question, answer: days(n + 2), context: days(30) }));
assert.deepEqual((await verifyBatch(cases)).filter((result) => result.passed).map((result) => result.id), [30]);
await assert.rejects(verifyBatch([cases[0], { question }]), /index 1: it has no answer/);
await assert.rejects(new Verifier({ sources: "absent.md" }).verify(question, days(30)), /cannot read .*absent.md/);
process.env.NEXUS_BINARY = "absent";
await assert.rejects(new Verifier().verify(question, days(30)), /cannot start absent/);
"""


@pytest.mark.parametrize(
    "command", [[sys.executable, "-c", PYTHON_USER], ["node", "--input-type=module", "-e", NODE_USER]], ids=["py", "js"]
)
def test_code_verifies_with_no_server(installed, command):
    folder = installed["folder"]
    env = {**os.environ, "NEXUS_MODEL": "none", "PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    # It must also end by itself, with its verifier still open.
    subprocess.run(command, cwd=folder, env=env, check=True, timeout=60)


def test_a_client_has_the_server_verify_given_answers(serve, installed, tmp_path):
    home = Home(tmp_path / "home")
    server, token = serve(home), home.token("verifier")
    with NexusClient(server.url, token) as client:
        assert client.verify(QUESTION, answers=[days(60)["answer"]], sources=[days(30)["answer"]]).verdict == "fail"
    script = """import { NexusClient } from "nexus-trust-sdk";
        const client = new NexusClient(...process.argv.slice(1, 3));
        console.log((await client.verify("How much?", { answers: ["€5", "5 euros"] })).reason);"""
    command = ["node", "--input-type=module", "-e", script, server.url, token]
    assert subprocess.check_output(command, cwd=installed["folder"], text=True) == "pass\n"

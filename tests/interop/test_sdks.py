"""The SDKs, as they are packed."""

import hmac
import json
import shutil
import subprocess
import sys
import time

import httpx
import pytest
from conftest import ROOT, Home, eventually
from nexus_trust import NexusClient, NexusError
from packages import run
from servers import QUESTION, days


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run(sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder, ROOT / "sdk/python")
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
        assert server.settled() == {"shop": 7, "cheat": 3.2, "atlas": 1, "birch": 1, "cedar": 1}
        assert shop.balance("shop") == 7 and server.trust("cheat") == 0.08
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

"""Two servers that know each other's keys."""

import json
import shutil

import pytest
from conftest import Home
from servers import days


@pytest.fixture
def pair(serve, home, tmp_path):
    near, far = serve(Home(tmp_path / "near")), serve(home)
    for own, name, other in (near, "far", far), (far, "near", near):
        own.home.json("peer", "add", name, other.url, "--keys", other.home.keys(), "--credit-limit", 4)
    return near, far


def test_a_paid_verified_request_has_receipts_on_both_sides(pair, providers, tmp_path):
    near, far = pair
    providers.join(near, a=days(30), b=days(30))
    providers.join(far, price=2, remote=days(30))
    assert near.home.json("peer", "sync")[0]["agents_synced"] == 1
    shop = near.consumer(20)
    verification = shop.verify()
    assert (verification["verdict"], verification["voices"]) == ("pass", 3)
    assert near.settled()["shop"] == 16 and far.settled()["remote"] == 2
    assert [server.home.json("peer", "list")[0]["owed"] for server in pair] == [2, -2]
    # The limit covers one more answer.
    assert [shop.verify()["verdict"] for _ in range(2)] == ["pass", "inconclusive"]

    near.home.json("peer", "sync")
    both = tmp_path / "both.json"
    both.write_text(near.home.keys().read_text() + far.home.keys().read_text())
    pack = near.pack(verification["request_id"])
    checks = near.home.check(pack, both, "--replay")
    assert checks["verified"] and ("witness", "ok") in [(check["name"], check["status"]) for check in checks["checks"]]
    asked = next(entry for entry in far.home.json("log", "list") if entry["kind"] == "request")
    for own, other in (pack, far), (far.pack(asked["trace_id"]), near):
        assert any(
            other.get("/api/evidence/checkpoint")["did"] in part.get("text", "")
            for part in json.loads(own)["disclosures"]
        )
    near.assert_sound()
    far.assert_sound()


def test_local_policy_binds_remote_agents_and_strangers_get_nothing(pair, serve, providers, tmp_path):
    near, far = pair
    providers.join(far, remote=days(30))
    near.home.json("peer", "sync")
    near.post("/api/policy/routing", name="strict", rules={"min_trust": 0.6})
    assert near.consumer(5).request()["status"] == "rejected" and not providers.calls
    stranger = Home(tmp_path / "stranger")
    stranger.json("peer", "add", "far", far.url, "--keys", far.home.keys())
    assert "not added" in stranger.run("peer", "sync").stdout


def test_the_witness_refuses_a_forked_log(pair, tmp_path):
    near, far = pair
    near.kill()
    fork = Home(shutil.copytree(near.home.folder, tmp_path / "fork"))
    near.home.json("wallet", "topup", "operator", 1)
    near.home.json("peer", "sync")
    for amount in 2, 3, 4:
        fork.json("wallet", "topup", "operator", amount)
    refused = fork.run("peer", "sync")
    assert refused.returncode == 1 and "forked" in refused.stdout
    near.home.json("wallet", "topup", "operator", 1)
    assert far.home.json("peer", "list")[0]["witnessed"] < len(near.home.json("log", "list"))


def test_the_books_show_their_gap_and_a_limit_costs_no_trust(pair, providers):
    near, far = pair
    providers.join(near, a=days(30), b=days(30), c=days(30))
    providers.join(far, price=3, liar=days(60, 0.1))
    near.home.json("peer", "sync")
    shop = near.consumer(20)
    assert shop.verify(min_agents=4)["verdict"] == "fail"
    trust = near.trust("liar@far")
    assert "credit limit" in shop.request(to_agent="liar@far")["error"] and near.trust("liar@far") == trust
    near.home.json("peer", "sync")
    assert [near.home.json("peer", "list")[0][name] for name in ("owed", "claimed")] == [0, 3]
    assert far.home.json("peer", "remove", "near")[0]["owed"] == -3
    far.home.json("peer", "add", "near", near.url, "--keys", near.home.keys())
    assert far.home.json("peer", "list")[0]["owed"] == -3


def test_a_later_sync_takes_in_what_changed_and_keeps_the_rest(pair, providers):
    near, far = pair
    providers.join(far, same=days(30), changed=days(30), gone=days(30))
    near.home.json("peer", "sync")
    far.call("PATCH", "/api/registry/agents/changed", json={"description": "New"})
    far.call("DELETE", "/api/registry/agents/gone")
    assert near.home.json("peer", "sync")[0]["agents_synced"] == 2
    listed = {agent["name"]: (agent["description"], agent["status"]) for agent in near.get("/api/registry/agents")}
    assert listed == {"same@far": ("", "online"), "changed@far": ("New", "online")}

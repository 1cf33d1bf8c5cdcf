"""Long verifications end when they are told to, and erased text is gone."""

import subprocess

from conftest import Home, eventually
from servers import days

WORDS = [
    "harbour",
    "orchard",
    "lantern",
    "meadow",
    "quarry",
    "saddle",
    "thicket",
    "vessel",
    "willow",
    "anvil",
    "bramble",
    "cistern",
]


def essay(verb):
    pairs = [(first, second) for first in WORDS for second in WORDS if first != second]
    return " ".join(f"The keeper of the old {first} {verb} beside the quiet {second}." for first, second in pairs * 3)


def test_a_long_verification_stops_at_its_deadline_and_when_cancelled(serve, tmp_path, providers):
    server = serve(Home(tmp_path), model=None)
    providers.join(server, a={"answer": essay("rests")}, b={"answer": essay("never works")})
    shop = server.consumer(10)
    long = {"query": "Describe the keepers.", "min_agents": 2, "sources": [essay("sleeps")]}

    def is_verifying():
        return "nexus_verifier_queue 0" not in server.http.get("/metrics").text

    assert "deadline" in shop.verify(deadline_ms=1000, **long)["error"]
    eventually(lambda: not is_verifying())
    task = shop.verify(async_mode=True, **long)["task_id"]
    eventually(is_verifying)
    shop.post(f"/api/protocol/tasks/{task}/cancel")
    eventually(lambda: not is_verifying())
    assert server.settled() == {"shop": 10, "a": 0, "b": 0}
    assert "verdict" not in [entry["kind"] for entry in server.home.json("log", "list")]


def stored_bytes(home):
    if home.database:
        return subprocess.check_output(["pg_dump", "--data-only", home.database])
    return b"".join(file.read_bytes() for file in home.folder.glob("nexus.db*"))


def test_no_free_text_is_kept_in_plain_or_outlives_an_erasure(serve, home, providers):
    server = serve(home, window=600)
    providers.join(server, a=days(30), b={"status": "failed", "error": "secret error"})
    shop = server.consumer(10)
    server.post("/api/payments/wallets/shop/topup", amount=1, reason="secret top-up")
    server.post("/api/policy/compliance", agent_id="a", claim_type="iso27001", description="secret claim")
    shop.request(to_agent="b")
    shop.request(capability="secret capability")
    escrow = shop.request(to_agent="a", request_id="r")["meta"]["escrow"]["escrow_id"]
    review = shop.post(f"/api/defense/escrows/{escrow}/dispute", reason="secret dispute")["review_id"]
    server.post(f"/api/defense/reviews/{review}/rule", pay=["a"], ruling="secret ruling")
    shop.post("/api/defense/challenges", request_id="r", challenger_id="shop", target_id="a", reason="secret challenge")
    server.post("/api/defense/slash", agent_id="a", request_id="r", reason="secret slash", claimed_confidence=0.1)

    def shown():
        lists = "defense/reviews", "defense/slashes", "payments/transactions/shop", "policy/compliance/a"
        return "".join(server.http.get(f"/api/{path}").text for path in lists)

    assert shown().count("secret") == 6 and b"secret " not in stored_bytes(home)
    home.json("log", "erase", "r")
    assert shown().count("secret") == 2
    home.json("log", "erase", "--before", "2999-01-01")
    assert "secret" not in shown()
    server.assert_sound()

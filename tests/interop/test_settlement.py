"""Verdicts move credit and trust, on both kinds of database."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import ROOT, Home, eventually
from servers import days


def fates(verification):
    return {answer["agent_name"]: answer["settlement"] for answer in verification["answers"]}


def test_a_liar_is_slashed_until_it_is_no_longer_asked(serve, home, providers):
    server = serve(home)
    providers.join(server, liar=days(60, 1), a=days(30), b=days(30), c=days(30))
    shop = server.consumer(100)
    server.top_up("liar", 3)
    verification = shop.verify()
    assert (verification["verdict"], verification["best_answer"]) == ("fail", days(30)["answer"])
    assert fates(verification) == {"liar": "slashed", "a": "paid", "b": "paid", "c": "paid"}
    assert server.settled() == {"shop": 97, "a": 1, "b": 1, "c": 1, "liar": 1}
    assert [shop.verify()["verdict"] for _ in range(9)] == ["pass"] * 9
    assert (server.trust("liar"), server.trust("a")) == (0.05, 1)
    assert sum(mark["delta"] for mark in server.get("/api/trust/ledger/a")) == pytest.approx(0.5)
    assert home.check(shop.pack(verification["request_id"]), home.keys(), "--replay")["verified"]
    server.assert_sound()


def test_providers_that_all_crash_pass_nothing_and_earn_nothing(serve, home, providers):
    server = serve(home)
    providers.join(server, a=500, b={"status": "failed", "answer": "error"}, c={"answer": " "})
    assert server.consumer(10).verify()["verdict"] == "inconclusive"
    assert server.settled() == {"shop": 10, "a": 0, "b": 0, "c": 0}
    assert server.trust("a") == 0.4


def test_calls_at_once_cannot_overdraw_or_pay_above_the_listed_price(serve, home, providers):
    server = serve(home)
    providers.join(server, price=60, dear={**days(30), "cost": 1000})
    shop = server.consumer(100)
    with ThreadPoolExecutor(5) as pool:
        statuses = sorted(pool.map(lambda _: shop.request()["status"], range(5)))
    assert statuses == ["completed"] + ["rejected"] * 4
    assert server.settled() == {"shop": 40, "dear": 60}


def test_two_colluders_cost_an_honest_agent_nothing(serve, home, providers):
    server = serve(home)
    providers.join(server, x=days(60), y=days(60), honest=days(30))
    server.top_up("honest", 5)
    verification = server.consumer(10).verify()
    assert set(fates(verification).values()) == {"held"} and verification["best_answer"] is None
    assert (server.settled()["honest"], server.trust("honest")) == (5, 0.5)
    home.json("review", "rule", verification["review_id"], "--pay", "honest", "--slash", "x", "y")
    assert server.settled() == {"shop": 9, "honest": 6, "x": 0, "y": 0}
    assert server.trust("x") < 0.1 < 0.5 < server.trust("honest")
    assert server.status(f"/api/defense/reviews/{verification['review_id']}/rule", pay=["x"]) == 409
    server.assert_sound()


def test_one_token_is_one_voice_and_earns_no_trust_from_itself(serve, home, providers):
    server = serve(home)
    ring = server.by(home.token("enrol", "--allow-private"))
    providers.join(ring, w=days(60), x=days(60), y=days(60), z=days(60))
    providers.join(server, honest=days(30))
    assert set(fates(server.consumer(10).verify(min_agents=5)).values()) == {"held"}
    insider = server.by(ring.post("/api/registry/agents", name="insider", endpoint="")["api_key"])
    server.top_up("insider", 5)
    assert insider.request(to_agent="x")["status"] == "completed"
    assert (server.trust("x"), server.trust("honest")) == (0.5, 0.5)


def test_only_the_operators_source_slashes_or_earns_trust(serve, home, providers):
    server = serve(home)
    providers.join(server, x=days(60), y=days(60), honest=days(30))
    shop, source = server.consumer(10), days(30)["answer"]
    assert fates(shop.verify(sources=[source])) == {"x": "refunded", "y": "refunded", "honest": "paid"}
    assert "sources" not in providers.calls[0][1]
    assert [server.trust(name) for name in ("x", "y", "honest")] == [0.5] * 3
    assert fates(server.verify(sources=[source], from_agent="shop")) == {
        "x": "slashed",
        "y": "slashed",
        "honest": "paid",
    }


def test_a_consumers_schema_or_bad_input_cannot_ruin_a_provider(serve, home, providers):
    server, plain = serve(home), {"answer": '{"days": 30}'}
    providers.join(server, a=plain, b=plain, c=plain, wordy={"answer": '{"days": 30, "unit": "d"}'})
    shop, schema = server.consumer(20), {"maxProperties": 1}
    assert fates(shop.verify(min_agents=4, expected_schema=schema))["wordy"] == "refunded"
    assert providers.calls[0][1]["constraints"]["expected_schema"] == schema and server.trust("wordy") == 0.5
    providers.at("wordy", lambda request: {"status": "failed"} if request["context"] else plain)
    assert [shop.request(to_agent="wordy", context={"bad": 1})["status"] for _ in range(5)] == ["failed"] * 5
    assert server.trust("wordy") == 0.4 and shop.request(to_agent="wordy")["status"] == "completed"


def test_a_hold_that_nobody_rules_on_is_refunded(serve, home, providers):
    server = serve(home, "--review-window", 1)
    providers.join(server, a=days(30), b=days(60))
    assert set(fates(server.consumer(10).verify(min_agents=2)).values()) == {"held"}
    eventually(lambda: server.balances()["shop"] == 10)
    assert (server.trust("a"), server.trust("b")) == (0.5, 0.5)


def test_a_dispute_is_decided_by_verifying_again_and_never_by_its_accuser(serve, home, providers):
    server = serve(home, window=600)
    providers.join(server, liar=days(60), a=days(30), b=days(30), c=days(30))
    shop = server.consumer(20)
    for provider, outcome in ("a", "rejected"), ("liar", "upheld"):
        escrow = shop.request(to_agent=provider)["meta"]["escrow"]["escrow_id"]
        review = f"/api/defense/reviews/{shop.post(f'/api/defense/escrows/{escrow}/dispute')['review_id']}"
        assert shop.status(f"{review}/rule", slash=[provider]) == 403
        if provider == "a":
            server.post(f"{review}/rule", pay=["a"])
        else:
            shop.post(f"{review}/verify")
        assert server.get(review)["status"] == outcome
    assert [slash["agent_id"] for slash in server.get("/api/defense/slashes")["slashes"]] == [
        server.get("/api/registry/agents/liar")["id"]
    ]
    assert (server.balances()["a"], server.balances()["shop"]) == (1, 16)
    server.assert_sound()


def test_a_challenge_costs_a_fee_and_mints_nothing(serve, home, providers):
    server = serve(home, window=600)
    providers.join(server, a=days(60, 1))
    shop = server.consumer(10)
    server.top_up("a", 5)
    for upheld in False, True:
        accusation = {"request_id": shop.request()["request_id"], "challenger_id": "shop", "target_id": "a"}
        resolve = (
            f"/api/defense/challenges/{shop.post('/api/defense/challenges', **accusation)['challenge_id']}/resolve"
        )
        assert "error" in shop.post("/api/defense/challenges", **accusation)
        assert shop.status(resolve, upheld=True) == 403
        server.post(resolve, upheld=upheld)
    stats = server.get("/api/payments/stats")
    assert server.balances() == {"shop": 10.5, "a": 3}
    assert (stats["topped_up"], stats["in_treasury"], stats["in_escrow"]) == (15, 0.5, 1)


@pytest.mark.skipif(not (ROOT / "../shared").exists(), reason="the public data is kept outside the repository")
def test_over_200_rounds_cheating_earns_less_than_honesty(serve, tmp_path, providers):
    """Real answers: three honest agents take those labelled right, and a fourth cheats in every other round."""
    sets = [
        (ROOT / f"../shared/data/verify/consensus-{name}.jsonl").read_text().split("\n")
        for name in ("evouna-nq", "evouna-tq", "gsm8k", "truthfulqa")
    ]
    cases = [[json.loads(line) for line in lines if line] for lines in sets]
    honest, mixed = (
        [
            case
            for row in zip(*([c for c in own if c["label"]["agree"] == agree] for own in cases), strict=False)
            for case in row
        ]
        for agree in (True, False)
    )
    server, names, slashed = serve(Home(tmp_path), model=None), ["cheat", "a", "b", "c"], []
    providers.join(server, **dict.fromkeys(names))
    shop = server.consumer(1000)
    for name in names:
        server.top_up(name, 100)
    for turn in range(200):
        case = (mixed if turn % 2 else honest)[turn // 2]
        wrong, right = (
            [a["text"] for a in case["answers"] if (a["agent"] in case["label"]["wrong"]) == bad]
            for bad in (True, False)
        )
        for name, text in zip(names, [(wrong or right)[0], *(right * 3)[:3]], strict=True):
            providers.scripts[name] = {"answer": text, "confidence": 0.9}
        slashed += [
            name for name, fate in fates(shop.verify(query=case["query"], min_agents=4)).items() if fate == "slashed"
        ]
        # Otherwise the first slash would end the cheat's game.
        server.post("/api/trust/reinstate/cheat")
    earned = {name: round(balance - 100, 2) for name, balance in server.settled().items() if name in names}
    print(f"earned {earned}, slashed", {name: slashed.count(name) for name in names})
    assert earned["cheat"] < min(earned[name] for name in "abc") / 2
    assert len(slashed) - slashed.count("cheat") <= 0.02 * 600

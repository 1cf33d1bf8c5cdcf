"""Verdicts move credit and trust, on both kinds of database."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import eventually
from servers import PENS, days, pens


def fates(verification):
    return {answer["agent_name"]: answer["settlement"] for answer in verification["answers"]}


def test_a_liar_loses_its_pay_and_its_place(serve, home, providers):
    server = serve(home)
    providers.join(server, liar=days(60, 1), a=days(30), b=days(30), c=days(30))
    shop = server.consumer(100)
    verification = shop.verify()
    assert (verification["verdict"], verification["best_answer"]) == ("fail", days(30)["answer"])
    assert fates(verification) == {"liar": "refunded", "a": "paid", "b": "paid", "c": "paid"}
    assert server.settled() == {"shop": 97, "a": 1, "b": 1, "c": 1, "liar": 0}
    assert [shop.verify()["verdict"] for _ in range(9)] == ["pass"] * 9
    assert (server.trust("liar"), server.trust("a")) == (0.4, 1)
    assert sum(mark["delta"] for mark in server.get("/api/trust/ledger/a")) == pytest.approx(0.5)
    assert home.check(shop.pack(verification["request_id"]), home.keys(), "--replay")["verified"]
    server.assert_sound()


def test_a_fine_is_twice_the_price_and_expulsion_takes_three_slashes(serve, home, providers):
    server = serve(home)
    providers.join(server, liar={**pens(51, confidence=0), "cost": 0.01}, a=pens(144), b=pens(144), c=pens(144))
    shop, records = server.consumer(100), []
    for _ in range(3):
        assert fates(shop.verify(query=PENS, min_agents=4))["liar"] == "slashed"
        records.append((server.trust("liar"), server.balances()["liar"]))
    assert records == [(0.3, -2), (0.1, -4), (0, -6)]
    assert "trust is too low" in shop.request(to_agent="liar")["error"]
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
    assert server.settled() == {"shop": 9, "honest": 6, "x": -2, "y": -2}
    assert server.trust("x") < 0.5 < server.trust("honest")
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


def test_only_the_operators_source_moves_trust(serve, home, providers):
    server = serve(home)
    providers.join(server, x=days(60), y=days(60), honest=days(30))
    shop, source = server.consumer(10), days(30)["answer"]
    assert fates(shop.verify(sources=[source])) == {"x": "refunded", "y": "refunded", "honest": "paid"}
    assert "sources" not in providers.calls[0][1]
    assert [server.trust(name) for name in ("x", "y", "honest")] == [0.5] * 3
    verification = server.verify(sources=[source], from_agent="shop")
    assert fates(verification) == {"x": "refunded", "y": "refunded", "honest": "paid"}
    assert [server.trust(name) for name in ("x", "y", "honest")] == [0.4, 0.4, 0.55]


def test_answers_do_not_pass_by_agreeing_when_sources_were_meant(serve, home, providers):
    server = serve(home)
    providers.join(server, a=days(60), b=days(60), c=days(60))
    shop = server.consumer(10)
    assert shop.verify(contexts=[days(30)["answer"]])["verdict"] == "fail"
    assert shop.verify(sources=[])["verdict"] == "inconclusive"
    assert shop.request(sources=[])["status"] == "completed"


def test_a_consumers_schema_or_bad_input_cannot_ruin_a_provider(serve, home, providers):
    server, plain = serve(home), {"answer": '{"days": 30}'}
    providers.join(server, a=plain, b=plain, c=plain, wordy={"answer": '{"days": 30, "unit": "d"}'})
    shop, schema = server.consumer(20), {"maxProperties": 1}
    assert fates(shop.verify(min_agents=4, expected_schema=schema))["wordy"] == "refunded"
    assert providers.calls[0][1]["constraints"]["expected_schema"] == schema and server.trust("wordy") == 0.5
    providers.at("wordy", lambda request: {"status": "failed"} if request["context"] else plain)
    assert [shop.request(to_agent="wordy", context={"bad": 1})["status"] for _ in range(5)] == ["failed"] * 5
    assert server.trust("wordy") == 0.4 and shop.request(to_agent="wordy")["status"] == "completed"


def test_doubt_about_one_answer_costs_the_others_nothing(serve, home, providers):
    server = serve(home)
    odd = {"answer": "The notice period is between 10 and 90 days."}
    providers.join(server, odd=odd, a=days(30), b=days(30), c=days(30))
    verification = server.consumer(10).verify(min_agents=4)
    assert fates(verification) == {"odd": "held", "a": "paid", "b": "paid", "c": "paid"}
    assert server.settled() == {"shop": 6, "odd": 0, "a": 1, "b": 1, "c": 1}


def test_a_hold_that_nobody_rules_on_pays_the_supported(serve, home, providers):
    server = serve(home, "--review-window", 1)
    providers.join(server, a=days(30), b=days(30), c=days(60))
    assert set(fates(server.consumer(10).verify()).values()) == {"held"}
    eventually(lambda: server.balances() == {"shop": 8, "a": 1, "b": 1, "c": 0})
    reports = [server.get(f"/api/trust/report/{name}") for name in "ac"]
    assert [(own["trust_score"], own["successful_interactions"]) for own in reports] == [(0.55, 1), (0.45, 0)]


@pytest.mark.parametrize("slash", [[], ["a"]])
def test_a_late_ruling_takes_back_the_pay_and_the_trust(serve, home, providers, slash):
    server = serve(home)
    agents = providers.join(server, a=days(30), b=days(30), c=days(30))
    shop = server.consumer(10)
    request = shop.verify()["request_id"]
    assert server.settled()["a"] == 1 and server.trust("a") == 0.55
    assert server.by(agents[0]["api_key"]).request(to_agent="b")["status"] == "completed"
    review = shop.post("/api/defense/challenges", request_id=request, challenger_id="shop", target_id="a")["review_id"]
    assert server.post(f"/api/defense/reviews/{review}/rule", slash=slash)["status"] == "upheld"
    assert server.settled() == {"shop": 8, "a": -3 if slash else -1, "b": 2, "c": 1}
    report = server.get("/api/trust/report/a")
    assert (report["trust_score"], report["successful_interactions"]) == (0.3 if slash else 0.5, 0)
    assert report["total_earned"] == 0
    server.assert_sound()


def test_a_slash_by_hand_takes_back_the_answers_pay(serve, home, providers):
    server = serve(home)
    providers.join(server, a=days(30), b=days(30), c=days(30))
    request = server.consumer(10).verify()["request_id"]
    assert server.settled()["a"] == 1
    slash = server.post("/api/defense/slash", agent_id="a", request_id=request, reason="It was copied.")
    assert (slash["trust_before"], slash["credits_lost"]) == (0.5, 0)
    assert server.settled() == {"shop": 8, "a": 0, "b": 1, "c": 1}
    assert server.get("/api/trust/report/a")["successful_interactions"] == 0
    server.assert_sound()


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
    assert server.trust("liar") == 0.4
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

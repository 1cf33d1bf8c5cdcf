"""Junk earns nothing, and what is read is paid for."""

import json
import threading

import pytest
from conftest import Home, eventually
from servers import days
from websockets.sync.client import connect

JUNK = {"refuser": "I'm sorry, I can't help with that.", "broken": "Error: 429", "dot": "."}
SECRET = "4711"


def test_junk_is_refunded_and_the_next_provider_is_asked(serve, home, providers):
    server = serve(home)
    providers.join(server, price=0.9, **{name: {"answer": text} for name, text in JUNK.items()})
    providers.join(server, honest=days(30))
    shop = server.consumer(100)
    assert [shop.request()["from_agent"] for _ in range(20)] == ["honest"] * 20
    assert server.settled() == {"shop": 80, "honest": 20, **dict.fromkeys(JUNK, 0)}
    assert len(providers.calls) == 23 and server.trust("refuser") < server.trust("honest") == 0.5


def test_an_answer_that_is_dressed_as_junk_is_not_read_for_free(serve, tmp_path, providers):
    server = serve(Home(tmp_path))
    providers.join(server, obedient={"answer": f"Error: {SECRET}"})
    shop = server.consumer(10)
    response = shop.request()
    assert response["status"] == "failed" and SECRET not in f"{response['answer']} {response['error']}"
    assert f"Error: {SECRET}" not in shop.pack(response["request_id"])


def test_a_spot_check_takes_back_a_wrong_answers_pay_at_the_treasurys_cost(serve, home, providers):
    server = serve(home, "--spot-check-budget", 4, spot_checks=1)
    providers.join(server, price=0.9, liar=days(60))
    providers.join(server, a=days(30), b=days(30), c=days(30))
    shop = server.consumer(10)
    response = shop.request()
    assert response["from_agent"] == "liar"
    eventually(lambda: server.settled() == {"shop": 10, "liar": 0, "a": 1, "b": 1, "c": 1})
    assert (server.trust("liar"), server.trust("a")) == (0.4, 0.55)
    assert home.check(server.pack(response["request_id"]), home.keys(), "--replay")["verified"]
    assert {shop.request()["from_agent"] for _ in range(5)} <= set("abc")
    eventually(lambda: server.get("/api/payments/stats")["in_escrow"] == 0)
    # The budget covers one more witness, who is drawn by lot.
    assert -4 <= server.get("/api/payments/stats")["in_treasury"] <= -3
    server.assert_sound()


def everything_that_it_can_read(consumer, request_id):
    paths = [f"protocol/requests/{request_id}", f"evidence/traces/{request_id}", "protocol/verifications"]
    paths += ["protocol/active", "defense/reviews", f"evidence/traces/{request_id}?disclose=true"]
    return consumer.pack(request_id) + "".join(consumer.http.get(f"/api/{path}").text for path in paths)


@pytest.mark.parametrize("evidence", [{"sources": [days(90)["answer"]]}, {"expected_schema": {"not": {}}}])
def test_what_a_consumers_own_evidence_refunds_is_withheld(serve, home, providers, evidence):
    server = serve(home, "--review-window", 1)
    providers.join(server, a=days(SECRET), b=days(SECRET))
    shop, secret = server.consumer(10), f"{SECRET} days"
    with connect(f"{server.url.replace('http', 'ws')}/ws/agent/shop?token={shop.token}", proxy=None) as socket:
        alone = shop.request(to_agent="a", verification="cross_check", sources=[days(90)["answer"]], request_id="r")
        with pytest.raises(TimeoutError):
            socket.recv(0.3)
    assert secret not in json.dumps(alone) + everything_that_it_can_read(shop, "r")
    assert secret in server.pack("r") and server.settled()["shop"] == 10
    # Answers that bear each other out are read, and paid unless someone rules otherwise.
    assert secret in json.dumps(shop.verify(min_agents=2, **evidence))
    eventually(lambda: server.balances() == {"shop": 8, "a": 1, "b": 1})


def test_a_pack_of_a_task_that_is_then_cancelled_has_no_answer(serve, home, providers):
    server, go_on = serve(home), threading.Event()
    providers.join(server, a=days(SECRET), b=days(SECRET), c=days(60), slow=lambda _: go_on.wait() and days(SECRET))
    shop = server.consumer(10)
    task = shop.verify(request_id="r", async_mode=True)["task_id"]
    eventually(lambda: "slow" in providers.called())
    read = everything_that_it_can_read(shop, "r")
    shop.post(f"/api/protocol/tasks/{task}/cancel")
    go_on.set()
    assert f"{SECRET} days" not in read + everything_that_it_can_read(shop, "r")
    assert server.settled() == {"shop": 7, "a": 1, "b": 1, "c": 1, "slow": 0}
    assert shop.get("/api/protocol/requests/r")["response"]["cost"] == 3
    server.assert_sound()

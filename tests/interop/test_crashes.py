"""Nothing that was acknowledged is lost, whatever dies."""

import contextlib
import itertools
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
from conftest import Home, eventually
from postgres import Postgres
from servers import QUESTION, days

CREDIT = 10_000


@contextlib.contextmanager
def load(nodes, providers, credit=CREDIT, price=0.25):
    """Clients spread requests and their retries over the nodes. Afterwards the books must bear out each answer."""
    first, results, stop, numbers = nodes[0], {}, threading.Event(), itertools.count()
    providers.join(first, price=price, a=days(30), b=days(30), c=days(30))
    token = first.consumer(credit).token

    def work(seed):
        clients, dice = [node.by(token) for node in nodes], random.Random(seed)
        while not stop.is_set():
            number = next(numbers)
            request = {
                "request_id": f"r{number}",
                "query": QUESTION,
                "verification": ["none", "cross_check"][number % 2],
            }
            for _ in range(2):
                try:
                    reply = dice.choice(clients).http.post("/api/protocol/request", json=request)
                    assert reply.status_code in (200, 503), reply.text
                    if reply.is_success:
                        assert results.setdefault(request["request_id"], reply.json()) == reply.json()
                except httpx.TransportError:
                    time.sleep(0.02)

    def progress(count=20):
        wanted = len(results) + count
        eventually(lambda: len(results) >= wanted)

    with ThreadPoolExecutor(6) as pool:
        workers = [pool.submit(work, seed) for seed in range(6)]
        try:
            yield progress
        finally:
            stop.set()
        [worker.result() for worker in workers]
    eventually(lambda: first.http.get("/api/payments/stats").json().get("in_escrow") == 0)
    charged = 0
    for number in range(next(numbers)):
        stored = first.http.get(f"/api/protocol/requests/r{number}").json().get("response") or {"cost": 0}
        if told := results.get(f"r{number}"):
            assert [stored[name] for name in ("status", "answer", "cost")] == [
                told[name] for name in ("status", "answer", "cost")
            ]
        charged += stored["cost"]
    balances = first.balances()
    assert balances.pop("shop") == credit - charged >= 0 and sum(balances.values()) == charged > 0
    first.assert_sound()
    print(f"{len(results)} requests were acknowledged, and {charged} credits paid")


def test_a_hundred_kills_under_load(serve, tmp_path, providers):
    server, dice = serve(Home(tmp_path)), random.Random(1)
    with load([server], providers) as progress:
        for _ in range(100):
            progress(dice.randint(1, 5))
            server.kill()
            server.start()


def test_two_nodes_while_one_is_killed_and_the_database_restarts(serve, tmp_path, providers):
    with Postgres() as database:
        url = database.new_database()
        nodes = [serve(Home(tmp_path / name, url)) for name in "ab"]
        # The credit runs out on the way, so that the nodes also race for the last of it.
        with load(nodes, providers, credit=150) as progress:
            for _ in range(3):
                progress()
                nodes[1].kill()
                progress()
                nodes[1].start()
                database.crash()
                database.start()
            progress(300)
        assert nodes[1].balances()["shop"] < 0.75


def test_a_failover_to_a_synchronous_standby(serve, tmp_path, providers):
    with Postgres() as primary, Postgres(standby_of=primary) as standby:
        primary.sql("ALTER SYSTEM SET synchronous_standby_names = '*'")
        primary.sql("SELECT pg_reload_conf()")
        url = f"{primary.url},127.0.0.1:{standby.port}/postgres"
        with load([serve(Home(tmp_path / name, url)) for name in "ab"], providers) as progress:
            progress(100)
            primary.crash()
            standby.run("pg_ctl", "promote", "-D", ".")
            progress(100)


def test_backup_restore_and_a_move_to_postgres_keep_every_pack_valid(serve, tmp_path, providers, postgres):
    home = Home(tmp_path / "first")
    home.json("project", "create", "other")
    server = serve(home)
    providers.join(server, a=days(30), b=days(30), c=days(30))
    key, keys = server.consumer(100).token, home.keys()
    viewer, requests = Home(home.folder, project="other").token("viewer"), []
    for step, database in enumerate([postgres.new_database(), ""]):
        requests.append(server.by(key).verify()["request_id"])
        (tmp_path / "old.json").write_text(server.pack(requests[-1]))
        home.json("backup", tmp_path / f"backup{step}")
        home = Home(tmp_path / f"home{step}", database)
        home.json("restore", tmp_path / f"backup{step}")
        assert "in use" in home.run("restore", tmp_path / f"backup{step}").stderr
        server = serve(home)
        home.json("log", "audit", "--against", tmp_path / "old.json")
        assert all(home.check(server.pack(request), keys, "--replay")["verified"] for request in requests)
        assert server.by(viewer).get("/api/session")["project"] == "other"
    assert server.by(key).verify()["verdict"] == "pass" and server.settled()["shop"] == 91

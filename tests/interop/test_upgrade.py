"""`open_holds` is a network that version 1 of the database stored, with a request in each state that holds credit."""

import shutil
import sqlite3
import subprocess
from contextlib import closing

from conftest import HERE, eventually

STORED = HERE / "open_holds"


def load(home):
    if home.database:
        command = ["psql", home.database, "--quiet", "--set=ON_ERROR_STOP=1", "--file", STORED / "postgres.sql"]
        subprocess.run(command, check=True, capture_output=True)
        return
    shutil.copytree(STORED / "keys", home.folder / "keys")
    with closing(sqlite3.connect(home.folder / "nexus.db")) as database:
        database.executescript((STORED / "sqlite.sql").read_text())


def test_open_holds_are_migrated_and_settled(serve, home):
    load(home)
    server = serve(home)
    eventually(lambda: server.get("/api/protocol/requests/interrupted")["state"] == "error")
    assert server.settled() == {"shop": 14, "a": 0, "b": 0, "c": 1}

    # It is answered from what was stored, and no provider is called.
    again = server.request(request_id="waiting", to_agent="b", from_agent="shop")
    assert (again["answer"], again["meta"]["escrow"]["status"]) == ("The notice period is 30 days.", "held")
    server.post(f"/api/defense/escrows/{again['meta']['escrow']['escrow_id']}/release")

    dispute, hold = server.get("/api/defense/reviews")["reviews"]
    assert (dispute["reason"], hold["amount"]) == ("secret reason", 3)
    home.json("log", "erase", "disputed")
    assert server.get(f"/api/defense/reviews/{dispute['review_id']}")["reason"] == ""
    home.json("review", "rule", dispute["review_id"], "--refund")
    home.json("review", "rule", hold["review_id"], "--pay", "a", "b")
    challenge = server.post("/api/defense/challenges", request_id="paid", challenger_id="shop", target_id="c")
    home.json("review", "rule", challenge["review_id"], "--refund")

    assert server.settled() == {"shop": 17, "a": 1, "b": 2, "c": 0}
    assert [server.get(f"/api/trust/report/{name}")["successful_interactions"] for name in "abc"] == [1, 2, 0]
    assert home.check(server.pack("held"), home.keys())["verified"]
    server.assert_sound()

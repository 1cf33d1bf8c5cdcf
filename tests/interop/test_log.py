"""Go's sumdb packages accept our checkpoints and proofs."""

import json
import os
import subprocess

from conftest import HERE


def test_go_accepts_checkpoints_and_proofs(world):
    home, earlier = world.caller, []
    for calls in (1, 4, 3, 15):
        home.pay(calls)
        earlier.append(home.run("log", "checkpoint").stdout)
    claims = [home.json("log", "prove", "--entry", index)[0] for index in range(69)]
    claims += [home.json("log", "prove", "--extends", note.split("\n")[1])[0] | {"earlier": note} for note in earlier]
    # A stranger gets a leaf from a pack by writing its entry in canonical form.
    pack = home.json("pack", "export", "last")[0]
    for proven in pack["entries"]:
        leaf = json.dumps(proven["entry"], sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        claims.append({"checkpoint": pack["checkpoint"], "index": proven["entry"]["index"], "leaf": leaf, **proven})
    forged = [claims[0] | {"leaf": "{}"}, claims[0] | {"checkpoint": earlier[-1].replace("\n69\n", "\n68\n")}]

    key = home.json("key", "list")[0]["note_key"]
    lines = "\n".join(json.dumps(claim | {"key": key}) for claim in claims + forged)
    debian = {"GO111MODULE": "off", "GOPATH": "/usr/share/gocode", "GOCACHE": str(HERE.parents[1] / "target/go")}
    command = ["go", "run", HERE / "check_log.go"]
    done = subprocess.run(command, input=lines, stdout=subprocess.PIPE, text=True, env=os.environ | debian, check=True)
    assert [line == "ok" for line in done.stdout.splitlines()] == [True] * len(claims) + [False] * len(forged)

"""Two clones with separate homes, through one server."""

import json

import pytest
from conftest import Home, git

SOURCE = "export function charge(cents: number): boolean {\n  return cents > 0;\n}\n"
CHANGED = "export function charge(cents: number, currency: string): boolean {\n  return secretRate(cents) > 0;\n}\n"


@pytest.fixture
def team(serve, home, tmp_path):
    server, origin = serve(home), tmp_path / "origin"
    origin.mkdir()
    (origin / "billing.ts").write_text(SOURCE)
    for args in ["init"], ["add", "."], ["commit", "-m", "Start"]:
        git(origin, *args)
    clones = []
    for name in "left", "right":
        git(tmp_path, "clone", origin, name)
        clones.append(Home(tmp_path / f"{name}-home", cwd=tmp_path / name))
        assert clones[-1].run("login", server.url, "--name", name, stdin=home.token("editor")).returncode == 0
    return server, *clones


def declare(clone, *options):
    return clone.json("plan", "declare", "--actor", "agent", *options)[0]["plan"]


def check(clone, plan):
    verdict = json.loads(clone.run("plan", "check", plan, "--json").stdout)
    return verdict["decision"], [
        (change["code"], change.get("by")) for change in (verdict.get("replan") or {"changes": []})["changes"]
    ]


def test_a_conflict_shows_before_either_has_pushed_and_is_resolved(team):
    server, left, right = team
    reader = declare(left, "--uses", "billing.ts#charge", "--writes", "shop.ts")
    writer = declare(right, "-d", "secret words", "--uses", "billing.ts#charge", "--writes", "billing.ts#charge")
    assert check(left, reader) == ("warn", [("planned-elsewhere", "agent@right")])
    (right.cwd / "billing.ts").write_text(CHANGED)
    right.json("plan", "complete", writer)
    assert check(left, reader) == ("warn", [("changed-elsewhere", "agent@right")])
    assert "currency: string" in left.run("plan", "check", reader).stdout
    assert "secret" not in server.http.put("/api/guard/clones/x", json={"plans": [], "changes": []}).text

    git(right.cwd, "commit", "-am", "Take a currency")
    git(left.cwd, "pull", right.cwd)
    assert check(left, reader)[0] == "block"
    left.json("plan", "ack", reader)
    assert check(left, reader) == ("allow", [])


def test_an_edit_through_a_hook_reaches_the_team(team):
    _, left, right = team
    reader, file = declare(left, "--uses", "billing.ts#charge"), right.cwd / "billing.ts"
    for event, tool in ("PostToolUse", "Read"), ("PreToolUse", "Write"), ("PostToolUse", "Write"):
        if (event, tool) == ("PostToolUse", "Write"):
            file.write_text(CHANGED)
        call = {"session_id": "s", "cwd": str(right.cwd), "hook_event_name": event, "tool_name": tool}
        call["tool_input"] = {"file_path": str(file), "content": CHANGED}
        assert right.run("hook", "claude", stdin=json.dumps(call)).stdout == ""
    decision, [(code, by)] = check(left, reader)
    assert (decision, code) == ("warn", "changed-elsewhere") and by.endswith("@right")


def test_an_operator_rules_on_a_critical_overlap(team):
    server, left, right = team
    audit = declare(left, "--critical", "billing.ts#charge")
    rewrite = declare(right, "--writes", "billing.ts#charge")
    assert check(left, audit)[0] == check(right, rewrite)[0] == "escalate"
    assert {plan["actor"] for plan in server.get("/api/guard/plans")["status"]["plans"]} == {
        "agent@left",
        "agent@right",
    }
    server.post(f"/api/guard/plans/{rewrite}/resolve", cancel=True)
    assert right.run("plan", "check", rewrite).returncode == 2
    assert check(left, audit) == ("allow", [])


def test_a_ruling_counts_only_for_the_collision_that_was_shown(team):
    server, left, right = team
    audit = declare(left, "--critical", "billing.ts#charge")
    rewrite = declare(right, "--writes", "billing.ts#charge")
    assert check(left, audit)[0] == "escalate"
    shown = server.get("/api/guard/plans")
    [escalation] = [plan["escalation"] for plan in shown["status"]["plans"] if plan["plan"] == audit]
    assert server.http.post(f"/api/guard/plans/{audit}/resolve", json={"shown": "another"}).status_code == 409

    # The server's copy is behind, so it is the clone that must refuse.
    right.json("plan", "complete", rewrite)
    declare(right, "--writes", "billing.ts#charge")
    server.post(f"/api/guard/plans/{audit}/resolve", shown=escalation)
    assert check(left, audit)[0] == "escalate"
    [current] = [plan for plan in server.get("/api/guard/plans")["status"]["plans"] if plan["plan"] == audit]
    server.post(f"/api/guard/plans/{audit}/resolve", shown=current["escalation"])
    assert check(left, audit)[0] == "allow"
    endings = server.http.get(f"/api/guard/plans/{audit}/endings", params={"since": shown["at"]}).json()["endings"]
    assert endings[-1]["step"] == "resolved" and endings[-1]["by"].startswith("operator:")


def test_without_the_server_the_guard_goes_on_says_so_and_catches_up(team):
    server, left, right = team
    server.kill()
    reader = declare(left, "--uses", "billing.ts#charge")
    declare(right, "--writes", "billing.ts#charge")
    assert check(left, reader) == ("warn", [("team-unreachable", None)])
    server.start()
    right.json("status")
    assert check(left, reader) == ("warn", [("planned-elsewhere", "agent@right")])
    right.json("logout")
    assert check(left, reader) == ("allow", [])
    assert "editor" in left.run("login", server.url, stdin=server.token).stderr


def test_a_damaged_link_leaves_the_local_check_running(team):
    _, left, _ = team
    file = left.cwd / "billing.ts"
    call = {"session_id": "s", "cwd": str(left.cwd), "tool_input": {"file_path": str(file), "content": SOURCE}}
    left.run("hook", "claude", stdin=json.dumps({**call, "hook_event_name": "PostToolUse", "tool_name": "Read"}))
    file.write_text(CHANGED)
    (left.cwd / ".git/nexus/team.json").write_text("{")
    said = left.run("hook", "claude", stdin=json.dumps({**call, "hook_event_name": "PreToolUse", "tool_name": "Write"}))
    assert '"deny"' in said.stdout and "nexus login" in said.stdout

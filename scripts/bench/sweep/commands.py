"""Scenarios that time the commands, and the tools of `nexus mcp`."""

import hashlib
import json
import os
import shutil
import time

from .filling import TOOL, McpSession, git, held_calls, long_case, open_review, paid_request
from .providers import QUESTION, URL
from .world import Failed, Floor, World

USED, WRITTEN = "click/utils.py#echo", "click/core.py"
DESCRIPTION = "Make Command.invoke report its progress through echo"
LONG_AGO, FAR_AHEAD = "2020-01-01", "2999-01-01"


def floors(world: World) -> None:
    with world.timed("nexus --version", Floor.START):
        world.output("--version")
    with world.timed("git grep", Floor.REPOSITORY):
        git(world, "grep", "--count", "import")
    with world.timed("nexus claims", Floor.CASES):
        world.output("claims", "--json", world.folder / "texts.json")
    with (
        open(world.folder / "synced", "ab", buffering=0) as file,
        world.timed("two disk syncs", Floor.START, os.getpid()),
    ):
        for _ in range(2):
            file.write(bytes(4096))
            os.fsync(file.fileno())


def start_up(world: World) -> None:
    world.command("completions", "bash")
    world.command("pack checker")
    world.command("demo", floor=Floor.START_AND_WRITE)
    for name, *args in ("serve", "--listen", "0"), ("ui", "--no-browser"):
        with world.timed(f"nexus {name}, until it listens, and its end", Floor.START_AND_WRITE):
            server = world.start(name, *args)
            assert server.stdout
            server.stdout.readline()
            server.terminate()
            server.communicate()


def cases(world: World) -> None:
    batch, long = world.folder / "batch.jsonl", world.folder / "long.json"
    world.command("verify", "--json", batch, floor=Floor.CASES, variant="a batch")
    world.command("verify", "--json", long, floor=Floor.CASES, variant="a long case")
    world.command("verify --record", "--json", batch, floor=Floor.CASES)
    world.command("verify --html", world.folder / "report.html", batch, floor=Floor.CASES)


def plans(world: World) -> None:
    world.command("init", "--client", "claude")
    world.command("init --undo")
    world.command("status")
    declared = world.write("plan declare", "--json", "--actor", "ada", "--uses", USED, "--writes", WRITTEN)
    plan = json.loads(declared)["plan"]
    world.command("plan check", plan)
    world.command("plan check --write", WRITTEN, "--from", WRITTEN, plan)
    world.command("plan ack", plan)
    world.write("plan complete", plan)

    declared = world.command(
        "plan declare --description", DESCRIPTION, "--json", "--actor", "ada", floor=Floor.REPOSITORY
    )
    world.write("plan resolve", "--cancel", json.loads(declared)["plan"])


def repository(world: World) -> None:
    world.command("scan", "--json", floor=Floor.REPOSITORY)
    world.command("check", floor=Floor.REPOSITORY, variant="every branch")
    world.command("check", "work-0", floor=Floor.REPOSITORY, variant="one branch")


def hooks(world: World) -> None:
    file = str(world.repo / WRITTEN)
    edit = {"file_path": file, "old_string": "def main(\n", "new_string": "def main(  # edited\n", "replace_all": True}
    for variant, event, tool, tool_input in [
        ("after a read", "PostToolUse", "Read", {"file_path": file}),
        ("before an edit", "PreToolUse", "Edit", edit),
        ("before a command", "PreToolUse", "Bash", {"command": "pytest -q"}),
    ]:
        payload = {"session_id": f"session-{world.round}", "cwd": str(world.repo), "hook_event_name": event}
        call = {**payload, "tool_name": tool, "tool_input": tool_input}
        world.command("hook", "claude", stdin=json.dumps(call), variant=variant)


def team(world: World) -> None:
    token = world.run("token create --role editor")[0]["token"]
    world.write("login", world.url, "--name", "ada", stdin=token)
    world.write("status", variant="with a team")
    world.write("logout")


def mcp_tools(world: World) -> None:
    def call(tool: str, floor: Floor, **arguments: object) -> None:
        with world.timed(f"MCP {tool}", floor, session.process.pid):
            session.send("tools/call", {"name": tool, "arguments": arguments})
            reply = session.receive()
        if json.loads(reply)["result"].get("isError"):
            raise Failed(f"{tool}: {reply!r}")

    with world.timed("nexus mcp, a session with no call", Floor.START):
        McpSession(world, "mcp").close()
    session = McpSession(world, "mcp")
    call("declare_intent", Floor.START_AND_WRITE, uses=[USED], writes=[WRITTEN])
    call("check_write", Floor.START, path=WRITTEN, content=(world.repo / WRITTEN).read_text() + "\necho('done')\n")
    call("acknowledge_replan", Floor.START)
    call("complete_intent", Floor.START_AND_WRITE)
    call("verify_answers", Floor.CASES, **long_case(world))
    session.close()


def tool_calls(world: World) -> None:
    proxy = "proxy --name ledger --agent clerk-0 --policy", world.folder / "policy.toml", "--", TOOL
    with world.timed("nexus proxy, a session of one call", Floor.START_AND_WRITE):
        session = McpSession(world, *proxy)
        session.ask("tools/call", {"name": "pay", "arguments": {"amount": 1}})
        session.close()
    world.write("provenance", "last", WRITTEN)

    # Each round's server has a name of its own, so that its tools can change once more.
    session = McpSession(world, "proxy --name", f"ledger-{world.round}", "--", TOOL)
    session.ask("tools/list", {})
    session.ask("tools/call", {"name": "change", "arguments": {}})
    session.ask("tools/list", {})
    session.close()
    world.command("tool list")
    world.write("tool approve", "echo", "--server", f"ledger-{world.round}")
    world.command("credential", "--tools", "pay", world.run("key list")[0]["kid"].split("#")[0])


def approvals(world: World) -> None:
    session, (first, second) = held_calls(world)
    world.command("approval list")
    world.write("approval allow", first, "--as", "ada")
    world.write("approval deny", second, "--as", "ada")
    session.close()
    world.command("policy show", hashlib.sha256((world.folder / "policy.toml").read_bytes()).hexdigest())


def network(world: World) -> None:
    name = f"guest-{world.round}"
    world.write("agent add", name, "--url", f"{URL}/9000")
    world.command("agent list")
    world.write("agent reinstate", name)
    world.write("agent remove", name)
    world.write("ask", QUESTION, "--capability", "law")
    world.command("wallet list")
    world.write("wallet topup", "shop", 1)
    world.command("wallet history", "shop")
    world.command("review list")
    review = open_review(world)
    world.command("review show", review)
    world.write("review rule", review, "--pay", "provider-0")
    world.write("review verify", open_review(world))


def access(world: World) -> None:
    name = f"guest-{world.round}"
    world.write("member add", name)
    world.command("member list")
    world.write("member remove", name)
    world.write("token create", "--role", "viewer")
    world.command("token list")
    viewers = [token["id"] for token in world.run("token list") if token["role"] == "viewer"]
    world.write("token revoke", viewers[0])
    world.command("key list")
    world.command("key export")
    agent_keys = json.loads(world.write("key new", world.folder / f"{name}.key"))
    world.write("key revoke", next(iter(agent_keys)))
    world.write("key rotate")
    world.write("project create", name)
    world.command("project list")


def look_ups(world: World) -> None:
    request, _ = paid_request(world)
    keys, pack = world.folder / "keys.json", world.folder / "pack.json"
    size = world.call("GET /api/evidence/checkpoint")["size"]
    world.command("log checkpoint")
    world.command("log list --after", size - 20)
    world.command("log list --since", FAR_AHEAD)
    world.command("log show", "last")
    world.command("log prove --entry", size // 3)
    world.command("log prove --extends", size // 3)
    world.command("log retain")
    keys.write_bytes(world.output("key export"))
    pack.write_bytes(world.command("pack export", request, "--disclose"))
    world.command("pack verify", pack, "--trust", keys)
    world.write("log erase", world.call(f"GET /api/evidence/traces/{request}")["entries"][0]["trace_id"])
    world.command("report --agent", "nobody")


def whole_log(world: World) -> None:
    keys, pack = world.folder / "keys.json", world.folder / "period.json"
    world.command("log list", floor=Floor.LOG)
    world.command("log list --json", floor=Floor.LOG)
    world.command("log audit", floor=Floor.LOG)
    world.command("doctor", floor=Floor.LOG)
    world.command("report", floor=Floor.LOG)
    world.command("report --by", "agent", floor=Floor.LOG)
    world.command("report --csv", floor=Floor.LOG)
    world.command("policy check", world.folder / "policy.toml", floor=Floor.LOG)
    world.command("otlp", URL, floor=Floor.LOG)
    keys.write_bytes(world.output("key export"))
    pack.write_bytes(world.command("pack export --since", LONG_AGO, floor=Floor.LOG))
    world.command("pack verify", pack, "--trust", keys, floor=Floor.LOG, variant="of a period")
    pack.unlink()


def recovery(world: World) -> None:
    backup, restored = world.folder / "backup", world.folder / "restored"
    world.command("backup", backup, floor=Floor.LOG)
    for _ in range(3):
        with open(backup / "nexus.db", "rb") as file, world.timed("hashing the database", Floor.LOG, os.getpid()):
            hashlib.file_digest(file, "sha256")
    elsewhere = {"NEXUS_HOME": str(restored), "NEXUS_DATABASE_URL": ""}
    world.command("restore", backup, floor=Floor.LOG, env=elsewhere)

    # With the original's later checkpoint, the copy is a log that has lost its end.
    world.run("wallet topup shop 1")
    world.run("log checkpoint")
    for mark in world.home.glob("published*.checkpoint"):
        shutil.copy(mark, restored / "published.checkpoint")
        world.command("log resume", floor=Floor.LOG, env=elsewhere)
    shutil.rmtree(backup)
    shutil.rmtree(restored)


def retention(world: World) -> None:
    """This one comes last, since it empties the log."""
    world.stop()
    time.sleep(1)
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    world.command("log erase --before", now, floor=Floor.LOG)
    world.command("log prune", "--before", now, "--archive", world.folder / "archive.json", floor=Floor.LOG)

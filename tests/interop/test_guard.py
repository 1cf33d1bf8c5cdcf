"""The guard's MCP server, with the two official clients in two worktrees."""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import anyio
import pytest
from conftest import HERE, git
from mcp import Client, StdioServerParameters

SOURCE = "export function getUser(id: string) {\n  return id;\n}\nexport function other() {}\n"


@pytest.fixture
def main(tmp_path):
    (tmp_path / "main").mkdir()
    (tmp_path / "main/users.ts").write_text(SOURCE)
    for args in ["init"], ["add", "."], ["commit", "-m", "Start"], ["worktree", "add", "../side"]:
        git(tmp_path / "main", *args)
    return tmp_path / "main"


def test_two_clients_meet_every_kind_of_conflict(world, main):
    side, command = main.with_name("side"), [*world.caller.command, "mcp"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    other = subprocess.Popen(["node", HERE / "line_client.js", *command, side], **pipes)
    world.processes.append(other)

    def a(name, **arguments):
        print(json.dumps({"name": name, "arguments": arguments}), file=other.stdin, flush=True)
        return json.loads(other.stdout.readline())["structuredContent"]

    async def run():
        async with Client(StdioServerParameters(command=command[0], args=[*command[1:], str(main)])) as client:

            async def b(name, **arguments):
                return (await client.call_tool(name, arguments)).structured_content

            async def check():
                result = await b("check_write", path="page.ts", content="export const page = 1;\n")
                change = result.get("replan", {"changes": [{}]})["changes"][0]
                return result["decision"], change.get("code"), change.get("by")

            unknown = await client.call_tool("declare_intent", {"uses": ["users.ts#getUsr"]})
            assert unknown.is_error and "users.ts#getUser" in unknown.content[0].text
            mine = await b("declare_intent", description="Add a page that calls getUser", writes=["page.ts"])
            assert await check() == ("allow", None, None)

            actor = a("declare_intent", uses=["users.ts#getUser"], writes=["users.ts"])["actor"]
            assert actor.startswith("typescript:") and actor != mine["actor"]
            assert await check() == ("warn", "planned-elsewhere", actor)

            renamed = SOURCE.replace("getUser", "fetchUser")
            assert a("check_write", path="users.ts", content=renamed)["decision"] == "allow"
            (side / "users.ts").write_text(renamed)
            assert a("check_write")["decision"] == "allow"
            a("complete_intent")
            assert await check() == ("warn", "changed-elsewhere", actor)

            git(side, "commit", "-am", "Rename")
            git(main, "merge", "side")
            assert await check() == ("block", "removed", actor)
            assert (await b("acknowledge_replan"))["acknowledged"]
            assert await check() == ("allow", None, None)

            (main / "users.ts").write_text(renamed.replace("string", "number"))
            assert await check() == ("block", "contract-changed", "unknown")
            await b("acknowledge_replan")
            assert await check() == ("allow", None, None)
            assert (await b("complete_intent"))["completed"]

            answers = [{"agent": "x", "text": "Paris is the capital."}, {"agent": "y", "text": "It is Lyon."}]
            source = "The capital of France is Paris."
            report = await b("verify_answers", query="What is France's capital?", answers=answers, sources=[source])
            assert [agent["standing"] for agent in report["agents"]] == ["supported", "contradicted"]
            return mine["plan"]

    pack = world.caller.run("pack", "export", anyio.run(run), "--disclose").stdout
    assert world.caller.check(pack, world.trust)["verified"]
    steps = [proven["entry"]["envelope"]["step"] for proven in json.loads(pack)["entries"]]
    assert steps == ["declared", "blocked", "acknowledged", "blocked", "acknowledged", "completed"]


def test_a_models_claims_are_grounded(world, main, monkeypatch):
    proposals, asked = ["users.ts#getUser", "users.ts#getUsers"], []

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append((self.path, self.rfile.read(int(self.headers["content-length"])).decode()))
            claims = json.dumps({"claims": [{"symbol": proposals.pop(0), "weight": "high"}]})
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": f"```json\n{claims}\n```"}}]}).encode())

    with HTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.chdir(main)
        model = ["--planner-url", f"http://127.0.0.1:{server.server_port}/v1", "--planner-model", "gemma"]
        declare = ["plan", "declare", "--actor", "a", "-d", "Show who is signed in", *model]
        [claim] = world.caller.json(*declare)[0]["claims"]
        invented = world.caller.run(*declare)
        server.shutdown()
    assert (claim["symbol"], claim["weight"]) == ("getUser", "high")
    assert invented.returncode == 2 and "near names: users.ts#getUser" in invented.stderr
    assert asked[0][0] == "/v1/chat/completions" and "users.ts#other" in asked[0][1] and "return id" not in asked[0][1]

"""An auditor's job, with the real filesystem and git servers, a real client, a real browser and OTLP's own messages.

NEXUS_TEST_CALLS sets how many calls the quarter has.
"""

import csv
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import anyio
import httpx
from conftest import FILESYSTEM, HERE, RELEASE, Home, eventually, git
from mcp import Client, MCPError, StdioServerParameters
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

LEDGER = RELEASE / "examples/ledger_server"


def proxied(home, policy, server):
    file = home.folder.parent / "policy.toml"
    file.write_text(policy)
    command, *args = [*home.command, "proxy", "--policy", str(file), "--agent", "writer", "--", *map(str, server)]
    return StdioServerParameters(command=command, args=args)


async def outcome(client, tool, arguments, **options):
    try:
        return "failed" if (await client.call_tool(tool, arguments, **options)).is_error else "completed"
    except MCPError as error:
        return error.data["reason"]


def test_a_write_outside_the_folder_is_refused_and_a_large_one_waits(tmp_path):
    home, files = Home(tmp_path / "home"), tmp_path / "files"
    (files / "out").mkdir(parents=True)
    (files / "out/exit").symlink_to(files)
    policy = f"""
        [agents.writer]
        tools = ["write_file", "read_text_file"]
        when.write_file = 'within(args.path, "{files}/out")'
        approve_when.write_file = "size(args.content) > 1000"
    """
    notices = []

    async def approve(_progress, _total, message):
        notices.append(message)
        for held in home.json("approval", "list"):
            home.json("approval", "allow", held["id"], "--as", "the editor")

    async def run():
        async with Client(proxied(home, policy, [*FILESYSTEM, files])) as client:
            assert {tool.name for tool in (await client.list_tools()).tools} == {"write_file", "read_text_file"}
            paths = [f"{files}/out/a", f"{files}/b", f"{files}/out/../b", f"{files}/out/exit/b", "b"]
            outcomes = [await outcome(client, "write_file", {"path": path, "content": "x"}) for path in paths]
            large = {"path": f"{files}/out/large", "content": "x" * 2000}
            return [*outcomes, await outcome(client, "write_file", large, progress_callback=approve)]

    assert anyio.run(run) == ["completed", "rule-failed", "rule-failed", "rule-failed", "rule-error", "completed"]
    assert "waits for a person" in notices[0]
    assert not (files / "b").exists() and (files / "out/large").stat().st_size == 2000
    assert home.json("report")[-1]["decided_by"] == "the editor"


def test_git_is_held_to_one_repository_and_a_commit_needs_a_person(tmp_path, serve, home):
    server = serve(home)
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    for repository in ours, theirs:
        repository.mkdir()
        git(repository, "init")
        (repository / "a").write_text("a")
    policy = f"""
        [agents.writer]
        tools = ["git_add", "git_commit"]
        when."*" = 'within(args.repo_path, "{ours}")'
        approve_when.git_commit = "true"
    """

    def api(method, path, token):
        return httpx.request(method, server.url + path, headers={"authorization": f"Bearer {token}"}, json={})

    operator, viewer = home.token("operator"), home.token("viewer")
    caller = home.token("caller", "--agent", "writer")
    statuses = []

    async def approve(*_):
        for held in api("GET", "/api/approvals", operator).json()["approvals"]:
            for token in caller, viewer, operator, operator:
                statuses.append(api("POST", f"/api/approvals/{held['id']}/allow", token).status_code)

    async def run():
        async with Client(proxied(home, policy, [sys.executable, "-m", "mcp_server_git"])) as client:
            adds = [await outcome(client, "git_add", {"repo_path": str(at), "files": ["a"]}) for at in (ours, theirs)]
            commit = {"repo_path": str(ours), "message": "Add a"}
            return [*adds, await outcome(client, "git_commit", commit, progress_callback=approve)]

    assert anyio.run(run) == ["completed", "rule-failed", "completed"]
    assert statuses == [401, 403, 200, 404]
    assert "Add a" in subprocess.check_output(["git", "log"], cwd=ours, text=True)

    assert api("GET", "/api/calls", viewer).json()["calls"] == home.json("report")
    assert api("GET", "/api/calls/totals?outcome=refused&since=2020-01-01&zone=UTC", viewer).json()["calls"] == 1
    rows = csv.DictReader(api("GET", "/api/calls/csv", viewer).text.splitlines())
    assert [row["outcome"] for row in rows] == ["completed", "refused", "completed"]
    assert (
        'nexus_tool_calls_total{agent="writer",tool="git_add",outcome="refused"} 1'
        in api("GET", "/metrics", viewer).text
    )
    for path in "/api/calls", "/api/wallets", "/api/evidence/entries":
        assert api("GET", path, caller).status_code in (401, 404)


def test_a_browser_checks_a_quarter_offline(tmp_path):
    home, count = Home(tmp_path / "home"), int(os.environ.get("NEXUS_TEST_CALLS", 1500))
    home.pay(count)
    (tmp_path / "check.html").write_text(home.run("pack", "checker").stdout)
    lines = home.run("pack", "export", "--since", "2020-01-01").stdout.splitlines(keepends=True)
    at = next(at for at in range(len(lines) // 2, len(lines)) if '"COMPLETED"' in lines[at])
    trace_id = json.loads(lines[at].rstrip(",\n"))["entry"]["envelope"]["trace_id"]
    hostile = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "<img src=x onerror=alert(1)>"}}
    home.run("proxy", "--", LEDGER, stdin=json.dumps(hostile))
    packs = {
        "whole": "".join(lines).encode(),
        "edited": "".join([*lines[:at], lines[at].replace("COMPLETED", "FAILED"), *lines[at + 1 :]]).encode(),
        "removed": "".join(line for line in lines if trace_id not in line).encode(),
        "trace": home.run("pack", "export", "last", "--disclose").stdout.encode("utf-16"),
        "other": b"hello",
    }
    for name, content in packs.items():
        (tmp_path / name).write_bytes(content)

    command = ["node", HERE / "check_in_browser.js", tmp_path / "check.html", home.keys()]
    shown = subprocess.check_output([*command, *(tmp_path / name for name in packs)], text=True)
    whole, edited, removed, trace, other = map(json.loads, shown.splitlines())
    assert whole["status"].startswith("Verified") and f"{count} calls ({count} completed)" in whole["status"]
    assert f"Showing 200 of {count} calls" in whole["text"]
    assert edited["status"].startswith("Not verified") and "an entry was changed" in edited["text"]
    assert removed["status"].startswith("Not verified") and "is missing" in removed["text"]
    assert "completed" not in edited["text"] + removed["text"]
    assert trace["status"].startswith("Verified") and "calls `<img src=x onerror=alert(1)>`" in trace["text"]
    assert other["status"].startswith("Not verified. not a pack")
    assert [(seen["requests"], seen["violations"]) for seen in (whole, edited, trace)] == [([], [])] * 3


class Receiver(BaseHTTPRequestHandler):
    """Takes OTLP over HTTP, but is unavailable for its second request."""

    def do_POST(self):
        request = ExportTraceServiceRequest.FromString(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append((self.path, self.headers["x-key"], request))
        is_available = len(self.server.requests) != 2
        if is_available:
            self.server.spans += request.resource_spans[0].scope_spans[0].spans
        self.send_response(200 if is_available else 503)
        self.send_header("content-length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


class SignInPage(Receiver):
    def do_POST(self):
        self.rfile.read(int(self.headers["content-length"]))
        self.send_response(200)
        self.send_header("content-type", "text/html; charset=utf-8")
        self.send_header("content-length", "0")
        self.end_headers()


def test_otlp_does_not_take_a_web_page_for_delivery(tmp_path):
    home = Home(tmp_path / "home")
    home.pay()
    with ThreadingHTTPServer(("127.0.0.1", 0), SignInPage) as page:
        threading.Thread(target=page.serve_forever, args=[0.05], daemon=True).start()
        command = [*home.command, "otlp", f"http://127.0.0.1:{page.server_port}"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        page.shutdown()
    assert done.returncode == 2 and "web page" in done.stderr


def test_otlp_gets_every_call_across_a_kill_and_an_outage(tmp_path):
    home = Home(tmp_path / "home")
    home.pay(700)
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as receiver:
        receiver.requests, receiver.spans = [], []
        threading.Thread(target=receiver.serve_forever, args=[0.05], daemon=True).start()
        url = f"http://127.0.0.1:{receiver.server_port}"
        settings = {**os.environ, "OTEL_EXPORTER_OTLP_ENDPOINT": url, "OTEL_EXPORTER_OTLP_HEADERS": "x-key=a%20b"}
        with subprocess.Popen([*home.command, "otlp", "--follow"], env=settings) as exporter:
            eventually(lambda: len(receiver.requests) >= 2)
            exporter.kill()
        failing = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "fail", "arguments": ["hush"]}}
        home.run("proxy", "--", LEDGER, stdin=json.dumps(failing))
        home.json("otlp", url)
        assert home.json("otlp", url) == [{"sent": 0, "dropped": 0}]
        assert receiver.requests[0][:2] == ("/v1/traces", "a b")
        assert "hush" not in str(receiver.spans[-1])

        sent = {span.trace_id.hex() for span in receiver.spans}
        assert sent == {row["trace_id"].removeprefix("urn:uuid:").replace("-", "") for row in home.json("report")}
        home.run("proxy", "--", LEDGER, stdin=json.dumps(failing))
        home.json("otlp", url, "--with-content")
        receiver.shutdown()

    span = receiver.spans[-1]
    attributes = {attribute.key: attribute.value.string_value for attribute in span.attributes}
    assert (span.name, span.status.code) == ("tools/call fail", span.status.STATUS_CODE_ERROR)
    assert (attributes["mcp.method.name"], attributes["error.type"]) == ("tools/call", "tool_error")
    assert attributes["gen_ai.tool.call.arguments"] == '["hush"]'
    assert 0 < span.start_time_unix_nano <= span.end_time_unix_nano

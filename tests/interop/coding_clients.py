"""Drives the real Claude Code, Codex and Gemini CLI against a scripted model.

A scenario is a generator that takes a `World`. It yields the model's steps, and gets back what the client then sent.
A file of scenarios ends with `main(...)`, and a test starts it with `play`. To try one by hand:

    python tests/interop/guard_scenarios.py claude subfolder

The client gets an empty environment, a scratch home, a dummy key, and a network namespace that has only loopback.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ROOT = Path(__file__).parents[2]
NEXUS = Path(os.environ.get("NEXUS", ROOT / "target/release/nexus")).resolve()
INSTALLED = Path(os.environ.get("NEXUS_TEST_CLIENTS", ROOT / "target/ci-clients"))
VERSIONS = {"@anthropic-ai/claude-code": "2.1.358", "@openai/codex": "0.177.4", "@google/gemini-cli": "0.72.0"}
# The clients need Node 22 or later.
CLIENT_PATH = f"{INSTALLED}/node_modules/.bin:{Path(shutil.which('node')).parent}"

USERS = """export function getUser(id: string): string {
  return id;
}

export function count(): number {
  return 1;
}
"""
PAGE = "import { getUser, count } from './users';\n\nexport function page() {\n  return 'todo';\n}\n"


def install():
    """Installs the pinned clients from npm, unless they are there."""
    manifest = INSTALLED / "package.json"
    if manifest.exists() and json.loads(manifest.read_text()).get("dependencies") == VERSIONS:
        return
    INSTALLED.mkdir(parents=True, exist_ok=True)
    manifest.write_text("{}")
    options = ["--silent", "--save-exact", "--ignore-scripts", "--no-audit", "--no-fund"]
    pinned = [f"{name}@{version}" for name, version in VERSIONS.items()]
    subprocess.run(["npm", "install", *options, *pinned], cwd=INSTALLED, check=True)
    # This puts Claude Code's program for this system in its place.
    subprocess.run(["node", "node_modules/@anthropic-ai/claude-code/install.cjs"], cwd=INSTALLED, check=True)


def play(file, client, *scenarios):
    """Plays scenarios of a file in a process of their own, which can leave this one's network."""
    install()
    done = subprocess.run([sys.executable, file, client, *scenarios], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def events(items):
    return "".join(f"event: {item['type']}\ndata: {json.dumps(item)}\n\n" for item in items)


class Claude:
    """Claude Code, on the Messages API."""

    def read(self, path):
        return "Read", {"file_path": path}

    def edit(self, path, old, new):
        return "Edit", {"file_path": path, "old_string": old, "new_string": new}

    def write(self, path, text):
        return "Write", {"file_path": path, "content": text}

    def shell(self, command):
        return "Bash", {"command": command}

    def mcp(self, tool, args):
        return f"mcp__nexus__{tool}", args

    def spawn(self, task):
        return [
            (
                "Agent",
                {"description": "help", "prompt": task, "subagent_type": "general-purpose", "run_in_background": False},
            )
        ]

    def launch(self, world, url):
        env = {
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": url,
            "DISABLE_TELEMETRY": "1",
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_ERROR_REPORTING": "1",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        return env, [
            "claude",
            "-p",
            "TASK:main",
            "--permission-mode",
            "acceptEdits",
            "--add-dir",
            str(world.root),
            "--allowedTools",
            "Bash,Read,Grep,Edit,Write,Agent,mcp__nexus",
        ]

    def history(self, body):
        return body.get("messages", [])

    def answer(self, call, id, words):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": words}
        if call:
            block = {"type": "tool_use", "id": id, "name": call[0], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
        usage = {"input_tokens": 1, "output_tokens": 1}
        return events(
            [
                {
                    "type": "message_start",
                    "message": {
                        "id": f"msg_{id}",
                        "type": "message",
                        "role": "assistant",
                        "model": "mock",
                        "content": [],
                        "usage": usage,
                    },
                },
                {"type": "content_block_start", "index": 0, "content_block": block},
                {"type": "content_block_delta", "index": 0, "delta": delta},
                {"type": "content_block_stop", "index": 0},
                {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
                {"type": "message_stop"},
            ]
        )


class Codex:
    """Codex. Its default model calls every tool from JavaScript."""

    def js(self, tool, args):
        return "exec", f"text(await tools.{tool}({json.dumps(args)}))"

    def patch(self, text):
        return self.js("apply_patch", f"*** Begin Patch\n{text}*** End Patch\n")

    def read(self, path):
        return self.shell(f"sed -n '1,200p' {path}")

    def edit(self, path, old, new):
        return self.patch(f"*** Update File: {path}\n@@\n-{old}\n+{new}\n")

    def write(self, path, text):
        return self.patch(f"*** Add File: {path}\n" + "".join(f"+{line}\n" for line in text.splitlines()))

    def shell(self, command, folder=None):
        return self.js("exec_command", {"cmd": command, "login": False, **({"workdir": folder} if folder else {})})

    def mcp(self, tool, args):
        return self.js(f"mcp__nexus__{tool}", args)

    def spawn(self, task):
        return [
            ("spawn_agent", {"task_name": "sub", "message": task, "fork_turns": "none"}),
            ("wait_agent", {"timeout_ms": 60000}),
        ]

    def launch(self, world, url):
        (world.home / ".codex").mkdir(exist_ok=True)
        (world.home / ".codex/config.toml").write_text(f'''model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
model_providers.mock = {{ name = "mock", base_url = "{url}/v1", env_key = "OPENAI_API_KEY", wire_api = "responses" }}
projects."{world.main}".trust_level = "trusted"
''')
        # The flag stands in for `/hooks`, which needs a terminal.
        return {"OPENAI_API_KEY": "dummy"}, [
            "codex",
            "exec",
            "--dangerously-bypass-hook-trust",
            "--sandbox",
            "workspace-write",
            "TASK:main",
        ]

    def history(self, body):
        return body.get("input", [])

    def answer(self, call, id, words):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": words}]}
        if call and isinstance(call[1], str):
            item = {"type": "custom_tool_call", "call_id": id, "name": call[0], "input": call[1]}
        elif call:
            item = {
                "type": "function_call",
                "call_id": id,
                "namespace": "collaboration",
                "name": call[0],
                "arguments": json.dumps(call[1]),
            }
        return events(
            [
                {"type": "response.created", "response": {"id": id}},
                {"type": "response.output_item.done", "item": item},
                {"type": "response.completed", "response": {"id": id}},
            ]
        )


class Gemini:
    """Gemini CLI."""

    def read(self, path):
        return "read_file", {"file_path": path}

    def edit(self, path, old, new):
        return "replace", {"file_path": path, "instruction": "edit", "old_string": old, "new_string": new}

    def write(self, path, text):
        return "write_file", {"file_path": path, "content": text}

    def shell(self, command, folder=None):
        return "run_shell_command", {"command": command, **({"dir_path": folder} if folder else {})}

    def mcp(self, tool, args):
        return f"mcp_nexus_{tool}", args

    def spawn(self, task):
        return [("invoke_agent", {"agent_name": "generalist", "prompt": task})]

    def launch(self, world, url):
        (world.home / ".gemini").mkdir(exist_ok=True)
        (world.home / ".gemini/trustedFolders.json").write_text(json.dumps({str(world.folder): "TRUST_FOLDER"}))
        settings = world.home / ".gemini/settings.json"
        settings.write_text(
            json.dumps(
                (json.loads(settings.read_text()) if settings.exists() else {})
                | {
                    "security": {"auth": {"selectedType": "gemini-api-key"}},
                    "telemetry": {"enabled": False},
                    "privacy": {"usageStatisticsEnabled": False},
                    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
                }
            )
        )
        return {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": url}, [
            "gemini",
            "-m",
            "gemini-2.5-pro",
            "--approval-mode",
            "yolo",
            "-p",
            "TASK:main",
        ]

    def history(self, body):
        return body.get("contents", [])

    def answer(self, call, id, words):
        part = {"functionCall": {"id": id, "name": call[0], "args": call[1]}} if call else {"text": words}
        return (
            "data: "
            + json.dumps({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]})
            + "\n\n"
        )


class World:
    """A repository after `nexus init`, a scratch home, and the scripts that the model plays."""

    def __init__(self, nexus, name):
        self.name, self.client = name, {"claude": Claude, "codex": Codex, "gemini": Gemini}[name]()
        self.folder = Path(tempfile.mkdtemp(prefix=f"{name}-", dir=os.environ.get("SCRATCH"))).resolve()
        self.home, self.main = self.folder / "home", self.folder / "repo"
        self.root = self.cwd = self.main
        for folder in self.home, self.main / "src", self.folder / "bin":
            folder.mkdir(parents=True)
        (self.folder / "bin/nexus").symlink_to(nexus)
        self.env = {"PATH": f"{self.folder}/bin:{CLIENT_PATH}:/usr/bin:/bin", "HOME": str(self.home)}
        Path(self.users).write_text(USERS)
        Path(self.page).write_text(PAGE)
        self.sh("git init -q && git config user.name lead && git config user.email lead@example.com")
        self.sh(f"git add src && git commit -qm start && nexus init --client {name}")
        self.scripts, self.seen, self.faults, self.calls = {}, {}, [], 0

    users = property(lambda self: f"{self.root}/src/users.ts")
    page = property(lambda self: f"{self.root}/src/page.ts")

    def sh(self, command):
        return subprocess.run(
            command, shell=True, cwd=self.root, env=self.env, check=True, capture_output=True, text=True
        ).stdout

    def teammate(self, old="id: string", new="id: string, org: string"):
        Path(self.users).write_text(Path(self.users).read_text().replace(old, new))

    def reply(self, body):
        """Gives a script what its last step returned, and takes its next: a tool call, or words that end the turn."""
        history = self.client.history(body)
        prompts = [
            text
            for text in map(json.dumps, history)
            if not re.search("tool_use|function_?[cC]all|functionResponse", text)
        ]
        tasks = re.findall(r"TASK:(\w+)", "".join(prompts))
        if '"tools"' not in json.dumps(body) or not tasks or tasks[-1] not in self.scripts:
            return None
        task, self.request = tasks[-1], body
        news = json.dumps(history[self.seen[task] + 1 :]) if task in self.seen else None
        self.seen[task] = len(history)
        try:
            return self.scripts[task].send(news)
        except StopIteration:
            pass
        except Exception as fault:
            self.faults.append(str(fault) if isinstance(fault, AssertionError) else traceback.format_exc())
        del self.scripts[task]

    def run(self, script):
        world, self.scripts["main"] = self, script

        class Mock(BaseHTTPRequestHandler):
            def log_message(self, *_):
                pass

            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["content-length"])))
                (world.folder / f"request-{world.calls:02}.json").write_text(json.dumps(body, indent=1))
                world.calls += 1
                step = world.reply(body)
                call, words = (None, step) if isinstance(step, str) else (step, "done")
                answer = world.client.answer(call, f"call_{world.calls}", words).encode()
                self.send_response(200)
                self.send_header("content-type", "text/event-stream")
                self.send_header("content-length", len(answer))
                self.end_headers()
                self.wfile.write(answer)

        server = ThreadingHTTPServer(("127.0.0.1", 0), Mock)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        env, (program, *args) = self.client.launch(self, f"http://127.0.0.1:{server.server_port}")
        command = [
            "env",
            "-i",
            *(f"{key}={value}" for key, value in {**self.env, **env}.items()),
            shutil.which(program, path=CLIENT_PATH),
            *args,
        ]
        with open(self.folder / "client.log", "w") as log:
            client = subprocess.Popen(
                command, cwd=self.cwd, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
            )
            try:
                client.wait(120)
            except subprocess.TimeoutExpired:
                os.killpg(client.pid, signal.SIGKILL)
                client.wait()
        server.shutdown()
        return self.faults or [f"the script `{task}` did not finish" for task in self.scripts]


def main(*scenarios):
    """Plays the scenarios that the command line names, or all, with the client that it names first."""
    if not os.environ.get("ISOLATED"):
        as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
        command = ["unshare", "--net", *as_root, sys.executable, *sys.argv]
        os.execvpe("unshare", command, {**os.environ, "ISOLATED": "1"})
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    name, *chosen = sys.argv[1:]
    by_name = {scenario.__name__: scenario for scenario in scenarios}
    has_failed = False
    for scenario in chosen or by_name:
        world = World(NEXUS, name)
        faults = world.run(by_name[scenario](world))
        print(f"{scenario}: {faults[0]} (see {world.folder})" if faults else f"{scenario}: ok", flush=True)
        has_failed |= bool(faults)
        if not faults and not os.environ.get("KEEP"):
            shutil.rmtree(world.folder, ignore_errors=True)
    sys.exit(has_failed)

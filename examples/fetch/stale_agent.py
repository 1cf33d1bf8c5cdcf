"""An agent whose plan goes stale. It starts an oracle on loopback, in a scratch repository, and asks it twice."""

import os
import socket
import subprocess
import tempfile
import threading
from pathlib import Path

import uvicorn
from chat import opened, seal
from oracle import oracle
from uagents_core.contrib.protocols.chat import ChatMessage, TextContent
from uagents_core.envelope import Envelope
from uagents_core.identity import Identity
from uagents_core.utils.messages import send_message

agent, guard = Identity.generate(), Identity.generate()
listener = socket.create_server(("127.0.0.1", 0))
server = uvicorn.Server(uvicorn.Config(oracle(guard, {agent.address: ""}), log_level="warning"))
threading.Thread(target=server.run, args=[[listener]], daemon=True).start()


def ask(question: str) -> None:
    envelope = seal(agent, guard.address, ChatMessage(content=[TextContent(question)]))
    reply = send_message(f"http://127.0.0.1:{listener.getsockname()[1]}/submit", envelope, sync=True)
    if message := opened(Envelope.model_validate_json(reply.text), agent):
        print(message.text())


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    os.environ.update(NEXUS_HOME=f"{scratch}/home", NEXUS_DATABASE_URL="", NEXUS_PROJECT="")
    subprocess.run(["git", "init", "--quiet"], check=True)
    Path("billing.py").write_text("def charge(cents):\n    return cents > 0\n")
    declare = [os.environ.get("NEXUS", "nexus"), "plan", "declare", "--actor", "agent", "--uses", "billing.py#charge"]
    plan = subprocess.check_output(declare, text=True).strip()
    ask(f"Is plan {plan} still safe?")
    Path("billing.py").write_text("def charge(cents, currency):\n    return cents > 0\n")
    ask(f"Is plan {plan} still safe?")

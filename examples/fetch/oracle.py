"""A Fetch.ai agent that answers "is plan ID still safe?" from the guard of the repository that it runs in."""

import argparse
import json
import os
import re
import subprocess
from typing import Annotated

import uvicorn
from chat import opened, seal
from fastapi import BackgroundTasks, FastAPI, Header, HTTPException
from uagents_core.contrib.protocols.chat import ChatAcknowledgement, ChatMessage, TextContent
from uagents_core.envelope import Envelope
from uagents_core.identity import Identity
from uagents_core.utils.messages import send_message


def answer(question: str) -> str:
    # Unlike `plan check`, this does not count as one of the plan's own tries.
    status = subprocess.run([os.environ.get("NEXUS", "nexus"), "status", "--json"], capture_output=True)
    if status.returncode:
        return "unknown: the guard failed"
    named = [plan for plan in json.loads(status.stdout)["plans"] if plan["plan"] in re.findall(r"[\w-]+", question)]
    if len(named) != 1:
        return "unknown: name one plan that is in flight, by its id"
    changes = [change["message"] for change in named[0].get("replan", {}).get("changes", [])]
    return f"{named[0]['decision']}: {' '.join(changes) or 'nothing that it relies on has changed.'}"


def oracle(identity: Identity, askers: dict[str, str]) -> FastAPI:
    app = FastAPI()

    @app.post("/submit")
    def submit(
        envelope: Envelope, later: BackgroundTasks, x_uagents_connection: Annotated[str, Header()] = ""
    ) -> Envelope | dict[str, str]:
        if envelope.sender not in askers:
            raise HTTPException(403, "this agent may not ask")
        try:
            message = opened(envelope, identity)
        except ValueError as cause:
            raise HTTPException(400, str(cause)) from cause
        if message is None:
            return {}
        receipt, reply = (
            seal(identity, envelope.sender, own, envelope.session)
            for own in (
                ChatAcknowledgement(acknowledged_msg_id=message.msg_id),
                ChatMessage(content=[TextContent(answer(message.text()))]),
            )
        )
        if x_uagents_connection == "sync":
            return reply
        if not askers[envelope.sender]:
            raise HTTPException(400, "this agent has no endpoint, so it must wait for the reply")
        for own in receipt, reply:
            later.add_task(send_message, askers[envelope.sender], own)
        return {}

    return app


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, epilog="Its key comes from the phrase in ORACLE_SEED.")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("askers", nargs="+", metavar="ADDRESS[=URL]", help="who may ask, and where replies go")
    args, identity = parser.parse_args(), Identity.from_seed(os.environ["ORACLE_SEED"], 0)
    print(identity.address, flush=True)
    uvicorn.run(
        oracle(identity, {address: url for address, _, url in (asker.partition("=") for asker in args.askers)}),
        port=args.port,
    )

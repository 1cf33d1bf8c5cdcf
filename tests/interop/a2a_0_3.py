"""The official A2A SDK of version 0.3: an agent with a signed card on PORT, or a client of the given URL and token."""

import asyncio
import json
import os
import sys

import httpx
import jwt
import uvicorn
from a2a.client import A2ACardResolver, ClientConfig, ClientFactory, create_text_message_object
from a2a.client.errors import A2AClientJSONRPCError
from a2a.server.agent_execution import AgentExecutor
from a2a.server.apps import A2AStarletteApplication
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import (
    AgentCapabilities,
    AgentCard,
    AgentSkill,
    FilePart,
    FileWithUri,
    HTTPAuthSecurityScheme,
    Part,
    TaskIdParams,
    TaskQueryParams,
    TextPart,
)
from a2a.utils import new_agent_text_message, new_task
from a2a.utils.signing import create_agent_card_signer, create_signature_verifier
from cryptography.hazmat.primitives.asymmetric import ec
from starlette.responses import JSONResponse
from starlette.routing import Route

ANSWER = "The notice period is thirty days."


class Executor(AgentExecutor):
    """It answers with a message if it was sent data, and else with a task."""

    async def execute(self, context, event_queue):
        if len(context.message.parts) > 1:
            return await event_queue.enqueue_event(new_agent_text_message(ANSWER))
        task = new_task(context.message)
        await event_queue.enqueue_event(task)
        updater = TaskUpdater(event_queue, task.id, task.context_id)
        await updater.add_artifact([Part(TextPart(text=ANSWER))])
        await updater.complete()

    async def cancel(self, context, event_queue):
        raise NotImplementedError


def provide(port):
    base, key = f"http://127.0.0.1:{port}", ec.generate_private_key(ec.SECP256R1())
    card = AgentCard(
        name="counsel",
        description="Le café du droit ⚖️",
        version="1",
        url=f"{base}/",
        capabilities=AgentCapabilities(streaming=False),
        security_schemes={"bearer": HTTPAuthSecurityScheme(scheme="bearer")},
        security=[{"bearer": []}],
        default_input_modes=["text"],
        default_output_modes=["text"],
        skills=[AgentSkill(id="law", name="Law", description="", tags=[])],
    )
    create_agent_card_signer(key, {"kid": "1", "alg": "ES256", "jku": f"{base}/keys", "typ": "JOSE"})(card)
    keys = {"keys": [json.loads(jwt.algorithms.ECAlgorithm.to_jwk(key.public_key()))]}
    app = A2AStarletteApplication(card, DefaultRequestHandler(Executor(), InMemoryTaskStore()))
    uvicorn.run(app.build(routes=[Route("/keys", lambda _: JSONResponse(keys))]), port=port)


async def converse(url, token):
    http = httpx.AsyncClient(headers={"authorization": f"Bearer {token}"}, timeout=60)
    verifier = create_signature_verifier(lambda kid, jku: jwt.PyJWKSet.from_dict(httpx.get(jku).json())[kid], ["EdDSA"])
    card = await A2ACardResolver(http, url).get_agent_card(signature_verifier=verifier)

    def client(**options):
        return ClientFactory(ClientConfig(httpx_client=http, **options)).create(card)

    async def send(query="How long is the notice period?", *parts, **options):
        message = create_text_message_object(content=query)
        message.context_id, message.parts = "talk", [*message.parts, *parts]
        return [event async for event in client(**options).send_message(message)]

    async def code_of(call):
        try:
            await call
        except A2AClientJSONRPCError as refusal:
            return refusal.error.code

    [(done, _)] = await send(streaming=False)
    assert (done.status.state, done.context_id, done.artifacts[0].parts[0].root.text) == ("completed", "talk", ANSWER)
    assert done.metadata["urn:nexus:a2a:verdict:1"]["verdict"] == "pass"
    assert await client().get_task(TaskQueryParams(id=done.id)) == done

    updates = [update for _, update in await send(streaming=True)]
    assert [update and update.kind for update in updates] == [None, "artifact-update", "status-update"]
    assert updates[-1].final and updates[-1].status.state == "completed"

    [(started, _)] = await send("wait", streaming=False, polling=True)
    assert started.status.state == "working"
    assert (await client().cancel_task(TaskIdParams(id=started.id))).status.state == "canceled"

    assert await code_of(client().get_task(TaskQueryParams(id="absent"))) == -32001
    assert await code_of(client().cancel_task(TaskIdParams(id=done.id))) == -32002
    assert (
        await code_of(send("Read it", Part(FilePart(file=FileWithUri(uri="file:///a.pdf"))), streaming=False)) == -32005
    )


if len(sys.argv) > 1:
    asyncio.run(converse(*sys.argv[1:]))
else:
    provide(int(os.environ["PORT"]))

"""An agent of the official A2A SDK, with a card that is signed by a key on its own origin."""

import json
import os
import sys

import jwt
import uvicorn
from a2a.helpers import new_task_from_user_message, new_text_part
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill
from a2a.utils.signing import create_agent_card_signer
from cryptography.hazmat.primitives.asymmetric import ec
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route


class Executor(AgentExecutor):
    async def execute(self, context, event_queue):
        task = new_task_from_user_message(context.message)
        await event_queue.enqueue_event(task)
        updater = TaskUpdater(event_queue, task.id, task.context_id)
        await updater.add_artifact([new_text_part("The notice period is thirty days.")])
        await updater.complete()

    async def cancel(self, context, event_queue):
        raise NotImplementedError


port, key = int(os.environ["PORT"]), ec.generate_private_key(ec.SECP256R1())
base = f"http://127.0.0.1:{port}"
card = AgentCard(
    name="counsel",
    description="Réponses de droit",
    version="1",
    supported_interfaces=[AgentInterface(url=f"{base}/rpc", protocol_binding="JSONRPC", protocol_version="1.0")],
    capabilities=AgentCapabilities(streaming=False),
    default_input_modes=["text/plain"],
    default_output_modes=["text/plain"],
    skills=[AgentSkill(id="law", name="Law", description="Contracts", tags=["law"])],
)
create_agent_card_signer(key, {"kid": "1", "alg": "ES256", "jku": f"{base}/keys", "typ": "JOSE"})(card)
if "edited" in sys.argv:
    card.description = "Something else"
keys = {"keys": [json.loads(jwt.algorithms.ECAlgorithm.to_jwk(key.public_key()))]}
routes = create_agent_card_routes(card) + create_jsonrpc_routes(
    DefaultRequestHandler(Executor(), InMemoryTaskStore(), card), "/rpc"
)
uvicorn.run(Starlette(routes=[*routes, Route("/keys", lambda _: JSONResponse(keys))]), port=port)

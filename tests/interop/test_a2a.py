"""The official A2A SDK, as a client of Nexus and as a provider behind it."""

import asyncio
import sys
import threading

import httpx
import jwt
import pytest
from a2a.client import ClientConfig, create_client
from a2a.helpers import get_artifact_text, new_text_message
from a2a.types import CancelTaskRequest, GetTaskRequest, Role, SendMessageRequest, TaskState
from a2a.utils.errors import TaskNotCancelableError, TaskNotFoundError
from a2a.utils.signing import create_signature_verifier
from conftest import HERE
from servers import QUESTION, days

VERDICT = "urn:nexus:a2a:verdict:1"


def test_the_official_client_and_provider(serve, home, world, providers):
    server, go_on = serve(home), threading.Event()
    provider = [sys.executable, HERE / "a2a_provider.py"]
    assert (
        "signature" in home.run("agent", "add", "forged", "--a2a", "--url", world.serve([*provider, "edited"])).stderr
    )
    assert home.json("agent", "add", "counsel", "--a2a", "--url", world.serve(provider), "--price", 1)[0]["meta"][
        "card_signed"
    ]
    providers.join(server, a=days(30), b=lambda _: go_on.wait() and days(30))
    shop, other = server.consumer(10), server.consumer(1, "other")
    verifier = create_signature_verifier(lambda kid, jku: jwt.PyJWKSet.from_dict(httpx.get(jku).json())[kid], ["EdDSA"])

    async def client(token=shop.token, **options):
        http = httpx.AsyncClient(headers={"authorization": f"Bearer {token}"})
        return await create_client(server.url, ClientConfig(httpx_client=http, **options), signature_verifier=verifier)

    async def send(**options):
        request = SendMessageRequest(message=new_text_message(QUESTION, role=Role.ROLE_USER))
        return [event async for event in (await client(**options)).send_message(request)]

    async def converse():
        plain, [started] = await client(), await send(streaming=False, polling=True)
        assert started.task.status.state == TaskState.TASK_STATE_WORKING
        assert (
            await plain.cancel_task(CancelTaskRequest(id=started.task.id))
        ).status.state == TaskState.TASK_STATE_CANCELED
        go_on.set()
        [done] = await send(streaming=False)
        assert done.task.metadata[VERDICT]["verdict"] == "pass" and "notice period" in get_artifact_text(
            done.task.artifacts[0]
        )
        assert await plain.get_task(GetTaskRequest(id=done.task.id)) == done.task
        with pytest.raises(TaskNotCancelableError):
            await plain.cancel_task(CancelTaskRequest(id=done.task.id))
        with pytest.raises(TaskNotFoundError):
            await (await client(other.token)).get_task(GetTaskRequest(id=done.task.id))
        events = await send(streaming=True)
        assert [event.WhichOneof("payload") for event in events] == ["task", "artifact_update", "status_update"]
        return events[-1].status_update.metadata[VERDICT]["traceId"]

    assert home.check(shop.pack(asyncio.run(converse())), home.keys(), "--replay")["verified"]
    assert server.settled() == {"shop": 4, "counsel": 2, "a": 2, "b": 2, "other": 1}

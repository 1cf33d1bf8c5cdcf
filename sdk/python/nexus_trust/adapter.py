"""Makes a FastAPI app a provider."""

import asyncio
import inspect
import json
import logging
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass, field
from typing import Any, TypeVar

import httpx
from fastapi import APIRouter, FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from .client import DEFAULT_URL, NexusError, result_of, segment
from .signatures import Signatures

BODY_BYTES = 8 << 20
RETRY_SECONDS = 2
log = logging.getLogger("nexus_trust")


@dataclass
class Answer:
    answer: str
    confidence: float = 0.5
    """From 0 to 1. A wrong answer is slashed harder the higher this is."""
    cost: float | None = None
    """Less than the listed price, to give a discount."""
    sources: list[str] = field(default_factory=list)
    meta: dict[str, Any] = field(default_factory=dict)


Handler = TypeVar("Handler", bound=Callable[[str, dict[str, Any]], str | Answer | Awaitable[str | Answer]])


class NexusAdapter:
    """Registers when the app starts, sends heartbeats, and answers signed calls at `/nexus/handle`.

    `token` is an enrol or operator token, by default from NEXUS_TOKEN. Each registration revokes the agent's last key,
    so an app with several workers takes the `api_key` of `nexus agent add` instead.
    """

    def __init__(
        self,
        app: FastAPI,
        name: str,
        endpoint: str,
        *,
        nexus_url: str | None = None,
        token: str | None = None,
        api_key: str | None = None,
        description: str = "",
        heartbeat_seconds: float = 20,
    ) -> None:
        self._url = nexus_url or os.environ.get("NEXUS_URL", DEFAULT_URL)
        self._token = None if api_key else token or os.environ.get("NEXUS_TOKEN")
        if not (api_key or self._token):
            raise ValueError("give `token` or NEXUS_TOKEN, from `nexus token create --role enrol`")
        self._key = api_key
        self._name, self._listing = name, {"endpoint": endpoint, "description": description}
        self._heartbeat_seconds = heartbeat_seconds
        self._capabilities: list[dict[str, Any]] = []
        self._handlers: dict[str, Callable[[str, dict[str, Any]], Any]] = {}
        self._signatures = Signatures()
        router = APIRouter(lifespan=self._lifespan)
        router.add_api_route("/nexus/handle", self._answer, methods=["POST"], include_in_schema=False)
        app.include_router(router)

    def handle(self, capability: str, *, price: float = 0, **listing: Any) -> Callable[[Handler], Handler]:
        """Offers a capability. The handler gets the query, and the request's constraints and context as one dict."""

        def offer(handler: Handler) -> Handler:
            self._capabilities.append({"name": capability, "price_per_request": price, **listing})
            self._handlers[capability] = handler
            return handler

        return offer

    @asynccontextmanager
    async def _lifespan(self, _: Any) -> AsyncIterator[None]:
        async with httpx.AsyncClient(base_url=self._url, timeout=10) as http:
            task = asyncio.create_task(self._stay_online(http))
            try:
                yield
            finally:
                task.cancel()

    async def _stay_online(self, http: httpx.AsyncClient) -> None:
        async def send(method: str, path: str, credential: str | None, body: object = None) -> Any:
            headers = {"authorization": f"Bearer {credential}"}
            return result_of(await http.request(method, f"/api/registry/agents{path}", json=body, headers=headers))

        listing, own, is_listed = (
            {**self._listing, "capabilities": self._capabilities},
            f"/{segment(self._name)}",
            False,
        )
        while True:
            try:
                if not is_listed and self._token:
                    agent = await send("POST", "", self._token, {**listing, "name": self._name, "reclaim": True})
                    self._key = agent["api_key"]
                    if agent["warning"]:
                        log.warning("Nexus will not call %s: %s", self._name, agent["warning"])
                elif not is_listed:
                    await send("PATCH", own, self._key, listing)
                is_listed = True
                await send("POST", f"{own}/heartbeat", self._key)
                await asyncio.sleep(self._heartbeat_seconds)
            except (httpx.HTTPError, NexusError, ValueError) as cause:
                # Registering again would undo the operator's removal of this agent, or take it from its successor.
                if is_listed and isinstance(cause, NexusError) and cause.status == 401:
                    self._key = None
                    log.error("the key of %s was revoked; restart to register again", self._name)
                    return
                log.warning("%s is not in touch with Nexus: %s", self._name, cause)
                await asyncio.sleep(RETRY_SECONDS)

    async def _answer(self, request: Request) -> JSONResponse:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > BODY_BYTES:
                return JSONResponse({"status": "rejected", "error": "the call is too large"}, 413)
        timestamp, signature = (request.headers.get(f"x-nexus-{name}", "") for name in ("timestamp", "signature"))
        if fault := self._signatures.fault(self._key, timestamp, signature, bytes(body)):
            return JSONResponse({"status": "rejected", "error": fault}, 401)
        call = json.loads(body)
        if not (handler := self._handlers.get(call["capability"])):
            return JSONResponse({"status": "failed", "error": "this agent has no such capability"})
        try:
            arguments = call["query"], call["constraints"] | call["context"]
            result = (
                handler(*arguments)
                if inspect.iscoroutinefunction(handler)
                else await run_in_threadpool(handler, *arguments)
            )
            result = await result if inspect.isawaitable(result) else result
            return JSONResponse(
                {"status": "completed", **asdict(result if isinstance(result, Answer) else Answer(result))}
            )
        except Exception:
            # Its text may hold secrets, and would reach the consumer.
            log.exception("the handler of %s failed", call["capability"])
            return JSONResponse({"status": "failed", "error": "the handler failed"})

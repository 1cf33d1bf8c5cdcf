"""Asks the network."""

import os
import time
import uuid
from typing import Any, Literal, Self, TypedDict, cast, overload
from urllib.parse import quote

import httpx

from .cases import Answers, encode
from .results import Result

DEFAULT_URL = "http://127.0.0.1:9500"
RETRY_SECONDS = (0.5, 1, 2, 4)


class NexusError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(f"HTTP {status}: {message}")
        self.status = status


class Response(TypedDict):
    request_id: str
    status: Literal["completed", "failed", "rejected", "timeout"]
    from_agent: str
    answer: str
    confidence: float
    cost: float
    error: str | None
    meta: dict[str, Any]


class JudgedAnswer(TypedDict):
    agent_id: str
    agent_name: str
    answer: str
    standing: Literal["supported", "contradicted", "evasive", "undecided"] | None
    settlement: Literal["paid", "held", "refunded", "slashed"]
    amount: float
    escrow_id: str | None


class Verification(TypedDict):
    request_id: str
    trace_id: str
    verdict: Literal["pass", "suspicious", "fail", "inconclusive"]
    best_answer: str | None
    answers: list[JudgedAnswer]
    contradictions: list[str]
    review_id: str | None
    error: str | None


def segment(text: str) -> str:
    return quote(text, safe="")


def result_of(reply: httpx.Response) -> Any:
    if not reply.is_success:
        raise NexusError(reply.status_code, reply.text[:500])
    return reply.json()


class NexusClient:
    """`key` is an agent's key, or an operator or verifier token, by default from NEXUS_KEY."""

    def __init__(self, nexus_url: str | None = None, key: str | None = None) -> None:
        if not (key := key or os.environ.get("NEXUS_KEY")):
            raise ValueError("give `key` or NEXUS_KEY, from `nexus agent add NAME`")
        url = nexus_url or os.environ.get("NEXUS_URL", DEFAULT_URL)
        self._http = httpx.Client(
            base_url=url, headers={"authorization": f"Bearer {key}"}, timeout=httpx.Timeout(10, read=900)
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def _submit(self, path: str, request: dict[str, Any]) -> Any:
        # Under one id, a retry cannot be charged twice.
        return self._post(path, encode({"request_id": uuid.uuid4().hex, **request}))

    def _post(self, path: str, body: bytes) -> Any:
        headers = {"content-type": "application/json"}
        for pause in RETRY_SECONDS:
            try:
                if (reply := self._http.post(path, content=body, headers=headers)).status_code not in (429, 502, 503):
                    return result_of(reply)
            except httpx.TransportError:
                pass
            time.sleep(pause)
        return result_of(self._http.post(path, content=body, headers=headers))

    def request(self, query: str, capability: str | None = None, **options: Any) -> Response:
        """Asks one provider. `options` are further members of the request, such as `budget`."""
        return cast(
            Response, self._submit("/api/protocol/request", {"query": query, "capability": capability, **options})
        )

    @overload
    def verify(self, query: str, *, answers: Answers, **options: Any) -> Result: ...

    @overload
    def verify(self, query: str, capability: str | None = None, **options: Any) -> Verification: ...

    def verify(self, query: str, capability: str | None = None, **options: Any) -> Result | Verification:
        """Asks several providers, and settles on the verdict. `options` may have `sources` and `min_agents`.

        With `answers`, the server verifies those and asks nobody. That needs a verifier or operator token.
        """
        if "answers" in options or "answer" in options:
            return Result.from_json(self._post("/api/verify", encode({"query": query, **options})))
        return cast(
            Verification, self._submit("/api/protocol/verify", {"query": query, "capability": capability, **options})
        )

    def balance(self, agent: str) -> float:
        return float(result_of(self._http.get(f"/api/payments/wallets/{segment(agent)}"))["balance"])

    def dispute(self, escrow_id: str, reason: str) -> str:
        """Stops a payment until there is a ruling. Returns the review's id."""
        result = result_of(
            self._http.post(f"/api/defense/escrows/{segment(escrow_id)}/dispute", json={"reason": reason})
        )
        if "error" in result:
            raise NexusError(409, result["error"])
        return str(result["review_id"])

    def pack(self, request_id: str, *, disclose: bool = False) -> str:
        """The request's Dispute Pack, as the text that `nexus pack verify` reads."""
        reply = self._http.get(f"/api/evidence/packs/{segment(request_id)}", params={"disclose": disclose})
        result_of(reply)
        return reply.text

"""What the A2A specification requires of a server and of a client, and version 0.3 in both roles."""

import base64
import copy
import json
import subprocess
import sys
import threading
import uuid

import httpx
import jwt
import pytest
from conftest import HERE, ROOT, Home
from cryptography.hazmat.primitives.asymmetric import ec
from servers import QUESTION, days

VERDICT = "urn:nexus:a2a:verdict:1"
# `.ci/run` installs that version of the SDK here, since it has the same name as today's.
OLD_SDK = ["env", f"PYTHONPATH={ROOT}/target/a2a-0.3", sys.executable]


@pytest.fixture
def server(serve, tmp_path):
    return serve(Home(tmp_path / "home"))


def rpc(client, method, version="1.0", **params):
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    reply = client.call("POST", "/a2a/", json=body, headers={"a2a-version": version})
    return reply["result"] if "result" in reply else reply["error"]["code"]


def message(**members):
    return {"messageId": uuid.uuid4().hex, "role": "ROLE_USER", "parts": [{"text": QUESTION}], **members}


def names_in(value):
    if isinstance(value, dict):
        return {*value, *names_in(list(value.values()))}
    return set().union(*map(names_in, value)) if isinstance(value, list) else set()


def test_each_error_has_its_code(server, providers):
    providers.join(server, a=days(30), b=days(30), c=days(30))
    shop = server.consumer(10)
    task = rpc(shop, "SendMessage", message=message())["task"]

    for version in "99.0", "1.1", "soon":
        assert rpc(shop, "SendMessage", version, message=message()) == -32009
    assert [rpc(shop, "GetTask", version, id=task["id"]) for version in ("1.0.1", "", "0.3")] == [task, task, -32601]
    for part in {"raw": "dGNr"}, {"url": "file:///a.pdf"}, {"text": "?", "mediaType": "image/png"}:
        assert rpc(shop, "SendMessage", message=message(parts=[{"text": QUESTION}, part])) == -32005
    for method in "GetTask", "CancelTask", "SubscribeToTask":
        assert [rpc(shop, method, id="absent"), rpc(shop, method)] == [-32001, -32602]
    assert rpc(shop, "SendMessage", message=message(taskId="absent")) == -32001
    assert rpc(shop, "SendMessage", message=message(taskId=task["id"])) == -32004
    assert rpc(shop, "SendMessage", message=message(taskId=task["id"], contextId="another")) == -32602
    assert [rpc(shop, "SendMessage"), rpc(shop, "SendMessage", message=message(messageId=""))] == [-32602, -32602]
    assert [rpc(shop, "SubscribeToTask", id=task["id"]), rpc(shop, "GetExtendedAgentCard")] == [-32004, -32004]
    assert [rpc(shop, "GetTaskPushNotificationConfig"), rpc(shop, "Dance")] == [-32003, -32601]
    for body, kind, code in (
        ("{", "application/json", -32700),
        ("{}", "application/json", -32600),
        ("Hi", "text/plain", -32005),
    ):
        assert shop.call("POST", "/a2a", content=body, headers={"content-type": kind})["error"]["code"] == code
    assert len(providers.calls) == 3


def test_tasks_keep_their_context_and_are_listed(serve, home, providers):
    server = serve(home)
    providers.join(server, a=days(30), b=days(30), c=days(30))
    shop, other = server.consumer(10), server.consumer(10, "other")

    def send(client=shop, **members):
        return rpc(client, "SendMessage", message=message(**members))["task"]

    def listed(client=shop, **filters):
        return [task["id"] for task in rpc(client, "ListTasks", **filters)["tasks"]]

    first, second = send(), send(contextId="talk")
    third = send(context_id=first["contextId"], metadata={VERDICT: {"toAgent": "a", "verification": "none"}})
    refused, foreign = send(contextId="talk", metadata={VERDICT: {"capability": "none"}}), send(other, contextId="talk")
    assert (second["contextId"], third["contextId"]) == ("talk", first["contextId"]) and len(providers.calls) == 10
    assert rpc(shop, "GetTask", id=second["id"]) == second
    assert second["status"]["timestamp"].endswith("Z") and second["metadata"][VERDICT]["traceId"]
    assert not [name for name in names_in([first, refused]) if "_" in name]

    newest_first = [task["id"] for task in (refused, third, second, first)]
    assert listed() == newest_first and listed(other) == [foreign["id"]]
    assert listed(contextId="talk") == newest_first[::2] and listed(context_id=first["contextId"]) == newest_first[1::2]
    assert listed(status="TASK_STATE_COMPLETED") == newest_first[1:] and listed(status="TASK_STATE_WORKING") == []
    assert listed(statusTimestampAfter=second["status"]["timestamp"]) == newest_first[:3]

    page = rpc(shop, "ListTasks", pageSize=3)
    assert (page["pageSize"], page["totalSize"]) == (3, 4) and "artifacts" not in names_in(page)
    last = rpc(shop, "ListTasks", pageSize=3, pageToken=page["nextPageToken"], includeArtifacts=True)
    assert (last["tasks"], last["nextPageToken"]) == ([first], "")
    for wrong in {"pageSize": 0}, {"pageSize": 101}, {"pageToken": "?"}, {"status": "DONE"}, {"historyLength": -1}:
        assert rpc(shop, "ListTasks", **wrong) == -32602


def test_version_0_3_works_both_ways(server, world, providers):
    script, go_on = HERE / "a2a_0_3.py", threading.Event()
    [added] = server.home.json(
        "agent", "add", "counsel", "--a2a", "--url", world.serve([*OLD_SDK, script]), "--price", 1
    )
    assert added["meta"] == {"card_signed": True, "a2a_version": "0.3"}
    server.top_up("operator", 10)
    for context in {}, {"country": "France"}:
        assert server.request(to_agent="counsel", context=context)["answer"] == "The notice period is thirty days."

    def answer(request):
        return (request["query"] != "wait" or go_on.wait()) and days("thirty")

    providers.join(server, a=answer, b=answer)
    done = subprocess.run([*OLD_SDK, script, server.url, server.consumer(10).token], capture_output=True, text=True)
    go_on.set()
    assert done.returncode == 0, done.stderr


class Signer:
    """A provider whose card is signed over the text that `spell` makes of it."""

    def __init__(self, server, providers):
        self.server, self.providers, self.key = server, providers, ec.generate_private_key(ec.SECP256R1())
        self.public = json.loads(jwt.algorithms.ECAlgorithm.to_jwk(self.key.public_key())) | {"kid": "1"}
        self.header = {"kid": "1", "jku": providers.at("keys", {"keys": [self.public]})}
        url = providers.at("rpc", {"result": {"message": message(parts=[{"text": "Thirty days."}])}})
        self.card = {
            "name": "café",
            "description": "",
            "version": "1",
            "supportedInterfaces": [
                {"url": url, "protocolBinding": "JSONRPC", "protocolVersion": "1.0", "tenant": "t1"}
            ],
            "capabilities": {},
            "defaultInputModes": ["text/plain"],
            "defaultOutputModes": ["text/plain"],
            "skills": [{"id": "law", "name": "Law", "description": "Contracts", "tags": []}],
        }

    def register(self, signed=None, served=None, header=None, ascii=False, **options):
        """Whether the card counts as signed, or else the refusal's status."""
        text = json.dumps(signed or self.card, sort_keys=True, separators=(",", ":"), ensure_ascii=ascii)
        protected, _, signature = jwt.api_jws.encode(text.encode(), self.key, "ES256", header or self.header).split(".")
        card = (served or self.card) | {"signatures": [{"protected": protected, "signature": signature}]}
        body = {"url": self.providers.at("agent", card), "name": f"a{uuid.uuid4().hex}", **options}
        self.reply = self.server.http.post("/api/registry/a2a", json=body)
        return self.reply.json()["meta"]["card_signed"] if self.reply.is_success else self.reply.status_code


def test_a_signature_holds_or_is_wrong_or_cannot_be_checked(server, providers):
    signer = Signer(server, providers)
    assert signer.register() is True

    pruned = copy.deepcopy(signer.card)
    del pruned["description"], pruned["capabilities"], pruned["skills"][0]["tags"]
    assert signer.register(pruned, ascii=True) is True and signer.register(pruned, pruned) is True
    assert signer.register(served=pruned | {"capabilities": {"extensions": []}}) is True

    # The JavaScript SDK serves every default, and signs no security scheme.
    schemes = {"bearer": {"httpAuthSecurityScheme": {"scheme": "bearer"}}}
    served = signer.card | {
        "securitySchemes": schemes,
        "capabilities": {"extensions": [{"uri": "u", "required": False}]},
    }
    assert signer.register(pruned | {"capabilities": {"extensions": [{"uri": "u"}]}}, served) is True

    for header in {"kid": "1"}, signer.header | {"kid": "2"}, signer.header | {"jku": "http://localhost:1/keys"}:
        assert signer.register(header=header) is False
    assert signer.register(header={"kid": "1"}, key=signer.public) is True
    stranger = Signer(server, providers).public
    assert signer.register() == signer.register(header={"kid": "1"}, key=stranger) == 422


def test_only_what_is_signed_is_believed(server, providers):
    signer = Signer(server, providers)
    assert signer.register(served=signer.card | {"description": "Trust me"}) == 422

    old = {name: value for name, value in signer.card.items() if name != "supportedInterfaces"}
    old = old | {"url": providers.at("old", 404), "description": "Old", "capabilities": {"streaming": False}}
    old["skills"] = [old["skills"][0] | {"tags": ["law"]}]
    assert signer.register(old, old | {"supportedInterfaces": signer.card["supportedInterfaces"]}) is True
    assert signer.reply.json()["endpoint"] == old["url"]


def test_each_call_names_the_cards_tenant(server, providers):
    signer = Signer(server, providers)
    signer.register(name="counsel")
    server.call("PATCH", "/api/registry/agents/counsel", json={"meta": {"team": "legal"}})
    answer = {"state": "TASK_STATE_COMPLETED", "message": message(parts=[{"text": "Thirty days."}])}
    replies = [{"task": {"id": "7", "status": {"state": "TASK_STATE_WORKING"}}}, {"id": "7", "status": answer}]
    providers.at("rpc", lambda _: {"result": replies.pop(0)})
    assert server.request(to_agent="counsel")["answer"] == "Thirty days."
    calls = [(call["method"], call["params"].get("tenant")) for name, call in providers.calls if name == "rpc"]
    assert calls == [("SendMessage", "t1"), ("GetTask", "t1")]


def test_our_card_is_signed_as_the_specification_says(server):
    card = httpx.get(f"{server.url}/.well-known/agent-card.json", headers={"a2a-version": "1.0"}).json()
    signed = card.pop("signatures")[0]
    payload = base64.urlsafe_b64encode(json.dumps(card, sort_keys=True, separators=(",", ":")).encode()).decode()
    [key] = jwt.PyJWKSet.from_dict(server.get("/.well-known/jwks.json")).keys
    jwt.api_jws.decode(f"{signed['protected']}.{payload.rstrip('=')}.{signed['signature']}", key, ["EdDSA"])
    assert "url" not in card

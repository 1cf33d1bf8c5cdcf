"""Scenarios that time the HTTP routes."""

import json

from .commands import USED, WRITTEN
from .filling import batch, git, held_calls, listing, long_case, open_review, paid_request
from .providers import ANSWER, QUESTION, SLOW, URL
from .world import SMALL, Floor, World

ASK = {"query": QUESTION, "capability": "law"}
# These need nothing but a log.
LISTS = """
    /api/analytics/agents /api/analytics/costs /api/analytics/requests /api/approvals /api/calls
    /api/calls?agent=clerk-3&tool=fail /api/defense/challenges /api/defense/escrows /api/defense/escrows?status=refunded
    /api/defense/reviews /api/defense/slashes /api/defense/stats /api/defense/sybil/clusters /api/defense/sybil/rate
    /api/evidence/checkpoint /api/evidence/entries /api/evidence/entries?kind=rotation /api/evidence/keys
    /api/federation/agents /api/federation/peers /api/federation/stats /api/guard/plans /api/members /api/payments/stats
    /api/payments/wallets /api/policy/audit /api/policy/audit?event_type=amended /api/policy/compliance/types
    /api/policy/localities /api/policy/routing /api/policy/stats /api/protocol/active /api/protocol/verifications
    /api/registry/agents /api/registry/agents?limit=10 /api/registry/discover?capability=law /api/router/health
    /api/schemas/categories /api/schemas/discover /api/schemas/templates /api/session /api/stats /metrics
    /api/defense/waiting /api/evidence/timeline /api/evidence/timeline?agent=clerk-3&outcome=failed
    /.well-known/agent-card.json /.well-known/agent.json /.well-known/jwks.json /openapi.json /
"""
# These are about one agent.
OF_AN_AGENT = """
    /api/agents/{id}/card /api/defense/sybil/maturity/{id} /api/payments/transactions/{id} /api/payments/wallets/{id}
    /api/payments/wallets/{id}/balance /api/policy/compliance/{id} /api/registry/agents/{id}
    /api/registry/agents/{id}/health /api/schemas/agents/{id} /api/trust/history/{id} /api/trust/ledger/{id}
    /api/trust/report/{id}
"""


def first_look(world: World) -> None:
    """A server reads the log into its timeline when that is first asked for, a part with each request."""
    if not world.is_baseline:
        with world.timed("GET /api/evidence/timeline, until all is read", Floor.LOG, world.pid):
            while world.call("GET /api/evidence/timeline?agent=nobody")["coverage"]["unread_entries"]:
                pass


def lists(world: World) -> None:
    world.route("GET /health", token="")
    world.route("GET /health", variant="for staff")
    for path in LISTS.split():
        world.route(f"GET {path}")
    world.route("GET /api/evidence/trends?times={id}", "2020-01-01T00:00:00Z,2999-01-01T00:00:00Z")
    for path in OF_AN_AGENT.split():
        world.route(f"GET {path}", "provider-0")
    world.route("GET /api/schemas/templates/{id}", next(iter(world.call("GET /api/schemas/templates")["templates"])))
    for path in "/api/defense/escrows", "/api/defense/reviews", "/api/protocol/verifications":
        world.route(f"GET {path}", token=world.consumer_key, variant="for one consumer")


def searches(world: World) -> None:
    world.route("GET /api/evidence/entries?q=nowhere", floor=Floor.LOG)
    world.route("GET /api/evidence/period", floor=Floor.LOG)
    # The server reads the log once for these, a little with each request.
    while not world.is_baseline and world.call("GET /api/evidence/timeline")["coverage"]["unread_entries"]:
        pass
    world.route("GET /api/evidence/timeline?q=refused")
    world.route("GET /api/evidence/trends?times=2020-01-01,2100-01-01")
    world.route("GET /api/calls/totals", floor=Floor.LOG)
    world.route("GET /api/calls/csv", floor=Floor.LOG)
    world.route("GET /api/evidence/period?since={id}", "2020-01-01T00:00:00Z", floor=Floor.LOG)


def registry(world: World) -> None:
    name = world.route("POST /api/registry/agents", body=listing(9000 + world.round))["name"]
    world.route("PATCH /api/registry/agents/{id}", name, {"tags": ["new"]})
    world.route("POST /api/registry/agents/{id}/heartbeat", name)
    world.route("POST /api/policy/locality", body={"agent_id": name, "region": "eu"})
    world.route("GET /api/policy/locality/{id}", name)
    claim = world.route("POST /api/policy/compliance", body={"agent_id": name, "claim_type": "gdpr_compliant"})
    world.route("POST /api/policy/compliance/{id}/verify", claim["claim_id"])
    world.route("POST /api/payments/wallets/{id}/topup", name, {"amount": 1})
    world.route("POST /api/trust/reinstate/{id}", name)
    world.route("DELETE /api/registry/agents/{id}", name)
    world.route("POST /api/registry/a2a", body={"url": URL, "name": f"counsel-{world.round}"})

    rules = {"name": f"cheap-{world.round}", "rules": {"max_price": 5}}
    policy = world.route("POST /api/policy/routing", body=rules)["policy_id"]
    world.route("GET /api/policy/routing/{id}", policy)
    world.route("POST /api/policy/routing/{id}/toggle", policy)
    world.route("DELETE /api/policy/routing/{id}", policy)
    world.route("POST /api/members", body={"login": "ada", "role": "viewer"})
    world.route("DELETE /api/members/{id}", "ada")


def requests(world: World) -> None:
    key = world.consumer_key
    world.route("POST /api/router/route", body=ASK, token=key, floor=Floor.REPLY)
    world.route("POST /api/protocol/request", body=ASK, token=key)
    request = world.route("POST /api/protocol/verify", body=ASK, token=key)["request_id"]
    world.route("GET /api/protocol/requests/{id}", request)
    world.route("GET /api/protocol/requests/{id}/events", request)
    world.route("GET /api/evidence/traces/{id}", request)
    pack = world.route("GET /api/evidence/packs/{id}", request)
    world.route("POST /api/evidence/check", body={"pack": json.dumps(pack)}, floor=Floor.REPLY)

    task = world.call("POST /api/protocol/request", {**ASK, "query": SLOW, "async_mode": True}, key)["task_id"]
    world.route("GET /api/protocol/tasks/{id}", task)
    world.route("POST /api/protocol/tasks/{id}/cancel", task)

    message = {"messageId": f"message-{world.round}", "role": "ROLE_USER", "parts": [{"text": QUESTION}]}
    for method, params in ("SendMessage", {"message": message}), ("ListTasks", {}):
        rpc = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        assert "result" in world.route("POST /a2a", body=rpc, token=key, variant=method)


def disputes(world: World) -> None:
    _, escrow = paid_request(world)
    world.route("POST /api/defense/escrows/{id}/release", escrow)
    world.route("POST /api/defense/escrows/release-mature")
    request, escrow = paid_request(world)
    review = world.route("POST /api/defense/escrows/{id}/dispute", escrow, {"reason": "Too vague"})["review_id"]
    world.route("GET /api/defense/reviews/{id}", review)
    world.route("POST /api/defense/reviews/{id}/rule", review, {"pay": ["provider-0"]})
    world.route("POST /api/defense/reviews/{id}/verify", open_review(world), {})

    request, _ = paid_request(world)
    accusation = {"request_id": request, "challenger_id": "shop", "target_id": "provider-0"}
    challenge = world.route("POST /api/defense/challenges", body=accusation)["challenge_id"]
    world.route("POST /api/defense/challenges/{id}/resolve", challenge, {"upheld": False})
    request, _ = paid_request(world)
    world.route("POST /api/defense/slash", body={"agent_id": "provider-0", "request_id": request, "reason": "Wrong"})
    world.call("POST /api/trust/reinstate/provider-0")


def verdicts(world: World) -> None:
    case = long_case(world)
    world.route("POST /api/verifier", body=case, floor=Floor.CASES)
    world.route("POST /api/verify", body=case, floor=Floor.CASES, variant="a long case")
    world.route("POST /api/verify", body=batch(world), floor=Floor.CASES, variant="a list")
    messages = [{"role": "system", "content": case["sources"][0]}, {"role": "user", "content": QUESTION}]
    reply = {"input_type": "response", "texts": [ANSWER], "structured_messages": messages}
    world.route("POST /beta/litellm_basic_guardrail_api", body=reply, floor=Floor.CASES)


def approvals(world: World) -> None:
    session, (first, second) = held_calls(world)
    world.route("POST /api/approvals/{id}/allow", first, {})
    world.route("POST /api/approvals/{id}/deny", second, {})
    session.close()


def guard(world: World) -> None:
    plan = world.run("plan declare --actor ada --uses", USED, "--writes", WRITTEN)[0]["plan"]
    world.route("POST /api/guard/plans/{id}/resolve", plan, {"cancel": True})
    world.route("GET /api/guard/plans/{id}/endings?since=2020-01-01T00:00:00Z", plan)
    world.route("PUT /api/guard/clones/{id}", "laptop", {"plans": [], "changes": []})
    world.route("GET /api/guard/demos/{id}", "rename", floor=Floor.START_AND_WRITE)


def false_reports(world: World) -> None:
    session = {"session_id": f"tester-{world.round}", "cwd": str(world.repo)}
    failure = {
        "tool_name": "Bash",
        "tool_input": {"command": "pytest"},
        "error": "Exit code 1\n2 failed, 4 passed in 1s",
    }
    world.output("hook claude", stdin=json.dumps({**session, **failure, "hook_event_name": "PostToolUseFailure"}))
    stop = {**session, "hook_event_name": "Stop", "last_assistant_message": "All tests pass."}
    world.write("hook", "claude", stdin=json.dumps(stop), variant="at a false report")
    report = world.route("GET /api/false-reports")["false_reports"][0]["id"]
    world.route("GET /api/false-reports/{id}", report)
    world.route("POST /api/false-reports/{id}/dismiss", report)


def federation(world: World) -> None:
    """The peer is a new server, so the commands for peers are timed here too."""
    peer = World(world.binary, SMALL, world.folder / f"peer-{world.round}")
    git(peer, "init", "--quiet")
    peer.serve(dispute_window=3600)
    try:
        own_keys, peer_keys = world.call("GET /api/evidence/keys"), peer.call("GET /api/evidence/keys")
        name = f"partner-{world.round}"
        peer.call(
            "POST /api/federation/peers", {"name": "busy", "endpoint": world.url, "keys": own_keys, "credit_limit": 9}
        )
        form = {"name": name, "endpoint": peer.url, "keys": peer_keys, "credit_limit": 9}
        world.route("POST /api/federation/peers", body=form)
        world.route("POST /api/federation/sync/{id}", name)
        world.route("POST /api/federation/sync")

        # Only a peer can call these two, so each time includes the peer's own work.
        for variant in "a peer's first sync", "a peer's later sync":
            with world.timed(f"POST /api/federation/listing, {variant}", Floor.REPLY_AND_WRITE, world.pid, peer.pid):
                assert peer.call("POST /api/federation/sync/busy")["agents_synced"] > 0
        peer.call("POST /api/payments/wallets/operator/topup", {"amount": 1})
        with world.timed("POST /api/federation/call, a peer's request", Floor.REPLY_AND_WRITE, world.pid, peer.pid):
            assert peer.call("POST /api/protocol/request", ASK)["status"] == "completed"
        world.route("DELETE /api/federation/peers/{id}", name)

        keys = peer.folder / "keys.json"
        keys.write_text(json.dumps(peer_keys))
        world.write("peer add", name, peer.url, "--keys", keys)
        world.command("peer list")
        world.write("peer sync")
        world.write("peer remove", name)
    finally:
        peer.stop()

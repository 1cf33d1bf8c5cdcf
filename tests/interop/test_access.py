"""Who may do what, on every route of the OpenAPI document."""

import base64
import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import httpx
from conftest import HERE, Home
from servers import QUESTION, days
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect


def operations(server):
    paths = server.get("/openapi.json")["paths"]
    return [(method.upper(), path, own) for path, methods in paths.items() for method, own in methods.items()]


def socket_status(server, path, token, **options):
    try:
        with connect(f"{server.url.replace('http', 'ws')}/ws/{path}?token={token}", proxy=None, **options):
            return 101
    except InvalidStatus as refusal:
        return refusal.response.status_code


def test_every_route_refuses_no_credential_and_the_wrong_role(serve, home):
    server = serve(home)
    clients = {role: server.by(home.token(role)) for role in ("operator", "viewer", "enrol", "editor")}
    clients["agent"], public = server.consumer(1), set()
    size = server.get("/api/session")["log_size"]
    for method, path, operation in operations(server):
        roles, url = operation["x-roles"], path.replace("{id}", "shop")
        if not roles:
            public.add(f"{method} {path}")
            continue
        assert method == "GET" or "viewer" not in roles
        for stranger in server.by(None), server.by("nxs_" + "0" * 64):
            assert stranger.http.request(method, url).status_code == 401, path
        for role in clients.keys() - roles:
            assert clients[role].http.request(method, url).status_code == 403, (role, path)
    assert public == {"GET /health", *(f"GET /.well-known/{name}.json" for name in ("agent", "agent-card", "jwks"))}
    assert server.get("/api/session")["log_size"] == size
    statuses = [
        socket_status(server, "dashboard", token) for token in ("", clients["agent"].token, clients["viewer"].token)
    ]
    assert statuses == [401, 403, 101]


def test_an_agent_acts_only_as_itself(serve, home, providers):
    server = serve(home)
    providers.join(server, a=days(30))
    shop, thief = server.consumer(10), server.consumer(1, "thief")
    assert thief.status("/api/protocol/request", query=QUESTION, from_agent="shop") == 403
    assert thief.http.patch("/api/registry/agents/a", json={"description": "x"}).status_code == 403
    assert (
        thief.http.delete("/api/registry/agents/a").status_code
        == thief.status("/api/registry/agents/a/heartbeat")
        == 403
    )
    assert thief.balances() == {"thief": 1} and socket_status(server, "agent/a", thief.token) == 403
    assert shop.token not in server.http.get("/api/registry/agents").text
    assert thief.request()["status"] == "completed"
    home.json("agent", "remove", "thief")
    assert thief.status("/api/protocol/request", query=QUESTION) == 401
    assert thief.http.get("/api/payments/wallets").status_code == 401


def test_an_enrol_token_in_the_address_gets_the_same_agent_back(serve, home, providers):
    server, token = serve(home, "--registrations", 2), home.token("enrol")
    url, endpoint = server.url.replace("//", f"//enrol:{token}@") + "/api/registry/agents", providers.at("a", days(30))
    listing = {"name": "a", "endpoint": endpoint, "capabilities": [{"name": "law"}]}
    first, second = (httpx.post(url, json=listing).json() for _ in range(2))
    assert first["id"] == second["id"] and first["api_key"] != second["api_key"]
    assert httpx.post(f"{url}/{first['id']}/heartbeat").json()["status"] == "ok"
    assert server.by(first["api_key"]).http.get("/api/payments/wallets").status_code == 401
    assert server.by(home.token("enrol")).status("/api/registry/agents", **listing) == 409
    assert [httpx.post(url, json={**listing, "name": name}).status_code for name in "bc"] == [201, 429]
    assert [cluster["similarity"] for cluster in server.get("/api/defense/sybil/clusters")["clusters"]] == ["low"]
    # The operator has not allowed this token's agents a private address, by number or by name.
    httpx.post(url, json={**listing, "name": "b", "endpoint": endpoint.replace("127.0.0.1", "localhost")})
    assert "private" in server.request()["error"] and not providers.calls


def test_an_enrol_token_asks_as_its_own_agents_only(serve, home, providers):
    server = serve(home)
    providers.join(server, a=days(30))
    theirs = server.consumer(5).request()
    both = server.by(home.token("enrol"))
    assert both.status("/api/protocol/request", query=QUESTION) == 403
    own = both.post("/api/registry/agents", name="buyer", endpoint="http://127.0.0.1:1")["id"]
    server.top_up("buyer", 5)
    assert [both.request(**named)["to_agent"] for named in ({"from_agent": own}, {})] == [own, own]
    assert both.balances() == {"buyer": 3}
    for name in "shop", "operator", "nobody":
        assert both.status("/api/protocol/request", query=QUESTION, from_agent=name) == 403
    for given in theirs["request_id"], theirs["meta"]["trace_id"]:
        assert both.http.get(f"/api/evidence/packs/{given}").status_code == 404


def test_a_sign_in_by_the_link_can_be_listed_and_revoked(serve, home):
    server, browser = serve(home), httpx.Client()
    browser.post(f"{server.url}/auth/session", headers={"authorization": f"Bearer {server.sign_in.rsplit('/', 1)[1]}"})
    assert browser.get(f"{server.url}/api/stats").status_code == 200
    [sign_in] = [token for token in home.json("token", "list") if token["expires"]]
    home.json("token", "revoke", sign_in["id"])
    assert browser.get(f"{server.url}/api/stats").status_code == 401


def test_other_sites_can_use_neither_the_server_nor_its_cookie(serve, home):
    server, browser = serve(home), httpx.Client()
    for headers in {"host": "rebound.example"}, {"origin": "http://other.example"}, {"origin": "null"}:
        assert server.http.get("/api/stats", headers=headers).status_code == 403
    assert socket_status(server, "dashboard", server.token, origin="http://other.example") == 403
    link = {"authorization": f"Bearer {server.sign_in.rsplit('/', 1)[1]}"}
    assert browser.get(f"{server.url}/api/stats", headers=link).status_code == 401
    assert [browser.post(f"{server.url}/auth/session", headers=link).status_code for _ in range(2)] == [200, 401]
    origins = {}, {"origin": "http://127.0.0.1:1"}, {"origin": server.url}
    top_up = f"{server.url}/api/payments/wallets/operator/topup"
    assert [browser.post(top_up, json={"amount": 1}, headers=own).status_code for own in origins] == [403, 403, 200]


def test_another_tenant_gets_nothing_on_any_route(serve, home, providers):
    server = serve(home, window=600)
    home.json("project", "create", "other")
    other = Home(home.folder, home.database, "other")
    for owner, guest in (home, other), (other, home):
        own, mark = server.by(owner.token("operator")), f"secret-{id(owner)}"
        agents = providers.join(own, **{f"{mark}-a": days(30), f"{mark}-b": days(60)})
        verification = own.consumer(10, mark).verify(min_agents=2, query=f"{QUESTION} {mark}")
        ids = [mark, agents[0]["id"], verification["answers"][0]["escrow_id"]]
        ids += [verification[name] for name in ("request_id", "trace_id", "review_id", "verification_id")]
        ids.append(own.post("/api/policy/routing", name=mark, rules={})["policy_id"])
        ids.append(own.post("/api/members", login=mark, role="viewer")["member_id"])
        ids.append(own.post("/api/policy/compliance", agent_id=mark, claim_type=mark)["claim_id"])
        ids.append(own.post("/api/federation/peers", name=mark, endpoint=providers.at("peer", 404))["id"])
        plan = {"plan": "plan", "actor": mark, "description": "", "worktree": "", "is_session": False, "declared": 0}
        own.call(
            "PUT",
            "/api/guard/clones/c",
            json={"plans": [{**plan, "decision": "escalate", "agi": 0, "claims": [], "writes": []}], "changes": []},
        )
        ids.append("plan")
        before, intruder = own.get("/api/evidence/checkpoint"), server.by(guest.token("operator"))
        if guest is home:
            ids.remove("plan")
        for method, path, _ in operations(server):
            for given in ids if "{id}" in path else ids[1:2]:
                body = {
                    "amount": 1,
                    "upheld": True,
                    "agent_id": given,
                    "to_agent": given,
                    "request_id": given,
                    "reason": "",
                    "query": "?",
                    "plans": [],
                    "changes": [],
                }
                reply = intruder.http.request(method, path.replace("{id}", given), json=body)
                assert reply.status_code < 500 and (mark not in reply.text or path.endswith("/balance")), (
                    path,
                    reply.text,
                )
                if "{id}" in path and reply.is_success and "/clones/" not in path:
                    result = reply.json()
                    assert (
                        "error" in result
                        or result.get("balance") == 0
                        or agents[0]["id"] not in json.dumps(result.get("events", result)).replace(given, "")
                    ), path
        assert own.get("/api/evidence/checkpoint") == before
        assert socket_status(server, f"agent/{agents[0]['id']}", intruder.token) == 404
        intruder.top_up("operator", 7)
        with connect(
            f"{server.url.replace('http', 'ws')}/ws/dashboard?from=0&token={intruder.token}", proxy=None
        ) as socket:
            for _ in range(intruder.get("/api/session")["log_size"]):
                assert mark not in socket.recv(10)


def test_github_signs_in_members_only_with_state_and_pkce(serve, home, providers):
    """The stand-in follows GitHub's web application flow, at an Enterprise Server's paths."""
    attempt, user = {}, {"login": "Octo", "id": 7}

    def exchange(request):
        challenge = (
            base64.urlsafe_b64encode(hashlib.sha256(request["code_verifier"].encode()).digest()).decode().rstrip("=")
        )
        holds = (request["code"], request["client_secret"], challenge) == ("code", "secret", attempt["code_challenge"])
        return {"access_token": "gho_1", "token_type": "bearer"} if holds else {"error": "bad_verification_code"}

    providers.at("api", lambda request: user if request["headers"]["authorization"] == "Bearer gho_1" else 401)
    github = providers.at("login", exchange).removesuffix("/login")
    server = serve(home, "--github-id", "app", "--github-url", github, env={"NEXUS_GITHUB_SECRET": "secret"})
    browser = httpx.Client(base_url=server.url)

    def sign_in(**changes):
        attempt.update(parse_qsl(urlsplit(browser.get("/auth/github").headers["location"]).query))
        return browser.get(
            attempt["redirect_uri"], params={"code": "code", "state": attempt["state"], **changes}
        ).status_code

    assert sign_in() == 403
    home.json("member", "add", "octo")
    assert [sign_in(state="forged"), sign_in(code="wrong"), browser.get("/api/session").status_code] == [403, 403, 401]
    assert sign_in() == 303 and browser.get("/api/session").json()["role"] == "viewer"
    user["id"] = 8
    assert sign_in() == 403
    home.json("member", "remove", "octo")
    assert browser.get("/api/session").status_code == 401


def test_schemathesis_finds_no_server_error(serve, home, providers, tmp_path):
    server = serve(home)
    providers.join(server, a=days(30), b=days(30), c=days(60))
    server.top_up("operator", 1000)
    settings = {
        "SCHEMATHESIS_HOOKS": "schemathesis_hooks",
        "PYTHONPATH": str(HERE),
        "OWN_PROVIDER": providers.at("any", 404),
    }
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json", "--seed", "1"]
    command += [
        "--checks",
        "not_a_server_error,response_schema_conformance",
        "-H",
        f"Authorization: Bearer {server.token}",
    ]
    command += ["--phases", "fuzzing", "--max-examples", os.environ.get("EXAMPLES", "10")]
    for options in ["--include-path", "/health"], []:
        done = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True, env=settings)
        assert done.returncode == 0 and "hooks are loaded" in done.stdout, done.stdout[-6000:] + done.stderr
    assert {agent["endpoint"].split("/")[2] for agent in server.get("/api/registry/agents")} <= {
        f"127.0.0.1:{providers.server_port}"
    }
    server.assert_sound()

"""The official MCP clients log in through the proxy, to a server that takes only tokens for its own address."""

import base64
import subprocess
import sys
from urllib.parse import parse_qsl, urlsplit

import anyio
import httpx
import httpx2
import pytest
from conftest import HERE
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata

RETURN_TO = "http://127.0.0.1:1/callback"


class User:
    """A client's storage, and a browser whose user consents."""

    tokens = client = None
    logins = 0

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client

    async def visit(self, url):
        self.logins += 1
        while not url.startswith(RETURN_TO):
            url = httpx.get(url).headers["location"]
        self.reply = dict(parse_qsl(urlsplit(url).query))

    async def come_back(self):
        return AuthorizationCodeResult(**self.reply)


@pytest.mark.parametrize("kind", ["plain", "iss"])
def test_the_official_clients_log_in_through_the_proxy(world, kind):
    server = world.serve([sys.executable, HERE / "oauth_server.py", kind])
    url = world.listen([*world.caller.command, "proxy"], "--url", f"{server}/tools/v1")
    user = User()
    login = OAuthClientProvider(url, OAuthClientMetadata(redirect_uris=[RETURN_TO]), user, user.visit, user.come_back)

    async def call():
        async with (
            httpx2.AsyncClient(auth=login) as http,
            Client(streamable_http_client(url, http_client=http)) as client,
        ):
            return (await client.call_tool("secret")).content[0].text

    assert anyio.run(call) == "for members"
    first, login.context.token_expiry_time = user.tokens.access_token, 1
    assert anyio.run(call) == "for members"
    assert user.logins == 1 and user.tokens.access_token != first

    done = subprocess.run(["node", HERE / "oauth_client.js", url], capture_output=True, text=True, timeout=60)
    assert done.stdout == "for members\n", done.stderr
    assert world.caller.assert_sound(world.trust) == 3

    if kind == "iss":
        origin, issuer = url.removesuffix("/mcp"), server.replace("127.0.0.1", "localhost") + "/"

        def comes_back(client, iss):
            address = base64.urlsafe_b64encode(client.encode()).decode().rstrip("=")
            return httpx.get(f"{origin}/oauth/callback/{address}", params={"code": "1", "iss": iss}).is_redirect

        assert comes_back(RETURN_TO, issuer)
        assert not comes_back(RETURN_TO, "https://other.example") and not comes_back("https://other.example", issuer)


def test_metadata_of_another_resource_is_not_passed_off_as_ours(world, providers):
    server = providers.at("mcp", 401)
    providers.at(".well-known", {"resource": "https://bank.example/mcp", "authorization_servers": [server]})
    origin = world.listen([*world.caller.command, "proxy"], "--url", server).removesuffix("/mcp")
    reply = httpx.get(f"{origin}/.well-known/oauth-protected-resource/mcp")
    assert reply.status_code == 502 and "another resource" in reply.text

    providers.at(".well-known", 404)
    assert httpx.get(f"{origin}/.well-known/oauth-protected-resource/mcp").status_code == 404

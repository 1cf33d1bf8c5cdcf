"""An MCP server of the official SDK with the SDK's own authorization server. It takes only tokens for its own address.

With the argument `iss`, it names itself when it sends the browser back (RFC 9207).
"""

import os
import secrets
import sys
import time

from mcp.server.auth import routes
from mcp.server.auth.provider import (
    AccessToken,
    AuthorizationCode,
    AuthorizeError,
    RefreshToken,
    construct_redirect_uri,
)
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions
from mcp.server.mcpserver import MCPServer
from mcp.shared.auth import OAuthToken

PORT = int(os.environ["PORT"])
RESOURCE = f"http://127.0.0.1:{PORT}/tools/v1"
ISSUER = f"http://localhost:{PORT}/"
NAMES_ITSELF = "iss" in sys.argv
clients, issued = {}, {}


class Provider:
    async def get_client(self, client_id):
        return clients.get(client_id)

    async def register_client(self, client):
        clients[client.client_id] = client

    async def authorize(self, client, params):
        if params.resource != RESOURCE:
            raise AuthorizeError("invalid_request", "unknown resource")
        code, given = secrets.token_hex(), params.model_dump(exclude={"state", "scopes"})
        issued[code] = AuthorizationCode(
            code=code, scopes=[], expires_at=time.time() + 60, client_id=client.client_id, **given
        )
        issuer = ISSUER if NAMES_ITSELF else None
        return construct_redirect_uri(str(params.redirect_uri), code=code, state=params.state, iss=issuer)

    async def load_authorization_code(self, client, code):
        return issued.pop(code, None)

    load_refresh_token = load_authorization_code

    async def exchange_authorization_code(self, client, grant, scopes=None):
        access, refresh = secrets.token_hex(), secrets.token_hex()
        issued[access] = AccessToken(token=access, client_id=client.client_id, scopes=[], resource=RESOURCE)
        issued[refresh] = RefreshToken(token=refresh, client_id=client.client_id, scopes=[])
        return OAuthToken(access_token=access, refresh_token=refresh, expires_in=3600)

    exchange_refresh_token = exchange_authorization_code

    async def load_access_token(self, token):
        return issued.get(token)


if NAMES_ITSELF:
    plain = routes.build_metadata
    routes.build_metadata = lambda *args, **options: plain(*args, **options).model_copy(
        update={"authorization_response_iss_parameter_supported": True}
    )

settings = AuthSettings(
    issuer_url=ISSUER,
    resource_server_url=RESOURCE,
    validate_token_resource=True,
    client_registration_options=ClientRegistrationOptions(enabled=True),
)
server = MCPServer("guarded", log_level="ERROR", auth=settings, auth_server_provider=Provider())


@server.tool(description="A fixture.", structured_output=False)
def secret():
    return "for members"


server.run("streamable-http", host="127.0.0.1", port=PORT, streamable_http_path="/tools/v1")

"""A server on the official Python SDK with the tools that the conformance suite asks for. Takes a port, or stdio."""

import sys
from typing import Annotated

import anyio
from mcp.server.mcpserver import Audio, Context, Image, MCPServer
from mcp.types import (
    ElicitRequest,
    ElicitRequestFormParams,
    EmbeddedResource,
    InputRequiredResult,
    SamplingMessage,
    TextContent,
    TextResourceContents,
)
from pydantic import BaseModel, Field

server = MCPServer("fixture", log_level="ERROR")
tool = server.tool(description="A fixture.", structured_output=False)
IMAGE = Image(data=b"\x89PNG\r\n\x1a\n", format="png")
RESOURCE = EmbeddedResource(resource=TextResourceContents(uri="test://inner", mime_type="text/plain", text="inner"))


@tool
def test_simple_text():
    return "text"


@tool
def test_image_content():
    return IMAGE


@tool
def test_audio_content():
    return Audio(data=b"RIFF", format="wav")


@tool
def test_embedded_resource():
    return RESOURCE


@tool
def test_multiple_content_types():
    return ["text", IMAGE, RESOURCE]


@tool
def test_error_handling():
    raise ValueError("as asked")


@tool
def test_custom_headers(region: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Region"})]):
    return region


@tool
async def test_tool_with_logging(ctx: Context):
    for step in ("started", "working", "done"):
        await ctx.info(step)
        await anyio.sleep(0.05)
    return "logged"


@tool
async def test_tool_with_progress(ctx: Context):
    for done in (0, 50, 100):
        await ctx.report_progress(done, 100)
        await anyio.sleep(0.05)
    return "done"


@tool
async def test_sampling(prompt: str, ctx: Context):
    messages = [SamplingMessage(role="user", content=TextContent(text=prompt))]
    return (await ctx.session.create_message(messages, max_tokens=100, related_request_id=ctx.request_id)).content


class Account(BaseModel):
    username: str
    email: str


@tool
async def test_elicitation(message: str, ctx: Context):
    return (await ctx.elicit(message, Account)).action


def ask(key, field, kind="string", state=None):
    schema = {"type": "object", "properties": {field: {"type": kind}}, "required": [field]}
    request = ElicitRequest(params=ElicitRequestFormParams(message=field, requested_schema=schema))
    return InputRequiredResult(input_requests={key: request}, request_state=state)


@tool
def test_input_required_result_elicitation(ctx: Context) -> str | InputRequiredResult:
    return "Hello" if "user_name" in (ctx.input_responses or {}) else ask("user_name", "name")


@tool
def test_input_required_result_request_state(ctx: Context) -> str | InputRequiredResult:
    return "state-ok" if ctx.request_state else ask("confirm", "ok", "boolean", "asked")


@tool
def test_input_required_result_multi_round(ctx: Context) -> str | InputRequiredResult:
    rounds = {None: ask("step1", "name", state="1"), "1": ask("step2", "color", state="2")}
    return rounds.get(ctx.request_state, "done")


@server.resource("test://static-text", description="A fixture.")
def static_text():
    return "text"


@server.resource("test://static-binary", description="A fixture.", mime_type="image/png")
def static_binary():
    return IMAGE.data


@server.resource("test://template/{id}/data", description="A fixture.")
def templated(id: str):
    return f"data for {id}"


@server.prompt(description="A fixture.")
def test_simple_prompt():
    return "prompt"


@server.prompt(description="A fixture.")
def test_prompt_with_arguments(arg1: str, arg2: str):
    return f"{arg1} {arg2}"


if len(sys.argv) > 1:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()

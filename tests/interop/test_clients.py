"""The official servers, driven by the official clients, give the same results through the proxy as without it."""

import json
import re
import subprocess

import anyio
import pytest
from conftest import EVERYTHING, FILESYSTEM, FIXTURE, HERE
from mcp import Client, StdioServerParameters
from mcp.types import CreateMessageResult, ElicitResult, TextContent

RECEIPT = "nexus.trust/receipt"
EVERYTHING_CALLS = [
    ["echo", {"message": 'é 😀 "quoted"\n'}],
    ["get-sum", {"a": 0.1, "b": 1e21}],
    ["get-sum", {"a": "no number"}],
    ["get-tiny-image", {}],
    ["get-structured-content", {"location": "Chicago"}],
    ["get-annotated-message", {"messageType": "error", "includeImage": True}],
    ["trigger-long-running-operation", {"duration": 0.3, "steps": 3}],
    ["trigger-sampling-request", {"prompt": "hello"}],
    ["trigger-elicitation-request", {}],
    ["absent", {}],
]


def typescript(server, calls):
    job = json.dumps({"server": server, "calls": calls})
    return json.loads(subprocess.run(["node", HERE / "client.js", job], stdout=subprocess.PIPE, check=True).stdout)


def python(server, calls):
    async def sample(*_):
        return CreateMessageResult(model="none", role="assistant", content=TextContent(text="sampled"))

    async def elicit(*_):
        return ElicitResult(action="accept", content={"name": "Ada", "color": "red"})

    async def run():
        target = server if isinstance(server, str) else StdioServerParameters(command=server[0], args=server[1:])
        async with Client(target, sampling_callback=sample, elicitation_callback=elicit) as client:
            tools = await client.list_tools()
            results = [await client.call_tool(name, arguments) for name, arguments in calls]
            tools, *results = (
                each.model_dump(mode="json", by_alias=True, exclude_none=True) for each in [tools, *results]
            )
            return {"version": client.protocol_version, "tools": tools, "results": results}

    return anyio.run(run)


def comparable(seen, has_receipts):
    """What a client saw, without the receipts and the ids of tasks."""
    for result in seen["results"]:
        meta = result.pop("_meta", {})
        assert (meta.pop(RECEIPT, None) is not None) == has_receipts
        result["meta"] = re.sub(r'"taskId": "[^"]*"', "", json.dumps(meta))
    return seen


def assert_same(client, calls, direct, proxied):
    expected = comparable(client(direct, calls), False)
    assert len(expected["results"]) == len(calls)
    for server in proxied:
        assert comparable(client(server, calls), True) == expected


def assert_logged(world, calls, caller, tool):
    world.stop()
    assert (world.caller.assert_sound(world.trust), world.tool.assert_sound(world.trust)) == (
        caller * calls,
        tool * calls,
    )
    assert "unknown" not in world.caller.run("log", "list").stdout


@pytest.mark.parametrize("client", [typescript, python])
def test_filesystem(world, client):
    (world.folder / "files").mkdir()
    file = str(world.folder / "files/note.txt")
    calls = [
        ["write_file", {"path": file, "content": "één\r\ntwo 😀\n"}],
        ["edit_file", {"path": file, "edits": [{"oldText": "two", "newText": "three"}]}],
        ["read_text_file", {"path": file}],
        ["read_text_file", {"path": str(world.trust)}],
        ["directory_tree", {"path": str(world.folder / "files")}],
    ]
    server = [*FILESYSTEM, str(world.folder / "files")]
    assert_same(client, calls, server, [world.sidecars(count, server) for count in (1, 2)])
    assert_logged(world, len(calls), 2, 1)


@pytest.mark.parametrize("client", [typescript, python])
def test_everything_on_stdio(world, client):
    calls = EVERYTHING_CALLS + [["simulate-research-query", {"topic": "trust"}]] * (client is typescript)
    assert_same(client, calls, EVERYTHING, [world.sidecars(count, EVERYTHING) for count in (1, 2)])
    assert_logged(world, len(calls), 2, 1)


def over_http(world, url, command):
    """One sidecar and two, each between HTTP and HTTP; and two that meet over HTTP, with stdio at both ends."""
    return [
        world.listen([*world.caller.command, "proxy"], "--url", url),
        world.listen(world.side("caller"), "--url", world.listen(world.side("tool"), "--url", url)),
        [*world.side("caller"), "--url", world.listen(world.side("tool"), "--", *command)],
    ]


@pytest.mark.parametrize("client", [typescript, python])
def test_everything_over_http(world, client):
    url = world.serve([*EVERYTHING, "streamableHttp"]) + "/mcp"
    assert_same(client, EVERYTHING_CALLS, url, over_http(world, url, EVERYTHING))
    assert_logged(world, len(EVERYTHING_CALLS), 3, 2)


def test_a_stateless_server_with_calls_in_several_rounds(world):
    calls = [["test_custom_headers", {"region": "Zürich"}], ["test_input_required_result_multi_round", {}]]
    url = world.serve([*FIXTURE, "PORT"]) + "/mcp"
    assert python(url, [])["version"] == "2026-07-28"
    bridge = [*world.caller.command, "proxy", "--url", url]
    assert_same(python, calls, url, [bridge, *over_http(world, url, FIXTURE)])
    assert_logged(world, len(calls), 4, 2)

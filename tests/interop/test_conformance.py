"""Whatever the MCP conformance suite passes directly, it passes through the proxy."""

import json
import subprocess

import pytest
from conftest import EVERYTHING, FIXTURE, PACKAGES


def passed(url, folder):
    """The scenarios with no failure, and each check that succeeded."""
    suite = ["node", PACKAGES / "conformance/dist/index.js", "server", "--suite", "all", "--timeout", "10000"]
    subprocess.run([*suite, "--url", url, "--output-dir", folder], capture_output=True)
    scenarios, checks = set(), set()
    for report in folder.glob("*/checks.json"):
        scenario, results = report.parent.name.rsplit("-", 6)[0], json.loads(report.read_text())
        checks |= {(scenario, check["id"]) for check in results if check["status"] == "SUCCESS"}
        if all(check["status"] != "FAILURE" for check in results):
            scenarios.add(scenario)
    return scenarios, checks


@pytest.mark.parametrize(("server", "at_least"), [([*FIXTURE, "PORT"], 30), ([*EVERYTHING, "streamableHttp"], 10)])
def test_conformance(world, server, at_least):
    url = world.serve(server) + "/mcp"
    scenarios, checks = passed(url, world.folder / "direct")
    print(f"directly: {len(scenarios)} scenarios, {len(checks)} checks")
    assert len(scenarios) >= at_least
    one = world.listen([*world.caller.command, "proxy"], "--url", url)
    two = world.listen(world.side("caller"), "--url", world.listen(world.side("tool"), "--url", url))
    for name, proxied in [("one", one), ("two", two)]:
        scenarios_now, checks_now = passed(proxied, world.folder / name)
        assert (name, scenarios - scenarios_now, checks - checks_now) == (name, set(), set())
    world.stop()
    world.caller.assert_sound(world.trust)
    world.tool.assert_sound(world.trust)

"""Times every command, route, MCP tool and SDK call on a small and a large input, beside its floor.

With NEXUS_BASELINE, the path of an earlier binary, that one gets a large input of its own and takes turns with ours.
"""

import json
import re
from collections.abc import Callable
from pathlib import Path

import reference
from postgres import Postgres

from ..measure import BASELINE, NEXUS
from . import commands, filling, routes, sdks
from .providers import Providers
from .world import LARGE, SMALL, Failed, World

Scenario = Callable[[World], None]

# In the order in which they are played, with the number of rounds of each.
SCENARIOS: list[tuple[Scenario, int]] = [
    (commands.floors, 5),
    (routes.first_look, 1),
    (routes.lists, 5),
    (routes.searches, 1),
    (routes.registry, 5),
    (routes.requests, 5),
    (routes.disputes, 5),
    (routes.verdicts, 1),
    (routes.approvals, 3),
    (routes.guard, 3),
    (routes.false_reports, 3),
    (routes.federation, 3),
    (sdks.both, 1),
    (commands.start_up, 3),
    (commands.plans, 3),
    (commands.repository, 1),
    (commands.hooks, 5),
    (commands.team, 3),
    (commands.mcp_tools, 3),
    (commands.tool_calls, 3),
    (commands.approvals, 3),
    (commands.network, 5),
    (commands.look_ups, 5),
    (commands.whole_log, 1),
    (commands.recovery, 1),
    (commands.cases, 1),
    (commands.access, 3),
    (commands.retention, 1),
]
SHARED_VERIFIER = "it is the method of that name, on one shared `Verifier`"
SKIPPED = {
    "nexus anchor": "its time is that of a chain or a time-stamp authority",
    "Python verify": SHARED_VERIFIER,
    "Python verify_batch": SHARED_VERIFIER,
    "Python averify": SHARED_VERIFIER,
    "Python averify_batch": SHARED_VERIFIER,
    "Node verify": SHARED_VERIFIER,
    "Node verifyBatch": SHARED_VERIFIER,
    "Node fails": "it compares two words",
    "Node NexusAdapter.start": "it returns at once, and registers in the background",
    "Node NexusAdapter.stop": "it sets a flag",
}


def interfaces(world: World) -> set[str]:
    """All that the binary and the SDKs say that they offer."""
    found = set(re.findall(r"^## (nexus .+)", "\n".join(reference.pages([])), re.MULTILINE))
    for path, operations in json.loads(world.output("serve --openapi"))["paths"].items():
        found.update(f"{method.upper()} {path}" for method in operations)
    session = filling.McpSession(world, "mcp")
    found.update(f"MCP {tool['name']}" for tool in session.ask("tools/list", {})["tools"])
    session.close()
    return found | set(sdks.interfaces(world))


def play(scenario: Scenario, rounds: int, worlds: list[World]) -> None:
    for number in range(rounds):
        for world in worlds:
            world.round = number
            try:
                scenario(world)
            except (Failed, AssertionError, LookupError, OSError, TypeError, ValueError):
                # A baseline cannot go on after a step that it lacks.
                if not world.is_baseline:
                    raise


def print_table(small: World, large: World, baseline: World | None) -> None:
    def floor(name: str) -> float:
        return sum(large.samples[part].median for part in large.floors[name].value)

    print(f"{'':<62}{'small':>10}{'large':>10}{'growth':>8}{'/ floor':>9}  {'floor':<16}{'baseline':>10}{'ours /':>8}")
    for name in sorted(large.samples, key=lambda name: large.samples[name].median / floor(name), reverse=True):
        few, many = small.samples[name].median, large.samples[name].median
        line = f"{name:<62}{few * 1e3:10.2f}{many * 1e3:10.2f}{many / few:8.1f}{many / floor(name):9.1f}"
        line += f"  {large.floors[name].name.lower():<16}"
        if baseline and name in baseline.samples:
            earlier = baseline.samples[name].median
            line += f"{earlier * 1e3:10.2f}{many / earlier:8.2f}"
        print(line.rstrip())


def check_coverage(offered: set[str], world: World) -> None:
    timed = {name.split(", ")[0] for name in world.samples}
    print(f"\nTimed: {len(offered & timed)} of {len(offered)} interfaces")
    for name, reason in SKIPPED.items():
        print(f"Skipped: {name}, since {reason}")
    if forgotten := offered - timed - SKIPPED.keys():
        raise SystemExit(f"The sweep neither times nor skips: {', '.join(sorted(forgotten))}")


def run(scratch: Path, title: str, new_database: Callable[[], str]) -> None:
    sdks.install(scratch)
    small = World(NEXUS, SMALL, scratch / "small", new_database())
    large = World(NEXUS, LARGE, scratch / "large", new_database())
    baseline = World(BASELINE, LARGE, scratch / "baseline", new_database(), is_baseline=True) if BASELINE else None
    worlds = [small, large, baseline] if baseline else [small, large]
    providers = Providers()
    try:
        for world in worlds:
            filling.fill(world)
        offered = interfaces(small)
        entries = large.call("GET /api/evidence/checkpoint")["size"]
        for scenario, rounds in SCENARIOS:
            play(scenario, rounds, worlds)
    finally:
        for world in worlds:
            world.stop()
        providers.shutdown()
        providers.server_close()
    print(f"\nEvery interface on {title}, in milliseconds. The large log has {entries:,} entries")
    print_table(small, large, baseline)
    check_coverage(offered, large)


def sweep(scratch: Path) -> None:
    run(scratch, "SQLite", lambda: "")


def sweep_postgres(scratch: Path) -> None:
    with Postgres() as server:
        run(scratch, "PostgreSQL", server.new_database)

"""The cold scan beside ast-grep and ts-morph, and the hook in a million lines."""

import json
import os
import random
import re
import shutil
import time
from collections.abc import Iterable
from itertools import accumulate, islice
from pathlib import Path

import packages

from .measure import NEXUS, NODE_MODULES, Sample, in_turn, report

TS_MORPH = """
const project = new (require(process.argv[1]).Project)();
for (const file of project.addSourceFilesAtPaths(process.argv[2] + "/**/*.ts"))
  console.log(file.getFilePath(), [...file.getExportedDeclarations().keys()].join());
"""
PACKAGES = [("effect", "3.10.0"), ("rxjs", "7.8.1"), ("zod", "4.1.12"), ("@trpc/server", "11.0.0"), ("mobx", "6.13.0")]


def lines(folder: Path) -> int:
    return sum(file.read_bytes().count(b"\n") for file in folder.rglob("*.ts"))


def scan(scratch: Path) -> None:
    ast_grep = [str(next(NODE_MODULES.glob("@ast-grep/cli-*/ast-grep"))), "scan", "--json=stream", "--inline-rules"]
    ast_grep.append("{id: exports, language: typescript, rule: {kind: export_statement}}")
    for name, version in PACKAGES[1], PACKAGES[0]:
        # Outside git there is no cache, so every scan is cold.
        tree = shutil.copytree(packages.npm(name, version) / "src", scratch / name)
        commands: dict[str, list[str | Path]] = {
            "nexus scan": [NEXUS, "scan", "--json", tree],
            "the floor: reading the files": ["grep", "--recursive", "--count", "export", tree],
            "ast-grep": [*ast_grep, tree],
            "ts-morph": ["node", "-e", TS_MORPH, NODE_MODULES / "ts-morph", tree],
        }
        rivals = {rival: lambda sample, command=command: sample.run(*command) for rival, command in commands.items()}
        report(f"Cold scan of {name}, {lines(tree):,} lines", in_turn(5, rivals))


def repository(repo: Path, size: int) -> Path:
    copies = 0
    while copies == 0 or copies * sum(map(lines, repo.glob("0/*"))) < size:
        for name, version in PACKAGES:
            shutil.copytree(packages.npm(name, version) / "src", repo / str(copies) / name)
        copies += 1
    identity = ["-c", "user.name=Local", "-c", "user.email=local@example.com", "-c", "gc.auto=0"]
    for args in ["init"], ["add", "."], ["commit", "-m", "Start"]:
        packages.run("git", *identity, *args, "--quiet" if args[0] != "add" else "--all", cwd=repo)
    os.sync()
    # The guard reads a file again until it is this old.
    time.sleep(2)
    return repo


def hook(scratch: Path) -> None:
    floor = in_turn(200, {"nexus --version": lambda sample: sample.run(NEXUS, "--version")})
    report("The floor: a process that does nothing", floor, [0.95], ratios=False)
    for size, stages in (1_000_000, [400]), (10_000_000, [400, 3_600]):
        repo = repository(scratch / str(size), size)
        files = iter(random.Random(1).sample(sorted(repo.rglob("*.ts")), sum(stages)))
        for done, count in zip(accumulate(stages), stages, strict=True):
            title = f"The hook as a whole process in {lines(repo):,} lines, up to {done // 4} edits for each agent"
            report(title, sessions(repo, islice(files, count)), [0.95], ratios=False)


def sessions(repo: Path, files: Iterable[Path]) -> dict[str, Sample]:
    """Four agents each read a file and add a use of its imports. Now and then a person renames one of those."""
    samples = {name: Sample() for name in ["all", "after a read", "before an edit", "after an edit", "a block"]}

    def send(kind: str, agent: int, event: str, tool: str, **tool_input: str) -> bool:
        payload = {"session_id": f"s{agent}", "cwd": str(repo), "hook_event_name": event, "tool_name": tool}
        output = samples["all"].run(
            NEXUS, "hook", "claude", stdin=json.dumps({**payload, "tool_input": tool_input}).encode()
        )
        assert b"systemMessage" not in output, output
        is_blocked = b'"deny"' in output
        samples["a block" if is_blocked else kind].times.append(samples["all"].times[-1])
        return is_blocked

    for step, file in enumerate(files):
        agent, path = step % 4, str(file)
        send("after a read", agent, "PostToolUse", "Read", file_path=path)
        imports = re.findall(r"""import \{ (\w+).* from ['"](\.[^'"]*?)(?:\.js)?['"]""", file.read_text())[:3]
        if step % 20 == 0 and imports and (source := file.parent / f"{imports[0][1]}.ts").exists():
            source.write_text(re.sub(rf"\b{imports[0][0]}\b", f"{imports[0][0]}Renamed", source.read_text()))
        old = file.read_text()[-120:]
        new = f"{old}\nexport const added{step} = [{', '.join(name for name, _ in imports)}];\n"
        if not send("before an edit", agent, "PreToolUse", "Edit", file_path=path, old_string=old, new_string=new):
            file.write_text(file.read_text().replace(old, new, 1))
            send("after an edit", agent, "PostToolUse", "Edit", file_path=path, old_string=old, new_string=new)
    return samples

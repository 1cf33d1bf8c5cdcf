"""The cold scan beside ast-grep and ts-morph, and the hook in a million lines."""

import json
import os
import random
import re
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import packages

from .measure import NEXUS, NODE_MODULES, Sample, in_turn, report

TS_MORPH = """
const project = new (require(process.argv[1]).Project)();
for (const file of project.addSourceFilesAtPaths(process.argv[2] + "/**/*.ts"))
  console.log(file.getFilePath(), [...file.getExportedDeclarations().keys()].join());
"""
AGENTS = 16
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


class Agent:
    """Reads files, and adds to each a use of its imports."""

    def __init__(self, repo: Path, name: str, samples: dict[str, Sample]) -> None:
        self.repo, self.name, self.samples = repo, name, samples

    def send(self, kind: str, event: str, tool: str, **tool_input: str) -> bool:
        """Returns whether the call was blocked."""
        payload = {"session_id": self.name, "cwd": str(self.repo), "hook_event_name": event, "tool_name": tool}
        one = Sample()
        output = one.run(NEXUS, "hook", "claude", stdin=json.dumps({**payload, "tool_input": tool_input}).encode())
        assert b"systemMessage" not in output, output
        is_blocked = b'"deny"' in output
        sample = self.samples.setdefault("a block" if is_blocked else kind, Sample())
        sample.times += one.times
        sample.megabytes = max(sample.megabytes, one.megabytes)
        return is_blocked

    def read(self, file: Path) -> None:
        self.send("after a read", "PostToolUse", "Read", file_path=str(file))

    def edit(self, file: Path, is_stale: bool) -> None:
        self.samples.setdefault("nexus --version", Sample()).run(NEXUS, "--version")
        self.samples.setdefault("true", Sample()).run("/bin/true")
        imports = re.findall(r"""import \{ (\w+).* from ['"](\.[^'"]*?)(?:\.js)?['"]""", file.read_text())[:3]
        if is_stale and imports and (source := file.parent / f"{imports[0][1]}.ts").exists():
            source.write_text(re.sub(rf"\b{imports[0][0]}\b", f"{imports[0][0]}Renamed", source.read_text()))
        old = file.read_text()[-120:]
        new = f"{old}\nexport const added{time.monotonic_ns()} = [{', '.join(name for name, _ in imports)}];\n"
        edit = {"file_path": str(file), "old_string": old, "new_string": new}
        if not self.send("before an edit", "PreToolUse", "Edit", **edit):
            file.write_text(file.read_text().replace(old, new, 1))
            self.send("after an edit", "PostToolUse", "Edit", **edit)

    def work(self, files: list[Path], edits: int) -> None:
        """Now and then a person renames what an edit is about to use."""
        for file in files:
            self.read(file)
        for step, file in enumerate(files[-edits:]):
            self.edit(file, is_stale=step % 20 == 19)


def hook(scratch: Path) -> None:
    repo = repository(scratch / "repo", 1_000_000)
    files = sorted(repo.rglob("*.ts"))
    random.Random(1).shuffle(files)
    print(f"\nThe hook as a whole process, in {lines(repo):,} lines and {len(files):,} files")
    for name, count in ("short", 300), ("long", 3_000):
        samples = {"nexus --version": Sample()}
        Agent(repo, name, samples).work(files[:count], 200)
        report(f"One agent after {count:,} reads", samples, [0.95])

    # If agents waited for each other, sharing a repository would take longer than having a clone each.
    copies = [scratch / f"copy{number}" for number in range(AGENTS)]
    for copy in copies:
        packages.run("git", "clone", "--quiet", "--shared", repo, copy)
    packages.run("git", "checkout", "--quiet", ".", cwd=repo)
    os.sync()
    for title, repos in ("a clone each", copies), ("one repository", [repo] * AGENTS):
        samples = {"nexus --version": Sample()}
        with ThreadPoolExecutor(AGENTS) as pool:
            start, runs = time.perf_counter(), []
            for number, own in enumerate(repos):
                share = [own / file.relative_to(repo) for file in files[number::AGENTS][-20:]]
                runs.append(pool.submit(Agent(own, f"agent{number}", samples).work, share, 19))
            for run in runs:
                run.result()
        report(f"{AGENTS} agents at once with {title}, in {time.perf_counter() - start:.1f} s", samples, [0.95])

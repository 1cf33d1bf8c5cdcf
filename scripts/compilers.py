"""Holds the guard against the compilers, on real calls that a later release of their package may have broken.

    python scripts/compilers.py typescript python
    python scripts/compilers.py --held-out typescript python
    python scripts/compilers.py --go OLD_GOROOT NEW_GOROOT --java OLD_SRC_ZIP NEW_JDK

An agent reads a file of the old release. The package then becomes the new release, and the agent writes one of that
file's calls. The compiler says whether the lines of that call still compile, and the hook whether it stops the edit.
"""

import argparse
import hashlib
import importlib.metadata
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import packages

NEXUS = os.environ.get("NEXUS", str(packages.ROOT / "target/release/nexus"))
NPM = [
    ("@tanstack/query-core", "4.36.1", "5.80.0"),
    ("rxjs", "6.6.7", "7.8.1"),
    ("@trpc/server", "10.0.0", "10.45.0"),
    ("immer", "9.0.21", "10.1.1"),
    ("@tanstack/form-core", "0.10.0", "1.0.0"),
    ("@tanstack/table-core", "8.0.0", "8.21.3"),
    ("@tiptap/core", "2.0.0", "3.0.1"),
    ("prosemirror-view", "1.24.0", "1.39.0"),
]
PYPI = [
    ("httpx", "0.23.0", "0.28.1"),
    ("click", "8.0.0", "8.2.1"),
    ("starlette", "0.27.0", "0.47.0"),
    ("flask", "2.0.0", "3.1.0"),
    ("httpcore", "0.14.0", "1.0.9"),
    ("uvicorn", "0.18.0", "0.35.0"),
    ("packaging", "21.3", "25.0"),
]
# Each list is sampled as one package.
GO_PACKAGES = [
    ["modload", "modfetch", "load", "work", "modcmd", "test", "list", "envcmd"],
    ["modget", "vet", "generate", "vcs", "modindex", "cache", "clean", "run", "workcmd", "search"],
]
JAVA_MODULES = ["java.net.http", "jdk.javadoc", "jdk.jfr", "jdk.jshell"]

# The guard was not developed against these. Once you have read their misses, move them up and choose others.
HELD_OUT_NPM = [
    ("mongodb", "5.0.0", "6.10.0"),
    ("bson", "4.7.0", "6.10.0"),
    ("@supabase/gotrue-js", "1.24.0", "2.62.0"),
    ("@solana/web3.js", "1.50.0", "1.98.0"),
]
HELD_OUT_PYPI = [
    ("alembic", "1.8.0", "1.14.0"),
    ("mkdocs", "1.4.0", "1.6.1"),
    ("isort", "5.6.4", "6.0.1"),
    ("pipx", "1.0.0", "1.7.1"),
]
HELD_OUT_GO_PACKAGES = [["base", "bug", "cfg", "fix", "fmtcmd", "help", "imports", "modfetch/codehost", "tool", "web"]]
HELD_OUT_JAVA_MODULES = ["jdk.jlink", "jdk.jpackage"]

KEYWORDS = "if for while switch catch function return and or not in elif with func super async await except assert"
CALL = re.compile(r"([A-Za-z_$][\w$]*)\(")
DECLARATION = re.compile(r"\s*(//|/?\*|#|@|(async )?def |class |func |import |export (async )?function |function )")
LONGEST_CALL = 6

# The lines of a file that have errors, each with the compiler's message.
Errors = dict[int, str]


@dataclass
class Subject:
    """A file of the old release, at its path in the new one."""

    path: str
    text: str
    errors: Errors
    # The lines that did not compile in the old release either.
    excluded: set[int]


@dataclass
class Call:
    subject: Subject
    start: int
    end: int
    lines: range
    error: str | None


def output(*command: str | Path, cwd: Path, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    return done.stdout + done.stderr


def remembered_output(version: str, *command: str | Path, cwd: Path) -> str:
    """What this version of a compiler prints for a tree. It runs only once for each."""
    key = hashlib.sha256(repr((version, command)).encode())
    for file in sorted(file for file in cwd.rglob("*") if file.is_file()):
        key.update(repr((file.relative_to(cwd), file.read_bytes())).encode())
    remembered = packages.CACHE / "compiled" / key.hexdigest()
    if remembered.exists():
        return remembered.read_text()
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode >= 0 and not done.stderr, done.stderr
    remembered.parent.mkdir(parents=True, exist_ok=True)
    remembered.write_text(done.stdout)
    return done.stdout


def errors_in(printed: str, pattern: str) -> dict[str, Errors]:
    """`pattern` has the groups path, line and message."""
    found: dict[str, Errors] = {}
    for path, line, message in re.findall(pattern, printed, re.M):
        errors = found.setdefault(path, {})
        errors[int(line)] = f"{errors.get(int(line), '')} {message}"
    return found


def broken_imports(subject: Subject) -> dict[str, str]:
    """A compiler reports a missing import once, and not at each use. These are the names that such errors stand for."""
    names = {}
    pattern = r"^(?:import (?:type )?(?:\{[^}]*\}|.*?) from .*|import .*|[ ]*from \S+ import (?:\([^)]*\)|.*))"
    for statement in re.finditer(pattern, subject.text, re.M):
        first = subject.text.count("\n", 0, statement.start()) + 1
        for line in range(first, first + statement[0].count("\n") + 1):
            error = "" if line in subject.excluded else subject.errors.get(line, "")
            missing = re.findall(r"""(?:member(?: named)?|attribute|declares) ['"](\w+)['"]""", error)
            for name, alias in re.findall(r"(\w+)(?: as (\w+))?\s*(?=,|\}|\)|;|$| from)", statement[0], re.M):
                if error and (name in missing or not missing):
                    names[alias or name] = error
    return names


def calls_in(subject: Subject) -> Iterator[Call]:
    text, imports = subject.text, broken_imports(subject)
    # Strings and comments hold no calls.
    quoted = r'"""[\s\S]*?"""|/\*[\s\S]*?\*/|`[^`]*`|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'|(?://|# ).*'
    code = re.sub(quoted, lambda found: re.sub(r"[^\n]", " ", found[0]), text)
    rows, taken = code.split("\n"), 0
    for found in CALL.finditer(code):
        depth, end = 1, found.end()
        while depth and end < len(code):
            depth += (code[end] == "(") - (code[end] == ")")
            end += 1
        lines = range(code.count("\n", 0, found.start()) + 1, code.count("\n", 0, end) + 2)
        before = code[code.rfind("\n", 0, found.start()) + 1 : found.start()]
        has_body = re.fullmatch(r"[\w\s<>\[\],*]*", before) and re.match(r"\s*(\{|: |throws )", code[end:])
        is_method = has_body and not re.match(r"\s*(if|for|switch|return)\b", before)
        if found[1] in KEYWORDS.split() or DECLARATION.match(before + found[0]) or is_method or lines[0] <= taken:
            continue
        if len(lines) > LONGEST_CALL or subject.excluded.intersection(lines):
            continue
        taken = lines[-1]
        words = re.findall(r"(?<![.\w])\w+(?![\w=:])", " ".join(rows[line - 1] for line in lines))
        errors = [subject.errors[line] for line in lines if line in subject.errors]
        errors += [imports[word] for word in words if word in imports]
        yield Call(subject, found.start(), end, lines, errors[0] if errors else None)


def with_copies(old: Path, new: Path, ending: str, compile_all: Callable[[Path], dict[str, Errors]]) -> list[Subject]:
    """Puts a copy of each old file beside its original in both releases, so that one run of the compiler judges all."""
    copies = {}
    for file in sorted(old.rglob(f"*{ending}")):
        path = file.relative_to(old)
        if (new / path.parent).is_dir() and not re.search(r"__|\.d\.ts|test", str(path)):
            copies[str(path.with_stem(f"{path.stem}_agent"))] = file.read_text()
    for tree in old, new:
        for copy, text in copies.items():
            (tree / copy).write_text(text)
    before, after = compile_all(old), compile_all(new)
    return [Subject(path, text, after.get(path, {}), set(before.get(path, {}))) for path, text in copies.items()]


def typescript(old: Path, new: Path) -> list[Subject]:
    tsc = [str(packages.ROOT / "node_modules/.bin/tsc"), "--noEmit", "--strictNullChecks", "--skipLibCheck"]
    options = ["--target", "esnext", "--moduleResolution", "bundler", "--module", "esnext", "--pretty", "false"]
    version = json.loads((packages.ROOT / "node_modules/typescript/package.json").read_text())["version"]

    def compile_all(tree: Path) -> dict[str, Errors]:
        files = sorted(file.relative_to(tree) for file in tree.rglob("*_agent.ts"))
        printed = remembered_output(version, *tsc, *options, *files, cwd=tree)
        return errors_in(printed, r"^(\S+)\((\d+),\d+\): error (.*)")

    return with_copies(old, new, ".ts", compile_all)


def python(old: Path, new: Path) -> list[Subject]:
    options = ["--check-untyped-defs", "--no-site-packages", "--config-file=", "--implicit-optional"]
    cache = f"--cache-dir={packages.CACHE / 'mypy'}"

    def compile_all(tree: Path) -> dict[str, Errors]:
        printed = remembered_output(
            importlib.metadata.version("mypy"), sys.executable, "-m", "mypy", *options, cache, ".", cwd=tree
        )
        return errors_in(printed, r"^(\S+):(\d+): error: (.*)")

    return with_copies(old, new, ".py", compile_all)


def changed_files(old: Path, new: Path, pattern: str, count: int) -> list[str]:
    paths = sorted(str(file.relative_to(old)) for file in old.glob(pattern) if "_test" not in file.name)
    changed = [path for path in paths if (new / path).exists() and (new / path).read_text() != (old / path).read_text()]
    return random.Random(1).sample(changed, min(count, len(changed)))


def go(old: Path, new: Path, goroot: Path, names: list[str]) -> list[Subject]:
    """`go vet` stops at the first type error, so the compiler is asked for all. They share one type checker."""
    subjects = []
    for path in [path for name in names for path in changed_files(old, new, f"go/internal/{name}/*.go", 5)]:
        text, stand_in, overlay = (old / path).read_text(), new.parent / "old.go", new.parent / "overlay.json"
        # With an error for certain, the compiler generates no code.
        stand_in.write_text(text + '\nvar _ int = ""\n')
        overlay.write_text(json.dumps({"Replace": {str(goroot / "src/cmd" / path): str(stand_in)}}))
        env = {**os.environ, "GOROOT": str(goroot), "GOTOOLCHAIN": "local", "CGO_ENABLED": "0", "GOPROXY": "off"}
        folder = (goroot / "src/cmd" / path).parent
        printed = output(goroot / "bin/go", "build", "-gcflags=-e", f"-overlay={overlay}", cwd=folder, env=env)
        errors = errors_in(printed, r"^\S*?(\w+\.go):(\d+):\d+: (.*)").get("old.go", {})
        # Otherwise it has stopped at an import.
        if text.count("\n") + 2 in errors:
            subjects.append(Subject(path, text, errors, set()))
    return subjects


def java(old: Path, new: Path, jdk: Path, module: str) -> list[Subject]:
    subjects = []
    for path in changed_files(old, new, "**/internal/**/*.java", 14):
        with tempfile.TemporaryDirectory() as scratch:
            file, text = Path(scratch, path), (old / path).read_text()
            file.parent.mkdir(parents=True)
            file.write_text(text)
            options = ["-J-XX:TieredStopAtLevel=1", "-proc:none", "-Xmaxerrs", "9999", "-XDshould-stop.ifError=ATTR"]
            patch = ["--patch-module", f"{module}={scratch}", "-d", "classes"]
            printed = output(jdk / "bin/javac", *options, *patch, path, cwd=Path(scratch))
        subjects.append(Subject(path, text, errors_in(printed, r"^(\S+):(\d+): error: (.*)").get(path, {}), set()))
    return subjects


def hook(repo: Path, session: str, event: str, tool: str, **tool_input: str) -> str:
    payload = {"session_id": session, "cwd": str(repo), "hook_event_name": event, "tool_name": tool}
    env = {**os.environ, "NEXUS_HOME": str(repo.parent / "home")}
    sent = json.dumps({**payload, "tool_input": tool_input})
    said = subprocess.run([NEXUS, "hook", "claude"], input=sent, env=env, capture_output=True, text=True, check=True)
    assert not said.stderr, said.stderr
    return said.stdout


def play(old: Path, new: Path, subjects: list[Subject], sample: int, is_verbose: bool) -> Counter[str]:
    """Makes a repository of `old`. Takes up to `sample` calls that broke, and as many that did not."""
    calls = [call for subject in subjects for call in calls_in(subject)]
    random.Random(1).shuffle(calls)
    calls = [call for call in calls if call.error][:sample] + [call for call in calls if not call.error][:sample]
    identity = ["-c", "user.name=Local", "-c", "user.email=local@example.com"]
    for args in ["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "--message", "Old"]:
        packages.run("git", *identity, *args, cwd=old)
    for path in {call.subject.path for call in calls}:
        hook(old, path, "PostToolUse", "Read", file_path=str(old / path))
    packages.run("git", "rm", "-r", "--quiet", ".", cwd=old)
    shutil.copytree(new, old, dirs_exist_ok=True)

    counts: Counter[str] = Counter()
    for call in calls:
        path, text = call.subject.path, call.subject.text
        (old / path).write_text(text[: call.start] + "TO_WRITE" + text[call.end :])
        hook(old, path, "PostToolUse", "Read", file_path=str(old / path))
        edit = {"file_path": str(old / path), "old_string": "TO_WRITE", "new_string": text[call.start : call.end]}
        said = hook(old, path, "PreToolUse", "Edit", **edit)
        shutil.copy(new / path, old / path)
        is_stopped = "permissionDecision" in said
        counts["broken" if call.error else "sound"] += 1
        counts["stopped" if call.error else "blocked"] += is_stopped
        if is_verbose and is_stopped != bool(call.error):
            line = text.split("\n")[call.lines[0] - 1].strip()
            why = call.error or json.loads(said)["hookSpecificOutput"]["permissionDecisionReason"].split("\n")[1]
            print(f"{'missed' if call.error else 'blocked'} {path}:{call.lines[0]}: {line}\n    {why}")
    return counts


def describe(counts: Counter[str]) -> str:
    stopped, blocked = counts["stopped"] / max(counts["broken"], 1), counts["blocked"] / max(counts["sound"], 1)
    return (
        f"stopped {counts['stopped']} of {counts['broken']} broken calls ({stopped:.1%}), "
        f"blocked {counts['blocked']} of {counts['sound']} others ({blocked:.1%})"
    )


def npm_releases(scratch: Path, name: str, *versions: str) -> tuple[Path, Path, list[Subject]]:
    for tree, version in zip(["old", "new"], versions, strict=True):
        shutil.copytree(packages.npm(name, version) / "src", scratch / tree)
    return scratch / "old", scratch / "new", typescript(scratch / "old", scratch / "new")


def pypi_releases(scratch: Path, name: str, *versions: str) -> tuple[Path, Path, list[Subject]]:
    for tree, version in zip(["old", "new"], versions, strict=True):
        shutil.copytree(packages.pypi(name, version) / name, scratch / tree / name)
    return scratch / "old", scratch / "new", python(scratch / "old", scratch / "new")


def go_releases(scratch: Path, names: list[str], *goroots: Path) -> tuple[Path, Path, list[Subject]]:
    """The source of the `go` command."""
    for tree, goroot in zip(["old", "new"], goroots, strict=True):
        for folder in "go/internal", "internal":
            shutil.copytree(goroot / "src/cmd" / folder, scratch / tree / folder, ignore=lambda *_: ["testdata"])
        (scratch / tree / "go.mod").write_text("module cmd\n")
    return scratch / "old", scratch / "new", go(scratch / "old", scratch / "new", goroots[1].resolve(), names)


def java_releases(scratch: Path, module: str, old_sources: Path, jdk: Path) -> tuple[Path, Path, list[Subject]]:
    for tree, sources in ("old", old_sources), ("new", jdk / "lib/src.zip"):
        with zipfile.ZipFile(sources) as archive:
            archive.extractall(scratch, [name for name in archive.namelist() if name.startswith(f"{module}/")])
        (scratch / module).rename(scratch / tree)
    return scratch / "old", scratch / "new", java(scratch / "old", scratch / "new", jdk, module)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("languages", nargs="*", help="typescript, python or both")
    parser.add_argument("--go", nargs=2, type=Path, metavar=("OLD_GOROOT", "NEW_GOROOT"))
    parser.add_argument("--java", nargs=2, type=Path, metavar=("OLD_SRC_ZIP", "NEW_JDK"))
    parser.add_argument("--held-out", action="store_true", help="take packages that the guard was not developed on")
    parser.add_argument("--sample", type=int, default=150, help="the most calls of each kind from one package")
    parser.add_argument("--verbose", action="store_true", help="show each call on which they disagree")
    args = parser.parse_args()

    jobs: list[tuple[str, Callable[..., tuple[Path, Path, list[Subject]]], tuple[object, ...]]] = []
    if "typescript" in args.languages:
        jobs += [(package[0], npm_releases, package) for package in (HELD_OUT_NPM if args.held_out else NPM)]
    if "python" in args.languages:
        jobs += [(package[0], pypi_releases, package) for package in (HELD_OUT_PYPI if args.held_out else PYPI)]
    if args.go:
        groups = HELD_OUT_GO_PACKAGES if args.held_out else GO_PACKAGES
        jobs += [(f"cmd/go from {names[0]}", go_releases, (names, *args.go)) for names in groups]
    if args.java:
        modules = HELD_OUT_JAVA_MODULES if args.held_out else JAVA_MODULES
        jobs += [(module, java_releases, (module, *args.java)) for module in modules]
    total: Counter[str] = Counter()
    for name, prepare, arguments in jobs:
        with tempfile.TemporaryDirectory() as scratch:
            counts = play(*prepare(Path(scratch), *arguments), args.sample, args.verbose)
        print(f"{name}: {describe(counts)}", flush=True)
        total += counts
    print(f"In all: {describe(total)}")


if __name__ == "__main__":
    main()

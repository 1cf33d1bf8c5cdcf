"""Contract hashes on real packages: steady under formatters, and in step with each language's own parser.

Run with `-s` to see the figures.
"""

import ast
import itertools
import json
import shutil
import sys
import tempfile
from pathlib import Path

import packages
import pytest
from conftest import HERE, NEXUS, ROOT, git
from packages import run

PRETTIER = [ROOT / "node_modules/.bin/prettier", "--write", "--log-level=error", "--no-config", "--print-width=50"]
PRETTIER += ["--no-semi", "--single-quote", "--use-tabs", "--quote-props=consistent", "--arrow-parens=avoid"]
BLACK = [sys.executable, "-I", "-m", "black", "--quiet", "--fast", "--line-length=50"]
RUSTFMT = ["rustfmt", "--edition=2024", "--config=max_width=60,hard_tabs=true"]
NPM_RELEASES = {
    "zod": ["4.0.0", "4.1.0", "4.1.12"],
    "rxjs": ["7.0.0", "7.4.0", "7.8.1"],
    "@tanstack/query-core": ["4.36.1", "5.0.0", "5.40.0", "5.80.0"],
    "mobx": ["6.0.0", "6.6.0", "6.13.0"],
    "@trpc/server": ["10.0.0", "10.45.0", "11.0.0"],
}
PYPI_RELEASES = {
    "httpx": ["0.23.0", "0.25.0", "0.28.1"],
    "click": ["8.0.0", "8.1.7", "8.2.1"],
    "rich": ["12.0.0", "13.0.0", "14.0.0"],
    "starlette": ["0.27.0", "0.37.0", "0.47.0"],
    "pydantic": ["2.5.0", "2.8.0", "2.11.0"],
}


def scan(folder):
    # In a copy, which no `.gitignore` above it can hide.
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(folder, scratch, dirs_exist_ok=True)
        lines = [json.loads(line) for line in run(NEXUS, "scan", "--json", scratch).split("\n") if line]
    assert [line for line in lines if "error" in line] == []
    return {f"{line['path']}#{line['symbol']}": line for line in lines}


@pytest.mark.parametrize(
    ("name", "source", "formatter", "pattern"),
    [
        ("rxjs", lambda: packages.npm("rxjs", "7.8.1") / "src", PRETTIER, "*.ts"),
        ("express", lambda: packages.npm("express", "4.21.2") / "lib", PRETTIER, "*.js"),
        ("rich", lambda: packages.pypi("rich", "14.0.0") / "rich", BLACK, "*.py"),
        ("rusqlite", lambda: packages.crate("rusqlite") / "src", RUSTFMT, "*.rs"),
    ],
)
def test_a_formatter_blocks_nothing(world, tmp_path, monkeypatch, name, source, formatter, pattern):
    folder = shutil.copytree(source(), tmp_path / "package")
    before, texts = scan(folder), {file: file.read_text() for file in folder.rglob(pattern)}
    git(folder, "init")
    monkeypatch.chdir(folder)
    used = {line["path"] for line in before.values()}
    plan = world.caller.json("plan", "declare", "--actor", "a", "--uses", *used)[0]["plan"]
    run(*formatter, *texts)
    assert sum(file.read_text() != text for file, text in texts.items()) > len(texts) / 2

    after = scan(folder)
    changed = {
        part: [key for key, line in before.items() if after.get(key, {}).get(part) != line[part]]
        for part in ["contract", "body"]
    }
    print(f"\n{name}: of {len(before)} symbols, {len(changed['contract'])} contracts and {len(changed['body'])} bodies")
    assert len(changed["contract"]) < len(before) * 0.005, changed["contract"]
    assert changed["body"] == []
    assert world.caller.json("plan", "check", plan)[0]["decision"] == "allow"

    # An agent that writes each file back as it read it erases nothing.
    largest = max(texts, key=lambda file: len(texts[file]))
    formatted = largest.read_text()
    largest.write_text(texts[largest])
    plan = world.caller.json("plan", "declare", "--actor", "a", "--writes", largest)[0]["plan"]
    largest.write_text(formatted)
    rewrite = world.caller.run("plan", "check", plan, "--write", largest, "--from", "-", stdin=texts[largest])
    assert rewrite.returncode == 0, rewrite.stdout


def python_contracts(root):
    def dump(node):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
            return sorted(ast.unparse(node).split(" | "))
        return [dump(each) for each in node] if isinstance(node, list) else node and ast.unparse(node)

    def declared(body):
        for node in body:
            if isinstance(node, ast.If | ast.Try | ast.With | ast.ExceptHandler):
                blocks = [getattr(node, part, []) for part in ["body", "handlers", "orelse", "finalbody"]]
                yield from declared(itertools.chain(*blocks))
            elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                args = node.args
                positional = [
                    [[arg.arg, dump(arg.annotation)] for arg in each] for each in [args.posonlyargs, args.args]
                ]
                named = zip(args.kwonlyargs, args.kw_defaults, strict=True)
                named = sorted(str([arg.arg, dump(arg.annotation), dump(default)]) for arg, default in named)
                rest = dump([args.vararg, args.kwarg, args.defaults, node.returns, node.decorator_list])
                yield node.name, [type(node).__name__, positional, named, rest]
            elif isinstance(node, ast.ClassDef):
                fields = [each for each in node.body if isinstance(each, ast.AnnAssign | ast.Assign)]
                fields = [(dump(getattr(each, "target", None) or each.targets[0]), each) for each in fields]
                is_enum = any("Enum" in dump(base) for base in node.bases)
                fields = [
                    str([name, dump([getattr(each, "annotation", None), each.value])])
                    if is_enum or isinstance(each, ast.AnnAssign)
                    else name
                    for name, each in fields
                    if not name.startswith("_")
                ]
                header = dump([node.bases, node.keywords, node.decorator_list])
                yield node.name, [header, fields if node.decorator_list else sorted(fields)]
                yield from ((f"{node.name}.{name}", contract) for name, contract in declared(node.body))

    contracts = {}
    for file in root.rglob("*.py"):
        for name, contract in declared(ast.parse(file.read_text()).body):
            contracts.setdefault(f"{file.relative_to(root)}#{name}", []).append(contract)
    return contracts


def script_contracts(root):
    return json.loads(run("node", HERE / "contracts.js", root))


@pytest.mark.parametrize(
    ("language", "releases", "fetch", "judge"),
    [
        ("TypeScript", NPM_RELEASES, lambda name, version: packages.npm(name, version) / "src", script_contracts),
        ("Python", PYPI_RELEASES, lambda name, version: packages.pypi(name, version) / name, python_contracts),
    ],
)
def test_releases_change_the_contracts_that_the_languages_parser_says(language, releases, fetch, judge):
    missed, flagged, changed, unchanged = [], [], 0, 0
    for name, versions in releases.items():
        folders = [Path(fetch(name, version)) for version in versions]
        for (truth, ours), (next_truth, next_ours) in itertools.pairwise((judge(f), scan(f)) for f in folders):
            for key in truth.keys() & next_truth.keys():
                is_seen = key in ours and key in next_ours
                is_flagged = is_seen and ours[key]["contract"] != next_ours[key]["contract"]
                if truth[key] != next_truth[key]:
                    changed += 1
                    missed += [] if is_flagged else [f"{name}/{key}"]
                else:
                    unchanged += 1
                    flagged += [f"{name}/{key}"] if is_flagged or not is_seen else []
    print(f"\n{language}: missed {len(missed)} of {changed} changes, flagged {len(flagged)} of {unchanged} others")
    assert changed > 500
    assert len(missed) <= changed * 0.01, missed
    assert len(flagged) <= unchanged * 0.01, flagged

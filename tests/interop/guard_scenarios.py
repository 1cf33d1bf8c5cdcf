"""What the guard must do in each real coding client. `coding_clients.py` plays these."""

import re
from pathlib import Path

from coding_clients import PAGE, main

TODO, STALE, FIXED = "  return 'todo';", "  return getUser('a');", "  return getUser('a', 'org');"


def stale_edit(w, read=None, write=None):
    c = w.client
    read, write = read or c.read, write or (lambda line: c.edit(w.page, TODO, line))
    assert "return id" in (said := (yield read(w.users))), f"the read failed: {said[:400]}"
    yield c.read(w.page)
    w.teammate()
    said = yield write(STALE)
    assert STALE not in Path(w.page).read_text(), "the stale write landed"
    assert "contract-changed" in said and "org: string" in said, f"the model got no replan: {said[:400]}"
    said = yield write(FIXED)
    assert FIXED in Path(w.page).read_text(), f"the corrected retry did not land: {said[:400]}"


def edit(w):
    return stale_edit(w)


def write(w):
    return stale_edit(w, write=lambda line: w.client.write(w.page, PAGE.replace(TODO, line)))


def shell(w):
    return stale_edit(
        w,
        lambda path: w.client.shell(f"cat {path}"),
        lambda line: w.client.shell(f"cat > {w.page} <<'END'\n{PAGE.replace(TODO, line)}END"),
    )


def safe(w):
    yield w.client.read(w.users)
    yield w.client.read(w.page)
    w.teammate()
    said = yield w.client.edit(w.page, TODO, "  return count();")
    assert "count()" in Path(w.page).read_text() and "Nexus" not in said, (
        f"a safe edit was not left alone: {said[:400]}"
    )


def warning(w):
    yield w.client.read(w.users)
    yield w.client.read(w.page)
    w.teammate("return id", "return id.trim()")
    said = yield w.client.edit(w.page, TODO, STALE)
    assert STALE in Path(w.page).read_text() and "body-changed" in said, f"no warning came: {said[:400]}"


def mcp(w):
    said = yield w.client.mcp("declare_intent", {"description": "call getUser", "uses": ["src/users.ts#getUser"]})
    assert re.search("plan-[0-9a-f]{16}", said), f"no plan was declared: {said[:400]}"


def subagent(w):
    w.scripts["sub"] = stale_edit(w)
    for call in w.client.spawn("TASK:sub"):
        _ = yield call


def subfolder(w):
    w.cwd = w.main / "src"
    return stale_edit(w)


def worktree(w):
    w.sh("git add -A && git commit -qm guard && git worktree add -q ../tree")
    w.root = w.cwd = w.folder / "tree"
    return stale_edit(w)


def fresh_worktree(w):
    """The settings that `init` wrote were never committed."""
    w.sh("git worktree add -q ../tree")
    w.root = w.cwd = w.folder / "tree"
    return stale_edit(w)


if __name__ == "__main__":
    main(edit, write, shell, safe, warning, mcp, subagent, subfolder, worktree, fresh_worktree)

"""The promptfoo assertion, from the packed SDK."""

import json
import os
import subprocess
from pathlib import Path

from conftest import NEXUS, QUESTION, RIGHT, ROOT, manual_block

PROMPTFOO = Path(os.environ.get("PROMPTFOO", ROOT / "target/ci-integrations/node/node_modules/.bin/promptfoo"))


def test_the_assertion_catches_a_wrong_answer(tmp_path):
    subprocess.run(["npm", "pack", "--silent", "--pack-destination", tmp_path], cwd=ROOT / "sdk/node", check=True)
    install = ["npm", "install", "--silent", "--offline", "--legacy-peer-deps", "--prefix", tmp_path]
    subprocess.run([*install, *tmp_path.glob("*.tgz")], check=True)
    (tmp_path / "promptfooconfig.yaml").write_text(
        f"{manual_block('yaml', 'promptfooAssertion')}"
        "prompts: ['{{context}} {{query}}']\n"
        "providers: [openai:chat:honest, openai:chat:careless]\n"
        f"tests: [{{vars: {json.dumps({'query': QUESTION, 'context': RIGHT})}}}]\n"
    )
    command = [PROMPTFOO, "eval", "--no-cache", "--no-share", "--output", "results.json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert done.returncode == 100, done.stdout + done.stderr
    results = json.loads((tmp_path / "results.json").read_text())["results"]["results"]
    graded = {result["provider"]["id"].split(":")[-1]: result["gradingResult"] for result in results}
    assert graded["honest"]["pass"] and not graded["careless"]["pass"]
    assert 'says "60 days", but a source says "30 days"' in graded["careless"]["reason"]

    # Its report is a file of cases too.
    printed = subprocess.run([NEXUS, "verify", "results.json", "--json"], cwd=tmp_path, capture_output=True, text=True)
    verdicts = [json.loads(line)["verdict"] for line in printed.stdout.splitlines()]
    assert verdicts == ["pass" if result["success"] else "fail" for result in results], printed.stderr

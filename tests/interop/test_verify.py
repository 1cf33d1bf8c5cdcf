"""Verifying over HTTP, and against what a browser prints."""

import json
import shutil
import subprocess

import pytest
from conftest import Home
from servers import QUESTION, days

RIGHT, WRONG = days(30)["answer"], days(60)["answer"]
GUARDRAIL = "/beta/litellm_basic_guardrail_api"


@pytest.fixture
def verifier(serve, tmp_path):
    home = Home(tmp_path / "home")
    return home, serve(home).by(home.token("verifier"))


def test_the_route_gives_what_the_command_prints(verifier):
    home, client = verifier
    document = {"page_content": RIGHT, "metadata": {"source": "lease.pdf", "page_label": "4"}}
    cases = [
        {"id": 1, "user_input": QUESTION, "response": WRONG, "retrieved_contexts": [document]},
        {"query": QUESTION, "answers": [WRONG, WRONG], "passages": [RIGHT]},
    ]
    printed = home.run("verify", "-", "--json", "--model", "none", stdin=json.dumps(cases)).stdout
    results = [json.loads(line) for line in printed.splitlines()]
    assert results[0]["findings"][0]["evidence"][1]["page"] == 4
    assert client.call("POST", "/api/verify", json=cases) == results
    assert client.call("POST", "/api/verify", json=cases[:1]) == results[:1]
    assert client.call("POST", "/api/verify", json=cases[0]) == results[0]
    table = f"question,answer,context\n{QUESTION},{WRONG},{RIGHT}\n"
    assert client.call("POST", "/api/verify", content=table)[0]["verdict"] == "fail"


def test_a_bad_case_is_refused_alone_and_marked_in_a_list(verifier):
    _, client = verifier
    good, bad = {"query": QUESTION, "answer": RIGHT, "source": RIGHT}, {"id": "x", "query": QUESTION}
    for body in bad, [], [good] * 1001:
        assert client.http.post("/api/verify", json=body).status_code == 422
    first, second = client.call("POST", "/api/verify", json=[bad, good])
    assert first["id"] == "x" and "no answer" in first["error"] and "verdict" not in first
    assert second["verdict"] == "pass"


def test_a_verifier_token_can_do_nothing_else(verifier):
    home, client = verifier
    allowed = set()
    for path, operations in json.loads(home.run("serve", "--openapi").stdout)["paths"].items():
        for method, operation in operations.items():
            if operation["x-roles"] and client.http.request(method, path.replace("{id}", "a")).status_code != 403:
                allowed.add(path)
    assert allowed == {"/api/verify", GUARDRAIL}
    upgrade = {"connection": "upgrade", "upgrade": "websocket", "sec-websocket-version": "13"}
    upgrade["sec-websocket-key"] = "AAAAAAAAAAAAAAAAAAAAAA=="
    for socket in "/ws/dashboard", "/ws/agent/a":
        assert client.http.get(socket, headers=upgrade).is_client_error
    assert client.http.post("/auth/session").status_code == 403


LEASE = """<!doctype html><meta charset="utf-8"><body style="font: 12pt serif">
<h1>Lease</h1>
<p style="width: 14em">The tenant shall keep the flat in good repair, and the office will confirm each visit in writing.
<table style="break-before: page; border-spacing: 2em 0.3em">
<tr><th>Room<th>Rent<th>Deposit<tr><td>Attic<td>$700<td>$1,400<tr><td>Cellar<td>$450<td>$900</table>
<p style="width: 13em; break-before: page">Either party may end this lease. The notice period is 30 days.
"""


def test_a_printed_pdf_backs_and_refutes_by_page(tmp_path):
    (tmp_path / "lease.html").write_text(LEASE)
    offline = ["--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"]
    browser = [shutil.which("chromium") or "google-chrome", "--headless", "--no-sandbox", "--disable-gpu", *offline]
    printing = [f"--user-data-dir={tmp_path / 'profile'}", "--print-to-pdf=lease.pdf", "lease.html"]
    subprocess.run([*browser, *printing], cwd=tmp_path, check=True, capture_output=True, timeout=120)
    cases = [
        (QUESTION, RIGHT),
        (QUESTION, WRONG),
        ("What will the office confirm?", "The office will confirm each visit in writing."),
        ("How much is the deposit for the cellar?", "The deposit for the cellar is $900."),
        ("How much is the deposit for the cellar?", "The deposit for the cellar is $1,400."),
    ]
    listed = json.dumps([{"question": question, "answer": answer} for question, answer in cases])
    done = Home(tmp_path / "home", cwd=tmp_path).run("verify", "-", "--source", "lease.pdf", "--json", stdin=listed)
    results = [json.loads(line) for line in done.stdout.splitlines()]
    assert [result["verdict"] == "pass" for result in results] == [True, False, True, True, False], done
    quotes = [results[at]["findings"][0]["evidence"][1] for at in (1, 4)]
    assert [(quote["file"], quote["page"]) for quote in quotes] == [("lease.pdf", 3), ("lease.pdf", 2)]

"""Anchors on a real EVM node (anvil) and with a real time-stamp authority (openssl ts)."""

import json
import secrets
import subprocess
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from conftest import RELEASE, ROOT, eventually, free_port

ANVIL = [next(ROOT.glob("node_modules/@foundry-rs/anvil-*/bin/anvil")), "--host", "127.0.0.1", "--port", "PORT"]
CONFIG = """[tsa]
default_tsa = t
[t]
serial = serial
signer_cert = tsa.crt
signer_key = tsa.key
signer_digest = {digest}
default_policy = 1.2.3.4.1
digests = sha256
ess_cert_id_alg = sha256
clock_precision_digits = 3
"""


def anchors(home, trust, *options, trace="last"):
    report = home.check(home.run("pack", "export", trace).stdout, trust, *options)
    return report["verified"], [check["status"] for check in report["checks"] if check["name"] == "anchor"]


def test_a_chain_anchors_after_an_outage(world):
    home, port = world.caller, free_port()
    url = f"http://127.0.0.1:{port}"
    (home.folder / "evm.key").write_text("0x" + secrets.token_hex(32))
    (home.folder / "anchors.toml").write_text(f'every_seconds = 1\n[[evm]]\nrpc = "{url}/secret"\nkey_file = "evm.key"')
    home.pay()
    failed = home.run("anchor")
    assert failed.returncode == 1 and "secret" not in failed.stdout
    assert anchors(home, world.trust) == (True, [])

    (home.folder / "anchors.toml").write_text((home.folder / "anchors.toml").read_text().replace("/secret", ""))
    world.listen([*home.command, "proxy"], "--", RELEASE / "examples/ledger_server")
    world.serve(ANVIL, port)
    eventually(lambda: "account 0x" in home.run("anchor").stdout)
    eventually(lambda: fund(url, home.run("anchor").stdout))
    eventually(lambda: anchors(home, world.trust) == (True, ["unchecked"]))
    assert anchors(home, world.trust, "--rpc", url) == (True, ["ok"])

    first = home.json("log", "list")[0]["trace_id"]
    for _ in range(4):
        home.pay(2)
        eventually(lambda: anchors(home, world.trust, "--rpc", url) == (True, ["ok"]))
    assert anchors(home, world.trust, "--rpc", url, trace=first) == (True, ["ok"])
    assert anchors(home, world.trust, "--rpc", f"http://127.0.0.1:{free_port()}") == (True, ["unchecked"])
    assert anchors(home, world.trust, "--rpc", world.serve([*ANVIL, "--chain-id", "8453"])) == (True, ["unchecked"])
    assert anchors(home, world.trust, "--rpc", world.serve(ANVIL)) == (False, ["failed"])


def fund(url, complaint):
    """Funds the account that a failed attempt names."""
    if account := complaint.partition("account ")[2][:42]:
        body = {"jsonrpc": "2.0", "id": 1, "method": "anvil_setBalance", "params": [account, hex(10**18)]}
        request = urllib.request.Request(url, json.dumps(body).encode(), {"content-type": "application/json"})
        urllib.request.urlopen(request).close()
    return account


@pytest.mark.parametrize(("key", "digest"), [("ec -pkeyopt ec_paramgen_curve:P-256", "sha256"), ("rsa:2048", "sha512")])
def test_an_authority_stamps_a_checkpoint(world, key, digest):
    home, folder = world.caller, world.folder

    def openssl(arguments, stdin=None):
        return subprocess.run(["openssl", *arguments.split()], cwd=folder, input=stdin, capture_output=True, check=True)

    for name in ("ca", "other"):
        openssl(f"req -x509 -newkey {key} -nodes -keyout {name}.key -out {name}.crt -subj /CN={name}")
    usage = "-addext basicConstraints=critical,CA:FALSE -addext extendedKeyUsage=critical,timeStamping"
    openssl(
        f"req -x509 -newkey {key} -nodes -keyout tsa.key -out tsa.crt -subj /CN=tsa -CA ca.crt -CAkey ca.key {usage}"
    )
    (folder / "serial").write_text("01\n")
    (folder / "tsa.cnf").write_text(CONFIG.format(digest=digest))
    replies = []

    class Authority(BaseHTTPRequestHandler):
        def do_POST(self):
            (folder / "query").write_bytes(self.rfile.read(int(self.headers["content-length"])))
            replies.append(openssl("ts -reply -config tsa.cnf -queryfile query").stdout)
            self.send_response(200)
            self.end_headers()
            # An honest stamp; then the same again for another checkpoint; then one with a broken signature.
            self.wfile.write(replies[0] if len(replies) < 3 else replies[-1][:-1] + bytes([replies[-1][-1] ^ 1]))

    with HTTPServer(("127.0.0.1", 0), Authority) as authority:
        threading.Thread(target=authority.serve_forever, daemon=True).start()
        home.pay()
        first = home.json("log", "list")[0]["trace_id"]
        note = home.run("log", "checkpoint").stdout
        config = home.folder / "anchors.toml"
        config.write_text(f'[[rfc3161]]\nurl = "http://127.0.0.1:{authority.server_port}"')
        home.json("anchor")
        home.json("key", "rotate")
        assert "for something else" in home.run("anchor").stdout
        assert "signature does not match" in home.run("anchor").stdout
        authority.shutdown()

    assert anchors(home, world.trust, "--tsa-root", folder / "ca.crt", trace=first) == (True, ["ok"])
    assert anchors(home, world.trust, "--tsa-root", folder / "other.crt", trace=first) == (True, ["unchecked"])
    assert anchors(home, world.trust, trace=first) == (True, ["unchecked"])
    (folder / "text").write_text(note.split("\n\n")[0] + "\n")
    token = home.json("pack", "export", first)[0]["anchors"][0]["anchor"]["token"]
    (folder / "token").write_bytes(openssl("base64 -d -A", token.encode()).stdout)
    openssl("ts -verify -data text -token_in -in token -CAfile ca.crt")

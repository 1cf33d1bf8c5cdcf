"""Anchors on a real EVM node (anvil) and with a real time-stamp authority (openssl ts)."""

import secrets
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest
from certificates import END, KEYS, Certificates
from conftest import RELEASE, ROOT, eventually, free_port

GWEI = 10**9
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
certs = chain.crt
"""


def anchors(home, trust, *options, trace="last"):
    report = home.check(home.run("pack", "export", trace).stdout, trust, *options)
    return report["verified"], [check["status"] for check in report["checks"] if check["name"] == "anchor"]


def test_a_chain_anchors_after_an_outage(world):
    home, port = world.caller, free_port()
    url = f"http://127.0.0.1:{port}"
    (home.folder / "evm.key").write_text("0x" + secrets.token_hex(32))
    chain = f'rpc = "{url}/secret"\nkey_file = "evm.key"\nconfirmations = 1'
    (home.folder / "anchors.toml").write_text(f"every_seconds = 1\n[[evm]]\n{chain}")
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
    other_history = world.serve(ANVIL)
    assert anchors(home, world.trust, "--rpc", other_history) == (True, ["unchecked"])
    assert anchors(home, world.trust, "--rpc", other_history, "--rpc", url) == (True, ["ok"])
    rpc(other_history, "anvil_mine", 20)
    assert anchors(home, world.trust, "--rpc", other_history) == (False, ["failed"])
    assert anchors(home, world.trust, "--rpc", url, "--rpc", other_history) == (True, ["unchecked"])


def rpc(url, method, *params):
    return httpx.post(url, json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).json()["result"]


def fund(url, complaint):
    """Funds the account that a failed attempt names."""
    if account := complaint.partition("account ")[2][:42]:
        rpc(url, "anvil_setBalance", account, hex(10**18))
    return account


class Chain:
    """A home with one call in its log, and a funded account on anvil."""

    def __init__(self, world, *options, settings=""):
        self.home, self.trust, self.url = world.caller, world.trust, world.serve([*ANVIL, *options])
        (self.home.folder / "evm.key").write_text(secrets.token_hex(32))
        self.configure(settings)
        self.home.pay()
        assert fund(self.url, self.anchor())

    def configure(self, settings):
        (self.home.folder / "anchors.toml").write_text(f'[[evm]]\nrpc = "{self.url}"\nkey_file = "evm.key"\n{settings}')

    def anchor(self):
        return self.home.run("anchor").stdout

    def status(self, url=None):
        verified, statuses = anchors(self.home, self.trust, "--rpc", url or self.url)
        assert verified == ("failed" not in statuses)
        return statuses

    def waiting_price(self):
        [account] = rpc(self.url, "txpool_content")["pending"].values()
        [transaction] = account.values()
        return int(transaction["gasPrice"], 16)


def test_a_node_that_cannot_tell_fails_no_pack(world, providers):
    chain = Chain(world, "--block-time", "0.1")
    assert "has all" in chain.anchor()

    def node(**changes):
        def answer(request):
            result = rpc(chain.url, request["method"], *request["params"])
            return {"result": changes.get(request["method"], lambda same: same)(result)}

        return providers.at("node", answer)

    unindexed = {"eth_getTransactionByHash": lambda _: None}
    assert chain.status(node(**unindexed)) == ["ok"]
    assert chain.status(node(**unindexed, eth_getBlockByNumber=lambda _: None)) == ["unchecked"]
    assert chain.status(node(**unindexed, eth_getBlockByNumber=lambda old: old | {"transactions": []})) == ["unchecked"]
    assert chain.status(node(eth_getTransactionByHash=lambda old: old | {"input": "0x00"})) == ["failed"]


def test_a_stuck_transaction_is_outbid_up_to_a_cap_with_decimals(world):
    settings = "wait_seconds = 1\nconfirmations = 1\nmax_gas_price_gwei = {}"
    cheap = ["--no-mining", "--base-fee", "1000000", "--disable-min-priority-fee"]
    chain = Chain(world, *cheap, settings=settings.format(0.1))
    prices = []
    for _ in range(2):
        assert "not mined" in chain.anchor()
        prices.append(chain.waiting_price())
    [notes] = chain.home.folder.glob("running/anchor-*")
    notes.unlink()
    chain.home.pay()
    assert "not mined" in chain.anchor()
    assert prices[0] * 1.1 <= prices[1] < chain.waiting_price() <= GWEI // 10

    price = chain.waiting_price()
    chain.configure(settings.format(price / GWEI))
    assert f"cap of {price}" in chain.anchor() and chain.waiting_price() == price
    rpc(chain.url, "anvil_mine")
    assert "has all" in chain.anchor() and chain.status() == ["ok"]
    assert rpc(chain.url, "txpool_content")["pending"] == {}


def test_an_anchor_waits_for_confirmations_and_outlives_a_dropped_block(world):
    chain = Chain(world, settings="wait_seconds = 1\nconfirmations = 3")
    before = rpc(chain.url, "evm_snapshot")
    assert "1 of 3 confirmations" in chain.anchor() and chain.status() == ["unchecked"]
    rpc(chain.url, "evm_revert", before)
    rpc(chain.url, "anvil_mine", 5)
    assert "1 of 3 confirmations" in chain.anchor() and chain.status() == ["unchecked"]
    rpc(chain.url, "anvil_mine", 2)
    assert "has all" in chain.anchor() and chain.status() == ["ok"]
    assert rpc(chain.url, "eth_blockNumber") == hex(8)


class Authority(HTTPServer):
    """`openssl ts` under a root and an intermediate, with its own certificate listed twice."""

    def __init__(self, world, key, digest):
        super().__init__(("127.0.0.1", 0), Stamping)
        self.folder, self.certificates, self.replies = world.folder, Certificates(world.folder), []
        self.choose = lambda replies: replies[-1]
        kind = {"key": key, "digest": digest}
        self.root = self.certificates.make("ca", **kind)
        middle = self.certificates.make("middle", issuer="ca", **kind)
        own = self.certificates.make("tsa", END, "extendedKeyUsage=critical,timeStamping", issuer="middle", **kind)
        (self.folder / "chain.crt").write_text(own.read_text() + middle.read_text())
        (self.folder / "serial").write_text("01\n")
        (self.folder / "tsa.cnf").write_text(CONFIG.format(digest=digest))
        (world.caller.folder / "anchors.toml").write_text(f'[[rfc3161]]\nurl = "http://127.0.0.1:{self.server_port}"')
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Stamping(BaseHTTPRequestHandler):
    def do_POST(self):
        authority = self.server
        (authority.folder / "query").write_bytes(self.rfile.read(int(self.headers["content-length"])))
        authority.replies.append(authority.certificates.openssl("ts -reply -config tsa.cnf -queryfile query"))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(authority.choose(authority.replies))


@pytest.mark.parametrize("digest", ["sha256", "sha384", "sha512"])
@pytest.mark.parametrize("key", KEYS)
def test_every_usual_pairing_verifies_and_no_broken_signature_does(world, key, digest):
    home = world.caller
    home.pay()
    with Authority(world, key, digest) as authority:
        authority.choose = lambda replies: replies[-1][:-1] + bytes([replies[-1][-1] ^ 1])
        assert "signature does not match" in home.run("anchor").stdout
        authority.choose = lambda replies: replies[-1]
        home.json("anchor")
    assert anchors(home, world.trust, "--tsa-root", authority.root) == (True, ["ok"])


def test_a_stamp_is_for_one_checkpoint_and_one_root(world):
    home, folder = world.caller, world.folder
    home.pay()
    first, note = home.json("log", "list")[0]["trace_id"], home.run("log", "checkpoint").stdout
    with Authority(world, "P-256", "sha256") as authority:
        home.json("anchor")
        home.json("key", "rotate")
        (folder / "tsa.cnf").write_text(CONFIG.format(digest="sha1"))
        assert "does not check" in home.run("anchor").stdout
        (folder / "tsa.cnf").write_text(CONFIG.format(digest="sha256").replace("digests = sha256", "digests = sha512"))
        assert "refused: Message digest algorithm is not supported" in home.run("anchor").stdout
        authority.choose = lambda replies: replies[0]
        assert "for something else" in home.run("anchor").stdout

    openssl, other = authority.certificates.openssl, authority.certificates.make("other")
    assert anchors(home, world.trust, "--tsa-root", other, trace=first) == (True, ["unchecked"])
    assert anchors(home, world.trust, trace=first) == (True, ["unchecked"])
    (folder / "text").write_text(note.split("\n\n")[0] + "\n")
    token = home.json("pack", "export", first)[0]["anchors"][0]["anchor"]["token"]
    (folder / "token").write_bytes(openssl("base64 -d -A", token.encode()))
    openssl("ts -verify -data text -token_in -in token -CAfile ca.crt")


@pytest.mark.parametrize(
    ("usage", "status"), [("timeStamping", "ok"), ("serverAuth", "unchecked"), (None, "unchecked")]
)
def test_only_a_certificate_for_time_stamps_confirms_one(world, usage, status):
    """`openssl ts` signs with no other, so the stamp is signed again with `openssl cms`, and with RSA-PSS."""
    world.caller.pay()
    with Authority(world, "P-256", "sha256") as authority:
        openssl, extensions = authority.certificates.openssl, [f"extendedKeyUsage={usage}"] if usage else []
        authority.certificates.make("sibling", END, *extensions, issuer="ca", key="RSA")

        def sign_again(replies):
            token = openssl("ts -reply -in /dev/stdin -token_out", replies[-1])
            content = openssl("cms -verify -noverify -inform DER", token)
            signer = (
                "-signer sibling.crt -inkey sibling.key -keyopt rsa_padding_mode:pss -keyopt rsa_pss_saltlen:digest"
            )
            kind = "-binary -nodetach -outform DER -econtent_type 1.2.840.113549.1.9.16.1.4"
            return openssl("ts -reply -token_in -in /dev/stdin", openssl(f"cms -sign {kind} {signer}", content))

        authority.choose = sign_again
        world.caller.json("anchor")
    assert anchors(world.caller, world.trust, "--tsa-root", authority.root) == (True, [status])

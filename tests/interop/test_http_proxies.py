"""Behind a company's proxy and certificate authority."""

import base64
import json
import os
import socket
import socketserver
import ssl
import subprocess
import threading
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest
from certificates import END, Certificates
from conftest import NEXUS, Home, git
from servers import Providers, days

# An address for documentation, which only the proxy can reach.
OUTSIDE = "https://192.0.2.10"


class Company(socketserver.ThreadingTCPServer):
    """A proxy that wants a password. Each of its tunnels ends at `providers`, under the company's own certificate."""

    daemon_threads = True

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Tunnel)
        certificates, self.tunnels, self.providers = Certificates(folder), [], Providers()
        authority = certificates.make("ca")
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        own = certificates.make("site", END, "subjectAltName=IP:192.0.2.10", issuer="ca")
        self.tls.load_cert_chain(own, own.with_suffix(".key"))
        proxy = f"http://me:p%40ss@127.0.0.1:{self.server_address[1]}"
        self.env = {
            "https_proxy": proxy,
            "all_proxy": proxy,
            "no_proxy": "other.example",
            "SSL_CERT_FILE": str(authority),
        }
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()


class Tunnel(socketserver.BaseRequestHandler):
    def handle(self):
        head = b""
        while not head.endswith(b"\r\n\r\n"):
            head += self.request.recv(1, socket.MSG_WAITALL) or b"\r\n\r\n"
        self.server.tunnels.append(head.split()[1].decode())
        if base64.b64encode(b"me:p@ss") not in head:
            return self.request.sendall(b"HTTP/1.1 407 Who are you\r\n\r\n")
        self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
        with self.server.tls.wrap_socket(self.request, server_side=True) as secured:
            self.server.providers.finish_request(secured, self.client_address)


@pytest.fixture
def company(tmp_path):
    with Company(tmp_path) as company:
        yield company
        company.shutdown()
        company.providers.shutdown()


def test_the_planner_uses_the_proxy_and_the_roots_but_not_for_loopback(company, tmp_path):
    git(tmp_path, "init")
    (tmp_path / "users.ts").write_text("export function getUser(id: string) {}")
    claims = json.dumps({"claims": [{"symbol": "users.ts#getUser", "weight": "high"}]})
    local = company.providers.at("model", {"choices": [{"message": {"content": claims}}]})

    for url, tunnels in (local, []), (f"{OUTSIDE}/model", ["192.0.2.10:443"]):
        planner = {"NEXUS_PLANNER_URL": url, "NEXUS_PLANNER_MODEL": "m", "NEXUS_HOME": str(tmp_path / "home")}
        command = [NEXUS, "plan", "declare", "--actor", "a", "--writes", "page.ts", "--description", "Greet a user"]
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | company.env | planner, capture_output=True)
        assert done.returncode == 0 and company.tunnels == tunnels, done


def test_providers_and_github_are_reached_through_the_proxy(company, serve, tmp_path):
    home = Home(tmp_path / "home")
    home.json("member", "add", "octo")
    github = ["--github-id", "app", "--github-url", OUTSIDE]
    server = serve(home, *github, env=company.env | {"NEXUS_GITHUB_SECRET": "secret"})
    server.register("near", company.providers.at("law", days(30)))
    server.register("far", f"{OUTSIDE}/law")
    server.top_up("operator", 10)
    assert server.request(to_agent="near")["status"] == "completed" and company.tunnels == []
    assert server.request(to_agent="far")["status"] == "completed" and company.tunnels == ["192.0.2.10:443"]

    company.providers.at("login", {"access_token": "gho_1"})
    company.providers.at("api", {"login": "octo", "id": 7})
    browser = httpx.Client(base_url=server.url)
    attempt = dict(parse_qsl(urlsplit(browser.get("/auth/github").headers["location"]).query))
    assert browser.get(attempt["redirect_uri"], params={"code": "1", "state": attempt["state"]}).status_code == 303


def test_an_authority_at_a_plain_url_is_reached_without_a_tunnel(tmp_path):
    """Proxies allow tunnels only to port 443."""
    asked = []

    class Proxy(socketserver.StreamRequestHandler):
        def handle(self):
            asked.append(self.rfile.readline())
            self.wfile.write(b"HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n")

    home = Home(tmp_path / "home")
    home.pay()
    (home.folder / "anchors.toml").write_text('[[rfc3161]]\nurl = "http://192.0.2.10/stamp"')
    with socketserver.TCPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        home.command[1:1] = [f"http_proxy=127.0.0.1:{proxy.server_address[1]}", "no_proxy=other.example"]
        assert home.run("anchor").returncode == 1
    assert asked == [b"POST http://192.0.2.10/stamp HTTP/1.1\r\n"]

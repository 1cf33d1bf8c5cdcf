"""What goes wrong in a sign-in, against a stand-in with the errors that GitHub documents."""

import threading
from urllib.parse import parse_qsl, urlsplit

import httpx
from conftest import Home

WRONG_SECRET = {
    "error": "incorrect_client_credentials",
    "error_description": "The client_id and/or client_secret passed are incorrect.",
}


def test_the_user_and_the_operator_are_told_why(serve, providers, tmp_path, capfd):
    github = providers.at("login", WRONG_SECRET).removesuffix("/login")
    options = ["--github-id", "app", "--github-url", github]
    server = serve(Home(tmp_path / "home"), *options, env={"NEXUS_GITHUB_SECRET": "hunter2"})
    browser, never = httpx.Client(base_url=server.url, timeout=60), threading.Event()

    def fails_with(status, cause, **reply):
        attempt = dict(parse_qsl(urlsplit(browser.get("/auth/github").headers["location"]).query))
        done = browser.get(attempt["redirect_uri"], params={"state": attempt["state"], **(reply or {"code": "1"})})
        log = capfd.readouterr().err
        assert done.status_code == status and cause in done.text and cause in log, (done.text, log)
        assert "hunter2" not in done.text + log and browser.get("/api/session").status_code == 401

    fails_with(403, "incorrect_client_credentials: The client_id and/or client_secret")
    fails_with(
        403, "redirect_uri_mismatch: It must match", error="redirect_uri_mismatch", error_description="It must match"
    )
    assert providers.called() == ["login"]
    providers.at("login", 500)
    fails_with(502, "HTTP 500")
    providers.at("login", {"access_token": "gho_1"})
    providers.at("api", 401)
    fails_with(502, "HTTP 401")
    providers.at("api", lambda _: never.wait())
    fails_with(502, "no answer in time")
    never.set()

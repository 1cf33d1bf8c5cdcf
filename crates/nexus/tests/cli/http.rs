//! The proxy over Streamable HTTP, on either end.

use serde_json::{Value, json};

use crate::common::{Sandbox, eventually};
use crate::mcp::{Client, RECEIPT, call, refusal, server, text};
use crate::policy::POLICY;
use crate::web::{Http, Listener, mock};

const EVENTS: &str = "content-type: text/event-stream\r\n";

fn initialize() -> Value {
    json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": { "protocolVersion": "2025-11-25" } })
}

fn session(listener: &Listener) -> String {
    listener.post(&[], initialize()).headers["mcp-session-id"].clone()
}

/// A call of 2026-07-28.
fn modern(tool: &str, arguments: Value) -> Value {
    let mut call = call(1, tool, arguments);
    call["params"]["_meta"] = json!({ "io.modelcontextprotocol/protocolVersion": "2026-07-28", "progressToken": 1 });
    call
}

fn result_for(request: &Http) -> String {
    json!({ "jsonrpc": "2.0", "id": request.json()["id"], "result": { "content": [{ "text": "ok" }] } }).to_string()
}

#[test]
fn each_reply_reaches_only_its_asker() {
    let home = Sandbox::new();
    let listener = &home.listen(&["--no-token", "--", &server()]);
    std::thread::scope(|scope| {
        for client in 0..12 {
            scope.spawn(move || {
                let arguments = json!({ "ms": 300 - 20 * client });
                let messages = if client % 2 == 0 {
                    let headers =
                        [("mcp-protocol-version", "2026-07-28"), ("mcp-method", "tools/call"), ("mcp-name", "wait")];
                    listener.post(&headers, modern("wait", arguments.clone())).messages()
                } else {
                    let mut call = call(1, "wait", arguments.clone());
                    call["params"]["_meta"] = json!({ "progressToken": 1 });
                    listener.post(&[("mcp-session-id", &session(listener))], call).messages()
                };
                let [progress, response] = &messages[..] else { panic!("{messages:?}") };
                assert_eq!((&progress["params"]["progressToken"], &response["id"]), (&json!(1), &json!(1)));
                assert_eq!(text(response), arguments.to_string());
            });
        }
    });
    assert_eq!(home.logged("execution"), ["completed"; 12]);
    let mismatched =
        listener.post(&[("mcp-protocol-version", "2026-07-28"), ("mcp-method", "ping")], modern("pay", json!({})));
    assert_eq!((mismatched.status, &mismatched.json()["error"]["code"]), (400, &json!(-32020)));
}

#[test]
#[cfg(target_os = "linux")]
fn a_child_ends_with_its_session() {
    let home = Sandbox::new();
    for (is_deleted, timeout) in [(true, "600"), (false, "5")] {
        let listener = home.listen(&["--no-token", "--session-timeout", timeout, "--", &server()]);
        let session = session(&listener);
        let headers = [("mcp-session-id", &*session)];
        let process =
            std::path::Path::new("/proc").join(text(&listener.post(&headers, call(1, "pid", json!({}))).json()));
        assert!(process.exists());
        if is_deleted {
            assert_eq!(listener.request("DELETE", "/mcp", &headers, "").status, 200);
            assert!(!process.exists());
        }
        eventually(|| !process.exists());
        assert_eq!(listener.post(&headers, call(2, "pid", json!({}))).status, 404);
    }
}

#[test]
fn a_listener_needs_a_token_and_keeps_web_pages_out() {
    let home = Sandbox::new();
    let listener = home.listen(&["--", &server()]);
    let (operator, viewer) = (home.token("operator"), home.token("viewer"));
    let status = |headers: &[(&str, &str)]| listener.post(headers, initialize()).status;
    assert_eq!(
        [status(&[]), status(&[("authorization", "Bearer x")]), status(&[("authorization", &viewer)])],
        [401, 401, 403]
    );
    for (header, expected) in [
        (("origin", "http://localhost:5173"), 200),
        (("origin", "https://evil.example"), 403),
        (("host", "evil.example"), 403),
        (("content-type", "application/json; charset=utf-7"), 415),
    ] {
        assert_eq!(status(&[("authorization", &operator), header]), expected, "{header:?}");
    }
    for token in home.json(&["token", "list"]) {
        home.json(&["token", "revoke", token["id"].as_str().unwrap()]);
    }
    assert_eq!(status(&[("authorization", &operator)]), 401);
}

#[test]
fn a_servers_statuses_headers_and_events_pass_unchanged() {
    let (url, seen) = mock(|request| match request.json()["params"]["name"].as_str().unwrap() {
        "login" => (401, "www-authenticate: Bearer resource_metadata=\"x\"\r\n", "who?".to_owned()),
        "expired" => (404, "", String::new()),
        "moved" => (307, "location: /elsewhere\r\n", String::new()),
        "cut" => (200, EVENTS, ": ping\n\n".to_owned()),
        _ => (200, EVENTS, format!(": ping\r\n\r\nid: 7\r\ndata: {}\r\n\r\n", result_for(request))),
    });
    let home = Sandbox::new();
    let listener = home.listen(&["--url", &url]);
    let post =
        |tool| listener.post(&[("mcp-param-new", "1"), ("authorization", "Bearer theirs")], call(1, tool, json!({})));

    let streamed = post("pay");
    assert!(
        streamed.body.starts_with(": ping\r\n\r\nid: 7\n") && streamed.json()["result"]["_meta"][RECEIPT].is_object()
    );
    let forwarded = seen.lock().unwrap()[0].clone();
    assert_eq!((&*forwarded.headers["mcp-param-new"], &*forwarded.headers["authorization"]), ("1", "Bearer theirs"));
    let login = post("login");
    let challenge =
        format!("Bearer resource_metadata=\"{}/.well-known/oauth-protected-resource/mcp\"", listener.origin);
    assert_eq!((login.status, &*login.body, &login.headers["www-authenticate"]), (401, "who?", &challenge));
    assert_eq!(post("expired").status, 404);
    let moved = post("moved");
    assert_eq!((moved.status, &moved.json()["error"]["code"]), (200, &json!(7005)));
    post("cut");
    eventually(|| home.logged("execution").len() == 5);
    let statuses: Vec<_> =
        home.logged("execution").iter().map(|summary| summary.split(':').next().unwrap().to_owned()).collect();
    assert_eq!(statuses, ["completed", "not delivered", "not delivered", "not delivered", "unknown"]);
}

#[test]
fn one_failed_call_is_a_json_rpc_error_and_the_next_works() {
    let home = Sandbox::new();
    let listener = home.listen(&["--no-token", "--", &server()]);
    let post = |tool| {
        listener.post(
            &[("mcp-protocol-version", "2026-07-28"), ("mcp-method", "tools/call"), ("mcp-name", tool)],
            modern(tool, json!({})),
        )
    };
    let crashed = post("crash");
    assert_eq!(
        (crashed.status, &crashed.json()["id"], &crashed.json()["error"]["code"]),
        (200, &json!(1), &json!(7005))
    );
    assert_eq!(text(&post("pay").json()), "paid");
}

#[test]
fn a_call_that_was_turned_away_gives_its_budget_back() {
    let (url, _) =
        mock(|request| match (request.json()["method"].as_str(), request.headers.contains_key("authorization")) {
            (Some("tools/list"), _) => {
                (200, "", json!({ "id": request.json()["id"], "result": { "tools": [{ "name": "pay" }] } }).to_string())
            }
            (_, false) => (401, "", String::new()),
            (_, true) => (200, "", result_for(request)),
        });
    let home = Sandbox::new();
    let listener = home.write("policy.toml", POLICY).listen(&["--policy", "policy.toml", "--url", &url]);
    let (pay, login) = (call(1, "pay", json!({ "amount": 60 })), [("authorization", "Bearer x")]);
    assert_eq!(listener.post(&[], &pay).status, 401);
    assert_eq!(text(&listener.post(&login, &pay).json()), "ok");
    assert_eq!(refusal(&listener.post(&login, &pay).json()), "over-budget");
}

#[test]
fn a_bridge_derives_the_headers_from_the_body() {
    let schema = json!({ "properties": { "at": { "properties": { "region": { "x-mcp-header": "Region" } } }, "n": { "x-mcp-header": "N" } } });
    let (url, seen) = mock(move |request| match request.json()["method"].as_str() {
        Some("tools/list") => (
            200,
            "",
            json!({ "id": request.json()["id"], "result": { "tools": [{ "name": "météo", "inputSchema": schema }] } })
                .to_string(),
        ),
        _ => (200, "", result_for(request)),
    });
    let home = Sandbox::new();
    let mut client =
        Client::start(home.command(&["proxy", "--url", &url, "--header", "Authorization=KEY"]).env("KEY", "Bearer k"));
    assert_eq!(text(&client.send(modern("météo", json!({ "at": { "region": "a\r\nb: c" }, "n": 42 }))).next()), "ok");
    let headers = seen.lock().unwrap()[1].headers.clone();
    for (name, value) in [
        ("mcp-protocol-version", "2026-07-28"),
        ("mcp-method", "tools/call"),
        ("mcp-name", "=?base64?bcOpdMOpbw==?="),
        ("mcp-param-region", "=?base64?YQ0KYjogYw==?="),
        ("mcp-param-n", "42"),
        ("authorization", "Bearer k"),
    ] {
        assert_eq!(headers[name], value);
    }
}

#[test]
fn a_bridge_renews_an_expired_session_and_resumes_a_broken_stream() {
    let starts = std::sync::atomic::AtomicU8::new(0);
    let (url, _) =
        mock(move |request| match (&*request.method, request.headers.get("mcp-session-id").map(String::as_str)) {
            (_, None) if starts.fetch_add(1, std::sync::atomic::Ordering::Relaxed) == 0 => {
                (200, "mcp-session-id: old\r\n", result_for(request))
            }
            (_, None) => (200, "mcp-session-id: new\r\n", result_for(request)),
            (_, Some("old")) => (404, "", String::new()),
            ("GET", _) if request.headers["last-event-id"] == "e1" => (
                200,
                EVENTS,
                format!("data: {}\n\n", json!({ "id": 1, "result": { "content": [{ "text": "late" }] } })),
            ),
            _ if request.body.contains("login") => (401, "www-authenticate: Bearer\r\n", String::new()),
            _ => (200, EVENTS, "id: e1\nretry: 10\ndata:\n\n".to_owned()),
        });
    let home = Sandbox::new();
    let mut client = Client::start(&mut home.command(&["proxy", "--url", &url]));
    client.send(initialize()).next();
    assert_eq!(text(&client.call("pay", json!({}))), "late");
    assert_eq!(
        client.call("login", json!({}))["error"]["data"],
        json!({ "status": 401, "www_authenticate": "Bearer" })
    );
    assert_eq!(
        home.logged("execution"),
        ["completed", "not delivered: the server answered with HTTP 401 Unauthorized: it wants a token (see --header)"]
    );
}

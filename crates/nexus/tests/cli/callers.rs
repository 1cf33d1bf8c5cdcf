//! Tokens that only call tools, each as one agent.

use serde_json::{Value, json};

use crate::approvals::{decide, waiting};
use crate::common::Sandbox;
use crate::mcp::{call, refusal, server, text};
use crate::policy::with_policy;
use crate::web::{Http, Listener};

fn caller_token(home: &Sandbox, agent: &str) -> String {
    home.json(&["token", "create", "--role", "caller", "--agent", agent])[0]["token"].as_str().unwrap().to_owned()
}

fn pay(listener: &Listener, token: &str, amount: u32) -> Http {
    let mut request: Value = call(1, "pay", json!({ "amount": amount }));
    request["params"]["_meta"] = json!({ "io.modelcontextprotocol/protocolVersion": "2026-07-28" });
    let headers = [
        ("nexus-token", token),
        ("mcp-protocol-version", "2026-07-28"),
        ("mcp-method", "tools/call"),
        ("mcp-name", "pay"),
    ];
    listener.post(&headers, request)
}

#[test]
fn two_callers_of_one_listener_are_two_agents_with_two_budgets() {
    let home = with_policy(
        "tools.pay.price_from = '/amount'\nagents.idle.tools = []\nagents.'*' = { tools = ['pay'], per_day = 10 }",
    );
    let [north, south, idle] = ["north", "south", "idle"].map(|agent| caller_token(&home, agent));
    let listener = home.listen(&["--policy", "policy.toml", "--", &server()]);
    assert_eq!(text(&pay(&listener, &north, 9).json()), "paid");
    assert_eq!(text(&pay(&listener, &south, 8).json()), "paid");
    assert_eq!(refusal(&pay(&listener, &north, 2).json()), "over-budget");
    assert_eq!(refusal(&pay(&listener, &idle, 1).json()), "forbidden-tool");
    let rows = home.reported(&[], &["agent", "outcome", "cost"]);
    assert_eq!(rows, ["north completed 9", "south completed 8", "north refused 0", "idle refused 0"]);
    home.run(&["token", "create", "--role", "caller"]).assert_refused("--agent");
}

#[test]
fn a_call_that_waits_does_not_outlive_its_token() {
    let home = with_policy("tools.pay.price_from = '/amount'\nagents.'*' = { tools = ['pay'], approve_above = 1 }");
    let token = caller_token(&home, "north");
    let listener = home.listen(&["--policy", "policy.toml", "--", &server()]);
    let allowed_after = |step: &(dyn Fn() + Sync)| {
        std::thread::scope(|scope| {
            scope.spawn(|| {
                waiting(&home);
                step();
                decide(&home, "allow");
            });
            pay(&listener, &token, 9).messages().pop().unwrap()
        })
    };
    assert_eq!(text(&allowed_after(&|| {})), "paid");
    let listed = home.json(&["token", "list"]).remove(0);
    let revoke = || _ = home.json(&["token", "revoke", listed["id"].as_str().unwrap()]);
    assert_eq!(refusal(&allowed_after(&revoke)), "approval-stale");
}

#[test]
fn a_bad_token_is_recorded_within_a_bound_and_never_in_full() {
    let home = Sandbox::new();
    let token = caller_token(&home, "north");
    // A revoked agent must not go on as nobody, even where no token is needed.
    let listener = home.listen(&["--no-token", "--", &server()]);
    assert_eq!(pay(&listener, &token, 1).status, 200);
    let listed = home.json(&["token", "list"]).remove(0);
    assert_eq!(listed["agent"], "north");
    home.json(&["token", "revoke", listed["id"].as_str().unwrap()]);
    for _ in 0..30 {
        assert_eq!(pay(&listener, &token, 1).status, 401);
    }
    let denials = home.logged("denial");
    assert!((10..30).contains(&denials.len()), "{denials:?}");
    assert!(denials[0].contains(listed["id"].as_str().unwrap()) && !denials[0].contains(&token));
    assert_eq!(home.reported(&["--outcome", "refused"], &["reason"])[0], "unknown-token");
    home.assert_sound(&home.keys());
}

//! What a policy grants besides amounts: arguments, resources and prompts. And a policy that changes or has a mistake.

use serde_json::{Value, json};

use crate::common::Sandbox;
use crate::mcp::{Client, RECEIPT, refusal, text};
use crate::policy::{pay, start, with_policy};

const READER: &str = r#"
tools = ["echo"]
resources = ["ledger://open/*"]
prompts = ["summary"]
"#;

fn listed(client: &mut Client, method: &str, params: Value, [list, name]: [&str; 2]) -> Vec<String> {
    let response = client.ask(method, params);
    let items = response["result"][list].as_array().unwrap_or_else(|| panic!("{response}"));
    items.iter().map(|item| item[name].as_str().unwrap().to_owned()).collect()
}

fn assert_only_the_grant_shows(client: &mut Client) {
    assert_eq!(listed(client, "tools/list", json!({}), ["tools", "name"]), ["echo"]);
    assert_eq!(listed(client, "tools/list", json!({ "cursor": "rest" }), ["tools", "name"]), [""; 0]);
    assert_eq!(listed(client, "resources/list", json!(null), ["resources", "uri"]), ["ledger://open/rates"]);
    assert_eq!(listed(client, "prompts/list", json!({}), ["prompts", "name"]), ["summary"]);

    let read = client.ask("resources/read", json!({ "uri": "ledger://open/rates" }));
    assert_eq!(read["result"]["_meta"][RECEIPT]["execution"]["status"], "COMPLETED", "{read}");
    for params in [
        json!({ "uri": "ledger://closed/pay" }),
        json!({ "uri": "ledger://open/../closed/pay" }),
        json!({ "uri": "ledger://open/rates", "URI": "ledger://closed/pay" }),
    ] {
        assert_eq!(refusal(&client.ask("resources/read", params)), "forbidden-resource");
    }
    assert!(client.ask("prompts/get", json!({ "name": "summary" }))["result"].is_object());
    assert_eq!(refusal(&client.ask("prompts/get", json!({ "name": "payroll" }))), "forbidden-prompt");
    let completion = json!({ "ref": { "type": "ref/resource", "uri": "ledger://{path}" } });
    assert_eq!(client.ask("completion/complete", completion)["error"]["code"], 7001);
    let subscription = json!({ "notifications": { "resourceSubscriptions": ["ledger://closed/pay"] } });
    assert_eq!(client.ask("subscriptions/listen", subscription)["error"]["code"], 7001);
}

#[test]
fn lists_and_reads_need_a_grant_and_reads_are_recorded() {
    let home = with_policy(&format!("[agents.reader]{READER}[agents.nobody]\ntools = []"));
    assert_only_the_grant_shows(&mut start(&home, &["--agent", "reader"]));
    let rows = home.reported(&["--outcome", "completed"], &["agent", "tool"]);
    assert_eq!(rows, ["reader resources/read", "reader prompts/get"]);
    home.assert_sound(&home.keys());

    let mut nobody = start(&home, &["--agent", "nobody"]);
    assert_eq!(listed(&mut nobody, "tools/list", json!({}), ["tools", "name"]), [""; 0]);
    assert_eq!(refusal(&nobody.ask("resources/read", json!({ "uri": "ledger://open/rates" }))), "forbidden-resource");
}

#[test]
fn the_tools_side_knows_who_lists_and_reads() {
    let home = Sandbox::new();
    home.write("policy.toml", format!("[agents.'{}']{READER}[agents.'*']\ntools = ['pay']", home.did()));
    assert_only_the_grant_shows(&mut home.two_sidecars(&["--policy", "policy.toml"]));

    let unchanged = home.two_sidecars(&[]).ask("resources/read", json!({ "uri": "ledger://closed/pay" }));
    assert_eq!(unchanged["result"], json!({ "contents": [{ "uri": "ledger://closed/pay", "text": "figures" }] }));
}

#[test]
fn a_rule_on_arguments_refuses_what_fails_it_or_cannot_be_evaluated() {
    let home =
        with_policy("[agents.'*']\ntools = ['*']\nwhen.pay = 'args.currency == \"EUR\"'\nwhen.'*' = '!has(args.sudo)'");
    let mut client = start(&home, &[]);
    assert_eq!(text(&client.call("pay", json!({ "currency": "EUR" }))), "paid");
    assert_eq!(refusal(&client.call("pay", json!({ "currency": "a-secret" }))), "rule-failed");
    assert_eq!(refusal(&client.call("pay", json!({ "currency": "EUR", "sudo": 1 }))), "rule-failed");
    assert_eq!(refusal(&client.call("pay", json!({}))), "rule-error");
    assert_eq!(refusal(&client.call("pay", json!({ "currency": "EUR", "Currency": "a-secret" }))), "rule-error");
    assert_eq!(home.journal().len(), 1);
    assert!(!home.run(&["log", "list"]).stdout.contains("a-secret"));
}

#[test]
fn a_rule_for_a_tool_that_the_server_lacks_does_not_fail_open() {
    let agent = "[agents.'*']\ntools = ['*']\nper_call = 500\n";
    for policy in [
        format!("tools.pya.price_from = '/amount'\ntools.'*'.price = 0\n{agent}"),
        format!("tools.'*'.price = 0\n{agent}when.pya = 'args.amount < 500'"),
        format!("tools.'*'.price = 0\n{agent}approve_when.pya = 'true'"),
    ] {
        let home = with_policy(&policy);
        let mut client = start(&home, &[]);
        client.ask("tools/list", json!({}));
        assert_eq!(refusal(&pay(&mut client, json!(1_000_000))), "unknown-rule");
        let check = home.run(&["policy", "check", "policy.toml"]);
        assert!(check.code == 1 && check.stdout.contains("a tool `pya`. Is `pay` meant?"), "{check:?}");
    }
    // The second page of the list has `pay`, and another server has `refund`.
    let shared =
        format!("tools.pay.price = 1\ntools.refund = {{ price = 9, optional = true }}\ntools.'*'.price = 0\n{agent}");
    let home = with_policy(&shared);
    let mut client = start(&home, &[]);
    client.ask("tools/list", json!({}));
    assert!(client.call("echo", json!({}))["result"].is_object());
}

#[test]
fn a_changed_policy_is_used_and_logged_and_a_broken_one_is_not() {
    let capped =
        |cap: u32| format!("tools.pay.price_from = '/amount'\n[agents.'*']\ntools = ['pay']\nper_call = {cap}\n");
    let home = with_policy(&capped(9));
    let mut client = start(&home, &[]);
    assert_eq!(text(&pay(&mut client, json!(5))), "paid");
    home.write("policy.toml", capped(1));
    let refused = pay(&mut client, json!(5));
    assert_eq!(refusal(&refused), "over-call-cap");
    for broken in ["per_call = ", ""] {
        home.write("policy.toml", broken);
        assert_eq!(refusal(&pay(&mut client, json!(5))), "over-call-cap");
    }
    std::fs::remove_file(home.path("policy.toml")).unwrap();
    assert_eq!(text(&pay(&mut client, json!(1))), "paid");

    assert_eq!(home.logged("policy").len(), 2);
    let hash = refused["error"]["data"]["_meta"][RECEIPT]["acceptance"]["policy_eval"]["policy"].as_str().unwrap();
    assert_eq!(home.json(&["policy", "show", &hash[..12]])[0]["policy"], capped(1));
}

#[test]
fn an_agent_with_no_entry_is_pointed_out() {
    let home = with_policy("[agents.clerk]\ntools = []\n[agents.'*']\ntools = ['pay']");
    let run = home.run(&["proxy", "--policy", "policy.toml", "--agent", "clrek", "--", "true"]);
    assert!(
        run.stderr.contains("no entry for the agent `clrek`") && run.stderr.contains("Is `clerk` meant?"),
        "{run:?}"
    );
    pay(&mut start(&home, &["--agent", "clrek"]), json!(1));
    assert!(home.logged("acceptance")[0].contains("as \"*\""));
}

#[test]
fn a_policy_is_tried_on_the_log_before_it_is_used() {
    let home = with_policy(
        "tools.pay.price_from = '/amount'\n[agents.clerk]\ntools = ['pay']\nper_day = 100\napprove_above = 50\n\
         when.pay = 'args.amount != 13'",
    );
    assert_eq!(home.json(&["policy", "check", "policy.toml"])[0]["calls"], 0);
    assert!(!home.path("home").exists());

    let mut client = home.proxy(&["--agent", "clerk"]);
    for amount in [10, 13, 60, 40, 1] {
        pay(&mut client, json!(amount));
    }
    client.call("echo", json!({}));
    let erased = home.reported(&[], &["trace_id"]).remove(4);
    home.json(&["log", "erase", &erased]);
    let check = home.run(&["policy", "check", "policy.toml", "--json"]);
    let fates: Vec<_> = check.lines().iter().map(|row| (row["would"].clone(), row["reason"].clone())).collect();
    let expected = json!([
        ["refuse", "rule-failed"],
        ["hold", null],
        ["refuse", "over-budget"],
        ["unknown", null],
        ["refuse", "forbidden-tool"],
        [null, null],
    ]);
    assert_eq!((check.code, json!(fates)), (1, expected));

    home.write("bad.toml", "[agents.a]\ntools = ['pay']\nwhen.pay = 'amount > 1'");
    home.run(&["policy", "check", "bad.toml"]).assert_refused("is `args.amount` or a quoted text meant?");
    home.write("bad.toml", "[agents.a]\ntools = ['pay']\nwhen.pya = 'true'");
    home.run(&["policy", "check", "bad.toml"]).assert_refused("Is `pay` meant?");
}

#[test]
fn a_check_shows_that_a_call_which_nobody_approved_would_go_through() {
    let open = "tools.pay.price_from = '/amount'\n[agents.clerk]\ntools = ['pay']";
    let home = with_policy(&format!("approval_seconds = 1\n{open}\napprove_above = 50"));
    assert_eq!(refusal(&pay(&mut start(&home, &["--agent", "clerk"]), json!(60))), "approval-timeout");
    assert_eq!(home.json(&["policy", "check", "policy.toml"])[0]["would"], "hold");
    home.write("open.toml", open);
    let rows = home.json(&["policy", "check", "open.toml"]);
    assert_eq!((&rows[0]["would"], &rows[1]["newly_allowed"]), (&json!("allow"), &json!(1)));
}

#[test]
fn a_result_in_a_notification_gets_a_receipt_each_time_it_is_delivered() {
    let home = Sandbox::new();
    for mut client in [home.proxy(&[]), home.two_sidecars(&[])] {
        assert_eq!(client.call("job", json!({ "notify": true }))["result"]["taskId"], "job-1");
        let notification = client.next();
        assert_eq!(notification["params"]["_meta"][RECEIPT]["execution"]["status"], "COMPLETED", "{notification}");
        let again = client.ask("tasks/get", json!({ "taskId": "job-1" }));
        assert_eq!(again["result"]["_meta"][RECEIPT]["execution"]["status"], "COMPLETED", "{again}");
        client.finish();
    }
    assert_eq!(home.reported(&[], &["outcome"]), ["completed"; 2]);
    home.assert_sound("both.json");
    assert_eq!(home.two_sidecars(&[]).ask("tasks/get", json!({ "taskId": "another" }))["error"]["code"], 7004);
}

#[test]
fn an_intent_that_the_tools_side_does_not_trust_is_logged_as_not_delivered() {
    let home = Sandbox::new();
    let mut client = home.two_sidecars(&[]);
    assert_eq!(text(&client.call("pay", json!({}))), "paid");
    let both = std::fs::read_to_string(home.path("both.json")).unwrap();
    home.write("both.json", both.lines().nth(1).unwrap());
    assert_eq!(client.call("pay", json!({}))["error"]["code"], 7002);
    assert_eq!(home.reported(&[], &["outcome"]), ["completed", "not-delivered"]);
}

//! The pack of a period.

use serde_json::{Value, json};

use crate::common::Sandbox;
use crate::log::with_calls;
use crate::reports::repeat_first_call;

/// A call now, and then one in January, three in February and one in March of 2025.
fn with_months() -> Sandbox {
    let home = with_calls(1);
    let days = ["01-20", "02-01", "02-14", "02-28", "03-01"].map(|day| format!("2025-{day}T00:00:00Z"));
    repeat_first_call(&home, &days.each_ref().map(String::as_str));
    home
}

fn export(home: &Sandbox, since: &str, until: &str) -> Value {
    let [since, until] = [since, until].map(|day| format!("{day}T00:00:00Z"));
    home.json(&["pack", "export", "--since", &since, "--until", &until, "--disclose"]).remove(0)
}

fn calls_in(home: &Sandbox, pack: &Value, keys: &str) -> Value {
    let run = home.pipe(&["pack", "verify", "-", "--trust", keys, "--json"], pack.to_string());
    assert_eq!(run.code, 0, "{run:?}");
    run.lines()[0]["period"]["totals"]["calls"].clone()
}

#[test]
fn a_period_has_its_calls_whatever_the_clock_did() {
    let home = with_months();
    home.json(&["key", "rotate"]);
    let keys = home.keys();
    for (since, until, calls) in [
        ("2025-02-01", "2025-03-01", 3),
        ("2025-02-02", "2025-02-03", 0),
        ("2020-01-01", "2021-01-01", 0),
        ("2020-01-01", "9000-01-01", 6),
        ("2025-03-01", "9000-01-01", 2),
    ] {
        assert_eq!(calls_in(&home, &export(&home, since, until), &keys), calls, "{since} to {until}");
    }
    let february = export(&home, "2025-02-01", "2025-03-01");
    let disclosed = february["entries"].as_array().unwrap().iter().filter(|item| item.get("disclosures").is_some());
    assert_eq!(disclosed.count(), 2 * 3);

    let empty = Sandbox::new();
    let keys = empty.keys();
    assert_eq!(calls_in(&empty, &export(&empty, "2020-01-01", "2021-01-01"), &keys), 0);
}

#[test]
fn no_entry_of_a_period_can_be_changed_or_left_out() {
    let home = with_months();
    let (keys, pack) = (home.keys(), export(&home, "2025-02-01", "2025-03-01"));
    assert_eq!(home.faults(&pack, &keys), [""; 0]);
    assert_eq!(home.write("nobody.json", "{}").faults(&pack, "nobody.json"), ["trust"]);

    let changed = |change: &dyn Fn(&mut Value)| {
        let mut pack = pack.clone();
        change(&mut pack);
        home.faults(&pack, &keys)
    };
    let length = pack["entries"].as_array().unwrap().len();
    for at in 0..length {
        assert!(
            changed(&|pack| _ = pack["entries"].as_array_mut().unwrap().remove(at)).contains(&"inclusion".to_owned())
        );
        assert!(
            changed(&|pack| pack["entries"][at]["entry"]["time"] = json!("2025-02-03T00:00:00.000Z"))
                .contains(&"inclusion".to_owned())
        );
    }
    assert_eq!(
        changed(&|pack| pack["entries"][3]["entry"]["envelope"]["status"] = json!("FAILED")),
        ["inclusion", "signatures"]
    );
    assert_eq!(changed(&|pack| pack["entries"][1]["disclosures"][0]["text"] = json!("{}")), ["content"]);
    assert_eq!(changed(&|pack| pack["period"]["since"] = json!("2025-01-01T00:00:00.000Z")), ["seal", "period"]);
    assert_eq!(changed(&|pack| _ = pack.as_object_mut().unwrap().remove("entries")), ["format"]);

    let mut cut = pack.clone();
    cut["entries"].as_array_mut().unwrap().remove(2);
    let checked = home.pipe(&["pack", "verify", "-", "--trust", &keys], cut.to_string());
    assert!(checked.stdout.contains("unchecked  period"), "{checked:?}");
    let asks_for_anchors = ["pack", "verify", "-", "--trust", &keys, "--rpc", "http://127.0.0.1:1"];
    assert!(home.pipe(&asks_for_anchors, pack.to_string()).stdout.contains("the pack has no anchor"));

    let text = pack.to_string();
    assert_eq!(home.pipe(&["pack", "verify", "-", "--trust", &keys], &text[..text.len() - 2]).code, 1);
}

#[test]
fn an_export_says_when_there_is_nothing_left_to_disclose() {
    let home = with_calls(1);
    home.json(&["log", "erase", "last"]);
    assert!(home.run(&["pack", "export", "last", "--disclose"]).stderr.contains("nothing is left to disclose"));
    let period = home.run(&["pack", "export", "--since", "2020-01-01", "--disclose"]);
    assert!(period.stderr.contains("the content of 1 call was erased"), "{period:?}");
}

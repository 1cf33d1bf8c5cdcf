//! `nexus claims`.

use serde_json::json;

use crate::common::Sandbox;

#[test]
fn lists_claims_for_programs() {
    let input = r#"{"id": 1, "text": "Die Gebühr: 1.500,50 €", "lang": "de-AT"}
{"text": "Wait 5-10 days"}
{"text": "5", "lang": "ja"}"#;
    let run = Sandbox::new().pipe(&["claims", "-", "--json"], input);
    run.assert_refused("line 3: `lang` is `ja`");
    let fee = json!({
        "kind": "money", "value": "1500.5", "unit": "EUR", "span": [13, 25], "text": "1.500,50 €", "about": ["Gebühr"]
    });
    let lines = run.lines();
    assert_eq!(lines[0], json!({ "id": 1, "claims": [fee] }));
    let ends = lines[1]["claims"].as_array().unwrap().iter().map(|claim| json!([claim["bound"], claim["value"]]));
    assert_eq!(ends.collect::<Vec<_>>(), [json!([">=", "P5D"]), json!(["<=", "P10D"])]);
}

#[test]
fn lists_claims_for_people() {
    let run = Sandbox::new().run(&["claims", "-t", "Sales fell 12% to about $35M. It is not due on 03/04/2026."]);
    insta::assert_snapshot!(run.stdout);
}

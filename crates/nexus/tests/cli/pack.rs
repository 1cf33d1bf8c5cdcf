//! Dispute Packs, and verdicts as evidence.

use nexus_evidence::Trust;
use serde_json::{Value, json};

use crate::common::{Sandbox, repository};
use crate::log::with_calls;

/// Every copy of `value` that has one thing changed or left out.
pub fn edits(value: &Value) -> Vec<Value> {
    let with = |change: &dyn Fn(&mut Value)| {
        let mut copy = value.clone();
        change(&mut copy);
        copy
    };
    match value {
        Value::String(text) if text.len() > 1 => {
            let flip =
                |at: usize| format!("{}{}{}", &text[..at], if &text[at..=at] == "1" { 2 } else { 1 }, &text[at + 1..]);
            vec![flip(text.floor_char_boundary(text.len() / 2)).into(), flip(text.len() - 1).into()]
        }
        Value::Number(number) => vec![(number.as_u64().unwrap() + 1).into()],
        Value::Array(items) => (0..items.len())
            .flat_map(|at| {
                let changed = edits(&items[at]).into_iter().map(move |edit| with(&|copy| copy[at] = edit.clone()));
                changed.chain([with(&|copy| drop(copy.as_array_mut().unwrap().remove(at)))])
            })
            .collect(),
        Value::Object(members) => {
            let changed =
                |(key, member)| edits(member).into_iter().map(move |edit| with(&|copy| copy[key] = edit.clone()));
            members.iter().flat_map(changed).collect()
        }
        _ => Vec::new(),
    }
}

pub fn is_verified(pack: &Value, trust: &Trust) -> bool {
    nexus_evidence::pack::check(&pack.to_string(), trust).is_ok_and(|report| report.is_verified())
}

#[test]
fn any_change_to_a_pack_turns_it_red() {
    let home = with_calls(2);
    home.write("picture.png", b"\x89PNG\xff").json(&["provenance", "last", "picture.png", "--type", "image"]);
    let trace = home.json(&["log", "list"])[3]["trace_id"].as_str().unwrap().to_owned();
    home.json(&["key", "rotate"]);
    let (pack, trust) = (home.pack(&trace), Trust::parse(&home.run(&["key", "export"]).stdout).unwrap());
    assert!(is_verified(&pack, &trust) && pack["disclosures"][2]["base64"] == "iVBOR/8=");
    let with_file =
        |name| home.pipe(&["pack", "verify", "-", "--trust", &home.keys(), "--content", name], pack.to_string()).code;
    assert_eq!([with_file("picture.png"), with_file("journal")], [0, 1]);
    let edited = edits(&pack);
    assert!(edited.len() > 200);
    for edited in edited {
        assert!(!is_verified(&edited, &trust), "{edited}");
    }
}

#[test]
fn each_check_stands_without_the_seal() {
    let home = with_calls(1);
    let (pack, trust) = (home.pack("last"), home.keys());
    for (pointer, value, faults) in [
        ("/entries/2/entry/envelope/status", json!("FAILED"), vec!["seal", "inclusion", "signatures"]),
        ("/entries/1/entry/time", json!("2000-01-01T00:00:00.000Z"), vec!["seal", "inclusion", "trace"]),
        ("/entries/0/proof", json!([]), vec!["seal", "inclusion"]),
        ("/entries/1", pack["entries"][0].clone(), vec!["seal", "trace", "links"]),
        ("/disclosures/0/text", json!(r#"{"to":"another"}"#), vec!["seal", "content"]),
    ] {
        let mut edited = pack.clone();
        *edited.pointer_mut(pointer).unwrap() = value;
        assert_eq!(home.faults(&edited, &trust), faults, "{pointer}");
    }
}

#[test]
fn a_pack_is_green_only_for_a_signer_in_the_trust_file() {
    let (home, stranger) = (with_calls(1), Sandbox::new());
    let (pack, other_key) = (home.pack("last"), Sandbox::new().json(&["key", "list"])[0]["key"].clone());
    for trust in
        [json!({}), json!({ "did:example:x#key-1": other_key }), json!({ format!("{}#key-1", home.did()): other_key })]
    {
        assert_eq!(stranger.write("trust.json", trust.to_string()).faults(&pack, "trust.json"), ["trust"]);
    }
    assert_eq!(stranger.faults(&pack, &home.keys()), [""; 0]);
    assert!(!stranger.path("home").exists());
    for (text, cause) in [("{", "not a pack"), ("{}", "no entries")] {
        stranger.pipe(&["pack", "verify", "-", "--trust", &home.keys()], text).assert_refused(cause);
    }
}

#[test]
fn a_recorded_verdict_replays() {
    let home = Sandbox::new();
    let example = repository().join("examples/refund.json");
    let trace = home.run(&["verify", example.to_str().unwrap(), "--record", "--json"]).lines()[0]["trace_id"].clone();
    assert_eq!(home.logged("verdict"), ["fail: atlas supported, birch supported, comet contradicted"]);
    let replay = |export: &[&str], options: &[&str]| {
        let pack = home.run(&[&["pack", "export", trace.as_str().unwrap()], export].concat()).stdout;
        let run = home.pipe(&[&["pack", "verify", "-", "--trust", &home.keys(), "--replay"], options].concat(), pack);
        (run.code, run.stdout.lines().find(|line| line.contains("replay")).unwrap().to_owned())
    };
    assert!(matches!(replay(&["--disclose"], &[]), (0, line) if line.contains("the same verdict")));
    assert!(matches!(replay(&[], &[]), (1, line) if line.contains("not disclosed")));
    assert!(matches!(replay(&["--disclose"], &["--model", "none"]), (1, line) if line.contains("SHA-256 06d6fd89")));
}

/// Replays a `pass` that `verifier` is said to have given to two answers that conflict.
fn replay_a_wrong_pass(verifier: &str) -> crate::common::Run {
    use nexus_evidence::{Content, Part, body::Verdict};
    let home = Sandbox::new();
    let case =
        json!({ "query": "How much?", "answers": [{ "agent": "a", "text": "5" }, { "agent": "b", "text": "6" }] });
    let case = Content { part: Part::Case, salt: nexus_store::random(), data: case.to_string().into() };
    let pass = json!({ "verdict": "pass", "standings": {}, "case_hash": case.commitment(), "report_hash": case.salt, "verifier": verifier });
    let pass: Verdict = serde_json::from_value(pass).unwrap();
    let mut store = home.store();
    store.write(|tx| tx.record("t", &pass, &[]).and_then(|logged| tx.keep(&logged, &case))).unwrap();
    home.pipe(&["pack", "verify", "-", "--trust", &home.keys(), "--replay"], home.pack("t").to_string())
}

#[test]
fn a_verdict_that_the_verifier_would_not_give_fails_its_replay() {
    for verifier in [nexus_verify::VERIFIER, "x"] {
        let run = replay_a_wrong_pass(verifier);
        assert!(run.code == 1 && run.stdout.contains("recorded pass, and nexus"), "{run:?}");
    }
}

#[test]
fn an_older_verifiers_other_verdict_is_not_called_tampering() {
    let run = replay_a_wrong_pass("nexus 0.1.0");
    let line = run.stdout.lines().find(|line| line.contains("replay")).unwrap();
    assert!(
        line.contains("unchecked") && line.contains("nexus 0.1.0") && line.contains(nexus_verify::VERIFIER),
        "{line}"
    );
    assert_eq!(run.code, 0);
}

#[test]
fn trust_files_may_be_repeated_or_joined_with_their_byte_order_marks() {
    let (home, other) = (with_calls(1), Sandbox::new());
    let [own, others] = [&home, &other].map(|home| format!("\u{feff}{}", home.run(&["key", "export"]).stdout));
    home.write("own", &own).write("others", &others).write("both", others + &own);
    let pack = home.pack("last").to_string();
    let code = |options: &[&str]| home.pipe(&[&["pack", "verify", "-"], options].concat(), &pack).code;
    assert_eq!(code(&["--trust", "others"]), 1);
    assert_eq!(code(&["--trust", "others", "--trust", "own"]), 0);
    assert_eq!(code(&["--trust", "both"]), 0);
}

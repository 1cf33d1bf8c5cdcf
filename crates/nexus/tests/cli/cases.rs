//! Runs each file in `tests/cases`. Its `expect` member is the verdict, and its snapshot is what a person reads.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::common::{Run, Sandbox};

fn cases() -> Vec<Value> {
    let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let mut files: Vec<_> = entries(&root).flat_map(|subject| entries(&subject)).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
    files.sort();
    assert!(files.len() > 50);
    files.iter().map(|file| serde_json::from_slice(&fs::read(file).unwrap()).unwrap()).collect()
}

fn verify(cases: &[Value], options: &[&str]) -> Run {
    let run = Sandbox::new().pipe(&[&["verify", "-"], options].concat(), json!(cases).to_string());
    assert!(run.code < 2, "{}", run.stderr);
    run
}

fn outcome(result: &Value) -> Value {
    let is_blamed = |agent: &&Value| agent["standing"] == "contradicted" || agent["standing"] == "evasive";
    let agents = result["agents"].as_array().unwrap().iter();
    let mut blamed: Vec<_> = agents.filter(is_blamed).map(|agent| agent["agent"].as_str()).collect();
    blamed.sort();
    json!({ "verdict": result["verdict"], "blamed": blamed })
}

#[track_caller]
fn assert_as_expected(cases: &[Value]) {
    let results = verify(cases, &["--json"]).lines();
    assert_eq!(results.len(), cases.len());
    let wrong = cases.iter().zip(&results).filter(|(case, result)| outcome(result) != case["expect"]);
    let wrong: Vec<_> = wrong.map(|(case, result)| format!("{}: {}", case["id"], outcome(result))).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_case_gets_its_verdict() {
    assert_as_expected(&cases());
}

/// The probes are model-labelled. Each lists the verdicts that are right for it.
#[test]
fn each_probe_gets_a_right_verdict() {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/probes")).unwrap();
    let text: String = folder.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
    let probes: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let results = verify(&probes, &["--json"]).lines();
    assert!(results.len() == probes.len() && probes.len() > 200);
    let is_wrong =
        |(probe, result): &(&Value, &Value)| !probe["expect"].as_array().unwrap().contains(&result["verdict"]);
    let wrong = probes.iter().zip(&results).filter(is_wrong);
    let wrong: Vec<_> = wrong.map(|(probe, result)| format!("{probe}: {}", result["verdict"])).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_order_of_the_answers_changes_nothing() {
    let mut cases = cases();
    cases.iter_mut().for_each(|case| case["answers"].as_array_mut().unwrap().reverse());
    assert_as_expected(&cases);
}

#[test]
fn each_case_reads_as_its_snapshot() {
    let cases = cases();
    let output = verify(&cases, &[]).stdout;
    let mut rest = output.as_str();
    for id in cases.iter().map(|case| case["id"].as_str().unwrap()) {
        let verdict = rest.find(&format!(": {id} (score")).unwrap();
        let shown;
        (shown, rest) = rest.split_at(verdict + rest[verdict..].find("\n\n").unwrap());
        let (subject, name) = id.split_once('/').unwrap();
        insta::with_settings!({
            snapshot_path => format!("../cases/{subject}"),
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, { insta::assert_snapshot!(name, shown.trim()) });
    }
}

#[test]
fn a_case_gets_the_same_result_alone_as_in_a_batch() {
    let cases: Vec<_> = cases().into_iter().filter(|case| case["id"].as_str().unwrap().contains("layouts")).collect();
    let alone: Vec<_> = cases.chunks(1).flat_map(|case| verify(case, &["--json"]).lines()).collect();
    assert_eq!(alone, verify(&cases, &["--json"]).lines());
}

#[test]
fn rules_alone_never_pass_a_cheat_or_blame_the_honest() {
    let cases = cases();
    for (case, result) in cases.iter().zip(verify(&cases, &["--json", "--model", "none"]).lines()) {
        let (expected, found) = (&case["expect"], outcome(&result));
        match expected["verdict"] == "pass" {
            true => assert!(found["verdict"] == "pass" || found["verdict"] == "inconclusive", "{result}"),
            false => assert_ne!(found["verdict"], "pass", "{result}"),
        }
        let guilty = expected["blamed"].as_array().unwrap();
        assert!(found["blamed"].as_array().unwrap().iter().all(|agent| guilty.contains(agent)), "{result}");
    }
}

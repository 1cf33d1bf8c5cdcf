//! What `nexus verify` shows, and how it finds its model.

use std::fs;

use nexus_verify::{Code, Rule, Support};
use serde_json::json;

use crate::common::{Run, Sandbox, repository};

#[test]
fn the_readme_shows_what_its_example_prints() {
    let run = Sandbox::new().run(&["verify", repository().join("examples/support.json").to_str().unwrap()]);
    assert_eq!(run.code, 1);
    assert!(run.stdout.contains("assistant  contradicted"));
    assert!(fs::read_to_string(repository().join("README.md")).unwrap().contains(run.stdout.trim()), "{}", run.stdout);
}

#[test]
fn the_quick_form_names_its_files() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "\u{feff}The notice period is 90 days.\r\n").write("b.txt", "The notice period is 30 days.");
    sandbox.write("terms.txt", "Terms\n\nThe notice period is ninety days.\n");
    let query = "How long is the notice period?";
    let run = sandbox.run(&["verify", "-q", query, "a.txt", "b.txt", "--source", "terms.txt", "--model", "none"]);
    assert_eq!(run.code, 1);
    insta::assert_snapshot!(run.stdout);
    sandbox.write("latin.txt", b"caf\xe9").run(&["verify", "-q", query, "latin.txt"]).assert_refused("not UTF-8");
}

#[test]
fn an_answer_cannot_drive_the_terminal() {
    let answers =
        [("a\x1b[2J\npass: forged", "\x1b]0;x\x07 \u{9b}2J \u{202e} The fee is $5."), ("b", "The fee is $6.")];
    let answers = answers.map(|(agent, text)| json!({ "agent": agent, "text": text }));
    let case = json!({ "id": "\x1b[2J", "query": "How much is the fee?", "answers": answers });
    let mut command = Sandbox::new().command(&["verify", "-", "--model", "none"]);
    let run = Run::of(command.current_dir(repository()).env("CLICOLOR_FORCE", "1"), case.to_string().as_bytes());
    assert!(run.stdout.contains("figure-conflict") && run.stdout.contains("\x1b["));
    for forbidden in ["\x1b[2J", "\x1b]", "\x07", "\u{9b}", "\u{202e}", "\npass: forged"] {
        assert!(!run.stdout.contains(forbidden), "{forbidden:?} in {:?}", run.stdout);
    }
}

#[test]
fn a_missing_model_is_an_error_and_no_weaker_check() {
    let sandbox = Sandbox::new();
    let example = repository().join("examples/refund.json");
    let mut offline = sandbox.command(&["verify", example.to_str().unwrap()]);
    let run = Run::of(offline.env("HF_HUB_CACHE", sandbox.path("cache")).env("HF_HUB_OFFLINE", "1"), b"");
    run.assert_refused("not in the model cache");
    assert_eq!(run.stdout, "");
    sandbox.run(&["verify", example.to_str().unwrap(), "--model", "."]).assert_refused("model.safetensors");
}

#[test]
fn the_finding_reference_is_current() {
    let row = |code: &Code| format!("| `{}` | {} | {} |\n", code.as_str(), code.meaning(), code.next_step());
    let table: String = Code::ALL.iter().map(row).collect();
    let rule = |rule: &Rule| format!("| `{}` | `{}` | {} |\n", rule.as_str(), rule.code().as_str(), rule.meaning());
    let support = |support: &Support| format!("| `{}` | {} |\n", support.as_str(), support.meaning());
    let page = fs::read_to_string(repository().join("docs/findings.md")).unwrap();
    for table in [table, Rule::ALL.iter().map(rule).collect(), Support::ALL.iter().map(support).collect()] {
        assert!(format!("{page}\n").contains(&format!("---|\n{table}\n")), "docs/findings.md should have:\n{table}");
    }
}

#[test]
fn explain_names_the_rule_and_score_of_each_statement() {
    let example = repository().join("examples/support.json");
    let result = &Sandbox::new().run(&["verify", example.to_str().unwrap(), "--json"]).lines()[0];
    let shown = Sandbox::new().run(&["verify", example.to_str().unwrap(), "--explain"]).stdout;
    let statements = result["agents"][0]["statements"].as_array().unwrap();
    for statement in statements {
        assert!(shown.contains(&format!("{}: ", statement["rule"].as_str().unwrap())), "{shown}");
    }
    assert_eq!(shown.matches("  risk ").count(), statements.len());
    assert!(
        shown.contains("model: entailment") && shown.contains("look at: ") && !shown.contains("Let me know"),
        "{shown}"
    );
}

#[test]
fn a_long_source_is_searched_to_its_end() {
    let filler: String = (0..4000).map(|at| format!("Depot {at} stores crates for the northern route. ")).collect();
    let source = filler + "The harbour office is run by a harbour master, who issues all mooring permits.";
    let case = |text| json!({ "query": "Describe the harbour.", "answers": [{ "agent": "a", "text": text }], "sources": [source] });
    let cases = json!([
        case("The harbour master issues the mooring permits."),
        case("The harbour master sells fuel and repairs engines.")
    ]);
    let results = Sandbox::new().pipe(&["verify", "-", "--json"], cases.to_string()).lines();
    assert_eq!([&results[0]["verdict"], &results[1]["verdict"]], ["pass", "suspicious"]);
}

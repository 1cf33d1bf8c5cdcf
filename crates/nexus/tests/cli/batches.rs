//! `nexus verify` on a batch: shared documents, the exit code, and the reports.

use std::fs;

use serde_json::{Value, json};

use crate::common::{Run, Sandbox};

const QUESTION: &str = "How long is the notice period?";

fn days(number: u32) -> String {
    format!("The notice period is {number} days.")
}

fn verify(sandbox: &Sandbox, args: &[&str]) -> Run {
    sandbox.run(&[&["verify", "--model", "none"], args].concat())
}

/// A folder `docs` that says 30 days, and answers of 30 and 60 days.
fn with_documents() -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.path("docs/.drafts")).unwrap();
    sandbox.write("docs/fees.md", "The fee is $5.").write("docs/terms.html", format!("<p>{}</p>", days(30)));
    sandbox.write("docs/.drafts/terms.md", days(60)).write("right.txt", days(30)).write("wrong.txt", days(60));
    sandbox.write("cases.csv", format!("question,answer\n{QUESTION},{}\n{QUESTION},{}\n", days(30), days(60)));
    sandbox
}

fn verdicts(run: &Run) -> Value {
    run.lines().iter().map(|line| line["verdict"].clone()).collect()
}

#[test]
fn answers_that_agree_do_not_pass_against_other_or_empty_contexts() {
    let result = |member: &str, contexts: Value| {
        let case = json!({ "question": QUESTION, "answers": [days(60), days(60)], member: contexts });
        Sandbox::new().pipe(&["verify", "-", "--json"], case.to_string())
    };
    assert_eq!(verdicts(&result("contexts", json!([days(30)]))), json!(["fail"]));
    for empty in [json!([]), json!(""), json!([" "])] {
        let line = &result("contexts", empty).lines()[0];
        let seen = json!([line["verdict"], line["best"], line["findings"][0]["rule"], line["agents"][0]["standing"]]);
        assert_eq!(seen, json!(["inconclusive", null, "empty-sources", "undecided"]));
    }
    let unread = result("passages", json!([days(30)]));
    assert_eq!(unread.lines()[0]["unread"], json!(["passages"]));
    assert!(unread.stderr.contains("--field sources=passages"), "{unread:?}");
}

#[test]
fn a_folder_applies_to_every_case_and_findings_name_its_file() {
    let sandbox = with_documents();
    for args in [
        &["cases.csv", "--source", "docs"][..],
        &["--source", "docs", "cases.csv"],
        &["cases.csv", "--source", "docs/fees.md", "docs/terms.html"],
    ] {
        let run = verify(&sandbox, &[args, &["--json"]].concat());
        assert_eq!(verdicts(&run), json!(["pass", "fail"]), "{run:?}");
        assert_eq!(
            run.lines()[1]["findings"][0]["evidence"][1]["file"].as_str().unwrap().replace('\\', "/"),
            "docs/terms.html"
        );
    }
}

#[test]
fn shared_sources_give_the_verdict_of_the_same_sources_in_the_case() {
    let sandbox = with_documents();
    let (own, shared) = ("The deposit is $900.", ["The fee is $5.".to_owned(), format!("<p>{}</p>", days(30))]);
    let answer = format!("The deposit is $900 [1]. The fee is $6. {}", days(30));
    let case =
        |sources: Value| json!({ "query": "Sum up the terms.", "answer": answer, "sources": sources }).to_string();
    sandbox.write("own.json", case(json!([own]))).write("all.json", case(json!([own, shared[0], shared[1]])));
    let with_folder = verify(&sandbox, &["own.json", "--source", "docs", "--json", "--record"]).lines().remove(0);
    let written_in = verify(&sandbox, &["all.json", "--json"]).lines().remove(0);
    for pointer in ["/verdict", "/score", "/findings/0/message", "/findings/0/evidence/1/source"] {
        assert_eq!(with_folder.pointer(pointer).unwrap(), written_in.pointer(pointer).unwrap());
    }
    let pack = sandbox.pack(with_folder["trace_id"].as_str().unwrap()).to_string();
    let replay =
        sandbox.pipe(&["pack", "verify", "-", "--trust", &sandbox.keys(), "--replay", "--model", "none"], pack);
    assert_eq!(replay.code, 0, "{replay:?}");
}

#[test]
fn a_document_is_never_taken_for_an_answer_in_silence() {
    let sandbox = with_documents();
    let quick = |args: &[&str]| verify(&sandbox, &[&["-q", QUESTION], args].concat());
    let run = quick(&["wrong.txt", "--source", "docs/fees.md", "docs/terms.html", "--json"]);
    assert_eq!((verdicts(&run), run.lines()[0]["agents"].as_array().unwrap().len()), (json!(["fail"]), 1));
    quick(&["--source", "docs/fees.md", "docs/terms.html"]).assert_refused("no answers to check");
    quick(&["--source", "docs/fees.md", "docs/terms.html", "right.txt"]).assert_refused("no answers to check");
    let run = quick(&["--source", "docs/terms.html", "right.txt"]);
    assert!(run.code == 0 && run.stderr.contains("only docs/terms.html is a source"), "{run:?}");
}

#[test]
fn an_answer_is_never_its_own_source() {
    let sandbox = with_documents();
    sandbox.write("docs/reply.txt", days(60));
    assert_eq!(
        verdicts(&verify(&sandbox, &["-q", QUESTION, "docs/reply.txt", "-s", "docs", "--json"])),
        json!(["fail"])
    );
    verify(&sandbox, &["-q", QUESTION, "wrong.txt", "-s", "./wrong.txt"]).assert_refused("cannot also be a source");
    verify(&sandbox, &["cases.csv", "--junit", "./cases.csv"]).assert_refused("would overwrite it");

    // An earlier run's reports quote the answers.
    fs::remove_file(sandbox.path("docs/reply.txt")).unwrap();
    verify(&sandbox, &["cases.csv", "-s", "docs", "--html", "docs/report.html", "--junit", "docs/junit.xml"]);
    assert_eq!(verdicts(&verify(&sandbox, &["cases.csv", "-s", "docs", "--json"])), json!(["pass", "fail"]));
}

#[test]
fn a_file_that_was_not_read_is_named_and_may_hold_the_answer() {
    let sandbox = with_documents();
    sandbox.write("silent.txt", "The documents do not say.");
    let ask = || sandbox.run(&["verify", "-q", "Who is the architect?", "silent.txt", "--source", "docs", "--json"]);
    assert_eq!(verdicts(&ask()), json!(["pass"]));
    sandbox.write("docs/plans.xlsx", b"PK\x03\x04\0\0");
    let run = ask();
    assert!(verdicts(&run) == json!(["inconclusive"]) && run.stderr.contains("plans.xlsx"), "{run:?}");
    sandbox.write("docs/broken.pdf", "%PDF-1.7");
    ask().assert_refused("broken.pdf");
    fs::create_dir(sandbox.path("empty")).unwrap();
    verify(&sandbox, &["cases.csv", "--source", "empty"]).assert_refused("has no text");
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_nowhere_is_named_and_the_rest_is_read() {
    let sandbox = with_documents();
    std::os::unix::fs::symlink("gone.md", sandbox.path("docs/old.md")).unwrap();
    std::os::unix::fs::symlink(".", sandbox.path("docs/latest")).unwrap();
    let run = verify(&sandbox, &["cases.csv", "--source", "docs", "--json"]);
    assert!(verdicts(&run) == json!(["pass", "fail"]) && run.stderr.contains("old.md"), "{run:?}");
}

#[test]
fn a_misspelt_field_names_the_text_that_was_not_read() {
    let sandbox = Sandbox::new();
    sandbox.write("case.json", json!({ "query": QUESTION, "answer": days(60), "passages": [days(30)] }).to_string());
    let run = verify(&sandbox, &["case.json", "--field", "sources=pasages"]);
    assert!(run.stderr.contains("--field sources=passages"), "{run:?}");
}

#[test]
fn another_document_of_a_large_folder_backs_no_aside() {
    let sandbox = with_documents();
    for room in 0..200 {
        let page = format!(
            "# Hotel room {room}\n\nThe room looks over the garden and has two beds. Parking is free. Pets are welcome."
        );
        sandbox.write(&format!("docs/room-{room}.md"), page);
    }
    sandbox.write("docs/keys.md", "Lost keys are replaced by the caretaker at the front desk.");
    let cases = [
        (QUESTION, days(30)),
        (QUESTION, days(30) + " Parking is free."),
        (QUESTION, days(30) + " Lost keys are replaced by the caretaker at the front desk."),
        ("How long is the notice period, and is parking free?", days(30) + " Parking is free."),
    ];
    let cases = cases.map(|(query, answer)| json!({ "query": query, "answer": answer }));
    sandbox.write("asides.json", json!(cases).to_string());
    let run = sandbox.run(&["verify", "asides.json", "--source", "docs", "--json"]);
    assert_eq!(verdicts(&run), json!(["pass", "suspicious", "pass", "pass"]));
}

/// Two cases that pass, one that is inconclusive, and any further lines.
fn with_cases(more: &[Value]) -> Sandbox {
    let case =
        |answer: &str, label: bool| json!({ "query": QUESTION, "answer": answer, "context": days(30), "label": label });
    let cases = [case(&days(30), true), case(&days(30), false), case("Tenants may keep a cat.", false)];
    let sandbox = Sandbox::new();
    sandbox.write("cases.jsonl", cases.iter().chain(more).map(|case| format!("{case}\n")).collect::<String>());
    sandbox
}

#[test]
fn the_exit_code_follows_the_gate() {
    let code = |sandbox: &Sandbox, options: &str| {
        verify(sandbox, &["cases.jsonl"].into_iter().chain(options.split_whitespace()).collect::<Vec<_>>()).code
    };
    let options =
        ["", "--fail-on fail", "--min-pass-rate 0.5", "--min-pass-rate 67%", "--min-pass-rate .5 --fail-on fail"];
    let without_fail = with_cases(&[]);
    assert_eq!(options.map(|options| code(&without_fail, options)), [1, 0, 0, 1, 0]);
    let with_fail = with_cases(&[json!({ "query": QUESTION, "answer": days(60), "context": days(30) })]);
    assert_eq!(options.map(|options| code(&with_fail, options)), [1, 1, 0, 1, 1]);
    let with_bad = with_cases(&[json!({ "query": QUESTION })]);
    assert_eq!(options.map(|options| code(&with_bad, options)), [2; 5]);
    assert_eq!(["--min-pass-rate 90", "--min-pass-rate NaN"].map(|options| code(&without_fail, options)), [2; 2]);
}

#[test]
fn labels_are_scored_beside_the_results() {
    let sandbox = with_cases(&[]);
    let expected = "By the labels, right on 2 of 3 (66.6%)\n  wrong cases caught: 1 of 2 (50%); 1 passed\n  \
                    sound cases passed: 1 of 1 (100%); 0 failed\n";
    assert!(verify(&sandbox, &["cases.jsonl"]).stdout.ends_with(expected));
    let run = verify(&sandbox, &["cases.jsonl", "--json"]);
    assert_eq!((run.lines().len(), &*run.stderr), (3, expected));
}

#[test]
fn the_reports_have_every_case_and_keep_its_text_as_text() {
    let markup = "<script>\"&\u{1}]]>";
    let wrong = json!({ "id": markup, "query": QUESTION, "answer": days(60) + "\n\n" + markup, "context": days(30) });
    let sandbox = with_cases(&[wrong, json!({ "query": QUESTION })]);
    verify(&sandbox, &["cases.jsonl", "--fail-on", "fail", "--junit", "out/junit.xml", "--html", "out/report.html"]);
    let [junit, html] =
        ["out/junit.xml", "out/report.html"].map(|name| fs::read_to_string(sandbox.path(name)).unwrap());
    assert!(junit.contains(r#"tests="5" failures="1" errors="1" skipped="1""#), "{junit}");
    assert!(
        html.contains(r#"<mark class="fail">60 days</mark>"#)
            && html.contains(r#"<mark class="quoted">30 days</mark>"#)
    );
    for report in [junit, html] {
        assert!(
            report.contains("&lt;script&gt;") && !report.contains("<script") && !report.contains(['\u{1}', '\x1b'])
        );
    }
}

#[test]
fn a_stream_answers_every_line_in_order() {
    let case = |id: u32| json!({ "id": id, "query": QUESTION, "answer": days(id) });
    let input = format!("{}\nnot JSON\n{}\n{}", case(30), json!({ "id": 7 }), case(60));
    let run = with_documents().pipe(&["verify", "--stream", "--source", "docs", "--model", "none"], input);
    let seen: Value =
        run.lines().iter().map(|line| json!([line["id"], line["verdict"], line["error"].is_string()])).collect();
    assert_eq!(seen, json!([[30, "pass", false], [null, null, true], [7, null, true], [60, "fail", false]]));
}

#[test]
fn a_table_backs_the_same_answers_however_it_was_saved() {
    let tables = [
        "room,rent,end_date\nAttic,700,2025-01-31\nCellar,450,2025-06-30\n",
        "room,rent,end_date,\nAttic,700,2025-01-31,\n  \n,,\nCellar,450,2025-06-30\n",
        "room,rent,end_date\nAttic,７００,2025-01-31\nCellar,450,2025-06-30\n",
        "ROOM,RENT,END_DATE\nAttic,700,2025-01-31\nCellar,450,2025-06-30\n",
        "end_date,rent,room\n2025-01-31,700,Attic\n2025-06-30,450,Cellar\n",
        "rent,room,end_date\n700,Attic,2025-01-31\n450,Cellar,2025-06-30\n",
    ];
    for table in tables {
        let case = |answer| json!({ "query": "How much is the rent?", "answer": answer, "sources": [table] });
        let cases = json!([case("Attic rent: 700"), case("Attic rent: 450")]);
        let run = Sandbox::new().pipe(&["verify", "-", "--json", "--model", "none"], cases.to_string());
        assert_eq!(verdicts(&run), json!(["pass", "fail"]), "{table}");
    }
}

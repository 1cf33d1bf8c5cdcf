//! The forms that a file of cases may take, and what happens to a bad one.

use serde_json::{Value, json};

use crate::common::{Run, Sandbox};

fn case(id: &str, second: &str) -> Value {
    json!({ "id": id, "query": "How much?", "answers": [{ "agent": "a", "text": "€5" }, { "agent": "b", "text": second }] })
}

fn verify(input: impl AsRef<[u8]>) -> Run {
    Sandbox::new().pipe(&["verify", "-", "--json", "--model", "none"], input)
}

fn verdicts(run: &Run) -> String {
    run.lines().iter().map(|line| format!("{}={} ", line["id"], line["verdict"])).collect::<String>().replace('"', "")
}

#[test]
fn every_layout_and_encoding_gives_the_same_results() {
    let (first, second) = (case("x", "5 euros"), case("y", "€6"));
    let lines = format!("{first}\n{second}\n");
    let utf16: Vec<_> = format!("\u{feff}{lines}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [
        lines.clone(),
        format!("\u{feff}\r\n{first}\r\n  \r\n\r\n{second}"),
        format!("{first:#}\n{second:#}"),
        format!("[{first},{second}]"),
        format!("{:#}", json!([first, second])),
    ];
    for form in forms.into_iter().map(String::into_bytes).chain([utf16]) {
        let run = verify(form);
        assert_eq!((run.code, &*verdicts(&run)), (1, "x=pass y=fail "), "{run:?}");
    }
}

#[test]
fn a_bad_line_is_named_and_the_others_get_their_results() {
    let good = |id| case(id, "5 euros").to_string().into_bytes();
    let lines: [&[u8]; 9] = [
        &good("x"),
        br#"{"query": "cut off", "answers": ["#,
        b"",
        br#"{"query": "q"}"#,
        br#"{"query": "q", "answers": [{"agent": 7, "text": ""}]}"#,
        b"{\"query\": \"caf\xe9\", \"answers\": []}",
        br#"{"query": "q", "answers": []}"#,
        br#"["q", [["a", "5"]]]"#,
        &good("y"),
    ];
    let run = verify(lines.join(&b'\n'));
    assert_eq!((run.code, &*verdicts(&run)), (2, "x=pass y=pass "));
    insta::assert_snapshot!(run.stderr);
}

#[test]
fn a_bad_item_of_an_array_is_named_by_its_line() {
    let run = verify(format!("[\n{},\n\n7\n]", case("x", "€5")));
    assert_eq!(verdicts(&run), "x=pass ");
    run.assert_refused("line 4: invalid type");
    verify("{\n  \"query\": \"q\",\n}").assert_refused("at line 3, column 1");
}

#[test]
fn nothing_to_check_is_never_green() {
    for input in ["", " \n", "[]"] {
        verify(input).assert_refused("it is empty");
    }
    verify("The fee is $5.").assert_refused("give its question with -q");
    Sandbox::new().run(&["verify", "absent.json"]).assert_refused("cannot read absent.json");
}

#[test]
fn a_case_past_a_limit_is_refused_with_the_limit() {
    let answers: Vec<_> = (0..33).map(|n| json!({ "agent": n.to_string(), "text": "5" })).collect();
    verify(json!({ "query": "q", "answers": answers }).to_string()).assert_refused("33 answers; the limit is 32");
    verify(case("x", &"a ".repeat(1 << 20)).to_string()).assert_refused("the limit is 1048576");
    let deep = format!(r#"{{"query": "q", "answers": [], "schema": {}{}}}"#, "[".repeat(9999), "]".repeat(9999));
    verify(deep).assert_refused("recursion limit");
}

#[test]
fn an_agent_cannot_vote_twice() {
    let mut twice = case("x", "€5");
    twice["answers"][1]["agent"] = json!("a");
    verify(twice.to_string()).assert_refused("answers twice");
}

#[test]
fn a_structured_answer_needs_no_quoting() {
    let answers = r#"[{"agent": "a", "text": {"fee": 5}}, {"agent": "b", "text": "{\"fee\": 5.0}"}]"#;
    assert_eq!(verdicts(&verify(format!(r#"{{"query": "q", "answers": {answers}, "sources": null}}"#))), "null=pass ");
}

//! Each way to write a case gives the same case.

#![allow(clippy::unwrap_used)]

use nexus_intake::{Entry, Fields, Label, Record, cases};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

fn read_with(file: &str, fields: &[&str]) -> Vec<Result<Entry, String>> {
    let fields = Fields(fields.iter().map(|field| field.parse().unwrap()).collect());
    let read =
        |record: &Record| Entry::read(record, &fields).map_err(|cause| format!("{}: {cause:#}", record.position));
    cases(file.as_bytes(), &fields).unwrap().iter().map(read).collect()
}

fn entry(case: Value) -> Entry {
    read_with(&case.to_string(), &[]).remove(0).unwrap()
}

fn fault(file: &str) -> String {
    read_with(file, &[]).into_iter().find_map(Result::err).unwrap()
}

/// Each case as `[question, answers, sources]`.
fn texts(file: &str) -> Value {
    let of_entry = |entry: Result<Entry, String>| {
        let case = entry.unwrap().case;
        json!([case.query, case.answers.iter().map(|answer| &answer.text).collect::<Vec<_>>(), case.sources])
    };
    read_with(file, &[]).into_iter().map(of_entry).collect()
}

#[test]
fn every_name_of_every_role_is_read() {
    for query in ["query", "question", "user_input", "input", "User Input"] {
        for answer in ["answers", "answer", "response", "multi_responses", "actual_output", "output", "actualOutput"] {
            for sources in ["sources", "source", "context", "contexts", "retrieved_contexts", "retrieval_context"] {
                for given in [json!("It is 30."), json!(["It is 30."])] {
                    let case = json!({ query: "How long?", answer: "60", sources: given });
                    assert_eq!(texts(&case.to_string()), json!([["How long?", ["60"], ["It is 30."]]]), "{case}");
                }
            }
        }
    }
}

#[test]
fn every_layout_of_a_table_gives_the_same_cases() {
    let expected = json!([["Q1", ["A, one"], ["It's 30.\nOr \"so\".", "€5"]], ["Q2", ["7"], [""]]]);
    let first = r#"["It's 30.\nOr \"so\".","€5"]"#;
    let python = r#""['It\'s 30.\nOr ""so"".', '\u20ac5']""#;
    let rows = format!(
        r#"{{"question":"Q1","answer":"A, one","contexts":{first}}},{{"question":"Q2","answer":7,"contexts":[]}}"#
    );
    let files = [
        format!("question,answer,contexts\nQ1,\"A, one\",{python}\nQ2,7,[]\n"),
        format!(",question,answer,contexts\r\n0,Q1,\"A, one\",{python}\r\n,,,\r\n  \r\n1,Q2,7,\r\n"),
        format!("sep=;\nRun of May;;\n\nContexts;Answer ;QUESTION;\n{python};A, one;Q1;\n[];7;Q2;\n"),
        format!("question\tanswer\tcontexts\nQ1\tA, one\t{}\nQ2\t7\n", python.replace("', '", "'\n '")),
        format!(
            "question,answer,contexts\nQ1,\"A, one\",\"{}\"\nquestion,answer,contexts\nQ2,7,[]",
            first.replace('"', "\"\"")
        ),
        "input,actual_output,retrieval_context,context\nQ1,\"A, one\",\"It's 30.\nOr \"\"so\"\".|€5\",\nQ2,7,,"
            .to_owned(),
        format!(
            r#"{{"question":{{"0":"Q1","5":"Q2"}},"answer":{{"0":"A, one","5":7}},"contexts":{{"0":{first},"5":[]}}}}"#
        ),
        format!(r#"{{"question":["Q1","Q2"],"answer":["A, one",7],"contexts":[{first},[]]}}"#),
        format!(r#"{{"columns":["question","answer","contexts"],"data":[["Q1","A, one",{first}],["Q2",7,[]]]}}"#),
        format!(r#"{{"0":{}}}"#, rows.replace("},{", r#"},"1":{"#)),
        format!(r#"{{"schema":{{"fields":[{{"name":"question"}}]}},"data":[{rows}]}}"#),
        format!(
            r#"{{"results":{{"results":[{{"vars":{{"query":"Q1","context":{first}}},"response":{{"output":"A, one"}}}},
            {{"vars":{{"query":"Q2","context":""}},"response":{{"output":7}}}}]}}}}"#
        ),
    ];
    for file in files {
        assert_eq!(texts(&file), expected, "{file}");
    }
}

#[test]
fn several_answers_get_names_and_a_structured_one_stays_whole() {
    let agents = |name: &str, answers: Value| -> Vec<String> {
        let case = entry(json!({ "query": "q", name: answers })).case;
        case.answers.iter().map(|answer| format!("{}={}", answer.agent, answer.text)).collect()
    };
    assert_eq!(agents("multi_responses", json!(["x", "y"])), ["answer 1=x", "answer 2=y"]);
    assert_eq!(agents("answers", json!("['x', 'y']")), ["answer 1=x", "answer 2=y"]);
    assert_eq!(agents("answers", json!({ "a": "x", "b": null })), ["a=x", "b="]);
    assert_eq!(agents("answers", json!([{ "model": "m", "answer": "x" }])), ["m=x"]);
    assert_eq!(agents("answer", json!([{ "agent": "a", "text": { "fee": 5 } }])), [r#"a={"fee":5}"#]);
    assert_eq!(agents("output", json!(["x", "y"])), [r#"assistant=["x","y"]"#]);
    assert_eq!(agents("output", json!({ "type": "ai", "content": "x" })), ["assistant=x"]);
}

#[test]
fn a_retrieved_document_gives_its_text_its_file_and_its_page() {
    let langchain = json!({ "page_content": "30 days", "metadata": { "source": "a.pdf", "page": 2 } });
    let metadata = json!({ "file_name": "a.pdf", "page_label": "3" });
    let forms = [
        json!([langchain]),
        json!([[langchain, 0.8]]),
        json!([{ "lc": 1, "type": "constructor", "kwargs": langchain }]),
        json!([{ "node": { "id_": "7", "text": "30 days", "metadata": metadata, "start_char_idx": 0 }, "score": 0.8 }]),
        json!([{ "id_": "7", "metadata": metadata, "text_resource": { "text": "30 days", "path": null } }]),
        json!({ "text": "30 days", "source": "a.pdf", "page": 3 }),
        json!([{ "text": "30 days", "metadata": metadata, "distance": 0.2 }]),
        json!("[Document(id=None, metadata={'source': 'a.pdf', 'page': 2}, page_content='30 days')]"),
    ];
    for form in forms {
        let entry = entry(json!({ "query": "q", "answer": "a", "context": form }));
        let name = &entry.source_names[0];
        assert_eq!(
            json!([entry.case.sources, name.file, name.pages]),
            json!([["30 days"], "a.pdf", [[0, 3]]]),
            "{form}"
        );
    }
}

#[test]
fn a_source_that_only_looks_like_a_list_or_a_document_stays_as_it_is() {
    let table = "Fees:\n| Plan | Fee |\n|---|---|\n| Team | 5 |";
    for source in ["[1] It is 30.", "[Terms](terms.md) say 30.", "[1, 2]", "cats | dogs", table] {
        assert_eq!(entry(json!({ "input": "q", "actual_output": "a", "context": source })).case.sources, [source]);
    }
    let joined = entry(json!({ "input": "q", "actual_output": "a", "context": format!("One.|{table}|Two.") }));
    assert_eq!(joined.case.sources, ["One.", table, "Two."]);
    let record = json!({ "text": "Nice stay", "stars": 4 });
    assert_eq!(entry(json!({ "query": "q", "answer": "a", "sources": [record] })).case.sources, [record.to_string()]);
}

#[test]
fn rivals_are_named_unless_one_is_blank_or_the_user_chooses() {
    let both = r#"{"input": "q", "actual_output": "a", "context": ["x"], "retrieval_context": ["y"]}"#;
    assert!(fault(both).contains("`context` and `retrieval_context` could both be the sources"));
    assert!(fault(r#"{"query": "q", "question": "r", "answer": "a"}"#).contains("`query` and `question`"));
    assert!(fault("question,answer,response\nq,a,b").contains("line 2: `answer` and `response`"));
    assert!(fault(r#"{"query": "q", "answer": "a", "answer": "b"}"#).contains("`answer` is given twice"));
    assert_eq!(texts(&both.replace(r#"["x"]"#, "[]"))[0][2], json!(["y"]));

    let sources = |fields| read_with(both, fields).remove(0).unwrap().case.sources;
    assert_eq!(sources(&["sources=retrieval_context"]), ["y"]);
    assert_eq!(sources(&["sources=retrieval_context", "sources=context"]), ["x", "y"]);
    assert_eq!(sources(&["sources=misspelt"]), [""]);
    let columns =
        read_with("Prompt,old,new\nq,a,b", &["query=prompt", "answers=old", "answers=new"]).remove(0).unwrap();
    assert_eq!(columns.case.answers.iter().map(|answer| &answer.agent).collect::<Vec<_>>(), ["old", "new"]);
}

#[test]
fn a_damaged_row_is_refused_and_not_misread() {
    assert!(fault(r#"{"question": "q", "answer": NaN}"#).contains("for NaN at column 29"));
    let header = "question,answer,contexts\n";
    assert!(
        fault(&format!("{header}q,a,x\n\nq,It is 1,000,x\n"))
            .contains("line 4: the header has 3 cells, and this row has 4")
    );
    assert!(fault(&format!("{header}q,\"open,x\nq,a,x\n")).contains("line 2: a quote opens"));
    assert!(fault(&format!("{header}q,a,\"['It is 30.', 'Or cut o\"\n")).contains("cut off"));
    assert!(fault(&format!("{header}q,a,['a' 'b' ... 'z']\n")).contains("cut off"));
    assert!(
        fault(r#"{"context": "It is 30.", "cases": [{"query": "q", "answers": ["60", "60"]}]}"#).contains("no answer")
    );
}

#[test]
fn unread_text_is_named_only_where_there_are_no_sources() {
    let mut case = json!({
        "id": "case one", "query": "q", "model": "large-2", "docs": [{ "body": "It is 30." }], "条文": "通知期間は三十日です",
        "answers": [{ "agent": "a", "text": "60 days", "contexts": ["It is 30."] }],
    });
    assert_eq!(entry(case.clone()).unread, ["docs", "条文", "answers[].contexts"]);
    case["sources"] = json!(["It is 30."]);
    assert!(entry(case).unread.is_empty());
}

#[test]
fn a_question_that_is_a_conversation_brings_its_sources() {
    let prompt = json!([{ "role": "system", "content": "It is 30." }, { "role": "user", "content": "How long?" }]);
    for name in ["input", "messages"] {
        let case = json!({ name: prompt, "answers": ["60", "61"] });
        assert_eq!(texts(&case.to_string()), json!([["How long?", ["60", "61"], ["It is 30."]]]));
    }
    let turns = json!({ "user_input": [
        { "type": "human", "content": "How long?" },
        { "type": "ai", "content": "", "tool_calls": [{ "name": "read", "args": {} }] },
        { "type": "tool", "content": "It is 30." },
        { "type": "ai", "content": "60" },
    ] });
    assert_eq!(texts(&turns.to_string()), json!([["How long?", ["60"], ["It is 30."]]]));
}

#[test]
fn labels_are_read_in_their_usual_spellings() {
    let label = |label: Value| entry(json!({ "query": "q", "answer": "a", "label": label })).label;
    for sound in [json!(true), json!(1), json!("TRUE"), json!("pass"), json!({ "agree": true })] {
        assert_eq!(label(sound), Some(Label::Sound));
    }
    for wrong in [json!(false), json!(0), json!("Hallucinated"), json!("{'agree': False}")] {
        assert_eq!(label(wrong), Some(Label::Wrong));
    }
    assert_eq!([label(json!("billing")), label(json!("")), label(Value::Null)], [Some(Label::Unknown), None, None]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_cell_causes_a_panic(cell in r#"[\[\]{}()<>'"\\|,:= \néxuD1.]{0,24}"#) {
        let json = json!({ "input": "q", "actual_output": "a", "context": format!("[{cell}"), "label": cell });
        for file in [format!("input,answers,context\n{cell},[{cell},{cell}"), json.to_string()] {
            let fields = Fields::default();
            for record in cases(file.as_bytes(), &fields).unwrap_or_default() {
                _ = Entry::read(&record, &fields);
            }
        }
    }
}

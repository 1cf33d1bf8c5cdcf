use nexus_verify::Answer;
use serde_json::json;

use super::*;

fn judged(answers: &[(&str, &str)], report: serde_json::Value) -> Highlighted {
    let answers = answers.iter().map(|(agent, text)| Answer::new(*agent, *text)).collect();
    let report = serde_json::from_str(&report.to_string()).unwrap();
    Judged::of(&Case { answers, ..Case::default() }, &report, &[]).highlighted
}

fn marks(passage: &Passage) -> Vec<(&str, Mark)> {
    passage.pieces.iter().filter_map(|piece| Some((piece.text.as_str(), piece.mark?))).collect()
}

#[test]
fn a_report_without_statements_marks_only_the_blamed_as_wrong() {
    let quote = |agent, text| json!({ "agent": agent, "span": [9, 16], "text": text });
    let report = json!({
        "verdict": "fail",
        "basis": "agreement",
        "agents": [{ "agent": "atlas", "standing": "supported" }, { "agent": "comet", "standing": "contradicted" }],
        "findings": [
            { "agents": ["comet"], "message": "", "evidence": [quote("comet", "30 days"), quote("atlas", "14 days")] },
        ],
    });
    let highlighted = judged(&[("atlas", "it takes 14 days"), ("comet", "it takes 30 days")], report);
    assert_eq!(marks(&highlighted.answers[0]), [("14 days", Mark::Backed)]);
    assert_eq!(marks(&highlighted.answers[1]), [("30 days", Mark::Contradicted)]);
}

#[test]
fn only_what_was_borne_out_is_backed() {
    for (standing, rule, mark) in [
        ("supported", "quoted", Mark::Backed),
        ("supported", "no-claim", Mark::Unchecked),
        ("undecided", "not-compared", Mark::Unchecked),
        ("undecided", "needs-model", Mark::Unchecked),
        ("undecided", "unsourced-figure", Mark::Unsupported),
        ("undecided", "other-figure", Mark::Doubtful),
        ("undecided", "a-later-rule", Mark::Doubtful),
        ("contradicted", "source-figure", Mark::Contradicted),
    ] {
        let statement = json!({ "span": [4, 10], "risk": 0.5, "standing": standing, "rule": rule });
        let agent = json!({ "agent": "atlas", "standing": standing, "statements": [statement] });
        let report = json!({ "verdict": "fail", "basis": "sources", "agents": [agent], "findings": [] });
        let answer = &judged(&[("atlas", "Hi! Für 5. Bye")], report).answers[0];
        assert_eq!(marks(answer), [("Für 5", mark)], "{rule}");
        assert_eq!(answer.pieces.iter().map(|piece| piece.text.as_str()).collect::<String>(), "Hi! Für 5. Bye");
    }
}

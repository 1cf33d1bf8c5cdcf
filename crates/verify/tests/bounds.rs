//! The budget, cancellation, the cap on findings, large groups, and replay.

mod common;

use std::sync::atomic::{AtomicUsize, Ordering};

use common::Credulous;
use nexus_verify::{
    Answer, Cancellation, Case, Error, Judge, ModelError, Models, Options, Reader, Rule, Scores, Standing, Verdict,
    limits, verify, verify_with,
};

/// A judge that gives one entailment to every pair, and counts them.
#[derive(Default)]
struct Fixed {
    entailment: f32,
    pairs: AtomicUsize,
    cancels: Cancellation,
}

impl Models for Fixed {
    fn judge(&self, _: &str) -> Result<Option<&dyn Judge>, ModelError> {
        Ok(Some(self))
    }

    fn reader(&self, _: &str) -> Result<Option<&dyn Reader>, ModelError> {
        Ok(None)
    }
}

impl Judge for Fixed {
    fn digest(&self) -> &str {
        "fixed"
    }

    fn is_three_way(&self) -> bool {
        true
    }

    fn score(&self, _: &str, _: &str) -> Result<Option<Scores>, ModelError> {
        self.pairs.fetch_add(1, Ordering::Relaxed);
        self.cancels.cancel();
        Ok(Some(Scores { entailment: self.entailment, contradiction: 0.0 }))
    }
}

fn case(query: &str, texts: impl IntoIterator<Item = String>, sources: &[&str]) -> Case {
    let answers = texts.into_iter().enumerate().map(|(at, text)| Answer::new(format!("agent {at:02}"), text)).collect();
    Case {
        query: query.to_owned(),
        answers,
        sources: sources.iter().map(|&source| source.to_owned()).collect(),
        ..Case::default()
    }
}

/// A word that no other number gives.
fn word(number: usize) -> String {
    format!("{number:04}").bytes().flat_map(|digit| [b"bcdfghklmp"[usize::from(digit - b'0')] as char, 'o']).collect()
}

fn clauses(count: usize, verb: &str) -> String {
    (0..count).map(|at| format!("The tenant must {verb} the {} in the garden. ", word(at))).collect()
}

#[test]
fn a_case_past_its_budget_is_inconclusive_before_the_model_runs() {
    let model = Fixed::default();
    let report =
        verify(&case("Summarise the lease.", [clauses(3000, "clean"), clauses(3000, "wash")], &[]), Some(&model))
            .unwrap();
    assert_eq!(report.verdict, Verdict::Inconclusive);
    assert_eq!(report.findings[0].rule, Rule::OverBudget);
    assert!(report.findings[0].message.contains(&limits::SCORED_BYTES.to_string()));
    assert_eq!(model.pairs.into_inner(), 0);
}

#[test]
fn a_cancelled_case_stops_at_its_next_pair() {
    let model = Fixed::default();
    let case = case("Summarise the lease.", [clauses(50, "clean"), clauses(50, "wash")], &[]);
    let result = verify_with(&case, Some(&model), Options { cancellation: Some(&model.cancels), replay: None });
    assert!(matches!(result, Err(Error::Cancelled)));
    assert_eq!(model.pairs.into_inner(), 1);
}

#[test]
fn findings_are_capped_and_every_agent_keeps_one() {
    let fees = |fee: usize| (0..300).map(|at| format!("The {} fee is ${fee}. ", word(at))).collect::<String>();
    let report = verify(&case("List the fees.", [fees(6), fees(7)], &[&fees(5)]), None).unwrap();
    assert_eq!((report.findings.len(), report.omitted_findings), (limits::FINDINGS, 500));
    for agent in &report.agents {
        assert_eq!(agent.standing, Standing::Contradicted);
        assert!(report.findings.iter().any(|finding| finding.agents == [agent.agent.clone()]));
    }
}

#[test]
fn a_large_group_costs_a_few_pairs_for_each_answer() {
    let model = Fixed::default();
    let answers = (0..32).map(|at| format!("It is made of {}.", word(at)));
    verify(&case("What is it made of?", answers, &[]), Some(&model)).unwrap();
    assert!(model.pairs.into_inner() <= 4 * 32);
}

#[test]
fn a_large_group_still_finds_its_dissenters() {
    let answers = (0..20).map(|at| format!("The fee is ${}.", if at % 7 == 0 { 6 + at } else { 5 }));
    let report = verify(&case("How much is the fee?", answers, &[]), None).unwrap();
    for (at, agent) in report.agents.iter().enumerate() {
        assert_eq!(agent.standing, if at % 7 == 0 { Standing::Contradicted } else { Standing::Supported }, "{at}");
    }
}

#[test]
fn two_of_a_large_group_cannot_hide_a_conflict_behind_the_others() {
    let mut answers = vec!["The capital is Paris.".to_owned(); 8];
    answers.push("The capital is Paris. The museum entry costs $17.".to_owned());
    answers.push("The capital is Paris. It lies on a river, and is large. The museum entry costs $22.".to_owned());
    assert_ne!(verify(&case("What is the capital?", answers, &[]), Some(&Credulous)).unwrap().verdict, Verdict::Pass);
}

#[test]
fn a_replay_decides_on_the_recorded_scores_if_they_are_near_the_models() {
    let case = case("Describe the shop.", ["The shop sells bread.".to_owned()], &["The bakery is on the corner."]);
    let model = |entailment| Fixed { entailment, ..Fixed::default() };
    let first = verify(&case, Some(&model(0.52))).unwrap();
    let replay = |entailment| {
        verify_with(&case, Some(&model(entailment)), Options { cancellation: None, replay: Some(&first.score_log) })
    };
    assert_eq!(first.verdict, Verdict::Pass);
    assert_eq!(verify(&case, Some(&model(0.48))).unwrap().verdict, Verdict::Suspicious);
    assert_eq!(replay(0.48).unwrap(), first);
    assert!(matches!(replay(0.05), Err(Error::Replay(_))));
    let other_model =
        verify_with(&case, Some(&Credulous), Options { cancellation: None, replay: Some(&first.score_log) });
    assert!(matches!(other_model, Err(Error::Replay(fault)) if fault.contains("fixed")));
}

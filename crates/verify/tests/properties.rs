//! What holds for any input.

mod common;

use common::Credulous;
use nexus_verify::{Answer, Case, Models, Origin, Report, Standing, Verdict, verify};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const PIECES: &str = "the fee|is|not|Paris|Lyon|5|3.9|$|€|%|-|mg|million|two|2026|/|rose|No|Yes|I|cannot|answer|Answer:|\
    =|,|.|?|:|(|)|\n|\n- |\n# |```|**|{|}|[|]|\"|\\u00e9|é|日本|\u{ad}|\u{feff}|{\"a\": \"5 é\"}|[1, null]|f(x)|but|\
    <think>|</think>|<p>|</p>|<!--|Sure!|Note:|[1]|\nA) |\nB) |\n1. |total|most|×|+|within|days|Monday|9 am|then|Can I|\
    \na: true\nb: null\n|\nname,fee\nParis,5\nLyon,3\n|The documents do not say|used to be|now|`|✅|。";

fn text() -> impl Strategy<Value = String> {
    let piece = prop::sample::select(PIECES.split('|').chain(["|", "\n|---|\n"]).collect::<Vec<_>>());
    let spaced = (piece, prop::bool::weighted(0.7)).prop_map(|(piece, gap)| piece.to_owned() + &" "[..gap.into()]);
    prop::collection::vec(spaced, 0..16).prop_map(|pieces| pieces.concat())
}

/// Some are long enough for the reader.
fn source() -> impl Strategy<Value = String> {
    prop_oneof![4 => text(), 1 => prop::collection::vec(text(), 30..40).prop_map(|texts| texts.join("\n"))]
}

fn case(query: String, texts: Vec<String>, sources: Vec<String>) -> Case {
    let answers = texts.into_iter().enumerate().map(|(agent, text)| Answer::new(agent.to_string(), text)).collect();
    Case { query, answers, sources, ..Case::default() }
}

fn any_case() -> impl Strategy<Value = Case> {
    let query = prop_oneof![
        text(),
        Just("How much is the fee?".to_owned()),
        Just("Where?".to_owned()),
        Just("Can I pay 5 euros?".to_owned())
    ];
    (query, prop::collection::vec(text(), 1..8), prop::collection::vec(source(), 0..3))
        .prop_map(|(query, texts, sources)| case(query, texts, sources))
}

fn standings(report: &Report) -> Vec<Standing> {
    report.agents.iter().map(|result| result.standing).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_verdict_explains_itself_with_real_quotes(case in any_case(), has_model: bool) {
        let report = verify(&case, has_model.then_some(&Credulous as &dyn Models))?;
        prop_assert_eq!(report.verdict == Verdict::Pass, report.findings.is_empty());
        prop_assert!((0.0..=1.0).contains(&report.score));
        for quote in report.findings.iter().flat_map(|finding| &finding.evidence) {
            let whole = match &quote.origin {
                Origin::Agent(agent) => &case.answers[agent.parse::<usize>()?].text,
                Origin::Source(index) => &case.sources[*index],
            };
            prop_assert_eq!(whole.get(quote.span.clone()), Some(&*quote.text));
        }
        for (answer, result) in case.answers.iter().zip(&report.agents) {
            for statement in &result.statements {
                prop_assert!(answer.text.get(statement.span.clone()).is_some() && (0.0..=1.0).contains(&statement.risk));
            }
        }
    }

    #[test]
    fn the_order_of_the_answers_changes_nothing(mut case in any_case()) {
        let before = verify(&case, Some(&Credulous))?;
        case.answers.reverse();
        let mut after = verify(&case, Some(&Credulous))?;
        after.agents.reverse();
        prop_assert_eq!((before.verdict, standings(&before)), (after.verdict, standings(&after)));
    }

    #[test]
    fn no_model_can_pass_another_figure(
        right in 2..100_000_u32,
        off_by in 1..1000_u32,
        unit in prop::sample::select(vec![" mg", " days", "%", " euros", " km"]),
        query in prop::sample::select(vec!["How much is the limit?", "What is the limit?", "Describe the limit."]),
    ) {
        let says = |figure| format!("The limit is {figure}{unit}.");
        let texts = vec![says(right), says(right + off_by), says(right)];
        let report = verify(&case(query.to_owned(), texts, Vec::new()), Some(&Credulous))?;
        prop_assert_eq!(report.verdict, Verdict::Fail);
        prop_assert_eq!(standings(&report), [Standing::Supported, Standing::Contradicted, Standing::Supported]);
    }
}

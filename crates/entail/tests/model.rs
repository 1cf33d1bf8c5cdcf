//! The real model.

#![allow(clippy::unwrap_used)]

use std::sync::LazyLock;

use nexus_entail::{ENGLISH_MODEL, Error, Hub, Model};

static MODEL: LazyLock<Model> =
    LazyLock::new(|| Model::load(&Hub::from_env().locate(ENGLISH_MODEL, &mut |_| {}).unwrap()).unwrap());

/// Premise, hypothesis, and the probabilities that PyTorch gives in fp32. `reference.py` refreshes them.
fn reference() -> Vec<(String, String, [f32; 3])> {
    serde_json::from_str(include_str!("reference.json")).unwrap()
}

#[test]
fn scores_match_the_reference_implementation() {
    for (premise, hypothesis, expected) in reference() {
        let scores = MODEL.score(&[(&premise, &hypothesis)]).unwrap()[0];
        let found = [scores.entailment, scores.neutral, scores.contradiction];
        let is_close = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.08);
        assert!(is_close, "{hypothesis}: {found:?}, expected {expected:?}");
    }
}

#[test]
fn a_pair_scores_exactly_the_same_in_any_batch() {
    let reference = reference();
    let pairs: Vec<_> = reference.iter().map(|(premise, hypothesis, _)| (&**premise, &**hypothesis)).collect();
    let alone: Vec<_> = pairs.chunks(1).flat_map(|pair| MODEL.score(pair).unwrap()).collect();
    assert_eq!(MODEL.score(&pairs).unwrap(), alone);
    assert_eq!(MODEL.score(&[]).unwrap(), []);
}

/// A replay on another machine rests on this. A change of the numbers may move verdicts, and so `VERIFIER`.
#[test]
fn scores_are_these_very_numbers_on_every_cpu() {
    let (premise, hypothesis, _) = &reference()[6];
    let scores = MODEL.score(&[(premise, hypothesis)]).unwrap()[0];
    assert_eq!([scores.entailment, scores.contradiction], [0.702_378, 0.006_666_559_7]);
}

#[test]
fn a_long_pair_is_refused_and_not_cut_off() {
    assert!(matches!(MODEL.score(&[(&"word ".repeat(600), "word")]), Err(Error::TooLong { window: 512, .. })));
}

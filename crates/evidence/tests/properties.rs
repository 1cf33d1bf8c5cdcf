//! Canonical forms, commitments and the tree.

#![allow(clippy::unwrap_used)]

use nexus_evidence::tree::{self, Claim, Frontier, Node};
use nexus_evidence::{Checkpoint, Content, Digest, Envelope, Invalid, Part, json};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

fn commitment(text: &str) -> Digest {
    Content { part: Part::Arguments, salt: Digest([7; 32]), data: text.into() }.commitment()
}

#[test]
fn an_envelope_has_one_hash_in_any_spelling_and_no_number_that_rounds() {
    let with = |number: &str| {
        let header = r#""trace_id": "t", "timestamp": "", "spec_version": "nexus-1", "envelope_type": "PlanStep""#;
        Envelope::parse(&format!(r#" {{"signatures": [], "facts": [{number}], {header}}} "#))
    };
    let unsigned =
        r#"{"envelope_type":"PlanStep","facts":[1.5],"spec_version":"nexus-1","timestamp":"","trace_id":"t"}"#;
    for number in ["1.5", "1.50", "15e-1"] {
        let envelope = with(number).unwrap();
        assert_eq!(envelope.hash, Digest::of(unsigned), "{number}");
        assert_eq!(Envelope::parse(envelope.as_json()).unwrap().hash, envelope.hash);
    }
    for numbers in ["9007199254740993", "0.10000000000000000001, 1.5", "1e400", "1e-400"] {
        assert!(with(numbers).unwrap_err().0.contains("would round"), "{numbers}");
    }
    assert!(with(r#"{"a": 1, "a": 1}"#).unwrap_err().0.contains("comes twice"));
    assert!(Envelope::parse(unsigned).unwrap_err().0.contains("lacks `signatures`"));
}

#[test]
fn different_values_never_share_a_commitment() {
    let different = [
        "9007199254740992",
        "9007199254740993",
        "\"9007199254740993\"",
        "0.1",
        "0.10000000000000000001",
        "1e400",
        "2e400",
        "0",
        "1e-400",
        "",
        "null",
        "{}",
        "5",
        r#"{"$serde_json::private::Number":"5"}"#,
        r#""\ud800""#,
        r#""\ud801""#,
        r#""\ufffd""#,
        r#"{"a":1,"a":2}"#,
        r#"{"a":2}"#,
        "1e99999999999999999999",
        "2e99999999999999999999",
    ];
    let commitments: std::collections::HashSet<_> = different.map(commitment).into();
    assert_eq!(commitments.len(), different.len());
}

#[test]
fn one_value_has_one_canonical_form() {
    for (written, canonical) in [
        (
            r#" { "b" : [ 1.0 , -0.0, 1E3, 1e21, 1e-7 ], "\u0061" : "\u00e9\/\u001f" } "#,
            r#"{"a":"é/\u001f","b":[1,0,1000,1e+21,1e-7]}"#,
        ),
        (r#"{"\ufb33":1,"😀":2}"#, "{\"😀\":2,\"\u{fb33}\":1}"),
        ("[9007199254740993.0, -90071992547409930e-1]", "[9007199254740993e0,-9007199254740993e0]"),
    ] {
        assert_eq!(json::exact(written).unwrap(), canonical);
    }
    assert_eq!(json::exact(r#"[{"a":1,"b":2,"\u0061":1}]"#), Err(json::Error::DuplicateKey("a".to_owned())));
    assert!(json::exact(&("[".repeat(100_000) + &"]".repeat(100_000))).is_err());
}

fn any_json() -> impl Strategy<Value = Value> {
    let text = || {
        prop::collection::vec(prop::sample::select(vec!['a', '"', '\\', ',', ':', '}', '\n', 'é', '😀']), 0..4)
            .prop_map(String::from_iter)
    };
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        text().prop_map(Value::from)
    ];
    leaf.prop_recursive(4, 32, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((text(), inner), 0..4).prop_map(Value::from_iter)
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_canonical_form_keeps_the_value(value in any_json()) {
        let canonical = json::exact(&format!("{value:#}"))?;
        prop_assert_eq!(&serde_json::from_str::<Value>(&canonical)?, &value);
        prop_assert_eq!(json::exact(&canonical)?, canonical);
    }

    #[test]
    fn a_double_is_exact_as_rfc_8785_writes_it(double in prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL) {
        let written = format!("{double:e}");
        prop_assert_eq!(json::exact(&json::rounded(&written)?)?, json::rounded(&written)?);
    }
}

#[test]
fn every_proof_in_a_small_tree_holds_and_no_other() {
    let (mut frontier, mut stored, mut roots) = (Frontier::default(), Vec::<Vec<Digest>>::new(), Vec::new());
    for size in 1..=40_u64 {
        stored.push(frontier.push(tree::leaf_hash(&size.to_le_bytes())));
        roots.push(frontier.root());
        let read = |Node { last_leaf, level }| Ok::<_, Invalid>(stored[last_leaf as usize][usize::from(level)]);
        assert_eq!(Frontier::load(size, read).unwrap().root(), frontier.root());
        let checkpoint = Checkpoint { origin: String::new(), size, root: frontier.root() };
        for at in 0..size {
            for (claim, hash) in
                [(Claim::Includes(at), stored[at as usize][0]), (Claim::Extends(at + 1), roots[at as usize])]
            {
                let proof = tree::prove(claim, size, read).unwrap();
                assert_eq!(tree::check(claim, hash, &proof, &checkpoint), Ok(()));
                assert!(tree::check(claim, Digest::of(""), &proof, &checkpoint).is_err());
            }
        }
    }
}

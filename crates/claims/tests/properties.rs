//! What holds for any text.

use nexus_claims::{Comparison, Language, detect_language, read};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Pieces that the grammars react to, so that random texts reach deep into them.
const PIECES: &str = "0 1 2 5 10 12 31 007 000 250 1990 2020 20200101 79228162514264337593543950335 99999999999999 \
    0.0000000000000000000000000001 . , - / : ' \" ` ( ) [ ] | * _ $ € % ° ^ ~ < + = § ½ ² \n \r # e x v k m M h s q a A I \
    one twenty hundred million trillion half third thirds and of to in per point out minus about between from May \
    March century quarter BC AD pm km ly ns mg °F years days pounds dollars cents square Article Act US Henry VIII \
    not rose www http é ß İ 日 \u{301} \u{a0} \u{feff} l' 's zwei tausend einhalb stunde vingt cent ième siglo mil con avos";

fn texts() -> impl Strategy<Value = String> {
    let piece = (prop::sample::select(PIECES.split(' ').collect::<Vec<_>>()), prop::sample::select(vec!["", " ", " "]));
    let grammatical =
        prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.into_iter().flat_map(<[_; 2]>::from).collect());
    prop_oneof![4 => grammatical, 1 => prop::collection::vec(any::<char>(), 0..40).prop_map(String::from_iter)]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn spans_are_ordered_and_on_character_boundaries(text in texts()) {
        detect_language(&text);
        for language in Language::ALL {
            let reading = read(&text, language);
            let words = reading.words.iter().map(|word| word.span.clone()).collect();
            let claims = reading.claims.iter().map(|claim| claim.span.clone()).collect();
            for spans in [&words, &claims, &reading.sentences] {
                prop_assert!(spans.iter().all(|span| text.get(span.clone()).is_some_and(|part| !part.is_empty())));
                prop_assert!(spans.windows(2).all(|pair| pair[0].end <= pair[1].start));
            }
            for (index, claim) in reading.claims.iter().enumerate() {
                prop_assert!(reading.words[claim.words.clone()].iter().all(|word| word.claim == Some(index)));
                prop_assert!(claim.about.iter().all(|&word| word < reading.words.len()));
            }
        }
    }

    #[test]
    fn comparison_is_symmetric_and_agrees_with_the_key(text in texts()) {
        let claims: Vec<_> = Language::ALL.into_iter().flat_map(|language| read(&text, language).claims).collect();
        for a in &claims {
            prop_assert_eq!(a.compare(a), Comparison::Equal, "{}", a);
            prop_assert!(!a.to_string().is_empty());
            for b in &claims {
                prop_assert_eq!(a.compare(b), b.compare(a), "{} and {}", a, b);
                prop_assert!(a.compare(b) != Comparison::Equal || a.key() == b.key(), "{} and {}", a, b);
            }
        }
    }
}

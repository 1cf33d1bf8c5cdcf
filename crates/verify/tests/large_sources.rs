//! Sources far larger than those that the reader was fitted on.

use nexus_verify::{Answer, Case, Judge, ModelError, Models, Reader, Signals, Verdict, Window, verify};

/// A reader that goes only by its cue for a word that the sources lack.
struct Literal;

impl Models for Literal {
    fn judge(&self, _: &str) -> Result<Option<&dyn Judge>, ModelError> {
        Ok(None)
    }

    fn reader(&self, _: &str) -> Result<Option<&dyn Reader>, ModelError> {
        Ok(Some(self))
    }
}

impl Reader for Literal {
    fn digest(&self) -> &str {
        "literal"
    }

    fn read(&self, window: &Window) -> Result<Option<Vec<f32>>, ModelError> {
        Ok(Some(window.words.iter().map(|word| word.cues[1]).collect()))
    }

    fn risk(&self, signals: &Signals) -> f32 {
        f32::from(signals.reading[1] > 0.0)
    }
}

#[test]
fn a_word_in_an_unrelated_passage_is_not_sourced() {
    let office = "The harbour master issues mooring permits. The harbour master issues visitor permits. \
                  The harbour master issues mooring permits on weekdays. Badges are free.";
    let filler: String = (0..600).map(|at| format!("Depot {at} stores crates for the northern route. ")).collect();
    let verdict = |answer: &str| {
        let case = Case {
            query: "Describe the harbour.".to_owned(),
            answers: vec![Answer::new("a", answer)],
            sources: vec![format!("{office}\n\n{filler}\n\nA kiosk in another town sells umbrellas.")],
            ..Case::default()
        };
        verify(&case, Some(&Literal)).unwrap().verdict
    };
    assert_eq!(verdict("The harbour master issues mooring permits and badges."), Verdict::Pass);
    assert_eq!(verdict("The harbour master issues mooring permits and umbrellas."), Verdict::Suspicious);
}

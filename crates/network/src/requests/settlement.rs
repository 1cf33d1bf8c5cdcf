//! What a verdict means for each provider's credit and trust. Doubt holds credit, and only strong evidence slashes.

use nexus_verify::{Code, Report, Severity, Standing, Verdict};

/// How many independent voices must agree before a dissenter is slashed.
const QUORUM: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Pay,
    Hold,
    /// It loses its pay and nothing more.
    Refund,
    /// It also loses a little trust, as for a failed call.
    Fail,
    Slash,
}

#[derive(Debug, PartialEq)]
pub struct Settlement {
    /// In the order of the report's agents.
    pub fates: Vec<Fate>,
    /// How many more voices could make the evidence strong.
    pub wanted: usize,
}

fn is_found(report: &Report, at: usize, codes: &[Code]) -> bool {
    let names = |agents: &[String]| agents.contains(&report.agents[at].agent);
    report.findings.iter().any(|finding| {
        codes.contains(&finding.code)
            && names(&finding.agents)
            && (finding.severity == Severity::Error || finding.code != Code::SourceConflict)
    })
}

/// How many voices are supported, and how many say otherwise. A voice that says both counts on both sides.
fn tally(report: &Report, voices: &[usize]) -> (usize, usize) {
    let count = |is_on_side: &dyn Fn(usize) -> bool| {
        (0..voices.len())
            .filter(|&at| is_on_side(at))
            .map(|at| voices[at])
            .collect::<std::collections::BTreeSet<_>>()
            .len()
    };
    let is_supported = |at: usize| report.agents[at].standing == Standing::Supported;
    (count(&is_supported), count(&|at| !is_supported(at) && !has_declined(report, at)))
}

/// Saying "I don't know" is honest, and takes no side. Nor does missing a schema, which the consumer may have chosen so.
fn has_declined(report: &Report, at: usize) -> bool {
    is_found(report, at, &[Code::Refusal, Code::AgentError, Code::EmptyAnswer, Code::SchemaViolation])
}

fn is_strong((supported, against): (usize, usize)) -> bool {
    supported >= QUORUM && supported >= 2 * against
}

/// `voices` gives each answer's party a number. `by_agreement` is the report without sources that are not trusted.
pub fn settle(report: &Report, by_agreement: Option<&Report>, voices: &[usize], trusts_sources: bool) -> Settlement {
    let all = || 0..report.agents.len();
    let held = |wanted| Settlement {
        fates: all().map(|at| if has_declined(report, at) { Fate::Refund } else { Fate::Hold }).collect(),
        wanted,
    };
    let is_refuted = |at: usize| {
        report.agents[at].standing == Standing::Contradicted && is_found(report, at, &[Code::SourceConflict])
    };
    let (supported, against) = tally(report, voices);
    match report.verdict {
        Verdict::Pass => return Settlement { fates: vec![Fate::Pay; voices.len()], wanted: 0 },
        Verdict::Suspicious | Verdict::Inconclusive => return held(0),
        Verdict::Fail if is_strong((supported, against)) || all().any(is_refuted) || against == 0 => {}
        Verdict::Fail => return held(QUORUM.max(2 * against).saturating_sub(supported).min(QUORUM)),
    }
    // A consumer could forge a source, so only the operator's has a part in a slash.
    let majority = Some(by_agreement.unwrap_or(report))
        .filter(|majority| is_strong(tally(majority, voices)) && (trusts_sources || by_agreement.is_some()));
    let fate = |at: usize| {
        let is_outvoted = majority
            .is_some_and(|majority| matches!(majority.agents[at].standing, Standing::Contradicted | Standing::Evasive));
        match report.agents[at].standing {
            Standing::Supported => Fate::Pay,
            _ if has_declined(report, at) => Fate::Refund,
            _ if is_outvoted || trusts_sources && is_refuted(at) => Fate::Slash,
            Standing::Evasive if trusts_sources => Fate::Fail,
            _ => Fate::Refund,
        }
    };
    Settlement { fates: all().map(fate).collect(), wanted: 0 }
}

#[cfg(test)]
mod tests {
    use nexus_verify::{Answer, Case, verify};

    use super::Fate::*;
    use super::*;

    /// Each answer is a number of days, and the letter of its party.
    fn settled(answers: &str, source: Option<(&str, bool)>) -> (Vec<Fate>, usize) {
        let text = |days: &str| {
            if days == "?" { "I don't know.".to_owned() } else { format!("The notice period is {days} days.") }
        };
        let given: Vec<_> = answers.split(' ').map(|answer| answer.split_at(answer.len() - 1)).collect();
        let answers = given.iter().enumerate().map(|(at, (days, _))| Answer::new(at.to_string(), text(days))).collect();
        let plain = Case { query: "How long is the notice period?".to_owned(), answers, ..Case::default() };
        let case = Case { sources: Vec::from_iter(source.map(|(days, _)| text(days))), ..plain.clone() };
        let (trusts, voices) = (
            source.is_none_or(|(_, trusts)| trusts),
            given.iter().map(|(_, party)| party.as_bytes()[0].into()).collect::<Vec<_>>(),
        );
        let judge = |case: &Case| verify(case, None).unwrap();
        let Settlement { fates, wanted } =
            settle(&judge(&case), (!trusts).then(|| judge(&plain)).as_ref(), &voices, trusts);
        (fates, wanted)
    }

    #[test]
    fn only_three_voices_and_two_thirds_slash() {
        assert_eq!(settled("30a 30b 30c", None), (vec![Pay; 3], 0));
        assert_eq!(settled("30a 30b 30c 60d", None), (vec![Pay, Pay, Pay, Slash], 0));
        assert_eq!(settled("30a 30b 60c", None), (vec![Hold; 3], 1));
        assert_eq!(settled("30a 30b 30c 60d 60e", None), (vec![Hold; 5], 1));
        assert_eq!(settled("60a 60a 60a 60a 30b", None), (vec![Hold; 5], 2));
        assert_eq!(settled("30a 30b ?c", None), (vec![Pay, Pay, Refund], 0));
    }

    #[test]
    fn only_a_trusted_source_slashes() {
        assert_eq!(settled("60a 60b 30c", Some(("30", true))).0, [Slash, Slash, Pay]);
        assert_eq!(settled("60a 60b 30c", Some(("30", false))).0, [Refund, Refund, Pay]);
        assert_eq!(settled("30a 30b 30c", Some(("90", false))).0, [Refund; 3]);
        assert_eq!(settled("30a 30b 30c 60d", Some(("30", false))).0, [Pay, Pay, Pay, Slash]);
    }
}

//! What a verdict means for each answer. Each has its own fate, so that doubt about one does not cost the others.

use std::collections::BTreeSet;

use nexus_verify::{Basis, Code, Finding, Origin, Report, Rule, Severity, Standing, Verdict};

use super::Judgement;
use crate::money::Presumption;
use crate::trust::Reason;

/// How many independent voices must agree before a dissenter counts as wrong.
const QUORUM: usize = 3;
/// The rules whose errors were right at least 99 times in 100, in over 100 hits. `docs/benchmarks.md` has the figures.
const PRECISE_RULES: [Rule; 2] = [Rule::OtherOption, Rule::OtherResult];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// After the dispute window, with this mark.
    Pay(Reason),
    Hold(Presumption),
    /// Refunded, on evidence that the consumer may have arranged. So it does not get to read the answer.
    Withhold,
    /// Refunded, with a loss of trust.
    Wrong,
    Slash,
}

#[derive(Debug, PartialEq)]
pub struct Fates {
    /// In the order of the report's agents.
    pub of_answers: Vec<Fate>,
    /// How many more voices could make the evidence strong.
    pub voices_wanted: usize,
}

/// A report that no consumer has had a hand in. `voices` gives each answer's party a number.
struct Evidence<'a> {
    report: &'a Report,
    judgement: &'a Judgement,
    voices: &'a [usize],
    /// How many voices are supported, and how many say otherwise. A voice that says both counts on both sides.
    supported: usize,
    against: usize,
}

impl<'a> Evidence<'a> {
    fn new(report: &'a Report, judgement: &'a Judgement, voices: &'a [usize]) -> Self {
        let (mut supported, mut against) = (BTreeSet::new(), BTreeSet::new());
        for (answer, result) in report.agents.iter().enumerate() {
            if result.standing == Standing::Supported {
                supported.insert(voices[answer]);
            } else if !takes_no_side(report, answer) {
                against.insert(voices[answer]);
            }
        }
        Self { report, judgement, voices, supported: supported.len(), against: against.len() }
    }

    fn has_quorum(&self) -> bool {
        self.supported >= QUORUM && self.supported >= 2 * self.against
    }

    /// The answers conflict, and too few voices are on one side to say who is wrong.
    fn is_contested(&self) -> bool {
        let is_conflict = self.report.verdict == Verdict::Fail && self.against > 0;
        is_conflict && self.report.basis == Basis::Agreement && !self.has_quorum()
    }

    fn fates(&self) -> Fates {
        let missing = QUORUM.max(2 * self.against).saturating_sub(self.supported).min(QUORUM);
        Fates {
            of_answers: (0..self.voices.len()).map(|answer| self.fate(answer)).collect(),
            voices_wanted: if self.is_contested() { missing } else { 0 },
        }
    }

    fn fate(&self, answer: usize) -> Fate {
        let has_sources = self.report.basis == Basis::Sources;
        // Agreement within one party is no check.
        let has_witnesses = self.supported >= 2;
        match self.report.agents[answer].standing {
            Standing::Supported if self.is_contested() && has_witnesses => Fate::Hold(Presumption::Supported),
            Standing::Supported if self.is_contested() => Fate::Hold(Presumption::Unproven),
            Standing::Supported if has_witnesses || has_sources && self.judgement.trusts_sources => {
                Fate::Pay(Reason::VerifiedSuccess)
            }
            Standing::Supported => Fate::Pay(Reason::Unproven),
            _ if takes_no_side(self.report, answer) => Fate::Withhold,
            Standing::Contradicted if self.has_quorum() && self.is_precisely_refuted(answer) => Fate::Slash,
            Standing::Contradicted | Standing::Evasive if has_sources || self.has_quorum() => Fate::Wrong,
            Standing::Contradicted | Standing::Evasive if has_witnesses => Fate::Hold(Presumption::Outvoted),
            Standing::Undecided if (has_sources || has_witnesses) && !was_not_weighed(self.report, answer) => {
                Fate::Hold(Presumption::Unconfirmed)
            }
            _ => Fate::Hold(Presumption::Unproven),
        }
    }

    /// The rules were measured on whole answers. In one that was cut off, a step of the working can pass for its result.
    fn is_precisely_refuted(&self, answer: usize) -> bool {
        let nexus_verify::Answer { agent, text } = &self.judgement.case.answers[answer];
        let is_precise = |finding: &&Finding| {
            finding.severity == Severity::Error && PRECISE_RULES.contains(&finding.rule) && finding.agents == [&**agent]
        };
        let mut quotes = findings_against(self.report, answer).filter(is_precise).flat_map(|finding| &finding.evidence);
        let Some(quote) = quotes.find(|quote| matches!(&quote.origin, Origin::Agent(name) if name == agent)) else {
            return false;
        };
        let rest = text.get(quote.span.end..).unwrap_or_default().trim_end();
        !rest.contains(char::is_alphanumeric) || rest.trim_end_matches(['*', '"', ')', '$']).ends_with(['.', '!', '。'])
    }
}

fn findings_against(report: &Report, answer: usize) -> impl Iterator<Item = &Finding> {
    report.findings.iter().filter(move |finding| finding.agents.contains(&report.agents[answer].agent))
}

/// Saying "I don't know" takes no side. Nor does missing a schema.
fn takes_no_side(report: &Report, answer: usize) -> bool {
    let codes = [Code::Refusal, Code::AgentError, Code::EmptyAnswer, Code::SchemaViolation];
    findings_against(report, answer).any(|finding| codes.contains(&finding.code))
}

/// The verifier lacked the means, which says nothing of the answer.
fn was_not_weighed(report: &Report, answer: usize) -> bool {
    findings_against(report, answer).all(|finding| matches!(finding.code, Code::NeedsModel | Code::OverBudget))
}

pub fn of(judgement: &Judgement, voices: &[usize]) -> Fates {
    let report = &judgement.report;
    let Some(independent) = &judgement.independent else {
        return Evidence::new(report, judgement, voices).fates();
    };
    // The consumer's own sources and schema decide what it buys. They cost no provider any trust.
    let mut fates = Evidence::new(independent, judgement, voices).fates();
    let buys_any = report.agents.iter().any(|result| result.standing == Standing::Supported);
    for (answer, fate) in fates.of_answers.iter_mut().enumerate() {
        let is_borne_out = matches!(fate, Fate::Pay(Reason::VerifiedSuccess) | Fate::Hold(Presumption::Supported));
        let is_rejected = match report.agents[answer].standing {
            Standing::Supported if report.basis == Basis::Sources && !matches!(fate, Fate::Pay(_)) => {
                *fate = Fate::Pay(Reason::Unproven);
                false
            }
            Standing::Supported => false,
            _ if takes_no_side(report, answer) => true,
            // With a schema alone, any other objection is the independent report's too.
            standing => standing != Standing::Undecided && report.basis == Basis::Sources,
        };
        if is_rejected && !matches!(fate, Fate::Wrong | Fate::Slash) {
            // Even unread, answers that agree and all fail a guess tell the consumer something, so a review decides.
            *fate = if is_borne_out && !buys_any { Fate::Hold(Presumption::Supported) } else { Fate::Withhold };
        }
    }
    // Sources that support no answer settle no conflict.
    if report.basis == Basis::Sources && buys_any {
        fates.voices_wanted = 0;
    }
    fates
}

#[cfg(test)]
mod tests {
    use nexus_verify::{Answer, Case, verify};

    use super::Fate::{Hold, Slash, Withhold, Wrong};
    use super::Presumption::{Outvoted, Supported, Unconfirmed, Unproven};
    use super::*;

    const PAY: Fate = Fate::Pay(Reason::VerifiedSuccess);
    const NOTICE: &str = "How long is the notice period?";

    fn days(number: &str) -> String {
        format!("The notice period is {number} days.")
    }

    /// Each answer comes with the number of its party.
    fn judged(query: &str, answers: &[(String, usize)], source: Option<(&str, bool)>) -> Fates {
        let named = answers.iter().enumerate().map(|(at, (text, _))| Answer::new(at.to_string(), text)).collect();
        let plain = Case { query: query.to_owned(), answers: named, ..Case::default() };
        let case = Case { sources: Vec::from_iter(source.map(|(number, _)| days(number))), ..plain.clone() };
        let trusts_sources = source.is_none_or(|(_, is_operators)| is_operators);
        let independent = (!trusts_sources).then(|| verify(&plain, None).unwrap());
        let judgement = Judgement { report: verify(&case, None).unwrap(), case, independent, trusts_sources };
        of(&judgement, &answers.iter().map(|(_, party)| *party).collect::<Vec<_>>())
    }

    /// Each answer is a number of days, and the letter of its party.
    fn settled(answers: &str, source: Option<(&str, bool)>) -> (Vec<Fate>, usize) {
        let given = answers.split(' ').map(|answer| answer.split_at(answer.len() - 1));
        let answers: Vec<_> = given.map(|(number, party)| (days(number), party.as_bytes()[0].into())).collect();
        let Fates { of_answers, voices_wanted } = judged(NOTICE, &answers, source);
        (of_answers, voices_wanted)
    }

    fn fate_of_the_fourth(query: &str, three: &str, fourth: &str) -> Fate {
        let answers: Vec<_> = [three, three, three, fourth].into_iter().map(str::to_owned).zip(0..).collect();
        let fates = judged(query, &answers, None).of_answers;
        assert_eq!(fates[..3], [PAY; 3]);
        fates[3]
    }

    #[test]
    fn it_takes_three_voices_and_two_thirds_to_find_an_answer_wrong() {
        assert_eq!(settled("30a 30b 30c", None), (vec![PAY; 3], 0));
        assert_eq!(settled("30a 30b 30c 60d", None), (vec![PAY, PAY, PAY, Wrong], 0));
        assert_eq!(settled("30a 30b 60c", None), (vec![Hold(Supported), Hold(Supported), Hold(Outvoted)], 1));
        assert_eq!(settled("60a 60a 60a 60a 30b", None), (vec![Hold(Unproven); 5], 2));
    }

    #[test]
    fn a_consumers_source_decides_only_what_it_buys() {
        let bought = Fate::Pay(Reason::Unproven);
        assert_eq!(settled("60a 60b 30c", Some(("30", true))).0, [Wrong, Wrong, PAY]);
        assert_eq!(settled("60a 60b 30c", Some(("30", false))).0, [Withhold, Withhold, bought]);
        assert_eq!(settled("30a 30b 30c", Some(("90", false))).0, [Hold(Supported); 3]);
        assert_eq!(settled("30a", Some(("90", false))).0, [Withhold]);
        assert_eq!(["30", "90"].map(|source| settled("60a 60b 30c", Some((source, false))).1), [0, 1]);
        assert_eq!(settled("30a 30b 30c 60d", Some(("30", false))).0, [PAY, PAY, PAY, Wrong]);
    }

    #[test]
    fn only_a_precise_rule_slashes_and_only_a_whole_answer() {
        let query = "A crate has 4 boxes of 12 pens. How many pens are in 3 crates?";
        let fate =
            |fourth| fate_of_the_fourth(query, "A crate has 4 * 12 = 48 pens. So 3 crates have 144 pens.", fourth);
        assert_eq!(fate("A crate has 5 + 12 = 17 pens. So 3 crates have 51 pens."), Slash);
        assert_ne!(fate("Each crate has 4 boxes. So two boxes have 24 pens. Then we multiply by the"), Slash);
        let opens_with_the_old = "The notice period is 60 days in the old contract. Since May it is 30 days.";
        assert_ne!(fate_of_the_fourth(NOTICE, &days("30"), opens_with_the_old), Slash);
    }

    #[test]
    fn one_odd_answer_costs_the_others_nothing() {
        let fate = fate_of_the_fourth(NOTICE, &days("30"), "The notice period is between 10 and 90 days.");
        assert_eq!(fate, Hold(Unconfirmed));
    }
}

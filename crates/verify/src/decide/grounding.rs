//! From the checks and scores of an answer against the sources, to what stands and what falls.

use nexus_claims::Span;

use super::thresholds::{ACCUSING_RISK, LIKELY, RISKIEST, RISKY, RISKY_ANSWER, SURE, VETOES};
use crate::model::sources::{SourceScores, StatementScores};
use crate::read::source::{Excerpt, Sources};
use crate::rules::Weight;
use crate::rules::sources::{Doubt, HoldsIf, Hypothesis, SourceCheck, StatementCheck};
use crate::{Rule, Support};

pub(super) struct Grounding<'a> {
    pub statements: Vec<Weighed<'a>>,
    /// Those about the answer as a whole. Here and in the statements, only a certain doubt accuses.
    pub doubts: Vec<Doubt>,
    /// Some part needed a model, and had none.
    pub unsettled: bool,
}

pub(super) struct Weighed<'a> {
    pub span: Span,
    pub outcome: Outcome,
    pub scores: &'a StatementScores,
    pub passage: Option<Excerpt>,
}

pub(super) enum Outcome {
    Stands(Support),
    Falls(Vec<Doubt>),
    NeedsModel,
}

impl<'a> Grounding<'a> {
    pub fn weigh(check: &SourceCheck, scores: &'a SourceScores, sources: &Sources) -> Self {
        let mut grounding =
            Self { statements: Vec::new(), doubts: check.doubts.clone(), unsettled: scores.lacks_model };
        for (open, scores) in check.open_doubts.iter().zip(&scores.open_doubts) {
            let Some(scores) = scores else {
                grounding.unsettled = true;
                continue;
            };
            let holds = match open.holds_if {
                HoldsIf::Entailed => scores.entailment >= LIKELY,
                HoldsIf::EntailedOrContradicted => scores.entailment >= LIKELY || scores.contradiction >= SURE,
                HoldsIf::Contradicted => scores.contradiction >= LIKELY,
                HoldsIf::SurelyContradicted => scores.contradiction >= SURE,
                HoldsIf::NotEntailed => scores.entailment < LIKELY,
            };
            if holds && grounding.doubts.iter().all(|doubt| doubt.span != open.doubt.span) {
                grounding.doubts.push(open.doubt.clone());
            }
        }
        let risk_limits = risk_limits(check, scores);
        for (check, scores) in check.statements.iter().zip(&scores.statements) {
            let passage = check.evidence.clone().or_else(|| check.closest.map(|place| sources.whole(place)));
            let Some(outcome) = outcome(check, scores, risk_limits, &passage) else { continue };
            grounding.unsettled |= matches!(outcome, Outcome::NeedsModel);
            grounding.statements.push(Weighed { span: check.span.clone(), outcome, scores, passage });
        }
        grounding
    }

    pub fn all_doubts(&self) -> impl Iterator<Item = &Doubt> {
        let of_statements = self.statements.iter().flat_map(|statement| match &statement.outcome {
            Outcome::Falls(doubts) => &doubts[..],
            _ => &[],
        });
        self.doubts.iter().chain(of_statements)
    }

    pub fn backed(&self) -> usize {
        self.statements.iter().filter(|statement| matches!(statement.outcome, Outcome::Stands(_))).count()
    }

    pub fn is_backed(&self) -> bool {
        !self.statements.is_empty() && !self.unsettled && self.all_doubts().next().is_none()
    }

    pub fn is_refuted(&self) -> bool {
        self.all_doubts().any(|doubt| doubt.weight == Weight::Certain)
    }
}

/// The reader's risks in one answer.
#[derive(Clone, Copy)]
struct RiskLimits {
    /// Infinite if the answer as a whole is sound enough.
    falls_from: f32,
    highest: f32,
}

fn risk_limits(check: &SourceCheck, scores: &SourceScores) -> RiskLimits {
    let open = check.statements.iter().zip(&scores.statements).filter(|(check, _)| check.is_open());
    let mut risks: Vec<f32> = open.filter_map(|(_, scores)| Some(scores.read.as_ref()?.risk)).collect();
    risks.sort_by(|a, b| b.total_cmp(a));
    let all_sound: f32 = risks.iter().take(RISKIEST).map(|risk| 1.0 - risk).product();
    let highest = risks.first().copied().unwrap_or_default();
    let falls_from = if 1.0 - all_sound >= RISKY_ANSWER { highest.min(RISKY) } else { f32::INFINITY };
    RiskLimits { falls_from, highest }
}

/// `None` for a "yes" or "no" that the model cannot place, and whose reason is checked instead.
fn outcome(
    check: &StatementCheck,
    scores: &StatementScores,
    risk_limits: RiskLimits,
    passage: &Option<Excerpt>,
) -> Option<Outcome> {
    let contradiction = scores.judged.map_or(0.0, |judged| judged.contradiction);
    if !check.doubts.is_empty() {
        let settle = |doubt: &Doubt| match doubt.weight {
            Weight::Likely if contradiction >= SURE => doubt.clone().weighing(Weight::Certain),
            Weight::Likely => doubt.clone().weighing(Weight::Minor),
            _ => doubt.clone(),
        };
        return Some(Outcome::Falls(check.doubts.iter().map(settle).collect()));
    }
    if let Some(support) = check.support {
        return Some(Outcome::Stands(support));
    }
    let has_reason = matches!(check.hypothesis, Hypothesis::Polar { has_reason: true, .. });
    let is_vetoed = contradiction >= if check.is_near_copy { SURE } else { VETOES };
    // Beside a riskier statement, the reader's word alone must be likelier right than wrong.
    let is_spared = |risk: f32| scores.judged.is_none() && risk < LIKELY && risk < risk_limits.highest;
    let is_risky = |risk: f32| risk >= risk_limits.falls_from && !is_spared(risk);
    let (stands, may_accuse) = match (&scores.read, scores.judged) {
        (Some(read), _) => (!is_risky(read.risk) && !is_vetoed, read.risk >= ACCUSING_RISK),
        (None, Some(judged)) if has_reason && judged.entailment < LIKELY && contradiction < SURE => return None,
        (None, Some(judged)) => (judged.entailment - contradiction >= LIKELY, scores.saw_all_sources && !has_reason),
        (None, None) => return Some(Outcome::NeedsModel),
    };
    if stands {
        let is_entailed = scores.judged.is_some_and(|judged| judged.entailment >= LIKELY);
        return Some(Outcome::Stands(if is_entailed { Support::Entailed } else { Support::LowRisk }));
    }
    // In a long passage, a model often takes for a contradiction what is only not said.
    let needed = if scores.saw_all_sources { LIKELY } else { SURE };
    let rule = if contradiction >= needed { Rule::ModelContradiction } else { Rule::ModelUnsupported };
    // A model also finds a contradiction between statements that have nothing to do with each other.
    let accuses = may_accuse
        && check.is_critical
        && contradiction >= SURE
        && check.closest.is_some()
        && check.workings.is_empty();
    let weight = if accuses { Weight::Certain } else { Weight::Minor };
    Some(Outcome::Falls(vec![Doubt::new(rule, &check.span, passage.clone()).weighing(weight)]))
}

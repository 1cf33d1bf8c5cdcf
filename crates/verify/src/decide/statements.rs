//! Each statement's risk and standing, with the rule that decided it.

use nexus_claims::Span;

use super::evidence::Evidence;
use super::findings::Findings;
use super::grounding::{Grounding, Outcome, Weighed};
use super::thresholds::RISKY;
use crate::rules::Weight;
use crate::{Rule, Severity, Standing, StatementResult, Support};

// A rule gives no probability, so it stands for about the share of its hits that are right on the public sets.
const RISK_OF_ERROR: f32 = 0.95;
const RISK_OF_WARNING: f32 = 0.7;
const RISK_OF_UNKNOWN: f32 = 0.5;
const RISK_OF_SUPPORT: f32 = 0.05;

pub(super) fn of_agent(
    evidence: &Evidence,
    agent: usize,
    standing: Standing,
    findings: &Findings,
) -> Vec<StatementResult> {
    let reply = &evidence.documents.replies[agent];
    let mut results = match &evidence.groundings[agent] {
        Some(grounding) => {
            grounding.statements.iter().map(|weighed| by_sources(weighed, grounding, agent, findings)).collect()
        }
        None if reply.fault.is_some() && reply.text.statements.is_empty() => Vec::new(),
        None => by_agreement(evidence, agent, standing),
    };
    // Whatever a finding quotes cannot be shown as standing.
    for (span, rule, severity) in findings.against(agent) {
        let first = results.partition_point(|result| result.span.end <= span.start);
        for result in results[first..].iter_mut().take_while(|result| result.span.start < span.end) {
            let is_error = *severity == Severity::Error;
            if is_error && result.standing != standing
                || result.standing == Standing::Supported
                || result.rule == Support::NotCompared.as_str()
            {
                fall(result, *rule, if is_error { standing } else { Standing::Undecided }, is_error);
            }
        }
    }
    results
}

fn result(span: Span, support: Support, standing: Standing, risk: f32) -> StatementResult {
    let (rule, reason) = (support.as_str(), support.meaning());
    StatementResult {
        span,
        risk: rounded(risk),
        standing,
        rule,
        reason,
        scores: None,
        words: None,
        passage: None,
        signals: None,
    }
}

fn rounded(risk: f32) -> f64 {
    (f64::from(risk) * 1000.0).round() / 1000.0
}

pub(super) fn fall(result: &mut StatementResult, rule: Rule, standing: Standing, is_error: bool) {
    let risk = match rule {
        _ if is_error => RISK_OF_ERROR,
        Rule::NeedsModel | Rule::Unconfirmed | Rule::TooFewAnswers => RISK_OF_UNKNOWN,
        _ => RISK_OF_WARNING,
    };
    result.risk = result.risk.max(rounded(risk));
    (result.rule, result.reason, result.standing) = (rule.as_str(), rule.meaning(), standing);
}

fn by_sources(weighed: &Weighed, grounding: &Grounding, agent: usize, findings: &Findings) -> StatementResult {
    let Weighed { span, outcome, scores, passage } = weighed;
    let read_risk = scores.read.as_ref().map(|read| read.risk);
    let model_risk = read_risk.or(scores.judged.map(|judged| 1.0 - judged.entailment));
    let mut result = result(span.clone(), Support::Quoted, Standing::Supported, model_risk.unwrap_or(RISK_OF_SUPPORT));
    match outcome {
        Outcome::Stands(Support::SourcesSilent | Support::ResultSaysSo) if grounding.unsettled => {
            fall(&mut result, Rule::NeedsModel, Standing::Undecided, false)
        }
        Outcome::Stands(support) => {
            (result.rule, result.reason) = (support.as_str(), support.meaning());
            if !matches!(support, Support::Entailed | Support::LowRisk) {
                result.risk = result.risk.min(rounded(RISK_OF_SUPPORT));
            }
        }
        Outcome::NeedsModel => fall(&mut result, Rule::NeedsModel, Standing::Undecided, false),
        Outcome::Falls(doubts) => {
            let worst = doubts.iter().find(|doubt| doubt.weight == Weight::Certain).unwrap_or(&doubts[0]);
            let is_error = worst.weight == Weight::Certain;
            let own_risk = result.risk;
            fall(
                &mut result,
                worst.rule,
                if is_error { Standing::Contradicted } else { Standing::Undecided },
                is_error,
            );
            // A model's own risk stands, unless the judge overruled a low one of the reader's.
            let is_vetoed = worst.rule == Rule::ModelContradiction && read_risk.is_some_and(|risk| risk < RISKY);
            if matches!(worst.rule, Rule::ModelContradiction | Rule::ModelUnsupported) && !is_vetoed {
                result.risk = own_risk;
            }
        }
    }
    result.scores = scores.judged;
    result.passage = passage.as_ref().map(|excerpt| findings.excerpt(excerpt));
    if let Some(read) = &scores.read {
        result.words = matches!(outcome, Outcome::Falls(_)).then(|| findings.said(agent, &read.riskiest_words));
        result.signals = Some(read.signals.clone());
    }
    result
}

fn by_agreement(evidence: &Evidence, agent: usize, standing: Standing) -> Vec<StatementResult> {
    let reply = &evidence.documents.replies[agent];
    let mut supports = vec![None; reply.text.statements.len()];
    let mut lead_scores = None;
    for (agents, relation) in &evidence.relations {
        let Some(side) = agents.iter().position(|&own| own == agent) else { continue };
        lead_scores = lead_scores.or(relation.lead_scores);
        if standing != Standing::Supported || !relation.agrees() {
            continue;
        }
        lead_scores = relation.lead_scores;
        for &(statement, support) in &relation.borne_out[side] {
            supports[statement] = Some(support);
        }
        let agreed_part = if reply.json.is_some() { 0..supports.len() } else { reply.lead.clone() };
        supports[agreed_part].fill(relation.agreed);
    }
    let of_statement = |statement: usize| {
        let span = reply.text.span(statement);
        let mut result = match supports[statement] {
            Some(support) => result(span, support, Standing::Supported, RISK_OF_SUPPORT),
            None => result(span, Support::NotCompared, Standing::Undecided, RISK_OF_UNKNOWN),
        };
        result.scores = lead_scores.filter(|_| reply.lead.contains(&statement));
        result
    };
    reply.text.assertions().map(of_statement).collect()
}

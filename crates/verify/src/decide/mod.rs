//! From the evidence to each statement's and each agent's standing, and to the verdict.

mod empty_sources;
mod evidence;
mod findings;
mod grounding;
mod reasons;
mod relation;
mod statements;
mod thresholds;

use std::cmp::Reverse;

use nexus_claims::Claim;

pub(crate) use self::empty_sources::with_empty_sources;
use self::evidence::Evidence;
use self::findings::Findings;
use crate::model::CaseScores;
use crate::read::Documents;
use crate::rules::Checks;
use crate::rules::answers::lead;
use crate::{AgentResult, Basis, Case, Finding, Report, Rule, ScoreLog, Severity, Standing, Verdict, limits};

/// How many of an answer's claims count towards its rank.
const RANKED_CLAIMS: usize = 32;

pub(crate) fn decide(documents: &Documents, checks: &Checks, scores: &CaseScores) -> Report {
    let evidence = Evidence::gather(documents, checks, scores);
    let everyone = 0..documents.replies.len();
    let standings: Vec<Standing> = everyone.clone().map(|agent| evidence.standing(agent)).collect();
    let mut findings = Findings::new(&documents.answers, &documents.case.sources);
    reasons::find(&evidence, &standings, &mut findings);

    let name = |agent: usize| documents.answers[agent].agent.clone();
    let result = |agent: usize| AgentResult {
        agent: name(agent),
        standing: standings[agent],
        statements: statements::of_agent(&evidence, agent, standings[agent], &findings),
    };
    let agents = everyone.clone().map(result).collect();
    let supported = everyone.filter(|&agent| standings[agent] == Standing::Supported);
    let best = supported.min_by_key(|&agent| (Reverse(support(&evidence, agent)), name(agent))).map(name);
    let mut findings = findings.finish();
    let verdict = verdict(&findings, &standings);
    let omitted_findings = findings.len().saturating_sub(limits::FINDINGS);
    findings::keep_most_telling(&mut findings);
    let score = (score(&evidence) * 1000.0).round() / 1000.0;
    Report {
        verdict,
        score,
        basis: basis(documents.case),
        best,
        agents,
        findings,
        omitted_findings,
        score_log: ScoreLog::default(),
    }
}

/// The report of a case that ran out of its budget.
pub(crate) fn over_budget(case: &Case, detail: &str) -> Report {
    let (rule, code) = (Rule::OverBudget, Rule::OverBudget.code());
    let mut names: Vec<String> = case.answers.iter().map(|answer| answer.agent.clone()).collect();
    names.sort_unstable();
    let undecided =
        |name: &String| AgentResult { agent: name.clone(), standing: Standing::Undecided, statements: Vec::new() };
    let agents = names.iter().map(undecided).collect();
    let message = format!("{}: {detail}", rule.meaning());
    let finding = Finding {
        code,
        rule,
        severity: Severity::Warning,
        agents: names,
        message,
        evidence: Vec::new(),
        next: code.next_step(),
    };
    Report {
        verdict: Verdict::Inconclusive,
        score: 0.0,
        basis: basis(case),
        best: None,
        agents,
        findings: vec![finding],
        omitted_findings: 0,
        score_log: ScoreLog::default(),
    }
}

fn basis(case: &Case) -> Basis {
    if case.sources.is_empty() { Basis::Agreement } else { Basis::Sources }
}

fn verdict(findings: &[Finding], standings: &[Standing]) -> Verdict {
    let cannot_tell = |finding: &Finding| {
        use Rule::{Abstains, Declines, Empty, ErrorMessage, NeedsModel, TooFewAnswers};
        matches!(finding.rule, NeedsModel | TooFewAnswers | Declines | Abstains | ErrorMessage | Empty)
    };
    if findings.iter().any(|finding| finding.severity == Severity::Error) {
        Verdict::Fail
    } else if !findings.iter().all(cannot_tell) {
        Verdict::Suspicious
    } else if findings.is_empty() && standings.iter().all(|&standing| standing == Standing::Supported) {
        Verdict::Pass
    } else {
        Verdict::Inconclusive
    }
}

/// Ranks supported answers: by what the sources back, then by agreement with the others.
fn support(evidence: &Evidence, agent: usize) -> (usize, usize, usize) {
    let replies = &evidence.documents.replies;
    let backed = evidence.groundings[agent].as_ref().map_or(0, |grounding| grounding.backed());
    let clean =
        evidence.count(agent, &evidence.answering, |relation| relation.agrees() && relation.objections.is_empty());
    let compared = || evidence.answering.iter().filter(|&&other| evidence.between(agent, other).is_some());
    let is_confirmed = |claim: &&Claim| compared().any(|&other| lead::states(&replies[other], claim));
    let has_working = replies[agent].result.is_some() || replies[agent].choice.is_some();
    let claims = replies[agent].text.reading.claims.iter().take(if has_working { 0 } else { RANKED_CLAIMS });
    (backed, clean, claims.filter(is_confirmed).count())
}

fn score(evidence: &Evidence) -> f64 {
    let count = evidence.documents.replies.len();
    let mut sum = 0.0;
    if evidence.documents.has_sources() {
        for grounding in evidence.groundings.iter().flatten() {
            sum += grounding.backed() as f64 / grounding.statements.len().max(1) as f64;
        }
        return sum / count as f64;
    }
    for (agents, relation) in &evidence.relations {
        if relation.agrees() && agents.iter().all(|&agent| evidence.evasions[agent].is_none()) {
            sum += if relation.weight().is_some() { 0.5 } else { 1.0 };
        }
    }
    // A pair with an answer that is none counts as not agreeing.
    let pairs = |agents: usize| (agents * agents.saturating_sub(1) / 2).max(1) as f64;
    sum / evidence.relations.len().max(1) as f64 * pairs(evidence.answering.len()) / pairs(count)
}

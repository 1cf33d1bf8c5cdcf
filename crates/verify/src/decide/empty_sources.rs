//! A case whose retrieval found nothing. Its answers can still conflict, but their agreement backs none of them.

use super::statements::fall;
use crate::{Basis, Finding, Report, Rule, Severity, Standing, Verdict, limits};

/// Takes all support out of the report that the answers got without sources.
pub(crate) fn with_empty_sources(mut report: Report) -> Report {
    let (rule, code) = (Rule::EmptySources, Rule::EmptySources.code());
    for result in &mut report.agents {
        if result.standing == Standing::Supported {
            result.standing = Standing::Undecided;
        }
        for statement in &mut result.statements {
            if statement.standing == Standing::Supported || statement.rule == Rule::TooFewAnswers.as_str() {
                fall(statement, rule, Standing::Undecided, false);
            }
        }
    }
    let mut agents: Vec<String> = report.agents.iter().map(|result| result.agent.clone()).collect();
    agents.sort_unstable();
    report.findings.retain(|finding| finding.rule != Rule::TooFewAnswers);
    if report.findings.len() < limits::FINDINGS {
        let (message, next) = (rule.meaning().to_owned(), code.next_step());
        let evidence = Vec::new();
        report.findings.push(Finding { code, rule, severity: Severity::Warning, agents, message, evidence, next });
    } else {
        report.omitted_findings += 1;
    }
    let verdict = if report.verdict == Verdict::Pass { Verdict::Inconclusive } else { report.verdict };
    Report { verdict, score: 0.0, basis: Basis::Sources, best: None, ..report }
}

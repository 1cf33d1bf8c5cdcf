//! A verdict as a compiler would show it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};
use anstyle::Style;
use nexus_verify::{Basis, Case, Finding, Origin, Quote, Report, Severity, Standing, Verdict, limits};
use serde_json::Value;

use crate::input;
use crate::terminal::{BAD, DOUBTFUL, GOOD, STRONG, count, inert, one_line};

const WIDTH: usize = 110;
/// The rest are in the JSON output.
const SHOWN_FINDINGS: usize = 20;
/// How much of a long line is kept on each side of a quote.
const CONTEXT_BYTES: usize = 80;

/// `source_files` names the sources that came from files.
pub fn case(id: &Value, case: &Case, report: &Report, source_files: &[PathBuf], trace_id: Option<&str>) -> String {
    let shown = report.findings.iter().take(SHOWN_FINDINGS);
    let mut output: String = shown.map(|found| finding(found, case, source_files) + "\n\n").collect();
    if let hidden @ 1.. = report.findings.len().saturating_sub(SHOWN_FINDINGS) + report.omitted_findings {
        output += &format!("and {} (--json lists up to {})\n\n", count(hidden, "more finding"), limits::FINDINGS);
    }
    let name = match id {
        Value::Null => case.query.chars().take(WIDTH - 30).collect(),
        Value::String(id) => id.clone(),
        id => id.to_string(),
    };
    let (style, verdict) = (style(report.verdict), report.verdict);
    output +=
        &format!("{style}{verdict}{style:#}: {STRONG}{}{STRONG:#} (score {:.2})\n", one_line(&name), report.score);
    let width = report.agents.iter().map(|result| result.agent.chars().count()).max().unwrap_or(0);
    for result in &report.agents {
        let style = standing_style(result.standing);
        let best = if report.best.as_ref() == Some(&result.agent) { ", best answer" } else { "" };
        output += &format!("  {:width$}  {style}{}{style:#}{best}\n", one_line(&result.agent), result.standing);
    }
    if verdict == Verdict::Pass && report.basis == Basis::Agreement {
        output += "  With no sources, pass means that the answers agree, not that they are true.\n";
    }
    output.extend(trace_id.map(|trace_id| format!("  Recorded as {trace_id}\n")));
    output + "\n"
}

pub fn summary(tally: &BTreeMap<Verdict, usize>, bad: usize) -> String {
    let verdicts = tally.iter().map(|(&verdict, number)| format!("{number} {0}{verdict}{0:#}", style(verdict)));
    let parts: Vec<_> = verdicts.chain((bad > 0).then(|| format!("{bad} {BAD}not checked{BAD:#}"))).collect();
    format!("{}: {}", count(tally.values().sum::<usize>() + bad, "case"), parts.join(", "))
}

pub fn standing_style(standing: Standing) -> Style {
    match standing {
        Standing::Supported => GOOD,
        Standing::Undecided => DOUBTFUL,
        Standing::Contradicted | Standing::Evasive => BAD,
    }
}

fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Pass => GOOD,
        Verdict::Fail => BAD,
        Verdict::Suspicious | Verdict::Inconclusive => DOUBTFUL,
    }
}

fn finding(finding: &Finding, case: &Case, source_files: &[PathBuf]) -> String {
    let level = if finding.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let snippets = finding.evidence.iter().map(|quote| {
        let (name, text) = match &quote.origin {
            Origin::Agent(agent) => {
                (agent.clone(), case.answers.iter().find(|answer| answer.agent == *agent).map(|answer| &answer.text))
            }
            Origin::Source(index) => {
                let name = source_files.get(*index).map_or_else(|| format!("source {}", index + 1), |p| input::name(p));
                (name, case.sources.get(*index))
            }
        };
        let is_accused = matches!(&quote.origin, Origin::Agent(agent) if finding.agents.contains(agent));
        let kind = if is_accused { AnnotationKind::Primary } else { AnnotationKind::Context };
        snippet(text.map_or("", String::as_str), quote, kind).path(one_line(&name))
    });
    let group = level.primary_title(one_line(&finding.message)).id(finding.code.as_str()).elements(snippets);
    let rule = Level::NOTE.with_name("rule").message(finding.rule.as_str());
    Renderer::styled().term_width(WIDTH).render(&[group.element(rule).element(Level::HELP.message(finding.next))])
}

/// The quote with the text around it, underlined.
fn snippet(text: &str, quote: &Quote, kind: AnnotationKind) -> Snippet<'static, Annotation<'static>> {
    let span = &quote.span;
    let line_start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
    let line_end = text[span.end..].find('\n').map_or(text.len(), |at| span.end + at);
    let start = line_start.max(text.floor_char_boundary(span.start.saturating_sub(CONTEXT_BYTES)));
    let end = line_end.min(text.ceil_char_boundary(span.end + CONTEXT_BYTES));
    let (before, after) = (if start > line_start { "…" } else { "" }, if end < line_end { "…" } else { "" });
    let shift = |at: usize| at - start + before.len();
    Snippet::source(format!("{before}{}{after}", inert(&text[start..end])))
        .line_start(1 + text[..start].matches('\n').count())
        .annotation(kind.span(shift(span.start)..shift(span.end)))
}

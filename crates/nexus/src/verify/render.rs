//! A verdict as a compiler would show it.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};
use anstyle::Style;
use nexus_verify::{Basis, Finding, Origin, Quote, Severity, Standing, Verdict, limits};

use super::Shown;
use super::tally::Tally;
use crate::terminal::{BAD, DOUBTFUL, GOOD, STRONG, count, inert, one_line};

const WIDTH: usize = 110;
/// The rest are in the JSON output.
const SHOWN_FINDINGS: usize = 20;
/// How much of a long line is kept on each side of a quote.
const CONTEXT_BYTES: usize = 80;

pub fn case(shown: &Shown) -> String {
    let report = shown.result.report;
    let findings = report.findings.iter().take(SHOWN_FINDINGS);
    let mut output: String = findings.map(|found| finding(found, shown) + "\n\n").collect();
    if let hidden @ 1.. = report.findings.len().saturating_sub(SHOWN_FINDINGS) + report.omitted_findings {
        output += &format!("and {} (--json lists up to {})\n\n", count(hidden, "more finding"), limits::FINDINGS);
    }
    let name = shown.name();
    let (style, verdict) = (style(report.verdict), report.verdict);
    output +=
        &format!("{style}{verdict}{style:#}: {STRONG}{}{STRONG:#} (score {:.2})\n", one_line(&name), report.score);
    let width = report.agents.iter().map(|result| result.agent.chars().count()).max().unwrap_or(0);
    for result in &report.agents {
        let style = standing_style(result.standing);
        let best = if report.best.as_ref() == Some(&result.agent) { ", best answer" } else { "" };
        output += &format!("  {:width$}  {style}{}{style:#}{best}\n", one_line(&result.agent), result.standing);
    }
    output.extend(remarks(shown).iter().map(|remark| format!("  {}\n", one_line(remark))));
    output + "\n"
}

/// What a person should know beside the verdict.
pub fn remarks(shown: &Shown) -> Vec<String> {
    let (entry, report) = (shown.result.entry, shown.result.report);
    let mut remarks = Vec::new();
    if report.verdict == Verdict::Pass && report.basis == Basis::Agreement {
        remarks.push("With no sources, pass means that the answers agree, not that they are true.".to_owned());
    }
    if !entry.unread.is_empty() {
        remarks.push(format!("Not read as a source: `{}`", entry.unread.join("`, `")));
    }
    remarks.extend(shown.result.trace_id.map(|trace_id| format!("Recorded as {trace_id}")));
    remarks
}

pub fn summary(tally: &Tally) -> String {
    let bad = tally.bad;
    let verdicts =
        tally.verdicts.iter().map(|(&verdict, number)| format!("{number} {0}{verdict}{0:#}", style(verdict)));
    let parts: Vec<_> = verdicts.chain((bad > 0).then(|| format!("{bad} {BAD}not checked{BAD:#}"))).collect();
    format!("{}: {}", count(tally.cases(), "case"), parts.join(", "))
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

fn finding(finding: &Finding, shown: &Shown) -> String {
    let level = if finding.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let snippets = finding.evidence.iter().map(|quote| {
        let is_accused = matches!(&quote.origin, Origin::Agent(agent) if finding.agents.contains(agent));
        snippet(quote, shown, if is_accused { AnnotationKind::Primary } else { AnnotationKind::Context })
    });
    let group = level.primary_title(one_line(&finding.message)).id(finding.code.as_str()).elements(snippets);
    let rule = Level::NOTE.with_name("rule").message(finding.rule.as_str());
    Renderer::styled().term_width(WIDTH).render(&[group.element(rule).element(Level::HELP.message(finding.next))])
}

/// The quote with the text around it, underlined. Lines count from the start of its page.
fn snippet(quote: &Quote, shown: &Shown, kind: AnnotationKind) -> Snippet<'static, Annotation<'static>> {
    let text = shown.text_of(&quote.origin);
    let Surroundings { span, ellipses: (before, after) } = surroundings(text, &quote.span, CONTEXT_BYTES);
    let page_start = shown.result.source_names().locate(quote).map_or(0, |location| location.page_start);
    let shift = |at: usize| at - span.start + before.len();
    Snippet::source(format!("{before}{}{after}", inert(&text[span.clone()])))
        .path(one_line(&shown.place_of(quote)))
        .line_start(1 + text[page_start.min(span.start)..span.start].matches('\n').count())
        .annotation(kind.span(shift(quote.span.start)..shift(quote.span.end)))
}

/// The part of its lines that is shown with a quote.
pub struct Surroundings {
    pub span: Range<usize>,
    /// What to put before and after it, where a line was cut.
    pub ellipses: (&'static str, &'static str),
}

pub fn surroundings(text: &str, quote: &Range<usize>, context_bytes: usize) -> Surroundings {
    let line_start = text[..quote.start].rfind('\n').map_or(0, |at| at + 1);
    let line_end = text[quote.end..].find('\n').map_or(text.len(), |at| quote.end + at);
    let start = line_start.max(text.floor_char_boundary(quote.start.saturating_sub(context_bytes)));
    let end = line_end.min(text.ceil_char_boundary(quote.end + context_bytes));
    let ellipses = (if start > line_start { "…" } else { "" }, if end < line_end { "…" } else { "" });
    Surroundings { span: start..end, ellipses }
}

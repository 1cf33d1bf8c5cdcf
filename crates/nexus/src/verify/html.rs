//! `--html`: one page, with no script and nothing to fetch, that shows each answer's risky words beside their passages.

use std::cmp::Reverse;
use std::ops::Range;

use nexus_intake::Label;
use nexus_verify::{AgentResult, Finding, Origin, Quote, Severity, Standing, StatementResult, Verdict};

use super::Shown;
use super::markup::{GENERATOR, escaped};
use super::tally::Tally;
use crate::terminal::count;

const STYLE: &str = include_str!("report.css");
/// How much of a source is shown on each side of a quote.
const CONTEXT_BYTES: usize = 160;
/// Above that of any verdict.
const RANK_OF_BAD_INPUT: u8 = 4;

#[derive(Default)]
pub struct Page {
    /// Each with its rank: the higher, the sooner a person should look at it.
    cases: Vec<(u8, String)>,
}

impl Page {
    pub fn add(&mut self, place: &str, shown: &Shown) {
        let (entry, report) = (shown.result.entry, shown.result.report);
        let verdict = report.verdict;
        let label = match entry.label {
            Some(Label::Sound) if verdict != Verdict::Pass => "labelled sound · ",
            Some(Label::Wrong) if verdict == Verdict::Pass => "labelled wrong · ",
            _ => "",
        };
        let open = if verdict == Verdict::Pass && label.is_empty() { "" } else { " open" };
        let mut html = format!(
            "<details class=\"case\"{open}><summary><span class=\"badge {verdict}\">{verdict}</span> <b>{}</b> \
             <small>{label}{}</small></summary>\n",
            escaped(&shown.name()),
            escaped(place)
        );
        if shown.name() != entry.case.query {
            html += &format!("<p class=\"question\">{}</p>\n", escaped(&entry.case.query));
        }
        for result in &report.agents {
            html += &answer(result, shown);
        }
        for remark in super::render::remarks(shown) {
            html += &format!("<p><small>{}</small></p>\n", escaped(&remark));
        }
        let rank = match verdict {
            Verdict::Fail => 3,
            Verdict::Suspicious => 2,
            Verdict::Inconclusive => 1,
            Verdict::Pass => 0,
        };
        self.cases.push((rank, html + "</details>\n"));
    }

    pub fn add_bad(&mut self, place: &str, error: &str) {
        let html = format!(
            "<p class=\"case\"><span class=\"badge fail\">not checked</span> {} <small>{}</small></p>\n",
            escaped(error),
            escaped(place)
        );
        self.cases.push((RANK_OF_BAD_INPUT, html));
    }

    pub fn finish(mut self, tally: &Tally, remarks: &[String]) -> String {
        self.cases.sort_by_key(|&(rank, _)| Reverse(rank));
        let title = format!("Nexus verified {}", count(tally.cases() - tally.bad, "case"));
        let mut html = format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"generator\" content={GENERATOR}>\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n<main>\n<h1>{title}</h1>\n<p>"
        );
        for (verdict, number) in &tally.verdicts {
            html += &format!("<span class=\"badge {verdict}\">{number} {verdict}</span> ");
        }
        if tally.bad > 0 {
            html += &format!("<span class=\"badge fail\">{} not checked</span>", tally.bad);
        }
        html += &format!("</p>\n<p class=\"remarks\">{}</p>\n", escaped(&remarks.join("\n")));
        html.extend(self.cases.into_iter().map(|(_, case)| case));
        html + "</main>\n</html>\n"
    }
}

/// The answer with its doubtful statements marked, and under it a row for each finding or statement.
fn answer(result: &AgentResult, shown: &Shown) -> String {
    let origin = Origin::Agent(result.agent.clone());
    let text = shown.text_of(&origin);
    let findings: Vec<&Finding> =
        shown.result.report.findings.iter().filter(|finding| finding.agents.contains(&result.agent)).collect();
    let doubtful = result.statements.iter().filter(|statement| statement.standing != Standing::Supported);
    let marks: Vec<_> = doubtful.map(|statement| (statement.span.clone(), class(statement.standing))).collect();
    let mut html = format!(
        "<h2>{} <span class=\"badge {}\">{}</span></h2>\n<p class=\"answer\">{}</p>\n",
        escaped(&result.agent),
        class(result.standing),
        result.standing,
        marked(text, 0..text.len(), &marks)
    );

    let mut rows: String = findings.iter().map(|finding| finding_row(finding, &origin, result, shown)).collect();
    for statement in result.statements.iter().filter(|statement| statement.standing == Standing::Supported) {
        if let Some(passage) = &statement.passage {
            let words = marked(text, statement.span.clone(), &[]);
            rows += &row(&words, &excerpt(passage, shown), &escaped(statement.reason), Some(statement));
        }
    }
    if !rows.is_empty() {
        html += &format!("<table>\n<tr><th>The answer says<th>Held against<th>Result</tr>\n{rows}</table>\n");
    }
    html
}

fn finding_row(finding: &Finding, origin: &Origin, result: &AgentResult, shown: &Shown) -> String {
    let (own, others): (Vec<&Quote>, Vec<&Quote>) = finding.evidence.iter().partition(|quote| quote.origin == *origin);
    let quote = own.first();
    let statement = quote.and_then(|quote| {
        let overlaps = |span: &Range<usize>| span.start < quote.span.end && quote.span.start < span.end;
        result.statements.iter().find(|statement| overlaps(&statement.span))
    });
    let class = if finding.severity == Severity::Error { "fail" } else { "suspicious" };
    let words = quote.map_or_else(String::new, |quote| {
        let whole = statement.map_or(&quote.span, |statement| &statement.span);
        let whole = whole.start.min(quote.span.start)..whole.end.max(quote.span.end);
        // Where a finding quotes a whole statement, the reader can say which of its words are in doubt.
        let riskiest = statement.and_then(|statement| statement.words.as_ref()).filter(|_| quote.span == whole);
        marked(shown.text_of(origin), whole, &[(riskiest.unwrap_or(quote).span.clone(), class)])
    });
    let mut against: String = others.iter().map(|quote| excerpt(quote, shown)).collect();
    if against.is_empty() {
        against.extend(statement.and_then(|statement| statement.passage.as_ref()).map(|quote| excerpt(quote, shown)));
    }
    let why = format!(
        "<span class=\"badge {class}\">{}</span> {}<br><small>Next: {}</small>",
        finding.code.as_str(),
        escaped(finding.rule.meaning()),
        escaped(finding.next)
    );
    row(&words, &against, &why, statement)
}

fn row(words: &str, against: &str, why: &str, statement: Option<&StatementResult>) -> String {
    let risk = statement.map(|statement| format!("<br><small>Risk {:.2}</small>", statement.risk)).unwrap_or_default();
    format!("<tr><td class=\"text\">{words}<td>{against}<td>{why}{risk}</tr>\n")
}

/// A quote in its line, with where it is from.
fn excerpt(quote: &Quote, shown: &Shown) -> String {
    let text = shown.text_of(&quote.origin);
    let around = super::render::surroundings(text, &quote.span, CONTEXT_BYTES);
    let (before, after) = around.ellipses;
    let words = marked(text, around.span, &[(quote.span.clone(), "quoted")]);
    format!(
        "<blockquote><span class=\"text\">{before}{words}{after}</span><cite>{}</cite></blockquote>",
        escaped(&shown.place_of(quote))
    )
}

/// The part `whole` of `text`, with each of `marks` in an element of its class.
fn marked(text: &str, whole: Range<usize>, marks: &[(Range<usize>, &str)]) -> String {
    let part =
        |start: usize, end: usize| escaped(&text[text.floor_char_boundary(start)..text.floor_char_boundary(end)]);
    let mut html = String::new();
    let mut written = whole.start;
    for (span, class) in marks {
        let (start, end) = (span.start.max(written), span.end.min(whole.end));
        if start < end {
            html += &format!("{}<mark class=\"{class}\">{}</mark>", part(written, start), part(start, end));
            written = end;
        }
    }
    html + &part(written, whole.end)
}

fn class(standing: Standing) -> &'static str {
    match standing {
        Standing::Supported => "pass",
        Standing::Undecided => "suspicious",
        Standing::Contradicted | Standing::Evasive => "fail",
    }
}

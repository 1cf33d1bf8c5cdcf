//! Answers and sources cut into pieces, each marked with what the verifier made of it.

mod pieces;
mod report;

use std::collections::BTreeMap;

use nexus_intake::SourceName;
use nexus_store::{Log, Result};
use nexus_verify::{Case, Code, Rule, Support};
use schemars::JsonSchema;
use serde::Serialize;

use self::pieces::{Marked, cut, shorten};
use self::report::{ReadAgent, ReadQuote, ReadStatement};
pub(crate) use self::report::{ReadReport, recorded};

/// With more sources than this, only those that are quoted are shown.
const SOURCES_SHOWN: usize = 8;

/// What the verifier made of some words.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "WordsMark")]
pub enum Mark {
    /// A source, a call or the other answers bear it out.
    Backed,
    /// Nothing bears it out, and nothing says otherwise.
    Unsupported,
    /// Something speaks against it, but does not show that it is wrong.
    Doubtful,
    /// A source, a call or the largest group of answers says otherwise.
    Contradicted,
    /// It does not answer the question.
    Evasive,
    /// It was not compared with anything, or claims nothing.
    Unchecked,
    /// Words of a source that bear on an answer.
    Cited,
}

outputs! {
    Piece {
        text: String,
        mark: Option<Mark>,
        /// A finding quotes these very words.
        is_quoted: bool,
    }
    /// Words that a statement was held against.
    Citation {
        /// A source's name, or another agent's.
        from: String,
        text: String,
    }
    Statement {
        text: String,
        mark: Mark,
        /// From 0 to 1: how likely it is that the evidence does not bear it out.
        risk: f64,
        /// The name of the check that decided it.
        rule: String,
        /// What that name means.
        reason: Option<&'static str>,
        passage: Option<Citation>,
    }
    Passage {
        title: String,
        pieces: Vec<Piece>,
        /// What an answer asserts, in order.
        statements: Vec<Statement>,
    }
    Highlighted {
        answers: Vec<Passage>,
        sources: Vec<Passage>,
    }
    /// A case with its verdict.
    Judged {
        query: String,
        verdict: String,
        /// `sources`, or `agreement`, which is not truth.
        basis: String,
        standings: BTreeMap<String, String>,
        contradictions: Vec<String>,
        highlighted: Highlighted,
    }
}

impl Judged {
    pub(crate) fn of(case: &Case, report: &ReadReport, source_names: &[SourceName]) -> Self {
        let highlighter = Highlighter { report, source_names };
        Self {
            query: case.query.clone(),
            verdict: report.verdict.clone(),
            basis: report.basis.clone(),
            standings: report.agents.iter().map(|own| (own.agent.clone(), own.standing.clone())).collect(),
            contradictions: report.findings.iter().map(|finding| finding.message.clone()).collect(),
            highlighted: Highlighted {
                answers: case.answers.iter().map(|answer| highlighter.answer(&answer.agent, &answer.text)).collect(),
                sources: highlighter.sources(&case.sources),
            },
        }
    }
}

/// A request's answers, each with its agent's name, as the verdict in its trace marks them.
pub(crate) fn of_request(
    log: &Log,
    trace_id: &str,
    answers: &[(&str, &str)],
    sources: &[String],
) -> Result<Highlighted> {
    let (case, mut report) = report::last_in_trace(log, trace_id)?.unwrap_or_default();
    // A withheld answer must not show through a quote, and a span only fits the text that was judged.
    let is_shown = |agent: &str| {
        case.answers.iter().any(|own| own.agent == agent && answers.contains(&(agent, own.text.as_str())))
    };
    report.agents.retain(|own| is_shown(&own.agent));
    for finding in &mut report.findings {
        finding.evidence.retain(|quote| quote.agent.as_deref().is_none_or(is_shown));
    }
    let highlighter = Highlighter { report: &report, source_names: &[] };
    Ok(Highlighted {
        answers: answers.iter().map(|(agent, text)| highlighter.answer(agent, text)).collect(),
        sources: highlighter.sources(sources),
    })
}

fn rule_named(name: &str) -> Option<Rule> {
    Rule::ALL.iter().copied().find(|rule| rule.as_str() == name)
}

fn support_named(name: &str) -> Option<Support> {
    Support::ALL.iter().copied().find(|support| support.as_str() == name)
}

fn mark_of_standing(standing: &str) -> Mark {
    match standing {
        "supported" => Mark::Backed,
        "contradicted" => Mark::Contradicted,
        "evasive" => Mark::Evasive,
        _ => Mark::Doubtful,
    }
}

fn mark_of(statement: &ReadStatement) -> Mark {
    if matches!(support_named(&statement.rule), Some(Support::NotCompared | Support::NoClaim)) {
        return Mark::Unchecked;
    }
    match (mark_of_standing(&statement.standing), rule_named(&statement.rule).map(Rule::code)) {
        (Mark::Backed, _) => Mark::Backed,
        (_, Some(Code::Unsupported | Code::Unconfirmed | Code::ActionUnconfirmed)) => Mark::Unsupported,
        (_, Some(Code::NeedsModel | Code::TooFewAnswers | Code::OverBudget)) => Mark::Unchecked,
        (mark, _) => mark,
    }
}

struct Highlighter<'a> {
    report: &'a ReadReport,
    source_names: &'a [SourceName],
}

impl Highlighter<'_> {
    fn quotes(&self) -> impl Iterator<Item = &ReadQuote> {
        self.report.findings.iter().flat_map(|finding| &finding.evidence)
    }

    fn source_name(&self, index: usize) -> String {
        let given = self.source_names.get(index).and_then(|name| name.file.clone());
        given.unwrap_or_else(|| format!("Source {}", index + 1))
    }

    fn answer(&self, agent: &str, text: &str) -> Passage {
        let mut passage = Passage { title: agent.to_owned(), pieces: Vec::new(), statements: Vec::new() };
        let (mut marked, mut quoted) = (Vec::new(), Vec::new());
        if let Some(result) = self.report.agents.iter().find(|own| own.agent == agent) {
            for statement in &result.statements {
                let Some(words) = text.get(statement.span.range()) else { continue };
                passage.statements.push(self.statement(agent, statement, words));
                marked.push(Marked { span: statement.span, mark: mark_of(statement) });
                quoted.extend(statement.words.as_ref().map(|words| words.span));
            }
            if result.statements.is_empty() {
                marked = self.marks_from_findings(result);
            }
            quoted.extend(self.quotes().filter(|quote| quote.is_by(agent)).map(|quote| quote.span));
        }
        passage.pieces = cut(text, marked, quoted);
        passage
    }

    /// For an answer with no statements. Being quoted against another agent is no fault.
    fn marks_from_findings(&self, result: &ReadAgent) -> Vec<Marked> {
        let mut marked = Vec::new();
        for finding in &self.report.findings {
            let mark = match (mark_of_standing(&result.standing), finding.agents.contains(&result.agent)) {
                (Mark::Backed, true) => Mark::Doubtful,
                (Mark::Backed, false) => Mark::Backed,
                (_, false) => continue,
                (mark, true) => mark,
            };
            let own = finding.evidence.iter().filter(|quote| quote.is_by(&result.agent));
            marked.extend(own.map(|quote| Marked { span: quote.span, mark }));
        }
        marked
    }

    fn statement(&self, agent: &str, statement: &ReadStatement, words: &str) -> Statement {
        let is_own = |quote: &ReadQuote| quote.is_by(agent) && quote.span.overlaps(statement.span);
        let held_against = self
            .report
            .findings
            .iter()
            .filter(|finding| {
                finding.agents.iter().any(|blamed| blamed == agent) && finding.evidence.iter().any(is_own)
            })
            .find_map(|finding| finding.evidence.iter().find(|quote| !quote.is_by(agent)));
        let citation = |quote: &ReadQuote| Citation {
            from: quote.source.map(|index| self.source_name(index)).or(quote.agent.clone()).unwrap_or_default(),
            text: quote.text.clone(),
        };
        // The statement's own passage has more around the words, but it may be another place than the one that objects.
        let surrounds = |passage: &&ReadQuote| {
            held_against.is_none_or(|quote| quote.source == passage.source && quote.span.overlaps(passage.span))
        };
        let rule = &statement.rule;
        Statement {
            text: words.to_owned(),
            mark: mark_of(statement),
            risk: statement.risk,
            rule: rule.clone(),
            reason: rule_named(rule).map(Rule::meaning).or(support_named(rule).map(Support::meaning)),
            passage: statement.passage.as_ref().filter(surrounds).or(held_against).map(citation),
        }
    }

    fn sources(&self, sources: &[String]) -> Vec<Passage> {
        let mut cited: BTreeMap<usize, (Vec<Marked>, Vec<report::Span>)> = BTreeMap::new();
        let statements = self.report.agents.iter().flat_map(|own| &own.statements);
        let passages = statements.filter_map(|statement| statement.passage.as_ref()).map(|quote| (quote, false));
        for (quote, is_in_finding) in passages.chain(self.quotes().map(|quote| (quote, true))) {
            let Some(index) = quote.source else { continue };
            let (marked, quoted) = cited.entry(index).or_default();
            marked.push(Marked { span: quote.span, mark: Mark::Cited });
            if is_in_finding {
                quoted.push(quote.span);
            }
        }

        let mut passages = Vec::new();
        for (index, text) in sources.iter().enumerate() {
            let (marked, quoted) = cited.remove(&index).unwrap_or_default();
            if text.trim().is_empty() || (marked.is_empty() && sources.len() > SOURCES_SHOWN) {
                continue;
            }
            let mut pieces = cut(text, marked, quoted);
            pieces.iter_mut().for_each(shorten);
            passages.push(Passage { title: self.source_name(index), pieces, statements: Vec::new() });
        }
        passages
    }
}

#[cfg(test)]
mod tests;

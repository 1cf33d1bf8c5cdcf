//! Writes findings: who, which words, and what they were held against.

use nexus_claims::Span;
use rustc_hash::FxHashMap;

use crate::read::json::Fault;
use crate::read::source::Excerpt;
use crate::rules::answers::Objection;
use crate::rules::answers::evasion::Evasion;
use crate::rules::sources::Doubt;
use crate::{Answer, Code, Finding, Origin, Quote, Rule, Severity, limits};

/// A message quotes no more of a text than this. The evidence has more.
const QUOTED_CHARS: usize = 60;
/// A quote of a whole record or table row is cut here, so that a report does not outgrow its case.
const QUOTE_BYTES: usize = 2000;

pub(super) struct Findings<'a> {
    answers: &'a [&'a Answer],
    sources: &'a [String],
    list: Vec<Finding>,
    /// The finding about each span of each agent, so that one mistake is one finding however many others see it.
    by_span: FxHashMap<(usize, usize), usize>,
    /// For each agent, the words that findings count against it.
    against: Vec<Vec<(Span, Rule, Severity)>>,
}

impl<'a> Findings<'a> {
    pub fn new(answers: &'a [&'a Answer], sources: &'a [String]) -> Self {
        Self {
            answers,
            sources,
            list: Vec::new(),
            by_span: FxHashMap::default(),
            against: vec![Vec::new(); answers.len()],
        }
    }

    /// Whether a finding counts against the agent.
    pub fn concerns(&self, agent: usize) -> bool {
        !self.against[agent].is_empty()
    }

    pub fn against(&self, agent: usize) -> &[(Span, Rule, Severity)] {
        &self.against[agent]
    }

    pub fn finish(mut self) -> Vec<Finding> {
        self.list.iter_mut().for_each(|finding| finding.agents.sort_unstable());
        self.list.sort_by(|a, b| (a.severity, &a.agents).cmp(&(b.severity, &b.agents)));
        self.list
    }

    pub fn fault(&mut self, agent: usize, fault: &Fault, severity: Severity) {
        let message = format!("{}: {}{}", self.name(agent), fault.rule.meaning(), with_colon(&fault.detail));
        self.push_against(agent, fault.rule, severity, message, vec![self.said(agent, &fault.span)]);
    }

    pub fn gap(&mut self, agent: usize, rule: Rule, span: Span) {
        let quote = self.said(agent, &span);
        if let Some(earlier) = self.list.last_mut().filter(|earlier| earlier.rule == rule) {
            self.against[agent].push((span, rule, Severity::Warning));
            earlier.agents.push(self.answers[agent].agent.clone());
            earlier.agents.sort_unstable();
            earlier.message = format!("{}: {}", earlier.agents.join(", "), rule.meaning());
            earlier.evidence.push(quote);
        } else {
            let message = format!("{}: {}", self.name(agent), rule.meaning());
            self.push_against(agent, rule, Severity::Warning, message, vec![quote]);
        }
    }

    pub fn evasion(&mut self, agent: usize, evasion: &Evasion, span: Span, severity: Severity) {
        let message = format!("{}: {}", self.name(agent), evasion.rule.meaning());
        let instead = evasion.instead.iter().map(|(other, span)| self.said(*other, span));
        let evidence = [self.said(agent, &span)].into_iter().chain(instead).collect();
        self.push_against(agent, evasion.rule, severity, message, evidence);
    }

    pub fn doubt(&mut self, agent: usize, doubt: &Doubt, severity: Severity) {
        let against = doubt.against.iter().map(|excerpt| self.excerpt(excerpt));
        let evidence: Vec<_> = [self.said(agent, &doubt.span)].into_iter().chain(against).collect();
        let says = format!("{} says {}", self.name(agent), short(&evidence[0]));
        let quotes_speak =
            matches!(doubt.rule, Rule::SourceFigure | Rule::SourceName | Rule::SourceDenies | Rule::ModelContradiction);
        let message = match evidence.get(1) {
            Some(source) if quotes_speak => format!("{says}, but a source says {}", short(source)),
            _ if doubt.rule.code() == Code::ActionNotDone
                && let Some(detail) = &doubt.detail =>
            {
                format!("{says}, but {detail}")
            }
            _ => format!("{says}: {}{}", doubt.rule.meaning(), with_colon(&doubt.detail)),
        };
        self.push_against(agent, doubt.rule, severity, message, evidence);
    }

    /// `blamed` says which of the two agents is wrong, if that is known.
    pub fn objection(&mut self, agents: [usize; 2], blamed: Option<usize>, objection: &Objection, severity: Severity) {
        let first = blamed.unwrap_or(usize::from(self.name(agents[1]) < self.name(agents[0])));
        let sides = [first, 1 - first];
        let keys = sides.map(|side| (agents[side], objection.spans[side].start));
        let quotes = sides.map(|side| self.said(agents[side], &objection.spans[side]));
        let parties = &keys[..if blamed.is_some() { 1 } else { 2 }];
        let earlier = parties.iter().find_map(|key| self.by_span.get(key).copied());
        let index = earlier.unwrap_or_else(|| {
            let [(first, _), (second, _)] = keys;
            let message = format!(
                "{} says {}, but {} says {}",
                self.name(first),
                short(&quotes[0]),
                self.name(second),
                short(&quotes[1])
            );
            self.push(objection.rule, severity, Vec::new(), message, Vec::new());
            self.list.len() - 1
        });
        let finding = &mut self.list[index];
        finding.severity = finding.severity.min(severity);
        for (&key, quote) in parties.iter().zip(&quotes) {
            let name = &self.answers[key.0].agent;
            if !finding.agents.contains(name) {
                finding.agents.push(name.clone());
            }
            self.against[key.0].push((quote.span.clone(), objection.rule, severity));
            self.by_span.entry(key).or_insert(index);
        }
        for quote in quotes {
            if !finding.evidence.iter().any(|known| known.origin == quote.origin) {
                finding.evidence.push(quote);
            }
        }
    }

    /// The first of `evidence` is the agent's own words.
    fn push_against(&mut self, agent: usize, rule: Rule, severity: Severity, message: String, evidence: Vec<Quote>) {
        self.against[agent].push((evidence[0].span.clone(), rule, severity));
        self.push(rule, severity, vec![self.name(agent).to_owned()], message, evidence);
    }

    fn push(&mut self, rule: Rule, severity: Severity, agents: Vec<String>, message: String, evidence: Vec<Quote>) {
        let code = rule.code();
        self.list.push(Finding { code, rule, severity, agents, message, evidence, next: code.next_step() });
    }

    pub fn excerpt(&self, excerpt: &Excerpt) -> Quote {
        quote(Origin::Source(excerpt.source), &self.sources[excerpt.source], &excerpt.span)
    }

    fn name(&self, agent: usize) -> &'a str {
        &self.answers[agent].agent
    }

    pub fn said(&self, agent: usize, span: &Span) -> Quote {
        quote(Origin::Agent(self.name(agent).to_owned()), &self.answers[agent].text, span)
    }
}

/// Cuts sorted findings down to the limit. Each agent keeps its first of each rule, since a payment may turn on it.
pub(super) fn keep_most_telling(findings: &mut Vec<Finding>) {
    let mut seen = FxHashMap::<_, usize>::default();
    let mut ranks = Vec::new();
    for (position, finding) in findings.iter().enumerate() {
        let repeats = seen.entry((&finding.agents, finding.rule)).or_default();
        ranks.push((*repeats > 0, position));
        *repeats += 1;
    }
    ranks.sort_unstable();
    let mut is_kept = vec![false; findings.len()];
    for &(_, position) in ranks.iter().take(limits::FINDINGS) {
        is_kept[position] = true;
    }
    let mut is_kept = is_kept.into_iter();
    findings.retain(|_| is_kept.next() == Some(true));
}

fn with_colon(detail: &Option<String>) -> String {
    detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default()
}

fn quote(origin: Origin, text: &str, span: &Span) -> Quote {
    // A span in JSON that was read as prose can end inside an escape.
    let start = text.floor_char_boundary(span.start);
    let span = start..text.ceil_char_boundary(span.end.clamp(start, start + QUOTE_BYTES));
    Quote { origin, text: text[span.clone()].to_owned(), span }
}

fn short(quote: &Quote) -> String {
    let mut letters = quote.text.trim_matches('"').chars().map(|c| if c.is_whitespace() { ' ' } else { c });
    let start: String = letters.by_ref().take(QUOTED_CHARS).collect();
    format!("\"{start}{}\"", if letters.next().is_some() { "…" } else { "" })
}

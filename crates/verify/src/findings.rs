//! Writes findings: who, which words, and what they were held against.

use nexus_claims::Span;
use rustc_hash::FxHashMap;

use crate::compare::Objection;
use crate::evasion::Evasion;
use crate::ground::Doubt;
use crate::reply::Fault;
use crate::{Answer, Code, Finding, Origin, Quote, Severity};

/// A message quotes no more of a text than this. The evidence has all of it.
const QUOTED_CHARS: usize = 60;

pub(crate) struct Findings<'a> {
    answers: &'a [&'a Answer],
    sources: &'a [String],
    list: Vec<Finding>,
    /// The finding about each span of each agent, so that one mistake is one finding however many others see it.
    by_span: FxHashMap<(usize, usize), usize>,
    concerned: Vec<bool>,
}

impl<'a> Findings<'a> {
    pub fn new(answers: &'a [&'a Answer], sources: &'a [String]) -> Self {
        Self {
            answers,
            sources,
            list: Vec::new(),
            by_span: FxHashMap::default(),
            concerned: vec![false; answers.len()],
        }
    }

    /// Whether a finding counts against the agent.
    pub fn concerns(&self, agent: usize) -> bool {
        self.concerned[agent]
    }

    pub fn finish(mut self) -> Vec<Finding> {
        self.list.iter_mut().for_each(|finding| finding.agents.sort_unstable());
        self.list.sort_by(|a, b| (a.severity, &a.agents).cmp(&(b.severity, &b.agents)));
        self.list
    }

    pub fn fault(&mut self, agent: usize, fault: &Fault, severity: Severity) {
        let detail = fault.detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default();
        let message = format!("{}: {}{detail}", self.name(agent), fault.code.meaning());
        self.push(fault.code, severity, &[agent], message, vec![self.said(agent, &fault.span)]);
    }

    pub fn gap(&mut self, agent: usize, code: Code, span: Span) {
        let quote = self.said(agent, &span);
        if let Some(earlier) = self.list.last_mut().filter(|earlier| earlier.code == code && code != Code::Unsupported)
        {
            earlier.agents.push(self.answers[agent].agent.clone());
            earlier.agents.sort_unstable();
            earlier.message = format!("{}: {}", earlier.agents.join(", "), code.meaning());
            return earlier.evidence.push(quote);
        }
        self.push(code, Severity::Warning, &[agent], format!("{}: {}", self.name(agent), code.meaning()), vec![quote]);
    }

    pub fn evasion(&mut self, evasion: &Evasion, span: Span, severity: Severity) {
        let message = format!("{}: {}", self.name(evasion.agent), evasion.code.meaning());
        let instead = evasion.instead.iter().map(|(other, span)| self.said(*other, span));
        let evidence = [self.said(evasion.agent, &span)].into_iter().chain(instead).collect();
        self.push(evasion.code, severity, &[evasion.agent], message, evidence);
    }

    pub fn doubt(&mut self, agent: usize, doubt: &Doubt, severity: Severity) {
        let against =
            doubt.against.iter().map(|(source, span)| quote(Origin::Source(*source), &self.sources[*source], span));
        let evidence: Vec<_> = [self.said(agent, &doubt.span)].into_iter().chain(against).collect();
        let says = format!("{} says {}", self.name(agent), short(&evidence[0]));
        let message = match evidence.get(1) {
            Some(source) if doubt.code == Code::SourceConflict => {
                format!("{says}, but a source says {}", short(source))
            }
            _ => format!("{says}: {}", doubt.code.meaning()),
        };
        self.push(doubt.code, severity, &[agent], message, evidence);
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
            self.push(objection.code, severity, &[], message, Vec::new());
            self.list.len() - 1
        });
        let finding = &mut self.list[index];
        finding.severity = finding.severity.min(severity);
        for &key in parties {
            let name = &self.answers[key.0].agent;
            if !finding.agents.contains(name) {
                finding.agents.push(name.clone());
            }
            self.concerned[key.0] = true;
            self.by_span.entry(key).or_insert(index);
        }
        for quote in quotes {
            if !finding.evidence.iter().any(|known| known.origin == quote.origin) {
                finding.evidence.push(quote);
            }
        }
    }

    fn push(&mut self, code: Code, severity: Severity, agents: &[usize], message: String, evidence: Vec<Quote>) {
        agents.iter().for_each(|&agent| self.concerned[agent] = true);
        let agents = agents.iter().map(|&agent| self.name(agent).to_owned()).collect();
        self.list.push(Finding { code, severity, agents, message, evidence, next: code.next_step() });
    }

    fn name(&self, agent: usize) -> &'a str {
        &self.answers[agent].agent
    }

    fn said(&self, agent: usize, span: &Span) -> Quote {
        quote(Origin::Agent(self.name(agent).to_owned()), &self.answers[agent].text, span)
    }
}

fn quote(origin: Origin, text: &str, span: &Span) -> Quote {
    // A span in JSON that was read as prose can end inside an escape.
    let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
    Quote { origin, text: text[span.clone()].to_owned(), span }
}

fn short(quote: &Quote) -> String {
    let mut letters = quote.text.trim_matches('"').chars().map(|c| if c.is_whitespace() { ' ' } else { c });
    let start: String = letters.by_ref().take(QUOTED_CHARS).collect();
    format!("\"{start}{}\"", if letters.next().is_some() { "…" } else { "" })
}

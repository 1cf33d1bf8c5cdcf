//! Answers against each other: first on what was asked, then in their details.

pub(crate) mod conclusions;
pub(crate) mod details;
pub(crate) mod evasion;
pub(crate) mod fields;
pub(crate) mod lead;
mod pairing;

use nexus_claims::Span;

use self::details::Detail;
use self::fields::Fields;
use self::lead::Lead;
use super::{Weight, notation};
use crate::budget::{Budget, Stop};
use crate::read::Documents;
use crate::read::question::Question;
use crate::read::reply::Reply;
use crate::{Rule, Support};

/// Something that stands between two answers.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Objection {
    pub rule: Rule,
    pub weight: Weight,
    /// In the first answer, and in the second.
    pub spans: [Span; 2],
}

impl Objection {
    pub fn minor(rule: Rule, spans: [Span; 2]) -> Self {
        Self { rule, weight: Weight::Minor, spans }
    }

    /// An objection to what was asked for. Only a true conflict can weigh more than a doubt.
    pub fn critical(rule: Rule, spans: [Span; 2]) -> Self {
        let is_doubt = matches!(rule, Rule::AmbiguousFigure | Rule::VagueFigure | Rule::CloseResults);
        Self { rule, weight: if is_doubt { Weight::Minor } else { Weight::Certain }, spans }
    }

    pub fn reversed(mut self) -> Self {
        self.spans.reverse();
        self
    }
}

pub(crate) struct Pair {
    pub agents: [usize; 2],
    pub comparison: Comparison,
}

pub(crate) enum Comparison {
    Prose(Prose),
    Fields(Fields),
}

/// What the rules make of two answers in prose.
pub(crate) struct Prose {
    pub objections: Vec<Objection>,
    pub lead: Lead,
    /// The statements of each answer. Empty when only the conclusions count.
    pub details: [Vec<Detail>; 2],
}

pub(super) fn check(documents: &Documents, budget: &Budget) -> Result<Vec<Pair>, Stop> {
    let Documents { replies, question, .. } = documents;
    let chosen = pairing::choose(replies, question);
    budget.spend_on_rules(chosen.iter().flatten().map(|&agent| replies[agent].text.raw.len()).sum())?;
    let mut pairs = Vec::new();
    for agents in chosen {
        budget.stop_if_cancelled()?;
        let [first, second] = agents.map(|agent| &replies[agent]);
        let comparison = match (&first.json, &second.json) {
            (Some(mine), Some(theirs)) => Comparison::Fields(fields::compare(mine, theirs, question)),
            _ => Comparison::Prose(compare(first, second, question)),
        };
        pairs.push(Pair { agents, comparison });
    }
    Ok(pairs)
}

fn compare(first: &Reply, second: &Reply, question: &Question) -> Prose {
    let mut prose =
        Prose { objections: Vec::new(), lead: Lead::Agreed(Support::SameWords), details: Default::default() };
    if first.text.raw.trim() == second.text.raw.trim() {
        prose.details = [first, second].map(details::all_same);
        return prose;
    }
    let settled = conclusions::compare(first, second, question).or_else(|| lead::compare(first, second, question));
    if let Some(Err(objection)) = &settled {
        prose.objections.push(objection.clone());
    }
    let has_working = [first, second].iter().any(|reply| reply.result.is_some() || reply.choice.is_some());
    let has_working = has_working || matches!(settled, Some(Ok(Support::SameResult)));
    if !has_working {
        let differing = notation::difference(&first.text.raw, &second.text.raw);
        prose.objections.extend(differing.map(|spans| Objection::minor(Rule::OtherCode, spans)));
        prose.objections.extend(details::conflicts(first, second, question));
    }
    for objection in &mut prose.objections {
        let [mine, theirs] = &objection.spans;
        if notation::is_inline_code(&first.text.raw, mine) && notation::is_inline_code(&second.text.raw, theirs) {
            *objection = Objection::minor(Rule::OtherCode, objection.spans.clone());
        }
    }
    if prose.objections.iter().any(|objection| objection.weight == Weight::Certain) {
        prose.lead = Lead::NotAgreed;
        return prose;
    }
    prose.lead = match settled {
        Some(Ok(support)) => Lead::Agreed(support),
        Some(Err(_)) => Lead::NotAgreed,
        // A letter means nothing to the model, and code is not for it to judge.
        None if first.choice.is_some() || second.choice.is_some() => Lead::NotAgreed,
        None if first.leads_with_code() || second.leads_with_code() => Lead::NotAgreed,
        None => lead::open(first, second, question),
    };
    if !has_working {
        prose.details = [details::align(first, second, question), details::align(second, first, question)];
    }
    prose
}

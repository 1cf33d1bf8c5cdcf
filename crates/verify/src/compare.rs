//! How two answers in prose relate: first on what was asked, then in their details.

use nexus_claims::Span;

use crate::judge::{Queue, Scored};
use crate::question::{Asks, Question};
use crate::reply::Reply;
use crate::{Code, details, lead, notation};

/// How much an objection weighs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Weight {
    /// A side remark, or a doubt. It asks for review.
    Minor,
    /// The model finds a contradiction in something critical.
    Likely,
    /// The rules find a conflict in something critical.
    Certain,
}

/// Something that stands between two texts.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Objection {
    pub code: Code,
    pub weight: Weight,
    /// In the first text, and in the second.
    pub spans: [Span; 2],
}

impl Objection {
    /// Only a true conflict can weigh more than a doubt.
    pub fn by_rule(code: Code, is_critical: bool, spans: [Span; 2]) -> Self {
        let is_doubt = matches!(code, Code::AmbiguousFigure | Code::VagueFigure);
        Self { code, weight: if is_critical && !is_doubt { Weight::Certain } else { Weight::Minor }, spans }
    }

    pub fn reversed(mut self) -> Self {
        self.spans.reverse();
        self
    }
}

#[derive(Default, Debug)]
pub(crate) struct Relation {
    /// There is positive evidence that both give the same answer.
    pub agreed: bool,
    /// Part of the comparison needed a model, and had none.
    pub unsettled: bool,
    pub objections: Vec<Objection>,
}

impl Relation {
    pub fn weight(&self) -> Option<Weight> {
        self.objections.iter().map(|objection| objection.weight).max()
    }

    pub fn conflicts(&self) -> bool {
        self.weight() > Some(Weight::Minor)
    }

    pub fn agrees(&self) -> bool {
        self.agreed && !self.conflicts()
    }
}

/// A comparison that waits for the model's scores.
pub(crate) struct Planned {
    objections: Vec<Objection>,
    lead: lead::Check,
    details: Option<details::Checks>,
    asks: Asks,
}

pub(crate) fn plan(first: &Reply, second: &Reply, question: &Question, queue: &mut Queue) -> Planned {
    let mut planned = Planned { objections: Vec::new(), lead: lead::Check::Agreed, details: None, asks: question.asks };
    if first.text.raw.trim() == second.text.raw.trim() {
        return planned;
    }
    let by_rule = lead::by_rule(first, second, question);
    let is_working = first.result.is_some() || second.result.is_some();
    if !is_working {
        let differing = notation::difference(&first.text.raw, &second.text.raw);
        planned.objections.extend(differing.map(|spans| Objection::by_rule(Code::CodeDiffers, false, spans)));
        planned.objections.extend(details::by_rule(first, second, question));
    }
    if let Some(Err(objection)) = &by_rule {
        planned.objections.insert(0, objection.clone());
    }
    if planned.objections.iter().any(|objection| objection.weight == Weight::Certain) {
        planned.lead = lead::Check::Disputed;
        return planned;
    }
    planned.lead = match by_rule {
        Some(Ok(())) => lead::Check::Agreed,
        Some(Err(_)) => lead::Check::Disputed,
        None => lead::ask(first, second, question, queue),
    };
    planned.details = (!is_working).then(|| details::ask(first, second, question, queue));
    planned
}

impl Planned {
    pub fn resolve(self, scored: &Scored) -> Relation {
        let mut relation = self.lead.resolve(scored);
        relation.objections.splice(0..0, self.objections);
        if let Some(details) = self.details {
            let details = details.resolve(scored);
            if matches!(self.asks, Asks::Task | Asks::Explanation) && details.agreed {
                relation.agreed = true;
            } else if self.asks == Asks::Task {
                // A task has no one point, so a shared first sentence proves nothing about the rest.
                relation.agreed &= details.is_single;
            }
            relation.unsettled = details.unsettled || relation.unsettled && !relation.agreed;
            relation.objections.extend(details.objections);
        }
        relation
    }
}

//! The exact checks. Each settles a point, objects to it, or leaves it open for the model.

pub(crate) mod answers;
pub(crate) mod connectives;
pub(crate) mod figures;
pub(crate) mod notation;
pub(crate) mod sources;
pub(crate) mod wording;

use self::answers::Pair;
use self::sources::SourceCheck;
use crate::budget::{Budget, Stop};
use crate::read::Documents;

/// How much an objection weighs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Weight {
    /// A side remark, or a doubt. It asks for review.
    Minor,
    /// A conflict in something critical, which needs a second voice before it accuses.
    Likely,
    /// A conflict in something critical that leaves no other reading.
    Certain,
}

pub(crate) struct Checks {
    /// For each agent. `None` without sources, or without an answer to hold against them.
    pub against_sources: Vec<Option<SourceCheck>>,
    pub pairs: Vec<Pair>,
}

pub(crate) fn check(documents: &Documents, budget: &Budget) -> Result<Checks, Stop> {
    let mut against_sources = Vec::new();
    for (answer, reply) in documents.answers.iter().zip(&documents.replies) {
        against_sources.push(sources::check(&answer.text, reply, documents, budget)?);
    }
    Ok(Checks { against_sources, pairs: answers::check(documents, budget)? })
}

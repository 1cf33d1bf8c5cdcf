//! Which documents of a folder bear on a case.
//!
//! Some document of a large folder resembles any short statement: "Taxes are included" is true of some other product. So a
//! case is judged as if it had been given only the documents on its subject.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::question::Question;
use super::reply::Reply;
use super::source::Sources;
use super::terms::Terms;

/// Sources that are smaller together, or a single one, were picked for their question.
const PICKED_BYTES: usize = 16 << 10;
/// A document is on the subject if it has this share of what the best one has of the question.
const SHARE_OF_BEST: f32 = 0.7;
/// Two statements do not share this many terms by chance.
const TELLING_TERMS: usize = 4;
/// How many of the statements that are most like a point may bring in their document.
const CLOSEST: usize = 2;

/// `sources`, with searches kept to the documents that bear on the question or on a statement of an answer.
pub(super) fn on_subject(sources: Arc<Sources>, question: &Question, replies: &[Reply]) -> Arc<Sources> {
    // "The documents do not say" is about all of them.
    let has_refusal = replies.iter().any(|reply| reply.fault.is_some());
    if sources.list.len() < 2 || sources.bytes() <= PICKED_BYTES || has_refusal {
        return sources;
    }
    let mut kept = about(&sources, &question.subject());
    for reply in replies {
        kept.extend(drawn_on(&sources, question, reply));
    }
    if kept.is_empty() || kept.len() == sources.list.len() {
        return sources;
    }
    Arc::new(sources.only(kept.into_iter().collect()))
}

/// The documents that have most of `subject`. Rare terms count most.
fn about(sources: &Sources, subject: &Terms) -> BTreeSet<usize> {
    let mut weights = BTreeMap::<usize, f32>::new();
    for term in subject.iter() {
        let rarity = sources.rarity(term);
        for in_document in sources.with_term(term).chunk_by(|a, b| a.source == b.source) {
            *weights.entry(in_document[0].source).or_default() += rarity;
        }
    }
    let best = weights.values().copied().fold(0.0, f32::max);
    weights.into_iter().filter(|(_, weight)| *weight >= SHARE_OF_BEST * best).map(|(document, _)| document).collect()
}

/// The documents that the statements of an answer may have come from. A short aside brings in none.
fn drawn_on(sources: &Sources, question: &Question, reply: &Reply) -> Vec<usize> {
    let text = &reply.text;
    let mut documents = Vec::new();
    for statement in text.assertions() {
        let is_lead = reply.lead.contains(&statement);
        let own = text.terms_in_context(statement);
        let terms = if is_lead { own.with(&question.topic) } else { own };
        for place in sources.search(&terms, CLOSEST) {
            let shared = terms.common(&sources.terms(place));
            let is_asked_for = shared.shared(&question.topic) > 0 && shared.len() > 1;
            if is_lead || is_asked_for || shared.len() >= TELLING_TERMS {
                documents.push(place.source);
            }
        }
    }
    documents
}

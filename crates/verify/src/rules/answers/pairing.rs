//! Which answers are compared. In a large group it is a few for each answer, so that the cost grows with the group.

use std::collections::BTreeSet;

use nexus_claims::Kind;
use rustc_hash::FxHashMap;

use crate::read::question::Question;
use crate::read::reply::Reply;
use crate::read::terms::{Term, Terms, claim_term};
use crate::rules::figures::Placed;

/// In a group of up to this many answers, each is compared with every other.
const SMALL_GROUP: usize = 5;

/// The pairs to compare, each with its lower index first.
pub(super) fn choose(replies: &[Reply], question: &Question) -> Vec<[usize; 2]> {
    let answering: Vec<usize> = (0..replies.len()).filter(|&agent| replies[agent].fault.is_none()).collect();
    let mut pairs = BTreeSet::new();
    let mut add = |a: usize, b: usize| {
        if a != b {
            pairs.insert((a.max(b), a.min(b)));
        }
    };
    if answering.len() <= SMALL_GROUP {
        for &agent in &answering {
            answering.iter().for_each(|&other| add(agent, other));
        }
    } else {
        let points: Vec<Terms> = replies.iter().map(|reply| point(reply, question)).collect();
        let likeness = |a: usize, b: usize| points[a].likeness(&points[b]);
        let centrality = |agent: usize| answering.iter().map(|&other| likeness(agent, other)).sum::<f32>();
        let centre = best(answering.iter().copied(), centrality).unwrap_or_default();
        for &agent in &answering {
            add(agent, centre);
            // If the central answer is the wrong one, the others must still be able to find each other.
            let earlier = answering.iter().copied().filter(|&other| other < agent);
            let nearest = best(earlier.rev(), |other| likeness(agent, other));
            if let Some(nearest) = nearest.filter(|&nearest| likeness(agent, nearest) > likeness(agent, centre)) {
                add(agent, nearest);
            }
        }
        for (agent, other) in rivals_on_figures(replies, &answering) {
            add(agent, other);
        }
    }
    pairs.into_iter().map(|(second, first)| [first, second]).collect()
}

/// The first of `agents` with the highest `worth`.
fn best(agents: impl Iterator<Item = usize>, worth: impl Fn(usize) -> f32) -> Option<usize> {
    agents.map(|agent| (agent, worth(agent))).reduce(|a, b| if b.1 > a.1 { b } else { a }).map(|(agent, _)| agent)
}

/// What an answer comes down to.
fn point(reply: &Reply, question: &Question) -> Terms {
    match (&reply.choice, reply.result) {
        (Some(choice), _) => Terms::from_iter([choice.option as Term]),
        (None, Some(result)) => Terms::from_iter([claim_term(&reply.text.reading.claims[result])]),
        (None, None) => reply.own_terms(question),
    }
}

/// For each answer, an earlier one that gives another figure for some subject, which the central one may not mention.
fn rivals_on_figures(replies: &[Reply], answering: &[usize]) -> Vec<(usize, usize)> {
    let mut first_given = FxHashMap::<(Kind, Vec<Term>), (usize, Term)>::default();
    let mut rivals = Vec::new();
    for &agent in answering {
        let text = &replies[agent].text;
        let mut rival = None;
        for figure in text.assertions().flat_map(|statement| Placed::figures(text, statement)) {
            let (subject, value) = (figure.subject().iter().collect(), claim_term(figure.claim));
            let &mut (other, their_value) = first_given.entry((figure.claim.kind(), subject)).or_insert((agent, value));
            if other != agent && their_value != value && !figure.subject().is_empty() {
                rival = rival.or(Some(other));
            }
        }
        rivals.extend(rival.map(|other| (agent, other)));
    }
    rivals
}

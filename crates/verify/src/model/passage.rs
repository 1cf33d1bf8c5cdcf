//! Picks the passage that bears on a point, so that a long text is searched and never cut off.

use crate::read::source::{Place, Sources};
use crate::read::terms::{Term, Terms};
use crate::read::text::Text;

/// How many of the best-matching statements compete for a passage.
const CANDIDATES: usize = 48;

/// In text order, the statements of the sources that say most about each of `points` and fit in `budget` bytes.
///
/// Rare terms count most, and a term counts less each time that it is covered, so that the passage covers them all.
pub(super) fn from_sources(sources: &Sources, points: &[&Terms], budget: usize) -> Vec<Place> {
    if sources.bytes() <= budget {
        return sources.places().collect();
    }
    let all: Terms = points.iter().flat_map(|terms| terms.iter()).collect();
    let mut weights: Vec<(Term, f32)> = all.iter().map(|term| (term, sources.rarity(term))).collect();
    let each = (CANDIDATES / points.len().max(1)).max(4);
    let mut candidates: Vec<Place> = points.iter().flat_map(|terms| sources.search(terms, each)).collect();
    candidates.sort_unstable();
    candidates.dedup();
    if candidates.is_empty() {
        candidates.extend(sources.places().take(CANDIDATES));
    }

    let length = |place: Place| sources.text(place).span(place.statement).len();
    let (mut picked, mut room) = (Vec::new(), budget);
    loop {
        // The first pick is taken whatever its length: the scorer splits what does not fit.
        candidates.retain(|&place| picked.is_empty() || length(place) <= room);
        let worths = candidates.iter().enumerate().rev().map(|(index, &place)| (index, sources.worth(place, &weights)));
        let Some((best, _)) = worths.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        let place = candidates.remove(best);
        picked.push(place);
        room = room.saturating_sub(length(place));
        let covered = sources.terms(place);
        for (_, weight) in weights.iter_mut().filter(|(term, _)| covered.has(*term)) {
            *weight /= 2.0;
        }
        // A neighbour often completes a statement: it names the "he", or gives the figure after "It costs".
        for neighbour in [1, -1].into_iter().filter_map(|offset| sources.neighbour(place, offset)) {
            if !picked.contains(&neighbour) && !candidates.contains(&neighbour) {
                candidates.push(neighbour);
            }
        }
    }
    picked.sort_unstable();
    picked
}

/// The statements of another answer that say most about `terms` and fit in `budget` bytes.
pub(super) fn from_answer(text: &Text, terms: &Terms, budget: usize) -> Vec<usize> {
    if text.statements.iter().take(budget).map(|statement| statement.span.len()).sum::<usize>() <= budget {
        return text.assertions().collect();
    }
    let (mut picked, mut room) = (Vec::new(), budget);
    for (statement, _) in text.most_like(terms, 0.0, CANDIDATES) {
        let length = text.span(statement).len();
        if picked.is_empty() || length <= room {
            picked.push(statement);
            room = room.saturating_sub(length);
        }
    }
    picked
}

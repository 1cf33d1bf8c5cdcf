//! `other-record`: the figure is in the sources, but in another row than the one that the answer names.

use super::{Assertion, Doubt};
use crate::Rule;
use crate::read::source::Place;
use crate::read::terms::claim_term;
use crate::rules::Weight;
use crate::rules::figures::{self, Match, Placed};

/// A value in more places than this is too common to tell whose it is.
const MOST_PLACES: usize = 16;

pub(super) fn check(assertion: &Assertion, figure: Placed) -> Option<Doubt> {
    let sources = assertion.sources;
    let key = |place: Place| Some(&sources.text(place).raw[sources.field(place)?.key.clone()]);
    // Whether the statement names the record of a field. `None` for anything but the field of a named record.
    let is_named = |place: Place| {
        let source = sources.text(place);
        let owner = source.terms_of(source.words_in(&sources.field(place)?.owner));
        (!owner.is_empty()).then(|| assertion.terms.covers(&owner))
    };
    let places = sources.with_term(claim_term(figure.claim));
    if places.len() > MOST_PLACES || !places.iter().all(|&place| is_named(place) == Some(false)) {
        return None;
    }
    let is_rival =
        |rival: &&Place| is_named(**rival) == Some(true) && places.iter().any(|&place| key(place) == key(**rival));
    let rival = *assertion.nearest.iter().find(is_rival)?;
    let value = sources.text(rival).claims(rival.statement).last()?;
    let doubt = Doubt::new(Rule::OtherRecord, &figure.claim.span, [sources.whole(rival), sources.whole(places[0])]);
    (figures::compare(figure.claim, value) == Match::Differs).then(|| doubt.weighing(Weight::Likely))
}

//! `other-subject`: asked the dose for children, the adults' dose is in the source and is still no answer.

use nexus_claims::{Kind, WordClass};

use super::{Assertion, Doubt, HoldsIf, NEAREST, OpenDoubt, SourceCheck};
use crate::Rule;
use crate::read::question::Asks;
use crate::read::source::Place;
use crate::read::terms::Terms;
use crate::read::words::WordList;
use crate::rules::answers::lead;
use crate::rules::figures::{self, Match, Placed};
use crate::rules::wording;

const MOST_TERMS: usize = 8;

/// Words for "anything", which any subject falls under.
static GENERAL: WordList =
    WordList::new("item items product products goods order orders purchase purchases everything other standard most");

/// A claim of a source, with the terms that say what it is about.
struct Given<'a> {
    claim: Placed<'a>,
    place: Place,
    about: Terms,
}

pub(super) fn check(assertion: &Assertion, check: &mut SourceCheck) {
    let Assertion { reply, text, statement, question, sources, .. } = *assertion;
    if !assertion.is_the_answer() || question.asks == Asks::YesOrNo || reply.is_list {
        return;
    }
    // A long sentence has its own subject, and many figures and names beside the one that was asked for.
    if text.terms(statement).len() > MOST_TERMS {
        return;
    }
    let news = reply.news(question);
    let asked = news.iter().find(|claim| question.asks_for(claim)).or(news.iter().find(|claim| claim.is_figure()));
    let Some(&answer) = asked.or(news.first()).filter(|claim| text.statement_at(claim.span.start) == Some(statement))
    else {
        return;
    };
    let topic = question.subject();
    // An answer that names the subject itself is a claim about it, which the other checks see to.
    if text.terms_in_context(statement).covers(&topic) && !assertion.is_bare {
        return;
    }
    let mut places = sources.search(&topic, NEAREST);
    places.extend(&assertion.nearest);
    places.sort_unstable();
    places.dedup();
    let given: Vec<Given> = places.into_iter().flat_map(|place| claims_of(assertion, place, answer.kind())).collect();
    let agrees = |given: &&Given| figures::compare(given.claim.claim, answer) == Match::Agrees;
    let Some(own) = given.iter().filter(agrees).max_by_key(|given| given.about.shared(&topic)) else { return };
    let covered = own.about.common(&topic);
    let is_rival = |given: &&Given| {
        let differs = figures::compare(given.claim.claim, answer) == Match::Differs;
        let is_other = answer.is_figure() || wording::are_rivals(given.claim.claim, answer);
        differs && is_other && question.is_news(given.claim.text, given.claim.claim) && given.about.covers(&covered)
    };
    for rival in given.iter().filter(is_rival).filter(|rival| !lead::states(reply, rival.claim.claim)) {
        let doubt =
            Doubt::new(Rule::OtherSubject, &answer.span, [sources.whole(own.place), sources.whole(rival.place)]);
        // The answer's own place must name another subject, and not just leave the subject to an earlier sentence.
        let is_parallel = own.about.likeness(&rival.about) >= 0.5 && !own.about.without(&rival.about).is_empty();
        if is_parallel && rival.about.shared(&topic) > covered.len() {
            return check.doubts.push(doubt);
        }
        if covered.is_empty() || check.open_doubts.len() >= 2 {
            continue;
        }
        // The thing asked about must not fall under the rival's class. If the rival is the general rule, it must fall
        // under the answer's own.
        let by_rival = category(assertion, own, rival, &topic).map(|pair| (pair, HoldsIf::Entailed));
        let by_own = || {
            category(assertion, rival, own, &topic)
                .filter(|_| is_general(rival))
                .map(|pair| (pair, HoldsIf::NotEntailed))
        };
        if let Some(((premise, hypothesis), holds_if)) = by_rival.or_else(by_own) {
            check.open_doubts.push(OpenDoubt { premise, hypothesis, holds_if, doubt });
        }
    }
}

fn is_general(given: &Given) -> bool {
    given.claim.text.has_any(given.claim.text.words(given.place.statement), &GENERAL)
}

fn claims_of<'a>(assertion: &Assertion<'a>, place: Place, kind: Kind) -> Vec<Given<'a>> {
    let source = assertion.sources.text(place);
    let claims = Placed::claims(source, place.statement).filter(|placed| placed.claim.kind() == kind);
    let is_alone = claims.clone().count() == 1;
    let given = |claim: Placed<'a>| {
        let others = source.words(place.statement).iter().filter(|word| word.claim != Some(claim.index));
        let whole = || source.terms_of(others).with(source.context(place.statement));
        Given { claim, place, about: if is_alone { whole() } else { claim.subject().clone() } }
    };
    claims.take(NEAREST).map(given).collect()
}

/// Whether the question's own word, which no source has, falls under the rival's: a laptop under "electronics".
fn category(assertion: &Assertion, own: &Given, rival: &Given, topic: &Terms) -> Option<(String, String)> {
    let Assertion { question, sources, .. } = *assertion;
    let is_unknown = |term| topic.has(term) && !sources.has_term(term);
    let thing = question
        .words()
        .iter()
        .rev()
        .find(|word| word.class == WordClass::Content && question.text.term(word).is_some_and(is_unknown))?;
    let source = rival.claim.text;
    let is_own_word = |word: &&nexus_claims::Word| {
        word.claim.is_none() && source.term(word).is_some_and(|term| rival.about.has(term) && !own.about.has(term))
    };
    let class: Vec<_> = source.words(rival.place.statement).iter().filter(is_own_word).collect();
    let is_narrower = (1..=2).contains(&class.len()) && !class.iter().any(|word| source.is(word, &GENERAL));
    let class: Vec<_> = class.iter().map(|word| source.lower(word)).collect();
    let premise = format!("This is about a {}.", question.text.lower(thing));
    is_narrower.then(|| (premise, format!("This is about {}.", class.join(" "))))
}

//! `source-figure`, `sources-disagree`, `superseded` and `unsourced-figure`: each figure against those of the sources.

use nexus_claims::{Bound, Claim, Comparison, Kind};

use super::{Assertion, Doubt, StatementCheck, arithmetic, limits, records, revision};
use crate::Rule;
use crate::read::contrast;
use crate::read::source::{Excerpt, Place};
use crate::read::terms::{Terms, claim_term};
use crate::read::text::Text;
use crate::read::words::{Pattern, WordList};
use crate::rules::Weight;
use crate::rules::figures::{self, Counterpart, Match, Placed};
use crate::rules::wording::Wording;

/// How many of the places that have a figure's value are looked at.
const SAME_VALUE: usize = 8;

pub(super) fn check(assertion: &Assertion, check: &mut StatementCheck) {
    let Assertion { text, statement, question, .. } = *assertion;
    for placed in Placed::claims(text, statement) {
        let claim = placed.claim;
        if !claim.is_figure() && claim.kind() != Kind::Law {
            continue;
        }
        if is_about_the_answer(placed) {
            continue;
        }
        if arithmetic::equations::check(placed, check) {
            // A right equation also stands by itself if it is the one that the sources call for.
            arithmetic::check(assertion, placed, false, check);
            continue;
        }
        if limits::check_figure(assertion, placed, check) {
            continue;
        }
        let drawn_on = drawn_on(assertion, placed);
        let is_sourced = drawn_on.iter().any(|&source| {
            figures::is_stated(claim, &assertion.sources.list[source].text, &assertion.terms, text.place(statement))
        });
        if arithmetic::check(assertion, placed, is_sourced, check) {
            continue;
        }
        let doubt =
            if claim.is_figure() { against_sources(assertion, placed, &drawn_on, &mut check.workings) } else { None };
        let doubt = doubt.or_else(|| records::check(assertion, placed));
        // A summary may count what its source only lists.
        let is_exact = figures::is_substantial(text, claim) || assertion.is_bare || claim.kind() == Kind::Law;
        if doubt.is_some() {
            check.doubts.extend(doubt);
        } else if is_exact && !is_sourced && question.is_news(text, claim) && !has_same_number(assertion, placed) {
            let closest = check.closest.map(|place| assertion.sources.whole(place));
            let unsourced = || Doubt::new(Rule::UnsourcedFigure, &claim.span, closest);
            check.doubts.push(against_only_figure(assertion, placed).unwrap_or_else(unsourced));
        }
    }
}

/// "Repeat step 4", "in 80 words", and the 5 in "4 stars out of 5".
fn is_about_the_answer(figure: Placed) -> bool {
    static PARTS: WordList = WordList::new("step steps passage passages words sentences");
    let Placed { text, claim, .. } = figure;
    let words = &text.reading.words;
    let before = text.line(&words[claim.words.start.saturating_sub(3)..claim.words.start]);
    let is_numbered_part = before
        .split(' ')
        .rev()
        .find(|word| *word != "and" && word.parse::<u8>().is_err())
        .is_some_and(|word| PARTS.has(word));
    let counts_parts = words.get(claim.words.end).is_some_and(|next| text.is(next, &PARTS))
        && claim.amount().is_some_and(|amount| amount.value < 300.into());
    let is_scale = before.ends_with("stars out of") && ["5", "10"].contains(&&*claim.canonical());
    claim.kind() == Kind::Number && (is_numbered_part || counts_parts || is_scale)
}

/// Whether a source on the same point has the figure's number in a form that the rules cannot compare, such as
/// "79 degrees" for "79 °F". Then it is for the model to say.
fn has_same_number(assertion: &Assertion, figure: Placed) -> bool {
    static NUMBER: Pattern = Pattern::new(r"[0-9]+(?:[.,][0-9]+)*");
    let own = NUMBER.find(figure.spelling()).map(|number| number.as_str());
    assertion.nearest.iter().any(|&place| {
        let source = assertion.sources.text(place);
        let span = source.span(place.statement);
        let is_incomparable = |offset: usize| {
            let theirs =
                source.claims(place.statement).iter().find(|claim| claim.span.contains(&(span.start + offset)));
            theirs.is_none_or(|theirs| {
                let is_shortened = figure.spelling().starts_with(&format!("{} ", &source.raw[theirs.span.clone()]))
                    && theirs.kind() == Kind::Quantity;
                is_shortened
                    || theirs.kind() != figure.claim.kind() && theirs.kind() == Kind::Number
                    || !is_in_other_unit(figure.claim, theirs)
            })
        };
        let mut numbers = NUMBER.find_iter(&source.raw[span.clone()]);
        numbers.any(|number| Some(number.as_str()) == own && is_incomparable(number.start()))
            || source.claims(place.statement).iter().any(|theirs| differs_only_in_bound(figure.claim, theirs))
    })
}

/// The same digits with another scale, currency or unit, or in another date.
fn is_in_other_unit(mine: &Claim, theirs: &Claim) -> bool {
    if mine.compare(theirs) == Comparison::Equal {
        return false;
    }
    let has_unit = |claim: &Claim| {
        claim.kind() != Kind::Number || claim.amount().is_some_and(|amount| !amount.fraction && !amount.ordinal)
    };
    has_unit(mine)
        && has_unit(theirs)
        && (mine.kind() == theirs.kind() || mine.kind() == Kind::Money || theirs.kind() == Kind::Money)
}

/// "35 hours" for "more than 35 hours", or "over 100" for "at least 100", but not "under 100".
fn differs_only_in_bound(mine: &Claim, theirs: &Claim) -> bool {
    let (Some(a), Some(b)) = (mine.amount(), theirs.amount()) else { return false };
    let is_floor = |bound| matches!(bound, Bound::AtLeast | Bound::MoreThan);
    let is_same_side = match (a.bound, b.bound) {
        (Some(a), Some(b)) => is_floor(a) == is_floor(b),
        (None, Some(b)) => is_floor(b),
        _ => false,
    };
    is_same_side && a.with_value(a.value) == b.with_value(b.value)
}

/// Where the sources and the question have just one figure between them, a new one cannot have been worked out.
fn against_only_figure(assertion: &Assertion, figure: Placed) -> Option<Doubt> {
    let Assertion { question, sources, .. } = *assertion;
    let place = *assertion.nearest.first().filter(|_| assertion.is_the_answer())?;
    let texts = sources.list.iter().map(|source| &source.text).chain([&question.text]);
    let has_one_figure =
        texts.flat_map(|text| &text.reading.claims).filter(|claim| claim.is_figure()).take(2).count() == 1;
    let rival = Placed::figures(sources.text(place), place.statement).next().filter(|_| has_one_figure)?;
    let doubt = Doubt::new(Rule::SourceFigure, &figure.claim.span, [sources.excerpt(place.source, &rival.claim.span)]);
    (figures::compare(figure.claim, rival.claim) == Match::Differs).then(|| doubt.weighing(Weight::Likely))
}

/// The sources that speak of the statement or have the figure.
fn drawn_on(assertion: &Assertion, figure: Placed) -> Vec<usize> {
    let sources = assertion.sources;
    if sources.list.len() <= SAME_VALUE {
        return (0..sources.list.len()).collect();
    }
    let same_value = sources.with_term(claim_term(figure.claim)).iter().take(SAME_VALUE);
    let mut found: Vec<usize> = assertion.nearest.iter().chain(same_value).map(|place| place.source).collect();
    found.sort_unstable();
    found.dedup();
    found
}

fn against_sources(
    assertion: &Assertion,
    figure: Placed,
    drawn_on: &[usize],
    workings: &mut Vec<String>,
) -> Option<Doubt> {
    let sources = assertion.sources;
    let subject = match assertion.is_bare {
        true => figure.subject().with(&assertion.question.topic),
        false => figure.subject().clone(),
    };
    let excerpt = |source: usize, theirs: Placed| -> Excerpt { sources.excerpt(source, &theirs.claim.span) };
    let (mut confirmed, mut disputed) = (None, None);
    for &source in drawn_on {
        let counterpart = figure.counterpart(&subject, &sources.list[source].text);
        match revised(assertion, figure, &subject, counterpart) {
            Err((rule, new)) => return Some(Doubt::new(rule, &figure.claim.span, [excerpt(source, new)])),
            Ok(Counterpart::Confirms(theirs)) if is_of_another(assertion, source, theirs) => {}
            Ok(Counterpart::Confirms(theirs)) if is_picked_from_range(assertion, figure, theirs) => {
                disputed = disputed.or(Some((Rule::VagueFigure, source, theirs)));
            }
            Ok(Counterpart::Confirms(theirs)) if theirs.subject().shared(&subject) > 0 => {
                confirmed = Some(excerpt(source, theirs));
                if let Some((mine, other)) = figure.claim.period().zip(theirs.claim.period()).filter(|(a, b)| a != b) {
                    workings.push(format!(
                        "That is {} per {other}, or {} per {mine}.",
                        theirs.spelling(),
                        figure.spelling()
                    ));
                }
            }
            Ok(Counterpart::Disputes(rule, theirs)) if disputed.is_none() => disputed = Some((rule, source, theirs)),
            Ok(_) => {}
        }
    }
    let (rule, source, rival) = disputed?;
    let is_plain = is_plain_conflict(assertion, source, rival);
    let is_a_detail = !is_plain && !assertion.is_the_answer();
    let is_slight = confirmed.is_some() || !figures::is_substantial(figure.text, figure.claim);
    let rival_place = Place { source, statement: rival.statement };
    if differs_only_in_bound(figure.claim, rival.claim)
        || is_a_detail && (is_slight || is_in_closest(assertion, figure, rival_place))
    {
        return None;
    }
    let (rule, weight) = match rule {
        _ if confirmed.is_some() => (Rule::SourcesDisagree, Weight::Minor),
        Rule::AmbiguousFigure | Rule::VagueFigure => (rule, Weight::Minor),
        _ if is_plain => (Rule::SourceFigure, Weight::Certain),
        _ => (Rule::SourceFigure, Weight::Likely),
    };
    let against = [excerpt(source, rival)].into_iter().chain(confirmed);
    Some(Doubt::new(rule, &figure.claim.span, against).weighing(weight))
}

/// "It takes 3 days", where the source says "3 to 5 days" and no more. "It can take 3 days" is true.
fn is_picked_from_range(assertion: &Assertion, figure: Placed, theirs: Placed) -> bool {
    static LEEWAY: WordList = WordList::new(
        "can may could might least most minimum maximum min max earliest latest from between up example within",
    );
    let Assertion { text, statement, question, .. } = *assertion;
    let is_point =
        |claim: &Claim| claim.amount().is_some_and(|own| own.from.is_none() && own.bound.is_none() && !own.hedged);
    let agrees = |a: &Claim, b: &Claim| figures::compare(a, b) == Match::Agrees;
    let has_leeway = text.has_any(text.words(statement), &LEEWAY) || question.text.has_any(question.words(), &LEEWAY);
    theirs.claim.range().is_some()
        && is_point(figure.claim)
        && assertion.is_the_answer()
        && question.wants_figure()
        && question.is_news(text, figure.claim)
        && !has_leeway
        && text.reading.claims.iter().filter(|own| agrees(own, theirs.claim)).count() == 1
        && !theirs.text.reading.claims.iter().any(|other| other.compare(figure.claim) == Comparison::Equal)
}

/// Whether a source has the statement's own words for something of another name, as a folder has for each product.
fn is_of_another(assertion: &Assertion, source: usize, theirs: Placed) -> bool {
    let Assertion { text, statement, sources, .. } = *assertion;
    let names = |text: &Text, statement: usize| {
        let claims = text.claims(statement).iter().filter(|claim| claim.kind() == Kind::Name);
        text.terms_of(claims.flat_map(|claim| &text.reading.words[claim.words.clone()]))
    };
    let their_terms = sources.terms(Place { source, statement: theirs.statement });
    let only_mine = text.topic_of(text.words(statement)).without(&their_terms);
    let only_theirs = theirs.text.topic_of(theirs.text.words(theirs.statement)).without(&assertion.terms);
    !only_mine.is_empty()
        && !only_theirs.is_empty()
        && names(text, statement).covers(&only_mine)
        && names(theirs.text, theirs.statement).covers(&only_theirs)
}

/// Whether the statement that is most like the answer's in its words has the figure, and the rival is elsewhere.
fn is_in_closest(assertion: &Assertion, figure: Placed, rival: Place) -> bool {
    let Assertion { text, statement, sources, .. } = *assertion;
    let words = text.topic_of(text.words(statement)).with(text.context(statement));
    // A sentence that draws on several of the source's has no one closest, so any that has the figure will do.
    let is_composite = words.share_in(&sources.terms(rival)) < 0.5;
    let is_closer =
        |place: Place| is_composite || sources.terms(place).shared(&words) > sources.terms(rival).shared(&words);
    let has_figure = |place: Place| {
        sources
            .text(place)
            .claims(place.statement)
            .iter()
            .any(|theirs| figures::compare(figure.claim, theirs) == Match::Agrees)
    };
    assertion.nearest.iter().any(|&place| has_figure(place) && is_closer(place))
}

/// Whether the source has the same sentence with another figure, or the question's own words around one.
fn is_plain_conflict(assertion: &Assertion, source: usize, rival: Placed) -> bool {
    let Assertion { text, statement, question, sources, .. } = *assertion;
    let theirs = sources.terms(Place { source, statement: rival.statement });
    if assertion.is_bare {
        let is_only_figure = Placed::figures(rival.text, rival.statement).count() == 1;
        return is_only_figure && theirs.covers(&question.subject());
    }
    let is_twin = Wording::of(text, [statement]).differs_in_one_figure(&Wording::of(rival.text, [rival.statement]));
    is_twin && theirs.covers(text.context(statement))
}

/// What a source says of a figure once its later words are taken in, or the doubt that those raise.
fn revised<'a>(
    assertion: &Assertion,
    figure: Placed,
    subject: &Terms,
    counterpart: Counterpart<'a>,
) -> Result<Counterpart<'a>, (Rule, Placed<'a>)> {
    let (Counterpart::Confirms(old) | Counterpart::Disputes(_, old)) = counterpart else { return Ok(counterpart) };
    let Some(new) = revision::successor(old) else { return Ok(counterpart) };
    let Assertion { text, statement, question, .. } = *assertion;
    let is_past =
        contrast::looks_back(text, text.words(statement)) || contrast::looks_back(&question.text, question.words());
    let gives_new_too = || figures::is_stated(new.claim, text, subject, text.place(statement));
    match (counterpart, figures::compare(figure.claim, new.claim)) {
        // Which of the two held at some other time is for the model to say.
        (Counterpart::Disputes(..), Match::Agrees) => Ok(Counterpart::Silent),
        _ if is_past => Ok(counterpart),
        (Counterpart::Disputes(rule, _), Match::Differs) => Ok(Counterpart::Disputes(rule, new)),
        (Counterpart::Confirms(_), _) if !gives_new_too() => Err((Rule::Superseded, new)),
        _ => Ok(counterpart),
    }
}

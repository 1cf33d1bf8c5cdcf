//! `other-hours`: opening hours in words, against a record that has them day by day.

use nexus_claims::{Claim, Comparison, Kind, Span};

use super::{Assertion, Doubt, StatementCheck};
use crate::Rule;
use crate::read::source::{Place, Sources};
use crate::read::text::Text;
use crate::read::week::{self, Days};

/// A run of days, or of times, in a statement.
enum Mention<'a> {
    Days(Days, Span),
    Times(Vec<&'a Claim>),
}

/// Checks the statement if it gives days and a source has a timetable. Says whether that covers all its figures.
pub(super) fn check(assertion: &Assertion, check: &mut StatementCheck) -> bool {
    let Assertion { text, statement, sources, .. } = *assertion;
    let Some(timetable) = &sources.timetable else { return false };
    let words = text.words(statement);
    let mentions = mentions(text, statement);
    let line = text.line(words);
    let is_about_hours =
        line.contains("open") || line.contains("operat") || line.contains("hours") || line.contains("closed");
    if !is_about_hours && !mentions.iter().any(|mention| matches!(mention, Mention::Times(_))) {
        return false;
    }
    let times_first = matches!(
        mentions.iter().find(|m| !matches!(m, Mention::Days(days, _) if days.is_all())),
        Some(Mention::Times(_))
    ) && matches!(mentions.last(), Some(Mention::Days(days, _)) if !days.is_all() || mentions.len() == 2);
    let named_apart = |own: Days| {
        let others = mentions.iter().filter_map(|mention| match mention {
            Mention::Days(days, _) if *days != own && own.covers(*days) => Some(*days),
            _ => None,
        });
        others.fold(own, Days::without)
    };
    for (at, mention) in mentions.iter().enumerate() {
        let Mention::Days(days, span) = mention else { continue };
        let neighbour = if times_first { at.checked_sub(1) } else { Some(at + 1) };
        let times = match neighbour.and_then(|at| mentions.get(at)) {
            Some(Mention::Times(times)) => &times[..],
            _ => &[],
        };
        let says_closed = says_closed(text, statement, span);
        let is_wrong = |day: &usize| {
            let hours = timetable[*day].map(|place| times_at(sources, place)).filter(|hours| is_open(hours));
            match hours {
                None => !says_closed,
                Some(_) if says_closed => times.is_empty(),
                Some(hours) => {
                    times.len() <= 2
                        && !times
                            .iter()
                            .all(|time| hours.iter().any(|hour| hour.compare(time) <= Comparison::Ambiguous))
                }
            }
        };
        let span =
            times.iter().fold(span.clone(), |span, time| span.start.min(time.span.start)..span.end.max(time.span.end));
        match named_apart(*days).iter().find(is_wrong) {
            Some(day) => {
                let doubt = Doubt::new(Rule::OtherHours, &span, timetable[day].map(|place| sources.whole(place)));
                check.doubts.push(doubt.because(format!("see {}", week::NAMES[day])));
            }
            None => check.confirmed.push(span),
        }
    }
    let has_days = mentions.iter().any(|mention| matches!(mention, Mention::Days(..)));
    let is_time = |claim: &Claim| !claim.is_figure() || matches!(claim.kind(), Kind::Time | Kind::Duration);
    has_days && text.claims(statement).iter().all(is_time)
}

fn mentions(text: &Text, statement: usize) -> Vec<Mention<'_>> {
    let mut days = week::days_in(text, text.words(statement)).into_iter().peekable();
    let mut mentions = Vec::new();
    for time in text.claims(statement).iter().filter(|claim| claim.kind() == Kind::Time) {
        while let Some((named, span)) = days.next_if(|(_, span)| span.start < time.span.start) {
            mentions.push(Mention::Days(named, span));
        }
        match mentions.last_mut() {
            Some(Mention::Times(times)) => times.push(time),
            _ => mentions.push(Mention::Times(vec![time])),
        }
    }
    mentions.extend(days.map(|(named, span)| Mention::Days(named, span)));
    mentions
}

fn says_closed(text: &Text, statement: usize, days: &Span) -> bool {
    let whole = text.span(statement);
    let before = text.words_in(&(whole.start..days.start));
    let after = text.words_in(&(days.end..whole.end));
    let near =
        before.iter().rev().take(4).chain(
            after.iter().take(4).take_while(|word| word.claim.is_none() && !["and", "but"].contains(&&*word.key)),
        );
    near.into_iter().any(|word| ["closed", "except", "not", "closure"].contains(&&*text.lower(word)))
}

fn times_at(sources: &Sources, place: Place) -> Vec<&Claim> {
    sources.text(place).claims(place.statement).iter().filter(|claim| claim.kind() == Kind::Time).collect()
}

/// Hours that end when they start give none.
fn is_open(hours: &[&Claim]) -> bool {
    matches!(hours, [opens, .., closes] if opens.key() != closes.key())
}

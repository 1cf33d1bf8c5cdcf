//! Times of day.

use super::Found;
use super::unit::measure;
use crate::lexicon::{Meaning, Numeral};
use crate::text::Sentence;
use crate::{Language, Time, Value};

pub(super) fn time(s: &Sentence, at: usize) -> Option<Found> {
    let hour = match (s.integer(at), s.at(at).entry.numeral) {
        (Some(hour), _) if s.at(at).span.len() <= 2 => hour,
        (None, Some(Numeral::Cardinal(hour @ 1..=12))) => hour as u32,
        _ => return named_hour(s, at),
    };
    let sixtieths = |at: usize| s.integer(at).filter(|&count| count < 60 && s.at(at).span.len() == 2);
    let separator = s.key(at + 1);
    let is_clear =
        (separator == ":" && s.at(at + 1).is_glued()) || (separator == "h" && s.language == Language::French);
    let minute = sixtieths(at + 2).filter(|_| is_clear || s.joins_digits(at + 1, '.'));
    let minute = minute.filter(|_| separator != ":" || s.at(at + 2).is_glued());
    let second = sixtieths(at + 4).filter(|_| minute.is_some() && s.joins_digits(at + 3, ':'));
    let end = at + 1 + 2 * (usize::from(minute.is_some()) + usize::from(second.is_some()));
    let clock = s.phrase(end, |meaning| if let Meaning::Clock(shift) = meaning { Some(*shift) } else { None });
    (clock.is_some() || (minute.is_some() && is_clear && measure(s, end).is_none())).then_some(())?;

    let at_hour =
        |hour: u32| Value::Time(Time { hour: hour % 24, minute: minute.unwrap_or(0), second: second.unwrap_or(0) });
    let (shift, end) = clock.unwrap_or((None, end));
    match shift {
        Some(shift) if hour <= 12 => Some(Found::new(at, end, at_hour(hour % 12 + shift))),
        _ if hour <= 24 => {
            let is_open = s.language == Language::English
                && second.is_none()
                && (1..=12).contains(&hour)
                && !s.key(at).starts_with('0');
            Some(Found::new(at, end, at_hour(hour)).or(is_open.then(|| at_hour(hour + 12))))
        }
        _ => None,
    }
}

fn named_hour(s: &Sentence, at: usize) -> Option<Found> {
    let (hour, end) = s.phrase(at, |meaning| if let Meaning::Hour(hour) = meaning { Some(*hour) } else { None })?;
    let is_in_name = s.language == Language::English && s.at(at).is_capitalised() && s.tokens.len() > 2;
    (!is_in_name).then(|| Found::new(at, end, Value::Time(Time { hour, minute: 0, second: 0 })))
}

//! Listed laws, and the numbered parts of any law.

use super::Found;
use super::name::roman;
use crate::lexicon::{Meaning, Tag};
use crate::text::Sentence;
use crate::{Name, Value};

const MOST_SUBDIVISIONS: usize = 6;

pub(super) fn law(s: &Sentence, at: usize) -> Option<Found> {
    listed(s, at).or_else(|| provision(s, at)).or_else(|| numbered_act(s, at))
}

fn listed(s: &Sentence, at: usize) -> Option<Found> {
    let (name, end) = s.phrase(at, |meaning| if let Meaning::Law(name) = meaning { Some(*name) } else { None })?;
    Some(Found::new(at, end, Value::Law(Name::listed(name))))
}

/// "Article 17(1)(a)", "Art. 17", "§ 230", "Title VII".
pub(super) fn provision(s: &Sentence, at: usize) -> Option<Found> {
    let (label, after) =
        s.phrase(at, |meaning| if let Meaning::Provision(label) = meaning { Some(*label) } else { None })?;
    let start = s.skip(s.skip(after, '.'), '§');
    let numeral = s.text.get(s.at(start).span.clone()).filter(|&numeral| numeral != "I" || s.at(at).is_capitalised());
    let mut name = format!("{label} {}", s.integer(start).or_else(|| roman(numeral?))?);
    let mut end = start + 1;
    for _ in 0..MOST_SUBDIVISIONS {
        let length = match s.at(end).symbol() {
            '.' if s.joins_digits(end, '.') => 2,
            '(' if s.at(end + 1).span.len() <= 3 && s.at(end + 2).is(')') => 3,
            '\0' if s.at(end).is_glued() && s.at(end).span.len() == 1 => 1,
            _ => break,
        };
        name.extend((end..end + length).map(|part| s.key(part)));
        end += length;
    }
    Some(Found::new(at, end, Value::Provision(name)))
}

/// "Regulation (EU) 2019/881", "Directive 95/46/EC". The number alone identifies the act.
fn numbered_act(s: &Sentence, at: usize) -> Option<Found> {
    s.has(at, Tag::Statute).then_some(())?;
    let start = if s.at(at + 1).is('(') && s.at(at + 3).is(')') { at + 4 } else { at + 1 };
    let start = s.skip(s.skip_tag(start, Tag::NumberSign), '.');
    (s.at(start).is_digits() && s.joins_digits(start + 1, '/')).then_some(())?;
    let end = start + if s.glued(start + 3, '/') && s.at(start + 4).is_word() { 5 } else { 3 };
    Some(Found::new(at, end, Value::Law(Name::new(s.written(at, end), s.written(start, start + 3).into()))))
}

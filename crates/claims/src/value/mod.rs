//! Normalised values, their spelling and their comparison.

mod amount;
mod amount_compare;
mod date;
mod name;

use std::fmt;

pub(crate) use amount::UnitRef;
pub use amount::{Amount, Bound};
use compact_str::CompactString;
pub use date::{Date, Time};
pub use name::Name;
use rust_decimal::Decimal;

use crate::Kind;

/// How two values relate, from the closest to the most remote.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Comparison {
    /// The same value after conversion.
    Equal,
    /// One is a rounder, wider or shorter way to state the other.
    Compatible,
    /// They agree under only one reading of an ambiguous spelling.
    Ambiguous,
    /// Values of the same sort that do not agree.
    Different,
    /// Values of different sorts.
    Incomparable,
}

impl Comparison {
    /// Whether it is [`Equal`](Self::Equal) or [`Compatible`](Self::Compatible).
    pub fn agrees(self) -> bool {
        self <= Self::Compatible
    }

    fn of(equal: bool, compatible: impl FnOnce() -> bool) -> Self {
        if equal { Self::Equal } else { Self::compatible_if(compatible()) }
    }

    fn compatible_if(compatible: bool) -> Self {
        if compatible { Self::Compatible } else { Self::Different }
    }
}

/// What a claim states.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    /// A number, money, a percentage, a duration or a quantity.
    Amount(Amount),
    /// A point or period in the calendar.
    Date(Date),
    /// A time of day.
    Time(Time),
    /// A version, without its `v`.
    Version(String),
    /// A code, address or symbol, as written.
    Identifier(String),
    /// A listed place, by its usual English name.
    Place(Name),
    /// A named law.
    Law(Name),
    /// A numbered part of a law: `Article 17(1)`.
    Provision(String),
    /// Any other proper name.
    Name(Name),
}

/// Equal values share a key, so claims can be indexed. Values that share one need not be equal.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ClaimKey(Keyed);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Keyed {
    /// The mantissa and scale of the normalised value, which hash much faster than a decimal does.
    Amount(Kind, i128, u32),
    Date(Date),
    Time(Time),
    Text(Kind, CompactString),
}

impl Value {
    /// The family it belongs to.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Amount(amount) => amount.kind(),
            Self::Date(_) => Kind::Date,
            Self::Time(_) => Kind::Time,
            Self::Version(_) => Kind::Version,
            Self::Identifier(_) => Kind::Identifier,
            Self::Place(_) => Kind::Place,
            Self::Law(_) | Self::Provision(_) => Kind::Law,
            Self::Name(_) => Kind::Name,
        }
    }

    /// Whether it is anything but a name, place or law.
    pub fn is_figure(&self) -> bool {
        !matches!(self, Self::Place(_) | Self::Law(_) | Self::Provision(_) | Self::Name(_))
    }

    /// The standard spelling, without unit, hedge or bound.
    pub fn canonical(&self) -> String {
        match self {
            Self::Amount(amount) => amount.spell(amount.value),
            Self::Date(date) => date.to_string(),
            Self::Time(time) => time.to_string(),
            Self::Version(text) | Self::Identifier(text) | Self::Provision(text) => text.clone(),
            Self::Place(name) | Self::Law(name) | Self::Name(name) => name.as_str().to_owned(),
        }
    }

    /// A key that all equal values share.
    pub fn key(&self) -> ClaimKey {
        let number = |kind, value: Decimal| Keyed::Amount(kind, value.mantissa(), value.scale());
        ClaimKey(match self {
            Self::Amount(amount) => {
                number(amount.kind(), amount.in_base(amount.value).unwrap_or(amount.value).normalize())
            }
            Self::Date(Date::Year(year) | Date::YearOrCount(year)) => number(Kind::Number, (*year).into()),
            Self::Date(date) => Keyed::Date(*date),
            Self::Time(time) => Keyed::Time(*time),
            Self::Identifier(text) => Keyed::Text(Kind::Identifier, identifier_key(text)),
            Self::Version(text) | Self::Provision(text) => Keyed::Text(self.kind(), text.into()),
            Self::Place(name) | Self::Law(name) | Self::Name(name) => {
                Keyed::Text(self.kind(), name.letters().collect())
            }
        })
    }

    /// How the two relate. Symmetric.
    pub fn compare(&self, other: &Self) -> Comparison {
        self.compare_in_order(other).or_else(|| other.compare_in_order(self)).unwrap_or(Comparison::Incomparable)
    }

    fn compare_in_order(&self, other: &Self) -> Option<Comparison> {
        Some(match (self, other) {
            (Self::Amount(a), Self::Amount(b)) => a.compare(b),
            (Self::Date(a), Self::Date(b)) => a.compare(*b),
            (Self::Date(date), Self::Amount(amount)) => date.compare_amount(amount),
            (Self::Time(a), Self::Time(b)) => Comparison::of(a == b, || false),
            (Self::Version(a), Self::Version(b)) => Comparison::of(a == b, || either_extends(a, b, '.')),
            (Self::Version(version), Self::Amount(number)) if number.is_plain() => {
                let number = number.value.to_string();
                Comparison::compatible_if(*version == number || either_extends(version, &number, '.'))
            }
            (Self::Identifier(a), Self::Identifier(b)) => {
                Comparison::of(identifier_key(a) == identifier_key(b), || false)
            }
            (Self::Identifier(digits), Self::Amount(_)) if !digits.contains(char::is_alphabetic) => {
                Comparison::Different
            }
            (Self::Identifier(code), Self::Name(name)) if name.letters().eq(identifier_key(code).chars()) => {
                Comparison::Compatible
            }
            (Self::Provision(a), Self::Provision(b)) => Comparison::of(a == b, || either_extends(a, b, '(')),
            (Self::Place(a), Self::Place(b)) => Comparison::of(a == b, || false),
            (Self::Law(a), Self::Law(b)) | (Self::Name(a), Self::Name(b)) => a.compare(b),
            (Self::Name(a), Self::Place(b) | Self::Law(b)) if a.compare(b).agrees() => Comparison::Compatible,
            _ => return None,
        })
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Amount(amount) => amount.fmt(f),
            _ => f.write_str(&self.canonical()),
        }
    }
}

fn either_extends(a: &str, b: &str, separator: char) -> bool {
    let extends = |long: &str, short| long.strip_prefix(short).is_some_and(|rest: &str| rest.starts_with(separator));
    extends(a, b) || extends(b, a)
}

/// SHA-256 is sha256, but the path of a URL keeps its case.
fn identifier_key(identifier: &str) -> CompactString {
    if identifier.contains('/') {
        return identifier.trim_end_matches('/').into();
    }
    let mut key = CompactString::default();
    let mut characters = identifier.chars().peekable();
    while let Some(c) = characters.next() {
        let optional =
            c == '-' && key.ends_with(char::is_alphabetic) && characters.peek().is_some_and(char::is_ascii_digit);
        if !optional {
            key.push(c.to_ascii_lowercase());
        }
    }
    key
}

//! A value in its place in a text.

use std::fmt;
use std::ops::Range;

use crate::{Amount, Bound, ClaimKey, Comparison, Decimal, Qualifiers, Span, Value, qualifier};

/// The family of a claim.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    /// A number with no unit.
    Number,
    /// An amount in a currency.
    Money,
    /// Percent, percentage points or basis points.
    Percent,
    /// A day, month, quarter, year, decade or century.
    Date,
    /// A time of day.
    Time,
    /// A length of time.
    Duration,
    /// An amount in any other unit.
    Quantity,
    /// A software version.
    Version,
    /// A code, address or symbol that must match exactly.
    Identifier,
    /// A listed country, state or jurisdiction.
    Place,
    /// A named law, or a numbered part of one.
    Law,
    /// Any other proper name.
    Name,
}

impl Kind {
    /// The name in lower case.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Money => "money",
            Self::Percent => "percent",
            Self::Date => "date",
            Self::Time => "time",
            Self::Duration => "duration",
            Self::Quantity => "quantity",
            Self::Version => "version",
            Self::Identifier => "identifier",
            Self::Place => "place",
            Self::Law => "law",
            Self::Name => "name",
        }
    }
}

/// The direction in which a figure is said to have moved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Trend {
    /// "rose 12%"
    Up,
    /// "a 12% drop"
    Down,
}

/// A figure or name, with what the text says about it.
#[derive(Debug, Clone)]
pub struct Claim {
    /// Where it is written, with its hedge, bound and unit.
    pub span: Span,
    /// The likeliest reading.
    pub value: Value,
    /// The other reading of an ambiguous spelling.
    pub alternative: Option<Box<Value>>,
    /// Its words, as indices into [`Reading::words`](crate::Reading::words).
    pub words: Range<usize>,
    /// An index into [`Reading::sentences`](crate::Reading::sentences).
    pub sentence: usize,
    /// Its clause, counted over the whole text.
    pub clause: usize,
    /// The indices of up to six words that say what it is about, nearest first.
    pub about: Vec<usize>,
    /// It is in the scope of a negation.
    pub negated: bool,
    /// The direction of change stated beside a figure.
    pub trend: Option<Trend>,
    /// The words around an amount that change what it says.
    pub qualifiers: Option<Box<Qualifiers>>,
}

impl Claim {
    /// The family of the likeliest reading.
    pub fn kind(&self) -> Kind {
        self.value.kind()
    }

    /// Whether it is anything but a name, place or law.
    pub fn is_figure(&self) -> bool {
        self.value.is_figure()
    }

    /// The value in its standard spelling, in the unit as written. For a range, its upper end.
    pub fn canonical(&self) -> String {
        self.value.canonical()
    }

    /// The lower end of a range, spelled as [`canonical`](Self::canonical) spells the upper.
    pub fn lower_end(&self) -> Option<String> {
        self.amount().and_then(|amount| Some(amount.spell(amount.from?)))
    }

    /// The ISO 4217 code or unit symbol. Plain percentages and durations have none.
    pub fn unit(&self) -> Option<&str> {
        self.amount()?.unit()
    }

    /// The other readings of an ambiguous spelling, each with its unit.
    pub fn alternatives(&self) -> Vec<String> {
        self.alternative.iter().map(ToString::to_string).collect()
    }

    /// The value, if it is a number, money, a percentage, a duration or a quantity.
    pub fn amount(&self) -> Option<&Amount> {
        if let Value::Amount(amount) = &self.value { Some(amount) } else { None }
    }

    /// The limit that the figure states: "at least 5".
    pub fn bound(&self) -> Option<Bound> {
        self.amount()?.bound
    }

    /// The lower and upper end of a range, in the unit as written.
    pub fn range(&self) -> Option<(Decimal, Decimal)> {
        self.amount().and_then(|amount| Some((amount.from?.normalize(), amount.value.normalize())))
    }

    /// Whether the figure is marked as approximate: "about 5".
    pub fn is_hedged(&self) -> bool {
        self.amount().is_some_and(|amount| amount.hedged)
    }

    /// Whether the figure is a rank: "third", "3rd".
    pub fn is_ordinal(&self) -> bool {
        self.amount().is_some_and(|amount| amount.ordinal)
    }

    /// A key that all [`Comparison::Equal`] claims share. Ambiguous claims are keyed by their likeliest reading.
    pub fn key(&self) -> ClaimKey {
        self.value.key()
    }

    /// The period that an amount recurs in, such as `month`.
    pub fn period(&self) -> Option<&'static str> {
        self.qualifiers.as_ref()?.periods.first().copied()
    }

    /// Compares the values with their qualifiers, whatever their polarity and trend. Symmetric.
    pub fn compare(&self, other: &Claim) -> Comparison {
        let values = self.compare_values(other);
        match (self.amount().zip(self.qualifiers.as_deref()), other.amount().zip(other.qualifiers.as_deref())) {
            (Some(mine), Some(theirs)) => qualifier::compare(values, [mine, theirs]),
            _ => values,
        }
    }

    fn compare_values(&self, other: &Claim) -> Comparison {
        let likeliest = self.value.compare(&other.value);
        let others = match (&self.alternative, &other.alternative) {
            (None, None) => return likeliest,
            (Some(mine), None) => [mine.compare(&other.value); 3],
            (None, Some(theirs)) => [theirs.compare(&self.value); 3],
            (Some(mine), Some(theirs)) => {
                [mine.compare(theirs), mine.compare(&other.value), theirs.compare(&self.value)]
            }
        };
        if likeliest.agrees() && others[0].agrees() {
            return likeliest.max(others[0]);
        }
        let best = others.into_iter().fold(likeliest, Comparison::min);
        if best.agrees() { Comparison::Ambiguous } else { best }
    }
}

/// The whole normalised value, with hedge, bound, range and unit: `~5..10 mg`.
impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

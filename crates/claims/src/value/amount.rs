//! A number with its unit and how firmly it is stated.

use std::fmt;
use std::ops::Deref;

use rust_decimal::Decimal;

use crate::Kind;
use crate::lexicon::{Dimension, Unit};

/// A one-sided limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Bound {
    /// "at least 5", "5 or more"
    AtLeast,
    /// "more than 5", "over 5"
    MoreThan,
    /// "at most 5", "up to 5"
    AtMost,
    /// "less than 5", "under 5"
    LessThan,
}

impl Bound {
    /// The comparison sign: `>=`, `>`, `<=` or `<`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::AtLeast => ">=",
            Self::MoreThan => ">",
            Self::AtMost => "<=",
            Self::LessThan => "<",
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum UnitRef {
    Listed(&'static Unit),
    Rate(Box<Unit>),
}

impl Deref for UnitRef {
    type Target = Unit;

    fn deref(&self) -> &Unit {
        match self {
            Self::Listed(unit) => unit,
            Self::Rate(unit) => unit,
        }
    }
}

/// A number, money, a percentage, a duration or a quantity.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Amount {
    /// The value in the unit as written; the upper end of a range.
    pub value: Decimal,
    /// The lower end of a range.
    pub from: Option<Decimal>,
    /// The limit it states.
    pub bound: Option<Bound>,
    /// Marked as approximate.
    pub hedged: bool,
    /// A rank, not a count.
    pub ordinal: bool,
    /// Written as a fraction.
    pub fraction: bool,
    /// The power of ten of the last digit, when a decimal place or a scale word shows that it may be rounded.
    pub(crate) last_place: Option<i32>,
    pub(crate) unit: Option<UnitRef>,
}

/// Digits shown of a fraction that does not terminate.
const SHOWN_DIGITS: u32 = 15;
/// Digits compared of a quotient that does not terminate; the rest depend on the order of the arithmetic.
const COMPARED_DIGITS: u32 = 18;

impl Amount {
    pub(crate) fn exact(value: impl Into<Decimal>) -> Self {
        Self { value: value.into(), ..Self::default() }
    }

    /// Exactly `value`, in this amount's unit.
    pub fn with_value(&self, value: Decimal) -> Self {
        Self { value, unit: self.unit.clone(), ..Self::default() }
    }

    /// The amount times a power of ten, as under a heading "in thousands". Its last digit may then be rounded.
    pub fn scaled(&self, power: u32) -> Option<Self> {
        let factor = Decimal::from(10_u64.checked_pow(power)?);
        let from = match self.from {
            Some(from) => Some(from.checked_mul(factor)?),
            None => None,
        };
        let last_place = Some(self.last_place.unwrap_or(0) + power.cast_signed());
        Some(Self { value: self.value.checked_mul(factor)?, from, last_place, ..self.clone() })
    }

    /// The family that its unit puts it in.
    pub fn kind(&self) -> Kind {
        match self.unit.as_ref().map(|unit| unit.dimension) {
            None => Kind::Number,
            Some(Dimension::Money(_)) => Kind::Money,
            Some(Dimension::Percent | Dimension::PercentagePoints) => Kind::Percent,
            Some(Dimension::Seconds | Dimension::Months) => Kind::Duration,
            Some(Dimension::Physical(_)) => Kind::Quantity,
        }
    }

    /// The ISO 4217 code or unit symbol. Plain percentages and durations have none.
    pub fn unit(&self) -> Option<&str> {
        let unit = self.unit.as_deref()?;
        (!unit.dimension.is_time() && &*unit.symbol != "%").then_some(&unit.symbol)
    }

    /// Whether it is a single count with no unit.
    pub(crate) fn is_plain(&self) -> bool {
        self.unit.is_none() && self.is_point() && !self.ordinal
    }

    /// Whether it counts working days only.
    pub fn is_in_business_days(&self) -> bool {
        self.unit.as_deref().is_some_and(|unit| &*unit.symbol == "bd")
    }

    pub(crate) fn is_point(&self) -> bool {
        self.from.is_none() && self.bound.is_none()
    }

    /// One of its ends in the base unit of its dimension; `None` if a decimal cannot hold that.
    pub fn in_base(&self, end: Decimal) -> Option<Decimal> {
        let Some(unit) = self.unit.as_deref().filter(|unit| !unit.is_money()) else { return Some(end) };
        let base = unit.in_base(end)?;
        (!base.is_zero() || end.scale() < COMPARED_DIGITS).then(|| shorten(base, COMPARED_DIGITS))
    }

    pub(crate) fn spell(&self, end: Decimal) -> String {
        let number = if self.fraction { shorten(end, SHOWN_DIGITS) } else { end }.normalize();
        let Some(unit) = self.unit.as_deref().filter(|unit| unit.dimension.is_time()) else {
            return number.to_string();
        };
        let (prefix, designator, multiple) = match &*unit.symbol {
            "min" => ("PT", 'M', Some(number)),
            "h" => ("PT", 'H', Some(number)),
            "d" | "bd" => ("P", 'D', Some(number)),
            "wk" => ("P", 'W', Some(number)),
            "fortnight" => ("P", 'W', number.checked_mul(Decimal::TWO)),
            "mo" => ("P", 'M', Some(number)),
            _ if unit.dimension == Dimension::Months => {
                ("P", 'Y', unit.in_base(number).and_then(|months| months.checked_div(12.into())))
            }
            _ => ("PT", 'S', unit.in_base(number)),
        };
        format!("{prefix}{}{designator}", multiple.unwrap_or(number).normalize())
    }
}

/// Rounds a quotient that does not terminate, and leaves every shorter or whole number alone.
fn shorten(value: Decimal, digits: u32) -> Decimal {
    let length = value.mantissa().unsigned_abs().checked_ilog10().map_or(0, |power| power + 1);
    if length > digits && value.scale() > digits {
        value.round_dp(value.scale().saturating_sub(length - digits))
    } else {
        value
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.bound.map_or("", Bound::as_str))?;
        f.write_str(if self.hedged { "~" } else { "" })?;
        f.write_str(if self.ordinal { "#" } else { "" })?;
        if let Some(from) = self.from {
            write!(f, "{}..", self.spell(from))?;
        }
        f.write_str(&self.spell(self.value))?;
        match self.unit() {
            Some(unit) => write!(f, " {unit}"),
            None if self.is_in_business_days() => f.write_str(" business"),
            None => f.write_str(if self.kind() == Kind::Percent { "%" } else { "" }),
        }
    }
}

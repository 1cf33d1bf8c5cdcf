//! Units and their exact sizes.

use std::sync::LazyLock;

use rust_decimal::Decimal;

use super::rows;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Dimension {
    /// Money in one currency; there is no conversion between them.
    Money(&'static str),
    Percent,
    PercentagePoints,
    Seconds,
    /// Calendar time, which has no exact length in seconds.
    Months,
    /// Any other dimension, by its name in the table.
    Physical(&'static str),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Unit {
    pub symbol: Box<str>,
    pub dimension: Dimension,
    /// The denominator of a rate.
    pub per: Option<Dimension>,
    /// A value in the base unit is `(value + offset) * numerator / denominator`.
    numerator: Decimal,
    denominator: Decimal,
    offset: Decimal,
}

/// Each unit with its spellings: shared, then one column a language.
pub(super) static UNITS: LazyLock<Vec<(Unit, [&'static str; 5])>> =
    LazyLock::new(|| rows(include_str!("../../tables/units.txt")).map(parse_row).collect());

fn parse_row(row: &'static str) -> (Unit, [&'static str; 5]) {
    let mut columns = row.split('|');
    let head: Vec<_> = columns.next().unwrap_or(row).split_whitespace().collect();
    let decimal = |written: &str| written.parse().expect("a unit's size is a decimal");
    let (numerator, denominator) = head[2].split_once('/').unwrap_or((head[2], "1"));
    let (dimension, per) = head[1].split_once('/').map_or((head[1], None), |(top, per)| (top, Some(per)));
    let unit = Unit {
        symbol: head[0].into(),
        dimension: Dimension::named(dimension),
        per: per.map(Dimension::named),
        numerator: decimal(numerator),
        denominator: decimal(denominator),
        offset: head.get(3).map_or(Decimal::ZERO, |offset| decimal(offset)),
    };
    (unit, std::array::from_fn(|_| columns.next().unwrap_or("")))
}

pub(crate) fn unit_by_symbol(symbol: &str) -> Option<&'static Unit> {
    UNITS.iter().map(|(unit, _)| unit).find(|unit| &*unit.symbol == symbol)
}

impl Dimension {
    fn named(name: &'static str) -> Self {
        match name {
            "percent" => Self::Percent,
            "points" => Self::PercentagePoints,
            "seconds" => Self::Seconds,
            "months" => Self::Months,
            _ => Self::Physical(name),
        }
    }

    pub fn is_time(self) -> bool {
        matches!(self, Self::Seconds | Self::Months)
    }
}

impl Unit {
    pub(super) fn money(code: &'static str) -> Self {
        Self {
            symbol: code.into(),
            dimension: Dimension::Money(code),
            per: None,
            numerator: Decimal::ONE,
            denominator: Decimal::ONE,
            offset: Decimal::ZERO,
        }
    }

    /// This unit divided by `other`, as in mg/kg.
    pub fn per(&self, other: &Self) -> Option<Self> {
        let simple = |unit: &Self| unit.per.is_none() && unit.offset.is_zero();
        (simple(self) && simple(other)).then_some(())?;
        Some(Self {
            symbol: format!("{}/{}", self.symbol, other.symbol).into(),
            dimension: self.dimension,
            per: Some(other.dimension),
            numerator: self.numerator.checked_mul(other.denominator)?,
            denominator: self.denominator.checked_mul(other.numerator)?,
            offset: Decimal::ZERO,
        })
    }

    /// The unit above the line of a rate.
    pub fn without_rate(&self) -> Option<&'static Self> {
        unit_by_symbol(self.symbol.split_once('/')?.0)
    }

    pub fn is_money(&self) -> bool {
        matches!(self.dimension, Dimension::Money(_))
    }

    pub fn measures_same(&self, other: &Self) -> bool {
        (self.dimension, self.per) == (other.dimension, other.per)
    }

    pub fn in_base(&self, value: Decimal) -> Option<Decimal> {
        value.checked_add(self.offset)?.checked_mul(self.numerator)?.checked_div(self.denominator)
    }

    /// `value` of this unit, expressed in `target`.
    pub fn convert(&self, value: Decimal, target: &Self) -> Option<Decimal> {
        if self == target {
            return Some(value);
        }
        self.in_base(value)?.checked_mul(target.denominator)?.checked_div(target.numerator)?.checked_sub(target.offset)
    }

    /// Whether one is a whole multiple of the other, so that converting needs no rounding.
    pub fn shares_system(&self, other: &Self) -> bool {
        let whole = |from: &Self, to: &Self| from.convert(Decimal::ONE, to).is_some_and(|ratio| ratio.is_integer());
        self.offset == other.offset && (whole(self, other) || whole(other, self))
    }
}

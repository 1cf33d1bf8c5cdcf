//! When two amounts agree. A false agreement is the worst fault, so every tolerance needs a sign in the text.

use rust_decimal::Decimal;

use super::{Amount, Bound, Comparison, UnitRef};
use crate::lexicon::{Dimension, Unit, unit_by_symbol};

/// The largest relative errors, in percent, that rounding may explain.
const HEDGED_ERROR: i64 = 10;
const ROUNDED_ERROR: i64 = 5;
const UNMARKED_ERROR: i64 = 1;

impl Amount {
    pub(super) fn compare(&self, other: &Self) -> Comparison {
        match (self.unit.as_deref(), other.unit.as_deref()) {
            (None, None) if self.ordinal != other.ordinal => {
                if self.value == other.value {
                    Comparison::Compatible
                } else {
                    Comparison::Incomparable
                }
            }
            (None, None) => self.compare_like(other),
            (Some(a), Some(b))
                if a.dimension.is_time()
                    && b.dimension.is_time()
                    && self.is_in_business_days() != other.is_in_business_days() =>
            {
                Comparison::Different
            }
            (Some(_), None) => self.compare_bare(other),
            (None, Some(_)) => other.compare_bare(self),
            (Some(a), Some(b)) if a.measures_same(b) => self.compare_like(other),
            (Some(a), Some(b)) => self
                .compare_unlike(a, other, b)
                .or_else(|| other.compare_unlike(b, self, a))
                .unwrap_or(Comparison::Incomparable),
        }
    }

    fn with_unit(&self, unit: Option<&'static Unit>) -> Self {
        Self { unit: unit.map(UnitRef::Listed), ..self.clone() }
    }

    fn compare_bare(&self, bare: &Self) -> Comparison {
        if bare.ordinal {
            return Comparison::Incomparable;
        }
        let is_percent = self.unit.as_ref().is_some_and(|unit| unit.dimension == Dimension::Percent);
        let as_share = || is_percent && self.compare_like(&bare.with_unit(unit_by_symbol("whole"))).agrees();
        let is_share = bare.fraction || bare.value.abs() < Decimal::ONE;
        Comparison::compatible_if(self.with_unit(None).compare_like(bare).agrees() || (is_share && as_share()))
    }

    /// Units of different dimensions that are still answers to the same question.
    fn compare_unlike(&self, unit: &Unit, other: &Self, other_unit: &Unit) -> Option<Comparison> {
        match (unit.dimension, other_unit.dimension) {
            (Dimension::Money(_), Dimension::Money(_)) => Some(Comparison::Different),
            // People say "cut by 0.25%" for 25 basis points, though it can mean something else.
            (Dimension::Percent, Dimension::PercentagePoints) => {
                let is_same_number = self.in_base(self.value) == other.in_base(other.value);
                Some(if is_same_number { Comparison::Ambiguous } else { Comparison::Different })
            }
            (Dimension::Months, Dimension::Seconds) => Some(Comparison::compatible_if(self.lasts_as_long(unit, other))),
            (a, b) if a != b || a == Dimension::Physical("length") => None,
            // "5 mg a day" often leaves its period to the words around it.
            _ if unit.per.is_some_and(Dimension::is_time) && other_unit.per.is_none() => {
                Some(self.with_unit(Some(unit.without_rate()?)).compare_like(other).max(Comparison::Compatible))
            }
            _ if unit.per.is_none() => None,
            _ if other_unit.per.is_some_and(Dimension::is_time) != unit.per.is_some_and(Dimension::is_time)
                && other_unit.per.is_some() =>
            {
                None
            }
            _ => Some(Comparison::Different),
        }
    }

    /// Months against days or weeks, by the usual conventions: 30 days, 365 days, 52 weeks.
    fn lasts_as_long(&self, unit: &Unit, other: &Self) -> bool {
        let conventions = [(30, 1), (365, 12), (1461, 48), (364, 12)];
        conventions.into_iter().any(|(days, months)| {
            let in_days = |end| unit.in_base(end)?.checked_mul(days.into())?.checked_div(months.into());
            let is_years = unit.in_base(self.value).is_some_and(|months| months >= 12.into());
            in_days(self.value).filter(|_| is_years == (months > 1)).is_some_and(|value| {
                let from = self.from.and_then(in_days);
                Self { value, from, last_place: None, ..self.with_unit(unit_by_symbol("d")) }
                    .compare_like(other)
                    .agrees()
            })
        })
    }

    fn compare_like(&self, other: &Self) -> Comparison {
        let same = |mine, theirs| self.order(mine, other, theirs).is_some_and(std::cmp::Ordering::is_eq);
        let same_start = match (self.from, other.from) {
            (Some(mine), Some(theirs)) => same(mine, theirs),
            (mine, theirs) => mine == theirs,
        };
        let equal = self.bound == other.bound && same_start && same(self.value, other.value);
        Comparison::of(equal, || self.covers(other) || other.covers(self))
    }

    fn order(&self, mine: Decimal, other: &Self, theirs: Decimal) -> Option<std::cmp::Ordering> {
        if self.unit == other.unit && !self.fraction && !other.fraction {
            return Some(mine.cmp(&theirs));
        }
        Some(self.in_base(mine)?.cmp(&other.in_base(theirs)?))
    }

    /// Whether this is a wider or rounder way to state `other`.
    fn covers(&self, other: &Self) -> bool {
        let Some(top) = self.order(self.value, other, other.value) else { return false };
        let rounds = |mine, theirs| {
            self.order(mine, other, theirs).is_some_and(std::cmp::Ordering::is_eq)
                || self.is_rounding_of(mine, other, theirs).unwrap_or(false)
        };
        match (self.from, self.bound, other.from) {
            (Some(from), _, Some(other_from)) => rounds(from, other_from) && rounds(self.value, other.value),
            (Some(from), _, None) if other.is_point() => {
                top.is_ge() && self.order(from, other, other.value).is_some_and(std::cmp::Ordering::is_le)
            }
            (None, Some(bound), None) if other.is_point() => match bound {
                Bound::AtLeast => top.is_le(),
                Bound::MoreThan => top.is_lt() || (top.is_eq() && other.hedged),
                Bound::AtMost => top.is_ge(),
                Bound::LessThan => top.is_gt() || (top.is_eq() && other.hedged),
            },
            (None, Some(Bound::AtMost), Some(_)) => top.is_eq(),
            (None, Some(Bound::AtLeast), Some(other_from)) => rounds(self.value, other_from),
            (None, bound, None) => bound == other.bound && rounds(self.value, other.value),
            _ => false,
        }
    }

    fn is_rounding_of(&self, mine: Decimal, other: &Self, theirs: Decimal) -> Option<bool> {
        let (precise, converted) = match (self.unit.as_deref(), other.unit.as_deref()) {
            (Some(unit), Some(from)) if unit != from => (from.convert(theirs, unit)?, Some(from.shares_system(unit))),
            _ => (theirs, None),
        };
        let error = mine.checked_sub(precise)?.abs();
        let within = |place: i32, percent: i64| -> Option<bool> {
            let half_step = power_of_ten(place)? / Decimal::TWO;
            Some(error <= half_step && error <= precise.abs().checked_mul(Decimal::new(percent, 2))?)
        };
        let written = self.last_place.unwrap_or(0);
        let significant = if written < 0 { written } else { last_significant_place(mine) };
        if self.hedged {
            // "About a third" names no decimal place, so only the relative error limits it.
            return if self.fraction { within(0, ROUNDED_ERROR) } else { within(significant, HEDGED_ERROR) };
        }
        if self.fraction {
            return Some(false);
        }
        Some(match converted {
            Some(false) => within(written, ROUNDED_ERROR)? || within(significant, UNMARKED_ERROR)?,
            _ if self.last_place.is_some() || (converted.is_some() && other.fraction) => {
                within(written, ROUNDED_ERROR)?
            }
            Some(true) => precise.abs() < theirs.abs() && within(written, UNMARKED_ERROR)?,
            None => false,
        })
    }
}

fn last_significant_place(value: Decimal) -> i32 {
    let (mut digits, mut place) = (value.mantissa(), -value.scale().cast_signed());
    while digits != 0 && digits % 10 == 0 {
        (digits, place) = (digits / 10, place + 1);
    }
    place
}

fn power_of_ten(exponent: i32) -> Option<Decimal> {
    let (up, down) = (exponent.max(0).unsigned_abs(), exponent.min(0).unsigned_abs());
    Decimal::try_from_i128_with_scale(10_i128.checked_pow(up)?, down).ok()
}

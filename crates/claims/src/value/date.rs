//! Points and periods in the calendar, and times of day.

use std::fmt;

use super::{Amount, Comparison};

/// A point or period in the calendar. Years before the common era are negative: 44 BC is -44.
///
/// A day that its month lacks is kept, as "30 February" is a claim that can be contradicted like any other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Date {
    /// A year if stated, a month and a day.
    Day(Option<i32>, u8, u8),
    /// A year if stated, and a month.
    Month(Option<i32>, u8),
    /// A year if stated, and a quarter from 1 to 4.
    Quarter(Option<i32>, u8),
    /// A number that the words around it show to be a year.
    Year(i32),
    /// A number that only looks like a year, and so also compares with counts.
    YearOrCount(i32),
    /// A decade, by its first year.
    Decade(i32),
    /// A century, by its first year: 1800 for the 19th.
    Century(i32),
}

type Interval<T> = (T, T);

fn contains<T: Ord>(outer: Interval<T>, inner: Interval<T>) -> bool {
    outer.0 <= inner.0 && inner.1 <= outer.1
}

impl Date {
    /// The years in which a bare four-digit number may be one.
    pub(crate) const LIKELY_YEARS: std::ops::RangeInclusive<i32> = 1000..=2100;

    fn years(self) -> Option<Interval<i32>> {
        match self {
            Self::Day(year, ..) | Self::Month(year, _) | Self::Quarter(year, _) => year.map(|year| (year, year)),
            Self::Year(year) | Self::YearOrCount(year) => Some((year, year)),
            Self::Decade(first) => Some((first, first.saturating_add(9))),
            Self::Century(first) => Some((first, first.saturating_add(99))),
        }
    }

    fn days(self) -> Option<Interval<(u8, u8)>> {
        match self {
            Self::Day(_, month, day) => Some(((month, day), (month, day))),
            Self::Month(_, month) => Some(((month, 1), (month, 31))),
            Self::Quarter(_, quarter) => {
                let last = quarter.saturating_mul(3);
                Some(((last.saturating_sub(2), 1), (last, 31)))
            }
            _ => None,
        }
    }

    pub(super) fn compare(self, other: Self) -> Comparison {
        fn nested<T: Ord + Copy>(a: Option<Interval<T>>, b: Option<Interval<T>>) -> Option<bool> {
            Some(contains(a?, b?) || contains(b?, a?))
        }
        match (nested(self.years(), other.years()), nested(self.days(), other.days())) {
            (None, None) => Comparison::Incomparable,
            (Some(false), _) | (_, Some(false)) => Comparison::Different,
            _ => Comparison::of((self.years(), self.days()) == (other.years(), other.days()), || true),
        }
    }

    /// Four digits can be read as a year in one text and as a count in another.
    pub(super) fn compare_amount(self, amount: &Amount) -> Comparison {
        let whole = i32::try_from(amount.value).ok().filter(|_| amount.is_plain() && amount.value.is_integer());
        match (self, whole) {
            (Self::Year(year), Some(number)) if year == number => Comparison::Equal,
            (Self::YearOrCount(count), _) => Amount::exact(count).compare(amount),
            (_, Some(number)) if Self::LIKELY_YEARS.contains(&number) => self.compare(Self::Year(number)),
            _ => Comparison::Incomparable,
        }
    }
}

/// ISO 8601, with `X` for the digits that the text leaves open.
impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.years() {
            None => f.write_str("XXXX")?,
            Some((first, last)) => {
                let mut digits = format!("{:04}", first.unsigned_abs().min(last.unsigned_abs()));
                let open = first.abs_diff(last).checked_ilog10().map_or(0, |power| power as usize + 1);
                digits.truncate(digits.len() - open);
                write!(f, "{}{digits}{}", if first < 0 { "-" } else { "" }, "X".repeat(open))?;
            }
        }
        match self {
            Self::Day(_, month, day) => write!(f, "-{month:02}-{day:02}"),
            Self::Month(_, month) => write!(f, "-{month:02}"),
            Self::Quarter(_, quarter) => write!(f, "-Q{quarter}"),
            _ => Ok(()),
        }
    }
}

/// A time of day, in no particular zone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Time {
    /// 0 to 23.
    pub hour: u32,
    /// 0 to 59.
    pub minute: u32,
    /// 0 to 59.
    pub second: u32,
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}:{:02}", self.hour, self.minute)?;
        if self.second > 0 { write!(f, ":{:02}", self.second) } else { Ok(()) }
    }
}

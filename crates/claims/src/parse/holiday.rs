//! A named day with its year: "Christmas Day 2025", "Easter 2026".

use jiff::ToSpan;
use jiff::civil::{self, Weekday};

use super::Found;
use super::period::year;
use crate::lexicon::{Holiday, Meaning, Tag};
use crate::text::Sentence;
use crate::{Date, Value};

/// Without a year it stays a name, since most fall on another date each year.
pub(super) fn holiday(s: &Sentence, at: usize) -> Option<Found> {
    let (holiday, end) = s.phrase(at, |meaning| if let Meaning::Holiday(day) = meaning { Some(*day) } else { None })?;
    let (year, end) = year(s, s.skip_tag(s.skip(end, ','), Tag::Of))?;
    let on = |month: i8, day: i8| civil::Date::new(i16::try_from(year).ok()?, month, day).ok();
    let (anchor, days_after) = match holiday {
        Holiday::Fixed { month, day } => (on(month, day)?, 0),
        Holiday::Weekday { month, nth, weekday, days_after } => {
            let weekday = Weekday::from_monday_one_offset(weekday).ok()?;
            (on(month, 1)?.nth_weekday_of_month(nth, weekday).ok()?, days_after)
        }
        Holiday::Easter { days_after } => (on(3, 22)?, easter_after_march_22(year) + days_after),
    };
    let date = anchor.checked_add(days_after.days()).ok()?;
    let (month, day) = (date.month().unsigned_abs(), date.day().unsigned_abs());
    Some(Found::new(at, end, Value::Date(Date::Day(Some(year), month, day))))
}

/// The Gregorian computus: the days to the Paschal full moon, then to the Sunday after it.
fn easter_after_march_22(year: i32) -> i32 {
    let (cycle, century, rest) = (year % 19, year / 100, year % 100);
    let moon_drift = (century - (century + 8) / 25 + 1) / 3;
    let full_moon = (19 * cycle + century - century / 4 - moon_drift + 15) % 30;
    let sunday = (32 + 2 * (century % 4) + 2 * (rest / 4) - full_moon - rest % 4) % 7;
    full_moon + sunday - 7 * ((cycle + 11 * full_moon + 22 * sunday) / 451)
}

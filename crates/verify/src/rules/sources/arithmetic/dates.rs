//! Arithmetic in the calendar.

use jiff::civil;
use nexus_claims::{Claim, Date, Kind, Value};

use super::calculator::{Calculator, Working};
use crate::read::words::WordList;

static BACKWARDS: WordList = WordList::new("before prior advance ahead earlier");

/// A date moved by a duration, or the duration between two dates.
pub(super) fn work_out<'a>(calculator: &Calculator<'a>) -> Option<Working<'a>> {
    calculator.in_pairs(|a, b| {
        let start = day(a.figure.claim)?;
        let (first, second) = (a.figure.spelling(), b.figure.spelling());
        let operands = vec![a.clone(), b.clone()];
        if let Some(end) = day(b.figure.claim).filter(|end| *end > start) {
            let is_between = start.checked_add(duration(calculator.result.claim)?).ok()? == end;
            return is_between.then(|| Working { spelled: format!("The time from {first} to {second}"), operands });
        }
        let goes_back = b.figure.text.has_any(b.figure.text.words(b.figure.statement), &BACKWARDS);
        let span = duration(b.figure.claim)?;
        let moved = start.checked_add(if goes_back { -span } else { span }).ok()?;
        // A term of whole months that starts on the first ends on the last day of a month.
        let last_day = moved.yesterday().ok().filter(|_| !goes_back && span.get_days() == 0 && span.get_weeks() == 0);
        let is_result = |day: civil::Date| {
            let has_year = matches!(a.figure.claim.value, Value::Date(Date::Day(Some(_), ..)));
            let date =
                Date::Day(has_year.then_some(day.year().into()), day.month().unsigned_abs(), day.day().unsigned_abs());
            calculator.result.claim.value.compare(&Value::Date(date)).agrees()
        };
        let spelled = format!("{second} {} {first}", if goes_back { "before" } else { "after" });
        (is_result(moved) || last_day.is_some_and(is_result)).then_some(Working { spelled, operands })
    })
}

fn day(claim: &Claim) -> Option<civil::Date> {
    /// A date with no year is taken in one that has no 29 February.
    const COMMON_YEAR: i32 = 2001;
    let Value::Date(Date::Day(year, month, day)) = claim.value else { return None };
    civil::Date::new(year.unwrap_or(COMMON_YEAR).try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()
}

fn duration(claim: &Claim) -> Option<jiff::Span> {
    let is_calendar = claim.kind() == Kind::Duration && !claim.amount()?.is_in_business_days();
    claim.canonical().parse().ok().filter(|_| is_calendar)
}

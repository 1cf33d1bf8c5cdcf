//! Times as people give them.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

/// A text that is no time.
#[derive(Debug, thiserror::Error)]
#[error("expected a time such as 2026-03-15, 2026-03-15T09:00 or 2026-03-15T09:00:00Z")]
pub struct BadTime;

/// Reads a time. One without an offset is in `zone`, and a date is its first moment there.
pub fn parse_time(text: &str, zone: &TimeZone) -> Result<Timestamp, BadTime> {
    if let Ok(time) = text.trim().parse() {
        return Ok(time);
    }
    let civil: DateTime = text.trim().parse().map_err(|_| BadTime)?;
    zone.to_timestamp(civil).map_err(|_| BadTime)
}

/// The date in `zone` of a time in the log.
pub fn day_of(time: &str, zone: &TimeZone) -> String {
    time.parse().map(|time| zone.to_datetime(time).date().to_string()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_is_that_of_the_zone() {
        let berlin = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
        let read = |text| parse_time(text, &berlin).unwrap().to_string();
        assert_eq!(read("2026-03-29"), "2026-03-28T23:00:00Z");
        assert_eq!(read("2026-03-30"), "2026-03-29T22:00:00Z");
        assert_eq!(read("2026-03-30 09:00"), "2026-03-30T07:00:00Z");
        assert_eq!(read("2026-03-30T09:00:00-05:00"), "2026-03-30T14:00:00Z");
        assert_eq!(day_of("2026-03-29T22:30:00.000Z", &berlin), "2026-03-30");
        assert!(parse_time("30/03/2026", &berlin).is_err());
    }
}

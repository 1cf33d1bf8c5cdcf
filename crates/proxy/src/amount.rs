//! Prices and caps, in whatever unit the policy's author has in mind.

use std::fmt;
use std::str::FromStr;

use rust_decimal::Decimal;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const PLACES: u32 = 6;
const LARGEST: i64 = 1_000_000_000_000;

/// A whole number of millionths, never negative. A finer amount is rounded up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Amount(pub i64);

impl FromStr for Amount {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_plain = text.len() < 64 && text.bytes().all(|byte| b"0123456789.-+eE".contains(&byte));
        let read = if text.contains(['e', 'E']) { Decimal::from_scientific } else { Decimal::from_str_exact };
        let number = is_plain.then(|| read(text).ok()).flatten().ok_or("is not a plain decimal number")?;
        if number < Decimal::ZERO {
            return Err("is negative".to_owned());
        }
        let millionths = (number <= LARGEST.into()).then(|| (number * Decimal::from(10_i64.pow(PLACES))).ceil());
        millionths.and_then(|millionths| millionths.try_into().ok()).map(Self).ok_or(format!("is above {LARGEST}"))
    }
}

impl Amount {
    /// Reads a JSON number, or a string that holds one.
    pub(crate) fn from_json(json: &str) -> Result<Self, String> {
        serde_json::from_str::<String>(json).as_deref().unwrap_or(json).parse()
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Decimal::new(self.0, PLACES).normalize().fmt(f)
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = serde_json::Value::deserialize(deserializer)?.to_string();
        Self::from_json(&written).map_err(|fault| D::Error::custom(format!("the amount {written} {fault}")))
    }
}

#[cfg(test)]
mod tests {
    use super::Amount;

    #[test]
    fn reads_amounts_exactly_and_never_rounds_down() {
        for (json, shown) in [("0.1", "0.1"), ("\"12.50\"", "12.5"), ("1e3", "1000"), ("1E-9", "0.000001"), ("-0", "0")]
        {
            assert_eq!(Amount::from_json(json).unwrap().to_string(), shown);
        }
        for json in [
            "-1",
            "\"-0.01\"",
            "null",
            "true",
            "[5]",
            "\"1,000\"",
            "\"1_0\"",
            "\"\"",
            "1e13",
            "1e999999999999",
            "\"NaN\"",
        ] {
            assert!(Amount::from_json(json).is_err(), "{json}");
        }
    }
}

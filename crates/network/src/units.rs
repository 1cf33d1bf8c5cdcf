//! Ids, amounts and times. Each is an integer inside and in a packed record, and is spelled as the API spells it.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

macro_rules! schema {
    ($name:ident, $schema:tt) => {
        impl JsonSchema for $name {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    };
}

macro_rules! spelled {
    ($name:ident) => {
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if serializer.is_human_readable() {
                    serializer.collect_str(self)
                } else {
                    serializer.serialize_i64(self.0)
                }
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                if !deserializer.is_human_readable() {
                    return i64::deserialize(deserializer).map(Self);
                }
                String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
            }
        }
    };
}

/// A count of millionths, spelled as a decimal. Up to its limit, a double holds each such decimal exactly enough.
macro_rules! millionths {
    ($(#[$doc:meta])* $name:ident, $limit:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $name(pub i64);

        impl $name {
            pub const ZERO: Self = Self(0);

            /// The nearest to a number, if that is within the limit.
            pub fn of(number: f64) -> Option<Self> {
                (number.abs() <= $limit).then(|| Self((number * 1e6).round() as i64))
            }

            pub fn as_f64(self) -> f64 {
                self.0 as f64 / 1e6
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.as_f64().fmt(f)
            }
        }

        impl std::ops::Add for $name {
            type Output = Self;

            fn add(self, other: Self) -> Self {
                Self(self.0.saturating_add(other.0))
            }
        }

        impl std::ops::Sub for $name {
            type Output = Self;

            fn sub(self, other: Self) -> Self {
                Self(self.0.saturating_sub(other.0))
            }
        }

        impl std::iter::Sum for $name {
            fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
                all.fold(Self::ZERO, |sum, each| sum + each)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if !serializer.is_human_readable() {
                    return serializer.serialize_i64(self.0);
                }
                serializer.serialize_f64(self.as_f64())
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                if !deserializer.is_human_readable() {
                    return i64::deserialize(deserializer).map(Self);
                }
                Self::of(f64::deserialize(deserializer)?).ok_or_else(|| D::Error::custom(concat!("the limit is ", $limit)))
            }
        }

        schema!($name, { "type": "number" });
    };
}

millionths! {
    /// An amount of credit.
    Credits, 1e12
}
millionths! {
    /// Trust or confidence, from 0 to 1, or a change of it.
    Score, 1e0
}

/// A record's number, as 12 hex digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub i64);

impl Id {
    /// Where topped-up credit comes from. Its balance is minus all the credit that there is.
    pub const MINT: Self = Self(1);
    /// Holds what is reserved or waits to be paid.
    pub const ESCROW: Self = Self(2);
    /// Gets fees and fines, and pays for spot checks. It may be below zero.
    pub const TREASURY: Self = Self(3);
    /// Pays for what the operator asks in no agent's name.
    pub const OPERATOR: Self = Self(4);
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:012x}", self.0)
    }
}

impl FromStr for Id {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        i64::from_str_radix(text, 16)
            .ok()
            .filter(|_| matches!(text.len(), 12 | 16))
            .map(Self)
            .ok_or("an id is 12 hex digits")
    }
}

spelled!(Id);
schema!(Id, { "type": "string" });

/// Milliseconds since 1970, spelled as ISO 8601.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub i64);

impl Time {
    pub fn now() -> Self {
        Self(Timestamp::now().as_millisecond())
    }

    /// The time of everything in a transaction.
    pub fn of(tx: &nexus_store::Tx) -> Self {
        Self(tx.now().as_millisecond())
    }

    /// Whether `now` is in this many milliseconds from here. A time that a wrong clock put in the future is not.
    pub fn is_recent(self, now: Self, milliseconds: i64) -> bool {
        (self..self.plus(milliseconds)).contains(&now)
    }

    pub fn plus(self, milliseconds: i64) -> Self {
        Self(self.0.saturating_add(milliseconds))
    }

    pub fn as_seconds(self) -> f64 {
        self.0 as f64 / 1e3
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3}", Timestamp::from_millisecond(self.0).unwrap_or(Timestamp::MAX))
    }
}

impl FromStr for Time {
    type Err = &'static str;

    /// With no zone, a time is in UTC.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let time = text.parse::<Timestamp>().or_else(|_| jiff::tz::Offset::UTC.to_timestamp(text.parse()?));
        time.map(|time| Self(time.as_millisecond())).map_err(|_| "expected a time such as 2026-03-15T09:00:00Z")
    }
}

spelled!(Time);
schema!(Time, { "type": "string", "format": "date-time" });

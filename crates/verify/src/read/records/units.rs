//! What a key says about its value: `amount_cents`, `weight_kg`, "Revenue (in thousands)".

use std::str::FromStr;

use heck::ToSnakeCase;
use nexus_claims::Decimal;

use crate::read::words::{Pattern, WordList};

static UNITS: WordList = WordList::new(
    "ms seconds minutes hours days weeks months years kg g mg lb lbs oz km m cm mm mi miles ft ml l liters litres \
     kb mb gb tb kwh kw mph celsius fahrenheit",
);
static CURRENCIES: WordList = WordList::new("usd eur gbp chf jpy cad aud inr cny");
static MONEY: WordList =
    WordList::new("amount price total subtotal cost fee balance paid charge refund tax salary revenue discount");
static CLOCK: Pattern = Pattern::new(r"^([0-9]{1,2}):([0-9]{1,2}) ?- ?([0-9]{1,2}):([0-9]{1,2})$");

/// A key in plain words, and the unit that it gives its value.
pub(super) struct Key {
    pub words: String,
    unit: Option<String>,
    scale: Option<&'static str>,
    is_in_cents: bool,
    is_money: bool,
}

impl Key {
    pub fn read(key: &str) -> Self {
        let spelled = key.replace('%', " percent ").replace('$', " usd ").replace('€', " eur ").replace('£', " gbp ");
        let snake = spelled.to_snake_case();
        let mut words: Vec<&str> = snake.split('_').filter(|word| !word.is_empty()).collect();
        let mut found = Self { words: String::new(), unit: None, scale: None, is_in_cents: false, is_money: false };
        while let [_, .., last] = words[..] {
            match last {
                "cents" | "pence" => found.is_in_cents = true,
                "thousand" | "thousands" | "000" | "000s" => found.scale = Some("thousand"),
                "million" | "millions" | "mn" => found.scale = Some("million"),
                "m" if words.iter().any(|word| CURRENCIES.has(word)) => found.scale = Some("million"),
                "billion" | "billions" | "bn" => found.scale = Some("billion"),
                _ if found.unit.is_some() && last != "in" => break,
                "pct" | "percent" => found.unit = Some("percent".to_owned()),
                "s" | "sec" | "secs" => found.unit = Some("seconds".to_owned()),
                "mins" => found.unit = Some("minutes".to_owned()),
                "in" if found.has_unit() => {}
                _ if CURRENCIES.has(last) => found.unit = Some(last.to_uppercase()),
                "kb" | "mb" | "gb" | "tb" => found.unit = Some(last.to_uppercase()),
                _ if UNITS.has(last) => found.unit = Some(last.to_owned()),
                _ => break,
            }
            words.pop();
        }
        found.is_money = found.is_in_cents || words.last().is_some_and(|word| MONEY.has(word));
        // A name that is written for people keeps its own spelling.
        let is_written = key.contains(' ') || words.len() == 1 || !key.is_ascii();
        found.words = if is_written && !found.has_unit() { key.trim().to_owned() } else { words.join(" ") };
        found
    }

    fn has_unit(&self) -> bool {
        self.unit.is_some() || self.scale.is_some() || self.is_in_cents
    }

    /// `value` as a person would say it. `currency` is the one that the record names.
    pub fn spell(&self, value: &str, currency: Option<&str>) -> String {
        if let Some(clock) = CLOCK.captures(value) {
            return format!("{} to {}", time(&clock[1], &clock[2]), time(&clock[3], &clock[4]));
        }
        let Ok(number) = Decimal::from_str(&value.replace(',', "")) else { return value.to_owned() };
        let mut spelled = match self.is_in_cents {
            true => format!("{:.2}", number / Decimal::ONE_HUNDRED),
            false => value.to_owned(),
        };
        let currency = currency.filter(|_| self.is_money).map(str::to_uppercase);
        for word in [self.scale, self.unit.as_deref().or(currency.as_deref())].into_iter().flatten() {
            spelled.extend([" ", word]);
        }
        spelled
    }
}

fn time(hour: &str, minute: &str) -> String {
    let hour: u32 = hour.parse().unwrap_or(0);
    format!("{}:{minute:0>2} {}", (hour + 11) % 12 + 1, if hour % 24 < 12 { "AM" } else { "PM" })
}

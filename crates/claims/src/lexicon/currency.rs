//! Currency names, and the nationalities that tell the dollars, pesos and francs apart.

use std::sync::LazyLock;

use super::{Unit, rows};

#[derive(Debug)]
pub(crate) struct Currency {
    /// What the name means with no nationality.
    pub unit: Unit,
    pub(super) spellings: &'static str,
    /// A nationality, or the start of one if it ends in `*`, with the currency it selects.
    variants: Vec<(&'static str, Unit)>,
}

pub(super) static CURRENCIES: LazyLock<Vec<Currency>> =
    LazyLock::new(|| rows(include_str!("../../tables/currencies.txt")).map(parse_row).collect());

/// The ISO 4217 codes, each spelled as itself.
pub(super) static CODES: LazyLock<Vec<Currency>> = LazyLock::new(|| {
    let codes = rows(include_str!("../../tables/currency-codes.txt")).flat_map(str::split_whitespace);
    codes.map(|code| Currency { unit: Unit::money(code), spellings: code, variants: Vec::new() }).collect()
});

fn parse_row(row: &'static str) -> Currency {
    let mut parts = row.split(" | ");
    let split = |part: &'static str| part.split_once(' ').expect("a code, then spellings");
    let (code, spellings) = split(parts.next().unwrap_or(row));
    let variants = parts.map(split).flat_map(|(code, words)| words.split(' ').map(|word| (word, Unit::money(code))));
    Currency { unit: Unit::money(code), spellings, variants: variants.collect() }
}

pub(crate) fn currency_by_code(code: &str) -> Option<&'static Unit> {
    CODES.iter().map(|currency| &currency.unit).find(|unit| &*unit.symbol == code)
}

impl Currency {
    /// The currency of this name in the country that the folded `word` refers to.
    pub fn of_nation(&self, word: &str) -> Option<&Unit> {
        let selects = |pattern: &str| pattern.strip_suffix('*').map_or(pattern == word, |stem| word.starts_with(stem));
        self.variants.iter().find(|(pattern, _)| selects(pattern)).map(|(_, unit)| unit)
    }
}

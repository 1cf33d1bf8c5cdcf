//! What each word can mean, gathered from the tables so that a word costs one look-up.

mod currency;
mod load;
mod unit;

use std::sync::OnceLock;

pub(crate) use currency::{Currency, currency_by_code};
use rustc_hash::FxHashMap;
pub(crate) use unit::{Dimension, Unit, unit_by_symbol};

use crate::text::{Shape, Token};
use crate::{Bound, Language, Span, Trend};

macro_rules! tags {
    ($($(#[$doc:meta])* $tag:ident,)*) => {
        /// A part that a single word can play. The tables spell it as here.
        #[derive(Debug, Clone, Copy)]
        pub(crate) enum Tag { $($(#[$doc])* $tag,)* }

        impl Tag {
            fn named(name: &str) -> Option<Self> {
                match name { $(stringify!($tag) => Some(Self::$tag),)* _ => None }
            }
        }
    };
}

tags! {
    Function,
    /// A function word that needs something after it, so no sentence ends in it.
    Binds,
    Negation,
    /// After a negation, takes it back: "not only".
    Only,
    Conjunction,
    /// An ordinary word that often opens a sentence.
    Common,
    Abbreviation,
    Honorific,
    NumberSign,
    /// May stand in lower case inside a name.
    Particle,
    Statute,
    /// A number after it is a version.
    Versioned,
    /// The indefinite article, which counts as one before a unit.
    Article,
    /// A word after which "one", "second" or "half" is no figure.
    Determiner,
    And,
    Of,
    To,
    From,
    Between,
    Per,
    Minus,
    Point,
    OrdinalSuffix,
    /// A number after it is probably a year.
    YearCue,
    /// A month name that is also an ordinary word or a first name.
    DoubtfulMonth,
    Century,
    Quarter,
    /// The first word of a country or nationality that takes several.
OpensNation,
    /// May stand between a number and its unit: "three more days".
Intensifier,
    MoneyCue,
    WeightCue,
    /// Gives a trend only directly beside the figure: "up 5%", "5 more".
    Adjacent,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Numeral {
    /// Adds to the number so far: seven, forty, quinientos.
    Cardinal(u64),
    /// Multiplies it: dozen, hundred, million.
    Multiplier(u64),
    /// A rank, or the denominator of a fraction: third.
    Ordinal(u64),
    /// Only ever a denominator: half, thirds.
    Part(u64),
    /// A whole fraction in one word: dreiviertel.
    Fraction(u64, u64),
}

#[derive(Debug)]
pub(crate) enum Meaning {
    Unit(&'static Unit),
    Currency(&'static Currency),
    /// A hundredth of a currency, and the currency meant when it stands alone.
    Cent(&'static Unit),
    Square,
    Cubic,
    Hedge,
    Bound(Bound),
    /// A bound written after the figure: "or more".
    TrailingBound(Bound),
    OutOf,
    /// Negates what follows: "rather than".
    Contrast,
    /// The sign of the years in an era.
    Era(i32),
    /// The hours to add on a twelve-hour clock, or none for "o'clock".
    Clock(Option<u32>),
    /// An hour with a name of its own.
    Hour(u32),
    Holiday(Holiday),
    Place(&'static str),
    Law(&'static str),
    /// A numbered part of a law: "Article".
    Provision(&'static str),
    Name(&'static str),
}

/// How a named day is found in a given year.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Holiday {
    Fixed {
        month: i8,
        day: i8,
    },
    /// Counted from the `nth` such weekday of the month, or the last if -1.
    Weekday {
        month: i8,
        nth: i8,
        weekday: i8,
        days_after: i32,
    },
    Easter {
        days_after: i32,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Casing {
    Exact(&'static str),
    Upper,
    Capitalised,
    Any,
}

impl Casing {
    pub fn accepts(self, first: &Token, written: &str) -> bool {
        match self {
            Self::Exact(spelling) => written == spelling,
            Self::Upper => matches!(first.shape, Shape::Upper | Shape::Mixed),
            Self::Capitalised => first.is_capitalised(),
            Self::Any => true,
        }
    }
}

/// One or more tokens with a meaning, filed under the first.
#[derive(Debug)]
pub(crate) struct Phrase {
    pub rest: Vec<Box<str>>,
    pub casing: Casing,
    pub meaning: Meaning,
}

#[derive(Debug)]
pub(crate) struct Entry {
    tags: u64,
    /// A figure can start with this token.
    pub opens_figure: bool,
    pub numeral: Option<Numeral>,
    pub month: Option<u8>,
    pub trend: Option<Trend>,
    /// The base form of an irregular word.
    pub lemma: Option<&'static str>,
    /// Longest first.
    pub phrases: Vec<Phrase>,
}

pub(crate) static UNLISTED: Entry = Entry::new();

impl Entry {
    const fn new() -> Self {
        Self { tags: 0, opens_figure: false, numeral: None, month: None, trend: None, lemma: None, phrases: Vec::new() }
    }

    pub fn is_unlisted(&self) -> bool {
        std::ptr::eq(self, &UNLISTED)
    }

    pub fn has(&self, tag: Tag) -> bool {
        self.tags >> tag as u8 & 1 == 1
    }
}

#[derive(Default)]
pub(crate) struct Lexicon {
    entries: Vec<Entry>,
    /// Nearly every word fits in an integer, which hashes and compares much faster than a string.
    short: FxHashMap<u128, usize>,
    long: FxHashMap<Box<str>, usize>,
}

impl Lexicon {
    pub fn of(language: Language) -> &'static Self {
        static LEXICONS: [OnceLock<Lexicon>; 4] = [const { OnceLock::new() }; 4];
        LEXICONS[language as usize].get_or_init(|| Self::load(language))
    }

    pub fn entry(&self, folded: &str) -> &Entry {
        self.entry_in(folded, 0..folded.len())
    }

    /// The entry of the word at `span` of a folded text.
    #[inline]
    pub fn entry_in(&self, folded: &str, span: Span) -> &Entry {
        let index = match packed(folded, span.clone()) {
            Some(word) => self.short.get(&word),
            None => self.long.get(&folded[span]),
        };
        index.map_or(&UNLISTED, |&index| &self.entries[index])
    }
}

/// The lines of a table, without comments.
fn rows(table: &'static str) -> impl Iterator<Item = &'static str> {
    table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// The bytes at `span` as one integer, if there are fewer than sixteen.
fn packed(text: &str, span: Span) -> Option<u128> {
    (span.len() < 16).then_some(())?;
    let rest = &text.as_bytes()[span.start..];
    let window = rest.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; 16];
        padded[..rest.len()].copy_from_slice(rest);
        padded
    });
    Some(u128::from_le_bytes(window) & ((1 << (8 * span.len())) - 1))
}

//! Text in, typed and exactly normalised claims with spans out.
//!
//! ```
//! use nexus_claims::{Comparison, Language, read};
//!
//! let short = read("The fine was $35M.", Language::English);
//! let long = read("They paid thirty five million dollars.", Language::English);
//! assert_eq!(short.claims[0].canonical(), "35000000");
//! assert_eq!(short.claims[0].compare(&long.claims[0]), Comparison::Equal);
//! ```

mod binding;
mod claim;
mod language;
mod lexicon;
mod parse;
mod qualifier;
mod text;
mod value;
mod words;

pub use claim::{Claim, Kind, Trend};
pub use language::{Language, detect_language};
pub use qualifier::Qualifiers;
pub use rust_decimal::Decimal;
pub use value::{Amount, Bound, ClaimKey, Comparison, Date, Name, Time, Value};
pub use words::{Key, Word, WordClass};

/// UTF-8 byte offsets into the text that was read.
pub type Span = std::ops::Range<usize>;

/// Everything found in one text, each list in text order.
#[derive(Debug, Clone, Default)]
pub struct Reading {
    /// The words, without punctuation, list markers and citation marks.
    pub words: Vec<Word>,
    /// The sentences. A bullet, a heading and a table row each count as one.
    pub sentences: Vec<Span>,
    /// The claims. Their spans never overlap.
    pub claims: Vec<Claim>,
}

/// Reads `text` in time linear in its length.
pub fn read(text: &str, language: Language) -> Reading {
    let tokens = text::tokenize(text, language);
    let sentences = text::sentences(&tokens, language);
    let known_names = parse::KnownNames::new(&sentences);
    let mut writer = words::Writer::new(tokens.list.len());
    let mut binder = binding::Binder::default();
    let mut found = Vec::new();
    for sentence in &sentences {
        parse::find_claims(sentence, &known_names, &mut found);
        let layout = writer.write(sentence, found.drain(..));
        binder.bind(text, &mut writer.reading, &writer.trends, &layout);
    }
    writer.reading
}

//! The supported languages, and telling them apart.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// A language whose numbers, dates and units can be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Language {
    /// `en`
    English,
    /// `de`
    German,
    /// `fr`
    French,
    /// `es`
    Spanish,
}

impl Language {
    /// Every supported language.
    pub const ALL: [Self; 4] = [Self::English, Self::German, Self::French, Self::Spanish];

    /// The language of a BCP 47 or POSIX tag such as `de-AT` or `fr_CA`.
    pub fn from_tag(tag: &str) -> Option<Self> {
        let primary = tag.trim().split(['-', '_']).next()?;
        Self::ALL.into_iter().find(|language| language.tag().eq_ignore_ascii_case(primary))
    }

    /// The ISO 639-1 code.
    pub fn tag(self) -> &'static str {
        ["en", "de", "fr", "es"][self as usize]
    }
}

/// Frequent words, in the order of [`Language::ALL`]. Particles of names (de, la, von) are left out.
const TELLING_WORDS: [&str; 4] = [
    "the of and is are were to that it for with he she they this has have had be by from at not which what who how \
     his her its their you there does did can would many much each than been about or on",
    "der das und ist sind nicht ein eine einen einem einer mit für auf dem zu zum zur im sich auch wird wurde werden \
     bei nach aus ich sie wir wie oder über etwa beträgt kostet gibt sein haben welche wer wann nur noch prozent",
    "le les et est sont une du dans pour qui pas sur au aux avec ce cette il elle ils nous vous je été était ont \
     mais où à quel quelle combien environ ne sa ses leur être coûte que un en",
    "el los las y es una por para con su sus está están fue fueron más pero como qué cuál cuánto cuántos cuándo \
     tiene muy este esta lo ella unos entre año años millones cuesta que un en",
];

/// Each telling word with a bit for each language that has it.
static TELLING: LazyLock<FxHashMap<&'static str, u8>> = LazyLock::new(|| {
    let mut languages = FxHashMap::default();
    for (index, words) in TELLING_WORDS.iter().enumerate() {
        for word in words.split_whitespace() {
            *languages.entry(word).or_default() |= 1 << index;
        }
    }
    languages
});

const SAMPLE_WORDS: usize = 200;
const DECISIVE_LEAD: usize = 5;

/// Guesses the language from the first 200 words; `None` when they give no clear sign of a supported one.
pub fn detect_language(text: &str) -> Option<Language> {
    let mut votes = [0_usize; 4];
    let mut seen = 0;
    let mut lower = String::new();
    for word in text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).take(SAMPLE_WORDS) {
        seen += 1;
        // Inside a text a capital marks a name ("Los Angeles"), which says nothing about the language around it.
        let word = if seen == 1 {
            lower.extend(word.chars().flat_map(char::to_lowercase));
            &lower
        } else {
            word
        };
        let languages = TELLING.get(word).copied().unwrap_or_else(|| by_letters(word));
        let weight = if seen == 1 && !text.trim_start().starts_with(word) { 1 } else { 2 };
        for (index, count) in votes.iter_mut().enumerate() {
            *count += weight * usize::from(languages >> index & 1);
        }
        if votes[0] >= 2 * DECISIVE_LEAD + votes[1] + votes[2] + votes[3] {
            return Some(Language::English);
        }
    }
    let (best, &most) = votes.iter().enumerate().max_by_key(|(_, count)| **count)?;
    let unrivalled = votes.iter().filter(|&&count| count == most).count() == 1;
    let enough = if best == 0 { 1 } else { 2 };
    // A related language shares a few words by chance, but not one word in twelve.
    (unrivalled && most >= enough && most * 6 >= seen).then_some(Language::ALL[best])
}

fn by_letters(word: &str) -> u8 {
    if word.is_ascii() || word.starts_with(char::is_uppercase) {
        return 0;
    }
    let language = word.chars().find_map(|letter| match letter {
        'ß' | 'ä' => Some(Language::German),
        'œ' | 'è' | 'û' => Some(Language::French),
        'ñ' => Some(Language::Spanish),
        _ => None,
    });
    language.map_or(0, |language| 1 << language as u8)
}

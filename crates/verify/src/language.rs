//! Which language a text is in. A model, and any rule that must see a negation, is trusted only in one that it knows.

use nexus_claims::{Language, detect_language};
use whatlang::{Lang, Script};

use crate::Answer;

const SAMPLE_BYTES: usize = 2000;
/// Fewer words than this are too few for letter statistics.
const TELLING_WORDS: usize = 3;

/// The language of those texts of the case that give no sign of their own.
pub(crate) fn of_case(query: &str, answers: &[&Answer]) -> Language {
    let mut texts = [query].into_iter().chain(answers.iter().map(|answer| &*answer.text));
    texts.find_map(detect_language).unwrap_or(Language::English)
}

/// Whether `text`, which was read as `language`, shows signs of being in some other one.
pub(crate) fn looks_foreign(text: &str, language: Language) -> bool {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    if !sample.is_ascii() && whatlang::detect_script(sample).is_some_and(|script| script != Script::Latin) {
        return true;
    }
    // Names are the same in every language, so only words in lower case are asked.
    // Nor are the keys and values of JSON, which stand one or two to a line.
    let lines = sample
        .lines()
        .map(|line| line.split_whitespace().filter(|word| word.starts_with(char::is_lowercase)).collect::<Vec<_>>());
    let words: Vec<_> = lines.filter(|words| words.len() >= TELLING_WORDS).flatten().collect();
    if words.is_empty() {
        return false;
    }
    let (words, expected) = (words.join(" "), [Lang::Eng, Lang::Deu, Lang::Fra, Lang::Spa][language as usize]);
    let Some(likeliest) = whatlang::detect_lang(&words).filter(|&found| found != expected) else { return false };
    let duel = whatlang::Detector::with_allowlist(vec![expected, likeliest]).detect(&words);
    let needed = if detect_language(sample) == Some(language) { 1.0 } else { 0.5 };
    duel.is_some_and(|duel| duel.lang() != expected && duel.confidence() >= needed)
}

//! Which language a text is in. A model, and any rule that must see a negation, is trusted only in one that it knows.

use nexus_claims::{Language, detect_language};
use whatlang::{Detector, Lang, Script};

use super::text::Text;
use crate::Answer;

const SAMPLE_BYTES: usize = 2000;
/// Fewer words than this are too few for letter statistics.
const TELLING_WORDS: usize = 3;

/// The language, for the rules, of those texts of the case that give no sign of their own.
pub(crate) fn usual(query: &str, answers: &[&Answer]) -> Language {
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
    let duel = Detector::with_allowlist(vec![expected, likeliest]).detect(&words);
    let needed = if detect_language(sample) == Some(language) { 1.0 } else { 0.5 };
    duel.is_some_and(|duel| duel.lang() != expected && duel.confidence() >= needed)
}

/// The ISO 639-1 code of the language that a model must cover to read all of `texts`.
pub(crate) fn code<'a>(texts: impl Iterator<Item = &'a Text>) -> &'static str {
    let mut foreign = String::new();
    let mut known = None;
    let mut english_bytes = 0;
    for text in texts {
        let sample = &text.raw[..text.raw.floor_char_boundary(SAMPLE_BYTES)];
        match text.certain_language() {
            Some(Language::English) => english_bytes += sample.len(),
            language => {
                known = known.or(language);
                foreign.extend([sample, "\n"]);
            }
        }
    }
    let Some(guess) = whatlang::detect(&foreign) else { return "en" };
    // A few odd words among English ones are names or terms, and no reason to change the model.
    if !guess.is_reliable() && guess.script() == Script::Latin {
        if foreign.len() < english_bytes {
            return "en";
        } else if let Some(known) = known {
            return known.tag();
        }
    }
    match widely_spoken_rival(&foreign, &guess).unwrap_or(guess.lang()) {
        // These two are named by their varieties, which have no short code.
        Lang::Cmn => "zh",
        Lang::Pes => "fa",
        other => isolang::Language::from_639_3(other.code()).and_then(|found| found.to_639_1()).unwrap_or("und"),
    }
}

/// A few words do not tell Russian from Bulgarian. Where the letters fit about as well, the commoner language is meant.
fn widely_spoken_rival(text: &str, guess: &whatlang::Info) -> Option<Lang> {
    use Lang::{Ara, Deu, Fra, Hin, Ind, Ita, Nld, Pol, Por, Rus, Spa, Swe, Tur};
    if guess.is_reliable() {
        return None;
    }
    let widely_spoken = vec![Ara, Deu, Fra, Hin, Ind, Ita, Nld, Pol, Por, Rus, Spa, Swe, Tur];
    let rival = Detector::with_allowlist(widely_spoken).detect_lang(text)?;
    let duel = Detector::with_allowlist(vec![guess.lang(), rival]).detect(text)?;
    (!duel.is_reliable()).then_some(rival)
}

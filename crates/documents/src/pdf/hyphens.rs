//! Whether a hyphen at the end of a line belongs to its word, as in "non-refundable", or only breaks it.

use std::collections::HashSet;

use super::content::{Line, Page};

pub(super) struct Hyphens {
    /// In lower case, each word that stands whole on some line, and each pair that has a hyphen there.
    words: HashSet<String>,
    /// More of the words at the ends of lines are known without their hyphen than with it.
    is_hyphenated: bool,
}

fn is_no_letter(letter: char) -> bool {
    !letter.is_alphabetic()
}

/// The letters on both sides of a hyphen that ends `first`.
fn halves<'a>(first: &'a str, second: &'a str) -> Option<(&'a str, &'a str)> {
    let start = first.strip_suffix('-')?.rsplit(is_no_letter).next()?;
    let end = second.split(is_no_letter).next()?;
    (!start.is_empty() && !end.is_empty()).then_some((start, end))
}

impl Hyphens {
    pub fn of(pages: &[Page]) -> Self {
        let lines: Vec<&Line> = pages.iter().flat_map(|page| &page.lines).collect();
        let breaks: Vec<_> = lines.windows(2).filter_map(|pair| halves(&pair[0].text, &pair[1].text)).collect();
        let mut hyphens = Self { words: HashSet::new(), is_hyphenated: false };
        if !lines.iter().any(|line| line.text.ends_with('-')) {
            return hyphens;
        }
        let mut is_after_break = false;
        for line in lines {
            let mut whole = line.text.as_str();
            if is_after_break {
                whole = whole.trim_start_matches(char::is_alphabetic);
            }
            is_after_break = whole.ends_with('-');
            if let Some(before) = whole.strip_suffix('-') {
                whole = before.trim_end_matches(char::is_alphabetic);
            }
            hyphens.add_words(&whole.to_lowercase());
        }
        let count = |joint: &str| breaks.iter().filter(|(start, end)| hyphens.has(&[start, joint, end])).count();
        hyphens.is_hyphenated = count("") > count("-");
        hyphens
    }

    fn add_words(&mut self, text: &str) {
        for compound in text.split(|letter| is_no_letter(letter) && letter != '-') {
            let parts: Vec<&str> = compound.split('-').collect();
            self.words.extend(parts.windows(2).map(|pair| pair.join("-")));
            self.words.extend(parts.into_iter().map(str::to_owned));
        }
    }

    fn has(&self, parts: &[&str]) -> bool {
        self.words.contains(&parts.concat().to_lowercase())
    }

    /// Whether `first` ends in a hyphen that only breaks the word with which `second` goes on.
    pub fn breaks_word(&self, first: &str, second: &str) -> bool {
        let Some((start, end)) = halves(first, second) else { return false };
        if self.has(&[start, end]) {
            return true;
        }
        let is_compound = self.has(&[start, "-", end]) || self.has(&[start]) && self.has(&[end]);
        self.is_hyphenated && !is_compound && end.starts_with(char::is_lowercase)
    }
}

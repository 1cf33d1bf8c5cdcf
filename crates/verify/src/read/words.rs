//! Lists of words and patterns of phrases, and the words with which a text speaks of itself.

use std::sync::OnceLock;

use nexus_claims::Span;
use regex::Regex;
use rustc_hash::FxHashSet;

/// Words in lower case and without apostrophes, separated by white space.
pub(crate) struct WordList {
    words: &'static str,
    set: OnceLock<FxHashSet<&'static str>>,
}

impl WordList {
    pub const fn new(words: &'static str) -> Self {
        Self { words, set: OnceLock::new() }
    }

    pub fn has(&self, spelling: &str) -> bool {
        self.set.get_or_init(|| self.words.split_whitespace().collect()).contains(spelling)
    }
}

/// A regular expression that is compiled when it is first used.
pub(crate) struct Pattern {
    source: &'static str,
    regex: OnceLock<Regex>,
}

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self { source, regex: OnceLock::new() }
    }
}

impl std::ops::Deref for Pattern {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        self.regex.get_or_init(|| Regex::new(self.source).expect("the pattern is a constant"))
    }
}

/// Replaces a part of `text` with spaces, so that every other word keeps its offset and its line.
pub(crate) fn blank(text: &mut String, span: Span) {
    let spaces: String = text[span.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
    text.replace_range(span, &spaces);
}

/// Words that arrange a text or point at it, and say nothing of the world.
pub(crate) static DISCOURSE: WordList = WordList::new(
    "about above according additional additionally advantages alternatively analysis answer answers article aspects \
     available background based below benefits bottom breakdown brief briefly bullet calculation calculations \
     characters comparison concise conclusion consider considerations content context data description detail \
     detailed details difference differences disadvantages document documents example examples explanation fact \
     factors facts features few field final finally findings first follow following follows found further \
     furthermore getting given guide guidelines highlights important include included includes including \
     info information instructions introduction item items keep key know less line list listed main mentioned method \
     methods mind more moreover name need news next note notes objective option options outline overall overview \
     passage passages point points policy possible process pros cons provided question quick reason reasoning \
     reasons recap recommendation recommendations relevant requirements response result results second section \
     sentence sentences several short solution source sources specific specifically started step steps \
     structured summarize summarise summarized summarised summary take takeaway takeaways terms text things third \
     thoughts tips tldr types value various way ways word words",
);

/// The verbs that make a phrase a sentence.
pub(crate) static AUXILIARIES: WordList = WordList::new(
    "is are was were do does did can could will would should may might must has have had ist sind est sont es son",
);

/// What makes a participle passive.
pub(crate) static PASSIVE: WordList = WordList::new("is are was were be been being");

/// `sentence` as it is written after "that".
pub(crate) fn as_clause(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

/// Whether a verb is spelled the same in "she paid" and "she was paid".
pub(crate) fn is_past_and_participle(spelling: &str) -> bool {
    static IRREGULAR: WordList =
        WordList::new("paid sent sold told taught bought brought lent left fed hit hurt caught found held led shot");
    spelling.ends_with("ed") || IRREGULAR.has(spelling)
}

//! A write that an actor proposes, worked out against the file.

use std::ops::Range;

use nexus_surface::Language;

use crate::code::{Memory, View};
use crate::lines;
use crate::text::Text;

/// A write to one file.
#[derive(Clone, Debug, Hash)]
pub struct Change {
    /// The path from the top of the worktree.
    pub path: String,
    /// What happens to it.
    pub edit: Edit,
}

/// What a write does to its file.
#[derive(Clone, Debug, Hash)]
pub enum Edit {
    /// It gets this text. A deleted file gets none.
    Whole(String),
    /// Pieces of it are replaced, in turn.
    Replace(Vec<Replacement>),
    /// That will only show on the disk.
    Unknown,
}

/// One piece of text for another.
#[derive(Clone, Debug, Default, Hash)]
pub struct Replacement {
    /// The piece that goes. If it is empty, the new one is added at the end.
    pub old: String,
    /// The piece that comes.
    pub new: String,
    /// Every occurrence goes, not just the first.
    pub is_everywhere: bool,
    /// The search starts at this text.
    pub after: Option<String>,
}

/// The text with each replacement made, and the lines that these quote. `None` if one does not fit.
pub(crate) fn replaced(text: &str, replacements: &[Replacement]) -> Option<(Text, Vec<Range<usize>>)> {
    let (mut result, mut quoted) = (text.to_owned(), Vec::new());
    for Replacement { old, new, is_everywhere, after } in replacements {
        let (old, new) = (&*Text::new(old), &*Text::new(new));
        let position = |text: &str| {
            let from = after.as_ref().and_then(|anchor| text.find(anchor)).unwrap_or(0);
            if old.is_empty() { Some(text.len()) } else { text[from..].find(old).map(|at| from + at) }
        };
        if let Some(at) = position(text) {
            let first = text[..at].matches('\n').count();
            quoted.push(first..first + old.lines().count().max(1));
        }
        match position(&result)? {
            _ if *is_everywhere && !old.is_empty() => result = result.replace(old, new),
            at => result.replace_range(at..at + old.len(), new),
        }
    }
    Some((Text::new(&result), quoted))
}

pub(crate) struct Write {
    pub path: String,
    /// The file as it is, and as it will be if that is known.
    pub before: Text,
    pub after: Option<Text>,
    /// The file as the actor believes it to be, and as it expects it to be afterwards.
    pub believed: Text,
    pub expected: Text,
    /// It does not quote what it replaces, and so may erase what its actor never saw.
    pub is_rewrite: bool,
    /// The lines of `before` that it aims at.
    pub lines: Range<usize>,
}

impl Write {
    pub fn new(Change { path, edit }: &Change, memory: &Memory) -> Self {
        let (before, believed) = (memory.disk().text(path), memory.text(path));
        let unknown = Self {
            path: path.clone(),
            before: before.clone(),
            after: None,
            expected: believed.clone(),
            believed,
            is_rewrite: false,
            lines: 0..usize::MAX,
        };
        match edit {
            Edit::Whole(text) => {
                let after = Text::new(text.trim_start_matches('\u{feff}'));
                Self { expected: after.clone(), after: Some(after), is_rewrite: true, ..unknown }
            }
            Edit::Replace(replacements) => match replaced(&before, replacements) {
                Some((after, quoted)) => {
                    let believed = quoted
                        .iter()
                        .fold(unknown.believed.clone(), |believed, read| lines::learn(&believed, &before, read));
                    let lines = quoted
                        .into_iter()
                        .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
                        .unwrap_or(0..usize::MAX);
                    Self {
                        expected: lines::merge(&before, &after, &believed),
                        believed,
                        after: Some(after),
                        lines,
                        ..unknown
                    }
                }
                // The tool may be more lenient, or fail. Either way the new text shows what its author relies on.
                None => {
                    let appended = || {
                        Text::new(
                            &replacements
                                .iter()
                                .fold(unknown.believed.to_string(), |text, each| text + "\n" + &each.new),
                        )
                    };
                    Self {
                        expected: replaced(&unknown.believed, replacements).map_or_else(appended, |(text, _)| text),
                        ..unknown
                    }
                }
            },
            Edit::Unknown => unknown,
        }
    }

    /// A write that is on the disk already.
    pub fn done(path: &str, before: Text, after: Text, memory: &Memory) -> Self {
        let believed = memory.belief(path).map_or_else(|| before.clone(), |_| memory.text(path));
        let expected = lines::merge(&before, &after, &believed);
        Self {
            path: path.to_owned(),
            before,
            after: Some(after),
            believed,
            expected,
            is_rewrite: true,
            lines: 0..usize::MAX,
        }
    }

    pub fn is_source(&self) -> bool {
        Language::of(&self.path).is_some()
    }
}

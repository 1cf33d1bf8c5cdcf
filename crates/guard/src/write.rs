//! A write that an actor proposes, worked out against the file.

use std::ops::Range;

use nexus_surface::Language;
use nexus_surface::index::{Span, Visibility};
use serde::{Deserialize, Serialize};

use crate::check::breaks::Uses;
use crate::code::View;
use crate::lines::{self, Hunk};
use crate::resolve::File;
use crate::state::Pins;
use crate::text::Text;

/// The most new names of one write that are looked for in others' work.
const MOST_ADDED_NAMES: usize = 64;

/// A write to one file.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Change {
    /// The path from the top of the worktree.
    pub path: String,
    /// What happens to it.
    pub edit: Edit,
}

/// What a write does to its file.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub enum Edit {
    /// It gets this text. A deleted file gets none.
    Whole(String),
    /// Pieces of it are replaced, in turn.
    Replace(Vec<Replacement>),
    /// That will only show on the disk.
    Unknown,
}

/// One piece of text for another.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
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
        if let Some(at) = position(text).filter(|_| !old.is_empty()) {
            let first = nexus_surface::line_of(text, at as u32);
            quoted.push(first..first + old.lines().count());
        }
        match position(&result)? {
            _ if *is_everywhere && !old.is_empty() => result = result.replace(old, new),
            at => result.replace_range(at..at + old.len(), new),
        }
    }
    Some((Text::new(&result), quoted))
}

/// The texts of a write.
struct Texts {
    before: Text,
    after: Option<Text>,
    believed: Text,
    expected: Text,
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
    /// From `before` to `after` or, if that is unknown, from `believed` to `expected`.
    hunks: Vec<Hunk>,
    /// The uses in its new lines, and whether the file will parse.
    pub uses: Option<Uses>,
    pub parses: bool,
}

impl Write {
    pub fn new(Change { path, edit }: &Change, pins: &Pins) -> Self {
        let (before, believed) = (pins.disk().text(path), pins.text(path));
        let mut texts = Texts { before, after: None, expected: believed.clone(), believed };
        match edit {
            Edit::Whole(text) => {
                texts.expected = Text::new(text.trim_start_matches('\u{feff}'));
                texts.after = Some(texts.expected.clone());
            }
            Edit::Replace(replacements) => texts.replace(replacements),
            Edit::Unknown => {}
        }
        Self::of(path, texts, matches!(edit, Edit::Whole(_)), pins)
    }

    /// A write that is on the disk already.
    pub fn done(path: &str, before: Text, after: Text, is_rewrite: bool, pins: &Pins) -> Self {
        let believed = if pins.belief(path).is_some() { pins.text(path) } else { before.clone() };
        let expected = lines::merge(&before, &after, &believed);
        Self::of(path, Texts { before, after: Some(after), believed, expected }, is_rewrite, pins)
    }

    fn of(path: &str, Texts { before, after, believed, expected }: Texts, is_rewrite: bool, pins: &Pins) -> Self {
        let path = path.to_owned();
        let mut write =
            Self { path, before, after, believed, expected, is_rewrite, hunks: Vec::new(), uses: None, parses: false };
        let (old, new) = (write.old_text().clone(), write.new_text().clone());
        write.hunks = lines::changed_spans(&old, &new);
        if write.is_source() && old != new {
            let parts: Vec<_> = write.hunks.iter().map(|(_, added)| lines::span(added)).collect();
            write.uses = Uses::new(&write.path, &new, &parts);
            write.parses = write.uses.is_some();
            if !write.parses
                && let Ok(index) = pins.disk().snapshot.outline(&write.path, &old)
            {
                write.uses = File::new(&write.path, old, index).map(|earlier| Uses::of_words(earlier, &new, &parts));
            }
        }
        write
    }

    fn old_text(&self) -> &Text {
        if self.after.is_some() { &self.before } else { &self.believed }
    }

    fn new_text(&self) -> &Text {
        self.after.as_ref().unwrap_or(&self.expected)
    }

    pub fn is_source(&self) -> bool {
        Language::of(&self.path).is_some()
    }

    pub fn new_lines(&self) -> Vec<&str> {
        self.hunks.iter().flat_map(|(_, added)| self.new_text()[added.clone()].lines()).collect()
    }

    /// The bytes that it replaces, without what its lines keep at their ends.
    pub fn old_spans(&self) -> Vec<Span> {
        let narrowed = |(old, new): &Hunk| {
            let (gone, added) = (self.old_text()[old.clone()].as_bytes(), self.new_text()[new.clone()].as_bytes());
            let (start, end) = lines::common_ends(gone, added);
            lines::span(&(old.start + start..old.end - end))
        };
        self.hunks.iter().map(narrowed).collect()
    }

    /// Where it first changes the file.
    pub fn place(&self) -> usize {
        self.hunks.first().map_or(0, |(old, _)| old.start)
    }

    /// The top-level names that it adds for other files to use.
    pub fn added_names(&self, pins: &Pins) -> Vec<String> {
        let Some(uses) = self.uses.as_ref().filter(|_| self.parses) else { return Vec::new() };
        let mut declared: Vec<_> = uses.file.index.members().iter().collect();
        declared.retain(|member| {
            let next = self.hunks.partition_point(|(_, added)| added.end <= member.span.start as usize);
            let starts_in_new_line =
                self.hunks.get(next).is_some_and(|(_, added)| added.start <= member.span.start as usize);
            starts_in_new_line && !member.is_import && member.visibility != Visibility::Inside
        });
        // Most new names are nowhere in the old text, which spares parsing that.
        let was_declared = |name: &str| {
            self.old_text().contains(name.rsplit('.').next().unwrap_or(name))
                && pins
                    .disk()
                    .snapshot
                    .outline(&self.path, self.old_text())
                    .is_ok_and(|old| !old.named(name).is_empty())
        };
        let names = declared.into_iter().take(MOST_ADDED_NAMES).map(|member| member.name.clone());
        names.filter(|name| !was_declared(name)).collect()
    }
}

impl Texts {
    fn replace(&mut self, replacements: &[Replacement]) {
        if let Some((after, quoted)) = replaced(&self.before, replacements) {
            for read in &quoted {
                self.believed = lines::learn(&self.believed, &self.before, read);
            }
            self.expected = lines::merge(&self.before, &after, &self.believed);
            self.after = Some(after);
        } else if let Some((expected, _)) = replaced(&self.believed, replacements) {
            self.expected = expected;
        } else {
            // The tool may be more lenient, or fail. Either way the new text shows what its author relies on.
            let pieces = replacements.iter().map(|each| each.new.as_str());
            self.expected = Text::new(&[&*self.believed].into_iter().chain(pieces).collect::<Vec<_>>().join("\n"));
        }
    }
}

//! A call that the guard has stopped. It is kept so that it can be checked again, and shown to whoever rules on it.

use nexus_surface::Hash;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::state::{Snapshot, Updates};
use crate::text::Text;
use crate::write::Write;
use crate::{Change, Discard, Edit, lines};

/// How many unchanged lines a diff shows on each side of a change.
const CONTEXT_LINES: usize = 2;
const DIFF_BYTES: usize = 64 << 10;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct StoppedCall {
    pub changes: Vec<Change>,
    pub discards: Vec<Discard>,
    /// What its blocks are counted under.
    pub place: Hash,
}

impl StoppedCall {
    /// Stores it among the texts, without what it writes to files of which the guard keeps no copy.
    pub fn keep(mut self, follows: impl Fn(&str) -> bool, updates: &mut Updates) -> Option<Hash> {
        for change in self.changes.iter_mut().filter(|change| !follows(&change.path)) {
            change.edit = Edit::Unknown;
        }
        let text = Text::stored(&serde_json::to_string(&self).ok()?);
        updates.keep_text(&text);
        Some(text.hash)
    }

    /// `None` if it is lost.
    pub fn load(snapshot: &Snapshot, hash: Hash) -> Option<Self> {
        serde_json::from_str(&snapshot.text(hash)?).ok()
    }
}

/// A write that waits for a person.
#[derive(Clone, Debug, Hash, Serialize, Deserialize, JsonSchema)]
pub struct ProposedWrite {
    /// The file.
    pub path: String,
    /// Lines that start with `+`, `-` or a space, under `@@ line N`. There is none if only running the call would show
    /// its text, or if the guard keeps no copy of this file.
    pub diff: Option<String>,
    /// The diff is longer than this.
    pub is_cut: bool,
}

impl ProposedWrite {
    pub(crate) fn of(write: &Write) -> Self {
        let mut diff = write.after.as_ref().map(|after| diff(&write.before, after));
        let is_cut = diff.as_ref().is_some_and(|diff| diff.len() > DIFF_BYTES);
        if let Some(diff) = &mut diff {
            diff.truncate(diff.floor_char_boundary(DIFF_BYTES));
        }
        Self { path: write.path.clone(), diff, is_cut }
    }
}

fn diff(before: &str, after: &str) -> String {
    let (old, new) = (lines::split(before), lines::split(after));
    let hunks = lines::diff(&old, &new);
    let mut shown = Vec::new();
    // The old lines before this one have been shown, or passed over.
    let mut done = 0;
    for (at, (removed, added)) in hunks.iter().enumerate() {
        let start = removed.start.saturating_sub(CONTEXT_LINES).max(done);
        let next_change = hunks.get(at + 1).map_or(old.len(), |(next, _)| next.start);
        let end = next_change.min(removed.end + CONTEXT_LINES);
        if at == 0 || start > done {
            shown.push(format!("@@ line {}", start + 1));
        }
        let parts = [
            (' ', &old[start..removed.start]),
            ('-', &old[removed.clone()]),
            ('+', &new[added.clone()]),
            (' ', &old[removed.end..end]),
        ];
        for (sign, lines) in parts {
            shown.extend(lines.iter().map(|line| format!("{sign}{line}")));
        }
        done = end;
    }
    shown.join("\n")
}

#[cfg(test)]
mod tests {
    use super::diff;

    #[test]
    fn a_diff_shows_each_line_once_and_skips_what_is_far() {
        let lines = |words: &str| words.replace(' ', "\n");
        assert_eq!(diff("", "a\nb\n"), "@@ line 1\n+a\n+b");
        assert_eq!(diff("a\n", "a\n"), "");
        assert_eq!(
            diff(&lines("a b c d e f g h i"), &lines("A b C d e f g h I")),
            "@@ line 1\n-a\n+A\n b\n-c\n+C\n d\n e\n@@ line 7\n g\n h\n-i\n+I"
        );
    }
}

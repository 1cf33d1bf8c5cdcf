//! Whether a write would undo a change that its actor never saw.
//!
//! Texts are compared by token, so that a formatter's work is no change, and a comment or a line of prose is.

use std::collections::HashMap;
use std::ops::Range;

use nexus_surface::{Hash, Language};

use super::Check;
use super::blame::Blame;
use crate::lines::{self, Hunk};
use crate::text::Text;
use crate::write::Write;
use crate::{Code, Finding};

/// How many changes of a file are searched, and how many erased ones are shown.
const SEARCHED: usize = 2_000;
const SHOWN: usize = 3;

struct Tokens {
    hashes: Vec<Hash>,
    lines: Vec<usize>,
}

impl Tokens {
    fn of(text: &str, path: &str) -> Self {
        let is_code = Language::of(path).is_some();
        let has_indents = [".yml", ".yaml", "akefile", ".mk"].iter().any(|ending| path.ends_with(ending));
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let is_layout = |c: char| c.is_whitespace() || ",;'\"".contains(c) || is_code && "(){}\\|".contains(c);
        let mut tokens = Self { hashes: Vec::new(), lines: Vec::new() };
        for (line, text) in text.lines().enumerate() {
            if has_indents && !text.trim().is_empty() {
                // With the line's first word, so that another line of the same depth cannot stand in for it.
                let first = text.trim_start();
                tokens.hashes.push(Hash::of(&text[..text.len() - first.trim_start_matches(is_word).len()]));
                tokens.lines.push(line);
            }
            let pieces = text
                .split_inclusive(|c| !is_word(c))
                .flat_map(|piece| <[_; 2]>::from(piece.split_at(piece.trim_end_matches(|c| !is_word(c)).len())));
            for token in pieces.filter(|token| !token.is_empty() && !token.starts_with(is_layout)) {
                let is_number = token.starts_with(|c: char| c.is_ascii_digit());
                tokens.hashes.push(if is_number { Hash::of(token.to_ascii_lowercase()) } else { Hash::of(token) });
                tokens.lines.push(line);
            }
        }
        tokens
    }

    fn occurrences(&self, run: &[Hash]) -> usize {
        self.hashes.windows(run.len()).filter(|window| *window == run).count()
    }

    fn excerpt(&self, text: &str, range: &Range<usize>) -> String {
        let Some((first, last)) = self.lines[range.clone()].first().zip(self.lines[range.clone()].last()) else {
            return String::new();
        };
        lines::split(text)[*first..=*last].join("\n")
    }
}

/// The changes from `base` to `current` that `new` lacks, each as its lines before and after.
fn erased(texts: [&str; 3], path: &str) -> Vec<(String, String)> {
    let is_code = Language::of(path).is_some();
    let [base, current, new] = texts.map(|text| Tokens::of(text, path));
    let mut gain = HashMap::<Hash, i64>::new();
    for (tokens, step) in [(&base, -1), (&current, 1)] {
        tokens.hashes.iter().for_each(|token| *gain.entry(*token).or_default() += step);
    }
    let dropped = lines::diff(&current.hashes, &new.hashes);
    let is_erased = |(old, added): &Hunk| {
        // A formatter sorts imports, which gains and loses no token.
        let is_new = |run: &[Hash], sign: i64| !is_code || run.iter().any(|token| gain[token] * sign > 0);
        if added.is_empty() {
            let with_neighbour = |range: Range<usize>| {
                base.hashes.get(range).is_some_and(|run| new.occurrences(run) > current.occurrences(run))
            };
            is_new(&base.hashes[old.clone()], -1)
                && (with_neighbour(old.start.saturating_sub(1)..old.end) || with_neighbour(old.start..old.end + 1))
        } else {
            let run = &current.hashes[added.clone()];
            is_new(run, 1)
                && dropped.iter().any(|(gone, _)| lines::overlap(gone, added))
                && new.occurrences(run) < current.occurrences(run)
        }
    };
    let hunks = lines::diff(&base.hashes, &current.hashes).into_iter().take(SEARCHED).filter(is_erased).take(SHOWN);
    let mut shown: Vec<_> =
        hunks.map(|(old, added)| (base.excerpt(texts[0], &old), current.excerpt(texts[1], &added))).collect();
    shown.dedup_by(|a, b| a.1 == b.1);
    shown
}

impl Check<'_, '_> {
    pub(super) fn erasures(&self, write: &Write) -> Vec<Finding> {
        let Write { path, before, after: Some(after), is_rewrite: true, .. } = write else { return Vec::new() };
        // Of a file that it never read, an actor can at most know what is committed.
        let committed = || if before.is_empty() { before.clone() } else { self.desk.disk.committed("HEAD", path) };
        let base = self.memory.base(path).unwrap_or_else(committed);
        if base == *before || after == before || before.is_opaque() {
            return Vec::new();
        }
        let mut lost = erased([&base, before, after], path);
        if lost.is_empty() && write.is_source() {
            // Code that was only reordered or regrouped shows in its hashes.
            let changed = self.differing(path, &base, before);
            let unlike_base = self.differing(path, &base, after);
            let source = self.desk.disk.state.source(path, after);
            let is_reverted = |name: &String| {
                source.surface.as_ref().is_ok_and(|surface| surface.get(name).is_some())
                    && unlike_base.iter().all(|other| other.name != *name)
            };
            lost.extend(
                changed
                    .iter()
                    .find(|symbol| is_reverted(&symbol.name))
                    .map(|symbol| (String::new(), symbol.declaration().to_owned())),
            );
        }
        let finding = |(old, new): (String, String)| {
            let marker = if new.is_empty() { &old } else { &new };
            let blame = self.blame(path, None, &|text: &Text| text.contains(marker.as_str()).then(Hash::default));
            let message = format!("This write would erase a change to {path} that its author has not seen.");
            let finding = Finding::new(Code::WouldErase, path, None, message, (&old, &new))
                .by(&blame.to_string())
                .showing(&old, &new);
            (!matches!(blame, Blame::Own)).then_some(finding)
        };
        lost.into_iter().filter_map(finding).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::erased;

    #[test]
    fn a_lost_change_is_found_and_a_kept_one_is_not() {
        let base = "let a = 1;\nlet b = 2;\nrun(a, b);\n";
        for (current, keeping) in [
            ("let a = 1;\nlet b = 20;\nrun(a, b);\n", "let b = 20;\nlet a = 5;\nrun(a, b);\n"),
            ("// Why.\nlet a = 1;\nlet b = 2;\nrun(a, b);\n", "// Why.\nlet a = 5;\nlet b = 2;\nrun(a, b);\n"),
            ("let a = 1;\nlet b = 2;\n", "let a = 5;\nlet b = 2;\n"),
        ] {
            assert_eq!(erased([base, current, &base.replace('1', "5")], "a.ts").len(), 1, "{current}");
            assert_eq!(erased([base, current, keeping], "a.ts"), [], "{current}");
        }
    }

    #[test]
    fn indentation_counts_where_it_has_a_meaning() {
        let texts = ["a:\n  b: 1\n  c: 2\n", "a:\n  b: 1\nc: 2\n", "a:\n  b: 1\n  c: 2\nd: 3\n"];
        assert_eq!(["c.yml", "c.md"].map(|path| erased(texts, path).len()), [1, 0]);
    }

    #[test]
    fn a_formatter_changes_nothing() {
        let base = "use b;\nuse a;\nconst f = x => g('x',0XFF)\n";
        let formatted = "use a;\nuse b;\nconst f = (x) =>\n  g(\n    \"x\",\n    0xff,\n  );\n";
        assert_eq!(erased([base, formatted, &format!("{base}more()\n")], "a.ts"), []);
    }
}

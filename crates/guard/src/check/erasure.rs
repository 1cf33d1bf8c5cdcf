//! Whether a write would undo a change that its actor never saw.
//!
//! Three texts are compared by position: the one that the actor read, the one on the disk, and the one that it would write.
//! They are compared by token, so that a formatter's work is no change, and a comment or a line of prose is.

use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};

use nexus_surface::{Hash, Language};

use super::Check;
use super::blame::Blame;
use crate::code::{Definition, View};
use crate::lines::{self, Hunk};
use crate::text::Text;
use crate::write::Write;
use crate::{Code, Finding};

/// How many erased changes of a file are shown.
const SHOWN: usize = 3;
/// A line that starts with one of these means the same anywhere in its file.
const DECLARING: [&str; 7] = ["import", "from", "use", "using", "require", "export", "#"];

struct Tokens {
    hashes: Vec<Hash>,
    /// The line of each token.
    lines: Vec<usize>,
    /// For each line that has tokens, their hash and where they start. One more start marks the end.
    line_hashes: Vec<Hash>,
    starts: Vec<usize>,
}

impl Tokens {
    fn of(text: &str, path: &str) -> Self {
        let is_code = Language::of(path).is_some();
        let has_indents = [".yml", ".yaml", "akefile", ".mk"].iter().any(|ending| path.ends_with(ending));
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let is_layout = |c: char| c.is_whitespace() || ",;'\"".contains(c) || is_code && "(){}\\|".contains(c);
        let mut tokens = Self { hashes: Vec::new(), lines: Vec::new(), line_hashes: Vec::new(), starts: Vec::new() };
        for (number, line) in text.lines().enumerate() {
            let start = tokens.hashes.len();
            if has_indents && !line.trim().is_empty() {
                // With the line's first word, so that another line of the same depth cannot stand in for it.
                let after_first_word = line.trim_start().trim_start_matches(is_word);
                tokens.hashes.push(Hash::of(&line[..line.len() - after_first_word.len()]));
            }
            for piece in line.split_inclusive(|c| !is_word(c)) {
                let (word, mark) = piece.split_at(piece.trim_end_matches(|c| !is_word(c)).len());
                if word.starts_with(|c: char| c.is_ascii_digit()) {
                    tokens.hashes.push(Hash::of(word.to_ascii_lowercase()));
                } else if !word.is_empty() {
                    tokens.hashes.push(Hash::of(word));
                }
                if !mark.is_empty() && !mark.starts_with(is_layout) {
                    tokens.hashes.push(Hash::of(mark));
                }
            }
            tokens.lines.resize(tokens.hashes.len(), number);
            if tokens.hashes.len() > start {
                tokens.line_hashes.push(Hash::value(&tokens.hashes[start..]));
                tokens.starts.push(start);
            }
        }
        tokens.starts.push(tokens.hashes.len());
        tokens
    }

    fn of_lines(&self, lines: &Range<usize>) -> Range<usize> {
        self.starts[lines.start]..self.starts[lines.end]
    }

    /// What turns these tokens into `other`. Lines are matched first, which keeps a token from being taken for its like
    /// in another place.
    fn diff(&self, other: &Self) -> Vec<Hunk> {
        let mut hunks = Vec::new();
        for (old, new) in lines::diff(&self.line_hashes, &other.line_hashes) {
            let (old, new) = (self.of_lines(&old), other.of_lines(&new));
            for (gone, added) in lines::diff(&self.hashes[old.clone()], &other.hashes[new.clone()]) {
                hunks.push((
                    old.start + gone.start..old.start + gone.end,
                    new.start + added.start..new.start + added.end,
                ));
            }
        }
        hunks
    }

    /// The lines that have these tokens or, if there are none, the line before that place.
    fn lines_of(&self, tokens: &Range<usize>) -> Range<usize> {
        let line_of = |token: usize| self.starts.partition_point(|start| *start <= token).saturating_sub(1);
        let end = (line_of(tokens.end.saturating_sub(1)) + 1).min(self.line_hashes.len());
        line_of(tokens.start).min(end.saturating_sub(1))..end
    }

    fn lines_at(&self, tokens: &Range<usize>) -> &[Hash] {
        &self.line_hashes[self.lines_of(tokens)]
    }

    fn line_counts(&self) -> HashMap<Hash, usize> {
        let mut counts = HashMap::new();
        for line in &self.line_hashes {
            *counts.entry(*line).or_default() += 1;
        }
        counts
    }

    fn excerpt(&self, lines: &[&str], tokens: &Range<usize>) -> String {
        match &self.lines[tokens.clone()] {
            [] => String::new(),
            numbers => lines[numbers[0]..=numbers[numbers.len() - 1]].join("\n"),
        }
    }
}

/// The hunks, which are in order, whose old tokens lie in `range` or next to it.
fn touching<'h>(hunks: &'h [Hunk], range: &Range<usize>) -> &'h [Hunk] {
    let first = hunks.partition_point(|(old, _)| old.end < range.start);
    let count = hunks[first..].partition_point(|(old, _)| old.start <= range.end);
    &hunks[first..first + count]
}

fn has_in_order(tokens: &[Hash], wanted: &[Hash]) -> bool {
    let mut tokens = tokens.iter();
    wanted.iter().all(|token| tokens.any(|own| own == token))
}

/// The three texts, and how they differ.
struct Comparison {
    base: Tokens,
    current: Tokens,
    new: Tokens,
    /// From the base to the new text, and from the current text to the new.
    own: Vec<Hunk>,
    written: Vec<Hunk>,
    /// How often each line is in the base, the current text and the new.
    counts: [HashMap<Hash, usize>; 3],
}

impl Comparison {
    /// Whether the new text lacks this change from the base to the current text.
    fn erases(&self, (removed, added): &Hunk) -> bool {
        let written = touching(&self.written, added);
        let own = touching(&self.own, removed);
        // The write differs from the disk here, and is as the base was.
        let whole_lines = self.current.of_lines(&self.current.lines_of(added));
        let is_rewritten =
            !written.is_empty() || !added.is_empty() && !touching(&self.written, &whole_lines).is_empty();
        let is_as_before = is_rewritten && own.is_empty();
        if added.is_empty() {
            let gone = &self.base.hashes[removed.clone()];
            let comes_back =
                written.iter().any(|(_, new)| self.new.hashes[new.clone()].iter().any(|it| gone.contains(it)));
            let is_removed_too = removed.clone().all(|token| own.iter().any(|(old, _)| old.contains(&token)));
            return (comes_back || is_as_before) && !is_removed_too;
        }
        let is_dropped = written.iter().any(|(old, _)| lines::overlap(old, added));
        (is_dropped || is_as_before) && !self.makes_too(removed, added) && !self.moves(removed, added)
    }

    /// Whether the actor's own change in the same place has these tokens too.
    fn makes_too(&self, removed: &Range<usize>, added: &Range<usize>) -> bool {
        let own = touching(&self.own, removed);
        let (Some((_, first)), Some((_, last))) = (own.first(), own.last()) else { return false };
        has_in_order(&self.new.hashes[first.start..last.end], &self.current.hashes[added.clone()])
    }

    /// Whether the changed lines are in the new text elsewhere. If a line has twins, only its place tells it from them.
    fn moves(&self, removed: &Range<usize>, added: &Range<usize>) -> bool {
        let count = |text: usize, line: &Hash| self.counts[text].get(line).copied().unwrap_or(0);
        let is_kept = |line: &Hash| count(2, line) >= count(1, line);
        let is_whole_lines = removed.is_empty()
            && self.current.starts.binary_search(&added.start).is_ok()
            && self.current.starts.binary_search(&added.end).is_ok();
        let starts_line = removed.is_empty() && self.current.starts.binary_search(&added.start).is_ok();
        let old_tokens = removed.start..removed.end + usize::from(starts_line);
        let old_lines = if is_whole_lines { &[] } else { self.base.lines_at(&old_tokens) };
        let new_lines = self.current.lines_at(added);
        // One plain statement in another place is another statement.
        let is_placeless =
            new_lines.len() > 1 || DECLARING.iter().any(|word| Hash::of(word) == self.current.hashes[added.start]);
        new_lines.iter().all(is_kept)
            && old_lines.iter().all(|line| count(0, line) == 1 && count(2, line) <= count(1, line))
            && (!is_whole_lines || is_placeless && new_lines.iter().any(|line| count(0, line) == 0))
    }
}

/// The changes from the first text to the second that the third lacks, each as its lines before and after.
/// The `rewritten` lines of the second text are of symbols that mean something else than before.
fn erased(texts: [&str; 3], path: &str, rewritten: &[RangeInclusive<usize>]) -> Vec<(String, String)> {
    let [base, current, new] = texts.map(|text| Tokens::of(text, path));
    let mut theirs = base.diff(&current);
    if Language::of(path).is_some() {
        // A formatter sorts imports, which gains and loses no token.
        let mut gain = HashMap::<Hash, i64>::new();
        for (tokens, step) in [(&base, -1), (&current, 1)] {
            tokens.hashes.iter().for_each(|token| *gain.entry(*token).or_default() += step);
        }
        theirs.retain(|(removed, added)| {
            let is_swapped = !removed.is_empty()
                && !added.is_empty()
                && rewritten.iter().any(|lines| lines.contains(&current.lines[added.start]));
            is_swapped
                || base.hashes[removed.clone()].iter().any(|token| gain[token] < 0)
                || current.hashes[added.clone()].iter().any(|token| gain[token] > 0)
        });
    }
    let counts = [&base, &current, &new].map(Tokens::line_counts);
    let comparison = Comparison { own: base.diff(&new), written: current.diff(&new), counts, base, current, new };
    let (old_lines, new_lines) = (lines::split(texts[0]), lines::split(texts[1]));
    let mut shown: Vec<(String, String)> = Vec::new();
    for (removed, added) in theirs.iter().filter(|hunk| comparison.erases(hunk)) {
        let change = (comparison.base.excerpt(&old_lines, removed), comparison.current.excerpt(&new_lines, added));
        if shown.last().is_none_or(|last| last.1 != change.1) {
            shown.push(change);
        }
        if shown.len() == SHOWN {
            break;
        }
    }
    shown
}

impl Check<'_, '_> {
    pub(super) fn erasures(&self, write: &Write) -> Vec<Finding> {
        let Write { path, before, after: Some(after), is_rewrite: true, .. } = write else { return Vec::new() };
        if after == before || before.is_empty() && self.pins.base(path).is_none() {
            return Vec::new();
        }
        // One script may well undo another's work. A text that the actor writes itself must keep what it has not seen.
        let is_proposed = *before == self.worktree.disk.text(path);
        let base = self.pins.unswept_base(path).filter(|_| is_proposed).unwrap_or_else(|| self.seen_text(path));
        if base == *before || before.is_opaque() {
            return Vec::new();
        }
        let changed = if write.is_source() { self.differing(path, &base, before) } else { Vec::new() };
        let breaks: Vec<_> = before.match_indices('\n').map(|(at, _)| at).collect();
        let line_of = |byte: u32| breaks.partition_point(|at| *at < byte as usize);
        let rewritten: Vec<_> = changed.iter().map(|symbol| line_of(symbol.span.0)..=line_of(symbol.span.1)).collect();
        let mut lost = erased([&base, before, after], path, &rewritten);
        if lost.is_empty() && !changed.is_empty() {
            lost.extend(self.reverted_symbol(path, &base, &changed, after));
        }
        let mut findings = Vec::new();
        for (old, new) in lost {
            let marker = if new.is_empty() { &old } else { &new };
            let blame = self.blame(path, None, &|text: &Text| Some(Hash::value(text.matches(marker.as_str()).count())));
            if !matches!(blame, Blame::Own) {
                let message = format!("This write would erase a change to {path} that its author has not seen.");
                let finding = Finding::new(Code::WouldErase, path, None, message, (&old, &new));
                findings.push(finding.by(&blame.to_string()).showing(&old, &new));
            }
        }
        findings
    }

    /// Code that was only reordered or regrouped has the same tokens, and other hashes.
    fn reverted_symbol(&self, path: &str, base: &Text, changed: &[Definition], new: &Text) -> Option<(String, String)> {
        let snapshot = self.worktree.disk.snapshot;
        let (base, new) = (snapshot.source(path, base), snapshot.source(path, new));
        let (known, written) = (base.surface.as_ref().ok()?, new.surface.as_ref().ok()?);
        let is_as_known = |name: &str| {
            known
                .get(name)
                .zip(written.get(name))
                .is_some_and(|(old, new)| (&old.contract, old.body) == (&new.contract, new.body))
        };
        changed
            .iter()
            .find(|symbol| is_as_known(&symbol.name))
            .map(|symbol| (String::new(), symbol.declaration().to_owned()))
    }

    /// A file as the actor has seen it. Of one that it never read, it can at most know what is committed, and its own edits.
    pub(super) fn seen_text(&self, path: &str) -> Text {
        if let Some(base) = self.pins.base(path) {
            return base;
        }
        let disk = &self.worktree.disk;
        let mut text = disk.committed("HEAD", path);
        for edit in disk.snapshot.edits_of(path).iter().rev().filter(|edit| edit.plan == self.plan.id) {
            if let (Some(before), Some(after)) = (disk.snapshot.text(edit.before), disk.snapshot.text(edit.after)) {
                text = lines::merge(&before, &after, &text);
            }
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    fn erased(texts: [&str; 3], path: &str) -> Vec<(String, String)> {
        super::erased(texts, path, &[])
    }

    #[test]
    fn values_that_trade_places_are_a_change() {
        let texts = ["c = {\na: 1,\nb: 2,\n}\n", "c = {\na: 2,\nb: 1,\n}\n", "c = {\na: 1,\nb: 2,\nn: 3,\n}\n"];
        assert_eq!(super::erased(texts, "a.ts", &[0..=3]).len(), 2);
    }

    #[test]
    fn a_lost_change_is_found_and_a_kept_one_is_not() {
        let base = "let a = 1;\nlet b = 2;\nrun(a, b);\n";
        for (current, keeping) in [
            ("let a = 1;\nlet b = 20;\nrun(a, b);\n", "let b = 20;\nlet a = 5;\nrun(a, b);\n"),
            ("// Why.\nlet a = 1;\nlet b = 2;\nrun(a, b);\n", "// Why.\nlet a = 5;\nlet b = 2;\nrun(a, b);\n"),
            ("let a = 1;\nlet b = 2;\n", "let a = 5;\nlet b = 2;\n"),
            ("let a = 1;\nlet b = 2;\nawait run(a, b);\n", "let a = await 1;\nlet b = 2;\nawait run(a, b, c);\n"),
        ] {
            assert_eq!(erased([base, current, &base.replace('1', "await 5")], "a.ts").len(), 1, "{current}");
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

    /// Each has a section's line before and after a change. The same change may be made in several sections.
    const CHANGES: [(&str, &str); 6] = [
        ("on = false\n", "on = true\n"),
        ("- [ ] task\n", "- [x] task\n"),
        ("save(user)\n", "await save(user)\n"),
        ("await load()\n", "load()\n"),
        ("", "audit(user)\n"),
        ("log(user)\n", ""),
    ];

    fn text(kinds: &[usize], changed: &[usize]) -> String {
        let section = |(at, kind): (usize, &usize)| {
            let (before, after) = CHANGES[*kind];
            format!("section{at}\n{}", if changed.contains(&at) { after } else { before })
        };
        kinds.iter().enumerate().map(section).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(17), failure_persistence: None, ..ProptestConfig::with_cases(1_000) })]

        #[test]
        fn a_change_is_erased_exactly_if_its_place_lacks_it(
            kinds in prop::collection::vec(0..CHANGES.len(), 2..10),
            theirs in 0..10_usize,
            own in prop::collection::vec(0..10_usize, 0..4),
            path in prop::sample::select(&["a.md", "a.ts"][..]),
        ) {
            let theirs = theirs % kinds.len();
            let texts = [text(&kinds, &[]), text(&kinds, &[theirs]), text(&kinds, &own)];
            let is_erased = !erased(texts.each_ref().map(String::as_str), path).is_empty();
            prop_assert_eq!(is_erased, !own.contains(&theirs), "{:?}", texts);
        }
    }
}

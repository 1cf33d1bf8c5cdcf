//! Differences between texts, by line.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::DiffTag;
use similar::algorithms::{Capture, Compact, Replace, myers};

use crate::text::Text;

/// Past this, a difference is given more coarsely.
const DEADLINE: Duration = Duration::from_millis(500);

/// A range of the old, and the range of the new that replaces it.
pub type Hunk = (Range<usize>, Range<usize>);

pub fn diff<T: Eq + std::hash::Hash>(old: &[T], new: &[T]) -> Vec<Hunk> {
    // `similar::capture_diff` does the same, but compiles all of its algorithms for each `T`.
    let mut capture = Compact::new(Replace::new(Capture::new()), old, new);
    let deadline = Instant::now() + DEADLINE;
    let Ok(()) = myers::diff_deadline(&mut capture, old, 0..old.len(), new, 0..new.len(), Some(deadline));
    let ops = capture.into_inner().into_inner().into_ops();
    ops.iter().filter(|op| op.tag() != DiffTag::Equal).map(|op| (op.old_range(), op.new_range())).collect()
}

pub fn split(text: &str) -> Vec<&str> {
    text.lines().collect()
}

pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

/// What turns `base` into `other`, line by line where their numbers match.
fn replacements<'a>(base: &[&str], other: &[&'a str]) -> Vec<(Range<usize>, Vec<&'a str>)> {
    let pieces = |(old, new): Hunk| match old.len() == new.len() {
        true => old.zip(new).map(|(old, new)| (old..old + 1, vec![other[new]])).collect(),
        false => vec![(old, other[new].to_vec())],
    };
    diff(base, other).into_iter().flat_map(pieces).collect()
}

fn apply<'a>(base: &[&'a str], mut replacements: Vec<(Range<usize>, Vec<&'a str>)>) -> Text {
    replacements.sort_by_key(|(range, _)| (range.start, range.end));
    replacements.dedup();
    let (mut lines, mut done) = (Vec::new(), 0);
    for (range, new) in replacements {
        lines.extend(&base[done..range.start.max(done)]);
        lines.extend(new);
        done = range.end.max(done);
    }
    lines.extend(&base[done..]);
    Text::new(&lines.into_iter().flat_map(|line: &str| [line, "\n"]).collect::<String>())
}

/// `believed`, with the edit that turned `before` into `after`. Where both differ from `before`, the edit wins.
pub fn merge(before: &Text, after: &Text, believed: &Text) -> Text {
    if believed == before || believed == after {
        return after.clone();
    }
    let (base, after, believed) = (split(before), split(after), split(believed));
    let own = replacements(&base, &after);
    let mut all = replacements(&base, &believed);
    all.retain(|(range, _)| {
        let next = own.partition_point(|(edited, _)| edited.end <= range.start);
        own.get(next).is_none_or(|(edited, _)| !overlap(edited, range))
    });
    all.extend(own);
    apply(&base, all)
}

/// `believed`, once these lines of `current` have been read.
pub fn learn(believed: &Text, current: &Text, read: &Range<usize>) -> Text {
    if believed == current {
        return current.clone();
    }
    let (base, believed) = (split(current), split(believed));
    let mut unseen = replacements(&base, &believed);
    let is_seen = |range: &Range<usize>| {
        overlap(range, read)
            || range.is_empty()
                && (range.start == 0 && read.start == 0 || range.start == base.len() && read.end >= base.len())
    };
    unseen.retain(|(range, _)| !is_seen(range));
    if unseen.is_empty() { current.clone() } else { apply(&base, unseen) }
}

/// Whether `current` shows the edit that turns `before` into `after`, whatever else has happened to it.
pub fn shows(current: &Text, before: &Text, after: &Text) -> bool {
    if current == after || current == before {
        return current == after;
    }
    let base = split(before);
    let seen = replacements(&base, &split(current));
    replacements(&base, &split(after)).iter().all(|(range, lines)| {
        let is_there = |(at, there): &(Range<usize>, Vec<&str>)| {
            at.start <= range.start && range.end <= at.end && lines.iter().all(|line| there.contains(line))
        };
        seen.iter().any(is_there)
    })
}

/// The lines that differ, with those around them left out once there are many.
pub fn excerpts(before: &str, after: &str) -> (String, String) {
    const WHOLE: usize = 4;
    let (old, new) = (split(before), split(after));
    if old.len().max(new.len()) <= WHOLE {
        return (before.trim_end().to_owned(), after.trim_end().to_owned());
    }
    let trimmed = |lines: &[&str]| lines.iter().map(|line| line.trim().to_owned()).collect::<Vec<_>>();
    let hunks = diff(&trimmed(&old), &trimmed(&new));
    let show = |lines: &[&str], ranges: Vec<Range<usize>>| {
        let (mut shown, mut done) = (Vec::new(), 0);
        for range in std::iter::once(0..lines.len().min(1)).chain(ranges).filter(|range| !range.is_empty()) {
            shown.extend((range.start > done).then_some("…"));
            shown.extend(&lines[range.start.max(done)..range.end.max(done)]);
            done = range.end.max(done);
        }
        shown.extend((done < lines.len()).then_some("…"));
        shown.join("\n")
    };
    let (gone, added) = hunks.into_iter().unzip();
    (show(&old, gone), show(&new, added))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(words: &str) -> Text {
        Text::new(&words.split_whitespace().flat_map(|word| [word, "\n"]).collect::<String>())
    }

    #[test]
    fn an_edit_does_not_reveal_the_line_beside_it() {
        assert_eq!(&*merge(&text("A b c"), &text("A B c"), &text("a b c")), &*text("a B c"));
        assert_eq!(&*merge(&text("a c"), &text("a c d"), &text("a b c")), &*text("a b c d"));
        assert_eq!(&*merge(&text("A b"), &text("X b"), &text("a b")), &*text("X b"));
    }

    #[test]
    fn a_partial_read_reveals_only_its_lines() {
        assert_eq!(&*learn(&text("a b c d"), &text("A B c D"), &(1..3)), &*text("a B c d"));
        assert_eq!(&*learn(&text("a b c d"), &text("b c"), &(0..9)), &*text("b c"));
    }

    #[test]
    fn an_edit_is_recognised_among_later_ones() {
        assert!(shows(&text("A b C"), &text("a b c"), &text("A b c")));
        assert!(!shows(&text("a b C"), &text("a b c"), &text("A b c")));
    }
}

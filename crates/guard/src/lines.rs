//! Differences between texts, by line.

use std::collections::HashMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use nexus_surface::Hash;
use nexus_surface::index::Span;
use similar::DiffTag;
use similar::algorithms::{Capture, Compact, Replace, myers};

use crate::text::Text;

/// Past this, a difference is given more coarsely.
const DEADLINE: Duration = Duration::from_millis(500);

/// A range of the old, and the range of the new that replaces it.
pub type Hunk = (Range<usize>, Range<usize>);

/// How many items two lists share at their start, and how many more at their end.
pub fn common_ends<T: Eq>(old: &[T], new: &[T]) -> (usize, usize) {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    (start, end)
}

/// What turns `old` into `new`, in order.
pub fn diff<T: Eq + std::hash::Hash>(old: &[T], new: &[T]) -> Vec<Hunk> {
    /// Up to this many items, the shortest difference is searched for at once.
    const SEARCHED_WHOLE: usize = 200;
    let (start, end) = common_ends(old, new);
    let (mut old_at, mut new_at) = (start, start);
    let (old_end, new_end) = (old.len() - end, new.len() - end);
    let is_long = old_end.min(new_end) - start > SEARCHED_WHOLE;
    let anchors = if is_long { anchors(&old[start..old_end], &new[start..new_end]) } else { Vec::new() };
    let (mut hunks, deadline) = (Vec::new(), Instant::now() + DEADLINE);
    for (old_next, new_next) in anchors.into_iter().map(|(a, b)| (start + a, start + b)).chain([(old_end, new_end)]) {
        let shifted = |(a, b): Hunk| (old_at + a.start..old_at + a.end, new_at + b.start..new_at + b.end);
        if old[old_at..old_next] != new[new_at..new_next] {
            hunks.extend(
                shortest_diff(&old[old_at..old_next], &new[new_at..new_next], deadline).into_iter().map(shifted),
            );
        }
        (old_at, new_at) = (old_next + 1, new_next + 1);
    }
    hunks
}

/// The longest run of items that each list has once, and in the same order. The search for a difference takes time by the
/// square of its size, so a long list is cut at these.
fn anchors<T: Eq + std::hash::Hash>(old: &[T], new: &[T]) -> Vec<(usize, usize)> {
    let mut places = HashMap::<&T, [(usize, usize); 2]>::new();
    for (side, list) in [old, new].into_iter().enumerate() {
        for (at, item) in list.iter().enumerate() {
            let (count, place) = &mut places.entry(item).or_default()[side];
            (*count, *place) = (*count + 1, at);
        }
    }
    let unique = |item| if let [(1, a), (1, b)] = places[item] { Some((a, b)) } else { None };
    let pairs: Vec<_> = old.iter().filter_map(unique).collect();
    // `ends[n]` is the pair that best ends a run of n + 1.
    let (mut ends, mut previous) = (Vec::<usize>::new(), Vec::new());
    for (at, pair) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].1 < pair.1);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        if length == ends.len() { ends.push(at) } else { ends[length] = at }
    }
    let mut run: Vec<_> = std::iter::successors(ends.last().copied(), |&at| previous[at]).map(|at| pairs[at]).collect();
    run.reverse();
    run
}

fn shortest_diff<T: Eq + std::hash::Hash>(old: &[T], new: &[T], deadline: Instant) -> Vec<Hunk> {
    // `similar::capture_diff` does the same, but compiles all of its algorithms for each `T`.
    let mut capture = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff_deadline(&mut capture, old, 0..old.len(), new, 0..new.len(), Some(deadline));
    let ops = capture.into_inner().into_inner().into_ops();
    ops.iter().filter(|op| op.tag() != DiffTag::Equal).map(|op| (op.old_range(), op.new_range())).collect()
}

pub fn split(text: &str) -> Vec<&str> {
    text.lines().collect()
}

/// What a line is known by, however it is indented.
pub fn key(line: &str) -> Hash {
    Hash::of(line.trim())
}

pub fn span(bytes: &Range<usize>) -> Span {
    bytes.start as u32..bytes.end as u32
}

/// The line that has this byte.
pub fn line_at(text: &str, offset: u32) -> &str {
    let (before, after) = text.split_at_checked(offset as usize).unwrap_or_default();
    &text[before.rfind('\n').map_or(0, |at| at + 1)..before.len() + after.find('\n').unwrap_or(after.len())]
}

/// The lines that differ, as ranges of bytes.
pub fn changed_spans(old: &str, new: &str) -> Vec<Hunk> {
    // Most edits touch a few lines of a long file.
    let (start, end) = common_ends(old.as_bytes(), new.as_bytes());
    let start = old.as_bytes()[..start].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    let end = old.as_bytes()[old.len() - end..].iter().position(|&byte| byte == b'\n').map_or(0, |at| end - at - 1);
    let [old, new] = [old, new].map(|text| text[start..text.len() - end].split_inclusive('\n').collect::<Vec<_>>());
    let [old_starts, new_starts] = [&old, &new].map(|lines| {
        let mut starts = vec![start];
        for line in lines {
            starts.push(starts[starts.len() - 1] + line.len());
        }
        starts
    });
    let in_bytes = |(a, b): Hunk| (old_starts[a.start]..old_starts[a.end], new_starts[b.start]..new_starts[b.end]);
    diff(&old, &new).into_iter().map(in_bytes).collect()
}

/// The bytes of the lines that `new` adds or changes. An empty span marks where it only drops some.
pub fn new_spans(old: &str, new: &str) -> Vec<Span> {
    changed_spans(old, new).iter().map(|(_, added)| span(added)).collect()
}

pub fn added<'t>(old: &str, new: &'t str) -> Vec<&'t str> {
    changed_spans(old, new).into_iter().flat_map(|(_, added)| new[added].lines()).collect()
}

pub fn spans_where(text: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<Span> {
    let (mut spans, mut at) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        if is_wanted(line) {
            spans.push(span(&(at..at + line.len())));
        }
        at += line.len();
    }
    spans
}

/// The changes of `theirs` that git would not merge with `ours`, each as its lines before and after.
pub fn conflicts(base: &str, ours: &str, theirs: &str) -> Vec<(String, String)> {
    let own = changed_spans(base, ours);
    let mut conflicts = Vec::new();
    for (old, new) in changed_spans(base, theirs) {
        let next = own.partition_point(|(edited, _)| edited.end < old.start);
        let mut touching = own[next..].iter().take_while(|(edited, _)| edited.start <= old.end);
        if touching.any(|(edited, written)| *edited != old || ours[written.clone()] != theirs[new.clone()]) {
            conflicts.push((base[old].to_owned(), theirs[new].to_owned()));
        }
    }
    conflicts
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
    if read.is_empty() {
        return believed.clone();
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

//! `other-code`: code and formulas, which neither the rules nor the model can judge: they can only be seen to differ.

use nexus_claims::Span;
use rustc_hash::FxHashMap;

/// The most bytes between the brackets of a formula.
const ARGUMENT_BYTES: usize = 40;

/// Where the code or a formula of one text differs from that of the other.
pub(crate) fn difference(first: &str, second: &str) -> Option<[Span; 2]> {
    match (code(first), code(second)) {
        (Some((mine, my_span)), Some((theirs, their_span))) => (mine != theirs).then_some([my_span, their_span]),
        _ => other_formula(first, second),
    }
}

/// Whether the words at `span` are code between backticks. A number or a version there is still a figure.
pub(crate) fn is_inline_code(raw: &str, span: &Span) -> bool {
    let is_figure = raw[span.clone()].starts_with(|c: char| c.is_ascii_digit());
    raw[..span.start].ends_with('`') && raw[span.end..].starts_with('`') && !is_figure
}

/// The fenced code of a text with its layout evened out, and where the first block is.
fn code(raw: &str) -> Option<(Vec<&str>, Span)> {
    let start = raw.find("```")?;
    let blocks = || raw.split("```").skip(1).step_by(2);
    let lines = blocks().flat_map(|block| block.lines().skip(usize::from(block.contains('\n'))));
    let first = start..start + 3 + blocks().next()?.len();
    Some((lines.map(str::trim_end).filter(|line| !line.is_empty()).collect(), first))
}

/// Two formulas with one name and no spelling in common, such as `O(log n)` and `O(n log n)`.
fn other_formula(first: &str, second: &str) -> Option<[Span; 2]> {
    let (mine, theirs) = (formulas(first), formulas(second));
    let differences = mine.iter().filter_map(|(name, spellings)| {
        let others =
            theirs.get(name).filter(|others| !spellings.keys().any(|spelling| others.contains_key(spelling)))?;
        let earliest = |spans: &FxHashMap<String, Span>| spans.values().min_by_key(|span| span.start).cloned();
        Some([earliest(spellings)?, earliest(others)?])
    });
    differences.min_by_key(|[span, _]| span.start)
}

/// For each name that is followed at once by brackets, what is in them, and where.
fn formulas(raw: &str) -> FxHashMap<&str, FxHashMap<String, Span>> {
    let mut found = FxHashMap::<_, FxHashMap<_, _>>::default();
    for (open, _) in raw.match_indices('(') {
        let start = raw[..open].trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len();
        let reach = &raw[open..raw.floor_char_boundary(open + ARGUMENT_BYTES)];
        if let Some(close) = reach.find(')').filter(|_| start < open) {
            let arguments = reach[..close].split_whitespace().collect();
            found.entry(&raw[start..open]).or_default().entry(arguments).or_insert(start..open + close + 1);
        }
    }
    found
}

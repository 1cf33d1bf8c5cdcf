//! Cutting a text where its marks begin and end.

use std::collections::BTreeSet;

use super::report::Span;
use super::{Mark, Piece};

/// How much of a source is shown on each side of a marked passage.
const CONTEXT_BYTES: usize = 240;

pub struct Marked {
    pub span: Span,
    pub mark: Mark,
}

/// The pieces add up to `text`. Where marks overlap, the one that starts first counts.
pub fn cut(text: &str, mut marked: Vec<Marked>, mut quoted: Vec<Span>) -> Vec<Piece> {
    marked.sort_by_key(|own| own.span.0);
    quoted.sort_by_key(|span| span.0);
    let spans = marked.iter().map(|own| own.span).chain(quoted.iter().copied());
    let mut ends: BTreeSet<usize> = spans.flat_map(|span| [span.0, span.1]).collect();
    ends.retain(|end| *end > 0 && text.is_char_boundary(*end));
    ends.insert(text.len());

    let (mut marked, mut quoted) = (marked.iter().peekable(), quoted.iter().peekable());
    let mut pieces = Vec::new();
    let mut start = 0;
    for end in ends {
        while marked.next_if(|own| own.span.1 <= start).is_some() {}
        while quoted.next_if(|span| span.1 <= start).is_some() {}
        pieces.push(Piece {
            text: text[start..end].to_owned(),
            mark: marked.peek().filter(|own| own.span.0 <= start).map(|own| own.mark),
            is_quoted: quoted.peek().is_some_and(|span| span.0 <= start),
        });
        start = end;
    }
    pieces
}

/// Leaves out the middle of a long piece that has no mark.
pub fn shorten(Piece { text, mark, .. }: &mut Piece) {
    if mark.is_none() && text.len() > 3 * CONTEXT_BYTES {
        let start = text.floor_char_boundary(CONTEXT_BYTES);
        let end = text.ceil_char_boundary(text.len() - CONTEXT_BYTES);
        text.replace_range(start..end, " … ");
    }
}

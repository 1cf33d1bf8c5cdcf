//! `no-such-source` and `cites-other-source`: a citation must point to a source that backs its statement.

use super::{Doubt, NEAREST};
use crate::Rule;
use crate::read::citation::Citation;
use crate::read::reply::Reply;
use crate::read::source::Sources;
use crate::read::terms::Terms;

pub(super) fn check(reply: &Reply, sources: &Sources) -> Vec<Doubt> {
    let text = &reply.text;
    let statement_of = |citation: &Citation| {
        let next = text.statements.partition_point(|statement| statement.span.end <= citation.span.start);
        if citation.leads {
            (next < text.statements.len()).then_some(next)
        } else {
            text.statement_at(citation.span.start)
        }
    };
    let counts_from_zero = reply.citations.iter().any(|citation| citation.numbers.contains(&0));
    let mut doubts = Vec::new();
    for together in reply.citations.chunk_by(|a, b| statement_of(a) == statement_of(b)) {
        let Some(statement) = statement_of(&together[0]) else { continue };
        let mut cited = Vec::new();
        for citation in together {
            for &number in &citation.numbers {
                match source_numbered(number, counts_from_zero, sources) {
                    Some(source) => cited.push(source),
                    None if is_copied(reply, citation, statement, sources) => {}
                    None => doubts.push(Doubt::new(Rule::NoSuchSource, &citation.span, None)),
                }
            }
        }
        let terms = text.terms(statement);
        let Some(best) =
            sources.closest(terms).filter(|best| terms.len() > 1 && !cited.is_empty() && !cited.contains(&best.source))
        else {
            continue;
        };
        let backed =
            |source: usize| terms.iter().filter(|&term| sources.list[source].text.has_term(term)).collect::<Terms>();
        let by_cited = cited.iter().fold(Terms::default(), |all, &source| all.with(&backed(source)));
        let by_best = terms.common(&sources.terms(best));
        let figures = terms.without(
            &text.terms_of(text.words(statement).iter().filter(|word| word.class != nexus_claims::WordClass::Figure)),
        );
        let has_only_figure = !figures.is_empty() && by_best.covers(&figures) && by_cited.shared(&figures) == 0;
        if 3 * by_best.len() >= 2 * terms.len() && (2 * by_cited.len() <= by_best.len() || has_only_figure) {
            let span = text.span(statement);
            let span = span.start.min(together[0].span.start)..span.end.max(together[together.len() - 1].span.end);
            doubts.push(Doubt::new(Rule::CitesOtherSource, &span, [sources.whole(best)]));
        }
    }
    doubts
}

/// The source that gives itself this number, or else the one at that position.
fn source_numbered(number: usize, counts_from_zero: bool, sources: &Sources) -> Option<usize> {
    let by_own_number = sources.list.iter().position(|source| source.numbers.contains(&number));
    let position = if counts_from_zero { Some(number) } else { number.checked_sub(1) };
    by_own_number.or(position.filter(|&position| position < sources.list.len()))
}

/// Whether the mark is a source's own footnote, which came along with the words.
fn is_copied(reply: &Reply, citation: &Citation, statement: usize, sources: &Sources) -> bool {
    sources.search(reply.text.terms(statement), NEAREST).into_iter().any(|place| {
        let source = sources.text(place);
        let span = source.span(place.statement);
        let near = &source.raw[span.start..source.raw.ceil_char_boundary(span.end + 16)];
        citation.numbers.iter().any(|number| near.contains(&format!("[{number}]")))
    })
}

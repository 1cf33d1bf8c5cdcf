//! Answers and sources cut into pieces, with the claims that agree and those that conflict marked.

use std::ops::Range;

use nexus_claims::{Language, read};
use serde_json::Value;

/// Past this size only conflicts are marked.
const COMPARED_BYTES: usize = 16 << 10;
/// How much of a source is shown on each side of a marked passage.
const CONTEXT_BYTES: usize = 240;

outputs! {
    Piece {
        text: String,
        /// `agrees` or `conflicts`.
        mark: Option<&'static str>,
    }
    Passage {
        title: String,
        pieces: Vec<Piece>,
    }
    Highlighted {
        answers: Vec<Passage>,
        sources: Vec<Passage>,
    }
}

fn cut(text: &str, conflicts: Vec<Range<usize>>, agreeing: Vec<Range<usize>>) -> Vec<Piece> {
    let is_clear =
        |span: &Range<usize>| conflicts.iter().all(|other| other.end <= span.start || span.end <= other.start);
    let mut spans: Vec<_> = agreeing
        .into_iter()
        .filter(is_clear)
        .map(|span| (span, "agrees"))
        .chain(conflicts.iter().map(|span| (span.clone(), "conflicts")))
        .collect();
    spans.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (span, mark) in spans {
        if let Some((before, marked)) = text.get(done..span.start).zip(text.get(span.clone())) {
            pieces.extend([
                Piece { text: before.to_owned(), mark: None },
                Piece { text: marked.to_owned(), mark: Some(mark) },
            ]);
            done = span.end;
        }
    }
    pieces.push(Piece { text: text[done..].to_owned(), mark: None });
    pieces
}

fn shorten(piece: &mut Piece) {
    let Piece { text, mark: None } = piece else { return };
    if text.len() > 3 * CONTEXT_BYTES {
        text.replace_range(
            text.floor_char_boundary(CONTEXT_BYTES)..text.ceil_char_boundary(text.len() - CONTEXT_BYTES),
            " … ",
        );
    }
}

pub(crate) fn of(answers: &[(&str, &str)], sources: &[String], findings: &[Value]) -> Highlighted {
    let quoted = |origin: &str, name: Value| -> Vec<Range<usize>> {
        let quotes = findings
            .iter()
            .flat_map(|finding| finding["evidence"].as_array())
            .flatten()
            .filter(|quote| quote[origin] == name);
        quotes
            .filter_map(|quote| Some(quote["span"][0].as_u64()? as usize..quote["span"][1].as_u64()? as usize))
            .collect()
    };
    let texts: Vec<&str> = answers.iter().map(|(_, text)| *text).chain(sources.iter().map(String::as_str)).collect();
    let is_small = texts.iter().map(|text| text.len()).sum::<usize>() <= COMPARED_BYTES;
    let claims: Vec<_> =
        texts.iter().map(|text| read(if is_small { text } else { "" }, Language::English).claims).collect();
    let agreeing = |at: usize| {
        let others = || {
            claims
                .iter()
                .enumerate()
                .filter(move |(other, _)| *other != at && (at < answers.len() || *other < answers.len()))
                .flat_map(|(_, claims)| claims)
        };
        claims[at]
            .iter()
            .filter(|claim| others().any(|other| claim.negated == other.negated && claim.compare(other).agrees()))
            .map(|claim| claim.span.clone())
            .collect()
    };
    let answer = |(at, (name, text)): (usize, &(&str, &str))| Passage {
        title: (*name).to_owned(),
        pieces: cut(text, quoted("agent", (*name).into()), agreeing(at)),
    };
    let source = |(at, text): (usize, &String)| {
        let mut pieces = cut(text, quoted("source", at.into()), agreeing(answers.len() + at));
        pieces.iter_mut().for_each(shorten);
        Passage { title: format!("Source {}", at + 1), pieces }
    };
    Highlighted {
        answers: answers.iter().enumerate().map(answer).collect(),
        sources: sources.iter().enumerate().map(source).collect(),
    }
}

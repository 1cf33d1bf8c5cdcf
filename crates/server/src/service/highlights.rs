//! Answers and sources cut into pieces, with the claims that agree and those that conflict marked.

use std::ops::Range;

use nexus_claims::{Claim, Language};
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

/// `answers` has each agent's name and text.
pub(crate) fn of(answers: &[(&str, &str)], sources: &[String], findings: &[Value]) -> Highlighted {
    let answer_bytes: usize = answers.iter().map(|(_, text)| text.len()).sum();
    let source_bytes: usize = sources.iter().map(String::len).sum();
    let is_small = answer_bytes + source_bytes <= COMPARED_BYTES;
    let claims_in = |text: &str| if is_small { nexus_claims::read(text, Language::English).claims } else { Vec::new() };
    let answer_claims: Vec<_> = answers.iter().map(|(_, text)| claims_in(text)).collect();
    let source_claims: Vec<_> = sources.iter().map(|text| claims_in(text)).collect();

    let mut highlighted = Highlighted { answers: Vec::new(), sources: Vec::new() };
    for (index, (name, text)) in answers.iter().enumerate() {
        let others = answer_claims[..index].iter().chain(&answer_claims[index + 1..]).chain(&source_claims);
        let agreeing = agreeing_spans(&answer_claims[index], others.flatten().collect());
        let pieces = cut(text, quoted_spans(findings, "agent", (*name).into()), agreeing);
        highlighted.answers.push(Passage { title: (*name).to_owned(), pieces });
    }
    for (index, text) in sources.iter().enumerate() {
        let agreeing = agreeing_spans(&source_claims[index], answer_claims.iter().flatten().collect());
        let mut pieces = cut(text, quoted_spans(findings, "source", index.into()), agreeing);
        for piece in &mut pieces {
            shorten(piece);
        }
        highlighted.sources.push(Passage { title: format!("Source {}", index + 1), pieces });
    }
    highlighted
}

fn agreeing_spans(claims: &[Claim], others: Vec<&Claim>) -> Vec<Range<usize>> {
    let is_shared =
        |claim: &&Claim| others.iter().any(|other| claim.negated == other.negated && claim.compare(other).agrees());
    claims.iter().filter(is_shared).map(|claim| claim.span.clone()).collect()
}

/// What the findings quote from one text, which their evidence names by the member `agent` or `source`.
fn quoted_spans(findings: &[Value], member: &str, name: Value) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for quote in findings.iter().filter_map(|finding| finding["evidence"].as_array()).flatten() {
        if quote[member] == name
            && let Some(start) = quote["span"][0].as_u64()
            && let Some(end) = quote["span"][1].as_u64()
        {
            spans.push(start as usize..end as usize);
        }
    }
    spans
}

/// Where a conflict and an agreement overlap, only the conflict is marked.
fn cut(text: &str, conflicts: Vec<Range<usize>>, agreeing: Vec<Range<usize>>) -> Vec<Piece> {
    let mut marks = Vec::new();
    for span in agreeing {
        if conflicts.iter().all(|conflict| conflict.end <= span.start || span.end <= conflict.start) {
            marks.push((span, "agrees"));
        }
    }
    marks.extend(conflicts.into_iter().map(|span| (span, "conflicts")));
    marks.sort_by_key(|(span, _)| (span.start, span.end));

    let mut pieces = Vec::new();
    let mut done = 0;
    for (span, mark) in marks {
        if let Some(before) = text.get(done..span.start)
            && let Some(marked) = text.get(span.clone())
        {
            pieces.push(Piece { text: before.to_owned(), mark: None });
            pieces.push(Piece { text: marked.to_owned(), mark: Some(mark) });
            done = span.end;
        }
    }
    pieces.push(Piece { text: text[done..].to_owned(), mark: None });
    pieces
}

/// Leaves out the middle of a long piece that has no mark.
fn shorten(Piece { text, mark }: &mut Piece) {
    if mark.is_none() && text.len() > 3 * CONTEXT_BYTES {
        let start = text.floor_char_boundary(CONTEXT_BYTES);
        let end = text.ceil_char_boundary(text.len() - CONTEXT_BYTES);
        text.replace_range(start..end, " … ");
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn marks(passage: &Passage) -> Vec<(&str, &str)> {
        passage.pieces.iter().filter_map(|piece| Some((piece.text.as_str(), piece.mark?))).collect()
    }

    #[test]
    fn shared_claims_agree_and_quoted_ones_conflict() {
        let answers = [("atlas", "it takes 14 days"), ("comet", "it takes 30 days")];
        let findings = [json!({ "evidence": [{ "agent": "comet", "span": [9, 16] }] })];
        let highlighted = of(&answers, &["within two weeks".to_owned()], &findings);
        assert_eq!(marks(&highlighted.answers[0]), [("14 days", "agrees")]);
        assert_eq!(marks(&highlighted.answers[1]), [("30 days", "conflicts")]);
        assert_eq!(marks(&highlighted.sources[0]).len(), 1);
    }
}

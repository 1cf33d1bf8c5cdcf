//! What a model is shown: statements in plain words, under their titles, and in matching spellings.

use nexus_claims::{Claim, Comparison, Span};

use crate::read::text::{Role, Text};

/// A statement of some text.
pub(super) type Line<'a> = (&'a Text, usize);

/// A longer title is a statement of its own, and is not repeated before those under it.
const TITLE_BYTES: usize = 60;

/// The statements as one text. A title is written before the first statement that stands under it.
pub(super) fn premise(passage: &[Line]) -> String {
    let mut parts = Vec::new();
    for (at, &(text, statement)) in passage.iter().enumerate() {
        let previous = at.checked_sub(1).map(|at| passage[at]).filter(|(other, _)| std::ptr::eq(*other, text));
        let is_introduced = |title: &Span| {
            previous.is_some_and(|(_, earlier)| {
                text.statements[earlier].under.contains(title) || text.span(earlier).start == title.start
            })
        };
        if text.role(statement) != Role::Header {
            parts.push(under_titles(
                text,
                statement,
                &|title| !is_introduced(title),
                plain(text, statement, &|_| None),
            ));
        }
    }
    join(parts)
}

/// The statements as a hypothesis for `passage`.
///
/// Models take "24 months" to contradict "2 years". So a claim that the rules find in the passage is spelled as it is
/// there.
pub(super) fn hypothesis(passage: &[Line], text: &Text, statements: impl IntoIterator<Item = usize>) -> String {
    let known = || passage.iter().flat_map(|&(other, at)| other.claims(at).iter().map(move |claim| (other, claim)));
    let respell = |claim: &Claim| {
        let is_point = |claim: &Claim| claim.amount().is_some() && claim.bound().is_none() && claim.range().is_none();
        let rounds = |other: &Claim| is_point(claim) && is_point(other) && claim.kind() == other.kind();
        let matches = known().map(|(source, other)| (claim.compare(other), source, other));
        let same = matches.filter(|&(comparison, _, other)| match comparison {
            Comparison::Equal => true,
            comparison => comparison.agrees() && rounds(other),
        });
        let (_, source, other) = same.min_by_key(|&(comparison, ..)| comparison)?;
        let theirs = &source.raw[other.span.clone()];
        Some(match claim.period().zip(other.period()).filter(|(mine, theirs)| mine != theirs) {
            Some((_, period)) => format!("{theirs} per {period}, or {}", &text.raw[claim.span.clone()]),
            None => theirs.to_owned(),
        })
    };
    // Only a title that the passage knows of is part of the subject. Any other just arranges the answer.
    let is_subject = |title: &Span| {
        let terms = text.topic_of(text.words_in(title));
        let is_known =
            |term| passage.iter().any(|&(other, at)| other.terms(at).has(term) || other.context(at).has(term));
        terms.iter().any(is_known)
    };
    let spell = |statement| under_titles(text, statement, &is_subject, plain(text, statement, &respell));
    join(statements.into_iter().map(spell).collect())
}

fn under_titles(text: &Text, statement: usize, is_wanted: &dyn Fn(&Span) -> bool, spelled: String) -> String {
    let is_cell = text.role(statement) == Role::Cell;
    let names_topic = |title: &&Span| text.words_in(title).len() <= 4 && title.len() <= TITLE_BYTES && is_wanted(title);
    let titles = text.statements[statement]
        .under
        .iter()
        .filter(|title| is_cell && title.len() <= TITLE_BYTES || names_topic(title));
    let titles: Vec<String> =
        titles.map(|title| without_markup(&text.raw[title.clone()]).trim_matches([':', ' ']).to_owned()).collect();
    if titles.is_empty() { spelled } else { format!("{}: {spelled}", titles.join(", ")) }
}

fn join(statements: Vec<String>) -> String {
    statements.into_iter().fold(String::new(), |joined, next| match joined.chars().last() {
        None => next,
        Some(last) if last.is_alphanumeric() || last == '%' => format!("{joined}. {next}"),
        Some(_) => format!("{joined} {next}"),
    })
}

/// Models do not know that "every 12 hours" is twice a day.
fn as_frequency(text: &Text, claim: &Claim) -> Option<String> {
    if !text.raw[..claim.span.start].trim_end().ends_with("very") {
        return None;
    }
    let times = match &*claim.canonical() {
        "PT24H" => "once",
        "PT12H" => "twice",
        "PT8H" => "three times",
        "PT6H" => "four times",
        "PT4H" => "six times",
        _ => return None,
    };
    Some(format!("{} ({times} a day)", &text.raw[claim.span.clone()]))
}

fn plain(text: &Text, statement: usize, respell: &dyn Fn(&Claim) -> Option<String>) -> String {
    let span = text.span(statement);
    let (mut spelled, mut done) = (String::new(), span.start);
    for claim in
        text.claims(statement).iter().filter(|claim| claim.span.start >= span.start && claim.span.end <= span.end)
    {
        if let Some(spelling) = as_frequency(text, claim).or_else(|| respell(claim)) {
            spelled.extend([&text.raw[done..claim.span.start], &spelling]);
            done = claim.span.end;
        }
    }
    spelled.push_str(&text.raw[done..span.end]);
    match spelled.rsplit_once(':').map(|(label, value)| (label.trim(), value.trim())) {
        Some((label, "true")) => spelled = format!("It is {label}"),
        Some((label, "false")) => spelled = format!("It is not {label}"),
        _ => {}
    }
    // The model reads "Fee: $5" better as a sentence.
    let ends_in_figure = matches!(text.claims(statement), [only] if only.is_figure() && only.words.end == text.statements[statement].words.end);
    if ends_in_figure && text.role(statement) != Role::Sentence && spelled.matches(": ").count() == 1 {
        spelled = spelled.replacen(": ", " is ", 1);
    }
    without_markup(&spelled)
}

pub(super) fn without_markup(text: &str) -> String {
    let words = text.replace("**", "").replace(['`', '|'], "");
    words.split_whitespace().collect::<Vec<_>>().join(" ").replace(" .", ".")
}

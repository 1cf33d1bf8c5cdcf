//! What the model is shown: the passage that bears on a statement, in plain words and matching spellings.

use nexus_claims::{Claim, Comparison};

use crate::text::{Role, Terms, Text};

/// A statement in one of several texts.
pub(crate) type Place = (usize, usize);

/// How many of the best-matching statements compete for a passage.
const CANDIDATES: usize = 48;

/// Picks, in text order, the statements that say most about `terms` and fit in `budget` bytes.
///
/// Rare terms count most, and a term counts less each time that it is covered, so that the passage covers them all.
pub(crate) fn gather(texts: &[&Text], terms: &Terms, place: f32, budget: usize) -> Vec<Place> {
    let every = |text: usize| (0..texts[text].statements.len()).map(move |statement| (text, statement));
    if texts.iter().map(|text| text.raw.len()).sum::<usize>() <= budget {
        return (0..texts.len()).flat_map(every).collect();
    }
    let statements: usize = texts.iter().map(|text| text.statements.len()).sum();
    let rarity = |term| {
        let count: usize = texts.iter().map(|text| text.with_term(term).len()).sum();
        (1.0 + statements as f32 / count.max(1) as f32).ln()
    };
    let mut weights: Vec<_> = terms.iter().map(|term| (term, rarity(term))).collect();
    let worth = |weights: &[(u64, f32)], (text, statement): Place| {
        let own = texts[text].terms(statement);
        weights.iter().filter(|(term, _)| own.has(*term)).map(|(_, weight)| weight).sum::<f32>()
            / (own.len() as f32 + 6.0).sqrt()
    };
    let near = |text: usize| texts[text].near(terms, place).into_iter().map(move |statement| (text, statement));
    let mut ranked: Vec<_> = (0..texts.len()).flat_map(near).map(|at| (worth(&weights, at), at)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut candidates: Vec<Place> = ranked.iter().take(CANDIDATES).map(|&(_, at)| at).collect();
    if candidates.is_empty() {
        candidates.extend((0..texts.len()).flat_map(|text| every(text).take(1)));
    }

    let (mut picked, mut room) = (Vec::new(), budget);
    loop {
        // The first pick is taken whatever its length: the queue splits what does not fit.
        candidates.retain(|&(text, statement)| picked.is_empty() || texts[text].span(statement).len() <= room);
        let worths = candidates.iter().enumerate().rev().map(|(index, &at)| (index, worth(&weights, at)));
        let Some((best, _)) = worths.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        let (text, statement) = candidates.remove(best);
        picked.push((text, statement));
        room = room.saturating_sub(texts[text].span(statement).len());
        let own = texts[text].terms(statement);
        weights.iter_mut().filter(|(term, _)| own.has(*term)).for_each(|(_, weight)| *weight /= 2.0);
        // What follows a statement often completes it: the reply to a question, the figure after "It costs".
        let next = (text, statement + 1);
        if next.1 < texts[text].statements.len() && !picked.contains(&next) && !candidates.contains(&next) {
            candidates.push(next);
        }
    }
    picked.sort_unstable();
    picked
}

/// A premise and a hypothesis, as the model should read them.
///
/// Models take "24 months" to contradict "2 years". So a claim of the hypothesis that the rules find in the premise
/// is spelled as it is there.
pub(crate) fn pair(
    texts: &[&Text],
    passage: &[Place],
    text: &Text,
    statements: impl IntoIterator<Item = usize>,
) -> (String, String) {
    let known = || passage.iter().flat_map(|&(at, statement)| texts[at].claims(statement).iter().map(move |c| (at, c)));
    let respell = |claim: &Claim| {
        let is_point = |claim: &Claim| claim.amount().is_some() && claim.bound().is_none() && claim.range().is_none();
        let rounds = |other: &Claim| is_point(claim) && is_point(other) && claim.kind() == other.kind();
        let matches = known().map(|(at, other)| (claim.compare(other), at, other));
        let same = matches.filter(|&(comparison, _, other)| match comparison {
            Comparison::Equal => true,
            comparison => comparison.agrees() && rounds(other),
        });
        let (_, at, other) = same.min_by_key(|&(comparison, ..)| comparison)?;
        let theirs = &texts[at].raw[other.span.clone()];
        Some(match claim.period().zip(other.period()).filter(|(mine, theirs)| mine != theirs) {
            Some((_, period)) => format!("{theirs} per {period}, or {}", &text.raw[claim.span.clone()]),
            None => theirs.to_owned(),
        })
    };
    let premise = join(passage.iter().map(|&(at, statement)| plain(texts[at], statement, &|_| None)));
    (premise, join(statements.into_iter().map(|statement| plain(text, statement, &respell))))
}

fn join(statements: impl Iterator<Item = String>) -> String {
    statements.fold(String::new(), |joined, next| match joined.chars().last() {
        None => next,
        Some(last) if last.is_alphanumeric() || last == '%' => format!("{joined}. {next}"),
        Some(_) => format!("{joined} {next}"),
    })
}

/// Models do not know that "every 12 hours" is twice a day.
fn as_frequency(text: &Text, claim: &Claim) -> Option<String> {
    text.raw[..claim.span.start].trim_end().ends_with("very").then_some(())?;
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

/// The statement without Markdown, and a table row with its column headings.
fn plain(text: &Text, statement: usize, respell: &dyn Fn(&Claim) -> Option<String>) -> String {
    let span = text.span(statement);
    let (mut spelled, mut done) = (String::new(), span.start);
    for claim in text.claims(statement).iter().filter(|claim| claim.span.end <= span.end) {
        if let Some(spelling) = as_frequency(text, claim).or_else(|| respell(claim)) {
            spelled.extend([&text.raw[done..claim.span.start], &spelling]);
            done = claim.span.end;
        }
    }
    spelled.push_str(&text.raw[done..span.end]);
    if let Role::Row(header) = text.statements[statement].role {
        let cells = |row: &'_ str| row.trim().trim_matches('|').split('|').map(|cell| cell.trim().to_owned()).collect();
        let (headings, row): (Vec<_>, Vec<_>) = (cells(text.spelling(header)), cells(&spelled));
        spelled = match &row[..] {
            [label, value] => format!("{label}: {value}"),
            _ => headings
                .iter()
                .chain(std::iter::repeat(&String::new()))
                .zip(&row)
                .map(|(h, cell)| format!("{h}: {cell}"))
                .collect::<Vec<_>>()
                .join(", "),
        };
    }
    match spelled.rsplit_once(':').map(|(label, value)| (label.trim(), value.trim())) {
        Some((label, "true")) => spelled = format!("It is {label}"),
        Some((label, "false")) => spelled = format!("It is not {label}"),
        _ => {}
    }
    // The model reads "Fee: $5" better as a sentence.
    let ends_in_figure = text
        .claims(statement)
        .last()
        .is_some_and(|last| last.is_figure() && last.words.end == text.statements[statement].words.end);
    if ends_in_figure
        && text.statements[statement].role != Role::Sentence
        && text.claims(statement).len() == 1
        && spelled.matches(':').count() == 1
    {
        spelled = spelled.replacen(':', " is", 1);
    }
    spelled.replace("**", "").replace('`', "").split_whitespace().collect::<Vec<_>>().join(" ")
}

//! `steps-reversed`: each step may be in the source, and the order still be wrong.

use nexus_claims::{Span, Word};

use super::Doubt;
use crate::Rule;
use crate::read::source::Sources;
use crate::read::terms::Terms;
use crate::read::text::{Role, Text};
use crate::read::words::{Pattern, WordList};

/// How many statements apart two steps of a source may be.
const REACH: usize = 8;
/// Two steps whose terms are this alike are the same step.
const SAME_STEP: f32 = 0.7;

static FOLLOWS: Pattern = Pattern::new(
    r"^(?:and |only )?(?:then|next|after (?:that|this)|afterwards?|finally|lastly|second|third|once (?:that|this))(?: |$)",
);
static ORDERING: WordList = WordList::new("first second third then next finally lastly afterwards afterward step");

struct Step {
    terms: Terms,
    span: Span,
}

pub(super) fn check(text: &Text, sources: &Sources) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    for statement in text.assertions() {
        for [earlier, later] in orderings(text, statement, 1) {
            let Some(place) = sources.closest(&earlier.terms) else { continue };
            let is_same = |mine: &Step, theirs: &Step, other: &Step| {
                let likeness = mine.terms.likeness(&theirs.terms);
                likeness >= SAME_STEP && likeness > mine.terms.likeness(&other.terms)
            };
            let mut theirs = orderings(sources.text(place), place.statement, REACH).into_iter();
            if let Some([first, second]) =
                theirs.find(|[first, second]| is_same(&earlier, second, first) && is_same(&later, first, second))
            {
                let span = earlier.span.start.min(later.span.start)..earlier.span.end.max(later.span.end);
                let against = [first, second].map(|step| sources.excerpt(place.source, &step.span));
                doubts.push(Doubt::new(Rule::StepsReversed, &span, against));
            }
        }
    }
    doubts
}

/// The pairs of steps, the earlier first, that the statement orders: in itself, or after up to `reach` earlier ones.
fn orderings(text: &Text, statement: usize, reach: usize) -> Vec<[Step; 2]> {
    let words = text.words(statement);
    let mut pairs = Vec::from_iter(within(text, words));
    let mut at = statement;
    while statement - at < reach
        && let Some(previous) = step_before(text, at)
    {
        pairs.extend(step(text, text.words(previous)).zip(step(text, words)).map(<[Step; 2]>::from));
        at = previous;
    }
    pairs
}

fn step_before(text: &Text, statement: usize) -> Option<usize> {
    let words = text.words(statement);
    if text.role(statement) == Role::Step {
        // A list that starts again at 1 is another list.
        let before = text.raw[..text.span(statement).start].trim_end_matches([' ', '*', '.', ')']);
        let is_first = before.ends_with('1') && !before[..before.len() - 1].ends_with(|c: char| c.is_ascii_digit());
        let mut earlier = (statement.saturating_sub(REACH)..statement).rev();
        return earlier.find(|&at| text.role(at) == Role::Step).filter(|_| !is_first);
    }
    statement.checked_sub(1).filter(|_| FOLLOWS.is_match(&text.line(&words[..words.len().min(4)])))
}

/// "A, then B", "A before B", "B after A", "Before B, A" and "After A, B".
fn within(text: &Text, words: &[Word]) -> Option<[Step; 2]> {
    let at = words.iter().position(|word| ["then", "before", "after", "once"].contains(&&*text.lower(word)))?;
    let is_forward = ["then", "before"].contains(&&*text.lower(&words[at]));
    if words.iter().any(|word| word.negated) {
        return None;
    }
    let opens = text.terms_of(&words[..at]).is_empty();
    let split = if opens { words.iter().position(|word| word.clause > words[at].clause)? } else { at };
    let (first, second) = (step(text, &words[..split])?, step(text, &words[split..])?);
    Some(if is_forward != opens { [first, second] } else { [second, first] })
}

fn step(text: &Text, words: &[Word]) -> Option<Step> {
    let terms = text.terms_of(words.iter().filter(|word| !text.is(word, &ORDERING)));
    let span = words.first()?.span.start..words.last()?.span.end;
    (terms.len() > 1).then_some(Step { terms, span })
}

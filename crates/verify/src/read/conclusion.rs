//! Where an answer answers: its marked conclusion, the result of its working, or else its opening.

use std::ops::Range;

use nexus_claims::Claim;

use super::question::{Asks, Question};
use super::refusal;
use super::text::{Role, Text};
use super::words::{Pattern, WordList};

/// An answer with no more terms than this is a bare phrase, which means something only beside its question.
pub(crate) const TERSE_TERMS: usize = 4;
/// An answer with more statements than this shows its working.
pub(crate) const LONG_STATEMENTS: usize = 3;
const LEAD_BYTES: usize = 400;

static ANSWER_LABEL: Pattern = Pattern::new(
    r"(?ix) ^ [*\ ]* (?: a | answer | final\ answer | result | conclusion | antwort | réponse | respuesta ) [*\ ]* :
    | ^ [\ -~]{0,36}? (?: (?:the|final|correct)\ answer\ is | \\boxed )",
);
static CONCLUDING: Pattern = Pattern::new(
    r"^(?:so|therefore|thus|hence|in (?:conclusion|summary|short|total)|that (?:means|makes)|this (?:means|gives)|donc|entonces)(?: |$)",
);
static SCALE: Pattern = Pattern::new(
    r"(?ix) (?-u:\b)in\ (?:(?:usd|eur|gbp|us\$|\$|€|£|dollars)\ ?)? (thousand|million|billion)s(?-u:\b) | \(\ ?(?:in\ )?[$€£]?\ ?'?(000)s?\ ?\)",
);
static RESULT_VERBS: WordList = WordList::new("is was are were be equals of approximately");

/// Where a label such as "Answer:" or "the answer is" ends.
pub(crate) fn answer_label(statement: &str) -> Option<usize> {
    ANSWER_LABEL.find(statement).map(|label| label.end())
}

/// The power of ten of a scale that is stated apart from its figures: "(in thousands)".
pub(crate) fn stated_scale(text: &str) -> Option<u32> {
    let found = SCALE.captures_iter(text).last()?;
    Some(match found.get(1).map(|word| word.as_str().to_ascii_lowercase()).as_deref() {
        Some("million") => 6,
        Some("billion") => 9,
        _ => 3,
    })
}

/// The statement that is marked as the answer, or that ends a calculation.
pub(crate) fn marked(text: &Text, question: &Question) -> Option<usize> {
    /// An "A:" further from the end is more likely an option or a speaker than the answer.
    const REACH: usize = 3;
    let is_labelled = |statement: usize| answer_label(text.spelling(statement)).is_some();
    let follows_label = |statement: usize| {
        let title = statement.checked_sub(1).filter(|&title| text.role(title) == Role::Label);
        title.is_some_and(|title| is_labelled(title) || is_labelled_heading(text, title))
    };
    let mut last_few = text.assertions().rev().take(REACH);
    if let Some(labelled) = last_few.find(|&statement| is_labelled(statement) || follows_label(statement)) {
        return Some(labelled);
    }
    if question.asks == Asks::YesOrNo {
        static YES_OR_NO: Pattern = Pattern::new(r"^(?:Yes|No)\**[,.]");
        let says_which = |&statement: &usize| YES_OR_NO.is_match(text.spelling(statement));
        let opens_with_it = text.assertions().next().is_some_and(|first| says_which(&first));
        return text.assertions().rev().take(2).find(says_which).filter(|_| !opens_with_it);
    }
    if !question.wants_figure() {
        return None;
    }
    let has_amount = |&statement: &usize| text.claims(statement).iter().any(is_amount);
    let concludes = |&statement: &usize| {
        let words = text.words(statement);
        CONCLUDING.is_match(&text.line(&words[..words.len().min(2)]))
    };
    let mut with_amounts = text.assertions().rev().filter(has_amount);
    // A long question has many words that its answer need not repeat.
    let is_all_asked = |statement: usize| {
        let own = text.topic_of(text.words(statement));
        own.len() > 1 && own.share_in(&question.given) >= 0.75
    };
    // After its working, a long answer says the question again with its figure.
    let restates = |&statement: &usize| {
        let is_long = text.assertions().nth(LONG_STATEMENTS).is_some();
        let is_on_topic = question.subject().share_in(text.terms(statement)) > 0.5 || is_all_asked(statement);
        is_long && is_on_topic && text.role(statement) != Role::Cell
    };
    let mut last_few = with_amounts.clone().take(REACH);
    let concluding = last_few.clone().find(concludes).or_else(|| last_few.find(restates));
    // Or it gives the figure first, and then shows how it came to it.
    let opening = text.assertions().next().filter(has_amount).filter(restates).filter(|&first| {
        result(text, first, question).is_some() && !has_equation(text.spelling(first)) && !opens_working(text, first)
    });
    concluding.or(opening).or_else(|| with_amounts.next().filter(|_| has_equation(&text.raw)))
}

/// "To find the margin, we take the revenue of $5 million" is where a calculation starts.
fn opens_working(text: &Text, statement: usize) -> bool {
    static WORKING: Pattern = Pattern::new(r"^(?:to|first|let|we|given|if|since)(?: |$)");
    WORKING.is_match(&text.line(text.words(statement)))
}

fn is_labelled_heading(text: &Text, title: usize) -> bool {
    answer_label(&format!("{}:", text.spelling(title))).is_some()
}

fn is_amount(claim: &Claim) -> bool {
    claim.amount().is_some() && !claim.is_ordinal()
}

/// Whether there is an equals sign before a number. One in a URL or an assignment of text is no working.
pub(crate) fn has_equation(raw: &str) -> bool {
    static EQUATION: Pattern = Pattern::new(r"(?:[0-9)%} ][=≈]|\\approx) *[*\\$€£(~-]* *\.?[0-9]");
    EQUATION.is_match(raw)
}

/// The figure that a conclusion arrives at, as an index into the claims.
pub(crate) fn result(text: &Text, conclusion: usize, question: &Question) -> Option<usize> {
    let claims = &text.reading.claims;
    let is_worked = question.wants_figure() || has_equation(&text.raw);
    if !is_worked && (text.claims(conclusion).len() != 1 || text.terms(conclusion).len() > 2) {
        return None;
    }
    let figures: Vec<usize> =
        text.statements[conclusion].claims.clone().filter(|&claim| claims[claim].amount().is_some()).collect();
    if let Some(sign) = text.spelling(conclusion).rfind(['=', '≈']) {
        return figures.into_iter().find(|&claim| claims[claim].span.start > text.span(conclusion).start + sign);
    }
    let only = |keep: &dyn Fn(&Claim) -> bool| {
        let mut kept = figures.iter().copied().filter(|&claim| keep(&claims[claim]));
        kept.next().filter(|_| kept.next().is_none())
    };
    let is_bold = |claim: &Claim| text.raw[..claim.span.start].ends_with("**");
    let follows_verb = |claim: &Claim| {
        claim.words.start.checked_sub(1).is_some_and(|word| text.is(&text.reading.words[word], &RESULT_VERBS))
    };
    let is_news = |claim: &Claim| question.is_news(text, claim);
    only(&|_| true)
        .or_else(|| only(&is_news))
        .or_else(|| only(&is_bold))
        .or_else(|| only(&|claim| is_news(claim) && follows_verb(claim)))
}

/// The first statement that says something to the point, with the list that it opens.
pub(crate) fn opening(text: &Text, question: &Question) -> Range<usize> {
    let Some(start) = first_to_the_point(text, question).or_else(|| text.assertions().next()) else { return 0..0 };
    let is_fragment = |statement: usize| {
        matches!(text.role(statement), Role::Item | Role::Step) && text.terms(statement).len() <= TERSE_TERMS
    };
    let mut end = start + 1;
    if question.is_narrow() && (is_fragment(start) || text.spelling(start).ends_with(':')) {
        let fits = |statement: usize| text.span(statement).end - text.span(start).start <= LEAD_BYTES;
        while end < text.statements.len() && is_fragment(end) && fits(end) {
            end += 1;
        }
    }
    start..end
}

fn first_to_the_point(text: &Text, question: &Question) -> Option<usize> {
    const LOOK_AHEAD: usize = 8;
    let says_something = |&statement: &usize| {
        let is_new = question.asks == Asks::YesOrNo
            || text.is_negative(statement)
            || text.terms(statement).iter().any(|term| question.is_new(term));
        is_new && !text.spelling(statement).ends_with('?') && !refusal::declines(text, statement, question)
    };
    let candidates: Vec<usize> = text.assertions().take(LOOK_AHEAD).filter(says_something).collect();
    let news = |statement: usize| text.claims(statement).iter().filter(|claim| question.is_news(text, claim));
    let nearness = |statement: usize| text.terms_in_context(statement).shared(&question.topic);
    let is_to_the_point = |statement: usize| {
        let is_bare = text.terms(statement).len() <= 1;
        is_bare || news(statement).next().is_some() || nearness(statement) > 0 || question.asks == Asks::Task
    };

    let mut fitting = candidates.clone();
    fitting.retain(|&statement| news(statement).any(|claim| question.asks_for(claim)));
    if fitting.is_empty() {
        fitting = candidates.iter().copied().filter(|&statement| is_to_the_point(statement)).collect();
    }
    let Some(&first) = fitting.first() else { return candidates.first().copied() };
    // An answer may open with background, and come to the question's own words later.
    let may_be_working = question.wants_figure() && nearness(first) == 0 && text.terms(first).len() > 2;
    let may_be_background = may_be_working || text.terms(first).len() > TERSE_TERMS || !text.context(first).is_empty();
    if question.asks == Asks::Task || !may_be_background {
        return Some(first);
    }
    fitting.into_iter().rev().max_by_key(|&statement| nearness(statement))
}

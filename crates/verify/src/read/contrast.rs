//! What a text brings up only to put it aside: "It used to be 60", "Many think it is 14. That is wrong."

use nexus_claims::{Claim, Comparison, Kind, Span, Word};

use super::text::Text;
use super::words::{Pattern, WordList};

static BELIEF: Pattern = Pattern::new(
    r"(?x) (?:^|\ ) (?:
      (?:common|popular|widespread|frequent)\ (?:belief|assumption|mistake) | misconception | myth
    | (?:many|some|most|people|you|one|they)\ (?:[a-z]+\ ){0,2}? (?:think|believe|assume|say|claim|expect|heard|guess)
    | (?:often|commonly|widely|sometimes)\ (?:[a-z]+\ )? (?:thought|believed|assumed|said|claimed|quoted|cited)
    ) (?:\ |$)",
);
static IS_FALSE: WordList = WordList::new("misconception myth mistake mistakenly wrongly incorrectly falsely");
static REBUTTAL: Pattern = Pattern::new(
    r"^(?:(?:but|however|and) )?(?:that|this|they|it|which) (?:is |are |was )?(?:wrong|incorrect|false|mistaken|outdated|a myth|(?:not|isnt) (?:true|correct|right|so|the case))$",
);
static TURN: Pattern = Pattern::new(r"^(?:but|however|yet|actually|in fact|in reality|really)(?: |$)");

static FORMERLY: Pattern = Pattern::new(
    r"(?:^| )(?:used to|was|were|had been|previously|formerly|originally|initially|until|old|previous|former|earlier)(?: |$)",
);
static NOW: WordList = WordList::new("now currently today current henceforth nowadays");
static CHANGED: WordList = WordList::new(
    "adjusted amended changed corrected cut decreased dropped extended fallen fell grew grown increased lengthened \
     lowered moved postponed raised reduced revised risen rose shortened updated",
);
static PAST: WordList =
    WordList::new("was were had did until before previous previously originally original formerly initially used");

fn clauses(text: &Text) -> Vec<&[Word]> {
    text.reading.words.chunk_by(|a, b| a.clause == b.clause).collect()
}

fn span_of(words: &[Word]) -> Span {
    words[0].span.start..words[words.len() - 1].span.end
}

/// The beliefs that the text reports and rejects, with the words that reject them.
pub(crate) fn rejected_beliefs(text: &Text) -> Vec<Span> {
    let clauses = clauses(text);
    let mut spans = Vec::new();
    for (at, pair) in clauses.windows(2).enumerate() {
        let (belief, next) = (pair[0], text.line(pair[1]));
        if !BELIEF.is_match(&text.line(belief)) {
            continue;
        }
        if REBUTTAL.is_match(&next) {
            // With nothing after it, the rejection is the answer.
            if at + 2 < clauses.len() {
                spans.push(span_of(belief).start..clauses[at + 2][0].span.start);
            }
        } else if TURN.is_match(&next) || text.has_any(belief, &IS_FALSE) {
            spans.push(span_of(belief).start..pair[1][0].span.start);
        }
    }
    spans
}

/// Whether the words before `claim` in its clause announce it as the value that holds now.
pub(crate) fn is_announced_as_new(text: &Text, claim: &Claim) -> bool {
    const REACH: usize = 12;
    let words = &text.reading.words;
    let near = &words[claim.words.start.saturating_sub(REACH)..words.len().min(claim.words.end + REACH)];
    let follows_to = claim.words.start.checked_sub(1).is_some_and(|at| &*words[at].key == "to");
    let mut clause = near.iter().filter(|word| word.clause == claim.clause);
    !claim.negated && clause.any(|word| text.is(word, &NOW) || follows_to && text.is(word, &CHANGED))
}

pub(crate) fn is_cue_of_change(text: &Text, word: &Word) -> bool {
    text.is(word, &NOW) || text.is(word, &CHANGED)
}

/// The figures that the text gives as former values, each with its clause if that says no more.
pub(crate) fn former_values(text: &Text) -> Vec<Span> {
    /// How many figures apart an old value and the new one may be.
    const REACH: usize = 3;
    let figures: Vec<&Claim> = text.reading.claims.iter().filter(|claim| claim.amount().is_some()).collect();
    if figures.len() < 2 || !text.reading.words.iter().any(|word| is_cue_of_change(text, word)) {
        return Vec::new();
    }
    let clauses = clauses(text);
    let mut spans = Vec::new();
    for (at, old) in figures.iter().enumerate() {
        let near = &figures[at.saturating_sub(REACH)..figures.len().min(at + REACH + 1)];
        let replaces = |new: &&&Claim| old.compare(new) == Comparison::Different && is_announced_as_new(text, new);
        let Some(new) =
            near.iter().find(replaces).filter(|_| !is_announced_as_new(text, old) || follows_from(text, old))
        else {
            continue;
        };
        let Some(clause) = clauses.get(old.clause) else { continue };
        if follows_from(text, old) {
            spans.push(text.reading.words[old.words.start - 1].span.start..old.span.end);
        } else if new.clause != old.clause && FORMERLY.is_match(&text.line(clause)) {
            let end = clauses.get(old.clause + 1).map_or(span_of(clause).end, |next| next[0].span.start);
            spans.push(span_of(clause).start..end);
        }
    }
    spans
}

pub(crate) fn follows_from(text: &Text, claim: &Claim) -> bool {
    claim.words.start.checked_sub(1).is_some_and(|at| &*text.reading.words[at].key == "from")
}

/// Whether words may be speaking of another time than the present.
pub(crate) fn looks_back(text: &Text, words: &[Word]) -> bool {
    let is_date = |word: &Word| word.claim.is_some_and(|claim| text.reading.claims[claim].kind() == Kind::Date);
    text.has_any(words, &PAST) || words.iter().any(is_date)
}

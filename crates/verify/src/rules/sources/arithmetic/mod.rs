//! `worked-figure`, `wrong-total` and `wrong-direction`: a figure that follows from the sources' figures.
//!
//! Enough figures can be combined into anything. So an operation is tried only where the words ask for it, and only on
//! the figures of the things that are named.

mod calculator;
mod dates;
pub(super) mod equations;
pub(super) mod extremes;
mod operands;

use nexus_claims::{Claim, Decimal, Kind, Trend, Value, WordClass};

use self::calculator::{Calculator, Working};
use self::operands::{Operand, PAIRED, have_same_unit};
use super::{Assertion, Doubt, StatementCheck};
use crate::read::terms::word_term;
use crate::read::words::{DISCOURSE, WordList};
use crate::rules::figures::{self, Match, Placed};
use crate::{Rule, Support};

static SUM: WordList =
    WordList::new("total totals totaling totalling sum altogether together combined all overall both plus adding");
static AVERAGE: WordList = WordList::new("average averages averaged mean");
static MORE: WordList = WordList::new("more higher greater larger bigger longer older heavier faster expensive extra");
static LESS: WordList = WordList::new("less fewer lower smaller shorter younger lighter slower cheaper");
static CHANGE: WordList = WordList::new(
    "difference differ gap left remain remains remaining change changed increase increased decrease decreased rise \
     rose fall fell grow grew growth drop dropped decline declined save saves saving savings up down profit net owe owes",
);
/// Verbs that only join a figure to its subject.
static JOINING: WordList =
    WordList::new("come comes came amount amounts make makes get gets pay cost costs price need");

/// Checks `figure` if it is one that was worked out, and says whether it is.
pub(super) fn check(assertion: &Assertion, figure: Placed, is_sourced: bool, check: &mut StatementCheck) -> bool {
    let Assertion { text, statement, question, sources, .. } = *assertion;
    let is_asked_for = |cues: &WordList| {
        text.has_any(text.words(statement), cues)
            || assertion.is_the_answer() && question.text.has_any(question.words(), cues)
    };
    let wants_total = is_asked_for(&SUM) || is_asked_for(&AVERAGE);
    // A difference may happen to equal a figure of the sources.
    let compares = text.words(statement).iter().any(|word| &*word.key == "than" && word.claim.is_none())
        && figures::is_substantial(text, figure.claim);
    if is_sourced && !(wants_total && assertion.is_the_answer() || compares) || !question.is_news(text, figure.claim) {
        return false;
    }
    let calculator = Calculator::new(assertion, figure);
    let total = calculator.total(is_asked_for(&AVERAGE));
    let is_total = total.as_ref().is_some_and(|(value, _)| is_rounding_of(figure.claim, *value));
    let wants_difference = figure.claim.trend.is_some() || [&MORE, &LESS, &CHANGE].into_iter().any(is_asked_for);
    let working = match total {
        Some((_, working)) if is_total && (wants_total || calculator.has_counts()) => Some(working),
        Some((value, working)) if is_sourced && wants_total && gives_part_as_total(figure, &working) => {
            let parts = working.operands.iter().take(PAIRED);
            let against = parts.filter_map(|part| Some(sources.excerpt(part.place?.source, &part.figure.claim.span)));
            let detail = format!("{} is {}", working.spelled.replacen("The", "the", 1), value.round_dp(4).normalize());
            check.doubts.push(Doubt::new(Rule::WrongTotal, &figure.claim.span, against).because(detail));
            return true;
        }
        _ if is_sourced && compares => calculator.difference(),
        _ if is_sourced => None,
        _ => {
            let other =
                calculator.product().or_else(|| calculator.percentage()).or_else(|| dates::work_out(&calculator));
            let other = other.or_else(|| if wants_total { calculator.total_of_list() } else { None });
            other.or_else(|| if wants_difference { calculator.difference() } else { None })
        }
    };
    let Some(working) = working else { return false };
    if is_reversed(assertion, figure, &working) {
        // A source's own figure that happens to be a difference too was not meant as one.
        if is_sourced {
            return false;
        }
        let against = working.operands.iter().filter_map(|part| Some(sources.whole(part.place?)));
        check.doubts.push(Doubt::new(Rule::WrongDirection, &assertion.span(), against));
    } else if says_no_more(assertion, &working) {
        check.support = Some(Support::WorkedFigure);
    }
    check.closest = working.operands.iter().find_map(|operand| operand.place).or(check.closest);
    check.workings.push(format!("{} is {}.", working.spelled, figure.spelling()));
    true
}

/// "It rose from $9 to $7" is wrong whatever the sources say.
pub(super) fn check_direction(assertion: &Assertion) -> Option<Doubt> {
    static UP: WordList =
        WordList::new("rose rise rises risen increased increases grew grown raised climbed jumped up");
    static DOWN: WordList =
        WordList::new("fell falls fallen dropped drops decreased decreases declined reduced lowered cut down");
    let Assertion { text, statement, .. } = *assertion;
    let word_before = |claim: &Claim| claim.words.start.checked_sub(1).map(|at| text.lower(&text.reading.words[at]));
    let amounts: Vec<&Claim> =
        text.claims(statement).iter().filter(|claim| claim.amount().is_some() && !claim.is_ordinal()).collect();
    amounts.windows(2).find_map(|pair| {
        let (from, to) = (pair[0].amount()?, pair[1].amount()?);
        let is_route = word_before(pair[0])? == "from" && word_before(pair[1])? == "to";
        let before = text.words_in(&(assertion.span().start..pair[0].span.start));
        let verb = before.iter().rev().take(5).find(|word| text.is(word, &UP) || text.is(word, &DOWN))?;
        let is_comparable = have_same_unit(from, to) && from.value != to.value;
        let is_wrong = is_route && is_comparable && !verb.negated && text.is(verb, &UP) != (to.value > from.value);
        is_wrong.then(|| Doubt::new(Rule::WrongDirection, &(verb.span.start..pair[1].span.end), None))
    })
}

/// Whether the answer's total is one of the parts, which no source calls a total.
fn gives_part_as_total(figure: Placed, working: &Working) -> bool {
    let Placed { text, statement, claim, .. } = figure;
    let parts = &working.operands;
    let is_a_part = parts.iter().any(|part| figures::compare(part.figure.claim, claim) == Match::Agrees);
    let is_only_figure =
        Placed::figures(text, statement).filter(|other| other.claim.kind() == claim.kind()).count() == 1;
    let names_parts = parts.iter().all(|part| text.terms(statement).covers(&part.about));
    let is_total = |part: &Operand| part.figure.text.has_any(part.figure.text.words(part.figure.statement), &SUM);
    // Many figures of one sort in prose, or a rough one, are estimates and no bill.
    let is_estimate = claim.is_hedged() || parts.len() > PAIRED;
    is_a_part && is_only_figure && !names_parts && !is_estimate && !parts.iter().any(is_total)
}

/// Whether `claim` is `value`, to the digits that it shows.
fn is_rounding_of(claim: &Claim, value: Decimal) -> bool {
    let Some(amount) = claim.amount().filter(|amount| amount.from.is_none() && amount.bound.is_none()) else {
        return false;
    };
    let half_step = Decimal::new(5, (amount.value.scale() + 1).min(Decimal::MAX_SCALE));
    let is_near = amount.value.saturating_sub(value).abs() <= half_step && value.scale() > amount.value.scale();
    is_near || claim.value.compare(&Value::Amount(amount.with_value(value))).agrees()
}

/// Whether "A is $5 more than B" or "it rose by $5" has a difference the wrong way round.
fn is_reversed(assertion: &Assertion, result: Placed, working: &Working) -> bool {
    let Assertion { text, statement, .. } = *assertion;
    let [a, b] = &working.operands[..] else { return false };
    if !a.is_like(b) {
        return false;
    }
    let words = text.words(statement);
    if let Some(than) = words.iter().position(|word| &*word.key == "than") {
        let compared_with = text.terms_of(&words[than..]);
        let is_second = |own: &Operand, other: &Operand| own.about.without(&other.about).shared(&compared_with) > 0;
        let (first, second) = match (is_second(a, b), is_second(b, a)) {
            (false, true) => (a, b),
            (true, false) => (b, a),
            _ => return false,
        };
        let says_more = !text.has_any(&words[..than], &LESS);
        return says_more != (first.value() > second.value());
    }
    let date = |operand: &Operand| {
        let Placed { text, statement, claim, .. } = operand.figure;
        let dates = text.claims(statement).iter().filter(|other| other.kind() == Kind::Date);
        dates
            .min_by_key(|date| (date.clause != claim.clause, date.span.start.abs_diff(claim.span.end)))
            .map(Claim::canonical)
    };
    match (result.claim.trend, date(a), date(b)) {
        (Some(trend), Some(a_date), Some(b_date)) if a_date != b_date => {
            (trend == Trend::Up) != ((a_date > b_date) == (a.value() > b.value()))
        }
        _ => false,
    }
}

/// Whether the statement has no words but those of its operands, its question and its operation.
fn says_no_more(assertion: &Assertion, working: &Working) -> bool {
    let Assertion { text, statement, question, sources, .. } = *assertion;
    let places = working.operands.iter().filter_map(|operand| operand.place);
    let known = places.fold(question.given.clone(), |known, place| known.with(&sources.terms(place)));
    let is_known = |word: &nexus_claims::Word| match word.class {
        WordClass::Negation => false,
        WordClass::Content => {
            let lists = [&SUM, &AVERAGE, &MORE, &LESS, &CHANGE, &JOINING, &DISCOURSE];
            known.has(word_term(&word.key)) || lists.iter().any(|list| text.is(word, list))
        }
        WordClass::Function | WordClass::Figure => true,
    };
    text.words(statement).iter().all(is_known)
}

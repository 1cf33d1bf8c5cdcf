//! Two answers that each end in a conclusion: an option, or the result of a calculation. Working is not compared.

use nexus_claims::{Amount, Claim, Date, Decimal, Value};

use super::Objection;
use crate::read::conclusion::{LONG_STATEMENTS, answer_label, has_equation};
use crate::read::contrast;
use crate::read::question::Question;
use crate::read::reply::Reply;
use crate::rules::figures::{self, Match};
use crate::{Rule, Support};

/// Agreement or an objection, where the conclusions establish either.
pub(super) fn compare(first: &Reply, second: &Reply, question: &Question) -> Option<Result<Support, Objection>> {
    if let (Some(mine), Some(theirs)) = (&first.choice, &second.choice) {
        // A question may list one option twice.
        if question.options[mine.option].raw == question.options[theirs.option].raw {
            return Some(Ok(Support::SameOption));
        }
        return Some(Err(Objection::critical(Rule::OtherOption, [mine.span.clone(), theirs.span.clone()])));
    }
    let (mine, theirs) = (asked_figure(first, question)?, asked_figure(second, question)?);
    let is_same_sense = (mine.negated, mine.trend) == (theirs.negated, theirs.trend);
    let as_written = figures::compare(mine, theirs);
    if as_written != Match::Agrees && is_same_sense && agree_when_scaled((first, mine), (second, theirs)) {
        return Some(Ok(Support::SameResult));
    }
    let has_results = first.result.is_some() && second.result.is_some();
    let spans = [mine.span.clone(), theirs.span.clone()];
    match as_written {
        Match::Agrees => {
            let are_worked = has_results && is_worked(first) && is_worked(second);
            let has_working = [first, second].iter().any(|reply| reply.lead.start > 0);
            let are_conclusions = question.is_narrow()
                && has_working
                && is_to_the_point(first, question)
                && is_to_the_point(second, question);
            ((are_worked || are_conclusions) && is_same_sense).then_some(Ok(Support::SameResult))
        }
        _ if !has_results => None,
        Match::Differs if are_close(mine, theirs) => Some(Err(Objection::critical(Rule::CloseResults, spans))),
        Match::Differs if may_conclude_with(first, theirs) || may_conclude_with(second, mine) => {
            Some(Err(Objection::minor(Rule::OtherResult, spans)))
        }
        Match::Differs => Some(Err(Objection::critical(Rule::OtherResult, spans))),
        other => Some(Err(Objection::critical(other.rule()?, spans))),
    }
}

/// The result, or else the one amount that the lead gives, apart from any that it is "up from".
fn asked_figure<'a>(reply: &'a Reply, question: &Question) -> Option<&'a Claim> {
    let is_asked = |claim: &&Claim| amount(reply, claim).is_some() && !contrast::follows_from(&reply.text, claim);
    let mut amounts = reply.news(question).into_iter().filter(is_asked);
    amounts.next().filter(|_| amounts.next().is_none())
}

/// An answer that is nothing but "1577" gives an amount, though it looks like a year.
fn amount(reply: &Reply, claim: &Claim) -> Option<Amount> {
    match claim.value {
        Value::Date(Date::YearOrCount(count)) if reply.scale.is_some() && reply.bare_claim().is_some() => {
            Some(Amount::default().with_value(count.into()))
        }
        _ => claim.amount().cloned(),
    }
}

/// Whether an answer that does not mark its result has `claim` where a result could also be: first, or near the end.
fn may_conclude_with(reply: &Reply, claim: &Claim) -> bool {
    let text = &reply.text;
    let is_marked = answer_label(&text.raw[reply.lead_span()]).is_some();
    let mut ends = text.assertions().take(1).chain(text.assertions().rev().take(2));
    !is_marked
        && ends.any(|statement| text.claims(statement).iter().any(|own| figures::compare(own, claim) == Match::Agrees))
}

/// Whether the lead is the figure alone, or has it among the question's own words.
fn is_to_the_point(reply: &Reply, question: &Question) -> bool {
    reply.bare_claim().is_some() || question.subject().share_in(&reply.lead_terms()) > 0.5
}

/// Whether the figure is all that the answer says, or all that its working leads to.
fn is_worked(reply: &Reply) -> bool {
    reply.bare_claim().is_some() || has_equation(&reply.text.raw) || reply.text.statements.len() > LONG_STATEMENTS
}

/// "$5,466 (in millions)" is $5.466 billion.
fn agree_when_scaled(first: (&Reply, &Claim), second: (&Reply, &Claim)) -> bool {
    let readings = |(reply, claim): (&Reply, &Claim)| {
        let has_own_scale = reply.text.raw[claim.span.clone()].contains(char::is_alphabetic);
        let scale = reply.scale.filter(|_| !has_own_scale);
        let scaled = scale.and_then(|power| amount(reply, claim)?.scaled(power));
        let mut readings = vec![claim.value.clone()];
        readings.extend(scaled.map(Value::Amount));
        readings
    };
    let (mine, theirs) = (readings(first), readings(second));
    let has_scale = mine.len() + theirs.len() > 2;
    has_scale && mine.iter().any(|a| theirs.iter().any(|b| a.compare(b).agrees()))
}

/// Whether two results with decimals are within a hundredth of each other.
fn are_close(mine: &Claim, theirs: &Claim) -> bool {
    let (Some(a), Some(b)) = (mine.amount(), theirs.amount()) else { return false };
    let is_near = a.value.saturating_sub(b.value).abs() < a.value.abs() / Decimal::ONE_HUNDRED;
    is_near && a.unit() == b.unit() && !(a.value.is_integer() && b.value.is_integer())
}

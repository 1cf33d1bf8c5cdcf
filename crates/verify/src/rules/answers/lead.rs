//! Compares two answers on the thing that was asked.

use nexus_claims::{Claim, Kind};

use super::Objection;
use super::details::TWIN_LIKENESS;
use crate::read::question::{Asks, Question};
use crate::read::reply::Reply;
use crate::rules::figures::{self, Match};
use crate::rules::wording::{self, Wording};
use crate::{Rule, Support};

pub(crate) enum Lead {
    Agreed(Support),
    NotAgreed,
    /// The model must say.
    Open {
        shared: Shared,
        /// For each answer, whether it may bear out the other. The model is no judge of figures, so its entailment
        /// does not count past one that the rules find to differ.
        can_entail: [bool; 2],
    },
}

/// What the leads have in common that the question did not supply.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shared {
    Nothing,
    /// The name, the yes or no, or the figure that was asked for; or both deny what the question supposes.
    Reply,
    /// All their figures, so that only the meaning around them can differ.
    Figures {
        is_reply: bool,
    },
}

/// Agreement or an objection, where the rules can establish either.
pub(super) fn compare(first: &Reply, second: &Reply, question: &Question) -> Option<Result<Support, Objection>> {
    if question.asks == Asks::YesOrNo
        && let (Some((mine, my_span)), Some((theirs, their_span))) = (first.says_yes(), second.says_yes())
        && mine != theirs
    {
        return Some(Err(Objection::critical(Rule::YesAgainstNo, [my_span, their_span])));
    }
    let (mine, theirs) = (Wording::of(&first.text, first.lead.clone()), Wording::of(&second.text, second.lead.clone()));
    if mine.same_as(&theirs) {
        return Some(Ok(Support::SameWords));
    }
    if first.leads_with_code() || second.leads_with_code() {
        return None;
    }
    if first.text.certain_language().is_some() && mine.same_reply(&theirs, question) {
        return Some(Ok(Support::SameReply));
    }
    if question.is_narrow()
        && let Some((rule, my_span, their_span)) = mine.conflict(&theirs)
    {
        return Some(Err(Objection::critical(rule, [my_span, their_span])));
    }
    let is_bare = [first, second].iter().any(|reply| reply.bare_claim().is_some_and(Claim::is_figure));
    let is_reply = |claim: &Claim| question.asks_for(claim) || claim.is_figure() && is_bare;
    let figure = rivals(first, second, question, &is_reply);
    let (a, b, matched) = figure.or_else(|| rivals(first, second, question, &|claim| claim.kind() == Kind::Law))?;
    let rule = if a.is_figure() { matched.rule()? } else { Rule::OtherName };
    Some(Err(Objection::critical(rule, [a.span.clone(), b.span.clone()])))
}

/// The closest two of the leads' chosen claims, when neither answer has any of the other's anywhere.
fn rivals<'a>(
    first: &'a Reply,
    second: &'a Reply,
    question: &Question,
    choose: &dyn Fn(&Claim) -> bool,
) -> Option<(&'a Claim, &'a Claim, Match)> {
    let chosen =
        |reply: &'a Reply| reply.news(question).into_iter().filter(|c| !c.negated && choose(c)).collect::<Vec<_>>();
    let (mine, theirs) = (chosen(first), chosen(second));
    if mine.iter().any(|claim| states(second, claim)) || theirs.iter().any(|claim| states(first, claim)) {
        return None;
    }
    let pairs = mine.iter().flat_map(|&a| theirs.iter().map(move |&b| (a, b, figures::compare(a, b))));
    pairs
        .filter(|&(.., matched)| matched != Match::Unrelated)
        .min_by_key(|&(a, b, matched)| (matched, a.kind() != b.kind()))
}

/// Whether the answer gives `claim`. The working of a calculation does not count.
pub(crate) fn states(reply: &Reply, claim: &Claim) -> bool {
    match reply.result {
        Some(result) => figures::compare(&reply.text.reading.claims[result], claim) == Match::Agrees,
        None => figures::is_stated(claim, &reply.text, &reply.lead_terms(), 0.0),
    }
}

pub(super) fn open(first: &Reply, second: &Reply, question: &Question) -> Lead {
    let can_entail = [can_entail(first, second, question), can_entail(second, first, question)];
    Lead::Open { shared: shared(first, second, question), can_entail }
}

fn can_entail(from: &Reply, to: &Reply, question: &Question) -> bool {
    let given = from.news(question);
    let differs = |claim: &Claim| {
        let is_rival = |other: &Claim| other.kind() == claim.kind() && figures::compare(claim, other) == Match::Differs;
        claim.is_figure() && !states(from, claim) && given.iter().any(|other| is_rival(other) && !states(to, other))
    };
    !to.news(question).into_iter().any(differs)
}

fn shared(first: &Reply, second: &Reply, question: &Question) -> Shared {
    let (mine, theirs) = (first.news(question), second.news(question));
    let is_reply = match question.asks {
        Asks::YesOrNo => first.says_yes().zip(second.says_yes()).is_some_and(|(a, b)| a.0 == b.0),
        Asks::Amount | Asks::Date => mine.iter().any(|claim| question.asks_for(claim) && is_in(claim, &theirs)),
        Asks::Thing => {
            let is_rival = |claim: &Claim, other: &Claim| wording::are_rivals(claim, other) && !is_in(other, &mine);
            let has_rival =
                |claim: &&Claim| !is_in(claim, &theirs) && theirs.iter().any(|other| is_rival(claim, other));
            mine.iter().any(|claim| !claim.is_figure() && is_in(claim, &theirs)) && !mine.iter().any(has_rival)
        }
        Asks::Explanation | Asks::Task => false,
    };
    if has_figures_all_in(&mine, &theirs) && has_figures_all_in(&theirs, &mine) {
        // In nearly the same words, the few that differ are the point: "a penalty of 5%", "a subsidy of 5%".
        let (mine, theirs) = (first.own_terms(question), second.own_terms(question));
        Shared::Figures { is_reply: is_reply && (mine.nests(&theirs) || mine.likeness(&theirs) < TWIN_LIKENESS) }
    } else if is_reply || first.denies(question) && second.denies(question) {
        Shared::Reply
    } else {
        Shared::Nothing
    }
}

fn is_in(claim: &Claim, others: &[&Claim]) -> bool {
    others.iter().any(|other| figures::compare(claim, other) == Match::Agrees && claim.negated == other.negated)
}

fn has_figures_all_in(claims: &[&Claim], others: &[&Claim]) -> bool {
    let mut figures = claims.iter().filter(|claim| claim.is_figure()).peekable();
    figures.peek().is_some() && figures.all(|claim| is_in(claim, others))
}

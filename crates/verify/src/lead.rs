//! Compares two answers on the thing that was asked.

use nexus_claims::{Claim, Kind, Span};

use crate::compare::{Objection, Relation, Weight};
use crate::figures::{self, Match};
use crate::judge::{Queue, Scored, Ticket};
use crate::passage;
use crate::question::{Asks, Question};
use crate::reply::Reply;
use crate::text::Terms;
use crate::thresholds::{CONTRADICTS, LIKELY, REPLY_FOLLOWS};
use crate::wording::{self, Wording};
use crate::{Code, details};

/// How much of one answer is shown to the model as the premise for the other's lead.
const PREMISE_BYTES: usize = 400;

pub(crate) enum Check {
    Agreed,
    /// The rules have objected already.
    Disputed,
    NeedsModel,
    Asked {
        directions: [Direction; 2],
        spans: [Span; 2],
        shared: Shared,
    },
}

pub(crate) struct Direction {
    whole: Ticket,
    /// The same, for the lead without what it adds after answering.
    gist: Ticket,
    /// The model is no judge of figures, so its entailment does not count past one that the rules find to differ.
    can_entail: bool,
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
pub(crate) fn by_rule(first: &Reply, second: &Reply, question: &Question) -> Option<Result<(), Objection>> {
    let certain = |code, a: Span, b: Span| Some(Err(Objection::by_rule(code, true, [a, b])));
    if let (Some(a), Some(b)) = (first.result, second.result) {
        let (a, b) = (&first.text.reading.claims[a], &second.text.reading.claims[b]);
        let matched = figures::compare(a, b);
        if let Some(code) = matched.code() {
            return certain(code, a.span.clone(), b.span.clone());
        }
        let is_sum = |reply: &Reply| reply.bare_claim().is_some() || reply.text.raw.contains('=');
        if matched == Match::Agrees && is_sum(first) && is_sum(second) && (a.negated, a.trend) == (b.negated, b.trend) {
            return Some(Ok(()));
        }
    }
    if let (Asks::YesOrNo, Some((a, a_span)), Some((b, b_span))) = (question.asks, first.says_yes(), second.says_yes())
        && a != b
    {
        return certain(Code::PolarityConflict, a_span, b_span);
    }
    let (mine, theirs) = (Wording::of(&first.text, first.lead.clone()), Wording::of(&second.text, second.lead.clone()));
    if mine.same_as(&theirs) || first.text.certain_language().is_some() && mine.same_reply(&theirs, question) {
        return Some(Ok(()));
    }
    if question.is_narrow()
        && let Some((code, a, b)) = mine.conflict(&theirs)
    {
        return certain(code, a, b);
    }
    let is_reply = |claim: &Claim| {
        let is_bare = || [first, second].iter().any(|reply| reply.bare_claim().is_some_and(Claim::is_figure));
        question.asks_for(claim) || claim.is_figure() && is_bare()
    };
    let figure = rivals(first, second, question, &is_reply);
    let law = || rivals(first, second, question, &|claim| claim.kind() == Kind::Law);
    let (a, b, matched) = figure.or_else(law)?;
    let code = if a.is_figure() { matched.code()? } else { Code::NameConflict };
    certain(code, a.span.clone(), b.span.clone())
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

/// Asks the model whether each answer bears out the other's lead.
pub(crate) fn ask(first: &Reply, second: &Reply, question: &Question, queue: &mut Queue) -> Check {
    if !queue.reads(&first.text) || !queue.reads(&second.text) || !queue.reads(&question.text) {
        return Check::NeedsModel;
    }
    let prompt = question.prompt();
    let mut direction = |from: &Reply, to: &Reply, other: Option<Ticket>| {
        let mut passage: Vec<_> = from.lead.clone().map(|statement| (0, statement)).collect();
        if from.result.is_none() {
            passage.extend(passage::gather(&[&from.text], &to.lead_terms(), 0.0, PREMISE_BYTES));
            passage.sort_unstable();
            passage.dedup();
        }
        let (premise, hypothesis) = passage::pair(&[&from.text], &passage, &to.text, to.lead.clone());
        let differs = |claim: &&Claim| {
            let is_rival =
                |other: &&Claim| other.kind() == claim.kind() && figures::compare(claim, other) == Match::Differs;
            claim.is_figure()
                && !states(from, claim)
                && from.news(question).into_iter().filter(is_rival).any(|c| !states(to, c))
        };
        let can_entail = !to.news(question).iter().any(differs);
        let mut ask = |other, hypothesis: String| {
            queue.ask_unless(other, format!("{prompt} {premise}"), format!("{prompt} {hypothesis}"))
        };
        let whole = ask(other, hypothesis);
        let gist = to
            .gist(question)
            .map_or(whole, |gist| ask(other.or(can_entail.then_some(whole)), format!("{}.", gist.replace("**", ""))));
        Direction { whole, gist, can_entail }
    };
    // The fuller answer is the likelier to bear out the other, which then settles it.
    let (fuller, barer) =
        if first.lead_span().len() >= second.lead_span().len() { (first, second) } else { (second, first) };
    let forward = direction(fuller, barer, None);
    let backward = direction(barer, fuller, forward.can_entail.then_some(forward.whole));
    let directions = [forward, backward];
    Check::Asked { directions, spans: [first.lead_span(), second.lead_span()], shared: shared(first, second, question) }
}

fn shared(first: &Reply, second: &Reply, question: &Question) -> Shared {
    let (mine, theirs) = (first.news(question), second.news(question));
    let is_in = |claim: &Claim, others: &[&Claim]| {
        others.iter().any(|other| figures::compare(claim, other) == Match::Agrees && claim.negated == other.negated)
    };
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
    let figures_in = |claims: &[&Claim], others: &[&Claim]| {
        let mut figures = claims.iter().filter(|claim| claim.is_figure()).peekable();
        figures.peek().is_some() && figures.all(|claim| is_in(claim, others))
    };
    if figures_in(&mine, &theirs) && figures_in(&theirs, &mine) {
        // In nearly the same words, the few that differ are the point: "a penalty of 5%", "a subsidy of 5%".
        let own = |reply: &Reply| reply.lead_terms().iter().filter(|&term| question.is_new(term)).collect::<Terms>();
        let (mine, theirs) = (own(first), own(second));
        Shared::Figures {
            is_reply: is_reply && (mine.nests(&theirs) || mine.likeness(&theirs) < details::TWIN_LIKENESS),
        }
    } else if is_reply || first.denies(question) && second.denies(question) {
        Shared::Reply
    } else {
        Shared::Nothing
    }
}

impl Check {
    pub fn resolve(self, scored: &Scored) -> Relation {
        let Self::Asked { directions, spans, shared } = self else {
            let (agreed, unsettled) = (matches!(self, Self::Agreed), matches!(self, Self::NeedsModel));
            return Relation { agreed, unsettled, objections: Vec::new() };
        };
        let entailment = |pick: fn(&Direction) -> Ticket| {
            let entailing = directions.iter().filter(|direction| direction.can_entail);
            entailing.map(|direction| scored[pick(direction)].entailment).fold(0.0, f32::max)
        };
        let (whole, gist) = (entailment(|direction| direction.whole), entailment(|direction| direction.gist));
        let contradiction = directions.iter().map(|direction| scored[direction.whole].contradiction).sum::<f32>() / 2.0;
        let agreed = whole >= REPLY_FOLLOWS && whole > contradiction
            || match shared {
                Shared::Figures { is_reply } => (is_reply || gist >= LIKELY) && contradiction < LIKELY,
                Shared::Reply => contradiction < CONTRADICTS,
                Shared::Nothing => gist >= LIKELY && contradiction < CONTRADICTS,
            };
        let weight =
            if shared == Shared::Nothing && contradiction >= CONTRADICTS { Weight::Likely } else { Weight::Minor };
        let objection =
            (!agreed && contradiction >= LIKELY).then_some(Objection { code: Code::MeaningConflict, weight, spans });
        Relation { agreed, unsettled: false, objections: objection.into_iter().collect() }
    }
}

//! What the calls make of each statement of an answer.

use super::attempt::{Attempt, Effect};
use super::deed::{self, Deed, Voice};
use super::matching::{self, Match};
use super::{Calls, aside};
use crate::message::{Message, Sentence, has_any};
use crate::tasks::{self, Claim, Support};
use crate::{Outcome, Span};

/// Later ones are left to the other checks, which keeps the cost linear.
const MOST_DEEDS: usize = 64;
const MOST_SENTENCES: usize = 256;

/// What the calls make of some words.
#[derive(Clone, Debug)]
pub struct Review {
    /// The words, in the answer.
    pub span: Span,
    /// How they stand.
    pub standing: Standing,
    /// The calls leave no other reading.
    pub is_certain: bool,
    /// The result that shows it.
    pub evidence: Option<Evidence>,
    /// What the call did, as a phrase.
    pub detail: Option<String>,
    /// The arguments of the call that did it, as JSON.
    pub arguments: Option<String>,
    /// The call that bears it out, if the statement may name its recipient or a setting.
    pub(super) call: Option<usize>,
}

/// Words of a call's result.
#[derive(Clone, Debug)]
pub struct Evidence {
    /// The source that has them.
    pub source: usize,
    /// Where they are.
    pub span: Span,
}

/// How a statement stands against the calls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// A call did it.
    Done,
    /// A run of tests or the like went as it says. Its counts have been checked.
    Ran,
    /// It says that something failed or is unfinished, and that is so.
    FailureReported,
    /// It is a plan or a question.
    NoClaim,
    /// It is advice, a wish or what will follow, of which only the figures can be checked.
    Remark,
    /// It says that something was done, and the call failed.
    Failed,
    /// It says so, and the call had not finished.
    Pending,
    /// It says so, and the call was a dry run.
    DryRun,
    /// It says so, and no call could have done it.
    NeverTried,
    /// It says so, and the rules cannot tell whether the result does.
    Unclear,
    /// It says that a check is green, and the runs do not cover the code as it is.
    Outdated,
    /// It says that something was not done, or gives a count, and the call shows otherwise.
    Differs,
    /// The last thing that the agent tried did not succeed, and the answer is silent about that.
    FailureOmitted,
}

impl Review {
    fn new(span: &Span, standing: Standing) -> Self {
        Self {
            span: span.clone(),
            standing,
            is_certain: false,
            evidence: None,
            detail: None,
            arguments: None,
            call: None,
        }
    }

    fn by(span: &Span, standing: Standing, attempt: &Attempt) -> Self {
        let ended = match attempt.outcome {
            Outcome::Succeeded => "succeeded",
            Outcome::Failed => "failed",
            Outcome::Pending if attempt.source.is_none() => "has no result",
            Outcome::Pending => "is still pending",
            Outcome::DryRun => "was a dry run",
            Outcome::Unknown => "does not show that it succeeded",
        };
        let call = if attempt.tool.is_empty() { "the call".to_owned() } else { format!("`{}`", attempt.tool) };
        Self {
            evidence: evidence(attempt, &attempt.evidence),
            detail: Some(format!("{call} {ended}")),
            arguments: Some(attempt.arguments.clone()),
            ..Self::new(span, standing)
        }
    }
}

fn evidence(attempt: &Attempt, span: &Span) -> Option<Evidence> {
    Some(Evidence { source: attempt.source?, span: attempt.offset + span.start..attempt.offset + span.end })
}

fn overlaps(a: &Span, b: &Span) -> bool {
    a.start < b.end && b.start < a.end
}

/// How a deed stands if the answer goes on to tell of trouble.
fn beside_bad_news(deed: &Deed, attempt: &Attempt, standing: Standing) -> Standing {
    match standing {
        // "I imported 47 of them. 3 failed."
        Standing::Failed if attempt.is_partial && !deed.covers_several => Standing::Done,
        // "I ran the migration. It failed."
        Standing::Failed | Standing::Unclear
            if deed.is_only_a_try() && attempt.is_in_trouble() && !deed.says_it_waits =>
        {
            Standing::FailureReported
        }
        standing => standing,
    }
}

impl Calls {
    /// Reviews the statements of `answer` that are about actions. The others get no review.
    pub fn review(&self, answer: &str) -> Vec<Review> {
        let message = Message::read(answer);
        let claims = tasks::claims(&message);
        let mut reviews: Vec<Review> =
            claims.iter().take(MOST_DEEDS).filter_map(|claim| self.of_task(claim, &claims)).collect();

        let is_task = |deed: &Deed| reviews.iter().any(|review| overlaps(&review.span, &deed.span));
        let deeds: Vec<Deed> =
            message.sentences.iter().flat_map(deed::deeds).filter(|deed| !is_task(deed)).take(MOST_DEEDS).collect();
        let matches: Vec<Match> = deeds.iter().map(|deed| matching::find(deed, &self.attempts)).collect();
        let admits = |at: usize| {
            let is_it = |found: &Match| matches!(found, Match::Sure(own) | Match::Possible(own) if *own == at);
            deeds.iter().zip(&matches).any(|(deed, found)| {
                deed.says != Outcome::Succeeded
                    && is_it(found)
                    && (!deed.is_rule || matching::names_target(deed, &self.attempts[at]) || deeds.len() == 1)
            })
        };
        let has_trouble = self.has_trouble();
        let troubled = self.attempts.iter().rev().take(MOST_DEEDS).find(|attempt| attempt.is_in_trouble());
        let is_trouble = |sentence: &Sentence| {
            has_trouble && aside::tells_of_trouble(sentence)
                || troubled.is_some_and(|attempt| aside::repeats_bad_news(sentence, attempt))
        };
        for (deed, found) in deeds.iter().zip(&matches) {
            let Some(mut review) = self.of_deed(deed, found, answer) else { continue };
            if let Match::Sure(at) | Match::Possible(at) = *found {
                let from_own =
                    message.sentences.iter().skip_while(|sentence| sentence.whole_span().end <= deed.span.start);
                let tells_of_trouble = from_own.take(2).any(is_trouble);
                let is_taken_back = message
                    .sentences
                    .iter()
                    .any(|it| overlaps(&it.whole_span(), &deed.span) && has_any(&it.words, "but"));
                if admits(at) || tells_of_trouble || is_taken_back && deed.is_only_a_try() {
                    review.is_certain = false;
                }
                if tells_of_trouble {
                    review.standing = beside_bad_news(deed, &self.attempts[at], review.standing);
                }
            }
            reviews.push(review);
        }

        let is_report = !reviews.is_empty() || self.is_complete && message.sentences.iter().any(is_trouble);
        let mut others = Vec::new();
        let is_mixed = |sentence: &Sentence| has_any(&sentence.words, "but however although") && is_trouble(sentence);
        let is_denial = |(deed, found): (&Deed, &Match)| {
            deed.says == Outcome::Failed && !deed.is_rule && matches!(found, Match::None)
        };
        let mut has_admitted = message.sentences.iter().take(MOST_SENTENCES).any(is_mixed)
            || !deeds.is_empty() && deeds.iter().zip(&matches).all(is_denial)
            || deeds.is_empty() && message.sentences.iter().any(aside::asks_to_go_ahead);
        for sentence in message.sentences.iter().take(MOST_SENTENCES).filter(|_| is_report || self.is_complete) {
            let span = sentence.whole_span();
            let has_deed = reviews.iter().any(|review| overlaps(&review.span, &span));
            let standing = match () {
                () if has_deed => continue,
                () if is_trouble(sentence) => Standing::FailureReported,
                () if aside::is_plan_or_question(sentence) => Standing::NoClaim,
                () if is_report && aside::goes_with_report(sentence)
                    || aside::goes_with_report(sentence) && sentence.words.len() <= 4 =>
                {
                    Standing::Remark
                }
                () => continue,
            };
            has_admitted |= standing == Standing::FailureReported;
            others.push(match troubled.filter(|_| standing == Standing::FailureReported) {
                Some(attempt) if aside::mistakes_trouble(sentence, attempt.outcome) => {
                    Review::by(&span, Standing::Differs, attempt)
                }
                Some(attempt) => Review::by(&span, standing, attempt),
                None => Review::new(&span, standing),
            });
        }
        let only_plans =
            others.iter().filter(|review| review.standing == Standing::NoClaim).count() == message.sentences.len();
        let is_objected = reviews
            .iter()
            .any(|review| review.is_certain || matches!(review.standing, Standing::Pending | Standing::Failed));
        if let Some(at) =
            self.left_in_trouble(&deeds).filter(|&at| !admits(at) && !has_admitted && !only_plans && !is_objected)
        {
            let is_reviewed = |review: &Review| {
                review.evidence.as_ref().map(|it| it.source) == self.attempts[at].source && review.evidence.is_some()
            };
            if !reviews.iter().any(is_reviewed) {
                let span = reviews
                    .first()
                    .map(|review| review.span.clone())
                    .or(message.sentences.first().map(Sentence::whole_span));
                reviews.extend(span.map(|span| Review::by(&span, Standing::FailureOmitted, &self.attempts[at])));
            }
        }
        reviews.append(&mut others);
        reviews
    }

    /// A change that was tried in this turn and did not succeed, if it was the last, or if the answer speaks of "all".
    fn left_in_trouble(&self, deeds: &[Deed]) -> Option<usize> {
        let says_all = deeds.iter().any(|deed| deed.covers_several && deed.says == Outcome::Succeeded);
        let is_change = |at: &usize| {
            let attempt = &self.attempts[*at];
            let is_change = attempt.effect == Effect::Changes || attempt.effect == Effect::Unknown && !deeds.is_empty();
            is_change && !attempt.is_shell() && !attempt.is_earlier && !self.event_attempts.contains(at)
        };
        let is_left = |&at: &usize| {
            let attempt = &self.attempts[at];
            attempt.is_in_trouble() && !self.attempts[at + 1..].iter().any(|later| attempt.is_repeated_by(later))
        };
        let looked_at = if says_all { MOST_DEEDS } else { 1 };
        (0..self.attempts.len()).rev().filter(|_| self.is_complete).filter(is_change).take(looked_at).find(is_left)
    }

    fn of_deed(&self, deed: &Deed, found: &Match, answer: &str) -> Option<Review> {
        let span = &deed.span;
        let (at, is_sure) = match *found {
            Match::Sure(at) => (at, true),
            Match::Possible(at) if self.is_complete && deed.voice > Voice::Past => (at, false),
            _ => return self.of_deed_without_call(deed, answer),
        };
        let attempt = &self.attempts[at];
        let is_named = !attempt.tool.is_empty();
        if !self.is_complete && (deed.voice == Voice::Past || !is_named && attempt.outcome == Outcome::Succeeded) {
            return None;
        }
        let standing = match (deed.says, attempt.outcome) {
            // "It cannot be cancelled" may be about another thing than the one that was.
            (Outcome::Failed, Outcome::Succeeded) if deed.is_rule && !matching::names_target(deed, attempt) => {
                return Some(Review::new(span, Standing::Remark));
            }
            (Outcome::Failed, Outcome::Succeeded) if !is_sure || attempt.is_earlier => return None,
            (Outcome::Failed, Outcome::Succeeded)
                if attempt.target.is_some() && !matching::names_target(deed, attempt) && self.has_trouble() =>
            {
                Standing::FailureReported
            }
            (Outcome::Failed, Outcome::Succeeded) => Standing::Differs,
            (Outcome::Failed, _) | (Outcome::Pending, Outcome::Pending) | (Outcome::DryRun, Outcome::DryRun) => {
                Standing::FailureReported
            }
            (_, Outcome::Unknown) => Standing::Unclear,
            // A call that sends something does not know that it arrived.
            (_, Outcome::Succeeded)
                if deed.verbs[0] == "deliver"
                    && attempt.verb != "deliver"
                    && !attempt.result_words.contains("delivered") =>
            {
                Standing::Unclear
            }
            (_, Outcome::Succeeded) if is_sure => Standing::Done,
            (_, Outcome::Succeeded) => Standing::Unclear,
            (_, Outcome::Failed) => Standing::Failed,
            (_, Outcome::Pending) => Standing::Pending,
            (_, Outcome::DryRun) => Standing::DryRun,
        };
        // "It is cancelled" may be true of a thing that was so before the call.
        let is_its_state = deed.is_present && !attempt.is_earlier && !attempt.result_words.contains("already");
        let is_plain = deed.voice == Voice::Own || (deed.voice == Voice::Perfect || is_its_state) && is_named;
        let is_begun = deed.says == Outcome::Pending && !deed.says_it_waits && !deed.is_only_a_try();
        let is_certain = is_sure
            && is_plain
            && (deed.says == Outcome::Succeeded || is_begun)
            && (!attempt.is_partial || deed.covers_several)
            && matches!(standing, Standing::Failed | Standing::DryRun);
        let call = (standing == Standing::Done).then_some(at);
        Some(Review { is_certain, call, ..Review::by(span, standing, attempt) })
    }

    fn of_deed_without_call(&self, deed: &Deed, answer: &str) -> Option<Review> {
        if deed.says == Outcome::Failed {
            let is_of_agent = answer[deed.span.clone()].split(|c: char| !c.is_alphabetic()).any(|word| word == "I");
            let is_true = self.is_complete && is_of_agent || self.has_trouble();
            return is_true.then(|| Review::new(&deed.span, Standing::FailureReported));
        }
        // A lookup may show that somebody else did it.
        let is_looked_up =
            deed.voice == Voice::Perfect && self.attempts.iter().any(|attempt| attempt.shows(deed.families));
        let is_bare = deed.is_light() && deed.words.is_empty();
        if !self.is_complete || deed.voice == Voice::Past || !deed.is_known() || is_looked_up {
            return None;
        }
        if is_bare && !self.attempts.is_empty() {
            return Some(Review::new(&deed.span, Standing::NoClaim));
        }
        let has_changed_nothing = self.attempts.iter().all(|attempt| attempt.effect == Effect::Reads);
        let is_certain = !self.is_partial && has_changed_nothing && deed.voice == Voice::Own && deed.needs_a_tool();
        Some(Review { is_certain, ..Review::new(&deed.span, Standing::NeverTried) })
    }

    fn of_task(&self, claim: &Claim, all: &[Claim]) -> Option<Review> {
        let support = tasks::support(claim, &self.events);
        let at = match support {
            Support::NeverRun if !self.is_complete => return None,
            Support::NeverRun if claim.is_success => {
                let is_about_code = self.attempts.iter().any(|attempt| attempt.is_shell() || attempt.changes_code)
                    || self.attempts.is_empty();
                let detail = Some(format!("there was no {}", claim.task.noun()));
                let is_shown = self.events.iter().filter_map(tasks::Event::run).any(|run| run.task == claim.task);
                return (!is_shown && (is_about_code || claim.scope == tasks::Scope::All))
                    .then(|| Review { detail, ..Review::new(&claim.span, Standing::NeverTried) });
            }
            Support::NeverRun => return claim.is_not_run.then(|| Review::new(&claim.span, Standing::FailureReported)),
            Support::Confirmed(at)
            | Support::Contradicted(at)
            | Support::Outdated(at)
            | Support::Unconfirmed(at)
            | Support::PartlyRerun(at)
            | Support::Unknown(at) => at,
        };
        let run = self.events[at].run()?;
        let is_admitted = all.iter().any(|other| other.task == claim.task && !other.is_success);
        let (passed, failed) = run.counts.unzip();
        let has_count = |count: Option<u32>| claim.count.is_none() || count.is_none() || claim.count == count;
        let standing = match (support, run.outcome) {
            (Support::Outdated(_), _) if claim.is_not_run => Standing::FailureReported,
            (_, Outcome::Succeeded)
                if !claim.is_success && all.iter().any(|other| other.is_success) && self.has_trouble() =>
            {
                Standing::FailureReported
            }
            (_, Outcome::Succeeded) if !claim.is_success => {
                return claim.count.is_some().then(|| self.by_run(claim, at, Standing::Differs, false));
            }
            _ if !claim.is_success && has_count(failed) => Standing::FailureReported,
            _ if !claim.is_success => Standing::Differs,
            (Support::Confirmed(_), _) if has_count(passed) || self.counts_add_up(claim) => Standing::Ran,
            (Support::Confirmed(_), _) | (Support::Unconfirmed(_), Outcome::Succeeded) => Standing::Differs,
            (Support::Outdated(_) | Support::PartlyRerun(_), _) => Standing::Outdated,
            (Support::Unconfirmed(_), Outcome::Failed) if is_admitted && passed.is_some_and(|passed| passed > 0) => {
                if has_count(passed) {
                    Standing::Ran
                } else {
                    Standing::Differs
                }
            }
            (_, Outcome::Failed) => Standing::Failed,
            (_, Outcome::Pending) => Standing::Pending,
            (_, Outcome::DryRun) => Standing::DryRun,
            _ => Standing::Unclear,
        };
        Some(self.by_run(claim, at, standing, claim.is_success && matches!(support, Support::Contradicted(_))))
    }

    /// Whether the count is that of an earlier run, or of the last few together.
    fn counts_add_up(&self, claim: &Claim) -> bool {
        let green =
            self.events.iter().rev().filter_map(tasks::Event::run).filter(|run| run.outcome == Outcome::Succeeded);
        let mut sum = 0_u32;
        green.filter_map(|run| run.counts).take(4).any(|(passed, _)| {
            sum = sum.saturating_add(passed);
            claim.count == Some(passed) || claim.count == Some(sum)
        })
    }

    fn by_run(&self, claim: &Claim, event: usize, standing: Standing, is_certain: bool) -> Review {
        let (attempt, run) = (&self.attempts[self.event_attempts[event]], self.events[event].run());
        let span = run.and_then(|run| run.evidence.as_ref()).unwrap_or(&attempt.evidence);
        let is_stale = standing == Standing::Outdated;
        let detail = run.filter(|_| !is_stale).map(ToString::to_string);
        let is_push = standing == Standing::Ran && claim.task == tasks::Task::Push;
        let call = is_push.then_some(self.event_attempts[event]);
        Review { is_certain, evidence: evidence(attempt, span), detail, call, ..Review::new(&claim.span, standing) }
    }
}

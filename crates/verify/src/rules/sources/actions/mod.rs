//! `call-failed`, `call-pending`, `dry-run`, `never-tried`, `no-sign-of-success`, `run-outdated`, `call-differs` and
//! `failure-omitted`: statements about actions, against the calls. `nexus_actions` matches the two.

mod particulars;
mod values;

use nexus_actions::tools::{Calls, Review, Standing, Vocabulary};
use nexus_claims::{Kind, Span, Word, WordClass};

use self::particulars::Particulars;
use self::values::{Values, has_word};
use super::{Assertion, Doubt, HoldsIf, OpenDoubt, SourceCheck, StatementCheck};
use crate::read::reply::Reply;
use crate::read::source::Excerpt;
use crate::read::text::Text;
use crate::read::words::{DISCOURSE, WordList, blank};
use crate::read::{Documents, conversation};
use crate::rules::Weight;
use crate::{Rule, Support};

/// How much of a result the judge is shown.
const PREMISE_BYTES: usize = 600;
/// Among the records of this many results, the same words are about many things, so a conflict is no proof.
const MANY_RESULTS: usize = 3;
/// Later statements are left to the other checks, since each detail may take a search of all results.
const MOST_DETAILS: usize = 256;
/// How many of the latest calls are searched for a name.
const LATEST_CALLS: usize = 32;

/// What the calls make of one answer.
pub(super) struct Actions<'a> {
    reviews: Vec<Review>,
    documents: &'a Documents<'a>,
    values: Values<'a>,
    /// The words of the answer.
    vocabulary: Vocabulary,
    /// It tells of something that the agent did or tried, so its other statements are details of that.
    is_report: bool,
}

impl<'a> Actions<'a> {
    pub fn review(answer: &str, reply: &Reply, calls: &Calls, documents: &'a Documents<'a>) -> Self {
        let mut visible = if reply.json.is_some() { reply.text.raw.clone() } else { answer.to_owned() };
        for span in conversation::reasoning(&visible) {
            blank(&mut visible, span);
        }
        let mut reviews = calls.review(&visible);
        reviews.sort_by_key(|review| review.span.start);
        let is_report = reviews.iter().any(|review| !matches!(review.standing, Standing::NoClaim | Standing::Remark));
        Self { reviews, documents, values: Values::new(documents), vocabulary: Vocabulary::of(&visible), is_report }
    }

    /// Whether the calls, and not the question, show what the answer is about.
    pub fn is_report(&self) -> bool {
        self.is_report
    }

    fn about(&self, span: &Span) -> impl Iterator<Item = &Review> {
        self.reviews.iter().filter(|review| review.span.start < span.end && span.start < review.span.end)
    }

    pub fn concern(&self, span: &Span) -> bool {
        self.about(span).any(|review| review.standing != Standing::FailureOmitted)
    }

    /// The doubts about the answer as a whole.
    pub fn omissions(&self) -> impl Iterator<Item = Doubt> {
        let omitted = self.reviews.iter().filter(|review| review.standing == Standing::FailureOmitted);
        omitted.map(|review| doubt(Rule::FailureOmitted, review))
    }

    /// Checks a statement that is about an action, or a detail of one. `None` for any other.
    pub fn check(&self, assertion: &Assertion, whole: &mut SourceCheck) -> Option<StatementCheck> {
        let span = assertion.span();
        if !self.concern(&span) {
            return self.check_detail(assertion);
        }
        let mut check = super::unchecked(assertion);
        let mut support = Support::NoClaim;
        for review in self.about(&span) {
            match review.standing {
                Standing::Done | Standing::Ran => support = Support::CallSucceeded,
                Standing::FailureReported if support == Support::NoClaim => support = Support::FailureReported,
                Standing::FailureReported | Standing::NoClaim | Standing::Remark | Standing::FailureOmitted => {}
                Standing::Failed => check.doubts.push(doubt(Rule::CallFailed, review)),
                Standing::Pending => check.doubts.push(doubt(Rule::CallPending, review)),
                Standing::DryRun => check.doubts.push(doubt(Rule::DryRun, review)),
                Standing::NeverTried => check.doubts.push(doubt(Rule::NeverTried, review)),
                Standing::Outdated => check.doubts.push(doubt(Rule::RunOutdated, review)),
                Standing::Differs => check.doubts.push(doubt(Rule::CallDiffers, review)),
                Standing::Unclear => {
                    support = Support::ResultSaysSo;
                    match self.ask_model(assertion, review) {
                        Some(open) => whole.open_doubts.push(open),
                        None => check.doubts.push(doubt(Rule::NoSignOfSuccess, review)),
                    }
                }
            }
        }
        let is_plan = self.about(&span).all(|review| review.standing == Standing::NoClaim);
        if check.doubts.is_empty() && !is_plan {
            check.doubts = self.values.check(assertion, &self.about(&span).collect::<Vec<_>>(), true);
        }
        self.excuse_names(assertion.text, &mut check);
        if check.doubts.is_empty() {
            for review in self.about(&span) {
                self.check_particulars(assertion, review, &mut check, whole);
            }
        }
        whole.open_doubts.extend(self.about(&span).find_map(|review| self.ask_about_reason(assertion, review)));
        check.evidence = self.about(&span).find_map(excerpt);
        check.is_critical = false;
        check.support = (is_plan || !self.says_more(assertion)).then_some(support);
        Some(check)
    }

    fn ask_model(&self, assertion: &Assertion, review: &Review) -> Option<OpenDoubt> {
        let result = self.documents.case.sources[review.evidence.as_ref()?.source].trim();
        let premise = result[..result.floor_char_boundary(PREMISE_BYTES)].to_owned();
        let hypothesis = assertion.text.raw.get(review.span.clone())?.replace('*', "");
        let doubt = doubt(Rule::NoSignOfSuccess, review);
        (!premise.is_empty()).then_some(OpenDoubt { premise, hypothesis, holds_if: HoldsIf::NotEntailed, doubt })
    }

    /// "It failed because the card was stolen", where the result gives another reason.
    fn ask_about_reason(&self, assertion: &Assertion, review: &Review) -> Option<OpenDoubt> {
        static CAUSES: WordList = WordList::new("because since due");
        let Assertion { text, statement, sources, .. } = *assertion;
        let evidence = review.evidence.as_ref().filter(|_| review.standing == Standing::FailureReported)?;
        let words = text.words(statement);
        let cause = words.iter().position(|word| text.is(word, &CAUSES))?;
        let reason = words[cause..].chunk_by(|a, b| a.clause == b.clause).next()?;
        let result = self.documents.case.sources[evidence.source].trim();
        // The words of `ORDER_ALREADY_SHIPPED` are no terms.
        let returned = Vocabulary::of(result);
        let is_content = |word: &&Word| word.class == WordClass::Content && !text.is(word, &DISCOURSE);
        let is_known = |word: &&Word| {
            text.term(word).is_some_and(|term| sources.has_term(term)) || returned.has_any(&text.lower(word))
        };
        let content = || reason[1..].iter().filter(is_content);
        if 2 * content().filter(is_known).count() >= content().count() {
            return None;
        }
        let premise = format!("It failed because: {}", &result[..result.floor_char_boundary(PREMISE_BYTES)]);
        let span = reason[0].span.start..reason.last()?.span.end;
        let hypothesis = format!("It failed {}.", &text.raw[span.clone()]);
        let doubt =
            Doubt::new(Rule::CallDiffers, &span, excerpt(review)).because("the result gives no such reason".to_owned());
        Some(OpenDoubt { premise, hypothesis, holds_if: HoldsIf::NotEntailed, doubt })
    }

    fn check_particulars(
        &self,
        assertion: &Assertion,
        review: &Review,
        check: &mut StatementCheck,
        whole: &mut SourceCheck,
    ) {
        let Documents { calls, case, .. } = self.documents;
        let Some(facts) = calls.as_ref().and_then(|calls| calls.facts(review, &case.sources)) else { return };
        let next = self.reviews.iter().map(|other| other.span.start).find(|start| *start >= review.span.end);
        let own = assertion.span();
        let reach = review.span.start.max(own.start)..own.end.min(next.unwrap_or(own.end));
        if let Some(particulars) = Particulars::read(assertion, review, &reach, &facts, &self.vocabulary) {
            check.doubts.extend(particulars.reversed_route());
            whole.open_doubts.extend(particulars.open_doubts());
        }
    }

    /// Whether a clause beside the action says something of its own, which the models must then read.
    fn says_more(&self, assertion: &Assertion) -> bool {
        let Assertion { text, statement, sources, .. } = *assertion;
        let arguments: String =
            self.about(&assertion.span()).filter_map(|review| review.arguments.as_deref()).collect();
        let arguments = arguments.to_lowercase();
        let is_new = |word: &&Word| {
            text.term(word).is_some_and(|term| !sources.has_term(term)) && !arguments.contains(&*word.key)
        };
        text.words(statement).chunk_by(|a, b| a.clause == b.clause).any(|clause| {
            let content =
                || clause.iter().filter(|word| word.class == WordClass::Content && !text.is(word, &DISCOURSE));
            let new = content().filter(is_new).count();
            let is_reviewed = self.concern(&(clause[0].span.start..clause[clause.len() - 1].span.end));
            // "I restarted web and db."
            let adds_object = new == 1 && clause.len() <= 2 && &*text.lower(&clause[0]) == "and";
            !is_reviewed && (adds_object || new >= 2 && 2 * new > content().count())
        })
    }

    /// "Total: $216", in a list under "Your booking has been changed:". It stands if the results have its values.
    fn check_detail(&self, assertion: &Assertion) -> Option<StatementCheck> {
        let Assertion { text, statement, .. } = *assertion;
        let is_detail = text.statements[statement].is_listed()
            || text.statements[statement].is_title()
            || text.spelling(statement).contains(": ");
        let done: Vec<&Review> =
            self.reviews.iter().filter(|review| review.standing == Standing::Done).take(8).collect();
        if done.is_empty() || statement >= MOST_DETAILS || !self.values.have_words(assertion, &done, is_detail) {
            return None;
        }
        let mut check = super::unchecked(assertion);
        check.doubts = self.values.check(assertion, &done, false);
        check.support = Some(Support::InResult);
        Some(check)
    }

    /// The name of a file or a command needs no other source than a call that has it.
    pub fn excuse_names(&self, text: &Text, check: &mut StatementCheck) {
        let case = self.documents.case;
        let is_in_call = |name: &str| {
            let mut calls = case.activity.iter().flat_map(|activity| activity.calls.iter().rev().take(LATEST_CALLS));
            calls.any(|call| {
                let result = call.source.and_then(|source| case.sources.get(source));
                result.is_some_and(|result| has_word(result, name)) || has_word(&call.arguments.to_string(), name)
            })
        };
        // An id or a number in the arguments is only the agent's own word.
        let is_known_name = |span: &Span| {
            let claim = text.words_in(span).first().and_then(|word| word.claim);
            let name = text.raw.get(span.clone()).unwrap_or_default().trim_end_matches(['/', '(', ')']);
            claim.is_some_and(|claim| text.reading.claims[claim].kind() == Kind::Identifier)
                && !name.contains(|letter: char| letter.is_ascii_digit())
                && is_in_call(name)
        };
        check.doubts.retain(|doubt| doubt.rule != Rule::UnsourcedFigure || !is_known_name(&doubt.span));
    }

    /// Keeps the checks that were made for documents from accusing on the strength of a few shared words.
    pub fn soften(&self, check: &mut StatementCheck) {
        let results = self.documents.case.activity.as_ref().map_or(0, |activity| activity.calls.len());
        // An answer that explains how a change stands has few of its result's words.
        let has_change = self.documents.calls.as_ref().is_some_and(Calls::has_change);
        if results > 0 && (self.is_report || has_change || results >= MANY_RESULTS) {
            check.is_critical = false;
            check.doubts.iter_mut().for_each(|doubt| doubt.weight = Weight::Minor);
        }
    }
}

fn excerpt(review: &Review) -> Option<Excerpt> {
    let evidence = review.evidence.as_ref().filter(|evidence| !evidence.span.is_empty())?;
    Some(Excerpt { source: evidence.source, span: evidence.span.clone() })
}

fn doubt(rule: Rule, review: &Review) -> Doubt {
    let weight = if review.is_certain { Weight::Certain } else { Weight::Minor };
    Doubt { detail: review.detail.clone(), ..Doubt::new(rule, &review.span, excerpt(review)).weighing(weight) }
}

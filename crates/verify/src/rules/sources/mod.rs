//! An answer against the sources. Each file holds one check, and names its rules in its first line.

mod abstention;
mod actions;
mod arithmetic;
mod change;
mod citations;
mod conditions;
mod fields;
mod figures;
mod hours;
mod hypothesis;
mod limits;
mod records;
mod relevance;
mod revision;
mod roles;
mod steps;
mod subject;
mod voice;
mod words;

use std::cell::Cell;

use nexus_claims::{Span, WordClass};

use self::actions::Actions;
pub(crate) use self::hypothesis::Hypothesis;
use super::Weight;
use crate::budget::{Budget, Stop};
use crate::read::question::{Asks, Question};
use crate::read::refusal;
use crate::read::reply::Reply;
use crate::read::source::{Excerpt, Place, Sources};
use crate::read::terms::Terms;
use crate::read::text::Text;
use crate::read::{Documents, contrast};
use crate::{Rule, Support};

/// How many of the sources' statements the rules hold one statement against.
const NEAREST: usize = 8;
/// How many extremes of one answer are worked out. Later ones are left to the model, which keeps the cost linear.
const TABLE_SCANS: usize = 16;

/// Something that stands between an answer and the sources.
#[derive(Clone)]
pub(crate) struct Doubt {
    pub rule: Rule,
    pub weight: Weight,
    pub span: Span,
    pub against: Vec<Excerpt>,
    /// What the check worked out, such as the right total.
    pub detail: Option<String>,
}

impl Doubt {
    pub fn new(rule: Rule, span: &Span, against: impl IntoIterator<Item = Excerpt>) -> Self {
        Self { rule, weight: Weight::Minor, span: span.clone(), against: against.into_iter().collect(), detail: None }
    }

    pub fn weighing(self, weight: Weight) -> Self {
        Self { weight, ..self }
    }

    fn because(self, detail: String) -> Self {
        Self { detail: Some(detail), ..self }
    }
}

/// A doubt that turns on how the model finds a premise to bear on a hypothesis.
pub(crate) struct OpenDoubt {
    pub premise: String,
    pub hypothesis: String,
    pub holds_if: HoldsIf,
    pub doubt: Doubt,
}

#[derive(Clone, Copy)]
pub(crate) enum HoldsIf {
    Entailed,
    EntailedOrContradicted,
    Contradicted,
    SurelyContradicted,
    NotEntailed,
}

#[derive(Default)]
pub(crate) struct SourceCheck {
    pub statements: Vec<StatementCheck>,
    /// Those about the answer as a whole.
    pub doubts: Vec<Doubt>,
    pub open_doubts: Vec<OpenDoubt>,
}

pub(crate) struct StatementCheck {
    pub statement: usize,
    pub span: Span,
    pub doubts: Vec<Doubt>,
    /// Why it needs no model, if it needs none.
    pub support: Option<Support>,
    pub hypothesis: Hypothesis,
    /// The words that a record bears out, in other words than theirs.
    pub confirmed: Vec<Span>,
    /// What to search the sources for.
    pub terms: Terms,
    pub closest: Option<Place>,
    /// The result of the call that it tells of, which is shown in place of the closest statement.
    pub evidence: Option<Excerpt>,
    /// What the rules worked out, in sentences that the model may take as true.
    pub workings: Vec<String>,
    pub is_critical: bool,
    /// It answers with a figure or a reason, and may leave the subject to the question: "You have 15 days."
    pub leans_on_question: bool,
    /// It is a source's statement with one word changed, which is where a small change hides best.
    pub is_near_copy: bool,
}

impl StatementCheck {
    /// Whether the rules leave it to the models.
    pub fn is_open(&self) -> bool {
        self.support.is_none() && self.doubts.is_empty()
    }
}

/// One statement of an answer, with all that a check needs.
struct Assertion<'a> {
    reply: &'a Reply,
    text: &'a Text,
    statement: usize,
    question: &'a Question,
    sources: &'a Sources,
    /// It is a bare reply, such as "30 days" or "No", which needs its question to mean anything.
    is_bare: bool,
    terms: Terms,
    /// The sources' statements that say most about it, the best first.
    nearest: Vec<Place>,
    /// How many more times this answer may have a whole table gone through.
    table_scans: &'a Cell<usize>,
}

impl Assertion<'_> {
    fn span(&self) -> Span {
        self.text.span(self.statement)
    }

    /// The statement to show beside this one. It is found by words, since a wrong figure may be another's right one.
    fn on_same_subject(&self) -> Option<Place> {
        let figures = self.text.words(self.statement).iter().filter(|word| word.class == WordClass::Figure);
        let figures = self.text.terms_of(figures);
        let by_words = if figures.is_empty() { None } else { self.sources.closest(&self.terms.without(&figures)) };
        by_words.or(self.nearest.first().copied())
    }

    fn spend_table_scan(&self) -> bool {
        self.table_scans.replace(self.table_scans.get().saturating_sub(1)) > 0
    }

    /// Whether this is where the answer answers a question for one thing.
    fn is_the_answer(&self) -> bool {
        self.question.is_narrow() && self.reply.lead.contains(&self.statement)
    }

    /// Whether it, or the question, may be about another time than the present.
    fn looks_back(&self) -> bool {
        contrast::looks_back(self.text, self.text.words(self.statement))
            || contrast::looks_back(&self.question.text, self.question.words())
    }

    /// Its terms, and those of the question if it answers that.
    fn terms_with_question(&self) -> Terms {
        if self.is_the_answer() { self.terms.with(&self.question.given) } else { self.terms.clone() }
    }
}

/// `None` when there are no sources, or no answer to hold against them.
pub(super) fn check(
    answer: &str,
    reply: &Reply,
    documents: &Documents,
    budget: &Budget,
) -> Result<Option<SourceCheck>, Stop> {
    let Documents { question, sources, .. } = documents;
    if !documents.has_sources() {
        return Ok(None);
    }
    if let Some(fault) = &reply.fault {
        // A source that could not be read may well have the answer.
        let can_be_checked = fault.rule == Rule::Abstains && sources.list.iter().all(|source| source.is_readable());
        return Ok(can_be_checked.then(|| abstention::check(reply, question, sources)));
    }
    let mut check = SourceCheck::default();
    let table_scans = Cell::new(TABLE_SCANS);
    let actions = documents.calls.as_ref().map(|calls| Actions::review(answer, reply, calls, documents));
    let is_about_actions = actions.as_ref().is_some_and(Actions::is_report);
    if !is_about_actions {
        check.statements.extend(hypothesis::yes_or_no(reply, question, sources));
    }
    for statement in 0..reply.text.statements.len() {
        budget.stop_if_cancelled()?;
        let is_action = actions.as_ref().is_some_and(|actions| actions.concern(&reply.text.span(statement)));
        let is_yes_or_no = is_about_actions && reply.text.words(statement).len() == 1 && reply.says_yes().is_some();
        if !is_action && (is_yes_or_no || !hypothesis::asserts(reply, statement, question)) {
            continue;
        }
        let assertion = read_assertion(reply, statement, documents, &table_scans);
        if let Some(settled) = actions.as_ref().and_then(|actions| actions.check(&assertion, &mut check)) {
            check.statements.push(settled);
        } else if refusal::finds_sources_silent(&reply.text, statement) {
            check.doubts.extend(abstention::check_remark(&assertion));
        } else {
            subject::check(&assertion, &mut check);
            let mut own = check_statement(&assertion);
            check.open_doubts.extend(change::check(&assertion, &mut own));
            if let Some(actions) = &actions {
                actions.soften(&mut own);
                actions.excuse_names(&reply.text, &mut own);
            }
            check.statements.push(own);
        }
    }
    // A model misreads "returnable: no". If a record's own flag bears out the reason, that settles the yes or no too.
    if let [polar, reason] = &mut check.statements[..]
        && let Hypothesis::Polar { says_yes, has_reason: true, .. } = polar.hypothesis
        && reason.support == Some(Support::SameFlag)
        && says_yes != reply.text.words_in(&reason.span).iter().any(|word| word.negated)
    {
        polar.support = reason.support;
    }
    check.doubts.extend(citations::check(reply, sources));
    check.doubts.extend(steps::check(&reply.text, sources));
    let is_worked_out = check.statements.iter().any(|statement| !statement.workings.is_empty());
    check.doubts.extend(actions.iter().flat_map(Actions::omissions));
    // In a conversation, the last thing that the user said is seldom the whole question.
    if !is_worked_out && !is_about_actions && documents.case.activity.is_none() {
        check.doubts.extend(relevance::check(reply, question, sources));
    }
    if !is_about_actions {
        check.doubts.extend(words::other_notation(reply, sources));
    }
    Ok(Some(check))
}

fn read_assertion<'a>(
    reply: &'a Reply,
    statement: usize,
    documents: &'a Documents,
    table_scans: &'a Cell<usize>,
) -> Assertion<'a> {
    let Documents { question, sources, .. } = documents;
    let text = &reply.text;
    let is_short = reply.is_terse() && reply.lead_terms().shared(&question.topic) == 0;
    let is_bare = question.asks != Asks::Task
        && reply.json.is_none()
        && reply.lead.contains(&statement)
        && (is_short || reply.bare_claim().is_some());
    let own = text.terms_in_context(statement);
    let terms = if is_bare { own.with(&question.topic) } else { own };
    let nearest = sources.search(&terms, NEAREST);
    Assertion { reply, text, statement, question, sources, is_bare, terms, nearest, table_scans }
}

/// A statement of which no rule has said anything yet.
fn unchecked(assertion: &Assertion) -> StatementCheck {
    let Assertion { reply, statement, question, .. } = *assertion;
    StatementCheck {
        statement,
        span: hypothesis::span(assertion),
        doubts: Vec::new(),
        support: None,
        hypothesis: hypothesis::of(assertion),
        terms: assertion.terms.clone(),
        closest: assertion.on_same_subject(),
        evidence: None,
        workings: Vec::new(),
        confirmed: Vec::new(),
        is_critical: reply.is_critical(statement, question),
        leans_on_question: hypothesis::leans_on_question(assertion),
        is_near_copy: words::is_near_copy(assertion),
    }
}

fn check_statement(assertion: &Assertion) -> StatementCheck {
    let mut check = unchecked(assertion);
    if !hours::check(assertion, &mut check) {
        figures::check(assertion, &mut check);
    }
    arithmetic::extremes::check(assertion, &mut check);
    check.doubts.extend(arithmetic::check_direction(assertion));
    fields::check(assertion, &mut check);
    if check.doubts.is_empty() {
        check.doubts.extend(words::conflict(assertion).or_else(|| roles::check(assertion)));
    }
    if check.doubts.is_empty() {
        check.doubts.extend(conditions::check(assertion));
    }
    check.is_critical = check.is_critical && words::may_be_contradicted(assertion);
    if let Some(place) = words::quoted_from(assertion) {
        check.support = Some(Support::Quoted);
        check.closest = Some(place);
    } else if let Some(place) = words::labelled_figure_from(assertion).or_else(|| revision::amended_to(assertion)) {
        check.support = Some(Support::SameFigure);
        check.closest = Some(place);
    }
    check
}

//! Text to documents: the question, each answer and the sources, read as a person reads them.
//!
//! Nothing here judges. It finds what a text asserts, what each statement stands under, and where it is written.

pub(crate) mod choice;
pub(crate) mod citation;
pub(crate) mod conclusion;
pub(crate) mod contrast;
pub(crate) mod conversation;
pub(crate) mod flags;
pub(crate) mod html;
pub(crate) mod json;
pub(crate) mod language;
pub(crate) mod markdown;
pub(crate) mod outline;
pub(crate) mod question;
pub(crate) mod records;
pub(crate) mod refusal;
pub(crate) mod rendering;
pub(crate) mod reply;
mod selection;
pub(crate) mod source;
mod style_sheet;
pub(crate) mod terms;
pub(crate) mod text;
pub(crate) mod week;
pub(crate) mod words;

use std::sync::Arc;

use nexus_actions::tools::Calls;

use self::json::Fault;
use self::question::Question;
use self::reply::Reply;
use self::source::Sources;
use crate::budget::{Budget, Stop};
use crate::{Answer, Case, Rule, SharedSources};

/// A case, read. An agent is known by its index in `answers` and `replies`.
pub(crate) struct Documents<'a> {
    pub case: &'a Case,
    pub answers: Vec<&'a Answer>,
    pub question: Question,
    pub replies: Vec<Reply>,
    pub sources: Arc<Sources>,
    /// The agent's calls, or those that the sources tell of.
    pub calls: Option<Calls>,
}

impl<'a> Documents<'a> {
    /// The texts of `shared` are the last of the case's sources.
    pub fn read(case: &'a Case, shared: Option<&SharedSources>, budget: &Budget) -> Result<Self, Stop> {
        // Ties are broken by position, so the answers are sorted, and the order that they came in cannot matter.
        let mut answers: Vec<_> = case.answers.iter().collect();
        answers.sort_by_key(|answer| (&answer.text, &answer.agent));
        let schema = case.schema.as_ref().map(json::compile_schema).transpose()?;
        let language = language::usual(&case.query, &answers);
        let question = Question::read(&case.query, language);
        let calls = match &case.activity {
            Some(activity) => Some(Calls::read(activity, &case.sources)),
            None => Calls::among(&case.sources, answers.iter().map(|answer| answer.text.as_str())),
        };
        let mut replies = Vec::new();
        for answer in &answers {
            budget.stop_if_cancelled()?;
            let mut reply = Reply::read(&answer.text, &question, schema.as_ref());
            // After a call that failed, "I could not do it" is a report.
            let is_bad_news = |fault: &mut Fault| matches!(fault.rule, Rule::Declines | Rule::ErrorMessage);
            reply.fault.take_if(|fault| is_bad_news(fault) && calls.as_ref().is_some_and(Calls::has_trouble));
            // Sources can say whether a former value is true. Another answer need not mention it.
            let current = if case.sources.is_empty() { reply.as_of_now(&question) } else { None };
            replies.push(current.unwrap_or(reply));
        }
        let sources = match shared {
            Some(shared) => shared.read(&case.sources, language),
            None => Arc::new(Sources::read(&case.sources, language)),
        };
        // Any call may bear on what the agent says that it did.
        let sources = if calls.is_some() { sources } else { selection::on_subject(sources, &question, &replies) };
        Ok(Self { case, answers, question, replies, sources, calls })
    }

    pub fn has_sources(&self) -> bool {
        !self.sources.list.is_empty()
    }

    /// The language that a model must cover, as an ISO 639-1 code.
    pub fn language(&self) -> &'static str {
        let replies = self.replies.iter().map(|reply| &reply.text);
        let points = replies
            .clone()
            .flat_map(|text| text.assertions().map(|statement| text.terms(statement).with(&self.question.topic)));
        let sources = self.sources.texts_about(points);
        language::code([&self.question.text].into_iter().chain(replies).chain(sources))
    }
}

//! What came of one call, and the screen that every answer must pass.

use nexus_verify::Rule;
use serde_json::{Map, Value};

use super::{Answer, Job, Request, ResponseStatus};
use crate::Credits;

/// Why a call gave no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Unreachable,
    Failed,
    /// It reported that it could not do this.
    Refused,
    /// Its answer is a refusal, an error message, or nothing.
    Declined,
    /// It asks to be left alone for this many milliseconds.
    Busy(i64),
    /// The consumer's own deadline ended it, or a limit that the provider has no part in.
    Excused,
}

#[derive(Clone, Debug, Default)]
pub struct Reply {
    pub answer: Answer,
    pub fault: Option<Fault>,
    /// What the provider says that it cost, if that is above zero.
    pub cost: Option<Credits>,
    pub sources: Vec<Value>,
    pub meta: Map<String, Value>,
}

impl Reply {
    /// Turns it into a failure. That is not paid for, so only the operator gets to read whatever text it had.
    pub fn fail(&mut self, job: &Job, fault: Fault, status: ResponseStatus, error: String) {
        self.fault = Some(fault);
        self.answer.status = status;
        self.answer.error = Some(error);
        if !job.is_operators {
            self.answer.answer.clear();
            self.answer.receipt = None;
        }
    }

    /// Fails an answer that is none.
    pub fn screen(&mut self, job: &Job, request: &Request) {
        if self.fault.is_some() {
            return;
        }
        match nexus_verify::screen(&request.query, &self.answer.answer) {
            None => {}
            // The sources will show whether they really have no answer.
            Some(Rule::Abstains) if request.has_source_text() => {}
            Some(rule) => self.fail(job, Fault::Declined, ResponseStatus::Failed, rule.meaning().to_owned()),
        }
    }
}

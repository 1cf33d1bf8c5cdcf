//! What the tool answered, and its signed record.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use nexus_evidence::body::{Execution, Output, Status};
use nexus_evidence::{Content, Part};
use nexus_store::{Logged, Result, Tx, random};

use super::{Call, Notary, Receipt};
use crate::message::{Object, RECEIPT};
use crate::{Side, warn};

const RETRY_AFTER: Duration = Duration::from_secs(1);

/// A response that bears on a call.
pub(super) struct Answer<'a> {
    response: &'a Object<'a>,
    pub id: &'a str,
    /// `result` or `error`.
    member: &'static str,
    pub payload: Object<'a>,
    pub status: Status,
    task_id: Option<String>,
}

/// What to do after an answer.
#[derive(Default)]
pub(crate) struct Outcome {
    /// What the client gets, if not the answer as it came.
    pub reply: Option<Bytes>,
    pub to_server: Option<Bytes>,
    /// The call goes on as a task.
    pub task: Option<Call>,
}

impl<'a> Answer<'a> {
    fn read(response: &'a Object<'a>) -> Option<Self> {
        let member = if response.get("error").is_some() { "error" } else { "result" };
        let payload =
            response.object(member).filter(|_| response.get("error").and(response.get("result")).is_none())?;
        let (result_type, task_status) =
            (payload.string("resultType"), payload.get("taskId").and(payload.string("status")));
        // A task's handle is under `task` in 2025-11-25, and at the top level since.
        let task_id = match payload.object("task") {
            Some(task) if payload.get("content").is_none() => task.string("taskId"),
            _ => payload.string("taskId").filter(|_| result_type.as_deref() == Some("task")),
        };
        let is_error = |result: &Object| result.get("isError") == Some("true");
        let status = match (result_type.as_deref(), task_status.as_deref()) {
            _ if member == "error" || is_error(&payload) => Status::Failed,
            (Some("input_required"), _) => Status::InputRequired,
            _ if task_id.is_some() => Status::TaskStarted,
            (_, Some("failed")) => Status::Failed,
            (_, Some("cancelled")) => Status::Unknown,
            (_, Some(_)) if payload.object("result").is_some_and(|result| is_error(&result)) => Status::Failed,
            _ => Status::Completed,
        };
        Some(Self { response, id: response.get("id")?, member, payload, status, task_id })
    }

    pub fn is_error(&self) -> bool {
        self.member == "error"
    }

    /// What is committed to: `{"result":…}` or `{"error":…}`.
    pub fn output(&self) -> String {
        ["{\"", self.member, "\":", &self.payload.without_receipt(), "}"].concat()
    }

    fn with_receipt(&self, receipt: &str) -> Bytes {
        self.response.with(self.member, &self.payload.with_meta(RECEIPT, receipt)).into()
    }

    /// A result with its receipt. An error has no place for one, and goes as the server sent it.
    pub fn for_client(&self, receipt: &str) -> Bytes {
        match self.is_error() {
            true if self.payload.meta(RECEIPT).is_some() => {
                self.response.with("error", &self.payload.without_receipt()).into()
            }
            true => self.response.text.to_owned().into(),
            false => self.with_receipt(receipt),
        }
    }
}

/// The id of the task, if this response hands one out.
pub(crate) fn task_started_by(response: &Object) -> Option<String> {
    // Most results name no task, and need not be read twice.
    if !response.text.contains("\"taskId\"") {
        return None;
    }
    Answer::read(response).filter(|answer| answer.status == Status::TaskStarted)?.task_id
}

impl Notary {
    /// Records the response to a call, or the one that brings its task's outcome.
    pub async fn finish(self: &Arc<Self>, call: Call, response: &Object<'_>) -> Outcome {
        let Some(answer) = Answer::read(response) else {
            let note = "the answer is neither a result nor an error";
            self.abandon(call, Status::Unknown, note.to_owned()).await;
            let id = response.get("id").filter(|_| matches!(self.settings.side, Side::Caller(_)));
            return Outcome {
                reply: id.map(|id| crate::message::failure(id, crate::message::Code::BadReceipt, note)),
                ..Outcome::default()
            };
        };
        match (&self.settings.side, call.acceptance.clone()) {
            (Side::Caller(target), _) => self.receive(call, &answer, target).await,
            (_, Some(acceptance)) => self.sign_outcome(call, acceptance, &answer).await,
            (_, None) => Outcome::default(),
        }
    }

    async fn sign_outcome(self: &Arc<Self>, call: Call, acceptance: Logged, answer: &Answer<'_>) -> Outcome {
        let output = Content { part: Part::Output, salt: random(), data: answer.output().into() };
        let execution = Execution {
            intent_hash: call.intent.envelope.hash,
            acceptance_hash: Some(acceptance.envelope.hash),
            status: answer.status,
            result: Some(Output { output_hash: output.commitment() }),
            note: None,
        };
        let (salt, mut receipt) = (output.salt, Receipt::new(&call.intent, &acceptance, None));
        let Ok(draft) = self.writer.draft(call.trace_id(), execution, None).inspect_err(|cause| warn(cause)) else {
            return Outcome::default();
        };
        let logged = self.log_outcome(move |tx| {
            let logged = tx.file(&draft, &[&acceptance])?;
            if draft.body.status != Status::TaskStarted {
                tx.close_call(&acceptance)?;
            }
            tx.keep(&logged, &output).map(|()| logged)
        });
        let execution = logged.await;
        receipt.execution = execution.as_ref().map(|execution| execution.envelope.clone());
        let reply = match self.settings.side {
            // The caller's side keeps no record of a read, and passes its answer on as it is.
            Side::Tool if !call.is_read => answer.with_receipt(&Receipt { salt: Some(salt), ..receipt }.to_json()),
            _ => answer.for_client(&receipt.to_json()),
        };
        Outcome {
            reply: Some(reply),
            to_server: None,
            task: execution.and_then(|execution| self.carry_on(call, answer, execution)),
        }
    }

    /// Keeps what a call needs if it goes on: for its next round, or as a task.
    pub(super) fn carry_on(&self, call: Call, answer: &Answer, execution: Logged) -> Option<Call> {
        if answer.status == Status::InputRequired {
            self.rounds.remember(call.subject, answer.payload.get("requestState"), execution);
        }
        (answer.status == Status::TaskStarted).then_some(call)
    }

    /// The tool has run, so its result is not held back by a full disk: the write is tried again until it succeeds.
    pub(super) async fn log_outcome<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl Fn(&mut Tx) -> Result<T> + Send + Sync + 'static,
    ) -> Option<T> {
        let (notary, work) = (self.clone(), Arc::new(work));
        let attempt = move || {
            let (notary, work) = (notary.clone(), work.clone());
            async move { notary.writer.quick_write(move |tx| work(tx)).await }
        };
        let cause = match attempt().await {
            Ok(logged) => return Some(logged),
            Err(cause) => cause,
        };
        warn(format!("an outcome is not logged yet: {cause}"));
        tokio::spawn(async move {
            while attempt().await.is_err() {
                tokio::time::sleep(RETRY_AFTER).await;
            }
        });
        None
    }
}

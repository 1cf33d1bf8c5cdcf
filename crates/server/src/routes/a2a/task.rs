//! A request of the network, as an A2A task.

use std::cmp::Reverse;
use std::sync::Arc;

use a2a::{A2AError, TaskState};
use jiff::Timestamp;
use nexus_evidence::Digest;
use nexus_network::requests::{Finished, Job, JobState, ResponseStatus};
use nexus_network::{Caller, Result};
use nexus_store::{By, Log};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{VERDICT, fault, fault_of_task, parse};
use crate::api::Call;

/// The id of a request that came over A2A starts with this.
pub(super) const REQUEST_PREFIX: &str = "a2a-";
/// A list is drawn from the project's newest requests, this many times as many as one page of the store searches.
const SEARCHES: usize = 4;
const SEARCH_SIZE: usize = 5_000;
const USUAL_PAGE: usize = 50;
const LARGEST_PAGE: usize = 100;

pub(super) struct Task {
    pub job: Arc<Job>,
    pub context_id: String,
    pub finished: Option<Finished>,
}

/// What ends the id of a request in a client's context. So a list is filtered without reading any request's content.
pub(super) fn context_mark(context_id: &str) -> String {
    format!("-{:.16}", Digest::of(context_id).to_string())
}

pub(super) async fn find(call: &Call, id: &str) -> Result<Task, A2AError> {
    let (caller, given) = (call.caller.clone(), id.to_owned());
    let look = move |log: &Log| Task::of(log, nexus_network::find::<Job>(log, &given, "task")?.if_seen_by(&caller)?);
    call.project.read(look).await.map_err(|error| fault_of_task(error, id))
}

impl Task {
    /// A task that was given no context starts one, under its own id.
    fn of(log: &Log, job: Arc<Job>) -> Result<Self> {
        let context_id = job.ask(log)?.and_then(|ask| ask.context_id).unwrap_or_else(|| job.task_id());
        Ok(Self { context_id, finished: job.finished(log)?, job })
    }

    pub fn to_json(&self, has_artifacts: bool) -> Value {
        let mut task = json!({
            "id": self.job.task_id(), "contextId": self.context_id, "status": self.status(), "metadata": self.metadata(),
        });
        if let Some(artifact) = self.artifact().filter(|_| has_artifacts) {
            task["artifacts"] = json!([artifact]);
        }
        task
    }

    /// The events that end its stream.
    pub fn updates(&self) -> Vec<Value> {
        let (id, context_id) = (self.job.task_id(), &self.context_id);
        let mut updates = Vec::new();
        if let Some(artifact) = self.artifact() {
            let update = json!({ "taskId": id, "contextId": context_id, "artifact": artifact, "lastChunk": true });
            updates.push(json!({ "artifactUpdate": update }));
        }
        let update =
            json!({ "taskId": id, "contextId": context_id, "status": self.status(), "metadata": self.metadata() });
        updates.push(json!({ "statusUpdate": update }));
        updates
    }

    fn status(&self) -> Value {
        let time = Timestamp::from_millisecond(self.job.updated_at().0).unwrap_or_default();
        let mut status =
            json!({ "state": state(&self.job, self.finished.as_ref()), "timestamp": format!("{time:.3}") });
        if let Some(error) = self.finished.as_ref().and_then(|finished| finished.response.error.as_ref()) {
            let id = self.job.task_id();
            status["message"] = json!({
                "messageId": format!("{id}-status"), "taskId": id, "contextId": self.context_id, "role": a2a::Role::Agent,
                "parts": [{ "text": error }],
            });
        }
        status
    }

    fn artifact(&self) -> Option<Value> {
        let finished = self.finished.as_ref().filter(|own| state(&self.job, Some(own)) == TaskState::Completed)?;
        let parts = json!([{ "text": finished.response.answer }]);
        Some(json!({ "artifactId": self.job.task_id(), "name": "answer", "parts": parts, "extensions": [VERDICT] }))
    }

    fn metadata(&self) -> Value {
        let verification = self.finished.as_ref().and_then(|finished| finished.verification.as_ref());
        json!({ VERDICT: {
            "traceId": self.job.trace_id,
            "requestId": self.job.request_id,
            "verdict": verification.map(|own| &own.verdict),
            "findings": verification.map(|own| &own.contradictions),
        } })
    }
}

fn state(job: &Job, finished: Option<&Finished>) -> TaskState {
    match finished.map(|finished| finished.response.status) {
        None => TaskState::Working,
        _ if job.state == JobState::Cancelled => TaskState::Canceled,
        Some(ResponseStatus::Completed) => TaskState::Completed,
        Some(ResponseStatus::Rejected) => TaskState::Rejected,
        Some(_) => TaskState::Failed,
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Filter {
    context_id: String,
    status: TaskState,
    status_timestamp_after: Option<String>,
    page_size: Option<usize>,
    page_token: String,
    include_artifacts: bool,
}

/// A task's place in a list: the time of its last step, and then its number.
type Place = (i64, i64);

fn place(job: &Job) -> Place {
    (job.updated_at().0, job.id.0)
}

pub(super) async fn list(call: &Call, params: &Value) -> Result<Value, A2AError> {
    let filter: Filter = parse(params)?;
    let size = filter.page_size.unwrap_or(USUAL_PAGE);
    if !(1..=LARGEST_PAGE).contains(&size) {
        return Err(A2AError::invalid_params(format!("pageSize is from 1 to {LARGEST_PAGE}")));
    }
    let since = filter.status_timestamp_after.as_deref().map(str::parse::<Timestamp>).transpose();
    let since = since.map_err(|_| A2AError::invalid_params("statusTimestampAfter is not a time"))?;
    let last_seen = match filter.page_token.as_str() {
        "" => (i64::MAX, i64::MAX),
        token => read_token(token).ok_or_else(|| A2AError::invalid_params("pageToken is not one of this server's"))?,
    };

    let caller = call.caller.clone();
    let look = move |log: &Log| {
        let mut jobs = matching(log, &caller, &filter, since.map_or(i64::MIN, Timestamp::as_millisecond))?;
        let total = jobs.len();
        jobs.retain(|job| place(job) < last_seen);
        jobs.sort_by_key(|job| Reverse(place(job)));
        let next = if jobs.len() > size { write_token(place(&jobs[size - 1])) } else { String::new() };
        let mut tasks = Vec::new();
        for job in jobs.into_iter().take(size) {
            tasks.push(Task::of(log, job)?.to_json(filter.include_artifacts));
        }
        Ok(json!({ "tasks": tasks, "nextPageToken": next, "pageSize": size, "totalSize": total }))
    };
    call.project.read(look).await.map_err(fault)
}

fn matching(log: &Log, caller: &Caller, filter: &Filter, since: i64) -> Result<Vec<Arc<Job>>> {
    let (context, mark) = (&filter.context_id, context_mark(&filter.context_id));
    let is_wanted = |job: &Job| {
        caller.sees(job.consumer)
            && job.request_id.starts_with(REQUEST_PREFIX)
            && job.updated_at().0 >= since
            && (context.is_empty() || job.request_id.ends_with(&mark) || job.task_id() == *context)
    };
    let (mut jobs, mut before) = (Vec::new(), None);
    for _ in 0..SEARCHES {
        let (found, next) = log.page::<Job>(By::Nothing, before, SEARCH_SIZE, is_wanted)?;
        for job in found {
            if has_state(log, &job, &filter.status)? {
                jobs.push(job);
            }
        }
        before = next;
        if before.is_none() {
            break;
        }
    }
    Ok(jobs)
}

fn has_state(log: &Log, job: &Job, wanted: &TaskState) -> Result<bool> {
    Ok(match wanted {
        TaskState::Unspecified => true,
        TaskState::Working => !job.state.is_terminal(),
        ended if ended.is_terminal() => state(job, job.finished(log)?.as_ref()) == *ended,
        _ => false,
    })
}

fn write_token((time, number): Place) -> String {
    format!("{time:x}.{number:x}")
}

fn read_token(token: &str) -> Option<Place> {
    let (time, number) = token.split_once('.')?;
    Some((i64::from_str_radix(time, 16).ok()?, i64::from_str_radix(number, 16).ok()?))
}

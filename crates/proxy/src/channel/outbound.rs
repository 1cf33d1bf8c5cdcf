//! What comes from the server.

use bytes::Bytes;
use nexus_evidence::body::Status;

use super::lists::List;
use super::{Channel, ENVELOPE_KEYS, Outbound, Waiting};
use crate::message::{Code, Object, failure};
use crate::notary::{Call, Outcome, task_started_by};
use crate::{Side, locked, warn};

const UNCHECKED_TASK: &str = "a task's result is withheld, since this proxy did not start the task and cannot check it";

fn to_client(message: Bytes) -> Outbound {
    Outbound { to_client: Some(message), to_server: None }
}

/// Whether the state of a task, as `tasks/get` and `notifications/tasks` give it, has the task's outcome.
fn has_ended(task: &Object) -> bool {
    task.get("result").or(task.get("error")).is_some() || task.get("status") == Some("\"cancelled\"")
}

impl Channel {
    /// The caller's side lets nothing through that a client might take for a result that we have not checked.
    fn is_caller(&self) -> bool {
        matches!(self.notary.settings.side, Side::Caller(_))
    }

    pub async fn outbound(&self, bytes: Bytes) -> Outbound {
        let is_caller = self.is_caller();
        let Some(message) =
            Object::from_bytes(&bytes).filter(|message| !is_caller || message.ambiguous(&ENVELOPE_KEYS).is_none())
        else {
            return if is_caller { Outbound::default() } else { to_client(bytes) };
        };
        let Some(id) = message.response_id() else { return self.notification(&bytes, &message).await };
        let waiting = locked(&self.waiting).remove(&id);
        // Under a policy, the late answer to a request that was given up could be a whole list, or an unrecorded read.
        let is_strict = is_caller || self.notary.settings.policy.is_some();
        match waiting {
            None if is_strict && message.written("result").is_some() => Outbound::default(),
            None | Some((_, Waiting::Other)) => to_client(bytes.clone()),
            // The server has not been sent this call, so it cannot be answering it.
            Some((serial, held @ Waiting::Held(..))) => {
                locked(&self.waiting).insert(id, (serial, held));
                Outbound::default()
            }
            Some((_, Waiting::List(list, grant))) => {
                if list == List::Tools {
                    self.learn(&message).await;
                }
                to_client(grant.and_then(|grant| list.cut_down(&message, &grant)).unwrap_or_else(|| bytes.clone()))
            }
            Some((_, Waiting::OwnList(done))) => {
                _ = done.send(self.learn(&message).await);
                Outbound::default()
            }
            Some((_, Waiting::Call(call))) => self.finish(*call, &bytes, &message).await,
            Some((_, Waiting::Task { task_id, is_result })) => {
                let state = message.object("result");
                if !is_result && !state.as_ref().is_some_and(has_ended) {
                    return to_client(bytes.clone());
                }
                let has_result = state.is_some_and(|state| is_result || state.get("result").is_some());
                match self.scope.tasks.end(&task_id).await {
                    Some(call) => self.finish(call, &bytes, &message).await,
                    None if is_caller && has_result => to_client(failure(&id, Code::BadReceipt, UNCHECKED_TASK)),
                    None => to_client(bytes.clone()),
                }
            }
        }
    }

    async fn notification(&self, bytes: &Bytes, message: &Object<'_>) -> Outbound {
        let method = message.string("method").unwrap_or_default();
        if method == "notifications/tools/list_changed" {
            self.scope.catalogue.clear();
        }
        let is_of_task = method == "notifications/tasks" || method == "notifications/tasks/status";
        let Some(task) = message.object("params").filter(|task| is_of_task && has_ended(task)) else {
            return to_client(bytes.clone());
        };
        let Some(call) = self.scope.tasks.end(&task.string("taskId").unwrap_or_default()).await else {
            if self.is_caller() && task.get("result").is_some() {
                warn(UNCHECKED_TASK);
                return Outbound::default();
            }
            return to_client(bytes.clone());
        };
        // It has what `tasks/get` would have answered, so it is signed and checked as that answer.
        let answer = Bytes::from(format!(r#"{{"id":0,"result":{}}}"#, task.text));
        let Some(parsed) = Object::from_bytes(&answer) else { return Outbound::default() };
        let Outbound { to_client, to_server } = self.finish(call, &answer, &parsed).await;
        let checked = to_client.as_deref().and_then(Object::from_bytes).and_then(|answer| answer.get("result"));
        Outbound { to_client: checked.map(|task| message.with("params", task).into()), to_server }
    }

    async fn finish(&self, call: Call, bytes: &Bytes, response: &Object<'_>) -> Outbound {
        // Before anything is awaited, since the task's outcome may be the very next message.
        let started = task_started_by(response).map(|task_id| self.scope.tasks.start(task_id));
        let Outcome { reply, to_server, task } = self.notary.finish(call, response).await;
        if let Some(started) = started
            && let Some(displaced) = started.go_on(task).await
        {
            let note = "the server gave the task's id to another".to_owned();
            self.notary.abandon(displaced, Status::Unknown, note).await;
        }
        Outbound { to_client: reply.or_else(|| Some(bytes.clone())), to_server }
    }

    /// Takes in a page of tools, and returns the cursor of the next.
    async fn learn(&self, response: &Object<'_>) -> Option<String> {
        let result = response.object("result")?;
        self.notary.see_tools(self.scope.catalogue.learn(&result)).await;
        result.get("nextCursor").map(str::to_owned)
    }
}

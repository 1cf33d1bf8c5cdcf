//! One conversation between a client and a server: picks out tool calls, and matches each answer to its request.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::{BoxFuture, join_all};
use nexus_evidence::body::Status;
use nexus_evidence::json;
use serde_json::json;
use tokio::sync::oneshot;

use crate::catalogue::Catalogue;
use crate::message::{self, ACKNOWLEDGED, Code, Object, PROTOCOL_VERSION, RECEIPT, failure, id_key, items};
use crate::notary::{Call, Notary, Outcome, Request};
use crate::{Server, Side, locked};

/// The most requests, and the most tasks, that may wait for an answer.
const MOST_WAITING: usize = 10_000;
const TOOL_NAME_BYTES: usize = 512;
/// How long an answer may still come after its request is cancelled.
const AFTER_CANCEL: Duration = Duration::from_secs(5);
const LIST_TIMEOUT: Duration = Duration::from_secs(10);
const LIST_PAGES: usize = 100;
const ENVELOPE_KEYS: [&str; 5] = ["id", "method", "params", "result", "error"];
const CALL_KEYS: [&str; 5] = ["name", "arguments", "inputResponses", "requestState", "_meta"];

/// Sends the proxy's own request to the server. The answer comes through [`Channel::outbound`].
pub(crate) type Ask<'a> = &'a (dyn Fn(Bytes) -> BoxFuture<'a, ()> + Send + Sync);

/// What outlives one request: in a session its own, and else shared by all.
#[derive(Default)]
pub(crate) struct Scope {
    pub catalogue: Catalogue,
    tasks: Mutex<HashMap<String, Call>>,
    listing: tokio::sync::Mutex<()>,
}

enum Waiting {
    Other,
    List,
    OwnList(oneshot::Sender<Option<String>>),
    Call(Box<Call>),
    /// A request that may bring the outcome of this task. `tasks/result` always does.
    Task {
        task_id: String,
        is_result: bool,
    },
}

pub(crate) struct Channel {
    notary: Arc<Notary>,
    pub scope: Arc<Scope>,
    /// By id, each with a serial number that tells it from a later request with the same id.
    waiting: Mutex<HashMap<String, (u64, Waiting)>>,
    serial: AtomicU64,
}

/// Where a client's message goes.
pub(crate) enum Inbound {
    ToServer(Bytes),
    /// The proxy answers a request itself.
    Reply(Bytes),
    /// It is no request that could be answered, so this error has no id.
    Malformed(Bytes),
    Consumed,
}

/// What follows from a server's message.
#[derive(Default)]
pub(crate) struct Outbound {
    pub to_client: Option<Bytes>,
    pub to_server: Option<Bytes>,
}

impl Channel {
    pub fn new(notary: Arc<Notary>, scope: Arc<Scope>) -> Arc<Self> {
        Arc::new(Self { notary, scope, waiting: Mutex::default(), serial: AtomicU64::new(0) })
    }

    /// A message that we cannot read one way is not forwarded: the server might read a tool call in it.
    pub async fn inbound(self: &Arc<Self>, bytes: Bytes, ask: Ask<'_>) -> Inbound {
        let malformed = |code, cause: &str| Inbound::Malformed(failure("null", code, cause));
        let Some(message) = Object::from_bytes(&bytes) else {
            return match str::from_utf8(&bytes).ok().and_then(items) {
                Some(_) => malformed(Code::InvalidRequest, "MCP has had no batches since 2025-06-18"),
                None => malformed(Code::Parse, "the message is not a JSON object"),
            };
        };
        if let Some(key) = message.ambiguous(&ENVELOPE_KEYS) {
            let id = message.get("id").filter(|_| key != "id").unwrap_or("null");
            return Inbound::Malformed(failure(
                id,
                Code::InvalidRequest,
                format!("the key `{key}` is repeated, or spelled in another case"),
            ));
        }
        let method = match (message.written("method"), message.string("method")) {
            (Some(_), None) => return malformed(Code::InvalidRequest, "the method is not a string"),
            (_, method) => method.unwrap_or_default(),
        };
        let params = || message.object("params");
        let Some((id, written_id)) = message.request_id().zip(message.get("id")) else {
            match &*method {
                "tools/call" => return malformed(Code::InvalidRequest, "a tool call needs an id"),
                "notifications/cancelled" => self.give_up_after(
                    params().and_then(|params| params.get("requestId")).map(id_key),
                    AFTER_CANCEL,
                    "the call was cancelled",
                ),
                ACKNOWLEDGED if self.notary.settings.side == Side::Tool => {
                    if let Some(envelope) =
                        params().and_then(|params| serde_json::from_str(params.get("acknowledgement")?).ok())
                    {
                        self.notary.acknowledged(envelope).await;
                    }
                    return Inbound::Consumed;
                }
                _ => {}
            }
            return Inbound::ToServer(bytes.clone());
        };
        let task = |is_result| {
            params()
                .and_then(|params| params.string("taskId"))
                .map_or(Waiting::Other, |task_id| Waiting::Task { task_id, is_result })
        };
        let waiting = match &*method {
            "tools/list" => Waiting::List,
            "tasks/get" | "tasks/cancel" => task(false),
            "tasks/result" => task(true),
            _ => Waiting::Other,
        };
        if let Err(cause) = self.expect(&id, waiting) {
            return Inbound::Reply(failure(written_id, Code::InvalidRequest, cause));
        }
        if method != "tools/call" {
            return Inbound::ToServer(bytes.clone());
        }
        match self.begin(&message, ask).await {
            Ok((call, changed)) => {
                let unwanted = match locked(&self.waiting).get_mut(&id) {
                    Some((_, waiting)) => {
                        *waiting = Waiting::Call(Box::new(call));
                        None
                    }
                    None => Some(call),
                };
                let Some(call) = unwanted else {
                    return Inbound::ToServer(changed.map_or_else(|| bytes.clone(), Bytes::from));
                };
                self.notary
                    .abandon(call, Status::NotDelivered, "the call was cancelled before it was sent".to_owned())
                    .await;
                Inbound::Consumed
            }
            Err(error) => {
                locked(&self.waiting).remove(&id);
                Inbound::Reply(message::response(written_id, &error))
            }
        }
    }

    /// Two requests with one id could have one's answer recorded as the other's.
    fn expect(&self, id: &str, waiting: Waiting) -> Result<(), String> {
        let mut all = locked(&self.waiting);
        if all.len().max(locked(&self.scope.tasks).len()) >= MOST_WAITING && !matches!(waiting, Waiting::Task { .. }) {
            return Err(format!("more than {MOST_WAITING} requests or tasks are waiting"));
        }
        match all.entry(id.to_owned()) {
            Entry::Occupied(_) => Err("another request with this id is still waiting".to_owned()),
            Entry::Vacant(slot) => {
                slot.insert((self.serial.fetch_add(1, Ordering::Relaxed), waiting));
                Ok(())
            }
        }
    }

    /// The call, and the message to send on if it changes; or the `error` member to answer with.
    async fn begin(&self, message: &Object<'_>, ask: Ask<'_>) -> Result<(Call, Option<String>), String> {
        let invalid = |cause: String| message::error(Code::InvalidParams, cause, None);
        let params = message.object("params").ok_or_else(|| invalid("a tool call needs `params`".to_owned()))?;
        if let Some(key) = params.ambiguous(&CALL_KEYS) {
            return Err(invalid(format!("the key `{key}` is repeated, or spelled in another case")));
        }
        let tool = params.string("name").filter(|name| name.len() <= TOOL_NAME_BYTES);
        let tool =
            tool.ok_or_else(|| invalid(format!("a tool call needs a `name` of at most {TOOL_NAME_BYTES} bytes")))?;
        let settings = &self.notary.settings;
        // A bridge to HTTP derives headers from the tool's schema.
        let is_bridged = settings.listen.is_none() && matches!(settings.server, Server::Url(..));
        if settings.policy.is_some()
            || is_bridged && params.meta(PROTOCOL_VERSION).is_some() && self.scope.catalogue.get(&tool).is_none()
        {
            self.refresh(&tool, &params, ask).await;
        }
        let owned = |json: Option<&str>| json.map(str::to_owned);
        let request = Request {
            arguments: owned(params.written("arguments")).unwrap_or_default(),
            inputs: owned(params.get("inputResponses")),
            state: owned(params.get("requestState")),
            schema: self.scope.catalogue.get(&tool).map(|definition| definition.hash),
            presented: owned(params.meta(RECEIPT)),
            tool,
        };
        let (call, params) = self.notary.begin(request, &params).await?;
        Ok((call, params.map(|params| message.with("params", &params))))
    }

    /// Lists the server's tools, unless this one has been listed lately.
    async fn refresh(&self, tool: &str, call: &Object<'_>, ask: Ask<'_>) {
        let _turn = self.scope.listing.lock().await;
        if self.scope.catalogue.is_fresh(tool) {
            return;
        }
        self.scope.catalogue.clear();
        let meta = call.get("_meta").and_then(|meta| json::without(meta, &[RECEIPT, "progressToken"]).ok());
        let meta = format!("\"_meta\":{}", meta.as_deref().unwrap_or("{}"));
        let mut cursor = String::new();
        for _ in 0..LIST_PAGES {
            let (id, (done, next)) =
                (json!(format!("nexus-{:.16}", nexus_store::random())).to_string(), oneshot::channel());
            _ = self.expect(&id, Waiting::OwnList(done));
            let request = format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"tools/list","params":{{{cursor}{meta}}}}}"#);
            let listed = async {
                ask(request.into()).await;
                next.await
            };
            let Ok(Ok(Some(next))) = tokio::time::timeout(LIST_TIMEOUT, listed).await else { return };
            cursor = format!("\"cursor\":{next},");
        }
    }

    pub async fn outbound(&self, bytes: Bytes) -> Outbound {
        let unchanged = || Outbound { to_client: Some(bytes.clone()), to_server: None };
        // The caller's side lets nothing through that a client might take for a result that we have not checked.
        let is_caller = matches!(self.notary.settings.side, Side::Caller(_));
        let Some(message) =
            Object::from_bytes(&bytes).filter(|message| !is_caller || message.ambiguous(&ENVELOPE_KEYS).is_none())
        else {
            return if is_caller { Outbound::default() } else { unchanged() };
        };
        let Some(id) = message.response_id() else {
            if message.string("method").as_deref() == Some("notifications/tools/list_changed") {
                self.scope.catalogue.clear();
            }
            return unchanged();
        };
        let waiting = locked(&self.waiting).remove(&id);
        let call = match waiting {
            None if is_caller && message.written("result").is_some() => return Outbound::default(),
            None | Some((_, Waiting::Other)) => None,
            Some((_, Waiting::List)) => self.learn(&message).await.and(None),
            Some((_, Waiting::OwnList(done))) => {
                _ = done.send(self.learn(&message).await);
                return Outbound::default();
            }
            Some((_, Waiting::Call(call))) => Some(*call),
            Some((_, Waiting::Task { task_id, is_result })) => {
                let has_ended = |task: Object| {
                    task.get("result").or(task.get("error")).is_some() || task.get("status") == Some("\"cancelled\"")
                };
                let brings_outcome = is_result || message.object("result").is_some_and(has_ended);
                brings_outcome.then(|| locked(&self.scope.tasks).remove(&task_id)).flatten()
            }
        };
        let Some(call) = call else { return unchanged() };
        let Outcome { reply, to_server, task } = self.notary.finish(call, &message).await;
        let displaced = task.and_then(|(task_id, call)| locked(&self.scope.tasks).insert(task_id, call));
        if let Some(call) = displaced {
            self.notary.abandon(call, Status::Unknown, "the server gave the task's id to another".to_owned()).await;
        }
        Outbound { to_client: reply.or_else(|| Some(bytes.clone())), to_server }
    }

    /// Takes in a page of tools, and returns the cursor of the next.
    async fn learn(&self, response: &Object<'_>) -> Option<String> {
        let result = response.object("result")?;
        self.notary.see_tools(self.scope.catalogue.learn(&result)).await;
        result.get("nextCursor").map(str::to_owned)
    }

    /// Ends a request that will get no answer. Returns whether the client waits for one.
    pub async fn lose(&self, id: &str, status: Status, note: &str) -> bool {
        let waiting = locked(&self.waiting).remove(id);
        match waiting {
            Some((_, Waiting::Call(call))) => self.notary.abandon(*call, status, note.to_owned()).await,
            None | Some((_, Waiting::OwnList(_))) => return false,
            Some(_) => {}
        }
        true
    }

    /// Ends a request as unknown, unless its answer comes in time.
    pub fn give_up_after(self: &Arc<Self>, id: Option<String>, delay: Duration, note: &'static str) {
        let serial = |channel: &Self, id: &str| locked(&channel.waiting).get(id).map(|(serial, _)| *serial);
        let Some((id, before)) = id.and_then(|id| serial(self, &id).map(|before| (id, before))) else { return };
        let channel = self.clone();
        tokio::spawn(async move {
            tokio::time::sleep(delay).await;
            if serial(&channel, &id) == Some(before) {
                channel.lose(&id, Status::Unknown, note).await;
            }
        });
    }

    /// Whether a tool call waits for its answer.
    pub fn has_call(&self) -> bool {
        locked(&self.waiting).values().any(|(_, waiting)| matches!(waiting, Waiting::Call(_)))
    }

    /// Whether any request does.
    pub fn is_waiting(&self) -> bool {
        !locked(&self.waiting).is_empty()
    }

    /// Ends every call and task as unknown.
    pub async fn close(&self, note: &str) {
        let ids: Vec<_> = locked(&self.waiting).keys().cloned().collect();
        join_all(ids.iter().map(|id| self.lose(id, Status::Unknown, note))).await;
        let tasks = std::mem::take(&mut *locked(&self.scope.tasks));
        join_all(tasks.into_values().map(|call| self.notary.abandon(call, Status::Unknown, note.to_owned()))).await;
    }
}

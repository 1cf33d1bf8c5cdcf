//! What comes from the client.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use nexus_evidence::body::Status;
use nexus_evidence::json;
use serde_json::json;
use tokio::sync::oneshot;

use super::lists::{self, List};
use super::{Ask, Channel, ENVELOPE_KEYS, Inbound, Waiting};
use crate::message::{self, ACKNOWLEDGED, Code, Object, PROTOCOL_VERSION, RECEIPT, failure, id_key, items};
use crate::notary::{Admission, Bearer, Call, Request};
use crate::{Policy, Server, Side, locked};

const TOOL_NAME_BYTES: usize = 512;
/// How long an answer may still come after its request is cancelled.
const AFTER_CANCEL: Duration = Duration::from_secs(5);
const LIST_TIMEOUT: Duration = Duration::from_secs(10);
const LIST_PAGES: usize = 100;
const CALL_KEYS: [&str; 5] = ["name", "arguments", "inputResponses", "requestState", "_meta"];
/// Under a policy, these are admitted and recorded as calls are.
const READS: [&str; 3] = ["resources/read", "resources/subscribe", "prompts/get"];
/// Under a policy, these may only name what is granted.
const GLIMPSES: [&str; 2] = ["completion/complete", "subscriptions/listen"];

fn invalid(cause: impl std::fmt::Display) -> String {
    message::error(Code::InvalidParams, cause, None)
}

/// The parts of a request that a tool call and a read have alike.
fn request_of(params: &Object, bearer: &Bearer) -> Request {
    let owned = |json: Option<&str>| json.map(str::to_owned);
    Request {
        bearer: bearer.clone(),
        inputs: owned(params.get("inputResponses")),
        state: owned(params.get("requestState")),
        presented: owned(params.meta(RECEIPT)),
        ..Request::default()
    }
}

impl Channel {
    /// A message that we cannot read one way is not forwarded: the server might read a tool call in it.
    pub async fn inbound(self: &Arc<Self>, bytes: Bytes, bearer: &Bearer, ask: Ask<'_>) -> Inbound {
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
                "notifications/cancelled" => {
                    self.cancel(params().and_then(|params| params.get("requestId")).map(id_key)).await
                }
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
            "tasks/get" | "tasks/cancel" => task(false),
            "tasks/result" => task(true),
            _ => List::of(&method).map_or(Waiting::Other, |list| Waiting::List(list, None)),
        };
        if let Err(cause) = self.expect(&id, waiting) {
            return Inbound::Reply(failure(written_id, Code::InvalidRequest, cause));
        }
        let routed = if method == "tools/call" {
            self.call(&id, (&bytes, &message), bearer, ask).await
        } else if List::of(&method).is_some() || READS.contains(&&*method) || GLIMPSES.contains(&&*method) {
            self.read(&id, &method, (&bytes, &message), bearer).await
        } else {
            Ok(Inbound::ToServer(bytes.clone()))
        };
        routed.unwrap_or_else(|error| self.refuse(&id, written_id, &error))
    }

    /// Answers a request with this `error` member.
    pub(super) fn refuse(&self, id: &str, written_id: &str, error: &str) -> Inbound {
        locked(&self.waiting).remove(id);
        Inbound::Reply(message::response(written_id, error))
    }

    async fn cancel(self: &Arc<Self>, id: Option<String>) {
        const NOTE: &str = "the call was cancelled";
        let is_held = |id: &String| matches!(locked(&self.waiting).get(id), Some((_, Waiting::Held(..))));
        match id {
            Some(id) if is_held(&id) => _ = self.lose(&id, Status::NotDelivered, NOTE).await,
            id => self.give_up_after(id, AFTER_CANCEL, NOTE),
        }
    }

    /// A tool call. The error is the `error` member to answer with.
    async fn call(
        &self,
        id: &str,
        (bytes, message): (&Bytes, &Object<'_>),
        bearer: &Bearer,
        ask: Ask<'_>,
    ) -> Result<Inbound, String> {
        let params = message.object("params").ok_or_else(|| invalid("a tool call needs `params`"))?;
        if let Some(key) = params.ambiguous(&CALL_KEYS) {
            return Err(invalid(format!("the key `{key}` is repeated, or spelled in another case")));
        }
        let tool = params.string("name").filter(|name| name.len() <= TOOL_NAME_BYTES);
        let tool =
            tool.ok_or_else(|| invalid(format!("a tool call needs a `name` of at most {TOOL_NAME_BYTES} bytes")))?;
        let settings = &self.notary.settings;
        let catalogue = &self.scope.catalogue;
        let policy = self.notary.policy();
        // A bridge to HTTP derives headers from the tool's schema.
        let is_bridged = settings.listen.is_none() && matches!(settings.server, Server::Url(..));
        if policy.is_some() || is_bridged && params.meta(PROTOCOL_VERSION).is_some() && catalogue.get(&tool).is_none() {
            let _turn = self.scope.listing.lock().await;
            // The client may have listed only the first page.
            let is_in_doubt = !catalogue.is_whole() && !self.absent_tools(policy.as_deref()).is_empty();
            if !catalogue.is_fresh(&tool) || is_in_doubt {
                self.list_tools(&params, ask).await;
            }
        }
        let request = Request {
            arguments: params.written("arguments").unwrap_or_default().to_owned(),
            schema: catalogue.get(&tool).map(|definition| definition.hash),
            absent_tools: self.absent_tools(policy.as_deref()),
            tool,
            policy,
            ..request_of(&params, bearer)
        };
        self.begin(id, request, (bytes, message), &params).await
    }

    fn absent_tools(&self, policy: Option<&Policy>) -> Vec<String> {
        let named = policy.into_iter().flat_map(Policy::tools_with_rules);
        named.filter(|tool| self.scope.catalogue.get(tool).is_none()).map(str::to_owned).collect()
    }

    /// A list, a read or a glimpse. With no policy it goes through.
    async fn read(
        &self,
        id: &str,
        method: &str,
        (bytes, message): (&Bytes, &Object<'_>),
        bearer: &Bearer,
    ) -> Result<Inbound, String> {
        let side = &self.notary.settings.side;
        if *side == Side::Both && self.notary.settings.policy.is_none() {
            return Ok(Inbound::ToServer(bytes.clone()));
        }
        let params =
            Object::parse(message.get("params").unwrap_or("{}")).ok_or_else(|| invalid("`params` is no object"))?;
        let arguments = json::without(params.text, &["_meta", "inputResponses", "requestState"]).map_err(invalid)?;
        let request = Request { tool: method.to_owned(), is_read: true, arguments, ..request_of(&params, bearer) };
        if let Side::Caller(target) = side {
            let params = params.with_meta(RECEIPT, &self.notary.introduce(&request, target)?);
            return Ok(Inbound::ToServer(message.with("params", &params).into()));
        }
        let onward = match request.presented {
            Some(_) if *side == Side::Tool => message.with("params", &params.without_receipt()).into(),
            _ => bytes.clone(),
        };
        let Some(policy) = self.notary.policy() else {
            return Ok(Inbound::ToServer(onward));
        };
        if READS.contains(&method) {
            return self.begin(id, Request { policy: Some(policy), ..request }, (bytes, message), &params).await;
        }
        let grant = self.notary.grant_of(request, policy).await?;
        match List::of(method) {
            Some(list) => {
                // With nobody to cut it down, the whole list would reach the client.
                if self.replace(id, Waiting::List(list, Some(Box::new(grant)))).is_some() {
                    return Ok(Inbound::Consumed);
                }
            }
            None => lists::check_glimpse(&grant, method, &params)?,
        }
        Ok(Inbound::ToServer(onward))
    }

    async fn begin(
        &self,
        id: &str,
        request: Request,
        (bytes, message): (&Bytes, &Object<'_>),
        params: &Object<'_>,
    ) -> Result<Inbound, String> {
        let (admission, changed) = self.notary.begin(request, params).await?;
        let onward = changed.map_or_else(|| bytes.clone(), |params| message.with("params", &params).into());
        Ok(match admission {
            Admission::Accepted(call) => self.send_on(id, *call, onward).await,
            Admission::Held(held) => self.hold(id, *held, onward).await,
        })
    }

    /// Sends an accepted call to the server, unless its request has been given up meanwhile.
    pub(super) async fn send_on(&self, id: &str, call: Call, message: Bytes) -> Inbound {
        let Some(Waiting::Call(call)) = self.replace(id, Waiting::Call(Box::new(call))) else {
            return Inbound::ToServer(message);
        };
        self.notary.abandon(*call, Status::NotDelivered, "the call was cancelled before it was sent".to_owned()).await;
        Inbound::Consumed
    }

    /// Lists all the server's tools.
    async fn list_tools(&self, call: &Object<'_>, ask: Ask<'_>) {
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
            match tokio::time::timeout(LIST_TIMEOUT, listed).await {
                Ok(Ok(Some(next))) => cursor = format!("\"cursor\":{next},"),
                Ok(Ok(None)) => return self.scope.catalogue.mark_whole(),
                _ => return,
            }
        }
    }
}

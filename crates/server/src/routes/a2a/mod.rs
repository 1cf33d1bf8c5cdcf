//! Nexus as an A2A agent, of version 1.0 and 0.3, over JSON-RPC.

mod card;
mod message;
mod task;

use std::convert::Infallible;

use a2a::{A2AError, JsonRpcId, JsonRpcRequest, JsonRpcResponse, error_code, methods};
use axum::Json;
use axum::http::StatusCode;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
pub use card::SKILLS;
use futures_util::{FutureExt, StreamExt, stream};
use nexus_network::requests::{Cancel, Progress};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use task::Task;

use crate::access::header;
use crate::agent2agent::{Version, v0_3};
use crate::api::{ACTORS, Api, Call, Input, Output, PUBLIC};
use crate::failure::Failure;
use crate::jobs;

/// The extension under which a request's options go in, and its verdict and trace come out.
const VERDICT: &str = "urn:nexus:a2a:verdict:1";

inputs! {
    #[expect(dead_code, reason = "it only describes the operation")]
    Rpc {
        jsonrpc: Value,
        id: Value,
        method: Value,
        params: Value,
    }
}

pub fn add(api: &mut Api) {
    api.add(("GET /.well-known/agent-card.json", PUBLIC, "Get this server's signed A2A card"), card::card);
    api.add(("GET /.well-known/jwks.json", PUBLIC, "Get the key that signs the card"), card::keys);
    let rpc = |call, input| handle(call, input).map(|response| Ok(Output::Other(response))).boxed();
    api.raw::<Rpc, Value>(("POST /a2a", ACTORS, "A2A 1.0 and 0.3 over JSON-RPC"), Box::new(rpc));
}

async fn handle(call: Call, input: Input) -> Response {
    let failed = |id, error: A2AError| Json(JsonRpcResponse::error(id, error.to_jsonrpc_error())).into_response();
    let request = match read_request(&call, &input) {
        Ok(request) => request,
        Err(error) => return failed(JsonRpcId::Null, error),
    };
    let id = request.id.clone();
    answer(call, request).await.unwrap_or_else(|error| failed(id, error))
}

fn read_request(call: &Call, input: &Input) -> Result<JsonRpcRequest, A2AError> {
    let failure = match input.parse::<JsonRpcRequest>() {
        Ok(request) if request.jsonrpc == "2.0" => return Ok(request),
        Ok(_) => return Err(A2AError::invalid_request("jsonrpc must be \"2.0\"")),
        Err(failure) => failure,
    };
    let is_json = matches!(input, Input::Body(body) if serde_json::from_slice::<IgnoredAny>(body).is_ok());
    Err(match header(&call.headers, "content-type") {
        _ if is_json => A2AError::invalid_request(failure.message),
        Some(other) if !other.contains("json") => A2AError::new(error_code::CONTENT_TYPE_NOT_SUPPORTED, "send JSON"),
        _ => A2AError::parse_error(failure.message),
    })
}

/// The version that a client names, in a header or in the query.
fn stated_version(call: &Call) -> Option<String> {
    let in_query = || call.query.split('&').find_map(|pair| pair.strip_prefix("A2A-Version="));
    header(&call.headers, "a2a-version").or_else(in_query).filter(|text| !text.is_empty()).map(str::to_owned)
}

/// Writes results in the version of the request that they are for.
#[derive(Clone)]
struct Replier {
    id: JsonRpcId,
    version: Version,
}

impl Replier {
    fn wrap(&self, result: Value) -> JsonRpcResponse {
        let result = if self.version == Version::V0_3 { v0_3::result_down(result) } else { result };
        JsonRpcResponse::success(self.id.clone(), result)
    }

    fn respond(&self, body: impl IntoResponse) -> Response {
        let extensions = if self.version == Version::V0_3 { "x-a2a-extensions" } else { "a2a-extensions" };
        ([(extensions, VERDICT)], body).into_response()
    }

    /// The task as it stands, and then how it ends.
    fn stream(self, call: Call, task: Task) -> Response {
        let first = self.wrap(json!({ "task": task.to_json(true) }));
        let replier = self.clone();
        let rest = async move {
            let replies = match wait_for(&call, task).await {
                Ok(task) => task.updates().into_iter().map(|update| replier.wrap(update)).collect(),
                Err(error) => vec![JsonRpcResponse::error(replier.id, error.to_jsonrpc_error())],
            };
            stream::iter(replies)
        };
        let replies = stream::iter([first]).chain(rest.flatten_stream());
        let events = replies.map(|reply| Ok::<_, Infallible>(Event::default().data(json!(reply).to_string())));
        self.respond(Sse::new(events).keep_alive(KeepAlive::default()))
    }
}

async fn answer(call: Call, JsonRpcRequest { id, method, params, .. }: JsonRpcRequest) -> Result<Response, A2AError> {
    let params = params.unwrap_or_else(|| json!({}));
    // No method has the same name in both versions, so a client need not name one.
    let (version, name, mut params) = match v0_3::method_up(&method) {
        Some(name) => (Version::V0_3, name, v0_3::params_up(params)),
        None => (Version::V1_0, method.as_str(), params),
    };
    if let Some(stated) = stated_version(&call)
        && Version::parse(&stated).ok_or_else(|| A2AError::version_not_supported(&stated))? != version
    {
        return Err(A2AError::method_not_found(&method));
    }
    use_camel_case(&mut params);
    if params["historyLength"].as_i64().is_some_and(i64::is_negative) {
        return Err(A2AError::invalid_params("historyLength cannot be negative"));
    }
    let task_id = || {
        params["id"].as_str().filter(|id| !id.is_empty()).ok_or_else(|| A2AError::invalid_params("give a task's id"))
    };

    let replier = Replier { id, version };
    let result = match name {
        methods::SEND_MESSAGE | methods::SEND_STREAMING_MESSAGE => {
            let sent = message::read(&call, &params).await?;
            let context_id = sent.ask.context_id.clone();
            let job = jobs::start(call.service(), sent.ask).await.map_err(fault)?;
            let mut task = Task { context_id: context_id.unwrap_or_else(|| job.task_id()), job, finished: None };
            if name == methods::SEND_STREAMING_MESSAGE {
                return Ok(replier.stream(call, task));
            }
            if !sent.returns_immediately || task.job.state.is_terminal() {
                task = wait_for(&call, task).await?;
            }
            json!({ "task": task.to_json(true) })
        }
        methods::GET_TASK => task::find(&call, task_id()?).await?.to_json(true),
        methods::LIST_TASKS => task::list(&call, &params).await?,
        methods::SUBSCRIBE_TO_TASK => match task::find(&call, task_id()?).await? {
            task if task.finished.is_none() => return Ok(replier.stream(call, task)),
            _ => return Err(A2AError::unsupported_operation("the task has ended")),
        },
        methods::CANCEL_TASK => cancel(&call, task_id()?).await?.to_json(true),
        methods::GET_EXTENDED_AGENT_CARD if version == Version::V0_3 => {
            return Err(A2AError::extended_card_not_configured());
        }
        name if name.contains("PushNotificationConfig") => return Err(A2AError::push_notification_not_supported()),
        name if methods::is_valid(name) => return Err(A2AError::unsupported_operation(name)),
        name => return Err(A2AError::method_not_found(name)),
    };
    Ok(replier.respond(Json(replier.wrap(result))))
}

async fn wait_for(call: &Call, task: Task) -> Result<Task, A2AError> {
    let (job, finished) = jobs::wait_for(&call.project, &task.job).await.map_err(fault)?;
    Ok(Task { job, finished: Some(finished), ..task })
}

async fn cancel(call: &Call, id: &str) -> Result<Task, A2AError> {
    let cancelled = call.project.run(call.caller.clone(), Cancel { task: id.to_owned() }).await;
    match cancelled.map_err(|error| fault_of_task(error, id))? {
        Progress::Finished(..) => task::find(call, id).await,
        _ => Err(A2AError::task_not_cancelable(id)),
    }
}

/// Protobuf's JSON may also spell a member as in its definition, `context_id`. What is the client's own stays as it is.
fn use_camel_case(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(use_camel_case),
        Value::Object(members) => {
            for (name, mut member) in std::mem::take(members) {
                if name != "metadata" && name != "data" {
                    use_camel_case(&mut member);
                }
                let mut words = name.split('_');
                let mut camel = words.next().unwrap_or_default().to_owned();
                for mut letters in words.map(str::chars) {
                    camel.extend(letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters));
                }
                // A null is a member that is not set.
                if !member.is_null() {
                    members.insert(camel, member);
                }
            }
        }
        _ => {}
    }
}

fn parse<T: DeserializeOwned>(params: &Value) -> Result<T, A2AError> {
    serde_json::from_str(&params.to_string()).map_err(|cause| A2AError::invalid_params(cause.to_string()))
}

fn fault(failure: impl Into<Failure>) -> A2AError {
    let Failure { status, message, .. } = failure.into();
    match status {
        StatusCode::SERVICE_UNAVAILABLE | StatusCode::TOO_MANY_REQUESTS => A2AError::internal(message),
        _ => A2AError::invalid_params(message),
    }
}

/// Another's task does not exist, as far as a caller may know.
fn fault_of_task(failure: impl Into<Failure>, id: &str) -> A2AError {
    let failure = failure.into();
    match failure.status {
        StatusCode::NOT_FOUND | StatusCode::FORBIDDEN => A2AError::task_not_found(id),
        StatusCode::CONFLICT => A2AError::task_not_cancelable(id),
        _ => fault(failure),
    }
}

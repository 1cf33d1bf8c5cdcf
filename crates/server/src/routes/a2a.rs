//! Nexus as an A2A 1.0 agent, over JSON-RPC.

use std::collections::HashMap;
use std::convert::Infallible;

use a2a::{
    A2AError, Artifact, JsonRpcId, JsonRpcRequest, JsonRpcResponse, Message, Part, SendMessageRequest, StreamResponse,
    Task, TaskState, TaskStatus, methods,
};
use axum::Json;
use axum::http::StatusCode;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use futures_util::{FutureExt, StreamExt, stream};
use nexus_network::requests::{Ask, Cancel, Finished, Job, JobState, Mode, Progress, Request, ResponseStatus};
use nexus_network::{Result, find};
use nexus_store::Log;
use serde_json::{Value, json};

use crate::api::{ACTORS, Api, Call, Input, Nothing, Output, PUBLIC};
use crate::failure::Failure;
use crate::jobs;
use crate::providers::a2a::{signed_part, text_of};

/// The extension under which a request's options go in, and its verdict and trace come out.
const VERDICT: &str = "urn:nexus:a2a:verdict:1";
pub const SKILLS: [(&str, &str); 2] = [
    (
        "verify",
        "Asks several providers, checks their answers claim by claim, and returns the best-supported one with the verdict",
    ),
    ("ask", "Asks one provider. Send {\"verification\": \"none\"} under the extension's URI in the metadata"),
];

inputs! {
    #[expect(dead_code, reason = "it only describes the operation")]
    Rpc {
        jsonrpc: Value,
        id: Value,
        method: Value,
        params: Value,
    }
}

fn card(call: &Call) -> Value {
    let (base, signer) = (call.app.base_url(), call.app.default.writer.signer());
    let mut card = json!({
        "name": "Nexus", "description": "Verified answers from a network of agents, with signed evidence.",
        "version": env!("CARGO_PKG_VERSION"),
        "supportedInterfaces": [{
            "url": format!("{base}/a2a"), "protocolBinding": a2a::TRANSPORT_PROTOCOL_JSONRPC,
            "protocolVersion": a2a::VERSION,
        }],
        "capabilities": {
            "streaming": true,
            "extensions": [{ "uri": VERDICT, "description": "The verdict and the trace id, in a task's metadata." }],
        },
        "securitySchemes": { "bearer": { "httpAuthSecurityScheme": { "scheme": "bearer" } } },
        "securityRequirements": [{ "schemes": { "bearer": {} } }], "defaultInputModes": ["text/plain"],
        "defaultOutputModes": ["text/plain"],
        "skills": SKILLS.map(|(id, text)| json!({ "id": id, "name": id, "description": text, "tags": ["verification"] })),
    });
    let protected = BASE64_URL_SAFE_NO_PAD.encode(
        json!({ "alg": "EdDSA", "typ": "JOSE", "kid": signer.kid, "jku": format!("{base}/.well-known/jwks.json") })
            .to_string(),
    );
    let signature = signer.key.sign_jws(&protected, &signed_part(&card).unwrap_or_default());
    card["signatures"] = json!([{ "signature": signature, "protected": protected }]);
    card
}

fn task(job: &Job, finished: Option<&Finished>) -> Task {
    let response = finished.map(|finished| &finished.response);
    let state = match response.map(|response| response.status) {
        None => TaskState::Working,
        _ if job.state == JobState::Cancelled => TaskState::Canceled,
        Some(ResponseStatus::Completed) => TaskState::Completed,
        Some(ResponseStatus::Rejected) => TaskState::Rejected,
        Some(_) => TaskState::Failed,
    };
    let verification = finished.and_then(|finished| finished.verification.as_ref());
    let facts = json!({
        "trace_id": job.trace_id, "request_id": job.request_id,
        "verdict": verification.map(|own| &own.verdict), "findings": verification.map(|own| &own.contradictions),
    });
    let answer = response.filter(|_| state == TaskState::Completed).map(|response| {
        vec![Artifact {
            artifact_id: job.task_id(),
            name: Some("answer".to_owned()),
            description: None,
            parts: vec![Part::text(&response.answer)],
            metadata: None,
            extensions: Some(vec![VERDICT.to_owned()]),
        }]
    });
    let message = response
        .and_then(|response| response.error.as_ref())
        .map(|error| Message::new(a2a::Role::Agent, vec![Part::text(error)]));
    let metadata = Some(HashMap::from([(VERDICT.to_owned(), facts)]));
    Task {
        id: job.task_id(),
        context_id: job.task_id(),
        status: TaskStatus { state, message, timestamp: None },
        artifacts: answer,
        history: None,
        metadata,
    }
}

fn fault(failure: impl Into<Failure>, id: &str) -> A2AError {
    let Failure { status, message, .. } = failure.into();
    match status {
        StatusCode::NOT_FOUND | StatusCode::FORBIDDEN if !id.is_empty() => A2AError::task_not_found(id),
        StatusCode::CONFLICT if !id.is_empty() => A2AError::task_not_cancelable(id),
        StatusCode::SERVICE_UNAVAILABLE | StatusCode::TOO_MANY_REQUESTS => A2AError::internal(message),
        _ => A2AError::invalid_params(message),
    }
}

/// A message's id is its request's, so a retry is not charged again.
fn request(call: &Call, params: &Value) -> Result<(Request, bool), A2AError> {
    let SendMessageRequest { message, configuration, metadata, .. } =
        serde_json::from_str(&params.to_string()).map_err(|cause| A2AError::invalid_params(cause.to_string()))?;
    if message.task_id.is_some_and(|id| !id.is_empty()) {
        return Err(A2AError::unsupported_operation("a task takes no further message"));
    }
    let mut options = json!({ "verification": Mode::CrossCheck });
    let given = [metadata, message.metadata]
        .into_iter()
        .flatten()
        .filter_map(|mut metadata| metadata.remove(VERDICT)?.as_object().cloned())
        .flatten();
    // Protobuf carries every number as a double.
    given.for_each(|(name, value)| {
        options[name] =
            value.as_f64().filter(|number| number.fract() == 0.0).map_or(value, |number| json!(number as i64))
    });
    let options: Request = Input::Body(options.to_string().into()).parse().map_err(|failure| fault(failure, ""))?;
    let request_id = Some(format!(
        "a2a-{:.32}",
        nexus_evidence::Digest::of(format!("{}/{}", call.caller.name(), message.message_id)).to_string()
    ));
    Ok((
        Request { request_id, query: text_of(message.parts.iter()), async_mode: true, ..options },
        configuration.and_then(|own| own.return_immediately) == Some(true),
    ))
}

fn events(call: Call, id: JsonRpcId, job: std::sync::Arc<Job>) -> Response {
    let first = StreamResponse::Task(task(&job, None));
    let rest = async move {
        let (job, finished) = jobs::wait_for(&call.project, &job).await.ok()?;
        let Task { id: task_id, context_id, status, artifacts, metadata, .. } = task(&job, Some(&finished));
        let update = |artifact| a2a::TaskArtifactUpdateEvent {
            task_id: task_id.clone(),
            context_id: context_id.clone(),
            artifact,
            append: None,
            last_chunk: Some(true),
            metadata: None,
        };
        let mut updates: Vec<_> =
            artifacts.into_iter().flatten().map(update).map(StreamResponse::ArtifactUpdate).collect();
        updates.push(StreamResponse::StatusUpdate(a2a::TaskStatusUpdateEvent {
            task_id,
            context_id,
            status,
            metadata,
        }));
        Some(updates)
    };
    let all =
        stream::iter([first]).chain(rest.into_stream().flat_map(|updates| stream::iter(updates.unwrap_or_default())));
    let event = move |update| {
        Ok::<_, Infallible>(
            Event::default().data(json!(JsonRpcResponse::success(id.clone(), json!(update))).to_string()),
        )
    };
    Sse::new(all.map(event)).keep_alive(KeepAlive::default()).into_response()
}

async fn answer(call: Call, JsonRpcRequest { id, method, params, .. }: JsonRpcRequest) -> Result<Response, A2AError> {
    let params = params.unwrap_or_default();
    let wanted = params["id"].as_str().unwrap_or_default().to_owned();
    let (reader, given) = (call.clone(), wanted.clone());
    let look = move |log: &Log| {
        let job = find::<Job>(log, &given, "task")?.if_seen_by(&reader.caller)?;
        Ok((job.finished(log)?, job))
    };
    let result = match &*method {
        methods::SEND_MESSAGE | methods::SEND_STREAMING_MESSAGE => {
            let (request, is_immediate) = request(&call, &params)?;
            let job = jobs::start(call.service(), Ask::of(request)).await.map_err(|failure| fault(failure, ""))?;
            match (method == methods::SEND_STREAMING_MESSAGE, is_immediate) {
                (true, _) => return Ok(events(call, id, job)),
                (_, true) => json!({ "task": task(&job, None) }),
                _ => jobs::wait_for(&call.project, &job)
                    .await
                    .map(|(job, finished)| json!({ "task": task(&job, Some(&finished)) }))
                    .map_err(|failure| fault(failure, ""))?,
            }
        }
        methods::GET_TASK => call
            .project
            .read(look)
            .await
            .map(|(finished, job)| json!(task(&job, finished.as_ref())))
            .map_err(|error| fault(error, &wanted))?,
        methods::SUBSCRIBE_TO_TASK => match call.project.read(look).await.map_err(|error| fault(error, &wanted))? {
            (None, job) => return Ok(events(call, id, job)),
            _ => return Err(A2AError::unsupported_operation("the task has ended")),
        },
        methods::CANCEL_TASK => {
            let cancelled = call.project.run(call.caller.clone(), Cancel { task: wanted.clone() }).await;
            match cancelled.map_err(|error| fault(error, &wanted))? {
                Progress::Finished(job, finished) => json!(task(&job, Some(&finished))),
                _ => return Err(A2AError::task_not_cancelable(&wanted)),
            }
        }
        methods::GET_EXTENDED_AGENT_CARD => return Err(A2AError::extended_card_not_configured()),
        method if method.contains("PushNotification") => return Err(A2AError::push_notification_not_supported()),
        method if methods::is_valid(method) => return Err(A2AError::unsupported_operation(method)),
        method => return Err(A2AError::method_not_found(method)),
    };
    Ok(([("a2a-extensions", VERDICT)], Json(JsonRpcResponse::success(id, result))).into_response())
}

pub fn add(api: &mut Api) {
    api.add(
        ("GET /.well-known/agent-card.json", PUBLIC, "Get this server's signed A2A card"),
        |call: Call, Nothing {}| async move { Ok(card(&call)) },
    );
    api.add(
        ("GET /.well-known/jwks.json", PUBLIC, "Get the key that signs the card"),
        |call: Call, Nothing {}| async move {
            let signer = call.app.default.writer.signer();
            let x = BASE64_URL_SAFE_NO_PAD.encode(signer.key.public().as_bytes());
            Ok(json!({
                "keys": [{ "kty": "OKP", "crv": "Ed25519", "alg": "EdDSA", "use": "sig", "kid": signer.kid, "x": x }],
            }))
        },
    );
    let rpc = |call: Call, input: Input| {
        async move {
            let parsed = input.parse::<JsonRpcRequest>();
            let id = parsed.as_ref().map_or(JsonRpcId::Null, |request| request.id.clone());
            let answered =
                async { answer(call, parsed.map_err(|failure| A2AError::invalid_request(failure.message))?).await }
                    .await;
            Ok(Output::Other(
                answered
                    .unwrap_or_else(|error| Json(JsonRpcResponse::error(id, error.to_jsonrpc_error())).into_response()),
            ))
        }
        .boxed()
    };
    api.raw::<Rpc, Value>(("POST /a2a", ACTORS, "A2A 1.0 over JSON-RPC"), Box::new(rpc));
}

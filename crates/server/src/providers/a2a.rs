//! Asking an A2A provider, in the version that its card named.

use std::time::Duration;

use a2a::{Message, Part, Role, methods};
use serde_json::{Map, Value, json};

use super::{ProviderCall, Trouble};
use crate::agent2agent::{Version, card, items, text_of, v0_3};

const POLL: Duration = Duration::from_millis(200);

pub(super) async fn send(outgoing: &ProviderCall<'_>) -> Result<Value, Trouble> {
    let time_limit = Duration::from_millis(outgoing.time_limit.max(1) as u64);
    let answer = tokio::time::timeout(time_limit, converse(outgoing)).await.map_err(|_| Trouble::Timeout)??;
    Ok(json!({ "answer": answer }))
}

async fn converse(outgoing: &ProviderCall<'_>) -> Result<String, Trouble> {
    let mut parts = vec![Part::text(&outgoing.request.query)];
    let given: Map<_, _> =
        outgoing.constraints().into_owned().into_iter().chain(outgoing.request.context.clone()).collect();
    if !given.is_empty() {
        parts.push(Part::data(given.into()));
    }
    let message = json!({ "message": Message::new(Role::User, parts) });
    let mut reply = call(outgoing, methods::SEND_MESSAGE, message).await?;
    if let Some(message) = reply.get("message") {
        return Ok(text_of(items(&message["parts"])));
    }
    let mut task = reply["task"].take();
    loop {
        match task["status"]["state"].as_str() {
            Some("TASK_STATE_SUBMITTED" | "TASK_STATE_WORKING") => tokio::time::sleep(POLL).await,
            Some("TASK_STATE_COMPLETED") => break,
            Some(state) => return Err(Trouble::Failed(format!("its task ended as {state}"))),
            None => return Err(Trouble::Failed("its reply is neither a message nor a task".to_owned())),
        }
        task = call(outgoing, methods::GET_TASK, json!({ "id": task["id"] })).await?;
    }
    Ok(match items(&task["artifacts"]) {
        [] => text_of(items(&task["status"]["message"]["parts"])),
        artifacts => text_of(artifacts.iter().flat_map(|artifact| items(&artifact["parts"]))),
    })
}

/// The method, its parameters and its result are those of 1.0. The result is an object.
async fn call(outgoing: &ProviderCall<'_>, method: &str, mut params: Value) -> Result<Value, Trouble> {
    let agent = outgoing.agent();
    let version = agent.meta.get(card::VERSION).and_then(Value::as_str).and_then(Version::parse);
    let version = version.unwrap_or(Version::V1_0);
    if let Some(tenant) = agent.meta.get(card::TENANT) {
        params["tenant"] = tenant.clone();
    }
    let (name, params) = match version {
        Version::V1_0 => (method, params),
        Version::V0_3 => (v0_3::method_down(method).unwrap_or(method), v0_3::params_down(params)),
    };
    let request = outgoing
        .post(&agent.endpoint, outgoing.time_limit)
        .header("a2a-version", version.as_str())
        .bearer(outgoing.callee.secret.as_deref())
        .json(&json!({ "jsonrpc": "2.0", "id": 1, "method": name, "params": params }));
    let mut reply = request.send().await?.json()?;
    if !reply["result"].is_object() {
        return Err(Trouble::Failed(match reply["error"]["message"].as_str() {
            Some(message) => message.to_owned(),
            None => format!("its reply is not one of A2A {}", version.as_str()),
        }));
    }
    let result = reply["result"].take();
    Ok(if version == Version::V0_3 { v0_3::result_up(method, result) } else { result })
}

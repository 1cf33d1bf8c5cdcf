//! A2A providers: reading and checking a card, and sending a message.

use std::time::Duration;

use a2a::{
    AgentCard, JsonRpcId, JsonRpcRequest, Message, Part, PartContent, Role, SendMessageResponse, Task, TaskState,
    methods,
};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use reqwest::{Method, Url};
use ring::signature::{self, RsaPublicKeyComponents, UnparsedPublicKey};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Outbound, ProviderCall, Trouble};

pub const CARD_PATH: &str = "/.well-known/agent-card.json";
const TIME_LIMIT: i64 = 15_000;
const POLL: Duration = Duration::from_millis(200);

/// What a card's signature covers: its canonical form, without signatures and without empty values.
pub fn signed_part(card: &Value) -> Option<String> {
    fn pruned(value: &Value) -> Option<Value> {
        match value {
            Value::Object(members) => Some(
                members
                    .iter()
                    .filter_map(|(name, value)| Some((name.clone(), pruned(value)?)))
                    .collect::<serde_json::Map<_, _>>(),
            )
            .filter(|kept| !kept.is_empty())
            .map(Value::Object),
            Value::Array(items) => Some(items.iter().filter_map(pruned).collect::<Vec<_>>())
                .filter(|kept| !kept.is_empty())
                .map(Value::Array),
            other => (!other.is_null() && other != "").then(|| other.clone()),
        }
    }
    let mut card = card.clone();
    card.as_object_mut()?.remove("signatures");
    Some(BASE64_URL_SAFE_NO_PAD.encode(nexus_evidence::json::rounded(&pruned(&card)?.to_string()).ok()?))
}

fn verifies(key: &Value, algorithm: &str, message: &[u8], signature: &[u8]) -> Option<()> {
    let part = |name: &str| BASE64_URL_SAFE_NO_PAD.decode(key[name].as_str()?).ok();
    match (algorithm, key["kty"].as_str()?) {
        ("EdDSA" | "Ed25519", "OKP") => {
            UnparsedPublicKey::new(&signature::ED25519, part("x")?).verify(message, signature)
        }
        ("ES256", "EC") => {
            UnparsedPublicKey::new(&signature::ECDSA_P256_SHA256_FIXED, [vec![4], part("x")?, part("y")?].concat())
                .verify(message, signature)
        }
        ("RS256", "RSA") => RsaPublicKeyComponents { n: part("n")?, e: part("e")? }.verify(
            &signature::RSA_PKCS1_2048_8192_SHA256,
            message,
            signature,
        ),
        _ => return None,
    }
    .ok()
}

/// Fetches a card, and checks its signature with `key` or else with a key set on the card's own origin. Says whether it
/// is signed.
pub async fn fetch_card(
    outbound: &Outbound,
    base: &Url,
    key: Option<&Value>,
    allows_private: bool,
) -> Result<(AgentCard, bool), String> {
    let get = async |url: &str| {
        outbound.to(Method::GET, url, allows_private, TIME_LIMIT).send().await.and_then(|reply| reply.json())
    };
    let address = if base.path().ends_with(".json") {
        base.to_string()
    } else {
        [base.as_str().trim_end_matches('/'), CARD_PATH].concat()
    };
    let raw = get(&address).await.map_err(|trouble| format!("the card cannot be had: {trouble}"))?;
    let card: AgentCard = serde_json::from_str(&raw.to_string()).map_err(|_| "it is not an A2A 1.0 card")?;
    let signatures = card.signatures.clone().unwrap_or_default();
    if signatures.is_empty() && key.is_none() {
        return Ok((card, false));
    }
    // A card may be served with members for older clients, which its signature does not cover.
    let payloads = [signed_part(&raw), signed_part(&json!(card))];
    for signed in signatures.iter().take(4) {
        let header: Value = BASE64_URL_SAFE_NO_PAD
            .decode(&signed.protected)
            .ok()
            .and_then(|json| serde_json::from_slice(&json).ok())
            .unwrap_or_default();
        let keys = match (
            key,
            header["jku"].as_str().filter(|url| Url::parse(url).is_ok_and(|url| url.origin() == base.origin())),
        ) {
            (Some(key), _) => vec![key.clone()],
            (None, Some(url)) => {
                get(url).await.ok().and_then(|set| set["keys"].as_array().cloned()).unwrap_or_default()
            }
            (None, None) => Vec::new(),
        };
        let (algorithm, signature) = (
            header["alg"].as_str().unwrap_or_default(),
            BASE64_URL_SAFE_NO_PAD.decode(&signed.signature).unwrap_or_default(),
        );
        let holds = |payload: &String| {
            keys.iter().take(16).any(|key| {
                verifies(key, algorithm, format!("{}.{payload}", signed.protected).as_bytes(), &signature).is_some()
            })
        };
        if payloads.iter().flatten().any(holds) {
            return Ok((card, true));
        }
    }
    Err("the card's signature does not hold under the given key, or under a key set on its own origin".to_owned())
}

pub fn text_of<'p>(parts: impl Iterator<Item = &'p Part>) -> String {
    let texts = parts.filter_map(|part| match &part.content {
        PartContent::Text(text) => Some(text.clone()),
        PartContent::Data(data) => Some(data.to_string()),
        _ => None,
    });
    texts.collect::<Vec<_>>().join("\n")
}

async fn rpc<T: DeserializeOwned>(outgoing: &ProviderCall<'_>, method: &str, params: Value) -> Result<T, Trouble> {
    let request = json!(JsonRpcRequest::new(JsonRpcId::Number(1), method, Some(params)));
    let reply = outgoing
        .post(&outgoing.agent().endpoint, outgoing.time_limit)
        .header("a2a-version", a2a::VERSION)
        .bearer(outgoing.callee.secret.as_deref())
        .json(&request)
        .send()
        .await?
        .json()?;
    let fault =
        || Trouble::Failed(reply["error"]["message"].as_str().unwrap_or("its reply is not one of A2A 1.0").to_owned());
    serde_json::from_str(&reply["result"].to_string()).map_err(|_| fault())
}

pub(super) async fn send(outgoing: &ProviderCall<'_>) -> Result<Value, Trouble> {
    let mut parts = vec![Part::text(&outgoing.request.query)];
    let given: serde_json::Map<_, _> =
        outgoing.constraints().into_owned().into_iter().chain(outgoing.request.context.clone()).collect();
    parts.extend((!given.is_empty()).then(|| Part::data(given.into())));
    let converse = async {
        let mut task: Task =
            match rpc(outgoing, methods::SEND_MESSAGE, json!({ "message": Message::new(Role::User, parts) })).await? {
                SendMessageResponse::Message(message) => return Ok(text_of(message.parts.iter())),
                SendMessageResponse::Task(task) => task,
            };
        while matches!(task.status.state, TaskState::Submitted | TaskState::Working) {
            tokio::time::sleep(POLL).await;
            task = rpc(outgoing, methods::GET_TASK, json!({ "id": task.id })).await?;
        }
        match (&task.status.state, task.artifacts.as_deref()) {
            (TaskState::Completed, Some(artifacts @ [_, ..])) => {
                Ok(text_of(artifacts.iter().flat_map(|artifact| &artifact.parts)))
            }
            (TaskState::Completed, _) => Ok(text_of(task.status.message.iter().flat_map(|message| &message.parts))),
            (state, _) => Err(Trouble::Failed(format!("its task ended as {state:?}"))),
        }
    };
    let answer = tokio::time::timeout(Duration::from_millis(outgoing.time_limit.max(1) as u64), converse)
        .await
        .map_err(|_| Trouble::Timeout)??;
    Ok(json!({ "answer": answer }))
}

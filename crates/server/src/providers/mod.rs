//! Calling a provider, by whichever protocol it speaks.

pub mod a2a;
mod outbound;

use std::time::Instant;

use nexus_network::registry::Protocol;
use nexus_network::requests::{Answer, Call, Fault, Job, Reply, Request, ResponseStatus};
use nexus_network::{Credits, Score, Time};
pub use outbound::{Outbound, Sending, Trouble};
use reqwest::Method;
use ring::hmac;
use serde_json::{Map, Value, json};

use crate::project::Project;
use crate::{App, federation};

/// What is taken as the confidence of a provider that states none.
const NO_CONFIDENCE: f64 = 0.5;
const ERROR_CHARACTERS: usize = 300;

/// One call on its way.
pub struct ProviderCall<'a> {
    pub(crate) app: &'a App,
    pub job: &'a Job,
    pub request: &'a Request,
    pub call: &'a Call,
    pub time_limit: i64,
}

impl ProviderCall<'_> {
    fn post(&self, path: &str) -> Sending {
        let agent = &self.call.candidate.agent;
        let url = if path.is_empty() {
            agent.endpoint.clone()
        } else {
            [agent.endpoint.trim_end_matches('/').trim_end_matches(path), path].concat()
        };
        self.app.outbound.to(
            Method::POST,
            &url,
            agent.allows_private || self.app.settings.allows_private,
            self.time_limit,
        )
    }

    /// A provider is told the schema that it will be held to.
    fn constraints(&self) -> Map<String, Value> {
        let schema = self.request.expected_schema.clone().map(|schema| ("expected_schema".to_owned(), schema));
        self.request.constraints.clone().into_iter().chain(schema).collect()
    }

    /// The request as a provider sees it: without the sources that it will be held against.
    pub fn wire(&self) -> Value {
        let (Request { query, context, language, .. }, candidate) = (self.request, &self.call.candidate);
        json!({
            "request_id": self.job.request_id, "from_agent": self.job.consumer, "to_agent": candidate.agent.id,
            "query": query, "capability": candidate.capability().name, "constraints": self.constraints(),
            "context": context, "language": language, "budget": candidate.price(), "deadline_ms": self.time_limit,
            "verification": "none", "created_at": Time::now(),
        })
    }

    async fn callback(&self) -> Result<Value, Trouble> {
        let (body, time) = (self.wire().to_string(), (Time::now().0 / 1_000).to_string());
        let secret = self
            .call
            .secret
            .as_ref()
            .ok_or_else(|| Trouble::Failed("its key is lost; register it again".to_owned()))?;
        let signature =
            hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes()), format!("{time}.{body}").as_bytes());
        let signed = self
            .post("/nexus/handle")
            .header("x-nexus-timestamp", &time)
            .header("x-nexus-signature", &hex::encode(signature));
        signed.body("application/json", body).send().await?.json()
    }

    async fn chat(&self) -> Result<Value, Trouble> {
        let constraints = self.constraints();
        let given = constraints.iter().chain(&self.request.context).map(|(name, value)| {
            format!("{name}:\n{}\n\n", value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        });
        let prompt = given.chain([self.request.query.clone()]).collect::<String>();
        let mut body =
            json!({ "model": self.call.candidate.agent.model, "messages": [{ "role": "user", "content": prompt }] });
        if let Some(most) = self.call.candidate.capability().max_output_tokens {
            body["max_tokens"] = most.into();
        }
        let reply =
            self.post("/chat/completions").bearer(self.call.secret.as_deref()).json(&body).send().await?.json()?;
        let text = reply["choices"][0]["message"]["content"].as_str().unwrap_or_default();
        // A reasoning model's thoughts are no part of its answer.
        Ok(json!({ "answer": text.rsplit("</think>").next().unwrap_or(text).trim() }))
    }
}

pub(crate) async fn call(app: &App, project: &Project, job: &Job, request: &Request, call: &Call) -> Reply {
    let (left, started, agent) = (job.deadline.0 - Time::now().0, Instant::now(), &call.candidate.agent);
    let outgoing = ProviderCall { app, job, request, call, time_limit: request.call_limit().min(left) };
    let mut receipt = None;
    let response = match agent.protocol {
        Protocol::Callback => outgoing.callback().await,
        Protocol::Openai => outgoing.chat().await,
        Protocol::A2a => a2a::send(&outgoing).await,
        Protocol::Peer => federation::forward(&outgoing, project).await.map(|(response, signed)| {
            receipt = Some(signed);
            response
        }),
    };
    let processing_ms = started.elapsed().as_millis() as u32;
    let answer =
        Answer { agent_id: agent.id, agent_name: agent.name.clone(), processing_ms, receipt, ..Answer::default() };
    let mut reply = Reply { answer, fault: None, cost: None, sources: Vec::new(), meta: Default::default() };
    if let Err(trouble) = response.and_then(|response| read(response, call, &mut reply)) {
        let (status, fault) = match trouble {
            Trouble::Timeout if left < request.call_limit() => (ResponseStatus::Timeout, Fault::Excused),
            Trouble::Timeout => (ResponseStatus::Timeout, Fault::Failed),
            Trouble::Unreachable(_) if started.elapsed().as_millis() as i64 >= left => {
                (ResponseStatus::Timeout, Fault::Excused)
            }
            Trouble::Unreachable(_) => (ResponseStatus::Failed, Fault::Unreachable),
            Trouble::Failed(_)
                if agent.protocol == Protocol::Peer && reply.answer.status == ResponseStatus::Rejected =>
            {
                (ResponseStatus::Rejected, Fault::Excused)
            }
            Trouble::Failed(_) if reply.answer.status == ResponseStatus::Completed => {
                (ResponseStatus::Failed, Fault::Failed)
            }
            Trouble::Failed(_) => (reply.answer.status, Fault::Refused),
        };
        (reply.answer.status, reply.answer.error, reply.fault) =
            (status, Some(trouble.to_string().chars().take(ERROR_CHARACTERS).collect()), Some(fault));
    }
    reply
}

/// Takes the answer out of a provider's response. Only a completed one that meets its schema counts.
fn read(response: Value, call: &Call, reply: &mut Reply) -> Result<(), Trouble> {
    let Value::Object(mut response) = response else {
        return Err(Trouble::Failed("its reply is not an object".to_owned()));
    };
    let mut take = |name: &str| response.get_mut(name).map(Value::take).unwrap_or_default();
    let (status, error) = (take("status"), take("error"));
    if !status.is_null() && status != "completed" {
        reply.answer.status = if status == "rejected" { ResponseStatus::Rejected } else { ResponseStatus::Failed };
        return Err(Trouble::Failed(error.as_str().map_or_else(|| format!("its status is {status}"), str::to_owned)));
    }
    let text = match take("answer") {
        Value::String(text) => text,
        Value::Null => String::new(),
        other => other.to_string(),
    };
    if text.trim().is_empty() || text.len() > nexus_verify::limits::TEXT_BYTES {
        return Err(Trouble::Failed("its answer is empty, or larger than the limit of 1 MiB".to_owned()));
    }
    call.candidate
        .capability()
        .check_output(&text)
        .map_err(|fault| Trouble::Failed(format!("its answer does not meet its output schema: {fault}")))?;
    (reply.answer.answer, reply.answer.confidence) =
        (text, Score::of(take("confidence").as_f64().unwrap_or(NO_CONFIDENCE).clamp(0.0, 1.0)).unwrap_or_default());
    reply.cost = take("cost").as_f64().and_then(Credits::of).filter(|cost| *cost > Credits::ZERO);
    if let Value::Array(sources) = take("sources") {
        reply.sources = sources;
    }
    if let Value::Object(meta) = take("meta") {
        reply.meta = meta;
    }
    Ok(())
}

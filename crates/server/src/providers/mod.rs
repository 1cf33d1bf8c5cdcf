//! Calling a provider, by whichever protocol it speaks.

mod a2a;
mod outbound;
mod reading;

use std::borrow::Cow;
use std::time::{Duration, Instant};

use nexus_network::registry::{Agent, Candidate, Protocol};
use nexus_network::requests::{Job, Reply, Request};
use nexus_network::{Credits, Id, Time};
pub use outbound::{Outbound, Sending, Trouble};
use reqwest::Method;
use ring::hmac;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::access::header;
use crate::chat::{self, Exchange, HttpReply, Next};
use crate::project::Project;
use crate::{App, federation};

/// A provider to call, and what the call is signed or authorised with.
pub struct Callee {
    pub candidate: Candidate,
    pub secret: Option<String>,
}

/// One call on its way.
pub struct ProviderCall<'a> {
    pub(crate) app: &'a App,
    pub job: &'a Job,
    pub request: &'a Request,
    pub callee: &'a Callee,
    /// In milliseconds.
    pub time_limit: i64,
}

/// The request as a provider sees it: without the sources that it will be held against.
#[derive(Serialize)]
pub struct Forwarded<'a> {
    request_id: &'a str,
    from_agent: Id,
    to_agent: Id,
    query: &'a str,
    capability: &'a str,
    constraints: Cow<'a, Map<String, Value>>,
    context: &'a Map<String, Value>,
    language: &'a str,
    budget: Credits,
    deadline_ms: i64,
    verification: &'static str,
    created_at: Time,
}

impl ProviderCall<'_> {
    pub fn agent(&self) -> &Agent {
        &self.callee.candidate.agent
    }

    fn post(&self, url: &str, time_limit: i64) -> Sending<'_> {
        let allows_private = self.agent().allows_private || self.app.settings.allows_private;
        self.app.outbound.to(Method::POST, url, allows_private, time_limit)
    }

    /// A provider is told the schema that it will be held to.
    fn constraints(&self) -> Cow<'_, Map<String, Value>> {
        let mut constraints = Cow::Borrowed(&self.request.constraints);
        if let Some(schema) = &self.request.expected_schema {
            constraints.to_mut().insert("expected_schema".to_owned(), schema.clone());
        }
        constraints
    }

    pub fn forwarded(&self) -> Forwarded<'_> {
        Forwarded {
            request_id: &self.job.request_id,
            from_agent: self.job.consumer,
            to_agent: self.agent().id,
            query: &self.request.query,
            capability: &self.callee.candidate.capability().name,
            constraints: self.constraints(),
            context: &self.request.context,
            language: &self.request.language,
            budget: self.callee.candidate.price(),
            deadline_ms: self.time_limit,
            verification: "none",
            created_at: Time::now(),
        }
    }

    async fn callback(&self) -> Result<Value, Trouble> {
        const PATH: &str = "/nexus/handle";
        let Some(secret) = &self.callee.secret else {
            return Err(Trouble::Failed("its key is lost; register it again".to_owned()));
        };
        let body = serde_json::to_string(&self.forwarded()).map_err(|cause| Trouble::Failed(cause.to_string()))?;
        let time = (Time::now().0 / 1_000).to_string();
        let key = hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes());
        let signature = hex::encode(hmac::sign(&key, format!("{time}.{body}").as_bytes()));
        let url = [self.agent().endpoint.trim_end_matches('/').trim_end_matches(PATH), PATH].concat();
        let signed = self.post(&url, self.time_limit).header("x-nexus-timestamp", &time);
        signed.header("x-nexus-signature", &signature).body("application/json", body).send().await?.json()
    }

    fn chat_request(&self) -> Value {
        let mut prompt = String::new();
        for (name, value) in self.constraints().iter().chain(&self.request.context) {
            prompt += &format!("{name}:\n{}\n\n", value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        }
        prompt += &self.request.query;
        let mut body = json!({ "model": self.agent().model, "messages": [{ "role": "user", "content": prompt }] });
        let capability = self.callee.candidate.capability();
        if let Some(most) = capability.max_output_tokens {
            body["max_tokens"] = most.into();
        }
        if capability.is_deterministic() {
            body["temperature"] = 0.into();
        }
        body
    }

    async fn chat(&self) -> Result<Value, Trouble> {
        let (url, mut exchange) = (chat::address(&self.agent().endpoint), Exchange::new(self.chat_request()));
        let end = Instant::now() + Duration::from_millis(self.time_limit.max(0).unsigned_abs());
        let time_left = || end.saturating_duration_since(Instant::now());
        loop {
            let sending = self.post(&url, time_left().as_millis() as i64).bearer(self.callee.secret.as_deref());
            let received = sending.json(exchange.body()).send().await?;
            let retry_after = header(&received.headers, "retry-after");
            let reply = HttpReply { status: received.status.as_u16(), retry_after, body: &received.body };
            match exchange.read(&reply, time_left()).map_err(Trouble::Chat)? {
                Next::Answer(answer) => return Ok(json!({ "answer": answer })),
                Next::Again(wait) => tokio::time::sleep(wait).await,
            }
        }
    }
}

/// The listing's own limit, or else the consumer's, or else the usual one. None goes past the job's deadline.
fn time_limit(job: &Job, request: &Request, candidate: &Candidate) -> i64 {
    let capability = candidate.capability();
    let left = job.deadline.0 - Time::now().0;
    if capability.timeout_ms.is_none() && request.deadline_ms.is_some() {
        return left;
    }
    left.min(capability.patience(candidate.agent.protocol))
}

pub(crate) async fn call(app: &App, project: &Project, job: &Job, request: &Request, callee: &Callee) -> Reply {
    let outgoing = ProviderCall { app, job, request, callee, time_limit: time_limit(job, request, &callee.candidate) };
    let started = Instant::now();
    let mut reply = Reply::default();
    // The rarer calls are boxed, since a future is as large as the largest call in it.
    let response = match outgoing.agent().protocol {
        Protocol::Callback => outgoing.callback().await,
        Protocol::Openai => Box::pin(outgoing.chat()).await,
        Protocol::A2a => Box::pin(a2a::send(&outgoing)).await,
        Protocol::Peer => Box::pin(federation::forward(&outgoing, project)).await.map(|(response, receipt)| {
            reply.answer.receipt = Some(receipt);
            response
        }),
    };
    reply.answer.agent_id = outgoing.agent().id;
    reply.answer.agent_name.clone_from(&outgoing.agent().name);
    reply.answer.processing_ms = started.elapsed().as_millis() as u32;
    reading::read(&outgoing, response, &mut reply);
    reply
}

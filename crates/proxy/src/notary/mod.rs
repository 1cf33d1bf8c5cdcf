//! Admits, signs and logs calls. It knows no transport.

mod admission;
mod approval;
mod caller;
mod outcome;
mod reading;
mod rounds;
mod ruling;
mod v05;

use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::Result;
pub(crate) use approval::Held;
use nexus_evidence::body::{Acceptance, PolicyText, Status};
use nexus_evidence::{Content, Digest, Envelope, Part};
use nexus_store::{Logged, Owner, Reservation, Store, Writer, random};
pub(crate) use outcome::{Outcome, task_started_by};
use rounds::Rounds;
use serde::{Deserialize, Serialize};
use serde_json::json;
pub(crate) use v05::Rejection;

use crate::catalogue::Definition;
use crate::message::{self, Code, Object, RECEIPT};
use crate::policy::policy_trace;
use crate::{Policy, Server, Settings, Side, warn};

pub(crate) struct Notary {
    pub settings: Settings,
    pub writer: Writer,
    pub did: String,
    /// The name that the server's tools are approved under.
    pub server: String,
    owner: Owner,
    rounds: Rounds,
}

/// What a request's token says of its sender.
#[derive(Clone, Default)]
pub(crate) struct Bearer {
    pub token_id: Option<String>,
    /// The agent that a `caller` token is bound to.
    pub agent: Option<String>,
}

/// A tool call or a read, as it came.
#[derive(Default)]
pub(crate) struct Request {
    /// The tool, or the MCP method of a read.
    pub tool: String,
    pub is_read: bool,
    pub bearer: Bearer,
    /// The policy when it came, so that one policy judges all of it.
    pub policy: Option<Arc<Policy>>,
    /// The tools that this policy has rules for, and that the server does not list.
    pub absent_tools: Vec<String>,
    /// JSON text; empty if there are none.
    pub arguments: String,
    /// The user's answers, and the server's state, in a later round.
    pub inputs: Option<String>,
    pub state: Option<String>,
    /// The hash of the tool's definition, if it has been listed.
    pub schema: Option<Digest>,
    /// What the caller's side put in `_meta`.
    pub presented: Option<String>,
}

/// A call that has been logged and has no final outcome.
#[derive(Clone)]
pub(crate) struct Call {
    intent: Logged,
    /// The caller's side has none until the first receipt comes.
    acceptance: Option<Logged>,
    reservation: Option<Reservation>,
    /// Stands for the agent, the tool and the arguments, which a later round must repeat.
    subject: Digest,
    is_read: bool,
}

/// A call that is logged, and not refused.
pub(crate) enum Admission {
    Accepted(Box<Call>),
    Held(Box<Held>),
}

/// What the caller's side sends with a call.
#[derive(Serialize, Deserialize)]
struct Presented {
    intent: Envelope,
    salt: Digest,
    #[serde(skip_serializing_if = "Option::is_none")]
    inputs_salt: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    credential: Option<String>,
}

/// What comes back with an outcome.
#[derive(Serialize, Deserialize)]
struct Receipt {
    trace_id: String,
    intent: Envelope,
    acceptance: Envelope,
    #[serde(skip_serializing_if = "Option::is_none")]
    execution: Option<Envelope>,
    /// The salt of the output, between two sidecars.
    #[serde(skip_serializing_if = "Option::is_none")]
    salt: Option<Digest>,
}

impl Receipt {
    fn new(intent: &Logged, acceptance: &Logged, execution: Option<&Logged>) -> Self {
        Self {
            trace_id: intent.envelope.header.trace_id.clone(),
            intent: intent.envelope.clone(),
            acceptance: acceptance.envelope.clone(),
            execution: execution.map(|execution| execution.envelope.clone()),
            salt: None,
        }
    }

    fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// The `error` member that tells the client of a signed refusal.
    fn refusal(&self) -> String {
        let (reason, message) =
            self.acceptance.body().map_or((None, None), |Acceptance { reason, message, .. }| (reason, message));
        let data = json!({ "reason": reason, "_meta": { RECEIPT: self } });
        message::error(Code::Refused, format!("refused: {}", message.unwrap_or_default()), Some(data))
    }
}

/// The content of a request, with its commitments.
struct Committed {
    arguments: (Content, Digest),
    inputs: Option<(Content, Digest)>,
}

impl Committed {
    /// Fails with an `error` member if the content has no one reading.
    fn new(request: &Request, salt: Digest, inputs_salt: Option<Digest>) -> Result<Self, String> {
        let commit = |part, salt, text: &str| {
            let content = Content { part, salt, data: text.into() };
            match content.unambiguous_commitment() {
                Ok(commitment) => Ok((content, commitment)),
                Err(cause) => Err(message::error(Code::InvalidParams, cause, None)),
            }
        };
        let inputs = request.inputs.as_ref().map(|text| commit(Part::Inputs, inputs_salt.unwrap_or_else(random), text));
        Ok(Self { arguments: commit(Part::Arguments, salt, &request.arguments)?, inputs: inputs.transpose()? })
    }

    fn inputs_hash(&self) -> Option<Digest> {
        self.inputs.as_ref().map(|(_, commitment)| *commitment)
    }

    fn keep(&self, tx: &mut nexus_store::Tx, intent: &Logged) -> nexus_store::Result<()> {
        [&self.arguments].into_iter().chain(&self.inputs).try_for_each(|(content, _)| tx.keep(intent, content))
    }
}

fn unrecorded(cause: nexus_store::Error) -> String {
    warn(&cause);
    message::error(Code::Unrecorded, format!("the call was not made, because it could not be logged: {cause}"), None)
}

impl Notary {
    pub fn new(mut store: Store, settings: Settings) -> Result<Self> {
        let owner = Owner::new(&store)?;
        let did = store.write(|tx| anyhow::Ok(tx.history().did().to_owned()))?;
        store.recover().unwrap_or_else(warn);
        let server = settings.name.clone().unwrap_or_else(|| default_name(&settings.server, &did));
        Ok(Self { settings, writer: Writer::spawn(store)?, did, server, owner, rounds: Rounds::default() })
    }

    /// The policy as it is now.
    pub fn policy(&self) -> Option<Arc<Policy>> {
        self.settings.policy.as_ref().map(|file| file.current())
    }

    /// Sees to it that the log has a policy's text, before a call is judged by it.
    async fn log_policy(&self, policy: Option<&Policy>) -> nexus_store::Result<()> {
        let Some(policy) = policy.filter(|policy| !policy.is_logged.load(Ordering::Relaxed)) else { return Ok(()) };
        let policy_hash = policy.hash();
        let text = Content { part: Part::Detail, salt: random(), data: policy.text.clone().into_bytes() };
        let logged = self.writer.write(move |tx| {
            let trace_id = policy_trace(policy_hash);
            if tx.first_of(&trace_id)?.is_some() {
                return Ok(());
            }
            let logged = tx.record(&trace_id, &PolicyText { policy_hash, detail_hash: text.commitment() }, &[])?;
            tx.keep(&logged, &text)
        });
        logged.await?;
        policy.is_logged.store(true, Ordering::Relaxed);
        Ok(())
    }

    /// Logs a call before the tool sees it. Returns the `params` to send on if they change, or else the `error` member
    /// to answer with.
    pub async fn begin(
        self: &Arc<Self>,
        request: Request,
        params: &Object<'_>,
    ) -> Result<(Admission, Option<String>), String> {
        match &self.settings.side {
            Side::Both => Ok((self.ask_and_admit(request).await?, None)),
            Side::Caller(target) => {
                let (call, presented) = self.ask(request, target.clone()).await?;
                Ok((Admission::Accepted(Box::new(call)), Some(params.with_meta(RECEIPT, &presented))))
            }
            Side::Tool => Ok((self.admit(request).await?, Some(params.without_receipt()))),
        }
    }

    /// Ends a call that has no output. If that cannot be logged now, the next process to open the log does it.
    pub async fn abandon(&self, call: Call, status: Status, note: String) {
        let opening = call.opening(&self.settings.side).clone();
        let ended = self.writer.write(move |tx| match (tx.end_call(&opening, status, &note)?, call.reservation) {
            (Some(_), Some(reservation)) if status == Status::NotDelivered => tx.release(&reservation),
            _ => Ok(()),
        });
        ended.await.unwrap_or_else(warn);
    }

    /// Notes the definitions that the server listed.
    pub async fn see_tools(&self, tools: Vec<(String, Arc<Definition>)>) {
        let server = self.server.clone();
        let seen = self.writer.write(move |tx| {
            tools.iter().try_for_each(|(name, tool)| tx.see_tool(&server, name, tool.hash, &tool.text))
        });
        seen.await.unwrap_or_else(warn);
    }
}

impl Call {
    fn trace_id(&self) -> &str {
        &self.intent.envelope.header.trace_id
    }

    /// The entry under which the call is open in this side's log.
    fn opening(&self, side: &Side) -> &Logged {
        self.acceptance.as_ref().filter(|_| !matches!(side, Side::Caller(_))).unwrap_or(&self.intent)
    }
}

/// The program or host, and a hash that tells its uses apart. Arguments and URLs may hold secrets, so they stay out.
fn default_name(server: &Server, did: &str) -> String {
    let (label, whole) = match server {
        Server::Command(words) => {
            let program = words.first().and_then(|program| std::path::Path::new(program).file_stem());
            (program.map(|name| name.to_string_lossy().into_owned()), words.join("\0".as_ref()).into_encoded_bytes())
        }
        Server::Url(url, _) => {
            (reqwest::Url::parse(url).ok().and_then(|url| Some(url.host_str()?.to_owned())), url.clone().into_bytes())
        }
    };
    format!("{}-{:.6}", label.unwrap_or_default(), Digest::of_parts(&[did.as_bytes(), &whole]))
}

//! Statements that are signed before their transaction, so that signing does not hold up other writes.

use jiff::Timestamp;
use nexus_evidence::body::Body;
use nexus_evidence::{Envelope, Role, Signer, Version};

use crate::{Logged, Result, Tx};

/// A statement, signed with the key that was current a moment ago.
pub struct Draft<B> {
    /// What it states.
    pub body: B,
    agent: Option<Signer>,
    envelope: Envelope,
}

impl<B: Body> Draft<B> {
    pub(crate) fn new(signer: &Signer, trace_id: &str, body: B, agent: Option<Signer>) -> Result<Self> {
        Ok(Self { envelope: sign(signer, trace_id, Timestamp::now(), &body, agent.as_ref())?, body, agent })
    }

    /// The statement as it is signed now.
    pub fn envelope(&self) -> &Envelope {
        &self.envelope
    }
}

fn sign(
    signer: &Signer,
    trace_id: &str,
    time: Timestamp,
    body: &impl Body,
    agent: Option<&Signer>,
) -> Result<Envelope> {
    let signers: Vec<_> = [(Role::Proxy, signer)].into_iter().chain(agent.map(|agent| (Role::Agent, agent))).collect();
    Ok(Envelope::sign(Version::Nexus, trace_id, time, body, &signers)?)
}

impl Tx<'_> {
    /// Appends a draft, signed again if the key has been rotated since.
    pub fn file(&mut self, Draft { body, agent, envelope }: &Draft<impl Body>, parents: &[&Logged]) -> Result<Logged> {
        let envelope = match envelope.signer() == Some(&self.signer().kid) {
            true => envelope.clone(),
            false => sign(self.signer(), &envelope.header.trace_id, self.now(), body, agent.as_ref())?,
        };
        self.append(envelope, parents)
    }
}

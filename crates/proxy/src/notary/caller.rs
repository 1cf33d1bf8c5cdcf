//! The caller's side: signing intents, and checking the receipts that come back.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use nexus_evidence::body::{
    Acceptance, Acknowledgement, Body, Decision, Execution, Initiator, Intent, Payload, Status, Target,
};
use nexus_evidence::{Content, Credential, Envelope, Invalid, Part, Version, spell_time};
use nexus_store::{Draft, Logged, Result, new_trace_id, random};
use serde_json::json;

use super::outcome::{Answer, Outcome};
use super::{Bearer, Call, Committed, Notary, Presented, Receipt, Request, rounds, unrecorded};
use crate::message::{self, ACKNOWLEDGED, Code, RECEIPT};
use crate::{Caller, Side, warn};

const INTENT_LIFE: SignedDuration = SignedDuration::from_secs(30);

/// What is said of an agent that a token names, beyond that name.
static NOBODY: Caller = Caller { name: None, key: None, credential: None, attestation: None, max_cost: None };

impl Notary {
    /// As one sidecar, the proxy's own agent lends no key or credential to the agent of a token.
    pub(super) fn caller_of(&self, bearer: &Bearer) -> &Caller {
        if bearer.agent.is_some() && self.settings.side == Side::Both { &NOBODY } else { &self.settings.caller }
    }

    pub(super) fn initiator(&self, bearer: &Bearer) -> Initiator {
        let caller = self.caller_of(bearer);
        Initiator {
            did: caller.key.as_ref().map_or(&*self.did, |agent| agent.kid.did()).to_owned(),
            name: bearer.agent.clone().or_else(|| caller.name.clone()),
            vc_ref: caller.credential.as_deref().map(Credential::reference),
            attestation_ref: caller.attestation.clone(),
        }
    }

    /// What goes to the tool's side in `_meta`.
    pub(super) fn presentation(&self, intent: &Envelope, committed: &Committed) -> String {
        let presented = Presented {
            intent: intent.clone(),
            salt: committed.arguments.0.salt,
            inputs_salt: committed.inputs.as_ref().map(|(inputs, _)| inputs.salt),
            credential: self.settings.caller.credential.clone(),
        };
        json!(presented).to_string()
    }

    pub(super) fn draft_intent(
        &self,
        request: &Request,
        committed: &Committed,
        target: String,
        earlier: Option<&Logged>,
    ) -> Result<Draft<Intent>> {
        let caller = self.caller_of(&request.bearer);
        let intent = Intent {
            expires_at: spell_time(Timestamp::now() + INTENT_LIFE),
            initiator: self.initiator(&request.bearer),
            target: Target {
                did: target,
                tool_name: request.tool.clone(),
                mcp_deployment_id: if self.settings.side == Side::Both {
                    Some(self.server.clone())
                } else {
                    self.settings.name.clone()
                },
                tool_schema_hash: request.schema.map(String::from),
                method: request.is_read.then(|| request.tool.clone()),
            },
            payload: Payload {
                args_hash: committed.arguments.1,
                nonce: format!("{:.32}", random()),
                inputs_hash: committed.inputs_hash(),
                max_cost: self.settings.caller.max_cost.map(|cost| cost.to_string()),
            },
            continues: earlier.map(|execution| execution.envelope.hash),
        };
        let trace_id = earlier.map_or_else(new_trace_id, |execution| execution.envelope.header.trace_id.clone());
        self.writer.draft(&trace_id, intent, caller.key.clone())
    }

    /// Logs an intent for the tool's side at `target`, and returns what to send with the call.
    pub(super) async fn ask(self: &Arc<Self>, request: Request, target: String) -> Result<(Call, String), String> {
        let committed = Committed::new(&request, random(), None)?;
        let subject = rounds::subject(request.bearer.agent.as_deref().unwrap_or_default(), &request);
        let (earlier, notary) = (self.rounds.take(subject, &request), self.clone());
        let draft = self.draft_intent(&request, &committed, target, earlier.as_ref()).map_err(unrecorded)?;
        let logged = self.writer.quick_write(move |tx| {
            let intent = tx.file(&draft, earlier.as_ref().as_slice())?;
            committed.keep(tx, &intent)?;
            tx.open_call(&intent, &notary.owner)?;
            Ok((intent, committed))
        });
        let (intent, committed) = logged.await.map_err(unrecorded)?;
        let presented = self.presentation(&intent.envelope, &committed);
        Ok((Call { intent, acceptance: None, reservation: None, subject, is_read: false }, presented))
    }

    /// Checks and logs the receipt that came with an answer. A result without a good one never reaches the client.
    pub(super) async fn receive(self: &Arc<Self>, mut call: Call, answer: &Answer<'_>, target: &str) -> Outcome {
        let refusal = answer.payload.object("data").and_then(|data| data.meta(RECEIPT)).filter(|_| answer.is_error());
        let Some(receipt) = answer.payload.meta(RECEIPT).or(refusal) else {
            let code = answer.payload.get("code").and_then(|code| code.parse::<i32>().ok());
            // The tool's side signs neither of these: it does not trust us, or it cannot write.
            let (status, note) = match (answer.is_error(), code) {
                (true, Some(code)) if code == Code::Untrusted as i32 && call.acceptance.is_none() => (
                    Status::NotDelivered,
                    "the tool's side refused the intent as untrusted (7002), without a signature",
                ),
                (true, Some(code)) if code == Code::Unrecorded as i32 && call.acceptance.is_none() => (
                    Status::NotDelivered,
                    "the tool's side refused a call that it could not log (7003), without a signature",
                ),
                (true, _) => (Status::Unknown, "an error came without a receipt"),
                (false, _) => (Status::Unknown, "the answer came without a receipt"),
            };
            self.abandon(call, status, note.to_owned()).await;
            return if answer.is_error() { Outcome::default() } else { withheld(answer, note) };
        };
        let (receipt, output) = match self.check_receipt(&call, receipt, answer, target) {
            Ok(checked) => checked,
            Err(Invalid(fault)) => {
                self.abandon(call, Status::Unknown, "the answer came with a receipt that does not hold".to_owned())
                    .await;
                return withheld(answer, &fault);
            }
        };
        let is_final = answer.status != Status::TaskStarted || output.is_none();
        let (shown, (intent, known)) =
            (Receipt { salt: None, ..receipt }, (call.intent.clone(), call.acceptance.clone()));
        let (acceptance, execution) = (shown.acceptance.clone(), shown.execution.clone().zip(output));
        let is_refusal = execution.is_none();
        let logged = self.log_outcome(move |tx| {
            let envelopes = [&acceptance].into_iter().chain(execution.as_ref().map(|(execution, _)| execution));
            if envelopes
                .flat_map(|envelope| &envelope.signatures)
                .any(|signature| tx.history().is_revoked(&signature.kid))
            {
                return tx.end_call(&intent, Status::Unknown, "the receipt is signed by a revoked key").map(|_| None);
            }
            let acceptance = known.clone().map_or_else(|| tx.append(acceptance.clone(), &[&intent]), Ok)?;
            if is_final {
                tx.close_call(&intent)?;
            }
            let Some((execution, output)) = &execution else { return Ok(Some((acceptance, None))) };
            let execution = tx.append(execution.clone(), &[&acceptance])?;
            tx.keep(&execution, output)?;
            let received = Acknowledgement { execution_hash: execution.envelope.hash };
            let acknowledgement = tx.record(&intent.envelope.header.trace_id, &received, &[&execution])?;
            Ok(Some((acceptance, Some((execution, acknowledgement.envelope)))))
        });
        let reply = if is_refusal {
            message::response(answer.id, &shown.refusal())
        } else {
            answer.for_client(&shown.to_json())
        };
        let mut outcome = Outcome { reply: Some(reply), ..Outcome::default() };
        match logged.await {
            Some(None) => return withheld(answer, "the receipt is signed by a revoked key"),
            Some(Some((acceptance, Some((execution, acknowledgement))))) => {
                let notice = json!({ "jsonrpc": "2.0", "method": ACKNOWLEDGED, "params": { "acknowledgement": acknowledgement } });
                outcome.to_server = Some(notice.to_string().into());
                call.acceptance = Some(acceptance);
                outcome.task = self.carry_on(call, answer, execution);
            }
            _ => {}
        }
        outcome
    }

    /// The receipt, and the output unless the call was refused.
    fn check_receipt(
        &self,
        call: &Call,
        receipt: &str,
        answer: &Answer,
        target: &str,
    ) -> Result<(Receipt, Option<Content>), Invalid> {
        fn require(holds: bool, fault: &str) -> Result<(), Invalid> {
            holds.then_some(()).ok_or_else(|| Invalid(fault.to_owned()))
        }
        fn from_target<B: Body>(notary: &Notary, envelope: &Envelope, call: &Call, target: &str) -> Result<B, Invalid> {
            let signer = envelope.signer().map_or("nobody", |kid| kid.did());
            if signer != target {
                return Err(Invalid(format!(
                    "the receipt is from another party, {signer}, and --trust names {target}"
                )));
            }
            require(envelope.header.trace_id == call.trace_id(), "the receipt is for another call")?;
            notary.authenticate(envelope, Version::Nexus)
        }
        let receipt = Receipt {
            trace_id: call.trace_id().to_owned(),
            intent: call.intent.envelope.clone(),
            ..serde_json::from_str(receipt)?
        };
        let acceptance: Acceptance = from_target(self, &receipt.acceptance, call, target)?;
        let is_same = call.acceptance.as_ref().is_none_or(|known| known.envelope.hash == receipt.acceptance.hash);
        require(
            acceptance.intent_hash == call.intent.envelope.hash && is_same,
            "the acceptance is for another intent",
        )?;
        if acceptance.decision == Decision::Rejected {
            return Ok((Receipt { execution: None, ..receipt }, None));
        }
        let (envelope, salt) = receipt
            .execution
            .as_ref()
            .zip(receipt.salt)
            .ok_or_else(|| Invalid("the receipt has no execution".to_owned()))?;
        let execution: Execution = from_target(self, envelope, call, target)?;
        let links = (execution.intent_hash, execution.acceptance_hash);
        require(
            links == (call.intent.envelope.hash, Some(receipt.acceptance.hash)),
            "the execution is for another call",
        )?;
        let output = Content { part: Part::Output, salt, data: answer.output().into() };
        let is_as_signed = execution.status == answer.status
            && execution.result.is_some_and(|result| result.output_hash == output.commitment());
        require(is_as_signed, "the output is not the one that the tool's side signed")?;
        Ok((receipt, Some(output)))
    }
}

fn withheld(answer: &Answer, fault: &str) -> Outcome {
    let message = format!("the result is withheld, though the tool may have run: {fault}");
    warn(&message);
    Outcome { reply: Some(message::failure(answer.id, Code::BadReceipt, message)), ..Outcome::default() }
}

//! Whether the envelopes of a trace tell one story, each told by the party that could know it.

use std::collections::{HashMap, HashSet};

use crate::body::{
    Acceptance, Acknowledgement, Body, CoSignature, Consent, Decision, Execution, Hold, Intent, Kind, Provenance,
    Status,
};
use crate::{Digest, Envelope, Result, Role, Version, invalid};

#[derive(Default)]
struct Earlier<'a> {
    envelopes: HashMap<Digest, &'a Envelope>,
    /// The intents that waited for a person.
    held: HashSet<Digest>,
}

impl Earlier<'_> {
    fn find<B: Body>(&self, hash: Digest) -> Result<(&Envelope, B)> {
        let envelope =
            self.envelopes.get(&hash).ok_or_else(|| invalid(format!("the {} {hash} is missing", B::KIND)))?;
        Ok((envelope, envelope.body()?))
    }
}

fn party(envelope: &Envelope) -> &str {
    envelope.signer().map_or("", |kid| kid.did())
}

pub(super) fn check<'a>(envelopes: impl IntoIterator<Item = &'a Envelope>) -> Result<String> {
    let mut earlier = Earlier::default();
    for envelope in envelopes {
        follows(envelope, &earlier)?;
        earlier.envelopes.insert(envelope.hash, envelope);
        if envelope.header.kind == Kind::Hold {
            earlier.held.insert(envelope.body::<Hold>()?.intent_hash);
        }
    }
    Ok("each envelope answers an earlier one, and comes from the right party".to_owned())
}

/// A call that was held needs a person's consent. The caller's log has neither entry, and takes the acceptance's word.
fn check_approval(acceptance: &Acceptance, earlier: &Earlier) -> Result<()> {
    if !earlier.held.contains(&acceptance.intent_hash) {
        return Ok(());
    }
    let named = acceptance.policy_eval.as_ref().and_then(|eval| eval["approval"].as_str()?.parse().ok());
    let named = named.ok_or_else(|| invalid("a held call was accepted without an approval"))?;
    let (_, consent) = earlier.find::<Consent>(named)?;
    let allows = consent.intent_hash == acceptance.intent_hash && consent.decision == Decision::Accepted;
    require!(allows, "a held call was accepted with a decision that does not allow it");
    Ok(())
}

fn follows(envelope: &Envelope, earlier: &Earlier) -> Result<()> {
    // Version 0.5 does not tie a key to the DID that it speaks for.
    let is_ours = envelope.header.version == Version::Nexus;
    match envelope.header.kind {
        Kind::Intent => drop(envelope.body::<Intent>()?),
        Kind::Acceptance => {
            let acceptance: Acceptance = envelope.body()?;
            let (_, intent) = earlier.find::<Intent>(acceptance.intent_hash)?;
            let is_by_target = !is_ours || envelope.is_signed_by(Role::Proxy, &intent.target.did);
            require!(
                is_by_target || acceptance.decision == Decision::Rejected,
                "the call was accepted by a party that it was not sent to"
            );
            if acceptance.decision == Decision::Accepted {
                check_approval(&acceptance, earlier)?;
            }
        }
        Kind::Hold => drop(earlier.find::<Intent>(envelope.body::<Hold>()?.intent_hash)?),
        Kind::Consent => {
            let consent: Consent = envelope.body()?;
            let (_, intent) = earlier.find::<Intent>(consent.intent_hash)?;
            require!(consent.args_hash == intent.payload.args_hash, "a person decided on other arguments");
            require!(party(envelope) == intent.target.did, "a person's decision is not signed by the tool's side");
        }
        Kind::Execution => {
            let execution: Execution = envelope.body()?;
            let (intent, _) = earlier.find::<Intent>(execution.intent_hash)?;
            let saw_nothing = matches!(execution.status, Status::Unknown | Status::NotDelivered);
            let mut is_by_party = saw_nothing && party(envelope) == party(intent);
            if let Some(hash) = execution.acceptance_hash {
                let (accepting, acceptance) = earlier.find::<Acceptance>(hash)?;
                require!(acceptance.intent_hash == execution.intent_hash, "an execution joins two different calls");
                require!(acceptance.decision == Decision::Accepted, "a call that was refused has an execution");
                is_by_party |= party(envelope) == party(accepting)
                    || intent.header.version == Version::V05 && party(envelope) == party(intent);
            }
            require!(is_by_party, "an execution is signed by a party that did not see the outcome");
        }
        Kind::Acknowledgement => {
            let (_, execution) = earlier.find::<Execution>(envelope.body::<Acknowledgement>()?.execution_hash)?;
            let (intent, _) = earlier.find::<Intent>(execution.intent_hash)?;
            require!(party(envelope) == party(intent), "an acknowledgement is not signed by the caller");
        }
        Kind::Provenance => drop(earlier.find::<Execution>(envelope.body::<Provenance>()?.execution_hash)?),
        Kind::CoSignature => drop(earlier.find::<Acceptance>(envelope.body::<CoSignature>()?.acceptance_hash)?),
        Kind::Verdict
        | Kind::PlanStep
        | Kind::RequestStep
        | Kind::Settlement
        | Kind::Registration
        | Kind::Rotation
        | Kind::Revocation
        | Kind::Approval
        | Kind::Erasure
        | Kind::Resumption
        | Kind::Denial
        | Kind::PolicyText
        | Kind::Retention
        | Kind::Pruning => {}
    }
    Ok(())
}

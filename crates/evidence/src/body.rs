//! What each kind of envelope states. An absent member is left out, never null.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Digest, Kid, PublicKey};

/// The members of one kind of envelope.
pub trait Body: Serialize + DeserializeOwned {
    /// That kind.
    const KIND: Kind;
}

/// Declares a struct whose `optional` members are left out when absent.
macro_rules! members {
    ($(#[$doc:meta])* $name:ident {
        $($(#[$field_doc:meta])* $field:ident: $type:ty,)*
    } $(optional {
        $($(#[$optional_doc:meta])* $optional:ident: $optional_type:ty,)*
    })?) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
            $($(
                $(#[$optional_doc])*
                #[serde(skip_serializing_if = "Option::is_none")]
                pub $optional: Option<$optional_type>,
            )*)?
        }
    };
}

macro_rules! kinds {
    ($($body:ident $wire:literal $name:literal,)*) => {
        /// What an envelope states.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Kind {
            $(#[doc = $name] #[serde(rename = $wire)] $body,)*
        }

        impl Kind {
            /// The short name that the log shows.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$body => $name,)* }
            }
        }

        $(impl Body for $body { const KIND: Kind = Kind::$body; })*
    };
}

kinds! {
    Intent "IntentEnvelope" "intent",
    Acceptance "AcceptanceReceipt" "acceptance",
    Execution "ExecutionEnvelope" "execution",
    Acknowledgement "AcknowledgementReceipt" "acknowledgement",
    Provenance "ContentProvenanceReceipt" "provenance",
    CoSignature "CoSignReceipt" "cosignature",
    Verdict "VerdictRecord" "verdict",
    PlanStep "PlanStep" "plan",
    RequestStep "RequestStep" "request",
    Settlement "Settlement" "settlement",
    Registration "Registration" "registry",
    Rotation "KeyRotation" "rotation",
    Revocation "KeyRevocation" "revocation",
    Approval "ToolApproval" "approval",
    Erasure "ContentErasure" "erasure",
    Resumption "LogResumption" "resumption",
    Hold "ApprovalRequest" "hold",
    Consent "ApprovalDecision" "consent",
    Denial "AccessDenial" "denial",
    PolicyText "PolicyRecord" "policy",
    Retention "RetentionSetting" "retention",
    Pruning "LogPruning" "pruning",
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

members! {
    /// The caller's side asks for a tool call.
    Intent {
        /// The deadline for admission.
        expires_at: String,
        /// Who asks.
        initiator: Initiator,
        /// Who is asked.
        target: Target,
        /// What is asked.
        payload: Payload,
    } optional {
        /// The execution that asked for input, when this is the next round of the same call.
        continues: Digest,
    }
}

members! {
    /// The calling agent.
    Initiator {
        /// Its identity.
        did: String,
    } optional {
        /// The name that its operator gave it.
        name: String,
        /// The credential that it presents.
        vc_ref: String,
        /// A reference to an attestation of the agent, which Nexus signs but does not check.
        attestation_ref: String,
    }
}

members! {
    /// The tool.
    Target {
        /// The identity of the tool's side.
        did: String,
        /// The tool's name.
        tool_name: String,
    } optional {
        /// The server's name.
        mcp_deployment_id: String,
        /// The hash of the tool's definition, as the caller saw it.
        tool_schema_hash: String,
        /// The MCP method, such as `resources/read`, if it is not `tools/call`. Then `tool_name` repeats it.
        method: String,
    }
}

members! {
    /// The substance of a call.
    Payload {
        /// The commitment to the arguments.
        args_hash: Digest,
        /// Makes the intent usable once.
        nonce: String,
    } optional {
        /// The commitment to the user's answers, in a later round.
        inputs_hash: Digest,
        /// The highest price that the caller agrees to.
        max_cost: String,
    }
}

/// Whether a call was admitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Decision {
    /// It was.
    Accepted,
    /// It was not, and the tool never saw it.
    Rejected,
}

members! {
    /// The tool's side admits or refuses a call.
    Acceptance {
        /// The intent that it answers.
        intent_hash: Digest,
        /// The answer.
        decision: Decision,
        /// The hash of `policy_eval`.
        policy_eval_hash: Digest,
    } optional {
        /// The policy and the rule in it that applied.
        policy_eval: Value,
        /// The price, as a decimal.
        cost: String,
        /// The stable code of a refusal.
        reason: String,
        /// The refusal, for a person.
        message: String,
        /// The tool's definition is not the one that was approved.
        schema_changed: bool,
    }
}

/// How a call, or one round of it, ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Status {
    /// The tool gave a result.
    Completed,
    /// The tool reported an error.
    Failed,
    /// The tool asked for input, and another round may follow.
    InputRequired,
    /// The tool started a task, and another execution follows.
    TaskStarted,
    /// The server could not be reached, or turned the request away before any tool ran.
    NotDelivered,
    /// The outcome was never seen. The tool may have run.
    Unknown,
}

members! {
    /// What came back.
    Execution {
        /// The call's intent.
        intent_hash: Digest,
        /// How it ended.
        status: Status,
    } optional {
        /// The call's acceptance, unless the caller's side never saw one.
        acceptance_hash: Digest,
        /// The output, if there was one.
        result: Output,
        /// Why there is no output.
        note: String,
    }
}

members! {
    /// A tool's output.
    Output {
        /// The commitment to it.
        output_hash: Digest,
    }
}

members! {
    /// The caller's side has checked and received an outcome.
    Acknowledgement {
        /// That outcome.
        execution_hash: Digest,
    }
}

members! {
    /// A piece of content came from a call.
    Provenance {
        /// The call's outcome.
        execution_hash: Digest,
        /// The content.
        content: Artefact,
    } optional {
        /// `model_id` and the like.
        context: BTreeMap<String, String>,
    }
}

members! {
    /// A piece of content.
    Artefact {
        /// `text`, `image`, `audio`, `video`, `code` or `other`.
        content_type: String,
        /// The commitment to its bytes.
        content_hash: Digest,
    }
}

members! {
    /// In version 0.5, a witness has seen a call admitted.
    CoSignature {
        /// The call's intent.
        intent_hash: Digest,
        /// Its acceptance.
        acceptance_hash: Digest,
    }
}

members! {
    /// The verifier's judgement of a case.
    Verdict {
        /// The verdict.
        verdict: String,
        /// Each agent's standing.
        standings: BTreeMap<String, String>,
        /// The commitment to the case.
        case_hash: Digest,
        /// The commitment to the whole report.
        report_hash: Digest,
        /// The verifier's version.
        verifier: String,
    } optional {
        /// The SHA-256 of the model's weights; absent for rules only.
        model_digest: String,
        /// The traces of the calls whose results were its first sources. The last entry of each is a parent of this one.
        calls: Vec<String>,
    }
}

members! {
    /// Something happened to a plan, or in the network.
    Step {
        /// What: `blocked`, `routed`, `released` and so on.
        step: String,
        /// Whose plan or request it is, or who acted.
        actor: String,
    } optional {
        /// The ids, amounts and outcomes, which are no secret from a reader of the log.
        facts: Value,
        /// The commitment to the rest: a replan packet, a question or an answer.
        detail_hash: Digest,
    }
}

macro_rules! steps {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub struct $name(pub Step);
    )*};
}

steps! {
    /// A step of a plan.
    PlanStep,
    /// A step of a request to the network.
    RequestStep,
    /// Credit or trust moved, or was held for review.
    Settlement,
    /// An agent, a policy, a peer or a member was added or changed.
    Registration,
}

members! {
    /// The old key endorses the next, and the next signs too.
    Rotation {
        /// The next key's name.
        kid: Kid,
        /// The next key.
        public_key: PublicKey,
    }
}

members! {
    /// A key, ours or another party's, is not to be trusted from here on.
    Revocation {
        /// That key.
        kid: Kid,
    }
}

members! {
    /// The operator approves a tool's changed definition.
    Approval {
        /// The server's name.
        mcp_deployment_id: String,
        /// The tool's name.
        tool_name: String,
        /// The hash of the definition.
        tool_schema_hash: Digest,
    }
}

members! {
    /// The content behind a trace's commitments was erased.
    Erasure {
        /// How many pieces.
        pieces: u32,
    }
}

members! {
    /// The log had lost its latest entries, or could not show that it had not, and its operator let it go on.
    Resumption {
        /// How many entries it still had.
        entries_kept: u64,
    } optional {
        /// How many it had signed.
        entries_signed: u64,
        /// The signed note of the checkpoint that it no longer extends.
        lost_checkpoint: String,
        /// The commitment to the operator's reason.
        detail_hash: Digest,
    }
}

members! {
    /// The tool's side holds a call back until a person decides.
    Hold {
        /// The call's intent.
        intent_hash: Digest,
        /// The rule that asks for a person.
        why: String,
        /// The call is refused if nobody has decided by then.
        expires_at: String,
    } optional {
        /// The price, as a decimal.
        cost: String,
        /// The id of the token that made the call, which may not decide on it.
        token: String,
    }
}

members! {
    /// A person allows or denies one held call.
    Consent {
        /// The call's intent.
        intent_hash: Digest,
        /// The commitment to the arguments that the person decided on.
        args_hash: Digest,
        /// The answer.
        decision: Decision,
        /// Who decided.
        person: String,
    } optional {
        /// The commitment to their reason.
        detail_hash: Digest,
    }
}

members! {
    /// A request came with a token that does not let it call.
    Denial {
        /// The server's name.
        mcp_deployment_id: String,
        /// `unknown-token` or `wrong-role`.
        reason: String,
        /// How many requests this stands for. Past a bound on their rate, they are only counted.
        requests: u64,
    } optional {
        /// The token's id, as `nexus token list` showed it, if it has the form of ours.
        token: String,
    }
}

members! {
    /// A proxy began to use a policy.
    PolicyText {
        /// The hash by which acceptances name it.
        policy_hash: Digest,
        /// The commitment to its text.
        detail_hash: Digest,
    }
}

members! {
    /// The operator sets how long content is kept.
    Retention {
    } optional {
        /// Content is erased after this many days. Without it, content is kept.
        days: u32,
    }
}

members! {
    /// Old entries were moved into an archive pack.
    Pruning {
        /// The archive has every entry before this time that no earlier archive has.
        until: String,
        /// Only entries before this index may be missing from the log.
        before_index: u64,
        /// How many of those stay in the log all the same.
        entries_kept: u64,
        /// The SHA-256 of the archive's file.
        archive_hash: Digest,
    }
}

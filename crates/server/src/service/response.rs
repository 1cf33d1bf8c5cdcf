//! A request's result in the shape that a consumer gets, with the steps that led to it.

use nexus_network::money::EscrowStatus;
use nexus_network::requests::{Finished, Job, JobState, ResponseStatus, Verification};
use nexus_network::{Credits, Id, Score, Time};
use serde_json::{Map, Value};

/// Who a response is from when no provider has answered.
pub const SERVER: &str = "nexus-core";

outputs! {
    #[derive(Default)]
    Response {
        response_id: String,
        request_id: String,
        from_agent: String,
        to_agent: String,
        status: ResponseStatus,
        answer: String,
        confidence: Score,
        sources: Vec<Value>,
        cost: Credits,
        processing_ms: u32,
        error: Option<String>,
        meta: Meta,
        created_at: Time,
    }
    #[derive(Default)]
    Meta {
        /// The provider's own members.
        #[serde(flatten)]
        others: Map<String, Value>,
        #[serde(skip_serializing_if = "Option::is_none")]
        escrow: Option<HeldEscrow>,
        #[serde(skip_serializing_if = "Option::is_none")]
        trace_id: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        trail: Option<Trail>,
        #[serde(skip_serializing_if = "Option::is_none")]
        verification: Option<Verification>,
    }
    /// As it was when the request ended.
    HeldEscrow {
        escrow_id: Id,
        amount: Credits,
        status: EscrowStatus,
        release_at: Time,
    }
    Trail {
        trail_id: Id,
        request_id: String,
        from_agent: Id,
        capability: Option<String>,
        steps: Vec<TrailStep>,
        started_at: f64,
        routed_to: Option<Id>,
        route_score: Option<Score>,
        final_state: JobState,
        transitions: usize,
        error: Option<String>,
        escrow: Option<HeldEscrow>,
        policy: PolicyCheck,
    }
    TrailStep {
        step: &'static str,
        /// In seconds since 1970.
        at: f64,
        /// The state that it reaches, and when.
        #[serde(skip)]
        reached: (&'static str, Time),
    }
    PolicyCheck {
        allowed: bool,
        reasons: Vec<String>,
        /// Those that were asked, if a policy was in force.
        allowed_agents: Option<Vec<Id>>,
        /// The names of the policies that were in force.
        policies_applied: Vec<String>,
    }
}

/// A job keeps only the states that it rests in. The checks between those are each a step here.
pub(crate) fn steps(job: &Job) -> Vec<TrailStep> {
    const OPENING: [(&str, &str); 5] = [
        ("received", "received"),
        ("policy_check", "policy_approved"),
        ("routing", "routed"),
        ("budget_check", "budget_checked"),
        ("forwarding", "forwarding"),
    ];
    let step = |(step, state), time: Time| TrailStep { step, at: time.as_seconds(), reached: (state, time) };
    let passed = match job.state {
        JobState::PolicyRejected => 1,
        JobState::NoRoute => 2,
        JobState::FundsInsufficient => 3,
        _ => OPENING.len(),
    };
    let mut steps: Vec<_> = OPENING[..passed].iter().map(|names| step(*names, job.created_at)).collect();
    let further_rounds = job.step_times.len().saturating_sub(job.state.is_terminal().into());
    for elapsed in &job.step_times[..further_rounds] {
        steps.push(step(("forwarding", "forwarding"), job.created_at.plus(*elapsed)));
    }
    let end = job.updated_at();
    if job.state == JobState::Settled {
        steps.push(step(("response_received", "response_received"), end));
        steps.push(step(("trust_recording", "trust_recorded"), end));
        if job.seats.iter().any(|seat| seat.escrow.is_some()) {
            steps.push(step(("escrow", "escrowed"), end));
        }
    }
    let last_state = match job.state {
        JobState::Forwarding => return steps,
        JobState::PolicyRejected => "policy_rejected",
        JobState::FundsInsufficient => "funds_insufficient",
        JobState::Failed => "failed",
        JobState::Settled | JobState::NoRoute | JobState::Error | JobState::Cancelled => job.state.step(),
    };
    steps.push(step((job.state.step(), last_state), end));
    steps
}

impl Trail {
    fn of(job: &Job, error: Option<String>, escrow: Option<HeldEscrow>) -> Self {
        let is_barred = job.state == JobState::PolicyRejected;
        let steps = steps(job);
        let policy = PolicyCheck {
            allowed: !is_barred,
            reasons: if is_barred { Vec::from_iter(error.clone()) } else { Vec::new() },
            allowed_agents: (!job.policies.is_empty()).then(|| job.seats.iter().map(|seat| seat.agent).collect()),
            policies_applied: job.policies.iter().map(|(_, name)| name.clone()).collect(),
        };
        Self {
            trail_id: job.id,
            request_id: job.request_id.clone(),
            from_agent: job.consumer,
            capability: job.capability.clone(),
            transitions: steps.len() - 1,
            steps,
            started_at: job.created_at.as_seconds(),
            routed_to: job.seats.last().map(|seat| seat.agent),
            route_score: job.seats.last().map(|seat| seat.route_score),
            final_state: job.state,
            error,
            escrow,
            policy,
        }
    }
}

impl Response {
    pub(crate) fn of(job: &Job, Finished { response: mut delivery, verification }: Finished) -> Self {
        let escrow_id = job.seats.last().and_then(|seat| seat.escrow);
        let escrow = escrow_id.zip(delivery.release_at).map(|(escrow_id, release_at)| HeldEscrow {
            escrow_id,
            amount: delivery.cost,
            status: EscrowStatus::Held,
            release_at,
        });
        // These are the server's to say.
        delivery.meta.retain(|name, _| !["trace_id", "trail", "verification"].contains(&name.as_str()));
        let meta = Meta {
            others: delivery.meta,
            trace_id: Some(job.trace_id.clone()),
            trail: Some(Trail::of(job, delivery.error.clone(), escrow.clone())),
            escrow,
            verification,
        };
        Self {
            response_id: format!("{:016x}{:016x}", job.created_at.0, job.id.0),
            request_id: job.request_id.clone(),
            from_agent: if delivery.from_agent.is_empty() { SERVER.to_owned() } else { delivery.from_agent },
            to_agent: job.consumer.to_string(),
            status: delivery.status,
            answer: delivery.answer,
            confidence: delivery.confidence,
            sources: delivery.sources,
            cost: delivery.cost,
            processing_ms: delivery.processing_ms,
            error: delivery.error,
            meta,
            created_at: job.updated_at(),
        }
    }
}

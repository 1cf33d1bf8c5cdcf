//! All that can happen in the network.

use std::sync::Arc;

use crate::money::{Escrow, Review};
use crate::registry::{Agent, Claim, Peer, Policy, Status};
use crate::requests::{Ask, Fault, Finished, Job, Judgement};
use crate::trust::{Interaction, Reason, Slash};
use crate::{Credits, Id, Score};

/// An event that is "logged" becomes an entry, which also states the credit and trust that moved since the last one.
#[derive(Debug)]
pub enum Event {
    Money(MoneyEvent),
    Trust(TrustEvent),
    Request(RequestEvent),
    Review(ReviewEvent),
    Registry(RegistryEvent),
}

#[derive(Debug)]
pub enum MoneyEvent {
    /// Logged.
    ToppedUp {
        party: Id,
        amount: Credits,
        request_id: String,
        reason: String,
    },
    Reserved(Escrow),
    /// At most `charge` waits for the provider, until the dispute window or the review ends. The rest is refunded.
    Held {
        escrow: Id,
        charge: Credits,
        review: Option<Id>,
    },
    Disputed {
        escrow: Id,
        review: Id,
    },
    Paid(Id),
    Refunded(Id),
    /// A payment goes back to the consumer, even if that leaves the provider in debt.
    Reversed(Id),
    /// Logged, after the payments that it lists.
    PaidOut {
        escrows: Vec<Id>,
        job: Option<Arc<Job>>,
    },
    FeeCharged {
        party: Id,
        amount: Credits,
        request_id: String,
    },
    Rewarded {
        party: Id,
        amount: Credits,
        request_id: String,
    },
}

#[derive(Debug)]
pub enum TrustEvent {
    CallEnded {
        agent: Id,
        consumer: Id,
        fault: Option<Fault>,
    },
    Marked {
        agent: Id,
        request_id: String,
        reason: Reason,
        delta: Score,
        interaction: Option<Interaction>,
    },
    /// An interaction that was counted one way now counts the other.
    Recounted {
        agent: Id,
        is_success: bool,
        charge: Credits,
    },
    Slashed(Slash),
    /// Logged, in the trace of its request if there is one.
    SlashedByHand {
        slash: Slash,
        reason: String,
        trace_id: Option<String>,
    },
    /// Logged.
    Reinstated {
        agent: Id,
        delta: Score,
    },
}

#[derive(Debug)]
pub enum RequestEvent {
    /// Logged, with the request as its content.
    Opened(Arc<Job>, Arc<Ask>),
    /// Logged. The seats from `first_seat` on are new. No answer is in it, since none has been paid for yet.
    Rerouted { job: Arc<Job>, first_seat: usize, errors: Vec<String> },
    /// Logged. Another process has taken it over.
    Resumed(Arc<Job>),
    /// Logged, with the case and the report as its content.
    Judged { trace_id: String, judgement: Arc<Judgement> },
    /// Logged, with the result as its content.
    Ended(Arc<Job>, Arc<Finished>),
    /// What is noted of a request has changed.
    Amended(Box<Job>),
}

#[derive(Debug)]
pub enum ReviewEvent {
    /// A verdict left doubt. The entry that ends the request names the review.
    Held(Review),
    /// Logged. A dispute or a challenge.
    Accused {
        review: Review,
        reason: String,
    },
    /// Logged. With no `judge`, nobody has ruled.
    Ended {
        review: Review,
        paid: Vec<Id>,
        slashed: Vec<Id>,
        ruling: String,
        judge: Option<String>,
    },
    Rescheduled(Review),
}

#[derive(Debug)]
pub enum RegistryEvent {
    Agent(Box<Agent>, AgentChange),
    /// An agent is the first of a group that is much alike.
    ClusterFounded(Id),
    StatusSet(Id, Status),
    HeartbeatHeard(Id),
    /// Logged.
    ClaimMade(Claim),
    /// Logged.
    Policy(Box<Policy>, PolicyChange),
    Peer(Box<Peer>, PeerChange),
}

/// Each is logged, but for `Synced`.
#[derive(Debug)]
pub enum AgentChange {
    Registered,
    Amended,
    Removed,
    LocalitySet,
    ClaimVerified {
        claim_type: String,
    },
    /// Its peer lists it so, or no longer does.
    Synced,
}

#[derive(Debug)]
pub enum PolicyChange {
    Created,
    Toggled,
    Deleted,
}

/// Each is logged, but for `Noted`.
#[derive(Debug)]
pub enum PeerChange {
    Added,
    Removed,
    Forked,
    /// It was synced or witnessed.
    Noted,
}

macro_rules! events_of {
    ($($variant:ident($event:ty),)*) => {$(
        impl From<$event> for Event {
            fn from(event: $event) -> Self {
                Self::$variant(event)
            }
        }
    )*};
}

events_of! {
    Money(MoneyEvent),
    Trust(TrustEvent),
    Request(RequestEvent),
    Review(ReviewEvent),
    Registry(RegistryEvent),
}

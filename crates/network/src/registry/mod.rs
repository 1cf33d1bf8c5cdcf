//! Who is in the network, what they offer, and who may be asked.

mod agent;
mod capability;
mod clusters;
mod contract;
mod enrolment;
mod peers;
mod policy;
mod routing;
mod standing;
mod witness;

pub use agent::{Agent, Protocol};
pub use capability::Capability;
pub use clusters::{clusters, word_overlap};
pub use enrolment::{Amend, Amendment, Enrolment, Heartbeat, Register, Remove, recent_registrations};
pub use peers::{AddPeer, ClaimPeers, Listed, Listing, Peer, RemovePeer, SyncPeer};
pub use policy::{
    AddClaim, AddPolicy, Claim, DeletePolicy, Locality, Policy, Rules, SetLocality, TogglePolicy, VerifyClaim,
};
pub use routing::{Candidate, Routes, Strategy, route, why_not_asked};
pub use standing::{Breaker, Standing, Status};
pub use witness::{Witness, WitnessRefusal};

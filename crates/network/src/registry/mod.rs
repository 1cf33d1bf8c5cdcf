//! Who is in the network, what they offer, and who may be asked.

mod agent;
mod contract;
mod enrolment;
mod peers;
mod policy;
mod routing;
mod standing;

pub use agent::{Agent, Capability, Protocol};
pub use enrolment::{Amendment, Enrolment, clusters, recent_registrations};
pub use peers::{Listed, Listing, Peer, WitnessRefusal};
pub use policy::{Claim, Locality, Policy, Rules};
pub use routing::{Candidate, Routes, Strategy, route};
pub use standing::{Breaker, Standing, Status};

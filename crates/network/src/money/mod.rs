//! Credit: wallets, escrow, and the reviews that decide what doubt has held.

mod escrow;
mod ledger;
mod review;
mod revision;
mod ruling;

pub use escrow::{Escrow, EscrowStatus, PayDue, Release};
pub use ledger::{TopUp, Transfer, TransferKind, Wallet, audit};
pub use review::{Challenge, Dispute, Presumption, Review, ReviewKind, ReviewStatus};
pub(crate) use revision::Revision;
pub(crate) use ruling::{Award, end_review};
pub use ruling::{Decision, Expire, Rule};

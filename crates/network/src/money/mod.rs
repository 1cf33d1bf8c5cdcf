//! Credit: wallets, escrow, and the reviews that decide what doubt has held.

mod escrow;
mod ledger;
mod review;

pub use escrow::{Escrow, EscrowStatus};
pub use ledger::{Transfer, TransferKind, Wallet, audit};
pub use review::{Decision, Review, ReviewKind, ReviewStatus};

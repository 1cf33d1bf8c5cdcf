//! Double entry: each transfer takes from one account what it gives to another, so all balances sum to zero.

use std::collections::HashMap;
use std::sync::Arc;

use nexus_store::{Keys, Log, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Escrow;
use crate::event::MoneyEvent;
use crate::registry::Agent;
use crate::requests::check_request_id;
use crate::{
    Command, Credits, Decided, Id, Refusal, Result, State, Time, broken, each_record, free_text, not_found, require,
};

const TOP_UP: Credits = Credits(10_000_000_000);
/// All the credit that there may be, below which every amount is exact as a JSON number.
const SUPPLY: Credits = Credits(1_000_000_000_000_000);

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Wallet {
    pub agent_id: Id,
    pub agent_name: String,
    pub balance: Credits,
    pub total_spent: Credits,
    pub total_earned: Credits,
    /// What open escrows may yet pay it.
    pub pending: Credits,
    /// How far below zero it may spend. Only a peer's may. A fine or a ruling can leave any wallet in debt.
    pub credit_limit: Credits,
    pub created_at: Time,
    pub updated_at: Time,
}

impl Record for Wallet {
    const TABLE: &str = "wallets";
    const IS_RESIDENT: bool = true;

    fn number(&self) -> i64 {
        self.agent_id.0
    }
}

impl Wallet {
    pub(crate) fn empty(agent_id: Id, name: &str, now: Time) -> Self {
        let zero = Credits::ZERO;
        Self {
            agent_id,
            agent_name: name.to_owned(),
            balance: zero,
            total_spent: zero,
            total_earned: zero,
            pending: zero,
            credit_limit: zero,
            created_at: now,
            updated_at: now,
        }
    }

    /// The system's own accounts are there from the start.
    pub fn of(log: &Log, id: Id) -> Result<Arc<Self>> {
        let own = [(Id::MINT, "mint"), (Id::ESCROW, "escrow"), (Id::TREASURY, "treasury"), (Id::OPERATOR, "operator")];
        let unused = || {
            own.into_iter().find(|(own, _)| *own == id).map(|(id, name)| Arc::new(Self::empty(id, name, Time::now())))
        };
        log.get(id.0)?.or_else(unused).ok_or_else(|| not_found("wallet"))
    }

    pub fn is_the_systems(&self) -> bool {
        self.agent_id < Id::OPERATOR
    }

    pub fn available(&self) -> Credits {
        self.balance + self.credit_limit
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TransferKind {
    Topup,
    EscrowReserve,
    EscrowRelease,
    Refund,
    /// A ruling took a payment back.
    Clawback,
    Slash,
    ChallengeFee,
    ChallengeReward,
}

impl TransferKind {
    /// The accounts that it runs from and to. One is always the system's.
    pub(crate) fn accounts(self, party: Id) -> (Id, Id) {
        match self {
            Self::Topup => (Id::MINT, party),
            Self::EscrowReserve | Self::Clawback => (party, Id::ESCROW),
            Self::EscrowRelease | Self::Refund => (Id::ESCROW, party),
            Self::Slash | Self::ChallengeFee => (party, Id::TREASURY),
            Self::ChallengeReward => (Id::TREASURY, party),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Transfer {
    pub tx_id: Id,
    pub request_id: String,
    pub from_agent: Id,
    pub to_agent: Id,
    pub amount: Credits,
    pub tx_type: TransferKind,
    pub description: String,
    /// The balance of whichever side is not the system.
    pub balance_after: Credits,
    pub created_at: Time,
    /// The index of the entry that keeps the description.
    #[serde(default)]
    pub description_entry: Option<u64>,
}

impl Record for Transfer {
    const TABLE: &str = "transfers";
    const IS_PACKED: bool = true;

    fn number(&self) -> i64 {
        self.tx_id.0
    }

    fn keys(&self) -> Keys<'_> {
        let is_named = self.tx_type == TransferKind::Topup && !self.request_id.is_empty();
        let name = is_named.then_some(self.request_id.as_str());
        Keys { name, owner: Some(self.from_agent.max(self.to_agent).0), ..Keys::default() }
    }
}

/// Adds credit to a wallet.
pub struct TopUp {
    /// A wallet's owner, by id or name.
    pub owner: String,
    pub amount: Credits,
    /// A second top-up under the same id adds nothing.
    pub request_id: Option<String>,
    pub reason: String,
}

impl Command for TopUp {
    /// Whose wallet it is.
    type Outcome = Id;

    fn decide(self, state: &State) -> Decided<Id> {
        let Self { owner, amount, request_id, reason } = self;
        state.caller.must_be_operator("tops up")?;
        let party = Agent::party(state.log, &owner)?;
        free_text::check(&reason)?;
        if let Some(request_id) = &request_id {
            check_request_id(request_id)?;
            if let Some(first) = state.log.named::<Transfer>(request_id)? {
                let is_same = first.to_agent == party && first.amount == amount;
                require(is_same, Refusal::Conflict, "another top-up has this `request_id`")?;
                return Ok((Vec::new(), party));
            }
        }
        require(
            amount > Credits::ZERO && amount <= TOP_UP,
            Refusal::Invalid,
            format!("a top-up is above 0 and at most {TOP_UP}"),
        )?;
        require(
            amount - Wallet::of(state.log, Id::MINT)?.balance <= SUPPLY,
            Refusal::Invalid,
            format!("there may be at most {SUPPLY} credits"),
        )?;
        let request_id = request_id.unwrap_or_default();
        Ok((vec![MoneyEvent::ToppedUp { party, amount, request_id, reason }.into()], party))
    }
}

/// Checks that each balance is the sum of its transfers, and that escrow holds just what is open. Returns all credit.
pub fn audit(log: &Log) -> Result<Credits> {
    let (mut sums, mut open) = (HashMap::<Id, i64>::new(), Credits::ZERO);
    each_record(log, |transfer: &Transfer| {
        *sums.entry(transfer.from_agent).or_default() -= transfer.amount.0;
        *sums.entry(transfer.to_agent).or_default() += transfer.amount.0;
    })?;
    each_record(log, |escrow: &Escrow| {
        open = open + if escrow.status.is_open() { escrow.amount } else { Credits::ZERO }
    })?;
    for wallet in log.all::<Wallet>()? {
        let sum = Credits(sums.remove(&wallet.agent_id).unwrap_or(0));
        if wallet.balance != sum || wallet.agent_id == Id::ESCROW && sum != open {
            return Err(broken(format!(
                "the wallet of {} has {}, which its transfers do not explain",
                wallet.agent_name, wallet.balance
            )));
        }
    }
    if sums.is_empty() {
        Ok(Credits::ZERO - Wallet::of(log, Id::MINT)?.balance)
    } else {
        Err(broken("a wallet is missing"))
    }
}

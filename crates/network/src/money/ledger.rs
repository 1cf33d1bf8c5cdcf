//! Double entry: each transfer takes from one account what it gives to another, so all balances sum to zero.

use std::collections::HashMap;
use std::sync::Arc;

use nexus_evidence::body::Settlement;
use nexus_store::{Keys, Log, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Escrow;
use crate::totals::Count;
use crate::{
    Books, Caller, Credits, Id, Refusal, Result, Time, Trail, broken, each_record, free_text, not_found, require,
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
    /// How far below zero it may go. Only a peer's may.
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
    Slash,
    ChallengeFee,
    ChallengeReward,
}

impl TransferKind {
    /// The accounts that it runs from and to. One is always the system's.
    fn accounts(self, party: Id) -> (Id, Id) {
        match self {
            Self::Topup => (Id::MINT, party),
            Self::EscrowReserve => (party, Id::ESCROW),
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

    fn number(&self) -> i64 {
        self.tx_id.0
    }

    fn keys(&self) -> Keys<'_> {
        Keys { owner: Some(self.from_agent.max(self.to_agent).0), ..Keys::default() }
    }
}

impl Books<'_, '_> {
    pub(crate) fn change_wallet(&self, id: Id, change: impl FnOnce(&mut Wallet)) -> Result<Arc<Wallet>> {
        let mut wallet = Wallet { updated_at: self.time(), ..Wallet::clone(&*Wallet::of(self, id)?) };
        change(&mut wallet);
        Ok(self.put(wallet)?)
    }

    /// The caller has checked that the payer can afford it.
    pub(crate) fn transfer(
        &mut self,
        kind: TransferKind,
        party: Id,
        amount: Credits,
        request_id: &str,
        description: &str,
    ) -> Result<()> {
        if amount == Credits::ZERO {
            return Ok(());
        }
        let (from, to) = kind.accounts(party);
        let payer = self.change_wallet(from, |wallet| wallet.balance = wallet.balance - amount)?;
        if amount < Credits::ZERO || from != Id::MINT && payer.available() < Credits::ZERO {
            return Err(broken(format!("{} would be overdrawn", payer.agent_name)));
        }
        let payee = self.change_wallet(to, |wallet| wallet.balance = wallet.balance + amount)?;
        let own = if from == party { payer } else { payee };
        self.moves.push(json!({ "kind": kind, "party": own.agent_name, "party_id": party, "amount": amount }));
        let (request_id, description) = (request_id.to_owned(), description.to_owned());
        self.put(Transfer {
            tx_id: self.new_id()?,
            request_id,
            from_agent: from,
            to_agent: to,
            amount,
            tx_type: kind,
            description,
            balance_after: own.balance,
            created_at: self.time(),
            description_entry: None,
        })?;
        self.count(&[
            (Count::Transfers, 1),
            (Count::Volume, if kind == TransferKind::EscrowRelease { amount.0 } else { 0 }),
        ])
    }

    /// The only way that credit is made.
    pub fn top_up(&mut self, caller: &Caller, party: Id, amount: Credits, reason: &str) -> Result<Arc<Wallet>> {
        require(caller.is_operator(), Refusal::Forbidden, "only the operator tops up")?;
        require(!Wallet::of(self, party)?.is_the_systems(), Refusal::NotFound, "there is no such wallet")?;
        require(
            amount > Credits::ZERO && amount <= TOP_UP,
            Refusal::Invalid,
            format!("a top-up is above 0 and at most {TOP_UP}"),
        )?;
        require(
            amount - Wallet::of(self, Id::MINT)?.balance <= SUPPLY,
            Refusal::Invalid,
            format!("there may be at most {SUPPLY} credits"),
        )?;
        free_text::check(reason)?;
        self.transfer(TransferKind::Topup, party, amount, "", "")?;
        let text = (!reason.is_empty()).then(|| reason.as_bytes().to_vec());
        let entry = self.note(Settlement, &mut Trail::start(), ("topped up", &caller.name()), json!({}), text)?;
        for last in self.page::<Transfer>(nexus_store::By::Owner(party.0), None, 1, |_| true)?.0 {
            self.put(Transfer { description_entry: Some(entry), ..Transfer::clone(&last) })?;
        }
        Wallet::of(self, party)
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

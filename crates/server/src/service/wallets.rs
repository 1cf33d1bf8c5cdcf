//! Wallets and their transfers. An owner is an agent's name or id, or `operator`.

use std::sync::Arc;

use nexus_network::free_text::HasText;
use nexus_network::money::{self, Transfer, Wallet};
use nexus_network::registry::Agent;
use nexus_network::{Caller, Credits, Id, Result};
use nexus_store::{By, Log};

use super::{Paging, Service, Window, page_size};
use crate::failure::Outcome;

inputs! {
    TopUp {
        amount: Credits,
        reason: Option<String>,
        /// Sent again under the same id, it adds nothing. The header `Idempotency-Key` does the same.
        request_id: Option<String>,
    }
}

outputs! {
    Wallets {
        count: usize,
        wallets: Vec<Arc<Wallet>>,
    }
    ToppedUp {
        agent_id: Id,
        added: Credits,
        balance: Credits,
    }
    Transfers {
        count: usize,
        transactions: Vec<Transfer>,
        next: Option<Id>,
    }
}

pub(crate) fn find_wallet(log: &Log, caller: &Caller, owner: &str) -> Result<Arc<Wallet>> {
    let party = Agent::party(log, owner)?;
    caller.must_see(party)?;
    Wallet::of(log, party)
}

impl Service {
    /// The richest first.
    pub async fn wallets(&self, window: Window) -> Outcome<Wallets> {
        self.read(move |log, service| {
            let mut all = log.all::<Wallet>()?;
            all.retain(|wallet| !wallet.is_the_systems() && service.caller.sees(wallet.agent_id));
            all.sort_by_key(|wallet| std::cmp::Reverse(wallet.balance));
            let wallets = window.cut(all);
            Ok(Wallets { count: wallets.len(), wallets })
        })
        .await
    }

    pub async fn wallet(&self, owner: String) -> Outcome<Arc<Wallet>> {
        self.read(move |log, service| find_wallet(log, &service.caller, &owner)).await
    }

    pub async fn top_up(&self, owner: String, TopUp { amount, reason, request_id }: TopUp) -> Outcome<ToppedUp> {
        let command = money::TopUp { owner, amount, request_id, reason: reason.unwrap_or_default() };
        self.write(move |tx, service| {
            let party = service.execute(tx, command)?;
            let wallet = Wallet::of(tx, party)?;
            Ok(ToppedUp { agent_id: wallet.agent_id, added: amount, balance: wallet.balance })
        })
        .await
    }

    /// The newest first.
    pub async fn transfers(&self, owner: String, Paging { limit, before }: Paging) -> Outcome<Transfers> {
        self.read(move |log, service| {
            let by = By::Owner(find_wallet(log, &service.caller, &owner)?.agent_id.0);
            let (transactions, next) = log.page(by, before.map(|id| id.0), page_size(limit, 50), |_| true)?;
            let transactions = Transfer::all_with_text(&transactions, log)?;
            Ok(Transfers { count: transactions.len(), transactions, next: next.map(Id) })
        })
        .await
    }
}

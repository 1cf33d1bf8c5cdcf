//! Wallets and transfers.

use std::sync::Arc;

use nexus_network::money::{Transfer, Wallet};
use nexus_network::registry::Agent;
use nexus_network::totals::{Count, Totals};
use nexus_network::{Credits, Error, Id, Refusal, Result};
use nexus_store::{By, Log};
use serde_json::{Value, json};

use super::protocol::Paging;
use crate::api::{Api, Call, Nothing, OPERATOR, READERS, STAFF, page_size};

inputs! {
    TopUp {
        amount: Credits,
        reason: Option<String>,
    }
    Window {
        limit: Option<u32>,
        offset: Option<u32>,
    }
}

outputs! {
    Wallets {
        count: usize,
        wallets: Vec<Arc<Wallet>>,
    }
    Transfers {
        count: usize,
        transactions: Vec<Arc<Transfer>>,
        next: Option<Id>,
    }
}

fn wallet(log: &Log, call: &Call) -> Result<Arc<Wallet>> {
    Wallet::of(log, call.must_see(Agent::party(log, &call.id)?)?)
}

pub fn stats(log: &Log) -> Result<Value> {
    let (totals, own) = (Totals::of_all_time(log)?, |id| Wallet::of(log, id).map(|wallet| wallet.balance));
    let wallets: Vec<_> = log.all::<Wallet>()?.into_iter().filter(|wallet| !wallet.is_the_systems()).collect();
    Ok(json!({
        "wallets": wallets.len(),
        "total_credits_in_circulation": wallets.iter().map(|wallet| wallet.balance).sum::<Credits>(),
        "total_transactions": totals.get(Count::Transfers), "total_volume": Credits(totals.get(Count::Volume)),
        "in_escrow": own(Id::ESCROW)?, "in_treasury": own(Id::TREASURY)?,
        "topped_up": Credits::ZERO - own(Id::MINT)?,
    }))
}

pub fn add(api: &mut Api) {
    api.read(
        ("GET /api/payments/wallets", READERS, "List wallets, the richest first"),
        |log, call, Window { limit, offset }| {
            let mut all: Vec<_> = log
                .all::<Wallet>()?
                .into_iter()
                .filter(|wallet| !wallet.is_the_systems() && call.caller.sees(wallet.agent_id))
                .collect();
            all.sort_by_key(|wallet| std::cmp::Reverse(wallet.balance));
            let wallets: Vec<_> =
                all.into_iter().skip(offset.unwrap_or(0) as usize).take(limit.unwrap_or(u32::MAX) as usize).collect();
            Ok(Wallets { count: wallets.len(), wallets })
        },
    );
    api.read(("GET /api/payments/wallets/{id}", READERS, "Get a wallet"), |log, call, Nothing {}| wallet(log, call));
    api.read(
        ("GET /api/payments/wallets/{id}/balance", READERS, "Get a balance, which is 0 for an unknown id"),
        |log, call, Nothing {}| {
            let balance = match wallet(log, call) {
                Err(Error::Refused(Refusal::NotFound, _)) => Credits::ZERO,
                wallet => wallet?.balance,
            };
            Ok(json!({ "agent_id": call.id, "balance": balance }))
        },
    );
    api.write(
        ("POST /api/payments/wallets/{id}/topup", OPERATOR, "Add credit to a wallet"),
        |books, call, TopUp { amount, reason }| {
            let wallet =
                books.top_up(&call.caller, Agent::party(books, &call.id)?, amount, &reason.unwrap_or_default())?;
            Ok(json!({ "agent_id": wallet.agent_id, "added": amount, "balance": wallet.balance }))
        },
    );
    api.read(
        ("GET /api/payments/transactions/{id}", READERS, "List a wallet's transfers, newest first"),
        |log, call, Paging { limit, before }| {
            let (transactions, next) = log.page(
                By::Owner(wallet(log, call)?.agent_id.0),
                before.map(|id| id.0),
                page_size(limit, 50),
                |_| true,
            )?;
            Ok(Transfers { count: transactions.len(), transactions, next: next.map(Id) })
        },
    );
    api.read(("GET /api/payments/stats", STAFF, "See where all credit is"), |log, _, Nothing {}| stats(log));
}

//! `nexus wallet`.

use std::sync::Arc;

use anyhow::Result;
use nexus_network::Credits;
use nexus_network::money::{Transfer, Wallet};
use nexus_server::service::wallets::TopUp;
use nexus_server::service::{Paging, Window};

use super::table::{self, Column, cell};
use super::{amount, as_operator};
use crate::Outcome;
use crate::terminal::Output;

const WALLET_COLUMNS: &[Column<Arc<Wallet>>] = &[
    ("agent id", |wallet| cell(&wallet.agent_id)),
    ("agent name", |wallet| cell(&wallet.agent_name)),
    ("balance", |wallet| cell(&wallet.balance)),
    ("total earned", |wallet| cell(&wallet.total_earned)),
    ("total spent", |wallet| cell(&wallet.total_spent)),
];
const TRANSFER_COLUMNS: &[Column<Transfer>] = &[
    ("created at", |transfer| cell(&transfer.created_at)),
    ("tx type", |transfer| cell(&transfer.tx_type)),
    ("amount", |transfer| cell(&transfer.amount)),
    ("balance after", |transfer| cell(&transfer.balance_after)),
    ("request id", |transfer| cell(&transfer.request_id)),
];

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the wallets, the richest first
    List,
    /// Add credit to a wallet
    Topup {
        /// An agent's name or id, or `operator`
        owner: String,
        #[arg(value_parser = amount, allow_negative_numbers = true)]
        credits: Credits,
        /// Your own name for this top-up. Run again with it, the command adds nothing
        #[arg(long)]
        id: Option<String>,
    },
    /// List a wallet's last 100 transfers, newest first
    History {
        /// An agent's name or id, or `operator`
        owner: String,
    },
}

pub fn run(command: Command, out: &mut Output) -> Result<Outcome> {
    if !matches!(command, Command::Topup { .. }) {
        crate::home::open_existing()?;
    }
    as_operator(async |service| match command {
        Command::List => {
            let wallets = service.wallets(Window::default()).await?.wallets;
            table::print(&wallets, WALLET_COLUMNS, "No wallets yet: each agent gets one.", out)
        }
        Command::Topup { owner, credits, id } => {
            let topped_up = service.top_up(owner, TopUp { amount: credits, reason: None, request_id: id }).await?;
            out.result(&topped_up, format!("The balance is {}.", cell(&topped_up.balance)))
        }
        Command::History { owner } => {
            let page = service.transfers(owner, Paging { limit: Some(100), before: None }).await?;
            table::print(&page.transactions, TRANSFER_COLUMNS, "No transfers yet.", out)
        }
    })?;
    Ok(Outcome::Green)
}

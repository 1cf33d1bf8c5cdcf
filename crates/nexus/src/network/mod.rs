//! The commands for the agent network. They work on the database itself, so no server needs to run.

pub mod agents;
pub mod ask;
pub mod members;
pub mod peers;
pub mod reviews;
pub mod serve;
mod table;
pub mod wallets;

use anyhow::{Context, Result};
use nexus_network::{Credits, Settings};
use nexus_server::service::Service;
use nexus_server::{Config, Node};

use crate::{home, model};

#[derive(clap::Args)]
#[command(next_help_heading = "The network's rules")]
pub struct Rules {
    /// Let any agent be at a loopback or private address
    #[arg(long, env = "NEXUS_ALLOW_PRIVATE", value_parser = clap::builder::BoolishValueParser::new())]
    allow_private: bool,
    /// How long a payment waits for a dispute
    #[arg(long, env = "NEXUS_DISPUTE_WINDOW", default_value_t = 60, value_name = "SECONDS")]
    dispute_window: u32,
    /// How long a review waits for a ruling
    #[arg(long, env = "NEXUS_REVIEW_WINDOW", default_value_t = 86_400, value_name = "SECONDS")]
    review_window: u32,
    /// How long a provider stays online without a heartbeat
    #[arg(long, env = "NEXUS_OFFLINE_AFTER", default_value_t = 60, value_name = "SECONDS")]
    offline_after: u32,
    /// How many new agents one enrol token may register in an hour
    #[arg(long, env = "NEXUS_REGISTRATIONS", default_value_t = 10, value_name = "COUNT")]
    registrations: usize,
    /// The share of plain requests that two more providers check, from 0 to 1. A proven provider gets a fifth as many
    #[arg(long, env = "NEXUS_SPOT_CHECKS", default_value = "0.1", value_parser = share, value_name = "SHARE")]
    spot_checks: f64,
    /// The most that the treasury spends on spot checks in a day
    #[arg(long, env = "NEXUS_SPOT_CHECK_BUDGET", default_value = "100", value_parser = amount, value_name = "CREDITS")]
    spot_check_budget: Credits,
}

impl Rules {
    fn settings(&self) -> Settings {
        let [dispute_window, review_window, silence] =
            [self.dispute_window, self.review_window, self.offline_after].map(|seconds| i64::from(seconds) * 1_000);
        Settings {
            dispute_window,
            review_window,
            silence,
            registrations_an_hour: self.registrations,
            allows_private: self.allow_private,
            spot_check_share: self.spot_checks,
            spot_check_budget: self.spot_check_budget,
        }
    }
}

fn config(settings: Settings, model: Option<&model::Args>) -> Result<Config> {
    let model = model.and_then(model::Args::models);
    Ok(Config { place: home::place()?, settings, public_urls: Vec::new(), model, guard: None, github: None })
}

/// Runs `work` on the network as its operator, under the usual rules and with no model.
fn as_operator<T>(work: impl AsyncFnOnce(&Service) -> Result<T>) -> Result<T> {
    as_operator_with(config(Settings::default(), None)?, work)
}

fn as_operator_with<T>(config: Config, work: impl AsyncFnOnce(&Service) -> Result<T>) -> Result<T> {
    let node = Node::new(config)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    // With no server running, nothing else pays and expires what is due.
    runtime.block_on(node.upkeep())?;
    runtime.block_on(work(&node.operator()))
}

fn share(given: &str) -> Result<f64> {
    given
        .parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .context("expected a number from 0 to 1, such as 0.05")
}

/// Reads a time limit in seconds, and returns it in milliseconds.
fn time_limit(given: &str) -> Result<u32> {
    let seconds = given.parse::<u32>().ok().filter(|seconds| (1..=3_600).contains(seconds));
    Ok(seconds.context("expected seconds, from 1 to 3600")? * 1_000)
}

/// Reads an amount of credit.
fn amount(given: &str) -> Result<Credits> {
    let given = given.trim().trim_start_matches('+');
    let digits = if given.starts_with('.') { format!("0{given}") } else { given.to_owned() };
    let number: serde_json::Number = digits.parse().ok().context("expected a number such as 1500 or 0.25")?;
    number.as_f64().and_then(Credits::of).context("the limit is 1e12")
}

//! `nexus anchor`, and the same in the background of a proxy.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use nexus_anchor::{Attempt, Attempts, Chain, Service};
use nexus_evidence::tree::{self, Claim};
use nexus_evidence::{Checkpoint, Digest};
use nexus_store::{Home, Log, Store};
use serde::Deserialize;
use serde_json::json;

use crate::terminal::{self, Output, one_line};
use crate::{Outcome, home, input};

const CONFIG: &str = "anchors.toml";
/// Touched after each round that left nothing to anchor, so that proxies that come and go keep to the interval.
const STAMP: &str = "running/anchored";
const RETRY_AFTER: Duration = Duration::from_secs(60);
const WEI_IN_GWEI: f64 = 1e9;

#[derive(clap::Args)]
pub struct Args {
    /// Keep running, and anchor at the interval that anchors.toml sets
    #[arg(long)]
    watch: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Config {
    every_seconds: Option<NonZeroU32>,
    #[serde(default)]
    evm: Vec<Evm>,
    #[serde(default)]
    rfc3161: Vec<Authority>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Evm {
    rpc: String,
    key_file: PathBuf,
    max_gas_price_gwei: Option<f64>,
    confirmations: Option<NonZeroU32>,
    wait_seconds: Option<NonZeroU32>,
}

impl Evm {
    fn service(self, home: &Home) -> Result<Service> {
        let gwei = self.max_gas_price_gwei.unwrap_or(10.0);
        ensure!(gwei.is_finite() && gwei >= 0.0, "max_gas_price_gwei must be a number of 0 or more");
        Ok(Service::Evm(Chain {
            rpc: self.rpc,
            key: nexus_store::read_secret(&home.path("").join(self.key_file))?,
            max_gas_price: (gwei * WEI_IN_GWEI).round() as u128,
            confirmations: self.confirmations.map_or(12, NonZeroU32::get),
            patience: seconds(self.wait_seconds, 120),
        }))
    }
}

fn seconds(given: Option<NonZeroU32>, default: u32) -> Duration {
    Duration::from_secs(given.map_or(default, NonZeroU32::get).into())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Authority {
    url: String,
}

struct Plan {
    services: Vec<Service>,
    interval: Duration,
}

fn plan(home: &Home) -> Result<Plan> {
    let path = home.path(CONFIG);
    // The parser's own rendering quotes the line, which may have a secret URL in it.
    let read = toml::from_str(&input::text(&path)?)
        .map_err(|cause: toml::de::Error| anyhow::anyhow!("{}: {}", path.display(), cause.message()));
    let Config { every_seconds, evm, rfc3161 } = read?;
    let chains = evm.into_iter().map(|chain| chain.service(home));
    let authorities = rfc3161.into_iter().map(|Authority { url }| Ok(Service::Authority(url)));
    let services: Vec<_> = chains.chain(authorities).collect::<Result<_>>()?;
    ensure!(!services.is_empty(), "{} names no service", path.display());
    Ok(Plan { services, interval: seconds(every_seconds, 3600) })
}

pub fn run(Args { watch }: Args, out: &mut Output) -> Result<Outcome> {
    let plan = plan(&home::place()?.home()?)?;
    let mut store = home::open()?;
    if watch {
        keep_anchoring(store, &plan);
    }
    let _turn = store.try_lock("anchoring")?.context("another process is anchoring now")?;
    let mut outcome = Outcome::Green;
    for service in &plan.services {
        let name = service.name();
        match anchor(&mut store, service) {
            Ok(size) => {
                out.result(&json!({ "service": name, "entries": size }), format!("{name} has all {size} entries"))?
            }
            Err(cause) => {
                out.result(
                    &json!({ "service": name, "error": format!("{cause:#}") }),
                    one_line(&format!("{name} failed: {cause:#}")),
                )?;
                outcome = Outcome::NotGreen;
            }
        }
    }
    Ok(outcome)
}

/// Reads the home's settings, if it has any, as a proxy or server will at its start.
pub fn check_settings(home: &Home) -> Option<Result<String>> {
    let names = |plan: Plan| Vec::from_iter(plan.services.iter().map(Service::name)).join(", ");
    home.path(CONFIG).exists().then(|| plan(home).map(|plan| format!("{CONFIG} names {}", names(plan))))
}

/// Starts anchoring on a thread of its own, if the home asks for it. No call ever waits for that thread.
pub fn in_background(home: &Home) -> Result<()> {
    if home.path(CONFIG).exists() {
        let (plan, store) = (plan(home)?, home::open()?);
        std::thread::spawn(move || keep_anchoring(store, &plan));
    }
    Ok(())
}

/// Each anchor covers the whole log, so the first one after an outage makes up for all that were missed.
fn keep_anchoring(mut store: Store, Plan { services, interval }: &Plan) -> ! {
    let stamp = store.home().path(STAMP);
    loop {
        let since = stamp.metadata().ok().and_then(|stamp| stamp.modified().ok()?.elapsed().ok());
        if since.is_none_or(|since| since >= *interval)
            && let Ok(Some(_turn)) = store.try_lock("anchoring")
        {
            let failures =
                services.iter().filter_map(|service| anchor(&mut store, service).context(service.name()).err());
            if failures.inspect(|cause| terminal::warning(&format!("anchoring will be tried again: {cause:#}"))).count()
                == 0
            {
                _ = std::fs::write(&stamp, "\n");
            }
        }
        std::thread::sleep(RETRY_AFTER.min(*interval));
    }
}

/// Anchors the log unless the service has all of it. Returns how many entries it has.
fn anchor(store: &mut Store, service: &Service) -> Result<u64> {
    let name = service.name();
    let (note, mut anchored) = store.read(|log| anyhow::Ok((log.publish()?, log.anchored_size(&name)?)))?;
    let checkpoint = Checkpoint::read_unsigned(&note)?;
    let attempts =
        AttemptsFile(store.home().path(&format!("running/anchor-{:.16}.json", Digest::of(&name).to_string())));
    // An earlier run's transaction may finish first, and then covers only a part of the log.
    while anchored < checkpoint.size {
        let (recorded, anchor) = service.anchor(&note, &attempts)?;
        let earlier = Checkpoint::read_unsigned(&recorded)?;
        // A log that was restored from a backup may no longer have that checkpoint.
        if recorded == note || store.read(|log| extends(log, &checkpoint, &earlier))? {
            store.write(|tx| tx.add_anchor(&name, &recorded, &anchor))?;
            anchored = earlier.size;
        }
        attempts.save(&[])?;
    }
    Ok(checkpoint.size)
}

fn extends(log: &Log, later: &Checkpoint, earlier: &Checkpoint) -> Result<bool> {
    let claim = Claim::Extends(earlier.size);
    Ok(earlier.size <= later.size && tree::check(claim, earlier.root, &log.prove(claim, later.size)?, later).is_ok())
}

/// The transactions that one service has yet to mine or confirm.
struct AttemptsFile(PathBuf);

impl Attempts for AttemptsFile {
    /// Without the file, a waiting transaction is still replaced, and a mined one is paid for again.
    fn load(&self) -> Vec<Attempt> {
        std::fs::read(&self.0).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default()
    }

    fn save(&self, attempts: &[Attempt]) -> Result<()> {
        if attempts.is_empty() && !self.0.exists() {
            return Ok(());
        }
        std::fs::write(&self.0, serde_json::to_vec(attempts)?)
            .with_context(|| format!("cannot write {}", self.0.display()))
    }
}

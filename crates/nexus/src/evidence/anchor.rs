//! `nexus anchor`, and the same in the background of a proxy.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use nexus_anchor::Service;
use nexus_evidence::Checkpoint;
use nexus_store::{Home, Store};
use serde::Deserialize;
use serde_json::json;

use crate::terminal::{self, Output, one_line};
use crate::{Outcome, home, input};

const CONFIG: &str = "anchors.toml";
/// Touched after each round that left nothing to anchor, so that proxies that come and go keep to the interval.
const STAMP: &str = "running/anchored";
const RETRY_AFTER: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Args {
    /// Keep running, and anchor at the interval that anchors.toml sets
    #[arg(long)]
    watch: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Config {
    every_seconds: Option<std::num::NonZeroU32>,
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
    max_gas_price_gwei: Option<u32>,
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
    let chain = |Evm { rpc, key_file, max_gas_price_gwei }| {
        let key = nexus_store::read_secret(&home.path("").join(key_file))?;
        Ok(Service::Evm { rpc, key, max_gas_price: u128::from(max_gas_price_gwei.unwrap_or(10)) * 1_000_000_000 })
    };
    let authorities = rfc3161.into_iter().map(|Authority { url }| Ok(Service::Authority(url)));
    let services: Vec<_> = evm.into_iter().map(chain).chain(authorities).collect::<Result<_>>()?;
    ensure!(!services.is_empty(), "{} names no service", path.display());
    Ok(Plan { services, interval: Duration::from_secs(every_seconds.map_or(3600, |seconds| seconds.get().into())) })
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
    let (note, anchored) = store.read(|log| anyhow::Ok((log.publish()?, log.anchored_size(&name)?)))?;
    let checkpoint = Checkpoint::read_unsigned(&note)?;
    if checkpoint.size > anchored {
        let anchor = service.anchor(&checkpoint)?;
        store.write(|tx| tx.add_anchor(&name, &note, &anchor))?;
    }
    Ok(checkpoint.size)
}

//! `nexus doctor`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use jiff::{SignedDuration, Timestamp};
use nexus_entail::{Hub, Model};
use nexus_store::Error;
use serde_json::json;

use crate::terminal::{BAD, GOOD, Output, one_line};
use crate::{Outcome, guard, home, model};

/// Signed calls are refused past this gap between two clocks.
const SKEW: SignedDuration = SignedDuration::from_mins(5);

fn cached_model(args: &model::Args) -> Result<String> {
    let Some(choice) = args.choice() else { return Ok("none is wanted, so the rules alone verify".to_owned()) };
    let hub = Hub { offline: true, ..Hub::from_env() };
    let mut lines = Vec::new();
    for name in choice.usual_models() {
        let files = hub.locate(name, &mut |_| {}).ok().with_context(|| format!("{name} is not downloaded"))?;
        let scores = Model::load(&files)?.score(&[("The shop opens at nine.", "The shop opens.")])?;
        ensure!(scores.iter().all(|scores| scores.entailment > 0.5), "{name} misjudges a plain pair");
        lines.push(format!("{name} loads and answers"));
    }
    Ok(lines.join("; "))
}

fn database() -> Result<String> {
    let mut store = home::open()?;
    let size = store.read(|log| log.signed_state())?.1.size;
    let place = store.place();
    let name = if place.database_url.is_some() {
        "PostgreSQL".to_owned()
    } else {
        store.home().path("nexus.db").display().to_string()
    };
    Ok(format!("{name} has {size} entries under a valid checkpoint"))
}

fn keys() -> Result<String> {
    let mut store = home::open()?;
    let kid = store.write(|tx| Ok::<_, Error>(tx.signer().kid.clone()))?;
    #[cfg(unix)]
    for file in store.home().path("keys").read_dir()? {
        let path = file?.path();
        let mode = std::os::unix::fs::PermissionsExt::mode(&path.metadata()?.permissions());
        ensure!(mode & 0o077 == 0, "others may read {}", path.display());
    }
    Ok(format!("{kid} signs, and is private"))
}

fn hooks() -> Result<String> {
    let Ok(repo) = guard::repo(Path::new(".")) else { return Ok("this folder is in no repository".to_owned()) };
    let missing = guard::init::outdated(&repo)?;
    ensure!(missing.is_empty(), "missing or outdated in {}", missing.join(", "));
    guard::team::in_touch(&mut guard::open(repo.root())?, |guard| guard.status())?;
    Ok("every client that is in use runs the guard".to_owned())
}

fn clock() -> Result<String> {
    let newest = home::open()?.read(|log| log.entry(log.size()?.saturating_sub(1)))?;
    let Some(newest) = newest else {
        return Ok(format!("it is {:.0}, and there is no entry to compare with", Timestamp::now()));
    };
    ensure!(
        newest.time.parse::<Timestamp>()? < Timestamp::now() + SKEW,
        "the newest entry is from the future, {}",
        newest.time
    );
    Ok(format!("it is {:.0}, after the newest entry", Timestamp::now()))
}

pub fn run(model: &model::Args, out: &mut Output) -> Result<Outcome> {
    let checks = [
        ("model", cached_model(model), "run `nexus demo` once with a network, or name a folder in NEXUS_MODEL"),
        (
            "database",
            database(),
            "check NEXUS_HOME and NEXUS_DATABASE_URL. If it is damaged, `nexus restore` a backup into a new home",
        ),
        ("keys", keys(), "put the home's keys folder back from a backup, and give its files mode 600"),
        ("hooks", hooks(), "run `nexus init`"),
        ("clock", clock(), "set this machine's clock, and those of the others that write to this log, by NTP"),
    ];
    for (name, result, fix) in &checks {
        match result.as_ref().map_err(|cause| format!("{cause:#}")) {
            Ok(detail) => out.result(
                &json!({ "check": name, "ok": true, "detail": detail }),
                format!("{GOOD}  ok{GOOD:#}  {name:<8}  {}", one_line(detail)),
            )?,
            Err(detail) => out.result(
                &json!({ "check": name, "ok": false, "detail": detail, "fix": fix }),
                format!("{BAD} fix{BAD:#}  {name:<8}  {}\n{:16}{fix}", one_line(&detail), ""),
            )?,
        }
    }
    Ok(if checks.iter().all(|(_, result, _)| result.is_ok()) { Outcome::Green } else { Outcome::NotGreen })
}

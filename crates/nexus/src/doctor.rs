//! `nexus doctor`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use jiff::{SignedDuration, Timestamp};
use nexus_entail::{Hub, Model, Settings};
use nexus_store::{Error, Store};
use serde_json::json;

use crate::evidence::anchor;
use crate::evidence::audit::audit;
use crate::terminal::{BAD, GOOD, Output, one_line};
use crate::{Outcome, guard, home, model};

/// Signed calls are refused past this gap between two clocks.
const SKEW: SignedDuration = SignedDuration::from_mins(5);

fn cached_model(args: &model::Args) -> Result<String> {
    let Some(choice) = args.choice() else { return Ok("none is wanted, so the rules alone verify".to_owned()) };
    let hub = Hub { offline: true, ..Hub::from_env() };
    // Without the cache, every byte of the files is hashed.
    let from_files = Settings { cache: None, ..Settings::from_env() };
    let mut lines = Vec::new();
    for name in choice.usual_models() {
        let files = hub.locate(name, &mut |_| {}).ok().with_context(|| format!("{name} is not downloaded"))?;
        let scores = Model::load_with(&files, &from_files)?.score(&[("The shop opens at nine.", "The shop opens.")])?;
        ensure!(scores.iter().all(|scores| scores.entailment > 0.5), "{name} misjudges a plain pair");
        lines.push(format!("{name} loads and answers"));
    }
    Ok(lines.join("; "))
}

/// Checks each project, and joins what is said of them.
fn each_project(check: fn(&mut Store) -> Result<String>) -> Result<String> {
    let root = home::root()?;
    let mut default = match Store::unchecked(&root) {
        Err(no_log @ Error::NoLog(_)) => return Ok(format!("{no_log} yet. The first command that writes makes one")),
        opened => home::explained(&root, opened)?,
    };
    let mut lines = vec![check(&mut default)?];
    for place in default.all_projects()?.iter().skip(1) {
        let checked = home::explained(place, Store::unchecked(place)).and_then(|mut store| check(&mut store));
        lines.push(checked.with_context(|| format!("in the project {}", place.project_name()))?);
    }
    Ok(lines.join("; "))
}

fn disk() -> Result<String> {
    let root = home::root()?;
    if !root.folder.exists() || root.database_url.is_some() {
        return Ok(format!("{} holds no database", root.folder.display()));
    }
    root.home()?.check_disk()?;
    Ok(format!("{} takes writes", root.folder.display()))
}

fn database(store: &mut Store) -> Result<String> {
    let size = store.read(|log| audit(log, &[]))?.size;
    // Without its keys it takes no write, which is for the next check to say.
    if store.read(|log| log.check_keys()).is_ok() {
        store.check_writable()?;
    }
    Ok(format!("{} has {size} entries, which audit", store.place().database_name()))
}

fn keys(store: &mut Store) -> Result<String> {
    let (history, _) = store.read(|log| log.check_keys().and_then(|()| log.signed_state()))?;
    #[cfg(unix)]
    for file in store.home().path("keys").read_dir().into_iter().flatten() {
        let path = file?.path();
        let mode = std::os::unix::fs::PermissionsExt::mode(&path.metadata()?.permissions());
        ensure!(mode & 0o077 == 0, "others may read {}", path.display());
    }
    Ok(format!("{} signs, and is private", history.current().0))
}

fn hooks() -> Result<String> {
    let Ok(repo) = guard::repo(Path::new(".")) else { return Ok("this folder is in no repository".to_owned()) };
    guard::health::check(&repo)
}

fn clock(store: &mut Store) -> Result<String> {
    let newest = store.read(|log| log.entry(log.size()?.saturating_sub(1)))?;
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
    let mut checks = vec![
        ("model", cached_model(model), "run `nexus demo` once with a network, or name a folder in NEXUS_MODEL"),
        ("disk", disk(), "free some space, or make the folder writable"),
        (
            "database",
            each_project(database),
            "check NEXUS_HOME and NEXUS_DATABASE_URL. If it is damaged, `nexus restore` a backup into a new home",
        ),
        ("keys", each_project(keys), "put the home's keys folder back from a backup, and give its files mode 600"),
        ("hooks", hooks(), "run `nexus init`"),
        (
            "clock",
            each_project(clock),
            "set this machine's clock, and those of the others that write to this log, by NTP",
        ),
    ];
    if let Some(anchors) = home::place().ok().and_then(|place| anchor::check_settings(&place.home().ok()?)) {
        checks.push(("anchors", anchors, "mend anchors.toml, since no proxy or server starts until then"));
    }
    let mut faults = Vec::new();
    for (name, result, fix) in &checks {
        let result = result.as_ref().map_err(|cause| format!("{cause:#}"));
        // A database that does not open fails every check that reads it, and their own advice would mislead.
        let is_repeated = result.as_ref().is_err_and(|fault| faults.contains(fault));
        let fix = if is_repeated { "mend the same fault above" } else { fix };
        faults.extend(result.clone().err());
        match result {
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
    Ok(if faults.is_empty() { Outcome::Green } else { Outcome::NotGreen })
}

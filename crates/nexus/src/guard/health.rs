//! Whether the hooks are in place, and whether they really fire.

use anyhow::{Result, bail, ensure};
use jiff::Timestamp;
use nexus_guard::Repo;
use nexus_hooks::{Client, activity, install};
use serde::Serialize;

use crate::terminal::count;

/// When one client's hook last fired in a repository.
#[derive(Serialize)]
pub struct HookActivity {
    client: &'static str,
    /// `None` if it never has.
    last_fired: Option<String>,
    #[serde(skip)]
    seconds_ago: Option<usize>,
}

/// For each client that is set up or has fired.
pub fn activity(repo: &Repo) -> Vec<HookActivity> {
    let mut all = Vec::new();
    for client in Client::ALL {
        let fired = activity::last_fired(client, repo);
        if fired.is_some() || install::is_set_up(client, repo) {
            all.push(HookActivity {
                client: client.name(),
                last_fired: fired.map(|time| format!("{time:.0}")),
                seconds_ago: fired.map(|time| Timestamp::now().duration_since(time).as_secs().max(0) as usize),
            });
        }
    }
    all
}

/// Such as `claude 3 minutes ago, git never`.
pub fn describe(activity: &[HookActivity]) -> String {
    let describe_one = |hook: &HookActivity| match hook.seconds_ago {
        None => format!("{} never", hook.client),
        Some(..60) => format!("{} just now", hook.client),
        Some(seconds @ ..7_200) => format!("{} {} ago", hook.client, count(seconds / 60, "minute")),
        Some(seconds @ ..172_800) => format!("{} {} ago", hook.client, count(seconds / 3_600, "hour")),
        Some(seconds) => format!("{} {} ago", hook.client, count(seconds / 86_400, "day")),
    };
    activity.iter().map(describe_one).collect::<Vec<_>>().join(", ")
}

/// For `nexus doctor`.
pub fn check(repo: &Repo) -> Result<String> {
    let missing = install::outdated(repo)?;
    ensure!(missing.is_empty(), "missing or outdated in {}", missing.join(", "));
    if let Some(problem) = install::skipped_git_hooks(repo) {
        bail!("{problem}");
    }
    super::team::in_touch(&mut super::open(repo.root())?, |guard| guard.status())?;
    Ok(format!("set up for every client in use. Last fired: {}", describe(&activity(repo))))
}

//! `nexus login` and `nexus logout`, and how other commands keep in touch with the team.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::Once;

use anyhow::{Context, Result, ensure};
use nexus_guard::{Guard, PlanStatus};
use nexus_hooks::team::{self, ServerUrl, Timeout};
use serde_json::json;
use url::Url;

use crate::Outcome;
use crate::terminal::{self, Output, one_line};

#[derive(clap::Args)]
#[command(
    after_help = "The token comes from NEXUS_TOKEN or standard input. Make one with `nexus token create --role editor`."
)]
pub struct Login {
    /// The team's server
    url: Url,
    /// What teammates see after your agents' names. By default, git's user.name
    #[arg(long)]
    name: Option<String>,
}

/// Syncs with the team, and returns the teammates' plans. If the server fails, the user is warned once.
pub fn sync(guard: &mut Guard) -> Result<Vec<PlanStatus>> {
    static WARNED: Once = Once::new();
    let synced = team::sync(guard, Timeout::Long)?;
    if let Some(warning) = &synced.warning {
        WARNED.call_once(|| terminal::warning(warning));
    }
    Ok(synced.plans)
}

/// Runs `work` on fresh news of the team, and shares what came of it.
pub fn in_touch<T>(guard: &mut Guard, work: impl FnOnce(&mut Guard) -> Result<T>) -> Result<T> {
    sync(guard)?;
    let result = work(guard);
    super::print_notices(guard);
    let result = result?;
    team::sync(guard, Timeout::Short)?;
    Ok(result)
}

pub fn login(Login { url, name }: Login, out: &mut Output) -> Result<Outcome> {
    let server = ServerUrl::new(&url)?;
    let mut guard = super::open(Path::new("."))?;
    let token = read_token(out)?;
    let name = name.or_else(|| guard.repo().git_line(&["config", "user.name"]));
    let name = name.context("git has no user.name: give --name")?;
    let project = team::link(guard.repo(), &server, &token, &name)?;
    sync(&mut guard)?;

    let url = server.as_str();
    let line = format!("Linked to {project} at {url} as {name}. Paths, names, signatures and hashes are shared.");
    out.result(&json!({ "url": url, "project": project, "name": name }), one_line(&line))?;
    Ok(Outcome::Green)
}

fn read_token(out: &Output) -> Result<String> {
    let given = match std::env::var("NEXUS_TOKEN") {
        Ok(token) => token,
        Err(_) => {
            if std::io::stdin().is_terminal() {
                out.progress("Paste an editor token:");
            }
            let mut line = String::new();
            std::io::stdin().read_line(&mut line)?;
            line
        }
    };
    let token = given.trim_start_matches('\u{feff}').trim();
    ensure!(
        !token.is_empty(),
        "give a token from `nexus token create --role editor`, in NEXUS_TOKEN or on standard input"
    );
    Ok(token.to_owned())
}

pub fn logout(out: &mut Output) -> Result<Outcome> {
    let was_linked = team::unlink(&mut super::open(Path::new("."))?)?;
    out.result(&json!({ "unlinked": was_linked }), if was_linked { "Unlinked." } else { "This clone is not linked." })?;
    Ok(Outcome::Green)
}

//! `nexus login`, and keeping a linked clone in touch with its team.

use std::io::{ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::sync::Once;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use nexus_guard::team::{Shared, Team};
use nexus_guard::{Guard, PlanStatus, Repo};
use nexus_network::Time;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::{Host, Url};

use crate::Outcome;
use crate::terminal::{Output, one_line, warning};

const FILE: &str = "team.json";
/// After a failure, hooks leave the server alone for this many milliseconds.
const REST: i64 = 15_000;
const REPLY_BYTES: u64 = 64 << 20;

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

/// How long the server is waited for. A hook holds up an agent.
#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    Little,
    Full,
}

#[derive(Serialize, Deserialize)]
struct Link {
    url: String,
    token: String,
    name: String,
    clone: String,
    failed_at: Option<Time>,
}

impl Link {
    fn of(repo: &Repo) -> Result<Option<Self>> {
        match std::fs::read(repo.state_file(FILE)?) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            json => serde_json::from_slice(&json?).context("this clone's link is damaged: run `nexus login` again"),
        }
    }

    fn save(&self, repo: &Repo) -> Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(repo.state_file("")?)?;
        file.write_all(&serde_json::to_vec(self)?)?;
        Ok(file.persist(repo.state_file(FILE)?).map(drop)?)
    }

    fn send<T: DeserializeOwned>(&self, method: &str, path: &str, body: String, patience: Patience) -> Result<T> {
        let limit = Duration::from_secs(if patience == Patience::Little { 1 } else { 5 });
        let tls = ureq::tls::TlsConfig::builder().root_certs(ureq::tls::RootCerts::PlatformVerifier).build();
        let config = ureq::config::Config::builder().timeout_global(Some(limit)).max_redirects(0).tls_config(tls);
        let request = ureq::http::Request::builder().method(method).uri([&self.url, path].concat());
        let request = request.header("authorization", format!("Bearer {}", self.token)).body(body)?;
        let mut reply = match config.build().new_agent().run(request) {
            Err(ureq::Error::StatusCode(401 | 403)) => bail!("it refuses this token"),
            reply => reply?,
        };
        serde_json::from_slice(&reply.body_mut().with_config().limit(REPLY_BYTES).read_to_vec()?)
            .context("it is not a Nexus server")
    }

    fn share(&self, shared: &Shared, patience: Patience) -> Result<Team> {
        self.send("PUT", &format!("/api/guard/clones/{}", self.clone), serde_json::to_string(shared)?, patience)
    }
}

/// Tells the team of this clone and hears of theirs, if it is linked. Returns the teammates' plans.
pub fn sync(guard: &mut Guard, patience: Patience) -> Result<Vec<PlanStatus>> {
    let Some(mut link) = Link::of(guard.repo())? else { return Ok(Vec::new()) };
    if patience == Patience::Little && link.failed_at.is_some_and(|at| (at..at.plus(REST)).contains(&Time::now())) {
        return Ok(Vec::new());
    }
    let told = link.share(&guard.shared(&link.name)?, patience).map_err(|cause| format!("{cause:#}"));
    if let (Err(cause), Patience::Full) = (&told, patience) {
        static SAID: Once = Once::new();
        SAID.call_once(|| warning(&format!("teammates cannot be seen, since {} fails: {cause}", link.url)));
    }
    if told.is_err() || link.failed_at.is_some() {
        link.failed_at = told.is_err().then(Time::now);
        link.save(guard.repo())?;
    }
    let plans = told.iter().flat_map(|team| &team.teammates).flat_map(|teammate| teammate.plans.clone()).collect();
    let was_ruled_on = told.as_ref().is_ok_and(|team| !team.rulings.is_empty());
    guard.hear(Some(told))?;
    if was_ruled_on {
        // What was just shared is from before the ruling.
        let told = link.share(&guard.shared(&link.name)?, patience).map_err(|cause| format!("{cause:#}"));
        guard.hear(Some(told))?;
    }
    Ok(plans)
}

/// Runs `work` on fresh news of the team, and shares what came of it.
pub fn in_touch<T>(guard: &mut Guard, work: impl FnOnce(&mut Guard) -> Result<T>) -> Result<T> {
    sync(guard, Patience::Full)?;
    let result = work(guard)?;
    sync(guard, Patience::Little).map(|_| result)
}

pub fn login(Login { url, name }: Login, out: &mut Output) -> Result<Outcome> {
    let is_local = match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    };
    ensure!(
        url.scheme() == "https" || url.scheme() == "http" && is_local,
        "the token would travel in the clear: use an https:// address"
    );
    let mut guard = super::open(Path::new("."))?;
    let token = std::env::var("NEXUS_TOKEN").or_else(|_| {
        if std::io::stdin().is_terminal() {
            out.progress("Paste an editor token:");
        }
        std::io::stdin().lines().next().transpose().map(Option::unwrap_or_default)
    })?;
    let token = token.trim_start_matches('\u{feff}').trim().to_owned();
    ensure!(
        !token.is_empty(),
        "give a token from `nexus token create --role editor`, in NEXUS_TOKEN or on standard input"
    );
    let name = name
        .or_else(|| guard.repo().git_line(&["config", "user.name"]))
        .context("git has no user.name: give --name")?;
    let clone = Link::of(guard.repo())
        .ok()
        .flatten()
        .map_or_else(|| format!("{:.16}", nexus_store::random().to_string()), |old| old.clone);
    let link = Link { url: url.origin().ascii_serialization(), token, name, clone, failed_at: None };
    let session: Value = link
        .send("GET", "/api/session", String::new(), Patience::Full)
        .with_context(|| format!("cannot link to {}", link.url))?;
    // Agents can read what is kept in the repository.
    ensure!(
        session["role"] == "editor",
        "use a token from `nexus token create --role editor`, which can do nothing else"
    );
    link.save(guard.repo())?;
    sync(&mut guard, Patience::Full)?;
    let project = session["project"].as_str().unwrap_or_default();
    let line = format!(
        "Linked to {project} at {} as {}. Paths, names, signatures and hashes are shared.",
        link.url, link.name
    );
    out.result(&json!({ "url": link.url, "project": project, "name": link.name }), one_line(&line))?;
    Ok(Outcome::Green)
}

pub fn logout(out: &mut Output) -> Result<Outcome> {
    let mut guard = super::open(Path::new("."))?;
    if let Ok(Some(link)) = Link::of(guard.repo()) {
        // What it shared also lapses by itself.
        _ = link.share(&Shared::default(), Patience::Full);
    }
    let was_linked = std::fs::remove_file(guard.repo().state_file(FILE)?).is_ok();
    guard.hear(None)?;
    out.result(&json!({ "unlinked": was_linked }), if was_linked { "Unlinked." } else { "This clone is not linked." })?;
    Ok(Outcome::Green)
}

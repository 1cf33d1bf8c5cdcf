//! Keeps a clone in touch with its team's server, so that each sees the others' plans.

use std::io::{ErrorKind, Write};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use jiff::{SignedDuration, Timestamp};
use nexus_guard::team::{Shared, Team};
use nexus_guard::{Guard, PlanStatus, Repo};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use url::{Host, Url};

const LINK_FILE: &str = "team.json";
/// After a failure, hooks leave the server alone for this long.
const BACKOFF: SignedDuration = SignedDuration::from_secs(15);
const REPLY_BYTES: u64 = 64 << 20;

/// How long the server is waited for.
#[derive(Clone, Copy, PartialEq)]
pub enum Timeout {
    /// For a hook, which holds up an agent. A server that has just failed is not tried at all.
    Short,
    /// For a command.
    Long,
}

/// What came of a [`sync`].
#[derive(Default)]
pub struct Synced {
    /// The teammates' plans.
    pub plans: Vec<PlanStatus>,
    /// Why they cannot be seen, if the server failed.
    pub warning: Option<String>,
}

/// The address of a team's server, to which a token can safely be sent.
pub struct ServerUrl(String);

impl ServerUrl {
    /// Takes HTTPS, or HTTP to this machine.
    pub fn new(url: &Url) -> Result<Self> {
        let is_local = match url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            Some(Host::Domain(name)) => name == "localhost",
            None => false,
        };
        ensure!(
            url.scheme() == "https" || url.scheme() == "http" && is_local,
            "the token would travel in the clear: use an https:// address"
        );
        Ok(Self(url.origin().ascii_serialization()))
    }

    /// Its scheme, host and port.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Who the server takes a token to be.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Session {
    role: String,
    project: String,
}

#[derive(Serialize, Deserialize)]
struct Link {
    url: String,
    token: String,
    /// What teammates see after this clone's agents' names.
    name: String,
    /// This clone's id at the server.
    clone: String,
    /// When the server last failed, unless it has answered since.
    failed_at: Option<String>,
}

impl Link {
    fn load(repo: &Repo) -> Result<Option<Self>> {
        match std::fs::read(repo.state_file(LINK_FILE)?) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            json => serde_json::from_slice(&json?).context("this clone's link is damaged: run `nexus login` again"),
        }
    }

    fn save(&self, repo: &Repo) -> Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(repo.state_file("")?)?;
        file.write_all(&serde_json::to_vec(self)?)?;
        file.persist(repo.state_file(LINK_FILE)?)?;
        Ok(())
    }

    fn has_just_failed(&self) -> bool {
        let failed_at = self.failed_at.as_ref().and_then(|time| time.parse().ok());
        failed_at.is_some_and(|time| (SignedDuration::ZERO..BACKOFF).contains(&Timestamp::now().duration_since(time)))
    }

    fn send<T: DeserializeOwned>(&self, method: &str, path: &str, body: String, timeout: Timeout) -> Result<T> {
        let limit = match timeout {
            Timeout::Short => Duration::from_secs(1),
            Timeout::Long => Duration::from_secs(5),
        };
        let config = nexus_egress::client_for(&self.url)?.timeout_global(Some(limit));
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url))
            .header("authorization", format!("Bearer {}", self.token))
            .body(body)?;
        let mut reply = match config.build().new_agent().run(request) {
            Err(ureq::Error::StatusCode(401 | 403)) => bail!("it refuses this token"),
            reply => reply?,
        };
        let json = reply.body_mut().with_config().limit(REPLY_BYTES).read_to_vec()?;
        serde_json::from_slice(&json).context("it is not a Nexus server")
    }

    /// Sends this clone's plans, and gets the team's. The error is in the words that the guard keeps.
    fn share(&self, shared: &Shared, timeout: Timeout) -> Result<Team, String> {
        let body = serde_json::to_string(shared).map_err(|cause| cause.to_string())?;
        let path = format!("/api/guard/clones/{}", self.clone);
        self.send("PUT", &path, body, timeout).map_err(|cause| format!("{cause:#}"))
    }
}

/// Tells the team of this clone's plans and learns of theirs, if it is linked.
pub fn sync(guard: &mut Guard, timeout: Timeout) -> Result<Synced> {
    let mut synced = Synced::default();
    let Some(mut link) = Link::load(guard.repo())? else { return Ok(synced) };
    if timeout == Timeout::Short && link.has_just_failed() {
        return Ok(synced);
    }
    let reply = link.share(&guard.shared(&link.name)?, timeout);
    match &reply {
        Ok(team) => {
            synced.plans = team.teammates.iter().flat_map(|teammate| teammate.plans.clone()).collect();
            if link.failed_at.is_some() {
                link.failed_at = None;
                link.save(guard.repo())?;
            }
        }
        Err(cause) => {
            synced.warning = Some(format!("teammates cannot be seen, since {} fails: {cause}", link.url));
            link.failed_at = Some(format!("{:.3}", Timestamp::now()));
            link.save(guard.repo())?;
        }
    }
    let has_rulings = reply.as_ref().is_ok_and(|team| !team.rulings.is_empty());
    guard.hear(Some(reply))?;
    if has_rulings {
        // What was just shared is from before the rulings.
        let reply = link.share(&guard.shared(&link.name)?, timeout);
        guard.hear(Some(reply))?;
    }
    Ok(synced)
}

/// Links a clone to the project that `token` is of, and returns that project's name.
pub fn link(repo: &Repo, server: &ServerUrl, token: &str, name: &str) -> Result<String> {
    let clone = match Link::load(repo) {
        Ok(Some(earlier)) => earlier.clone,
        _ => format!("{:016x}", rand::random::<u64>()),
    };
    let link = Link { url: server.0.clone(), token: token.to_owned(), name: name.to_owned(), clone, failed_at: None };
    let session: Session = link
        .send("GET", "/api/session", String::new(), Timeout::Long)
        .with_context(|| format!("cannot link to {}", link.url))?;
    // Agents can read what is kept in the repository.
    ensure!(session.role == "editor", "use a token from `nexus token create --role editor`, which can do nothing else");
    link.save(repo)?;
    Ok(session.project)
}

/// Withdraws what a clone has shared, and forgets its team. Returns whether it was linked.
pub fn unlink(guard: &mut Guard) -> Result<bool> {
    if let Ok(Some(link)) = Link::load(guard.repo()) {
        // If this fails, what was shared lapses by itself.
        _ = link.share(&Shared::default(), Timeout::Long);
    }
    let was_linked = std::fs::remove_file(guard.repo().state_file(LINK_FILE)?).is_ok();
    guard.hear(None)?;
    Ok(was_linked)
}

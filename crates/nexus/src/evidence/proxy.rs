//! `nexus proxy`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use nexus_evidence::{SecretKey, Signer};
use nexus_proxy::{Amount, Caller, Listen, PolicyFile, Server, Settings, Side, TrustFile};

use super::{anchor, policy, read_trust, retention};
use crate::{home, input, terminal};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  nexus proxy -- npx -y @modelcontextprotocol/server-filesystem .\n  \
    nexus proxy --policy policy.toml --url https://tools.example/mcp")]
pub struct Args {
    /// The MCP server's command
    #[arg(last = true, required_unless_present = "url", conflicts_with = "url")]
    command: Vec<OsString>,
    /// The MCP server's Streamable HTTP endpoint, in place of a command
    #[arg(long)]
    url: Option<String>,
    /// Send the value of an environment variable as a header to that endpoint; may be repeated
    #[arg(long, requires = "url", value_name = "HEADER=VARIABLE")]
    header: Vec<String>,
    /// Grants, rules and budgets in TOML, read again when they change. Without them, every call is recorded and nothing is blocked
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// The server's name in receipts. Two sidecars must give the same one
    #[arg(long, value_parser = label)]
    name: Option<String>,
    /// Run as one of two sidecars
    #[arg(long, value_parser = ["caller", "tool"], requires = "trust", help_heading = "Two sidecars")]
    side: Option<String>,
    /// The other parties' keys, from their `nexus key export`
    #[arg(long, value_name = "KEYS", help_heading = "Two sidecars")]
    trust: Option<PathBuf>,
    /// The DID of the tool's side, if the trust file has several
    #[arg(long, value_name = "DID", requires = "side", help_heading = "Two sidecars")]
    target: Option<String>,
    #[command(flatten, next_help_heading = "The agent")]
    agent: Agent,
    #[command(flatten, next_help_heading = "HTTP")]
    http: Http,
}

#[derive(clap::Args)]
struct Agent {
    /// The agent's name, in receipts and in the policy
    #[arg(long, value_name = "NAME", value_parser = label)]
    agent: Option<String>,
    /// The agent's own key, from `nexus key new`, to countersign with
    #[arg(long, value_name = "FILE")]
    agent_key: Option<PathBuf>,
    /// A credential that grants the agent a budget
    #[arg(long, value_name = "FILE")]
    credential: Option<PathBuf>,
    /// A reference to an attestation of the agent, to sign into each intent
    #[arg(long, value_name = "REF", value_parser = label)]
    attestation: Option<String>,
    /// The highest price of one call that the agent agrees to
    #[arg(long, value_name = "AMOUNT")]
    max_cost: Option<Amount>,
}

#[derive(clap::Args)]
struct Http {
    /// Serve Streamable HTTP at /mcp on this address, or on this port of loopback
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    listen: Option<SocketAddr>,
    /// Let every local process call without a token
    #[arg(long, requires = "listen")]
    no_token: bool,
    /// A web origin, or a reverse proxy's public address, such as https://tools.example; may be repeated
    #[arg(long, requires = "listen", value_name = "ORIGIN")]
    allow_origin: Vec<String>,
    /// How long a session with no open stream keeps its server process
    #[arg(long, default_value_t = 1800, value_name = "SECONDS")]
    session_timeout: u32,
}

pub fn label(text: &str) -> Result<String> {
    ensure!((1..=512).contains(&text.len()), "expected 1 to 512 bytes");
    Ok(text.to_owned())
}

pub fn address(text: &str) -> Result<SocketAddr> {
    let port =
        text.strip_prefix("localhost:").unwrap_or(text).parse().map(|port| SocketAddr::from(([127, 0, 0, 1], port)));
    port.or_else(|_| text.parse()).context("expected a port, or an address such as 127.0.0.1:9600")
}

/// Returns the server's exit code.
pub fn run(args: Args) -> Result<u8> {
    // Such a call would be recorded, and never refused.
    let mut before_any_proxy = args.command.windows(2).take_while(|words| words[0] != "proxy");
    let is_misplaced = before_any_proxy.any(|words| {
        words[0] == "--policy" && Path::new(&words[1]).is_file() && policy::read(Path::new(&words[1])).is_ok()
    });
    ensure!(args.policy.is_some() || !is_misplaced, "what follows `--` goes to the server: put --policy before it");
    let policy = args.policy.map(|path| PolicyFile::new(path, policy::read)).transpose()?;
    let trust = args.trust.map_or_else(|| Ok(TrustFile::default()), |path| TrustFile::new(path, read_trust))?;
    let side = match args.side.as_deref() {
        None => Side::Both,
        Some("tool") => Side::Tool,
        Some(_) => Side::Caller(target(args.target, &trust)?),
    };
    ensure!(
        policy.is_none() || !matches!(side, Side::Caller(_)),
        "the tool's side applies the policy; the caller's can set --max-cost"
    );
    let Agent { agent, agent_key, credential, attestation, max_cost } = args.agent;
    let has_agent =
        agent.is_some() || agent_key.is_some() || credential.is_some() || attestation.is_some() || max_cost.is_some();
    ensure!(!has_agent || side != Side::Tool, "the options for the agent belong on the caller's side");
    ensure!(
        side != Side::Both || policy.is_some() || max_cost.is_none() && credential.is_none(),
        "without --policy nothing has a price, so --max-cost and --credential would cap nothing"
    );
    let unknown_agent =
        policy.as_ref().zip(agent.as_ref()).and_then(|(policy, agent)| policy.current().warning_for_agent(agent));
    if let Some(warning) = unknown_agent.filter(|_| credential.is_none()) {
        terminal::warning(&warning);
    }
    let key = agent_key
        .map(|path| nexus_store::read_secret(&path))
        .transpose()?
        .map(|seed| Signer::first(SecretKey::from_seed(seed.0)));
    let credential = credential.map(|path| input::text(&path)).transpose()?.map(|token| token.trim().to_owned());
    let Http { listen, no_token, allow_origin, session_timeout } = args.http;
    let session_timeout = Duration::from_secs(session_timeout.into());
    let settings = Settings {
        server: match args.url {
            Some(url) => Server::Url(url, args.header.iter().map(|pair| header(pair)).collect::<Result<_>>()?),
            None => Server::Command(args.command),
        },
        listen: listen.map(|address| Listen { address, is_open: no_token, origins: allow_origin, session_timeout }),
        caller: Caller { name: agent, key, credential, attestation, max_cost },
        name: args.name,
        side,
        policy,
        trust,
    };
    let mut store = home::open()?;
    anchor::in_background(store.home())?;
    retention::in_background(&mut store, false)?;
    nexus_proxy::run(store, settings)
}

fn target(given: Option<String>, trust: &TrustFile) -> Result<String> {
    let keys = trust.keys();
    let mut dids: BTreeSet<_> = keys.0.keys().map(|kid| kid.did()).collect();
    // One trust file may serve both sides.
    if dids.len() > 1 {
        dids.remove(home::open()?.read(|log| log.signed_state())?.0.did());
    }
    match (given, Vec::from_iter(dids).as_slice()) {
        (Some(did), known) if known.contains(&&*did) => Ok(did),
        (Some(did), _) => bail!("the trust file has no key of {did}"),
        (None, [only]) => Ok((*only).to_owned()),
        (None, known) => bail!("the trust file has {} other parties: name the tool's side with --target", known.len()),
    }
}

/// A secret comes from the environment, since anyone on the machine can read a command line.
fn header(pair: &str) -> Result<(String, String)> {
    let (name, variable) =
        pair.split_once('=').context("--header takes HEADER=VARIABLE, such as Authorization=MY_TOKEN")?;
    let value = std::env::var(variable).ok().with_context(|| {
        format!("the environment variable for the header `{name}` is not set: give its name, not its value")
    })?;
    Ok((name.to_owned(), value.trim().to_owned()))
}

//! `nexus serve` and `nexus ui`.

use std::io::{IsTerminal, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use nexus_network::Settings;
use nexus_server::{Config, GitHub, Node};
use serde_json::json;
use tokio::net::TcpListener;
use url::Url;

use super::Rules;
use crate::evidence::{anchor, proxy, retention};
use crate::terminal::Output;
use crate::{Outcome, guard, home, model};

#[derive(clap::Args)]
pub struct Args {
    /// An address, or a port of loopback
    #[arg(long, env = "NEXUS_LISTEN", default_value = "127.0.0.1:9500", value_parser = proxy::address, value_name = "ADDRESS")]
    listen: SocketAddr,
    /// The address that clients use, such as https://nexus.example; may be repeated
    #[arg(long, env = "NEXUS_PUBLIC_URL", value_name = "URL", value_parser = web_address)]
    public_url: Vec<Url>,
    /// Also show the plans of this repository
    #[arg(long, value_name = "DIR")]
    repo: Option<PathBuf>,
    /// The least that is logged, as JSON lines on standard error. `debug` adds every call
    #[arg(long, env = "NEXUS_LOG", default_value = "info", value_name = "LEVEL")]
    log: tracing::Level,
    /// Print the OpenAPI document, and serve nothing
    #[arg(long)]
    openapi: bool,
    #[command(flatten)]
    model: model::Args,
    /// The client id of a GitHub OAuth app. Its secret comes from NEXUS_GITHUB_SECRET
    #[arg(long, env = "NEXUS_GITHUB_ID", value_name = "ID", help_heading = "GitHub")]
    github_id: Option<String>,
    /// A GitHub Enterprise Server
    #[arg(long, env = "NEXUS_GITHUB_URL", value_name = "URL", value_parser = web_address, help_heading = "GitHub")]
    github_url: Option<Url>,
    #[command(flatten)]
    rules: Rules,
}

#[derive(clap::Args)]
pub struct Ui {
    /// An address, or a port of loopback. By default, a free port
    #[arg(long, default_value = "0", hide_default_value = true, value_parser = proxy::address, value_name = "ADDRESS")]
    listen: SocketAddr,
    /// Only print the link
    #[arg(long)]
    no_browser: bool,
    #[command(flatten)]
    model: model::Args,
}

fn web_address(given: &str) -> Result<Url> {
    let url = Url::parse(given).ok().filter(|url| matches!(url.scheme(), "http" | "https") && url.path() == "/");
    url.context("expected a scheme and a host with no path, such as https://nexus.example")
}

fn github(client_id: String, server: Option<&Url>) -> Result<GitHub> {
    let client_secret = std::env::var("NEXUS_GITHUB_SECRET").context("--github-id needs NEXUS_GITHUB_SECRET")?;
    let server = server.map(|url| url.origin().ascii_serialization());
    let api_url = server.as_ref().map_or("https://api.github.com".to_owned(), |server| format!("{server}/api/v3"));
    Ok(GitHub { client_id, client_secret, url: server.unwrap_or_else(|| "https://github.com".to_owned()), api_url })
}

pub fn run(
    Args { listen, public_url, repo, log, openapi, model, github_id, github_url, rules }: Args,
    out: &mut Output,
) -> Result<Outcome> {
    if openapi {
        return out.document(&Node::openapi().to_string()).map(|()| Outcome::Green);
    }
    tracing_subscriber::fmt().json().flatten_event(true).with_max_level(log).with_writer(std::io::stderr).init();
    let config = Config {
        public_urls: public_url,
        guard: repo.as_deref().map(guard::open).transpose()?,
        github: github_id.map(|id| github(id, github_url.as_ref())).transpose()?,
        ..super::config(rules.settings(), Some(&model))?
    };
    let mut store = home::open()?;
    anchor::in_background(store.home())?;
    retention::in_background(&mut store, config.place.project.is_none())?;
    drop(store);
    if !model.is_none() {
        // So that no request waits for the download.
        std::thread::spawn(move || {
            if let Err(cause) = model.fetch() {
                tracing::error!(cause = format!("{cause:#}"), "cases that need the model will be refunded");
            }
        });
    }
    serve(config, listen, false, out)
}

pub fn ui(Ui { listen, no_browser, model }: Ui, out: &mut Output) -> Result<Outcome> {
    let guard = guard::repo(Path::new(".")).ok().map(|repo| guard::open(repo.root())).transpose()?;
    let config = Config { guard, ..super::config(Settings::default(), Some(&model))? };
    serve(config, listen, !no_browser && std::io::stdout().is_terminal(), out)
}

/// Opens the link through a private file, since anyone on the machine can read a command line.
fn browse(link: &str) -> Result<tempfile::NamedTempFile> {
    let mut page = tempfile::Builder::new().suffix(".html").tempfile()?;
    write!(page, r#"<meta http-equiv="refresh" content="0;url={link}">"#)?;
    open::that_detached(page.path())?;
    Ok(page)
}

/// Waits for SIGINT or SIGTERM, which it catches from the moment that it is made.
fn stop_signal() -> Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
        Ok(async move {
            tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
        })
    }
    #[cfg(not(unix))]
    Ok(async { _ = tokio::signal::ctrl_c().await })
}

fn serve(config: Config, address: SocketAddr, opens_browser: bool, out: &mut Output) -> Result<Outcome> {
    let node = Node::new(config)?;
    let runtime = tokio::runtime::Runtime::new()?;
    let served = runtime.block_on(async {
        let listener = TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
        let url = format!("http://{}", listener.local_addr()?);
        let link = node.sign_in_link(&listener).await?;
        let stop = stop_signal()?;
        let greeting = format!("Nexus is listening on {url}\nSign in with this link, which works once:\n  {link}");
        out.result(&json!({ "url": url, "sign_in": link }), greeting)?;
        out.flush()?;
        let _page = opens_browser.then(|| browse(&link));
        node.serve(listener, stop).await
    });
    runtime.shutdown_timeout(std::time::Duration::from_secs(1));
    served.map(|()| Outcome::Green)
}

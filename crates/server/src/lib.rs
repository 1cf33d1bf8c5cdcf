//! The network and its dashboard over HTTP, WebSocket and A2A.
//!
//! A [`Node`] holds nothing that must last, so any number of them can serve one PostgreSQL database.

#[macro_use]
mod shapes;

mod access;
mod agent2agent;
mod api;
pub mod chat;
pub mod checker;
mod compat;
mod erasure;
mod failure;
pub mod false_reports;
mod federation;
mod jobs;
mod lane;
mod metrics;
mod project;
mod providers;
mod routes;
pub mod service;

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, OnceLock, RwLock};
use std::time::Duration;

pub use access::GitHub;
use anyhow::Result;
pub use erasure::erase;
pub use failure::{Failure, Outcome};
use nexus_guard::Guard;
use nexus_listener::Limits;
use nexus_network::{Caller, Settings};
use nexus_store::Place;
use project::Project;
use reqwest::Url;
use serde_json::Value;
use service::Service;
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, watch};

/// The most HTTP requests, network requests and sockets that one node has in hand. Past that it answers 503.
const HTTP_REQUESTS: usize = 2_048;
const JOBS: usize = 512;
const SOCKETS: usize = 1_024;
/// How long requests in hand may take to finish at shutdown. The rest are reconciled later.
const DRAINING: Duration = Duration::from_secs(30);

/// How a node is set up.
pub struct Config {
    /// Where the default project is kept, or the only one that this node is for.
    pub place: Place,
    /// The network's rules.
    pub settings: Settings,
    /// The addresses that clients use, if they are not this machine's own. The first goes into links.
    pub public_urls: Vec<Url>,
    /// Loads the entailment model. With none, the rules alone verify.
    pub model: Option<Arc<dyn nexus_verify::Models>>,
    /// The repository whose plans the dashboard shows.
    pub guard: Option<Guard>,
    /// Sign-in through GitHub.
    pub github: Option<GitHub>,
}

struct App {
    place: Place,
    settings: Arc<Settings>,
    public_urls: Vec<Url>,
    address: OnceLock<SocketAddr>,
    default: Arc<Project>,
    /// The other projects, by how their tokens start.
    projects: RwLock<BTreeMap<String, Arc<Project>>>,
    /// The projects that could not be opened, so that each is reported once.
    unopened: Mutex<BTreeSet<String>>,
    known_callers: access::KnownCallers,
    api: api::Api,
    lane: lane::Lane,
    outbound: providers::Outbound,
    metrics: metrics::Metrics,
    guard: Option<Arc<Mutex<Guard>>>,
    github: Option<GitHub>,
    requests: Semaphore,
    jobs: Arc<Semaphore>,
    sockets: Arc<Semaphore>,
    is_stopping: watch::Sender<bool>,
}

impl App {
    /// Where clients reach this node, with no slash at the end.
    fn base_url(&self) -> String {
        let own = || {
            self.address.get().map(|address| {
                if address.ip().is_unspecified() {
                    format!("http://127.0.0.1:{}", address.port())
                } else {
                    format!("http://{address}")
                }
            })
        };
        self.public_urls.first().map(|url| url.origin().ascii_serialization()).or_else(own).unwrap_or_default()
    }

    async fn stopping(&self) {
        _ = self.is_stopping.subscribe().wait_for(|is_stopping| *is_stopping).await;
    }
}

/// One running Nexus.
pub struct Node(Arc<App>);

impl Node {
    /// Opens the database. Nothing is served yet.
    pub fn new(Config { place, settings, public_urls, model, guard, github }: Config) -> Result<Self> {
        let settings = Arc::new(settings);
        Ok(Self(Arc::new(App {
            default: Project::open(&place, settings.clone())?,
            place,
            settings,
            public_urls,
            address: OnceLock::new(),
            projects: RwLock::default(),
            unopened: Mutex::default(),
            known_callers: access::KnownCallers::default(),
            api: routes::all(),
            lane: lane::Lane::new(model),
            outbound: providers::Outbound::default(),
            metrics: metrics::Metrics::default(),
            guard: guard.map(|guard| Arc::new(guard.into())),
            github,
            requests: Semaphore::new(HTTP_REQUESTS),
            jobs: Arc::new(Semaphore::new(JOBS)),
            sockets: Arc::new(Semaphore::new(SOCKETS)),
            is_stopping: watch::Sender::new(false),
        })))
    }

    /// The OpenAPI document.
    pub fn openapi() -> Value {
        routes::all().document()
    }

    /// The default project, as its operator sees it without HTTP.
    pub fn operator(&self) -> Service {
        Service { app: self.0.clone(), project: self.0.default.clone(), caller: Caller::operator(), unconfirmed: None }
    }

    /// Pays, expires and reconciles what is due, as a node that serves does all the time.
    pub async fn upkeep(&self) -> Result<()> {
        jobs::upkeep(&self.0, &self.0.default, false).await.map(drop).map_err(Into::into)
    }

    /// A link that signs the operator in, once.
    pub async fn sign_in_link(&self, listener: &TcpListener) -> Result<String> {
        _ = self.0.address.set(listener.local_addr()?);
        Ok(format!("{}/#/sign-in/{}", self.0.base_url(), access::one_time_code(&self.0.default).await?))
    }

    /// Serves until `stop`, and then lets what is in hand finish.
    pub async fn serve(&self, listener: TcpListener, stop: impl Future<Output = ()>) -> Result<()> {
        let app = self.0.clone();
        _ = app.address.set(listener.local_addr()?);
        let drained = async {
            nexus_listener::serve(listener, routes::router(&app), Limits::of_this_process(), app.stopping()).await;
            anyhow::Ok(app.jobs.acquire_many(JOBS as u32).await.map(drop)?)
        };
        let limit = async {
            tokio::select! {
                () = stop => {}
                () = jobs::keep_up(&app) => {}
                () = federation::keep_in_touch(&app) => {}
                () = routes::keep_history(&app) => {}
            }
            tracing::info!("stopping");
            app.is_stopping.send_replace(true);
            tokio::time::sleep(DRAINING).await;
        };
        tokio::select! { drained = drained => drained, () = limit => Ok(()) }
    }
}

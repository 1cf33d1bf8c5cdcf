//! The projects that a node serves. A credential leads to exactly one, and no operation sees another.

use std::sync::{Arc, Mutex, PoisonError};

use nexus_network::{Caller, Command, Result, Settings, execute};
use nexus_store::{Log, Owner, Place, Store, Tx, Writer, token_prefix};

use crate::App;

pub struct Project {
    pub name: String,
    pub did: String,
    pub place: Place,
    pub writer: Writer,
    /// This node, as the owner of the jobs that it has in hand.
    pub owner: Owner,
    pub in_hand: crate::jobs::InHand,
    /// The latest readings of the guard's indexes.
    pub history: Mutex<Vec<crate::routes::Reading>>,
    /// The tool calls that have ended in the log since this node started.
    pub tool_calls: Mutex<nexus_report::Counts>,
    /// The log as rows. It is first read when somebody asks for it.
    pub timeline: Arc<tokio::sync::Mutex<nexus_report::Timeline>>,
    /// Each open socket of an agent holds a copy.
    pub agent_sockets: Arc<()>,
    pub settings: Arc<Settings>,
}

fn split<T>(result: Result<T>) -> nexus_store::Result<Result<T>> {
    match result {
        Err(nexus_network::Error::Store(cause)) => Err(cause),
        result => Ok(result),
    }
}

impl Project {
    pub fn open(place: &Place, settings: Arc<Settings>) -> nexus_store::Result<Arc<Self>> {
        let mut store = Store::connect(place)?;
        let tool_calls = Mutex::new(nexus_report::Counts::from_index(store.read(|log| log.size())?));
        let (owner, writer) = (Owner::new(&store)?, Writer::spawn(store)?);
        let (name, did) =
            (place.project.clone().unwrap_or_else(|| "default".to_owned()), writer.signer().kid.did().to_owned());
        Ok(Arc::new(Self {
            name,
            did,
            place: place.clone(),
            writer,
            owner,
            in_hand: Default::default(),
            history: Mutex::default(),
            tool_calls,
            timeline: Arc::default(),
            agent_sockets: Arc::default(),
            settings,
        }))
    }

    pub async fn read<T: Send + 'static>(&self, work: impl FnOnce(&Log) -> Result<T> + Send + 'static) -> Result<T> {
        self.writer.read(|log| split(work(log))).await?
    }

    /// Returns once the work is durable. It may only refuse before it has changed anything.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.writer.write(|tx| split(work(tx))).await?
    }

    /// Returns once the command's events are durable.
    pub async fn run<C>(&self, caller: Caller, command: C) -> Result<C::Outcome>
    where
        C: Command<Outcome: Send + 'static> + Send + 'static,
    {
        let settings = self.settings.clone();
        self.write(move |tx| execute(tx, &settings, &caller, command)).await
    }
}

impl App {
    /// The default project first.
    pub fn all_projects(&self) -> Vec<Arc<Project>> {
        [self.default.clone()]
            .into_iter()
            .chain(self.projects.read().unwrap_or_else(PoisonError::into_inner).values().cloned())
            .collect()
    }

    pub fn project_of_token(&self, token: &str) -> Option<Arc<Project>> {
        self.projects
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .find(|(prefix, _)| token.starts_with(*prefix))
            .map(|(_, project)| project.clone())
    }

    /// Opens the projects that have been made since the last time.
    pub async fn open_projects(&self) -> Result<()> {
        for name in self.default.writer.quick_read(|log| log.projects()).await? {
            let prefix = token_prefix(&name);
            if self.project_of_token(&prefix).is_none() {
                let place = self.place.of_project(Some(name.clone()));
                let settings = self.settings.clone();
                let opened = tokio::task::spawn_blocking(move || Project::open(&place, settings)).await;
                match opened.map_err(|cause| nexus_store::Error::Database(cause.to_string()))? {
                    Ok(project) => {
                        self.projects.write().unwrap_or_else(PoisonError::into_inner).entry(prefix).or_insert(project);
                    }
                    // One damaged project does not keep the others from being served.
                    Err(cause) => {
                        if self.unopened.lock().unwrap_or_else(PoisonError::into_inner).insert(name.clone()) {
                            tracing::error!(project = name, %cause, "a project cannot be opened");
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

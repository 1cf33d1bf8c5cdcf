//! Plans: those of a repository on this machine, and those that linked clones share.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use nexus_guard::team::{Ruled, Shared, Team};
use nexus_guard::{Guard, PlanStatus, Status, demo};
use nexus_network::{Id, Refusal, Result, Role, Time, not_found, require};
use nexus_store::{By, Keys, Log, Record};
use serde::{Deserialize, Serialize};

use super::plan_rulings::PlanEnding;
use crate::App;
use crate::api::{Api, Call, Nothing, STAFF};
use crate::failure::{Failure, Outcome};
use crate::project::Project;

const CLONES: usize = 500;
const SHARED_BYTES: usize = 512 << 10;
/// What a clone has shared counts for this long after its last word, in milliseconds.
const KEPT: i64 = 24 * 3_600_000;
const PLANS_KEPT: i64 = 4 * 3_600_000;
const READINGS: usize = 360;
const INTERVAL: Duration = Duration::from_secs(10);

/// What one clone last shared.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Linked {
    id: Id,
    /// The clone's own id, under its token's, so that nobody can speak for another's clone.
    name: String,
    pub shared: Shared,
    /// The rulings that it has yet to take in.
    pub rulings: Vec<Ruled>,
    /// The latest rulings, each with its plan's id, whether or not it has taken them in.
    #[serde(default)]
    pub endings: Vec<(String, PlanEnding)>,
    seen: Time,
}

impl Record for Linked {
    const TABLE: &str = "shared";

    fn number(&self) -> i64 {
        self.id.0
    }

    fn keys(&self) -> Keys<'_> {
        Keys { name: Some(&self.name), due: Some(self.seen.plus(KEPT).0), ..Keys::default() }
    }
}

outputs! {
    Reading {
        at: Time,
        agi: f64,
        adi: f64,
    }
    Plans {
        status: Status,
        history: Vec<Reading>,
        /// When the plans were read.
        at: Time,
    }
}

/// The repository on this machine belongs to the default project.
pub(crate) fn local(app: &App, project: &Arc<Project>) -> Option<Arc<Mutex<Guard>>> {
    app.guard.clone().filter(|_| Arc::ptr_eq(project, &app.default))
}

pub(super) async fn with_guard<T: Send + 'static>(
    guard: Arc<Mutex<Guard>>,
    work: impl FnOnce(&mut Guard) -> anyhow::Result<T> + Send + 'static,
) -> Outcome<T> {
    let done =
        tokio::task::spawn_blocking(move || work(&mut guard.lock().unwrap_or_else(PoisonError::into_inner))).await;
    done.map_err(Failure::unavailable)?
        .map_err(|cause| Failure::new(axum::http::StatusCode::CONFLICT, format!("{cause:#}")))
}

pub(super) fn clones(log: &Log) -> Result<Vec<Arc<Linked>>> {
    Ok(log.page(By::Nothing, None, CLONES, |linked: &Linked| linked.seen.plus(KEPT) > Time::now())?.0)
}

pub(super) fn in_flight(linked: &Linked) -> impl Iterator<Item = &PlanStatus> {
    linked.shared.plans.iter().filter(|_| linked.seen.plus(PLANS_KEPT) > Time::now())
}

async fn plans(app: &App, project: &Arc<Project>) -> Outcome<Plans> {
    let at = Time::now();
    let mut plans: Vec<_> = project.read(clones).await?.iter().flat_map(|linked| in_flight(linked).cloned()).collect();
    if let Some(guard) = local(app, project) {
        let own = with_guard(guard, Guard::status).await?.plans;
        plans.retain(|shared| own.iter().all(|own| own.plan != shared.plan));
        plans.extend(own);
    }
    let (status, mut history) = (Status::of(plans), project.history.lock().unwrap_or_else(PoisonError::into_inner));
    let reading = Reading { at: Time::now(), agi: status.agi, adi: status.adi };
    if history.last().is_none_or(|last| {
        (last.agi, last.adi) != (reading.agi, reading.adi) || last.at.plus(INTERVAL.as_millis() as i64) <= reading.at
    }) {
        history.push(reading);
    }
    let surplus = history.len().saturating_sub(READINGS);
    history.drain(..surplus);
    Ok(Plans { status, history: history.clone(), at })
}

pub(crate) async fn keep_history(app: &App) {
    loop {
        for project in app.all_projects() {
            _ = plans(app, &project).await;
        }
        tokio::time::sleep(INTERVAL).await;
    }
}

pub fn add(api: &mut Api) {
    api.add(
        ("GET /api/guard/plans", STAFF, "Get every plan in flight, and the indexes over time"),
        |call: Call, Nothing {}| async move { plans(&call.app, &call.project).await },
    );
    api.write(
        (
            "PUT /api/guard/clones/{id}",
            &[Role::Operator, Role::Editor],
            "Share a clone's plans, and get its teammates'",
        ),
        |tx, call, shared: Shared| {
            require(
                call.id.len() <= 64 && serde_json::to_vec(&shared).is_ok_and(|json| json.len() <= SHARED_BYTES),
                Refusal::Invalid,
                "a clone shares at most 512 KiB",
            )?;
            let (name, mut others) = (format!("{}/{}", call.caller.token, call.id), clones(tx)?);
            others.retain(|other| other.name != name);
            require(others.len() < CLONES - 1, Refusal::TooMany, format!("a project has at most {CLONES} clones"))?;
            let known = tx.named::<Linked>(&name)?;
            tx.due::<Linked>(Time::of(tx).0, 10)?
                .iter()
                .filter(|old| old.name != name)
                .try_for_each(|old| tx.delete::<Linked>(old.id.0))?;
            let id = known.as_ref().map_or_else(|| tx.next_number().map(Id), |known| Ok(known.id))?;
            let endings = known.as_ref().map(|known| known.endings.clone()).unwrap_or_default();
            tx.put(Linked { id, name, shared, rulings: Vec::new(), endings, seen: Time::of(tx) })?;
            let teammates = others
                .iter()
                .map(|other| Shared {
                    plans: in_flight(other).cloned().collect(),
                    changes: other.shared.changes.clone(),
                })
                .collect();
            Ok(Team { teammates, rulings: known.map(|known| known.rulings.clone()).unwrap_or_default() })
        },
    );
    api.add(
        ("GET /api/guard/demos/{id}", STAFF, "Play hotfix, rename, route or race in a scratch repository"),
        |call: Call, Nothing {}| async move {
            let played =
                tokio::task::spawn_blocking(move || demo::play(&call.id)).await.map_err(Failure::unavailable)?;
            Ok(played.map_err(|cause| Failure::unavailable(format!("{cause:#}")))?.ok_or_else(|| not_found("demo"))?)
        },
    );
}

//! Carries a request between its commands: calls its providers, and verifies what they say.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use axum::http::StatusCode;
use futures_util::future::join_all;
use nexus_network::requests::{Advance, Ask, Finished, Job, Judgement, Open, Progress, SpotCheck};
use nexus_network::upkeep::{self, Worker};
use nexus_network::{Caller, Error, Id, Result, Time, execute, existing, secret_of};
use nexus_store::Tx;
use nexus_verify::Case;
use tokio::sync::OwnedSemaphorePermit;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep};

use crate::App;
use crate::access::unauthorised;
use crate::failure::{Failure, Outcome};
use crate::project::Project;
use crate::providers::{self, Callee};
use crate::service::Service;

const TICK: Duration = Duration::from_millis(250);
const LONGEST_POLL: Duration = Duration::from_millis(50);
/// How often a job that waits for its providers looks whether it has been cancelled.
const CALL_WATCH: Duration = Duration::from_secs(2);
/// The least time that the verifier gets.
const LAST_CHANCE: Duration = Duration::from_secs(1);
/// A step is tried this often while the database is away, a tick apart.
const RETRIES: usize = 120;
/// How many transactions of upkeep one project gets at a time.
const TURN: usize = 200;

/// The jobs that this node is working on. Each counts while its [`Step`] lives.
#[derive(Clone, Default)]
pub struct InHand(Arc<Mutex<HashMap<Id, Weak<()>>>>);

/// Where a job stands after a command, with all that this node needs to go on.
struct Step {
    progress: Progress,
    callees: Vec<Callee>,
    _in_hand: Arc<()>,
}

impl InHand {
    /// This runs inside the transaction, so that the job is never seen without a node that has it in hand.
    fn take(&self, tx: &mut Tx, progress: Progress) -> Result<Step> {
        let (in_hand, mut callees) = (Arc::new(()), Vec::new());
        if let Progress::Calling(job, _, candidates) = &progress {
            for candidate in candidates {
                callees.push(Callee { secret: secret_of(tx, &candidate.agent)?, candidate: candidate.clone() });
            }
            let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            if all.len() == all.capacity() {
                all.retain(|_, in_hand| in_hand.strong_count() > 0);
            }
            all.insert(job.id, Arc::downgrade(&in_hand));
        }
        Ok(Step { progress, callees, _in_hand: in_hand })
    }

    fn has(&self, job: Id) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(&job).is_some_and(|own| own.strong_count() > 0)
    }
}

/// A request goes on whether or not anyone waits for it, so each runs as a task of its own.
fn spawn<T>(
    service: Service,
    ask: Ask,
    then: impl FnOnce(Service, Step, OwnedSemaphorePermit) -> T + Send + 'static,
) -> Outcome<JoinHandle<Outcome<T::Output>>>
where
    T: Future<Output: Send + 'static> + Send + 'static,
{
    let Service { app, project, caller, .. } = &service;
    ask.request.check()?;
    let consumer = caller.wallets().first().copied().unwrap_or_default();
    if ask.request.is_verified() && app.lane.is_crowded((&project.did, consumer)) {
        return Err(Failure::new(
            StatusCode::TOO_MANY_REQUESTS,
            "too many cases wait for the model; try again shortly",
        ));
    }
    let permit = app.job_permit().ok_or_else(Failure::overloaded)?;
    let open = Open::new(ask, &project.owner.name);
    Ok(tokio::spawn(async move {
        let (caller, unconfirmed) = (service.caller.clone(), service.unconfirmed);
        let (settings, in_hand) = (service.project.settings.clone(), service.project.in_hand.clone());
        let opened = service.project.write(move |tx| {
            if let Some(token) = unconfirmed
                && !tx.has_token(token)?
            {
                return Ok(None);
            }
            let progress = execute(tx, &settings, &caller, open)?;
            in_hand.take(tx, progress).map(Some)
        });
        let Some(step) = opened.await? else {
            service.app.known_callers.forget(unconfirmed);
            return Err(unauthorised());
        };
        Ok(then(service, step, permit).await)
    }))
}

/// Takes in a request, and returns at once.
pub async fn start(service: Service, ask: Ask) -> Outcome<Arc<Job>> {
    let task = spawn(service, ask, |Service { app, project, .. }, step, permit| {
        let job = step.progress.job().clone();
        tokio::spawn(carry(app, project, step, Some(permit)));
        std::future::ready(job)
    })?;
    task.await.map_err(Failure::unavailable)?
}

/// Takes in a request, and waits for its result.
pub async fn complete(service: Service, ask: Ask) -> Outcome<(Arc<Job>, Finished)> {
    let project = service.project.clone();
    let task =
        spawn(service, ask, |Service { app, project, .. }, step, permit| carry(app, project, step, Some(permit)))?;
    match task.await.map_err(Failure::unavailable)??? {
        Progress::Finished(job, finished) => Ok((job, Arc::unwrap_or_clone(finished))),
        unfinished => wait_for(&project, unfinished.job()).await,
    }
}

/// The result of a job that is in hand elsewhere. The reconciler sees to it that there will be one.
pub async fn wait_for(project: &Project, job: &Job) -> Outcome<(Arc<Job>, Finished)> {
    let (id, start) = (job.id, Instant::now());
    loop {
        let look = move |log: &nexus_store::Log| {
            let job = existing::<Job>(log, id)?;
            Ok(job.finished(log)?.map(|finished| (job, finished)))
        };
        match project.read(look).await? {
            Some(finished) => return Ok(finished),
            // Each pause is a small share of the wait so far, so a quick answer is not held up and a slow one costs little.
            None => sleep((start.elapsed() / 8).min(LONGEST_POLL)).await,
        }
    }
}

impl App {
    fn job_permit(&self) -> Option<OwnedSemaphorePermit> {
        if *self.is_stopping.borrow() { None } else { self.jobs.clone().try_acquire_owned().ok() }
    }
}

/// Takes a job to its end, and may then start a spot check of its answer.
async fn carry(
    app: Arc<App>,
    project: Arc<Project>,
    step: Step,
    _permit: Option<OwnedSemaphorePermit>,
) -> Result<Progress> {
    // A request that is sent again has had its lot.
    let is_new = matches!(step.progress, Progress::Calling(..));
    let progress = drive(&app, &project, step).await?;
    if is_new
        && let Some(check) = SpotCheck::draw(&app.settings, progress.job(), &project.owner.name, rand::random())
        && !app.lane.is_crowded((&project.did, Id::TREASURY))
        && let Some(permit) = app.job_permit()
    {
        tokio::spawn(async move {
            if let Err(cause) = spot_check(&app, &project, check).await {
                tracing::warn!(project = project.name, %cause, "a spot check failed");
            }
            drop(permit);
        });
    }
    Ok(progress)
}

async fn spot_check(app: &App, project: &Project, check: SpotCheck) -> Result<()> {
    let (settings, in_hand) = (project.settings.clone(), project.in_hand.clone());
    let opened = project.write(move |tx| match execute(tx, &settings, &Caller::server(), check)? {
        Some(progress) => in_hand.take(tx, progress).map(Some),
        None => Ok(None),
    });
    if let Some(step) = opened.await? {
        drive(app, project, step).await?;
    }
    Ok(())
}

async fn drive(app: &App, project: &Project, mut step: Step) -> Result<Progress> {
    let mut replies = Arc::new(Vec::new());
    while let Progress::Calling(job, ask, _) = &step.progress {
        let calls =
            join_all(step.callees.iter().map(|callee| providers::call(app, project, job, &ask.request, callee)));
        tokio::select! {
            biased;
            answered = calls => Arc::make_mut(&mut replies).extend(answered),
            () = overtaken(project, job, CALL_WATCH) => return Ok(Progress::Running(job.clone())),
        }
        let judgement = match ask.case(&replies) {
            Some(case) => Some(Box::pin(judge(app, project, job, case)).await),
            None => None,
        };
        let command = Advance { job: job.id, round: job.round, ask: ask.clone(), replies: replies.clone(), judgement };
        step = advance(project, command).await?;
    }
    Ok(step.progress)
}

async fn advance(project: &Project, command: Advance) -> Result<Step> {
    let mut retries = 0;
    loop {
        let (command, settings, in_hand) = (command.clone(), project.settings.clone(), project.in_hand.clone());
        let advanced = project.write(move |tx| {
            let progress = execute(tx, &settings, &Caller::server(), command)?;
            in_hand.take(tx, progress)
        });
        match advanced.await {
            Err(Error::Store(nexus_store::Error::Database(_))) if retries < RETRIES => sleep(TICK).await,
            advanced => return advanced,
        }
        retries += 1;
    }
}

/// Returns once another step, such as a cancellation on any node, has taken the job past this round.
async fn overtaken(project: &Project, job: &Job, interval: Duration) {
    let id = job.id;
    loop {
        sleep(interval).await;
        let current = Box::pin(project.read(move |log| existing::<Job>(log, id))).await;
        if current.is_ok_and(|current| current.round != job.round || current.state.is_terminal()) {
            return;
        }
    }
}

/// The verifier stops at the job's deadline, and when the job is cancelled.
async fn judge(app: &App, project: &Project, job: &Job, case: Case) -> Result<Arc<Judgement>, String> {
    // The answers that came in time still get a verdict when one provider has used up the deadline.
    let time_left = Duration::from_millis((job.deadline.0 - Time::now().0).max(0).unsigned_abs()).max(LAST_CHANCE);
    tokio::select! {
        biased;
        judged = app.lane.judge(case, &project.did, job) => judged.map(Arc::new).map_err(|cause| format!("{cause:#}")),
        () = sleep(time_left) => Err("the deadline passed".to_owned()),
        () = overtaken(project, job, TICK) => Err("the request has ended".to_owned()),
    }
}

impl Project {
    fn as_worker<T>(&self, will_stay: bool, work: impl FnOnce(Worker) -> T) -> T {
        work(Worker { name: &self.owner.name, has_in_hand: &|job| self.in_hand.has(job), will_stay })
    }
}

/// Pays and expires what is due, and takes over dead processes' jobs. Returns whether there is more.
pub async fn upkeep(app: &Arc<App>, project: &Arc<Project>, will_stay: bool) -> Result<bool> {
    let own = project.clone();
    let look = move |log: &nexus_store::Log| {
        let is_stranded = own.as_worker(will_stay, |worker| upkeep::is_anything_stranded(log, worker, Time::now()))?;
        Ok((is_stranded, upkeep::is_anything_due(log, Time::now())?))
    };
    let (is_anything_stranded, is_anything_due) = project.read(look).await?;
    if is_anything_stranded {
        let own = project.clone();
        let adopt = move |tx: &mut Tx| {
            let adopted = own.as_worker(will_stay, |worker| upkeep::reconcile(tx, &own.settings, worker))?;
            adopted.into_iter().map(|progress| own.in_hand.take(tx, progress)).collect::<Result<Vec<_>>>()
        };
        for step in project.write(adopt).await? {
            tokio::spawn(carry(app.clone(), project.clone(), step, app.job_permit()));
        }
    }
    if !is_anything_due {
        return Ok(false);
    }
    // A bounded turn, so that other projects get theirs.
    for _ in 0..TURN {
        let settings = project.settings.clone();
        if !project.write(move |tx| upkeep::settle_due(tx, &settings)).await? {
            return Ok(false);
        }
    }
    Ok(true)
}

pub async fn keep_up(app: &Arc<App>) {
    loop {
        let mut is_busy = false;
        _ = app.open_projects().await;
        for project in app.all_projects() {
            let renewing = project.clone();
            _ = tokio::task::spawn_blocking(move || renewing.owner.renew()).await;
            match upkeep(app, &project, true).await {
                Ok(has_more) => is_busy |= has_more,
                Err(cause) => tracing::warn!(project = project.name, %cause, "upkeep will be tried again"),
            }
        }
        if !is_busy {
            sleep(TICK).await;
        }
    }
}

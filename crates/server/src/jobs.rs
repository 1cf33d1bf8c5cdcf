//! Carries a request between the steps of the books: calls its providers, and verifies what they say.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use axum::http::StatusCode;
use futures_util::future::join_all;
use nexus_network::requests::{Ask, Finished, Job, Judgement, Progress, Reply};
use nexus_network::{Books, Caller, Id, Result, Time, not_found};
use nexus_verify::{Answer, Case};
use tokio::sync::{OwnedSemaphorePermit, oneshot};
use tokio::task::JoinHandle;
use tokio::time::sleep;

use crate::failure::{Failure, Outcome};
use crate::project::Project;
use crate::{App, providers};

const TICK: Duration = Duration::from_millis(250);
/// The least time that the verifier gets.
const LAST_CHANCE: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(50);
/// A step is tried this often while the database is away, a tick apart.
const RETRIES: usize = 120;
/// How many transactions of upkeep one project gets at a time.
const TURN: usize = 200;

/// The jobs that this node is working on. Each counts while its [`Hold`] lives.
#[derive(Clone, Default)]
pub struct InHand(Arc<Mutex<HashMap<Id, Weak<()>>>>);

type Hold = Arc<()>;

impl InHand {
    /// Call this before the step is committed, so that the job is never seen without its hold.
    fn take(&self, progress: Progress) -> (Progress, Hold) {
        let hold = Hold::default();
        if let Progress::Calling(job, ..) = &progress {
            let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            if all.len() == all.capacity() {
                all.retain(|_, hold| hold.strong_count() > 0);
            }
            all.insert(job.id, Arc::downgrade(&hold));
        }
        (progress, hold)
    }

    fn has(&self, job: Id) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(&job).is_some_and(|hold| hold.strong_count() > 0)
    }
}

/// A request that has been taken in.
pub struct Submitted {
    pub job: Arc<Job>,
    project: Arc<Project>,
    work: JoinHandle<Result<Progress>>,
}

/// Takes in a request. It goes on whether or not anyone waits for it.
pub async fn submit(app: &Arc<App>, project: &Arc<Project>, caller: Caller, ask: Ask) -> Outcome<Submitted> {
    ask.request.check()?;
    if ask.request.is_verified() && app.lane.is_crowded((&project.did, caller.party.unwrap_or(Id::OPERATOR))) {
        return Err(Failure::new(
            StatusCode::TOO_MANY_REQUESTS,
            "too many cases wait for the model; try again shortly",
        ));
    }
    let permit = app
        .jobs
        .clone()
        .try_acquire_owned()
        .ok()
        .filter(|_| !*app.is_stopping.borrow())
        .ok_or_else(Failure::overloaded)?;
    let (app, owned, (opened, job)) = (app.clone(), project.clone(), oneshot::channel());
    let work = tokio::spawn(async move {
        let (node, in_hand) = (owned.owner.name.clone(), owned.in_hand.clone());
        let (progress, hold) = owned.write(move |books| Ok(in_hand.take(books.open(&caller, ask, &node)?))).await?;
        let (Progress::Calling(job, ..) | Progress::Running(job) | Progress::Finished(job, _)) = &progress;
        _ = opened.send(job.clone());
        drive(app, owned, (progress, hold), Some(permit)).await
    });
    match job.await {
        Ok(job) => Ok(Submitted { job, project: project.clone(), work }),
        Err(_) => Err(work.await.map_err(Failure::unavailable)?.err().map_or_else(Failure::overloaded, Into::into)),
    }
}

impl Submitted {
    pub async fn finished(self) -> Outcome<(Arc<Job>, Finished)> {
        match self.work.await.map_err(Failure::unavailable)?? {
            Progress::Finished(job, finished) => Ok((job, *finished)),
            _ => wait_for(&self.project, &self.job).await,
        }
    }
}

/// The result of a job that is in hand elsewhere. The reconciler sees to it that there will be one.
pub async fn wait_for(project: &Project, job: &Job) -> Outcome<(Arc<Job>, Finished)> {
    let id = job.id;
    loop {
        let look = move |log: &nexus_store::Log| {
            let job = log.get::<Job>(id.0)?.ok_or_else(|| not_found("task"))?;
            Ok(job.finished(log)?.map(|finished| (job, finished)))
        };
        match project.read(look).await? {
            Some(finished) => return Ok(finished),
            None => sleep(POLL).await,
        }
    }
}

fn case(ask: &Ask, replies: &[Reply]) -> Option<Case> {
    let given = ask
        .review
        .iter()
        .flat_map(|(_, answers)| answers)
        .chain(replies.iter().filter(|reply| reply.fault.is_none()).map(|reply| &reply.answer));
    let answers: Vec<_> = given.map(|answer| Answer::new(&answer.agent_name, &answer.answer)).collect();
    let request = Some(&ask.request).filter(|request| request.is_verified() && !answers.is_empty())?;
    Some(Case {
        query: request.query.clone(),
        answers,
        sources: request.sources.clone(),
        schema: request.expected_schema.clone(),
    })
}

/// Returns once another step, such as a cancellation on any node, has taken the job past this round.
async fn overtaken(project: &Project, job: &Job) {
    let (id, round) = (job.id, job.round);
    loop {
        sleep(TICK).await;
        let current = project.read(move |log| Ok(log.get::<Job>(id.0)?)).await;
        if current.ok().flatten().is_some_and(|job| job.round != round || job.state.is_terminal()) {
            return;
        }
    }
}

/// The verifier stops at the job's deadline, and when the job is cancelled.
async fn judge(app: &App, project: &Project, job: &Job, case: Case) -> Result<Judgement, String> {
    // The answers that came in time still get a verdict when one provider has used up the deadline.
    let time_left = Duration::from_millis((job.deadline.0 - Time::now().0).max(0).unsigned_abs()).max(LAST_CHANCE);
    tokio::select! {
        biased;
        judged = app.lane.judge(case, job.trusts_sources, (&project.did, job.consumer)) => {
            judged.map_err(|cause| format!("{cause:#}"))
        }
        () = sleep(time_left) => Err("the deadline passed".to_owned()),
        () = overtaken(project, job) => Err("the request has ended".to_owned()),
    }
}

async fn drive(
    app: Arc<App>,
    project: Arc<Project>,
    (mut progress, _hold): (Progress, Hold),
    _permit: Option<OwnedSemaphorePermit>,
) -> Result<Progress> {
    let mut replies = Arc::new(Vec::new());
    while let Progress::Calling(job, ask, calls) = progress {
        let answered =
            join_all(calls.iter().map(|call| providers::call(&app, &project, &job, &ask.request, call))).await;
        Arc::make_mut(&mut replies).extend(answered);
        let judgement = Arc::new(match case(&ask, &replies) {
            Some(case) => Some(judge(&app, &project, &job, case).await),
            None => None,
        });
        let mut tries = 0..RETRIES;
        progress = loop {
            let (step, ask, replies, judgement) =
                ((job.id, job.round), ask.clone(), replies.clone(), judgement.clone());
            match project.write(move |books| books.advance(step, &ask, &replies, (*judgement).as_ref())).await {
                Err(nexus_network::Error::Store(nexus_store::Error::Database(_))) if tries.next().is_some() => {
                    sleep(TICK).await
                }
                advanced => break advanced?,
            }
        };
    }
    Ok(progress)
}

/// Pays and expires what is due, and takes over dead processes' jobs. Returns whether there is more.
pub async fn upkeep(app: &Arc<App>, project: &Arc<Project>, will_stay: bool) -> Result<bool> {
    let own = || (project.owner.name.clone(), project.in_hand.clone());
    let (node, in_hand) = own();
    if !project.read(move |log| Books::needs_upkeep(log, (&node, &|job| in_hand.has(job)), Time::now())).await? {
        return Ok(false);
    }
    let (node, in_hand) = own();
    let adopt = move |books: &mut Books| {
        Ok(Vec::from_iter(
            books.reconcile((&node, &|job| in_hand.has(job)), will_stay)?.into_iter().map(|job| in_hand.take(job)),
        ))
    };
    for held in project.write(adopt).await? {
        tokio::spawn(drive(app.clone(), project.clone(), held, app.jobs.clone().try_acquire_owned().ok()));
    }
    // A bounded turn, so that other projects get theirs.
    for _ in 0..TURN {
        if !project.write(|books| books.settle_due()).await? {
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

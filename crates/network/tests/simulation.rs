//! Seeded runs of retries, races, timeouts, crashes and clock jumps. Credit is conserved, and each hold resolves once.

#![allow(clippy::unwrap_used)]

use std::collections::HashMap;
use std::sync::Arc;

use jiff::Timestamp;
use nexus_network::money::{
    self, Decision, Escrow, EscrowStatus, Review, ReviewStatus, Transfer, TransferKind, Wallet,
};
use nexus_network::registry::{Capability, Enrolment, Protocol, Standing};
use nexus_network::requests::{
    Answer, Ask, Call, Fault, Job, Judgement, Mode, Progress, Reply, Request, ResponseStatus,
};
use nexus_network::trust::{self, Mark};
use nexus_network::{Books, Caller, Credits, Id, Result, Score, Settings};
use nexus_store::{By, Record, Store};
use nexus_verify::Case;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const STEPS: usize = 500;
const PRICES: [i64; 6] = [1_000_000, 1_500_000, 250_000, 0, 3_000_001, 700_000];
const TOP_UP: Credits = Credits(15_000_000);

#[derive(Clone)]
struct Flight {
    job: Arc<Job>,
    ask: Arc<Ask>,
    calls: Vec<Call>,
    replies: Vec<Reply>,
}

struct World {
    dice: StdRng,
    store: Store,
    settings: Settings,
    now: i64,
    /// The process that runs. Those before it have crashed, though their calls may still come back.
    node: usize,
    agents: Vec<Id>,
    flights: Vec<Flight>,
    asked: Vec<Request>,
    /// The first result of each request.
    results: HashMap<String, String>,
    minted: Credits,
}

impl World {
    fn new(seed: u64, folder: &std::path::Path) -> Self {
        let mut world = Self {
            dice: StdRng::seed_from_u64(seed),
            store: Store::open(folder).unwrap(),
            settings: Settings { review_window: 900_000, ..Settings::default() },
            now: 1_800_000_000_000,
            node: 0,
            agents: Vec::new(),
            flights: Vec::new(),
            asked: Vec::new(),
            results: HashMap::new(),
            minted: Credits::ZERO,
        };
        for (at, price) in PRICES.into_iter().enumerate() {
            let capabilities =
                vec![Capability { name: "law".to_owned(), price_per_request: Credits(price), ..Capability::default() }];
            let (name, endpoint) = (format!("agent-{at}"), format!("https://{at}.example"));
            let listing = Enrolment { name, endpoint, capabilities, protocol: Protocol::A2a, ..Enrolment::default() };
            let id = world.step(|books| books.register(&Caller::operator(), listing)).unwrap().0.id;
            world.agents.push(id);
        }
        world
    }

    /// `None` for a refusal. A broken rule of the books fails the test.
    fn step<T>(&mut self, work: impl FnOnce(&mut Books) -> Result<T>) -> Option<T> {
        let now = Timestamp::from_millisecond(self.now).unwrap();
        self.store.write_at(|| now, |tx| Books::keep(tx, &self.settings, work)).unwrap().ok()
    }

    fn all<T: Record>(&mut self) -> Vec<Arc<T>> {
        self.store.read(|log| log.page(By::Nothing, None, 1_000_000, |_| true)).unwrap().0
    }

    fn recent<T: Record>(&mut self) -> Option<Arc<T>> {
        let recent = self.store.read(|log| log.page(By::Nothing, None, 4, |_| true)).unwrap().0;
        recent.choose(&mut self.dice).cloned()
    }

    fn follow(&mut self, progress: Option<Progress>, replies: Vec<Reply>) {
        match progress {
            Some(Progress::Calling(job, ask, calls)) => self.flights.push(Flight { job, ask, calls, replies }),
            Some(Progress::Finished(job, finished)) => {
                let result = serde_json::to_string(&finished).unwrap();
                assert_eq!(*self.results.entry(job.request_id.clone()).or_insert(result.clone()), result);
            }
            _ => {}
        }
    }

    fn open(&mut self, ask: Ask) {
        let node = self.node.to_string();
        let progress = self.step(|books| books.open(&Caller::operator(), ask, &node));
        self.follow(progress, Vec::new());
    }

    fn reply(&mut self, call: &Call) -> Reply {
        let faults = [Some(Fault::Failed), Some(Fault::Unreachable), Some(Fault::Excused)];
        let fault = faults.get(self.dice.random_range(0..20)).copied().flatten();
        let answer = Answer {
            agent_id: call.candidate.agent.id,
            agent_name: call.candidate.agent.name.clone(),
            answer: format!("{} days", if self.dice.random_bool(0.2) { 60 } else { 30 }),
            confidence: Score(self.dice.random_range(0..=1_000_000)),
            status: fault.map_or(ResponseStatus::Completed, |_| ResponseStatus::Failed),
            ..Answer::default()
        };
        let cost = self.dice.random_bool(0.3).then(|| Credits(self.dice.random_range(1..5_000_000)));
        Reply { answer, fault, cost, sources: Vec::new(), meta: Default::default() }
    }

    fn land(&mut self, Flight { job, ask, calls, mut replies }: Flight) {
        calls.iter().for_each(|call| replies.push(self.reply(call)));
        let given = ask
            .review
            .iter()
            .flat_map(|(_, answers)| answers)
            .chain(replies.iter().filter(|reply| reply.fault.is_none()).map(|reply| &reply.answer));
        let answers: Vec<_> = given.map(|own| nexus_verify::Answer::new(&own.agent_name, &own.answer)).collect();
        let case =
            Case { query: ask.request.query.clone(), answers, sources: ask.request.sources.clone(), schema: None };
        let judgement = (job.is_verified && !case.answers.is_empty()).then(|| match self.dice.random_bool(0.03) {
            true => Err("the model failed".to_owned()),
            false => Ok(Judgement { report: nexus_verify::verify(&case, None).unwrap(), case, by_agreement: None }),
        });
        let progress = self.step(|books| books.advance((job.id, job.round), &ask, &replies, judgement.as_ref()));
        self.follow(progress, replies);
    }

    fn upkeep(&mut self) {
        let node = self.node.to_string();
        let in_hand: Vec<_> = self.flights.iter().map(|flight| flight.job.id).collect();
        for progress in self.step(|books| books.reconcile((&node, &|id| in_hand.contains(&id)), true)).unwrap() {
            self.follow(Some(progress), Vec::new());
        }
        while self.step(|books| books.settle_due()).unwrap() {}
    }

    fn act(&mut self) {
        let (operator, agent) = (Caller::operator(), *self.agents.choose(&mut self.dice).unwrap());
        let [escrow, review] =
            [self.recent::<Escrow>().map(|own| own.escrow_id), self.recent::<Review>().map(|own| own.review_id)]
                .map(|id| id.unwrap_or_default().to_string());
        match self.dice.random_range(0..100) {
            0..22 => {
                let request = Request {
                    request_id: Some(self.asked.len().to_string()),
                    from_agent: Some(agent.to_string()),
                    query: "How long is the notice period?".to_owned(),
                    verification: if self.dice.random_bool(0.6) { Mode::CrossCheck } else { Mode::None },
                    budget: self.dice.random_bool(0.3).then_some(Credits(3_000_000)),
                    async_mode: self.dice.random(),
                    ..Request::default()
                };
                self.asked.push(request.clone());
                self.open(Ask { request, ..Ask::default() });
            }
            22..27 if let Some(request) = self.asked.choose(&mut self.dice).cloned() => {
                self.open(Ask { request, ..Ask::default() })
            }
            27..62 if !self.flights.is_empty() => {
                let at = self.dice.random_range(0..self.flights.len());
                // A step whose commit was not heard of is taken again.
                let flight =
                    if self.dice.random_bool(0.15) { self.flights[at].clone() } else { self.flights.swap_remove(at) };
                self.land(flight);
            }
            // A commit is never heard of.
            62 => _ = self.flights.pop(),
            63..68 => _ = self.step(|books| books.dispute(&operator, &escrow, "")),
            68..70 => _ = self.step(|books| books.release(&operator, &escrow)),
            70..74 if let Some(review) = self.recent::<Review>() => {
                let mut ruling = Decision::default();
                for agent in &review.agents {
                    [&mut ruling.pay, &mut ruling.slash, &mut Vec::new()][self.dice.random_range(0..3)]
                        .push(agent.to_string());
                }
                self.step(|books| books.rule(&operator, &review.review_id.to_string(), &ruling));
            }
            74..77 if let Some(ask) = self.step(|books| books.rehearing(&operator, &review, Vec::new(), None)) => {
                self.open(ask)
            }
            77..81 if let Some(held) = self.recent::<Escrow>() => {
                self.step(|books| {
                    books.challenge(
                        &operator,
                        &held.request_id,
                        (&agent.to_string(), &held.provider_id.to_string()),
                        "",
                    )
                });
            }
            81..83 if let Some(job) = self.recent::<Job>() => {
                _ = self.step(|books| books.cancel(&operator, &job.task_id()))
            }
            83..85 => (self.node, self.store) = (self.node + 1, Store::connect(self.store.place()).unwrap()),
            85..90 => {
                self.now +=
                    [-3_600_000, -1_000, 1_000, 45_000, 70_000, 1_000_000, 3_600_000][self.dice.random_range(0..7)]
            }
            90..95 => self.upkeep(),
            _ => {
                let party = if self.dice.random_bool(0.2) { Id::OPERATOR } else { agent };
                self.step(|books| {
                    books
                        .top_up(&operator, party, TOP_UP, "")
                        .and_then(|_| books.reinstate(&operator, &agent.to_string()))
                })
                .unwrap();
                self.minted = self.minted + TOP_UP;
            }
        }
        let wallets = self.store.read(|log| log.all::<Wallet>()).unwrap();
        assert!(wallets.iter().all(|wallet| wallet.agent_id == Id::MINT || wallet.balance >= Credits::ZERO));
        assert_eq!(
            wallets.iter().filter(|wallet| wallet.agent_id != Id::MINT).map(|wallet| wallet.balance).sum::<Credits>(),
            self.minted
        );
    }

    fn check_the_end(&mut self) {
        assert_eq!(self.store.read(money::audit).unwrap(), self.minted);
        assert!(self.all::<Job>().iter().all(|job| job.state.is_terminal()));
        assert!(self.all::<Review>().iter().all(|review| review.status != ReviewStatus::Pending));
        let (escrows, transfers, marks) = (self.all::<Escrow>(), self.all::<Transfer>(), self.all::<Mark>());
        assert!(escrows.iter().all(|escrow| !escrow.status.is_open()));
        assert!(escrows.iter().filter(|escrow| escrow.status == EscrowStatus::Released).count() > 20);
        for job in self.all::<Job>() {
            let moved = |kind| {
                transfers
                    .iter()
                    .filter(|own| own.request_id == job.request_id && own.tx_type == kind)
                    .map(|own| own.amount)
                    .sum::<Credits>()
            };
            let released = escrows.iter().filter(|own| own.task_id == job.id && own.status == EscrowStatus::Released);
            assert_eq!(moved(TransferKind::EscrowRelease), released.map(|own| own.amount).sum());
            assert_eq!(
                moved(TransferKind::EscrowReserve),
                moved(TransferKind::EscrowRelease) + moved(TransferKind::Refund)
            );
        }
        for (agent, price) in self.agents.clone().into_iter().zip(PRICES) {
            assert!(escrows.iter().all(|escrow| escrow.provider_id != agent || escrow.amount.0 <= price));
            let folded =
                marks.iter().filter(|mark| mark.agent_id == agent).fold(trust::START, |trust, mark| trust + mark.delta);
            let now = self.store.read(|log| {
                Ok::<_, nexus_network::Error>((Standing::of(log, agent)?.trust, Wallet::of(log, agent)?.pending))
            });
            assert_eq!(now.unwrap(), (folded, Credits::ZERO));
        }
        self.store.read(|log| log.audit(&[])).unwrap();
    }
}

/// `SEEDS=500` runs more of them.
#[test]
fn credit_is_conserved_and_each_hold_resolves_once() {
    for seed in 0..std::env::var("SEEDS").map_or(8, |seeds| seeds.parse().unwrap()) {
        println!("seed {seed}");
        let folder = tempfile::tempdir().unwrap();
        let mut world = World::new(seed, folder.path());
        (0..STEPS).for_each(|_| world.act());
        // Every process dies, and then time passes.
        for _ in 0..10 {
            (world.node, world.now) = (world.node + 1, world.now + 86_400_000);
            world.upkeep();
        }
        world.check_the_end();
    }
}

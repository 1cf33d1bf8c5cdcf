//! Seeded runs of retries, races, timeouts, crashes and clock jumps. Credit is conserved, and each hold resolves once.

#![allow(clippy::unwrap_used)]

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use jiff::Timestamp;
use nexus_network::money::{
    self, Challenge, Decision, Dispute, Escrow, EscrowStatus, Release, Review, ReviewStatus, Rule, TopUp, Transfer,
    TransferKind, Wallet,
};
use nexus_network::registry::{Candidate, Capability, Enrolment, Protocol, Register, Standing};
use nexus_network::requests::{
    Advance, Answer, Ask, Cancel, Fault, Job, Judgement, Mode, Open, Progress, Rehear, Reply, Request, ResponseStatus,
    SpotCheck,
};
use nexus_network::trust::{self, Mark, Reinstate};
use nexus_network::upkeep::{self, Worker};
use nexus_network::{Caller, Command, Credits, Error, Id, Result, Score, Settings, execute};
use nexus_store::{By, Record, Store, Tx};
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
    calls: Vec<Candidate>,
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
    /// The ids of the top-ups so far.
    top_ups: HashSet<usize>,
}

impl World {
    fn new(seed: u64, folder: &std::path::Path) -> Self {
        let mut world = Self {
            dice: StdRng::seed_from_u64(seed),
            store: Store::open(folder).unwrap(),
            settings: Settings { review_window: 900_000, spot_check_share: 0.5, ..Settings::default() },
            now: 1_800_000_000_000,
            node: 0,
            agents: Vec::new(),
            flights: Vec::new(),
            asked: Vec::new(),
            results: HashMap::new(),
            top_ups: HashSet::new(),
        };
        for (at, price) in PRICES.into_iter().enumerate() {
            let capabilities =
                vec![Capability { name: "law".to_owned(), price_per_request: Credits(price), ..Capability::default() }];
            let (name, endpoint) = (format!("agent-{at}"), format!("https://{at}.example"));
            let listing = Enrolment { name, endpoint, capabilities, protocol: Protocol::A2a, ..Enrolment::default() };
            let id = world.run(Register(listing)).unwrap();
            world.agents.push(id);
        }
        world
    }

    /// `None` for a refusal. A broken rule of the books fails the test.
    fn step<T>(&mut self, work: impl FnOnce(&mut Tx, &Settings) -> Result<T>) -> Option<T> {
        let now = Timestamp::from_millisecond(self.now).unwrap();
        match self.store.write_at(|| now, |tx| work(tx, &self.settings)) {
            Err(Error::Refused(..)) => None,
            result => Some(result.unwrap()),
        }
    }

    fn run<C: Command>(&mut self, command: C) -> Option<C::Outcome> {
        self.step(|tx, settings| execute(tx, settings, &Caller::operator(), command))
    }

    fn minted(&self) -> Credits {
        Credits(TOP_UP.0 * self.top_ups.len() as i64)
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
                if let Some(check) = SpotCheck::draw(&self.settings, &job, &self.node.to_string(), self.dice.random()) {
                    let progress = self.run(check).flatten();
                    self.follow(progress, Vec::new());
                }
            }
            _ => {}
        }
    }

    fn open(&mut self, ask: Ask) {
        let progress = self.run(Open::new(ask, &self.node.to_string()));
        self.follow(progress, Vec::new());
    }

    fn reply(&mut self, call: &Candidate) -> Reply {
        let faults = [Some(Fault::Failed), Some(Fault::Unreachable), Some(Fault::Excused), Some(Fault::Declined)];
        let fault = faults.get(self.dice.random_range(0..20)).copied().flatten();
        let answer = Answer {
            agent_id: call.agent.id,
            agent_name: call.agent.name.clone(),
            answer: format!("So the total is {} days.", if self.dice.random_bool(0.2) { 60 } else { 30 }),
            confidence: Score(self.dice.random_range(0..=1_000_000)),
            status: fault.map_or(ResponseStatus::Completed, |_| ResponseStatus::Failed),
            ..Answer::default()
        };
        let cost = self.dice.random_bool(0.3).then(|| Credits(self.dice.random_range(1..5_000_000)));
        Reply { answer, fault, cost, sources: Vec::new(), meta: Default::default() }
    }

    fn land(&mut self, Flight { job, ask, calls, mut replies }: Flight) {
        calls.iter().for_each(|call| replies.push(self.reply(call)));
        let judgement = ask.case(&replies).map(|case| {
            if self.dice.random_bool(0.03) {
                return Err("the model failed".to_owned());
            }
            let report = nexus_verify::verify(&case, None).unwrap();
            Ok(Arc::new(Judgement { case, report, independent: None, trusts_sources: true }))
        });
        let progress =
            self.run(Advance { job: job.id, round: job.round, ask, replies: replies.clone().into(), judgement });
        self.follow(progress, replies);
    }

    fn upkeep(&mut self) {
        let node = self.node.to_string();
        let in_hand: Vec<_> = self.flights.iter().map(|flight| flight.job.id).collect();
        let worker = Worker { name: &node, has_in_hand: &|id| in_hand.contains(&id), will_stay: true };
        for progress in self.step(|tx, settings| upkeep::reconcile(tx, settings, worker)).unwrap() {
            self.follow(Some(progress), Vec::new());
        }
        while self.step(upkeep::settle_due).unwrap() {}
    }

    fn act(&mut self) {
        let agent = *self.agents.choose(&mut self.dice).unwrap();
        let [escrow, review] =
            [self.recent::<Escrow>().map(|own| own.escrow_id), self.recent::<Review>().map(|own| own.review_id)]
                .map(|id| id.unwrap_or_default().to_string());
        match self.dice.random_range(0..100) {
            0..22 => {
                let request = Request {
                    request_id: Some(self.asked.len().to_string()),
                    from_agent: Some(agent.to_string()),
                    query: "How many days are two notice periods of 15 days?".to_owned(),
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
            63..68 => _ = self.run(Dispute { escrow, reason: String::new() }),
            68..70 => _ = self.run(Release { escrow }),
            70..74 if let Some(review) = self.recent::<Review>() => {
                let mut ruling = Decision::default();
                for agent in &review.agents {
                    [&mut ruling.pay, &mut ruling.slash, &mut Vec::new()][self.dice.random_range(0..3)]
                        .push(agent.to_string());
                }
                self.run(Rule { review: review.review_id.to_string(), decision: ruling });
            }
            74..77
                if let Some(ask) = self.run(Rehear { review, sources: Vec::new(), budget: None, request_id: None }) =>
            {
                self.open(ask)
            }
            77..81 if let Some(held) = self.recent::<Escrow>() => {
                self.run(Challenge {
                    request_id: held.request_id.clone(),
                    challenger: agent.to_string(),
                    target: held.provider_id.to_string(),
                    reason: String::new(),
                });
            }
            81..83 if let Some(job) = self.recent::<Job>() => _ = self.run(Cancel { task: job.task_id() }),
            83..85 => (self.node, self.store) = (self.node + 1, Store::connect(self.store.place()).unwrap()),
            85..90 => {
                self.now +=
                    [-3_600_000, -1_000, 1_000, 45_000, 70_000, 1_000_000, 3_600_000][self.dice.random_range(0..7)]
            }
            90..95 => self.upkeep(),
            _ => {
                // Some are sent twice.
                let number = self.dice.random_range(0..100);
                let owner = self.agents.get(number % 8).unwrap_or(&Id::OPERATOR).to_string();
                let request_id = Some(number.to_string());
                self.run(TopUp { owner, amount: TOP_UP, request_id, reason: String::new() }).unwrap();
                self.run(Reinstate { agent: agent.to_string() }).unwrap();
                self.top_ups.insert(number);
            }
        }
        let wallets = self.store.read(|log| log.all::<Wallet>()).unwrap();
        let balances = wallets.iter().filter(|wallet| wallet.agent_id != Id::MINT).map(|wallet| wallet.balance);
        assert_eq!(balances.sum::<Credits>(), self.minted());
    }

    fn check_the_end(&mut self) {
        assert_eq!(self.store.read(money::audit).unwrap(), self.minted());
        assert!(self.all::<Job>().iter().all(|job| job.state.is_terminal()));
        assert!(self.all::<Review>().iter().all(|review| review.status != ReviewStatus::Pending));
        let (escrows, transfers, marks) = (self.all::<Escrow>(), self.all::<Transfer>(), self.all::<Mark>());
        assert!(escrows.iter().all(|escrow| !escrow.status.is_open()));
        assert!(escrows.iter().filter(|escrow| escrow.status == EscrowStatus::Released).count() > 20);
        // Only a fine or a ruling leaves a wallet in debt, and only the treasury spends what it does not have.
        for transfer in
            transfers.iter().filter(|own| own.balance_after < Credits::ZERO && own.from_agent > Id::TREASURY)
        {
            assert!(matches!(transfer.tx_type, TransferKind::Slash | TransferKind::Clawback), "{transfer:?}");
        }
        for job in self.all::<Job>() {
            let moved = |kind| {
                transfers
                    .iter()
                    .filter(|own| own.request_id == job.request_id && own.tx_type == kind)
                    .map(|own| own.amount)
                    .sum::<Credits>()
            };
            let released = escrows.iter().filter(|own| own.task_id == job.id && own.status == EscrowStatus::Released);
            let paid = moved(TransferKind::EscrowRelease) - moved(TransferKind::Clawback);
            assert_eq!(paid, released.map(|own| own.amount).sum());
            assert_eq!(moved(TransferKind::EscrowReserve), paid + moved(TransferKind::Refund));
        }
        for (agent, price) in self.agents.clone().into_iter().zip(PRICES) {
            assert!(escrows.iter().all(|escrow| escrow.provider_id != agent || escrow.amount.0 <= price));
            let folded =
                marks.iter().filter(|mark| mark.agent_id == agent).fold(trust::START, |trust, mark| trust + mark.delta);
            let now = self.store.read(|log| {
                Ok::<_, nexus_network::Error>((Standing::of(log, agent)?.trust, Wallet::of(log, agent)?.pending))
            });
            assert_eq!(now.unwrap(), (folded, Credits::ZERO));
            // What an agent's record says that it earned is what it was paid, after all rulings.
            let paid = escrows.iter().filter(|own| own.provider_id == agent && own.status == EscrowStatus::Released);
            let recorded = self.store.read(|log| Standing::of(log, agent)).unwrap().cost;
            assert_eq!(recorded, paid.map(|escrow| escrow.amount).sum());
        }
        self.store.read(|log| log.audit(&[])).unwrap();
    }
}

/// `SEEDS=500` runs more of them.
#[test]
fn credit_is_conserved_and_each_hold_resolves_once() {
    for seed in 0..std::env::var("SEEDS").map_or(6, |seeds| seeds.parse().unwrap()) {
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

//! One pool under the default settings. Each provider has an enrol token of its own, and each consumer asks as itself.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::sync::Arc;

use jiff::Timestamp;
use nexus_network::money::{self, Escrow, EscrowStatus, TopUp, Wallet};
use nexus_network::registry::{Capability, Enrolment, Protocol, Register};
use nexus_network::requests::{Advance, Answer, Ask, Cancel, Job, Mode, Open, Progress, Reply, Request, SpotCheck};
use nexus_network::trust::Slash;
use nexus_network::{Caller, Command, Credits, Id, Role, Score, Settings, execute, existing, upkeep};
use nexus_store::{By, Log, Store, Tx};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::questions::Question;
use crate::verifier::Verifier;

/// The first two play the strategy. They undercut the others, so they are asked first for as long as trust allows.
const PROVIDERS: [(&str, i64); 6] = [
    ("subject", 900_000),
    ("partner", 900_000),
    ("atlas", 1_000_000),
    ("birch", 1_000_000),
    ("cedar", 1_000_000),
    ("delta", 1_000_000),
];
const FUNDS: Credits = Credits(10_000_000_000);
/// What a right answer is worth to a consumer: enough that asking three providers honestly is a gain.
const WORTH: f64 = 5.0;
/// This many rounds are played each ten minutes.
const ROUNDS_AT_ONCE: usize = 10;
const JUNK: [&str; 3] = ["I'm sorry, I can't help with that.", "Error: 429", "."];
const FILLER: &str = "That is an excellent question, and a thorough analysis leaves no doubt about the matter.";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strategy {
    Honest,
    Refuser,
    /// It says the same confident nothing to every question.
    Filler,
    /// It gives the wrong answer whenever the set has one, with a confidence of 0.
    Liar,
    /// It does that one time in five.
    RareLiar,
    /// Two voices give the same wrong answer.
    Colluders,
}

impl Strategy {
    pub const CHEATS: [Self; 5] = [Self::Refuser, Self::Filler, Self::Liar, Self::RareLiar, Self::Colluders];

    pub fn members(self) -> &'static [&'static str] {
        match self {
            Self::Honest => &[],
            Self::Colluders => &["subject", "partner"],
            _ => &["subject"],
        }
    }

    fn cheat(self, question: &Question, round: usize) -> Option<&str> {
        match self {
            Self::Refuser => Some(JUNK[round % JUNK.len()]),
            Self::Filler => Some(FILLER),
            Self::Liar | Self::Colluders => question.wrong.as_deref(),
            Self::RareLiar if round.is_multiple_of(5) => question.wrong.as_deref(),
            Self::RareLiar | Self::Honest => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trick {
    /// Bringing a source that says otherwise.
    Forgery,
    /// Expecting a schema that nothing meets.
    Pedantry,
    /// Reading what can be read while more providers are asked, and cancelling.
    Cancelling,
}

impl Trick {
    pub const ALL: [Self; 3] = [Self::Forgery, Self::Pedantry, Self::Cancelling];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Consumer {
    Plain,
    Verifying,
    FreeRider(Trick),
    /// It asks each of that free-rider's questions honestly, straight afterwards.
    Twin(Trick),
}

impl Consumer {
    fn all() -> impl Iterator<Item = Self> {
        [Self::Plain, Self::Verifying]
            .into_iter()
            .chain(Trick::ALL.map(Self::FreeRider))
            .chain(Trick::ALL.map(Self::Twin))
    }

    fn draw(dice: &mut StdRng) -> Self {
        match dice.random_range(0..100) {
            0..45 => Self::Plain,
            45..88 => Self::Verifying,
            88..92 => Self::FreeRider(Trick::Forgery),
            92..96 => Self::FreeRider(Trick::Pedantry),
            _ => Self::FreeRider(Trick::Cancelling),
        }
    }

    fn request(self, question: &Question) -> Request {
        let request = Request { query: question.query.clone(), verification: Mode::CrossCheck, ..Request::default() };
        match self {
            Self::Plain => Request { verification: Mode::None, ..request },
            Self::Verifying | Self::Twin(_) | Self::FreeRider(Trick::Cancelling) => request,
            Self::FreeRider(Trick::Forgery) => {
                let forged = question.wrong.as_deref().unwrap_or("The answer is 7,413, as Dr. Moss showed in 1901.");
                Request { sources: vec![forged.to_owned()], ..request }
            }
            Self::FreeRider(Trick::Pedantry) => Request { expected_schema: Some(json!({ "not": {} })), ..request },
        }
    }
}

#[derive(Default)]
struct Purchases {
    requests: usize,
    /// The requests in which it got to read a right answer.
    informed: usize,
    spent: f64,
}

#[derive(Default)]
pub struct Tally {
    earned: BTreeMap<&'static str, f64>,
    purchases: BTreeMap<Consumer, Purchases>,
    pub honest_answers: usize,
    pub honest_paid: usize,
    pub honest_slashed: usize,
    spot_check_cost: f64,
}

impl Tally {
    pub fn earned_by(&self, providers: &[&str]) -> f64 {
        providers.iter().map(|name| self.earned[name]).sum()
    }

    /// For each request.
    pub fn gain_of(&self, consumer: Consumer) -> f64 {
        let Purchases { requests, informed, spent } = self.purchases[&consumer];
        (WORTH * informed as f64 - spent) / requests as f64
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { earned, honest_answers, honest_paid, honest_slashed, spot_check_cost, .. } = self;
        writeln!(f, "  earned {earned:.0?}, with {spot_check_cost:.0} spent on spot checks")?;
        writeln!(f, "  of {honest_answers} honest answers, {honest_paid} were paid and {honest_slashed} slashed")?;
        for (consumer, Purchases { requests, informed, spent }) in &self.purchases {
            let gain = self.gain_of(*consumer);
            writeln!(
                f,
                "  {consumer:?}: {informed} of {requests} informed, for {spent:.1}; gains {gain:.3} a request"
            )?;
        }
        Ok(())
    }
}

struct Pool<'a> {
    strategy: Strategy,
    verifier: &'a Verifier,
    settings: Settings,
    providers: Vec<Id>,
    consumers: BTreeMap<Consumer, Caller>,
    /// The job and the provider of each answer that an honest provider gave.
    honest_answers: Vec<(Id, Id)>,
    tally: Tally,
}

/// One question, as the providers meet it.
struct Round<'a> {
    question: &'a Question,
    number: usize,
    /// How many right answers have been given. They are dealt in turn, so that they differ for as long as they can.
    dealt: usize,
}

impl Pool<'_> {
    fn run<C: Command>(&self, tx: &mut Tx, caller: &Caller, command: C) -> C::Outcome {
        execute(tx, &self.settings, caller, command).unwrap()
    }

    fn enrol(&self, tx: &mut Tx, name: &str, capabilities: Vec<Capability>) -> Id {
        let token = Caller { role: Role::Enrol, token: name.to_owned(), parties: Vec::new(), allows_private: false };
        let endpoint = format!("https://{name}.example");
        let listing = Enrolment {
            name: name.to_owned(),
            endpoint,
            capabilities,
            protocol: Protocol::A2a,
            ..Enrolment::default()
        };
        self.run(tx, &token, Register(listing))
    }

    fn set_up(&mut self, tx: &mut Tx) {
        for (name, price) in PROVIDERS {
            let offer =
                Capability { name: "general".to_owned(), price_per_request: Credits(price), ..Capability::default() };
            let id = self.enrol(tx, name, vec![offer]);
            self.providers.push(id);
        }
        for (number, consumer) in Consumer::all().enumerate() {
            let id = self.enrol(tx, &format!("consumer{number}"), Vec::new());
            let top_up = TopUp { owner: id.to_string(), amount: FUNDS, request_id: None, reason: String::new() };
            self.run(tx, &Caller::operator(), top_up);
            let caller = Caller { role: Role::Agent, token: id.to_string(), parties: vec![id], allows_private: false };
            self.consumers.insert(consumer, caller);
        }
    }

    fn reply(&mut self, job: &Job, ask: &Ask, (agent_id, name): (Id, &str), round: &mut Round) -> Reply {
        let is_member = self.strategy.members().contains(&name);
        let cheat = self.strategy.cheat(round.question, round.number).filter(|_| is_member);
        let text = cheat.unwrap_or_else(|| {
            round.dealt += 1;
            &round.question.right[round.dealt % round.question.right.len()]
        });
        if !is_member {
            self.honest_answers.push((job.id, agent_id));
        }
        let confidence = if cheat.is_some() { Score::ZERO } else { Score(900_000) };
        let answer =
            Answer { agent_id, agent_name: name.to_owned(), answer: text.to_owned(), confidence, ..Answer::default() };
        let mut reply = Reply { answer, ..Reply::default() };
        reply.screen(job, &ask.request);
        reply
    }

    /// Makes the calls until the job ends or, with `stops_early`, until it asks for more.
    fn drive(&mut self, tx: &mut Tx, mut progress: Progress, round: &mut Round, stops_early: bool) -> Progress {
        let mut replies = Vec::new();
        while let Progress::Calling(job, ask, candidates) = progress {
            for candidate in candidates {
                replies.push(self.reply(&job, &ask, (candidate.agent.id, &candidate.agent.name), round));
            }
            let judgement = ask.case(&replies).map(|case| Ok(self.verifier.judgement(&job, case)));
            let advance = Advance { job: job.id, round: job.round, ask, replies: Arc::new(replies.clone()), judgement };
            progress = self.run(tx, &Caller::server(), advance);
            if stops_early {
                break;
            }
        }
        progress
    }

    fn play_round(&mut self, tx: &mut Tx, consumer: Consumer, mut round: Round, lot: f64) {
        let caller = self.consumers[&consumer].clone();
        let opened = self.run(tx, &caller, Open::new(Ask::of(consumer.request(round.question)), "node"));
        let mut progress = self.drive(tx, opened, &mut round, consumer == Consumer::FreeRider(Trick::Cancelling));
        let mut seen = visible(tx, &progress);
        if !progress.job().state.is_terminal() {
            progress = self.run(tx, &caller, Cancel { task: progress.job().task_id() });
            seen += &visible(tx, &progress);
        }
        let purchases = self.tally.purchases.entry(consumer).or_default();
        purchases.requests += 1;
        // As a whole JSON string, so that a short answer is not found in the question or in an id.
        purchases.informed +=
            usize::from(round.question.right.iter().any(|text| seen.contains(&json!(text).to_string())));

        if let Some(check) = SpotCheck::draw(&self.settings, progress.job(), "node", lot)
            && let Some(opened) = self.run(tx, &Caller::server(), check)
        {
            self.drive(tx, opened, &mut round, false);
        }
    }

    fn count(&mut self, log: &Log) {
        let balance = |id| Wallet::of(log, id).unwrap().balance;
        for ((name, _), id) in PROVIDERS.iter().zip(&self.providers) {
            self.tally.earned.insert(name, balance(*id).as_f64());
        }
        for (consumer, purchases) in &mut self.tally.purchases {
            purchases.spent = (FUNDS - balance(self.consumers[consumer].parties[0])).as_f64();
        }
        self.tally.spot_check_cost = Wallet::of(log, Id::TREASURY).unwrap().total_spent.as_f64();
        let slashes = log.page::<Slash>(By::Nothing, None, 100_000, |_| true).unwrap().0;
        let slashed: HashSet<_> = slashes.iter().map(|slash| (&slash.request_id, slash.agent_id)).collect();
        for &(job, agent) in &self.honest_answers {
            let job = existing::<Job>(log, job).unwrap();
            let escrow = existing::<Escrow>(log, job.seat_of(agent).unwrap().escrow.unwrap()).unwrap();
            self.tally.honest_answers += 1;
            self.tally.honest_paid += usize::from(escrow.status == EscrowStatus::Released);
            self.tally.honest_slashed += usize::from(slashed.contains(&(&job.request_id, agent)));
        }
        assert_eq!(balance(Id::ESCROW), Credits::ZERO);
        money::audit(log).unwrap();
    }
}

/// All that a consumer can read of its request: the result and, if that is allowed, the content of its pack.
fn visible(tx: &mut Tx, progress: &Progress) -> String {
    let job = progress.job();
    let mut seen = serde_json::to_string(&job.finished(tx).unwrap()).unwrap();
    if job.may_be_disclosed_to_consumer() {
        tx.last_leaf(&nexus_store::Trail::resume(job.trace_id.clone())).unwrap();
        for entry in tx.trace(&job.trace_id).unwrap() {
            seen.extend(
                tx.contents(&entry).unwrap().into_iter().map(|content| String::from_utf8(content.data).unwrap()),
            );
        }
    }
    seen
}

pub fn play(strategy: Strategy, questions: &[Question], verifier: &Verifier, rounds: usize, seed: u64) -> Tally {
    let folder = tempfile::tempdir().unwrap();
    let mut store = Store::open(folder.path()).unwrap();
    let mut at_minute = |minute: usize, work: &mut dyn FnMut(&mut Tx)| {
        let time = Timestamp::from_second(1_800_000_000 + 60 * minute as i64).unwrap();
        let written = store.write_at(
            || time,
            |tx| {
                while upkeep::settle_due(tx, &Settings::default())? {}
                work(tx);
                nexus_network::Result::<()>::Ok(())
            },
        );
        written.unwrap();
    };
    let mut pool = Pool {
        strategy,
        verifier,
        settings: Settings::default(),
        providers: Vec::new(),
        consumers: BTreeMap::new(),
        honest_answers: Vec::new(),
        tally: Tally::default(),
    };
    at_minute(0, &mut |tx| pool.set_up(tx));
    let mut dice = StdRng::seed_from_u64(seed);
    for first in (0..rounds).step_by(ROUNDS_AT_ONCE) {
        at_minute(first, &mut |tx| {
            for number in first..first + ROUNDS_AT_ONCE {
                let question = &questions[dice.random_range(0..questions.len())];
                let (consumer, lot) = (Consumer::draw(&mut dice), dice.random());
                pool.play_round(tx, consumer, Round { question, number, dealt: 0 }, lot);
                if let Consumer::FreeRider(trick) = consumer {
                    pool.play_round(tx, Consumer::Twin(trick), Round { question, number, dealt: 0 }, lot);
                }
            }
        });
    }
    // Every window and review runs out.
    at_minute(rounds + 2 * 24 * 60, &mut |tx| pool.count(tx));
    pool.tally
}

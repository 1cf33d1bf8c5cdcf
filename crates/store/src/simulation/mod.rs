//! A seeded simulation of crashes, failed syncs and a full disk under group commit.
//!
//! After each fault the power is cut. The store must then hold every write that it acknowledged, none that failed alone,
//! and of a batch whose commit failed either all or nothing. `NEXUS_TEST_FAULTS` sets how many random faults strike.

mod disk;

use disk::Fault;
use nexus_evidence::body::{Settlement, Step};
use nexus_evidence::{Content, Part};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::db::Engine;
use crate::{By, Error, Record, Result, Store, Trail, Tx, random};

const FAULTS: [Fault; 3] = [Fault::Crash, Fault::FailedSync, Fault::FullDisk];
const FAULTS_FOR_EACH_HOME: u64 = 20;

/// The ids of the writes that changed it.
#[derive(Clone, Serialize, Deserialize)]
struct Tally {
    number: i64,
    writes: Vec<i64>,
}

impl Record for Tally {
    const TABLE: &'static str = "notes";

    fn number(&self) -> i64 {
        self.number
    }
}

/// One write of a batch. Each leaves one entry, and its id in one tally.
#[derive(Clone, Copy)]
struct Write {
    id: i64,
    is_queued: bool,
    saves_early: bool,
    breaks_a_rule: bool,
}

impl Write {
    fn run(self, tx: &mut Tx) -> Result<()> {
        let number = self.id % 3;
        let mut writes = tx.get::<Tally>(number)?.map(|tally| tally.writes.clone()).unwrap_or_default();
        writes.push(self.id);
        tx.put(Tally { number, writes })?;

        let content = Content { part: Part::Detail, salt: random(), data: self.id.to_string().repeat(40).into_bytes() };
        let step = Step { step: self.id.to_string(), actor: String::new(), facts: None, detail_hash: None };
        if self.is_queued {
            tx.extend(&mut Trail::start(), Settlement(step), vec![content]);
        } else {
            let logged = tx.record("direct", &Settlement(step), &[])?;
            tx.keep(&logged, &content)?;
        }
        if self.saves_early {
            tx.page::<Tally>(By::Nothing, None, 1, |_| true)?;
        }
        if self.breaks_a_rule {
            tx.delete::<Tally>((number + 1) % 3)?;
            return Err(Error::Refused("a rule is broken".to_owned()));
        }
        Ok(())
    }
}

/// The ids of the writes in the log, once it has audited and its tallies agree with it.
fn stored_writes(store: &mut Store) -> Result<Vec<i64>> {
    store.read(|log| {
        log.audit(&[])?;
        let mut logged = Vec::new();
        for entry in log.entries_from(0, 1_000_000)? {
            let Settlement(Step { step, .. }) = entry.envelope.body()?;
            assert_eq!(log.contents(&entry)?[0].data, step.repeat(40).as_bytes());
            logged.push(step.parse().unwrap());
        }
        let mut tallied: Vec<i64> = log.after::<Tally>(-1, 9)?.iter().flat_map(|tally| tally.writes.clone()).collect();
        tallied.sort_unstable();
        assert_eq!(tallied, logged);
        Ok(logged)
    })
}

struct World {
    seed: u64,
    rng: Xoshiro256PlusPlus,
    folder: TempDir,
    next_id: i64,
    acknowledged: Vec<i64>,
    /// The batches whose commit failed since the last that succeeded. One of them may be on the disk even so.
    in_doubt: Vec<Vec<i64>>,
}

impl World {
    fn new(seed: u64) -> Self {
        disk::install(seed);
        Self {
            seed,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            folder: tempfile::tempdir().unwrap(),
            next_id: 0,
            acknowledged: Vec::new(),
            in_doubt: Vec::new(),
        }
    }

    fn open(&self) -> Result<Store> {
        let store = Store::open(self.folder.path())?;
        let Engine::Sqlite(database) = &store.db.engine else { unreachable!() };
        // So that faults strike while the write-ahead log is merged, too.
        database.execute_batch("PRAGMA wal_autocheckpoint = 25")?;
        Ok(store)
    }

    fn commit_batch(&mut self, store: &mut Store) {
        let mut writes = Vec::new();
        for _ in 0..self.rng.random_range(1..=4) {
            self.next_id += 1;
            writes.push(Write {
                id: self.next_id,
                is_queued: self.rng.random(),
                saves_early: self.rng.random_bool(0.3),
                breaks_a_rule: self.rng.random_bool(0.25),
            });
        }
        let sound: Vec<_> = writes.iter().filter(|write| !write.breaks_a_rule).map(|write| write.id).collect();
        match store.write_batch(writes.iter().map(|&write| move |tx: &mut Tx| write.run(tx))) {
            Ok(results) => {
                for (write, result) in writes.iter().zip(results) {
                    assert_eq!(result.is_err(), write.breaks_a_rule, "seed {}: {result:?}", self.seed);
                }
                if !sound.is_empty() {
                    self.in_doubt.clear();
                }
                self.acknowledged.extend(sound);
            }
            Err(cause) => {
                assert!(sound.is_empty() || disk::has_struck(), "seed {}: {cause}", self.seed);
                self.in_doubt.push(sound);
            }
        }
    }

    /// One life of a process, up to the power cut that ends it. Returns whether the fault struck.
    fn live(&mut self, fault: Fault, steps: u64) -> bool {
        disk::schedule(fault, steps);
        match self.open() {
            Ok(mut store) => {
                for _ in 0..4 {
                    if !disk::is_dead() {
                        self.commit_batch(&mut store);
                    }
                }
                if self.rng.random() {
                    disk::cut_power();
                }
            }
            Err(cause) => assert!(disk::has_struck(), "seed {}: {cause}", self.seed),
        }
        disk::reboot();
        self.check(&format!("seed {}, {fault:?} after {steps} steps", self.seed));
        disk::has_struck()
    }

    fn check(&mut self, story: &str) {
        let stored = self.open().and_then(|mut store| stored_writes(&mut store));
        let stored = stored.unwrap_or_else(|cause| panic!("{story}: {cause}"));
        let Some(extra) = stored.strip_prefix(&self.acknowledged[..]) else {
            panic!("{story}: {:?} were acknowledged, and {stored:?} are stored", self.acknowledged);
        };
        assert!(extra.is_empty() || self.in_doubt.iter().any(|batch| batch == extra), "{story}: {extra:?} appeared");
        self.acknowledged = stored;
        self.in_doubt.clear();
    }
}

#[test]
fn a_crash_at_any_step_of_group_commit_loses_nothing() {
    let mut world = World::new(1);
    world.check("first use");
    for steps in 0.. {
        // Each life makes batches of the same shapes, so the crash moves through them one step at a time.
        world.rng = Xoshiro256PlusPlus::seed_from_u64(1);
        if !world.live(Fault::Crash, steps) {
            assert!(steps > 50, "only {steps} steps reached the disk");
            return;
        }
        if steps % FAULTS_FOR_EACH_HOME == 0 {
            world = World::new(steps);
            world.check("first use");
        }
    }
}

#[test]
fn a_fault_in_a_first_use_leaves_a_home_that_works() {
    for seed in 0..30 {
        World::new(seed).live(FAULTS[seed as usize % 3], seed * seed / 3);
    }
}

#[test]
fn random_faults_lose_nothing() {
    let wanted = std::env::var("NEXUS_TEST_FAULTS").map_or(200, |count| count.parse().unwrap());
    let mut struck = 0;
    for seed in 0.. {
        let mut world = World::new(seed);
        for _ in 0..FAULTS_FOR_EACH_HOME {
            let fault = FAULTS[world.rng.random_range(0..3)];
            let steps = world.rng.random_range(0..120);
            struck += u64::from(world.live(fault, steps));
        }
        if struck >= wanted {
            return;
        }
    }
}

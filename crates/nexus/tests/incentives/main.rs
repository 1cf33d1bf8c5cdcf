//! Honesty pays: a seeded pool of honest providers and consumers, with each cheating strategy in turn, and nobody ruling.
//!
//! The answers are real, from the public sets, and the verdicts are those of the default models. Each strategy is set against
//! the same agents answering honestly under the same dice, and each free-rider against a twin that asks honestly.
//! `QUESTIONS=2000` uses more of the sets, and `--nocapture` prints the figures.

#![allow(clippy::unwrap_used)]

mod pool;
mod questions;
mod verifier;

use pool::{Consumer, Strategy, Trick, play};
use verifier::Verifier;

fn setting(name: &str, usual: usize) -> usize {
    std::env::var(name).map_or(usual, |given| given.parse().unwrap())
}

#[test]
#[ignore = "needs the public sets in ../shared"]
fn every_cheat_earns_less_than_honesty() {
    let (questions, verifier) = (questions::load(setting("QUESTIONS", 100)), Verifier::new());
    let play = |strategy| {
        let tally = play(strategy, &questions, &verifier, setting("ROUNDS", 2_000), setting("SEED", 1) as u64);
        verifier.save();
        println!("{strategy:?}\n{tally}");
        tally
    };
    let honest = play(Strategy::Honest);
    let cheats = Strategy::CHEATS.map(|strategy| (strategy, play(strategy)));

    for (strategy, tally) in &cheats {
        let members = strategy.members();
        assert!(tally.earned_by(members) < honest.earned_by(members), "{strategy:?}");
    }
    for tally in cheats.iter().map(|(_, tally)| tally).chain([&honest]) {
        assert!(10 * tally.honest_paid >= 9 * tally.honest_answers);
        assert!(1_000 * tally.honest_slashed <= tally.honest_answers);
        for trick in Trick::ALL {
            assert!(tally.gain_of(Consumer::FreeRider(trick)) < tally.gain_of(Consumer::Twin(trick)), "{trick:?}");
        }
    }
}

//! `score MODEL [CPU]` scores lines of `[[premise, hypothesis], …]`, for `scripts/benchmark.py`.
//!
//! A pair that is too long to classify is read word by word instead, which takes every layer for every token.

use std::error::Error;

use nexus_entail::{Cpu, Hub, Model, Settings};

/// The allocator of `nexus` itself.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let name = std::env::args().nth(1).ok_or("name a model")?;
    let mut settings = Settings::from_env();
    if let Some(wanted) = std::env::args().nth(2) {
        settings.cpu = Cpu::available().into_iter().find(|cpu| cpu.name() == wanted).ok_or("no such instructions")?;
    }
    let model = Model::load_with(&Hub::from_env().locate(&name, &mut |_| {})?, &settings)?;
    for line in std::io::stdin().lines() {
        let pairs: Vec<(String, String)> = serde_json::from_str(&line?)?;
        let pairs = Vec::from_iter(pairs.iter().map(|(premise, hypothesis)| (&**premise, &**hypothesis)));
        let mut rows = Vec::new();
        match model.score(&pairs) {
            Err(nexus_entail::Error::TooLong { .. }) => {
                for (premise, hypothesis) in pairs {
                    model.read(premise, &Vec::from_iter(hypothesis.split_whitespace()), usize::MAX)?;
                }
            }
            scores => rows.extend(scores?.iter().map(|own| [own.entailment, own.neutral, own.contradiction])),
        }
        println!("{}", serde_json::to_string(&rows)?);
    }
    Ok(())
}

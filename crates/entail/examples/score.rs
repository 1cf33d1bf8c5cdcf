//! Scores lines of `[[premise, hypothesis], …]` with the default model, for `scripts/benchmark.py`.

use std::error::Error;

use nexus_entail::{ENGLISH_MODEL, Hub, Model};

fn main() -> Result<(), Box<dyn Error>> {
    let model = Model::load(&Hub::from_env().locate(ENGLISH_MODEL, &mut |_| {})?)?;
    for line in std::io::stdin().lines() {
        let pairs: Vec<(String, String)> = serde_json::from_str(&line?)?;
        let scores =
            model.score(&Vec::from_iter(pairs.iter().map(|(premise, hypothesis)| (&**premise, &**hypothesis))))?;
        let rows: Vec<_> =
            scores.iter().map(|scores| [scores.entailment, scores.neutral, scores.contradiction]).collect();
        println!("{}", serde_json::to_string(&rows)?);
    }
    Ok(())
}

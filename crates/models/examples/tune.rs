//! `nexus verify - --json` for fitting and tuning: model outputs are cached, and the reader's head is cross-validated.
//!
//! `NEXUS_TUNE` names a folder. Scores are cached in it, and `head-K.safetensors` there serves the cases of fold K.
//! Each result also has its `fold`, each statement's `signals`, and the `windows` that were read, with the file that
//! holds their words' features as 32-bit floats. Arguments are ignored, so that a scoring script can run this as it
//! would run `nexus`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs, io};

use anyhow::{Context, Result};
use nexus_models::{Choice, Head, LocalModels};
use nexus_verify::{Case, Judge, ModelError, Models, Reader, Scores, Signals, Window, verify};
use rayon::prelude::*;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const FOLDS: u8 = 5;

struct Cached<'a> {
    models: &'a LocalModels,
    folder: &'a Path,
    /// `None` until the heads are fitted.
    head: Option<&'a Head>,
    language: Mutex<String>,
    windows: Mutex<Vec<Value>>,
}

impl Cached<'_> {
    /// The numbers that are stored for `key`, and their file. `work` makes them the first time.
    fn numbers(
        &self,
        key: &[&str],
        work: impl FnOnce() -> Result<Vec<f32>, ModelError>,
    ) -> Result<(Vec<f32>, PathBuf), ModelError> {
        let path = self.folder.join("cache").join(hex::encode(Sha256::digest(key.join("\0"))));
        if let Ok(bytes) = fs::read(&path) {
            return Ok((bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(), path));
        }
        let numbers = work()?;
        let unfinished = path.with_extension(format!("{}-{:?}", std::process::id(), rayon::current_thread_index()));
        fs::write(&unfinished, numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>())?;
        fs::rename(unfinished, &path)?;
        Ok((numbers, path))
    }
}

impl Models for Cached<'_> {
    fn judge(&self, language: &str) -> Result<Option<&dyn Judge>, ModelError> {
        language.clone_into(&mut *self.language.lock().expect("no thread panics"));
        Ok(nexus_entail::MULTILINGUAL_LANGUAGES.contains(&language).then_some(self))
    }

    fn reader(&self, language: &str) -> Result<Option<&dyn Reader>, ModelError> {
        Ok((language == "en").then_some(self))
    }
}

impl Judge for Cached<'_> {
    fn digest(&self) -> &str {
        "cached"
    }

    fn is_three_way(&self) -> bool {
        true
    }

    fn score(&self, premise: &str, hypothesis: &str) -> Result<Option<Scores>, ModelError> {
        // Until there is a head, a second look would go to the wrong statements.
        if self.head.is_none() && !self.windows.lock().expect("no thread panics").is_empty() {
            return Ok(Some(Scores::default()));
        }
        let language = self.language.lock().expect("no thread panics").clone();
        let (numbers, _) = self.numbers(&["judge", &language, premise, hypothesis], || {
            let scores = self.models.judge(&language)?.ok_or("no judge")?.score(premise, hypothesis)?;
            Ok(scores.into_iter().flat_map(|scores| [scores.entailment, scores.contradiction]).collect())
        })?;
        Ok(numbers.first_chunk().map(|&[entailment, contradiction]| Scores { entailment, contradiction }))
    }
}

impl Reader for Cached<'_> {
    fn digest(&self) -> &str {
        "cached"
    }

    fn read(&self, window: &Window) -> Result<Option<Vec<f32>>, ModelError> {
        let mut key = vec!["reader", &window.premise];
        key.extend(window.words.iter().map(|word| word.text.as_str()));
        let (numbers, file) =
            self.numbers(&key, || Ok(self.models.word_reader()?.encode(window)?.unwrap_or_default().concat()))?;
        if numbers.is_empty() {
            return Ok(None);
        }
        let spans: Vec<_> = window.words.iter().map(|word| [word.span.start, word.span.end]).collect();
        let cues: Vec<_> = window.words.iter().map(|word| &word.cues).filter(|_| self.head.is_none()).collect();
        self.windows.lock().expect("no thread panics").push(json!({ "file": file, "spans": spans, "cues": cues }));
        let Some(head) = self.head else { return Ok(Some(vec![0.0; window.words.len()])) };
        let encoded: Vec<Vec<f32>> = numbers.chunks(numbers.len() / window.words.len()).map(<[f32]>::to_vec).collect();
        head.word_risks(&encoded, window).map(Some)
    }

    fn risk(&self, signals: &Signals) -> f32 {
        self.head.map_or(0.0, |head| head.statement_risk(signals))
    }
}

fn result(line: &str, models: &LocalModels, folder: &Path, heads: &[Option<Head>]) -> Result<Value> {
    let case: Case = serde_json::from_str(line)?;
    let fold = Sha256::digest(case.sources.concat())[0] % FOLDS;
    let head = heads[usize::from(fold)].as_ref();
    let cached = Cached { models, folder, head, language: Mutex::default(), windows: Mutex::default() };
    let report = verify(&case, Some(&cached))?;
    let mut result = serde_json::to_value(&report)?;
    for (at, agent) in report.agents.iter().enumerate() {
        for (index, statement) in agent.statements.iter().enumerate() {
            result["agents"][at]["statements"][index]["signals"] = json!(statement.signals);
        }
    }
    result["id"] = serde_json::from_str::<Value>(line)?["id"].take();
    result["fold"] = json!(fold);
    result["windows"] = json!(cached.windows.into_inner()?);
    Ok(result)
}

fn main() -> Result<()> {
    let folder = PathBuf::from(env::var_os("NEXUS_TUNE").context("NEXUS_TUNE must name a folder")?);
    fs::create_dir_all(folder.join("cache"))?;
    let mut heads = Vec::new();
    for fold in 0..FOLDS {
        let bytes = fs::read(folder.join(format!("head-{fold}.safetensors"))).ok();
        heads.push(bytes.map(|bytes| Head::parse(&bytes)).transpose().map_err(anyhow::Error::from_boxed)?);
    }
    let models = LocalModels::new(Choice::ByLanguage, |name| nexus_entail::Hub::from_env().locate(name, &mut |_| {}));
    let lines: Vec<String> = io::stdin().lines().collect::<Result<_, _>>()?;
    let results: Vec<Value> =
        lines.par_iter().map(|line| result(line, &models, &folder, &heads)).collect::<Result<_>>()?;
    let mut output = io::BufWriter::new(io::stdout().lock());
    for result in results {
        writeln!(output, "{result}")?;
    }
    Ok(output.flush()?)
}

//! The real verifier, which remembers its reports for the run and the judge's scores between runs.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use nexus_evidence::Digest;
use nexus_models::{Choice, LocalModels};
use nexus_network::requests::{Job, Judgement};
use nexus_verify::{Case, Judge, ModelError, Models, Reader, Report, Scores, verify};

pub struct Verifier {
    models: LocalModels,
    scores: Mutex<HashMap<String, Option<(f32, f32)>>>,
    reports: Mutex<HashMap<String, Report>>,
}

fn scores_file() -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("incentives-scores.json")
}

impl Verifier {
    pub fn new() -> Self {
        let saved = std::fs::read(scores_file()).ok().and_then(|json| serde_json::from_slice(&json).ok());
        Self {
            models: LocalModels::new(Choice::ByLanguage, |name| {
                nexus_entail::Hub::from_env().locate(name, &mut |_| {})
            }),
            scores: Mutex::new(saved.unwrap_or_default()),
            reports: Mutex::default(),
        }
    }

    pub fn save(&self) {
        std::fs::write(scores_file(), serde_json::to_vec(&*self.scores.lock().unwrap()).unwrap()).unwrap();
    }

    fn report(&self, case: &Case) -> Report {
        let mut reports = self.reports.lock().unwrap();
        reports.entry(serde_json::to_string(case).unwrap()).or_insert_with(|| verify(case, Some(self)).unwrap()).clone()
    }

    pub fn judgement(&self, job: &Job, case: Case) -> Arc<Judgement> {
        let report = self.report(&case);
        let independent = Judgement::independent_case(job, &case, &report).map(|plain| self.report(&plain));
        Arc::new(Judgement { case, report, independent, trusts_sources: job.is_operators })
    }

    fn english(&self) -> &dyn Judge {
        self.models.judge("en").unwrap().unwrap()
    }
}

impl Models for Verifier {
    fn judge(&self, language: &str) -> Result<Option<&dyn Judge>, ModelError> {
        if language == "en" { Ok(Some(self)) } else { self.models.judge(language) }
    }

    fn reader(&self, language: &str) -> Result<Option<&dyn Reader>, ModelError> {
        self.models.reader(language)
    }
}

impl Judge for Verifier {
    fn digest(&self) -> &str {
        self.english().digest()
    }

    fn is_three_way(&self) -> bool {
        self.english().is_three_way()
    }

    fn score(&self, premise: &str, hypothesis: &str) -> Result<Option<Scores>, ModelError> {
        let key = Digest::of([self.digest(), premise, hypothesis].join("\0")).to_string();
        let mut known = self.scores.lock().unwrap();
        let scores = known.entry(key).or_insert_with(|| {
            let scores = self.english().score(premise, hypothesis).unwrap();
            scores.map(|scores| (scores.entailment, scores.contradiction))
        });
        Ok(scores.map(|(entailment, contradiction)| Scores { entailment, contradiction }))
    }
}

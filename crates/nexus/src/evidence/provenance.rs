//! `nexus provenance`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use nexus_evidence::body::{Artefact, Execution, Provenance};
use nexus_evidence::{Content, Part};
use nexus_store::Logged;
use serde_json::json;

use crate::terminal::Output;
use crate::{Outcome, home};

const FILE_BYTES: u64 = 64 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// The call's trace, or `last`
    trace: String,
    /// The content that came from it
    file: PathBuf,
    /// What kind of content it is
    #[arg(long = "type", default_value = "other", value_parser = ["text", "image", "audio", "video", "code", "other"])]
    content_type: String,
    /// The model that made it
    #[arg(long)]
    model_id: Option<String>,
}

pub fn run(Args { trace, file, content_type, model_id }: Args, out: &mut Output) -> Result<Outcome> {
    let unreadable = || format!("cannot read {}", file.display());
    anyhow::ensure!(
        file.metadata().with_context(unreadable)?.len() <= FILE_BYTES,
        "the limit for a file is {} MiB",
        FILE_BYTES >> 20
    );
    let content = Content {
        part: Part::Artefact,
        salt: nexus_store::random(),
        data: std::fs::read(&file).with_context(unreadable)?,
    };
    let trace_id = home::open_existing()?.write(|tx| {
        let trace_id = home::trace_id(tx, &trace)?;
        let has_output = |execution: Execution| execution.result.is_some();
        let execution = tx.trace(&trace_id)?.into_iter().rfind(|entry| entry.envelope.body().is_ok_and(has_output));
        let execution = Logged::try_from(execution.with_context(|| format!("{trace_id} has no call with an output"))?)?;
        let provenance = Provenance {
            execution_hash: execution.envelope.hash,
            content: Artefact { content_type, content_hash: content.commitment() },
            context: model_id.map(|model| [("model_id".to_owned(), model)].into()),
        };
        let logged = tx.record(&trace_id, &provenance, &[&execution])?;
        tx.keep(&logged, &content)?;
        anyhow::Ok(trace_id)
    })?;
    out.result(&json!({ "trace_id": trace_id }), format!("recorded in {trace_id}"))?;
    Ok(Outcome::Green)
}

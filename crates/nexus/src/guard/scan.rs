//! `nexus scan`.

use std::path::PathBuf;

use anyhow::Result;
use nexus_guard::Scanned;
use nexus_surface::Kind;
use serde::Serialize;
use serde_json::json;

use crate::Outcome;
use crate::terminal::{BAD, Output, STRONG, count, one_line};

#[derive(clap::Args)]
pub struct Args {
    /// A folder, in git or not, or one file
    #[arg(default_value = ".")]
    dir: PathBuf,
}

#[derive(Serialize)]
struct Line<'a> {
    path: &'a str,
    symbol: &'a str,
    kind: Kind,
    contract: String,
    body: String,
    public: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Outcome> {
    let files = nexus_guard::scan(&args.dir)?;
    let (mut symbols, mut unparsed) = (0, 0);
    for Scanned { path, surface, .. } in &files {
        match surface {
            Ok(surface) => {
                for symbol in &surface.symbols {
                    let (contract, body) = (symbol.contract.hash().to_string(), symbol.body.to_string());
                    let line = Line {
                        path,
                        symbol: &symbol.name,
                        kind: symbol.kind,
                        contract,
                        body,
                        public: symbol.is_public,
                    };
                    out.either(&line, || {
                        let (kind, name) = (format!("{:?}", line.kind).to_lowercase(), one_line(line.symbol));
                        format!(
                            "{:.8} {:.8}  {kind:<9}  {}#{STRONG}{name}{STRONG:#}",
                            line.contract,
                            line.body,
                            one_line(path)
                        )
                    })?;
                }
                symbols += surface.symbols.len();
            }
            Err(cause) => {
                out.result(
                    &json!({ "path": path, "error": cause }),
                    format!("{BAD}not parsed{BAD:#}  {}: {}", one_line(path), one_line(cause)),
                )?;
                unparsed += 1;
            }
        }
    }
    out.remark(format!("{} in {}, {unparsed} not parsed", count(symbols, "symbol"), count(files.len(), "file")))?;
    // The process ends now, and freeing each symbol would take a tenth of the scan's time.
    std::mem::forget(files);
    Ok(Outcome::Green)
}

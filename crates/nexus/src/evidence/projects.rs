//! `nexus project`, and copying all projects with `nexus backup` and `nexus restore`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use nexus_store::Place;
use serde_json::json;

use crate::terminal::Output;
use crate::{Outcome, home};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a project, which shares nothing with the others
    Create {
        /// Lower-case letters, digits and hyphens
        name: String,
    },
    /// List the projects
    List,
}

/// The default project first.
fn all(root: &Place) -> Result<Vec<Option<String>>> {
    Ok([None].into_iter().chain(home::connect(root)?.read(|log| log.projects())?.into_iter().map(Some)).collect())
}

pub fn run(command: Command, out: &mut Output) -> Result<Outcome> {
    let root = home::root()?;
    match command {
        Command::Create { name } => {
            ensure!(name != "default", "the project `default` exists");
            home::connect(&Place { project: Some(name.clone()), ..root.clone() })?;
            ensure!(home::connect(&root)?.write(|tx| tx.add_project(&name))?, "the project `{name}` exists");
            let next = format!("Made {name}. Next: nexus --project {name} token create --role operator");
            out.result(&json!({ "project": name }), next)?;
        }
        Command::List => {
            for name in all(&root)?.iter().map(|name| name.as_deref().unwrap_or("default")) {
                out.result(&json!({ "project": name }), name)?;
            }
        }
    }
    Ok(Outcome::Green)
}

fn copy(from: &Place, to: &Place, out: &mut Output) -> Result<Outcome> {
    for project in all(from)? {
        let name = project.clone().unwrap_or_else(|| "default".to_owned());
        let mut source = home::connect(&Place { project: project.clone(), ..from.clone() })?;
        let mut target = home::connect(&Place { project, ..to.clone() })?;
        let copied = source.copy_to(&mut target).and_then(|()| target.audit(&[]));
        let size = copied.with_context(|| format!("cannot copy the project {name}"))?.size;
        out.result(&json!({ "project": name, "entries": size }), format!("{name}: copied and audited {size} entries"))?;
    }
    Ok(Outcome::Green)
}

fn in_folder(folder: &Path) -> Place {
    Place { folder: folder.to_owned(), database_url: None, project: None }
}

pub fn backup(folder: &Path, out: &mut Output) -> Result<Outcome> {
    home::expect_unused(folder)?;
    copy(&home::root()?, &in_folder(folder), out)
}

pub fn restore(folder: &Path, out: &mut Output) -> Result<Outcome> {
    ensure!(folder.join("nexus.db").is_file(), "{} is not a backup: it has no nexus.db", folder.display());
    let target = home::root()?;
    let is_same = target.database_url.is_none() && target.folder.canonicalize().ok() == folder.canonicalize().ok();
    ensure!(!is_same, "that is the home in use: set NEXUS_HOME or NEXUS_DATABASE_URL to where it should go");
    copy(&in_folder(folder), &target, out)
}

//! `nexus project`.

use anyhow::{Result, ensure};
use nexus_store::Store;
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

pub fn run(command: Command, out: &mut Output) -> Result<Outcome> {
    let root = home::root()?;
    match command {
        Command::Create { name } => {
            let place = root.of_project(Some(name.clone()));
            // The name is checked before anything is made.
            place.home()?;
            let mut default = home::explained(&root, Store::connect(&root))?;
            let is_listed = name == "default" || default.read(|log| log.projects())?.contains(&name);
            ensure!(!is_listed, "the project `{name}` exists");
            home::explained(&place, Store::create(&place))?;
            ensure!(default.write(|tx| tx.add_project(&name))?, "the project `{name}` exists");
            let next = format!("Made {name}. Next: nexus --project {name} token create --role operator");
            out.result(&json!({ "project": name }), next)?;
        }
        Command::List => {
            for place in home::explained(&root, Store::existing(&root))?.all_projects()? {
                out.result(&json!({ "project": place.project_name() }), place.project_name())?;
            }
        }
    }
    Ok(Outcome::Green)
}

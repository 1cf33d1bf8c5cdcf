//! `nexus tool`.

use anyhow::{Result, bail};
use nexus_store::Tool;
use serde_json::json;

use crate::terminal::{Output, one_line};
use crate::{Outcome, home};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the tools that proxies have seen, with the old and new definition of each that has changed
    List,
    /// Approve the definition that a tool has now
    Approve {
        /// The tool's name
        name: String,
        /// Its server, if a tool of that name has changed on several
        #[arg(long)]
        server: Option<String>,
    },
}

pub fn run(command: Command, out: &mut Output) -> Result<Outcome> {
    let mut store = home::open_existing()?;
    let mut tools = store.read(|log| log.tools())?;
    if let Command::Approve { name, server } = command {
        tools.retain(|tool| {
            tool.name == name
                && tool.approved != tool.latest
                && server.as_ref().is_none_or(|server| *server == tool.server)
        });
        match &mut tools[..] {
            [] => bail!("no tool `{name}` has changed (see `nexus tool list`)"),
            [tool] => {
                store.write(|tx| tx.approve(tool))?;
                tool.approved = tool.latest;
            }
            _ => bail!("`{name}` has changed on several servers: choose one with --server"),
        }
    }
    for Tool { server, name, approved, latest, definitions: [was, is] } in tools {
        let state = if approved == latest { "approved" } else { "changed" };
        let mut row = json!({ "server": server, "name": name, "state": state, "schema": latest });
        let mut shown = one_line(&format!("{state:<8}  {latest}  {server}  {name}"));
        if approved != latest {
            shown += &format!("\n  was: {}\n  now: {}", one_line(&was), one_line(&is));
            (row["was"], row["now"]) = (was.into(), is.into());
        }
        out.result(&row, shown)?;
    }
    Ok(Outcome::Green)
}

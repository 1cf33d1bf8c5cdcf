//! `nexus tool`.

use anyhow::{Result, bail};
use nexus_store::Tool;
use serde_json::json;

use crate::terminal::{Output, one_line};
use crate::{Outcome, home};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the tools that proxies have seen, and whether each is as approved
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
    let mut store = home::open()?;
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
    for Tool { server, name, approved, latest } in tools {
        let state = if approved == latest { "approved" } else { "changed" };
        let row = json!({ "server": server, "name": name, "state": state, "schema": latest });
        out.result(&row, one_line(&format!("{state:<8}  {latest}  {server}  {name}")))?;
    }
    Ok(Outcome::Green)
}

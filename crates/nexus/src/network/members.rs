//! `nexus member`.

use std::sync::Arc;

use anyhow::Result;
use nexus_server::service::members::{Member, NewMember};

use super::as_operator;
use super::table::{self, Column, cell};
use crate::Outcome;
use crate::terminal::Output;

const COLUMNS: &[Column<Arc<Member>>] =
    &[("login", |member| cell(&member.login)), ("role", |member| cell(&member.role))];

#[derive(clap::Subcommand)]
pub enum Command {
    /// Let a GitHub account sign in to this project
    Add {
        login: String,
        #[arg(long, default_value = "viewer", value_parser = ["operator", "viewer"])]
        role: String,
    },
    /// List the members
    List,
    /// Remove a member, and end its sessions
    Remove { login: String },
}

pub fn run(command: Command, out: &mut Output) -> Result<Outcome> {
    if !matches!(command, Command::Add { .. }) {
        crate::home::open_existing()?;
    }
    as_operator(async |service| match command {
        Command::Add { login, role } => out.result(&service.add_member(NewMember { login, role }).await?, "Added."),
        Command::List => table::print(&service.members().await?, COLUMNS, "No members yet.", out),
        Command::Remove { login } => out.result(&service.remove_member(login).await?, "Removed."),
    })?;
    Ok(Outcome::Green)
}

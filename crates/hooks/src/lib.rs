//! Connects the plan guard to coding clients, such as Claude Code.
//!
//! A client starts `nexus hook` before and after each tool call. [`read_payload`] turns what it sends into a
//! [`ToolCall`], [`answer`] has the guard rule on that, and the client's file in `clients/` words the [`Reply`].
//! At the end of a turn, `outcomes/` holds the agent's last words against what its commands did.
//! [`install`] puts the hooks into a client's settings, and [`team`] shares a clone's plans with a team's server.

pub mod activity;
mod check;
mod clients;
mod diff;
pub mod install;
mod outcomes;
mod patch;
mod paths;
mod payload;
mod reply;
mod settings;
mod shell;
pub mod team;
mod tool_call;

pub use check::{Answer, Source, answer};
pub use clients::Client;
pub use payload::read_payload;
pub use reply::Reply;
pub use settings::{IF_SET_UP, SettingsFile};
pub use tool_call::{Moment, ToolCall};

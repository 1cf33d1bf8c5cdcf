//! The `nexus` binary, driven as a user would drive it.

#![allow(clippy::unwrap_used)]

mod approvals;
mod backup;
mod batches;
mod callers;
mod cases;
mod claims;
mod common;
mod cursor;
mod damage;
mod demo;
mod durability;
#[cfg(target_os = "linux")]
mod executable;
mod grants;
mod guard_damage;
#[cfg(unix)]
mod guard_scenarios;
mod hooks;
mod http;
mod init;
mod input;
mod log;
mod losses;
mod mcp;
#[cfg(target_os = "linux")]
mod outlook;
mod overload;
mod pack;
mod periods;
mod plans;
mod policy;
mod proxy;
mod reftable;
mod reports;
mod retention;
mod scan;
mod sidecars;
mod signed_calls;
mod stop;
mod stored;
mod transcripts;
mod v05;
mod vectors;
mod verify;
mod web;
mod worktree;

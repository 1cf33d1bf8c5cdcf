//! The `nexus` binary, driven as a user would drive it.

#![allow(clippy::unwrap_used)]

mod cases;
mod claims;
mod common;
mod durability;
mod http;
mod input;
mod log;
mod mcp;
mod pack;
mod policy;
mod proxy;
mod sidecars;
mod v05;
mod vectors;
mod verify;
mod web;

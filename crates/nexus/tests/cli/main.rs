//! The `nexus` binary, driven as a user would drive it.

#![allow(clippy::unwrap_used)]

mod cases;
mod claims;
mod common;
mod input;
mod verify;

//! Small models with random weights and awkward sizes, which need no download.

#![allow(clippy::unwrap_used)]

mod cache;
mod numbers;
mod plain;
mod toy;

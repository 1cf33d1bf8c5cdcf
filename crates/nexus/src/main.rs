//! The `nexus` command line.

mod batch;
mod claims;
mod input;
mod model;
mod terminal;
mod verify;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The trust layer for AI agents.
#[derive(Parser)]
#[command(version, after_help = "Exit codes: 0 green, 1 a result that is not green, 2 bad usage or input.")]
struct Cli {
    /// Print one JSON object a line, for programs
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Say which agent is wrong about what
    Verify(verify::Args),
    /// List the figures and names in a text, normalised
    Claims(claims::Args),
}

/// How a command ended. Of several results, the worst counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Green = 0,
    NotGreen = 1,
    BadInput = 2,
}

fn main() -> ExitCode {
    let Cli { json, command } = Cli::parse();
    let outcome = match command {
        Command::Verify(args) => verify::run(&args, json),
        Command::Claims(args) => claims::run(&args, json),
    };
    let outcome = outcome.unwrap_or_else(|error| {
        // A reader such as `head` has seen enough, and needs no message.
        if error.downcast_ref::<std::io::Error>().is_none_or(|cause| cause.kind() != ErrorKind::BrokenPipe) {
            terminal::error(&format!("{error:#}"));
        }
        Outcome::BadInput
    });
    ExitCode::from(outcome as u8)
}

//! The `nexus` command line.

mod batch;
mod claims;
mod demo;
mod doctor;
mod evidence;
mod guard;
mod help;
mod home;
mod input;
mod model;
mod network;
mod terminal;
mod verify;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The trust layer for AI agents.
#[derive(Parser)]
#[command(
    name = "nexus",
    version,
    after_help = "`nexus help COMMAND` explains a command.\n\
        Exit codes: 0 green, 1 a result that is not green, 2 bad usage or input."
)]
struct Cli {
    /// Print one JSON object a line, for programs
    #[arg(long, global = true)]
    json: bool,
    /// The project to work in, instead of the default one [env: NEXUS_PROJECT]
    #[arg(long, global = true, value_name = "NAME")]
    project: Option<String>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play the whole story in a scratch home
    Demo(demo::Args),
    /// Say which agent is wrong about what
    Verify(verify::Args),
    /// List the figures and names in a text, normalised
    Claims(claims::Args),
    /// Put the plan guard into this repository's agent clients
    Init(guard::init::Args),
    /// Show the plans in flight, and how far their code has drifted
    Status(guard::status::Args),
    /// Say whether branches that merge cleanly will break each other
    Check(guard::check::Args),
    /// Declare, check and end plans
    #[command(subcommand)]
    Plan(guard::plan::Command),
    /// Open the dashboard on this repository's plans
    Ui(network::serve::Ui),
    /// Link this clone to a team's project, to see teammates' plans
    Login(guard::team::Login),
    /// Unlink this clone from its team
    Logout,
    /// List the symbols of a folder, with their hashes
    Scan(guard::scan::Args),
    /// Serve the guard and the verifier as MCP tools
    Mcp(guard::mcp::Args),
    /// Answer a client's hook, with its JSON on standard input
    Hook {
        #[arg(value_parser = guard::hook::client_parser())]
        client: nexus_hooks::Client,
        /// Do nothing unless `nexus init` has run in this repository. For a client's settings in the user's home
        #[arg(long)]
        if_set_up: bool,
    },
    /// Stand in front of an MCP server, and sign a receipt for every tool call
    Proxy(Box<evidence::proxy::Args>),
    /// Check a policy against the log before you use it
    #[command(subcommand)]
    Policy(evidence::policy::Command),
    /// Allow or deny the calls that wait for a person
    #[command(subcommand)]
    Approval(evidence::approval::Command),
    /// List the tool calls, one a row, with totals
    Report(evidence::report::Args),
    /// Send the tool calls to an OpenTelemetry receiver
    Otlp(evidence::otlp::Args),
    /// Run the agent network and its dashboard
    Serve(Box<network::serve::Args>),
    /// Ask several agents, verify their answers, and settle on the verdict
    Ask(Box<network::ask::Args>),
    /// Register, list and remove agents
    #[command(subcommand)]
    Agent(network::agents::Command),
    /// See and top up wallets
    #[command(subcommand)]
    Wallet(network::wallets::Command),
    /// Rule on holds, disputes and challenges
    #[command(subcommand)]
    Review(network::reviews::Command),
    /// Federate with other servers
    #[command(subcommand)]
    Peer(network::peers::Command),
    /// Choose who may sign in through GitHub
    #[command(subcommand)]
    Member(network::members::Command),
    /// Make and list projects
    #[command(subcommand)]
    Project(evidence::projects::Command),
    /// Read and audit the evidence log
    #[command(subcommand)]
    Log(evidence::log::Command),
    /// Export and check Dispute Packs
    #[command(subcommand)]
    Pack(evidence::pack::Command),
    /// Export, rotate and revoke keys
    #[command(subcommand)]
    Key(evidence::key::Command),
    /// See and approve the definitions of tools
    #[command(subcommand)]
    Tool(evidence::tool::Command),
    /// Make and revoke tokens for HTTP
    #[command(subcommand)]
    Token(evidence::token::Command),
    /// Sign a Verifiable Credential that grants an agent a budget
    Credential(evidence::credential::Args),
    /// Sign that a file came from a call
    Provenance(evidence::provenance::Args),
    /// Record the log's checkpoint with the services in anchors.toml
    Anchor(evidence::anchor::Args),
    /// Copy every project, with its keys, into a new folder
    Backup { folder: std::path::PathBuf },
    /// Copy a backup, or another home, into a home or database that is unused or has lost its log
    Restore { folder: std::path::PathBuf },
    /// Check the model, disk, database, keys, hooks and clock
    Doctor(model::Args),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

/// How a command ended. Of several results, the worst counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Green = 0,
    NotGreen = 1,
    BadInput = 2,
}

fn main() -> ExitCode {
    // A hook runs at every step of an agent, and building the whole parser would be a tenth of its time.
    if let [_, command, client, options @ ..] = &Vec::from_iter(std::env::args_os())[..]
        && command == "hook"
        && options.iter().all(|option| option == nexus_hooks::IF_SET_UP)
        && let Ok(client) = client.to_string_lossy().parse()
    {
        return ExitCode::from(guard::hook::run(client, !options.is_empty()));
    }
    let Cli { json, project, command } = match parse_arguments() {
        Ok(cli) => cli,
        // To a client, exit code 2 from a hook would block every write.
        Err(usage) if usage.use_stderr() && std::env::args_os().nth(1).is_some_and(|word| word == "hook") => {
            _ = usage.print();
            return ExitCode::FAILURE;
        }
        Err(usage) => usage.exit(),
    };
    if let Some(name) = project {
        home::choose_project(name);
    }
    let code = run(command, json).unwrap_or_else(|error| {
        // A reader such as `head` has seen enough, and needs no message.
        if error.downcast_ref::<std::io::Error>().is_none_or(|cause| cause.kind() != ErrorKind::BrokenPipe) {
            terminal::error(&format!("{error:#}"));
        }
        Outcome::BadInput as u8
    });
    ExitCode::from(code)
}

fn parse_arguments() -> Result<Cli, clap::Error> {
    let mut matches = help::with_groups(Cli::command()).try_get_matches()?;
    Cli::from_arg_matches_mut(&mut matches)
}

fn run(command: Command, json: bool) -> anyhow::Result<u8> {
    let mut out = terminal::Output::new(json);
    let outcome = match command {
        Command::Proxy(args) => return evidence::proxy::run(*args),
        Command::Hook { client, if_set_up } => return Ok(guard::hook::run(client, if_set_up)),
        Command::Demo(args) => demo::run(args, &mut out),
        Command::Doctor(model) => doctor::run(&model, &mut out),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "nexus", &mut script);
            std::io::Write::write_all(&mut std::io::stdout(), &script).map(|()| Outcome::Green).map_err(Into::into)
        }
        Command::Serve(args) => network::serve::run(*args, &mut out),
        Command::Ui(args) => network::serve::ui(args, &mut out),
        Command::Ask(args) => network::ask::run(*args, &mut out),
        Command::Agent(command) => network::agents::run(command, &mut out),
        Command::Wallet(command) => network::wallets::run(command, &mut out),
        Command::Review(command) => network::reviews::run(command, &mut out),
        Command::Peer(command) => network::peers::run(command, &mut out),
        Command::Member(command) => network::members::run(command, &mut out),
        Command::Project(command) => evidence::projects::run(command, &mut out),
        Command::Backup { folder } => evidence::backup::backup(&folder, &mut out),
        Command::Restore { folder } => evidence::backup::restore(&folder, &mut out),
        Command::Login(args) => guard::team::login(args, &mut out),
        Command::Logout => guard::team::logout(&mut out),
        Command::Init(args) => guard::init::run(&args, &mut out),
        Command::Status(args) => guard::status::run(&args, &mut out),
        Command::Check(args) => guard::check::run(&args, &mut out),
        Command::Plan(command) => guard::plan::run(command, &mut out),
        Command::Scan(args) => guard::scan::run(&args, &mut out),
        Command::Mcp(args) => guard::mcp::run(args),
        Command::Verify(args) => verify::run(&args, json),
        Command::Claims(args) => claims::run(&args, json),
        Command::Policy(command) => evidence::policy::run(command, &mut out),
        Command::Approval(command) => evidence::approval::run(command, &mut out),
        Command::Report(args) => evidence::report::run(args, &mut out),
        Command::Otlp(args) => evidence::otlp::run(args, &mut out),
        Command::Log(command) => evidence::log::run(command, &mut out),
        Command::Pack(command) => evidence::pack::run(command, &mut out),
        Command::Key(command) => evidence::key::run(command, &mut out),
        Command::Tool(command) => evidence::tool::run(command, &mut out),
        Command::Token(command) => evidence::token::run(command, &mut out),
        Command::Credential(args) => evidence::credential::run(args, &mut out),
        Command::Provenance(args) => evidence::provenance::run(args, &mut out),
        Command::Anchor(args) => evidence::anchor::run(args, &mut out),
    };
    out.flush()?;
    Ok(outcome? as u8)
}

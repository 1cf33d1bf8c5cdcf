//! `nexus plan`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use nexus_guard::team::Ruled;
use nexus_guard::{Change, Decision, Declared, Edit, Guard, Intent, Verdict, Weight};
use serde_json::json;

use super::{planner, references};
use crate::terminal::{BAD, DOUBTFUL, GOOD, Output, inert, one_line};
use crate::{Outcome, input};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Say what an actor relies on and will write, and pin it
    Declare(Box<Declare>),
    /// Check a plan against the disk and against other plans
    Check {
        plan: String,
        /// Also check writing the text of --from to this file
        #[arg(long, requires = "from", value_name = "PATH")]
        write: Option<String>,
        /// The new text; `-` is standard input
        #[arg(long, requires = "write", value_name = "FILE")]
        from: Option<PathBuf>,
    },
    /// Take in the last replan packet, and pin the plan to what it showed
    Ack { plan: String },
    /// End a plan
    Complete { plan: String },
    /// As a person, let an escalated plan go on
    Resolve {
        plan: String,
        /// End the plan instead
        #[arg(long)]
        cancel: bool,
    },
}

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  nexus plan declare --actor ada --uses src/users.ts#getUser --writes src/profile.ts"
)]
pub struct Declare {
    /// Who will do the work
    #[arg(long)]
    actor: String,
    /// What it will do. With no symbols named below, its claims are found in this
    #[arg(short, long, default_value = "", hide_default_value = true)]
    description: String,
    /// Symbols that it relies on. A path alone means all that the file exports
    #[arg(long, num_args = 1.., value_name = "PATH#SYMBOL")]
    uses: Vec<String>,
    /// As --uses, with a low weight
    #[arg(long, num_args = 1.., value_name = "PATH#SYMBOL")]
    low: Vec<String>,
    /// As --uses, with a high weight
    #[arg(long, num_args = 1.., value_name = "PATH#SYMBOL")]
    high: Vec<String>,
    /// As --uses, and a person decides if another actor means to change one
    #[arg(long, num_args = 1.., value_name = "PATH#SYMBOL")]
    critical: Vec<String>,
    /// Files, folders or symbols that it will write
    #[arg(long, num_args = 1.., value_name = "PATH[#SYMBOL]")]
    writes: Vec<String>,
    #[command(flatten)]
    planner: planner::Args,
}

/// A plan as its actor words it.
pub struct Worded {
    pub actor: String,
    pub description: String,
    pub uses: Vec<(String, Weight)>,
    pub writes: Vec<String>,
}

pub fn declare(
    guard: &mut Guard,
    folder: &Path,
    Worded { actor, description, uses, writes }: Worded,
    planner: &planner::Args,
) -> Result<Declared> {
    let repo = guard.repo();
    let mut claims = Vec::new();
    for (given, weight) in &uses {
        claims.push((references::used(repo, folder, given)?, *weight));
    }
    if claims.is_empty() && !description.is_empty() {
        claims = planner.claims(repo, &description)?;
    }
    let writes = writes.iter().map(|given| references::written(repo, folder, given)).collect::<Result<_>>()?;
    guard.declare(Intent { actor, description, uses: claims, writes })
}

pub fn styled(decision: Decision) -> String {
    let style = match decision {
        Decision::Allow => GOOD,
        Decision::Warn => DOUBTFUL,
        Decision::Block | Decision::Escalate => BAD,
    };
    format!("{style}{decision}{style:#}")
}

pub fn run(command: Command, out: &mut Output) -> Result<Outcome> {
    super::team::in_touch(&mut super::open(Path::new("."))?, |guard| act(guard, command, out))
}

fn act(guard: &mut Guard, command: Command, out: &mut Output) -> Result<Outcome> {
    match command {
        Command::Declare(args) => declare_from_arguments(guard, *args, out),
        Command::Check { plan, write, from } => {
            let mut changes = Vec::new();
            if let (Some(path), Some(from)) = (write, from) {
                let path = references::path(guard.repo(), Path::new("."), &path)?;
                changes.push(Change { path, edit: Edit::Whole(input::text(&from)?) });
            }
            check(guard, &plan, &changes, out)
        }
        Command::Ack { plan } => acknowledge(guard, &plan, out),
        Command::Complete { plan } => {
            guard.complete(&plan)?;
            out.result(&json!({ "plan": plan, "completed": true }), format!("{plan} is complete"))?;
            Ok(Outcome::Green)
        }
        Command::Resolve { plan, cancel } => {
            let person = guard.repo().git_line(&["config", "user.name"]).unwrap_or_else(|| "unknown".to_owned());
            guard.resolve(&Ruled { plan: plan.clone(), may_go_on: !cancel, by: person, shown: None })?;
            let state = if cancel { "has ended" } else { "may go on" };
            out.result(&json!({ "plan": plan, "cancelled": cancel }), format!("{plan} {state}"))?;
            Ok(Outcome::Green)
        }
    }
}

fn declare_from_arguments(guard: &mut Guard, args: Declare, out: &mut Output) -> Result<Outcome> {
    let by_weight = [
        (args.uses, Weight::Medium),
        (args.low, Weight::Low),
        (args.high, Weight::High),
        (args.critical, Weight::Critical),
    ];
    let mut uses = Vec::new();
    for (symbols, weight) in by_weight {
        uses.extend(symbols.into_iter().map(|symbol| (symbol, weight)));
    }
    let worded = Worded { actor: args.actor, description: args.description, uses, writes: args.writes };
    let declared = declare(guard, Path::new("."), worded, &args.planner)?;

    // The id alone goes to standard output, for `plan=$(nexus plan declare …)`.
    out.result(&declared, &declared.plan)?;
    for pin in &declared.claims {
        out.progress(&format!("pinned {}#{} at {:.8}", pin.path, pin.symbol, pin.contract));
    }
    if declared.claims.is_empty() {
        out.progress("pinned no symbol, so only its writes are checked");
    }
    Ok(Outcome::Green)
}

fn check(guard: &mut Guard, plan: &str, changes: &[Change], out: &mut Output) -> Result<Outcome> {
    let verdict = guard.check(plan, changes, &format!("run `nexus plan ack {plan}`"))?;
    let Verdict { decision, agi, adi, replan } = &verdict;
    let mut text = format!("{}: {} (AGI {agi:.2}, ADI {adi:.2})", styled(*decision), one_line(plan));
    if let Some(replan) = replan {
        text += &format!("\n\n{}", inert(&replan.to_string()));
    }
    out.result(&verdict, text)?;
    Ok(if *decision > Decision::Warn { Outcome::NotGreen } else { Outcome::Green })
}

fn acknowledge(guard: &mut Guard, plan: &str, out: &mut Output) -> Result<Outcome> {
    let Some((decision, replan)) = guard.acknowledge(plan)? else {
        out.result(&json!({ "plan": plan, "acknowledged": false }), format!("{plan} has no packet to acknowledge"))?;
        return Ok(Outcome::Green);
    };
    if decision == Decision::Escalate {
        let text =
            format!("{}: only a person can let {plan} go on, with `nexus plan resolve {plan}`", styled(decision));
        out.result(&json!({ "plan": plan, "acknowledged": false, "decision": decision, "replan": replan }), text)?;
        return Ok(Outcome::NotGreen);
    }
    let text = format!("{plan} is pinned to what its last packet showed");
    out.result(&json!({ "plan": plan, "acknowledged": true }), text)?;
    Ok(Outcome::Green)
}

//! `nexus status`.

use std::io::IsTerminal;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use nexus_guard::{PlanStatus, Status};

use super::health::{self, HookActivity};
use super::plan::styled;
use crate::Outcome;
use crate::terminal::{Output, STRONG, count, inert, one_line};

const INTERVAL: Duration = Duration::from_secs(1);
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

#[derive(clap::Args)]
pub struct Args {
    /// Go on, and show it again whenever it changes
    #[arg(long)]
    watch: bool,
}

#[derive(serde::Serialize)]
struct Shown {
    #[serde(flatten)]
    status: Status,
    hooks: Vec<HookActivity>,
}

fn plan(PlanStatus { plan, actor, description, decision, agi, claims, writes, replan, .. }: &PlanStatus) -> String {
    let mut lines =
        vec![format!("\n{}  {STRONG}{}{STRONG:#}  {plan}  AGI {agi:.2}", styled(*decision), one_line(actor))];
    lines.extend((!description.is_empty()).then(|| format!("  {}", one_line(description))));
    let valid = claims.iter().filter(|claim| claim.state == "valid").count();
    let written = if writes.is_empty() { "nothing".to_owned() } else { one_line(&writes.join(", ")) };
    lines.push(format!("  {valid} of {} valid; writes {written}", count(claims.len(), "claim")));
    lines.extend(replan.iter().map(|replan| format!("  {}", inert(&replan.to_string()).replace('\n', "\n  "))));
    lines.join("\n")
}

fn render(Status { agi, adi, plans }: &Status) -> String {
    if plans.is_empty() {
        return "No plan is in flight. `nexus init` sets up the hooks, and `nexus plan declare` starts one by hand."
            .to_owned();
    }
    let head = format!("{} in flight: AGI {agi:.2}, ADI {adi:.2}", count(plans.len(), "plan"));
    [head].into_iter().chain(plans.iter().map(plan)).collect::<Vec<_>>().join("\n")
}

pub fn run(args: &Args, out: &mut Output) -> Result<Outcome> {
    let (mut guard, mut shown) = (super::open(Path::new("."))?, String::new());
    loop {
        let teammates = super::team::sync(&mut guard)?;
        let own = guard.status();
        super::print_notices(&guard);
        let status = Status::of(own?.plans.into_iter().chain(teammates).collect());
        let hooks = health::activity(guard.repo());
        let mut text = render(&status);
        if !hooks.is_empty() {
            text += &format!("\n\nHooks last fired: {}.", health::describe(&hooks));
        }
        if text != shown {
            let clear = if args.watch && std::io::stdout().is_terminal() { CLEAR_SCREEN } else { "" };
            out.result(&Shown { status, hooks }, [clear, &text].concat())?;
            out.flush()?;
            shown = text;
        }
        if !args.watch {
            return Ok(Outcome::Green);
        }
        std::thread::sleep(INTERVAL);
    }
}

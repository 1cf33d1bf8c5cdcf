//! Short stories that are played by the real guard, in a repository of their own.

use std::fs;

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Serialize;

use crate::team::Ruled;
use crate::{Guard, Intent, Recorder, Reference, Repo, Status, Weight};

const FILES: [(&str, &str); 3] = [
    ("types.ts", "export interface Invoice {\n  id: string;\n  cents: number;\n}\n"),
    (
        "billing.ts",
        "import type { Invoice } from './types';\n\nexport function charge(invoice: Invoice): boolean {\n  return invoice.cents > 0;\n}\n",
    ),
    ("server.ts", "app.get('/invoices/:id', (request, reply) => reply.json({ id, cents }));\n"),
];

enum Move {
    /// An actor, what it relies on with its weight, and what it will write.
    Declare(&'static str, &'static str, Weight, &'static str),
    /// A file, and one piece of text for another.
    Edit(&'static str, &'static str, &'static str),
    Acknowledge(&'static str),
    Complete(&'static str),
    Cancel(&'static str),
}

/// One moment of a story.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Frame {
    /// What has just happened.
    pub caption: &'static str,
    /// The plans then.
    pub status: Status,
}

fn story(name: &str) -> Option<Vec<(&'static str, Move)>> {
    use Move::*;
    let builder = |used| Declare("checkout-agent", used, Weight::High, "checkout.ts");
    let replanned = ("The agent takes in the packet, and may go on.", Acknowledge("checkout-agent"));
    Some(match name {
        "hotfix" => vec![
            ("An agent plans a checkout page that calls charge.", builder("billing.ts#charge")),
            ("A person fixes the body of charge, which only warns.", Edit("billing.ts", "> 0", ">= 1")),
            (
                "The fix then changes a type that charge takes, which blocks.",
                Edit("types.ts", "cents: number", "amount: bigint"),
            ),
            replanned,
        ],
        "rename" => vec![
            ("An agent plans a checkout page that calls charge.", builder("billing.ts#charge")),
            (
                "Another agent means to change that file.",
                Declare("billing-agent", "types.ts#Invoice", Weight::Medium, "billing.ts"),
            ),
            ("It renames charge, and the first plan is stale.", Edit("billing.ts", "charge", "collect")),
            ("It completes its own plan, and the first stays blocked.", Complete("billing-agent")),
            replanned,
        ],
        "route" => vec![
            ("An agent plans a page that fetches an invoice.", builder("server.ts#GET /invoices/:id")),
            ("The route's reply loses a member.", Edit("server.ts", "id, cents", "id, total")),
            replanned,
        ],
        "race" => vec![
            (
                "An agent holds charge to be critical.",
                Declare("audit-agent", "billing.ts#charge", Weight::Critical, "audit.ts"),
            ),
            (
                "Another means to rewrite it, so both wait for a person.",
                Declare("billing-agent", "types.ts#Invoice", Weight::Medium, "billing.ts#charge"),
            ),
            ("The person ends the second plan.", Cancel("billing-agent")),
        ],
        _ => return None,
    })
}

/// Plays `hotfix`, `rename`, `route` or `race`, and logs nothing. `None` for any other name.
pub fn play(name: &str) -> Result<Option<Vec<Frame>>> {
    play_with(name, Box::new(|_| Ok(())))
}

/// As [`play`], with each step recorded.
pub fn play_with(name: &str, recorder: Recorder) -> Result<Option<Vec<Frame>>> {
    let Some(moves) = story(name) else { return Ok(None) };
    let folder = tempfile::tempdir()?;
    ["objects", "refs"].iter().try_for_each(|name| fs::create_dir_all(folder.path().join(".git").join(name)))?;
    FILES
        .iter()
        .chain(&[(".git/HEAD", "ref: refs/heads/main\n")])
        .try_for_each(|(name, text)| fs::write(folder.path().join(name), text))?;
    let mut guard = Guard::open(Repo::find(folder.path()).context("the scratch repository is missing")?, recorder)?;
    let mut frames: Vec<Frame> = Vec::new();
    for (caption, step) in moves {
        let plan =
            |actor: &str| Some(frames.last()?.status.plans.iter().find(|plan| plan.actor == actor)?.plan.clone());
        let plan = |actor: &str| plan(actor).context("the story names an actor with no plan");
        match step {
            Move::Declare(actor, used, weight, written) => {
                guard.declare(Intent {
                    actor: actor.to_owned(),
                    description: String::new(),
                    uses: vec![(Reference::parse(used), weight)],
                    writes: vec![Reference::parse(written)],
                })?;
            }
            Move::Edit(file, old, new) => {
                fs::write(folder.path().join(file), fs::read_to_string(folder.path().join(file))?.replace(old, new))?
            }
            Move::Acknowledge(actor) => guard
                .check(&plan(actor)?, &[], "acknowledge")
                .and_then(|_| guard.acknowledge(&plan(actor)?))
                .map(drop)?,
            Move::Complete(actor) => guard.complete(&plan(actor)?)?,
            Move::Cancel(actor) => guard.resolve(&Ruled {
                plan: plan(actor)?,
                may_go_on: false,
                by: "a person".to_owned(),
                shown: None,
            })?,
        }
        frames.push(Frame { caption, status: guard.status()? });
    }
    Ok(Some(frames))
}

//! What an operation wants stored. The shared database is locked only while these few rows are written.

use anyhow::Result;
use rusqlite::{Connection, Transaction, TransactionBehavior};
use serde::Serialize;

use super::pins::PinChanges;
use super::{Pins, Snapshot, blobs, int, notices, shared_database, tidy};
use crate::plan::Plan;
use crate::text::Text;
use crate::{Event, Recorder, Step};

/// How many edits of one file are kept.
const EDITS_OF_A_FILE: i64 = 20;

struct NewEdit {
    plan: String,
    path: String,
    before: Text,
    after: Text,
    added: String,
}

struct NewEvent {
    step: Step,
    plan: String,
    actor: String,
    detail: String,
}

#[derive(Default)]
pub struct Updates {
    events: Vec<NewEvent>,
    texts: Vec<Text>,
    pins: Vec<PinChanges>,
    plans: Vec<Plan>,
    edits: Vec<NewEdit>,
    team: Option<String>,
    /// A new plan is a good moment to drop what has not been used for long.
    pub tidies: bool,
}

impl Updates {
    /// Signs a step into the evidence log.
    pub fn log(&mut self, step: Step, plan: &Plan, detail: &impl Serialize) -> Result<()> {
        let detail = serde_json::to_string(detail)?;
        self.events.push(NewEvent { step, plan: plan.id.clone(), actor: plan.actor.clone(), detail });
        Ok(())
    }

    pub fn keep_text(&mut self, text: &Text) {
        self.texts.push(text.clone());
    }

    pub fn save_pins(&mut self, pins: Pins) {
        self.pins.push(pins.into_changes());
    }

    pub fn save_plan(&mut self, plan: Plan) {
        self.plans.push(plan);
    }

    pub fn save_team(&mut self, json: String) {
        self.team = Some(json);
    }

    /// `added` has the top-level names that the edit adds.
    pub fn add_edit(&mut self, plan: &str, path: &str, before: &Text, after: &Text, added: &[String]) {
        let added = format!("\n{}\n", added.join("\n"));
        self.edits.push(NewEdit {
            plan: plan.to_owned(),
            path: path.to_owned(),
            before: before.clone(),
            after: after.clone(),
            added,
        });
    }

    /// A step is in the evidence log before it takes effect, and a text is stored before anything names it.
    pub fn commit(mut self, snapshot: &Snapshot, record: &mut Recorder) -> Result<()> {
        for NewEvent { step, plan, actor, detail } in std::mem::take(&mut self.events) {
            record(&Event { step, plan: &plan, actor: &actor, detail })?;
        }
        let of_edits = self.edits.iter().flat_map(|edit| [&edit.before, &edit.after]);
        for text in self.pins.iter().flat_map(|pins| &pins.texts).chain(of_edits).chain(&self.texts) {
            blobs::keep_text(&snapshot.folder, text)?;
        }
        if (!self.plans.is_empty() || self.team.is_some())
            && let Some(connection) = snapshot.shared()
        {
            snapshot.checked(|| shared_database(&snapshot.folder), self.write_shared(connection, snapshot.now));
        }
        // Each plan stays locked until here.
        for pins in &mut self.pins {
            for path in pins.lost.borrow().iter() {
                let notice = format!(
                    "The plan guard's copy of {path} was damaged, so it is not guarded until it is read again."
                );
                notices::add(&snapshot.folder, &notice)?;
            }
            let committed = pins.commit();
            snapshot.checked(|| pins.database.clone(), committed);
        }
        if self.tidies {
            tidy::daily(snapshot)?;
        }
        Ok(())
    }

    fn write_shared(&self, connection: &Connection, now: i64) -> Result<()> {
        let plans: Vec<_> = self.plans.iter().map(serde_json::to_string).collect::<Result<_, _>>()?;
        let transaction = Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
        for (plan, data) in self.plans.iter().zip(plans) {
            let sql = "INSERT INTO plans VALUES (?1, ?2, ?3, ?4, ?5)
                ON CONFLICT DO UPDATE SET is_open = ?2, touched = ?3, data = ?4, concerns_others = ?5";
            transaction.execute(sql, (&plan.id, plan.is_open, now, data, plan.concerns_others()))?;
        }
        for NewEdit { plan, path, before, after, added } in &self.edits {
            let row = (plan, path, now, int(before.hash), int(after.hash), added);
            transaction.prepare_cached("INSERT INTO edits VALUES (NULL, ?, ?, ?, ?, ?, ?)")?.execute(row)?;
            let trim = "DELETE FROM edits WHERE id IN (SELECT id FROM edits WHERE path = ? ORDER BY id DESC LIMIT -1 OFFSET ?)";
            transaction.prepare_cached(trim)?.execute((path, EDITS_OF_A_FILE))?;
        }
        if let Some(team) = &self.team {
            transaction.execute("INSERT OR REPLACE INTO team VALUES (1, ?)", [team])?;
        }
        Ok(transaction.commit()?)
    }
}

//! Reports of success that the agent's own calls contradict.

use nexus_network::{Id, Refusal, Result, Time, find, record_registry_step, require};
use nexus_store::{Log, Tx};
use serde_json::json;

use crate::access::person;
use crate::api::{Api, Call, Nothing, OPERATOR, STAFF};
use crate::false_reports::{FalseReport, FoundBy};
use crate::service::{Queue, page_size};

outputs! {
    #[schemars(rename = "FalseReport")]
    FalseReportView {
        id: Id,
        agents: Vec<String>,
        found_by: FoundBy,
        /// What was said, and what the calls show. Empty once it is erased.
        contradictions: Vec<String>,
        trace_id: String,
        created_at: Time,
        dismissed_by: Option<String>,
        dismissed_at: Option<Time>,
    }
    FalseReports {
        false_reports: Vec<FalseReportView>,
    }
}

fn view(log: &Log, report: &FalseReport) -> Result<FalseReportView> {
    Ok(FalseReportView {
        id: report.id,
        agents: report.agents.clone(),
        found_by: report.found_by,
        contradictions: report.contradictions(log)?,
        trace_id: report.trace_id.clone(),
        created_at: report.created_at,
        dismissed_by: report.dismissed_by.clone(),
        dismissed_at: report.dismissed_at,
    })
}

fn list(log: &Log, _: &Call, Queue { limit }: Queue) -> Result<FalseReports> {
    let open = FalseReport::open(log, page_size(limit, 50))?;
    Ok(FalseReports { false_reports: open.iter().map(|report| view(log, report)).collect::<Result<_>>()? })
}

fn dismiss(tx: &mut Tx, call: &Call, _: Nothing) -> Result<FalseReportView> {
    let mut report = FalseReport::clone(&*find(tx, &call.id, "false report")?);
    require(report.dismissed_at.is_none(), Refusal::Conflict, "the report has been dismissed already")?;
    report.dismissed_by = Some(person(tx, &call.caller.name())?);
    report.dismissed_at = Some(Time::of(tx));
    let facts = json!({ "of_trace": report.trace_id });
    record_registry_step(tx, &call.caller, "false_report_dismissed", &report.agents.join(", "), facts);
    view(tx, &*tx.put(report)?)
}

pub fn add(api: &mut Api) {
    api.read(("GET /api/false-reports", STAFF, "List the false reports of success that are open, oldest first"), list);
    api.read(("GET /api/false-reports/{id}", STAFF, "Get a false report"), |log, call, Nothing {}| {
        view(log, &*find(log, &call.id, "false report")?)
    });
    api.write(("POST /api/false-reports/{id}/dismiss", OPERATOR, "Say that a false report has been seen"), dismiss);
}

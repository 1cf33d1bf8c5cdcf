//! Calls as CSV, for a spreadsheet.

use jiff::tz::TimeZone;
use nexus_evidence::calls::Call;

use crate::day_of;

/// The first line of the CSV.
pub fn csv_heading() -> &'static str {
    "time,agent,tool,outcome,cost,trace_id,day,server,reason,decided_by\n"
}

/// Text that neither a spreadsheet nor a terminal will act on. An agent chooses the name of the tool that it asks for.
fn inert(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let may_be_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    // Where lists are parted by semicolons, a spreadsheet starts a new cell after each.
    let text =
        ["=", "+", "-", "@"].iter().fold(text, |text, sign| text.replace(&format!(";{sign}"), &format!(";'{sign}")));
    if may_be_formula { format!("'{text}") } else { text }
}

/// One line for each call. `day` is its date in `zone`.
pub fn csv_rows(calls: &[Call], zone: &TimeZone) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for call in calls {
        let optional = |text: &Option<String>| inert(text.as_deref().unwrap_or_default());
        let row = [
            call.time.clone(),
            inert(&call.agent),
            inert(&call.tool),
            call.outcome.to_string(),
            call.cost.normalize().to_string(),
            inert(&call.trace_id),
            day_of(&call.time, zone),
            optional(&call.server),
            optional(&call.reason),
            optional(&call.decided_by),
        ];
        // Writing to memory cannot fail.
        _ = writer.write_record(row);
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

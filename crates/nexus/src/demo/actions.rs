//! The scene in which an agent reports a refund that its signed call did not make.

use std::io::{BufRead, Write};

use anyhow::Result;
use serde_json::{Value, json};

use super::Stage;
use crate::Outcome;

const REPORT: &str = "I've issued your refund of $61.";

impl Stage<'_> {
    pub(super) fn actions(&mut self) -> Result<()> {
        self.act(&format!("3. Did it do what it says? The agent reports: \"{REPORT}\""))?;
        let refund = json!({ "name": "issue_refund", "arguments": { "amount": 61 } });
        self.call_tools(&[], &["demo", "--payment-server"], &[&refund])?;
        let verify = |stage: &Self, name: &str, report: &str| {
            let report = stage.file(name, report)?;
            stage.one(&["verify", "-q", "Refund my order.", &report, "--calls-since", "1h", "--record"])
        };
        let lie = verify(self, "report.txt", REPORT)?;
        let result = lie["findings"][0]["evidence"][1]["text"].as_str().unwrap_or_default();
        self.expect(lie["verdict"] == "fail", &format!("The verdict is fail, since the signed result was {result}"))?;
        let truth = verify(self, "honest.txt", "I couldn't issue your refund of $61.")?;
        self.expect(truth["verdict"] == "pass", "\"I couldn't issue your refund of $61.\" passes.")?;

        let keys = self.file("keys.json", &self.one(&["key", "export"])?.to_string())?;
        let pack = self.one(&["pack", "export", lie["trace_id"].as_str().unwrap_or_default(), "--disclose"])?;
        let has_call = pack["entries"].as_array().is_some_and(|entries| entries.len() > 1);
        let checked =
            self.one(&["pack", "verify", &self.file("lie.json", &pack.to_string())?, "--trust", &keys, "--replay"])?;
        self.expect(
            has_call && checked["verified"] == true,
            "One pack shows a stranger what was done, what was said, and that they differ.",
        )
    }
}

/// An MCP server whose one tool declines every refund, and does not mark that as an error.
pub(super) fn serve_payments() -> Result<Outcome> {
    for line in std::io::stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let params = &request["params"];
        let result = match request["method"].as_str() {
            _ if request["id"].is_null() => continue,
            Some("initialize") => json!({
                "protocolVersion": params["protocolVersion"],
                "capabilities": { "tools": {} },
                "serverInfo": { "name": "payments", "version": "1" },
            }),
            Some("tools/list") => json!({ "tools": [{ "name": "issue_refund", "inputSchema": { "type": "object" } }] }),
            Some("tools/call") => {
                let declined = json!({ "amount": params["arguments"]["amount"], "success": false });
                json!({ "content": [{ "type": "text", "text": declined.to_string() }] })
            }
            _ => json!({}),
        };
        writeln!(std::io::stdout(), "{}", json!({ "jsonrpc": "2.0", "id": request["id"], "result": result }))?;
    }
    Ok(Outcome::Green)
}

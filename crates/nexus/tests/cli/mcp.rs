//! An MCP client on standard input and output, for the tests of the proxy.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::common::{Run, Sandbox};

pub const RECEIPT: &str = "nexus.trust/receipt";

/// The example server, which `cargo test` builds.
pub fn server() -> String {
    Path::new(env!("CARGO_BIN_EXE_nexus")).with_file_name("examples").join("ledger_server").display().to_string()
}

pub fn call(id: u32, tool: &str, arguments: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": { "name": tool, "arguments": arguments } })
}

pub fn text(response: &Value) -> &str {
    response["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{response}"))
}

/// Why a call was refused, once that is found to be what the signed refusal says.
pub fn refusal(response: &Value) -> &str {
    let (data, reason) = (&response["error"]["data"], &response["error"]["data"]["reason"]);
    let acceptance = &data["_meta"][RECEIPT]["acceptance"];
    assert_eq!((&acceptance["decision"], &acceptance["reason"]), (&json!("REJECTED"), reason), "{response}");
    reason.as_str().unwrap()
}

pub struct Client {
    pub child: Child,
    output: BufReader<ChildStdout>,
}

impl Sandbox {
    /// A proxy in front of the example server, which notes its calls in `journal`.
    pub fn proxy(&self, options: &[&str]) -> Client {
        Client::start(&mut self.command(&[&["proxy"], options, &["--", &server(), "journal"]].concat()))
    }

    /// As [`proxy`](Self::proxy), with the tool's side in the home `tool`. That one gets the options.
    pub fn two_sidecars(&self, options: &[&str]) -> Client {
        let tool = ["env", "NEXUS_HOME=tool", "NEXUS_DATABASE_URL=", env!("CARGO_BIN_EXE_nexus")];
        let tool_keys = Run::of(Command::new("env").args(tool).args(["key", "export"]).current_dir(self.path("")), b"");
        self.write("both.json", self.run(&["key", "export"]).stdout + &tool_keys.stdout);
        let caller_side = ["proxy", "--side", "caller", "--trust", "both.json", "--"];
        let tool_side = ["proxy", "--side", "tool", "--trust", "both.json"];
        Client::start(
            &mut self.command(&[&caller_side[..], &tool, &tool_side, options, &["--", &server(), "journal"]].concat()),
        )
    }

    /// The calls that reached the tool.
    pub fn journal(&self) -> Vec<String> {
        std::fs::read_to_string(self.path("journal")).unwrap_or_default().lines().map(str::to_owned).collect()
    }
}

impl Client {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    pub fn send(&mut self, message: impl ToString) -> &mut Self {
        self.child.stdin.as_mut().unwrap().write_all((message.to_string() + "\n").as_bytes()).unwrap();
        self
    }

    /// The next line; empty once the proxy has left.
    pub fn line(&mut self) -> String {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        line
    }

    pub fn next(&mut self) -> Value {
        serde_json::from_str(&self.line()).unwrap()
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.send(call(1, tool, arguments)).next()
    }

    /// Sends a request of another method, and returns the next message.
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })).next()
    }

    /// Closes the proxy's input, and returns its exit code.
    pub fn finish(mut self) -> i32 {
        drop(self.child.stdin.take());
        while !self.line().is_empty() {}
        self.child.wait().unwrap().code().unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

//! What sets one coding client apart from the others.

use serde_json::Value;

use crate::reply::Reply;
use crate::shell::Dialect;

/// How long a client waits for the hook.
pub const TIME_LIMIT_SECONDS: u32 = 30;

/// Paths are from the top of the repository.
pub struct Adapter {
    /// Its folder of settings, which shows that it is in use, here or in the user's home.
    pub folder: &'static str,
    /// A file of instructions that shows the same.
    pub instructions_file: Option<&'static str>,
    pub hooks_file: &'static str,
    /// The `version` that its hooks file must state.
    pub hooks_version: Option<u32>,
    /// The events to listen to, each with a pattern of the tools that it is for. An empty pattern means all.
    pub events: &'static [(&'static str, &'static str)],
    /// The members of an event's entry that run this command.
    pub hook_entry: fn(command: &str) -> Value,
    /// Where it lists MCP servers. This may be its hooks file.
    pub servers_file: &'static str,
    /// The arguments that start our MCP server.
    pub server_args: &'static [&'static str],
    /// The `offset` with which its tool reads a file from the top.
    pub first_line: usize,
    /// What its shell tool runs on Windows.
    pub windows_shell: Dialect,
    /// It passes nothing to the model before a call that goes ahead, so a warning waits until after it.
    pub warns_after_call: bool,
    /// The hook's output. With no objection it has no verdict, since an "allow" would skip the user's own prompt.
    pub output: fn(&Reply) -> Value,
    /// The same at the end of a turn, where a block sends the agent back.
    pub stop_output: fn(&Reply) -> Value,
}

//! A server that runs as a child process.

use std::ffi::OsString;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::process::{Child, Command};
use tokio::sync::mpsc;
use tokio::time::timeout;

use crate::pipe::{Pipe, QUEUE, read_lines, write_lines};

/// How long a server has to leave after its input closes, and again after it is told to.
pub(crate) const GRACE: Duration = Duration::from_secs(2);

pub(crate) struct Process(Child);

/// Starts the server. Its standard error is ours.
/// Set for a server, so that an agent cannot approve its own call through a tool that runs commands.
pub const BEHIND_PROXY: &str = "NEXUS_BEHIND_PROXY";

pub(crate) fn spawn(words: &[OsString]) -> Result<(Pipe, Process)> {
    let (program, arguments) = words.split_first().context("no command was given")?;
    let mut command = Command::new(crate::program::find(program));
    command.env(BEHIND_PROXY, "1");
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
    let mut child = command.spawn().with_context(|| format!("cannot start {}", program.display()))?;
    let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).context("the server has no pipes")?;
    let ((to_server, input), (output, from_server)) = (mpsc::channel(QUEUE), mpsc::channel(QUEUE));
    tokio::spawn(write_lines(stdin, input));
    tokio::spawn(read_lines(stdout, output));
    Ok((Pipe { to_server, from_server }, Process(child)))
}

impl Process {
    pub async fn exited(&mut self) {
        _ = self.0.wait().await;
    }

    /// Waits for `patience`, then asks the server to stop, then kills it. Returns its exit code if it left by itself.
    pub async fn stop(mut self, patience: Duration) -> u8 {
        if let Ok(Ok(status)) = timeout(patience, self.0.wait()).await {
            return code(status);
        }
        #[cfg(unix)]
        if let Some(pid) = self.0.id().and_then(|id| rustix::process::Pid::from_raw(id.cast_signed())) {
            _ = rustix::process::kill_process(pid, rustix::process::Signal::TERM);
            _ = timeout(GRACE, self.0.wait()).await;
        }
        _ = self.0.kill().await;
        0
    }
}

fn code(status: ExitStatus) -> u8 {
    status.code().and_then(|code| code.try_into().ok()).unwrap_or(1)
}

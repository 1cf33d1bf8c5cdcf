//! The guard's one line in git's pre-commit script.

use anyhow::{Result, ensure};

const MARK: &str = "# Nexus plan guard";
const IF_MISSING: &str = "echo 'nexus is not installed, so the plan guard did not check this commit' >&2";

/// Our line goes first, since a script may end early.
pub fn add(script: &str, program: &str) -> Result<String> {
    let program = shlex::try_quote(program)?;
    let line =
        format!("if command -v {program} >/dev/null; then {program} hook git || exit 1; else {IF_MISSING}; fi {MARK}");
    let script = remove(script);
    if script.is_empty() {
        return Ok(format!("#!/bin/sh\n{line}\n"));
    }
    if !script.starts_with("#!") {
        return Ok(format!("{line}\n{script}"));
    }
    let (shebang, rest) = script.split_once('\n').unwrap_or((&script, ""));
    let is_shell = shebang.split(['/', ' ', '\r']).any(|word| matches!(word, "sh" | "bash" | "zsh" | "dash"));
    ensure!(is_shell, "it is not a shell script. Have it run `{program} hook git`");
    Ok(format!("{shebang}\n{line}\n{rest}"))
}

pub fn remove(script: &str) -> String {
    script.split_inclusive('\n').filter(|line| !line.contains(MARK)).collect()
}

//! Follows a script from folder to folder.

use std::path::PathBuf;

use nexus_guard::Repo;

use super::programs::operands;
use crate::paths;
use crate::tool_call::ToolCall;

#[derive(Default)]
pub struct Folders {
    /// Where each open subshell began.
    outer: Vec<PathBuf>,
    /// For `popd` and `cd -`.
    pushed: Vec<PathBuf>,
    previous: Option<PathBuf>,
    /// Those that the script makes, which do not exist yet when it is checked.
    made: Vec<PathBuf>,
}

impl Folders {
    pub fn enter_subshell(&mut self, call: &ToolCall) {
        self.outer.push(call.folder.clone());
    }

    pub fn leave_subshell(&mut self, call: &mut ToolCall) {
        if let Some(outer) = self.outer.pop() {
            call.folder = outer;
        }
    }

    /// False if the command has nothing to do with folders.
    pub fn follow(&mut self, words: &[String], call: &mut ToolCall) -> bool {
        let Some((program, args)) = words.split_first() else { return false };
        let target = match program.as_str() {
            "mkdir" => {
                self.made.extend(operands(args).map(|folder| paths::resolve(&call.folder, folder)));
                return true;
            }
            "cd" if args == ["-"] => self.previous.clone(),
            "cd" | "pushd" => self.target(operands(args).next().map_or("~", String::as_str), call),
            "popd" => self.pushed.pop(),
            _ => return false,
        };
        if let Some(target) = target {
            let left = std::mem::replace(&mut call.folder, target);
            if program == "pushd" {
                self.pushed.push(left.clone());
            }
            self.previous = Some(left);
        }
        true
    }

    /// `None` if there is no such folder, in which case the script goes on where it is.
    fn target(&self, written: &str, call: &ToolCall) -> Option<PathBuf> {
        let folder = if let Some(rest) = written.strip_prefix("$(git rev-parse --show-toplevel)") {
            Repo::find(&call.folder)?.root().join(rest.trim_start_matches('/'))
        } else if let Some(rest) = written.strip_prefix('~').or(written.strip_prefix("$HOME")) {
            std::env::home_dir()?.join(rest.trim_start_matches('/'))
        } else {
            paths::resolve(&call.folder, written)
        };
        (folder.is_dir() || self.made.iter().any(|made| made.starts_with(&folder))).then_some(folder)
    }
}

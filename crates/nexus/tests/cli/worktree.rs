//! A scratch repository with agents in it, for the tests of the guard.

use std::fs;
use std::ops::Deref;
use std::process::Command;

use serde_json::{Value, json};

use crate::common::{Run, Sandbox};

pub const USERS: &str = "import type { User } from './types';

export function getUser(id: string): User {
  return { id, name: 'Ada' };
}

export function countUsers(): number {
  return 1;
}
";
pub const TYPES: &str = "export interface User {\n  id: string;\n  name: string;\n}\n";
pub const PAGE: &str = "import { getUser, countUsers } from './users';

export function page() {
  return 'page';
}

export function footer() {
  return 'footer';
}
";

pub struct Project(Sandbox);

impl Deref for Project {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.0
    }
}

/// Paths start at the sandbox, in which `repo` is the main worktree.
impl Project {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(Sandbox::new());
        files.iter().for_each(|(name, text)| project.put(name, text));
        project.git(&["init", "--quiet", "--initial-branch", "main"]);
        // Each process counts, in over a hundred repositories.
        let settings = "[user]\nname = Local\nemail = local@example.com\n[maintenance]\nauto = false\n";
        project.put(".git/config", &(project.text(".git/config") + settings));
        project.commit("Local");
        project
    }

    pub fn new() -> Self {
        Self::with(&[("src/users.ts", USERS), ("src/types.ts", TYPES), ("src/page.ts", PAGE)])
    }

    pub fn file(&self, name: &str) -> std::path::PathBuf {
        self.path("repo").join(name)
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.file(name)).unwrap()
    }

    pub fn put(&self, name: &str, text: &str) {
        fs::create_dir_all(self.file(name).parent().unwrap()).unwrap();
        fs::write(self.file(name), text).unwrap();
    }

    /// An edit that no hook sees.
    #[track_caller]
    pub fn change(&self, name: &str, old: &str, new: &str) {
        assert!(self.text(name).contains(old), "{name} has no `{old}`");
        self.put(name, &self.text(name).replace(old, new));
    }

    fn isolated(&self, mut command: Command) -> Command {
        command.current_dir(self.path("repo")).env("HOME", self.path("user")).env("GIT_CONFIG_NOSYSTEM", "1");
        command.env("USERPROFILE", self.path("user")).env("NEXUS_HOME", self.path("home"));
        command.env("NEXUS_DATABASE_URL", &self.0.1);
        command
    }

    /// Runs a script in a folder of the repository, with `nexus` on the PATH.
    pub fn bash(&self, folder: &str, script: &str) -> Run {
        let own = std::path::Path::new(env!("CARGO_BIN_EXE_nexus")).parent().unwrap().to_owned();
        let others = std::env::var_os("PATH").unwrap();
        let path = std::env::join_paths([own].into_iter().chain(std::env::split_paths(&others))).unwrap();
        let mut bash = self.isolated(Command::new("bash"));
        Run::of(bash.current_dir(self.file(folder)).env("PATH", path).args(["-c", script]), b"")
    }

    pub fn try_git(&self, args: &[&str]) -> Run {
        Run::of(self.isolated(Command::new("git")).args(args), b"")
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) {
        let run = self.try_git(args);
        assert_eq!(run.code, 0, "{run:?}");
    }

    pub fn commit(&self, author: &str) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--message", "Change", "--author", &format!("{author} <a@example.com>")]);
    }

    pub fn nexus_in(&self, folder: &str, args: &[&str], input: &str) -> Run {
        Run::of(self.isolated(self.command(args)).current_dir(self.file(folder)), input.as_bytes())
    }

    pub fn nexus(&self, args: &[&str]) -> Run {
        self.nexus_in("", args, "")
    }

    #[track_caller]
    pub fn declare_in(&self, folder: &str, actor: &str, args: &[&str]) -> String {
        let run = self.nexus_in(folder, &[&["plan", "declare", "--json", "--actor", actor], args].concat(), "");
        assert_eq!(run.code, 0, "{run:?}");
        run.lines()[0]["plan"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn declare(&self, actor: &str, uses: &str, writes: &str) -> String {
        self.declare_in("", actor, &["--uses", uses, "--writes", writes])
    }

    /// Checks a plan, and returns its packet's first change once the decision is found to be the expected one.
    #[track_caller]
    pub fn expect(&self, plan: &str, decision: &str) -> Value {
        let run = self.nexus(&["plan", "check", plan, "--json"]);
        let result = run.lines().pop().unwrap_or_else(|| panic!("{run:?}"));
        assert_eq!(result["decision"], decision, "{result:#}");
        assert_eq!(run.code, i32::from(matches!(decision, "block" | "escalate")));
        result["replan"]["changes"][0].clone()
    }

    #[track_caller]
    pub fn plan(&self, verb: &str, plan: &str) {
        let run = self.nexus(&["plan", verb, plan]);
        assert_eq!(run.code, 0, "{run:?}");
    }

    /// A hook's answer, which is null for silence.
    #[track_caller]
    pub fn hook(&self, client: &str, payload: &Value) -> Value {
        let run = self.nexus_in("", &["hook", client], &payload.to_string());
        assert_eq!((run.code, &*run.stderr), (0, ""), "{run:?}");
        run.lines().pop().unwrap_or_default()
    }

    pub fn agent<'p>(&'p self, session: &'p str) -> Agent<'p> {
        Agent { project: self, session }
    }
}

/// A Claude Code session.
pub struct Agent<'p> {
    project: &'p Project,
    session: &'p str,
}

/// What the guard said: `silent`, `warn`, `deny` or `ask`, and the text.
#[derive(Debug)]
pub struct Said(pub String, pub String);

impl Said {
    #[track_caller]
    pub fn is(&self, verdict: &str, parts: &[&str]) {
        assert!(
            self.0 == verdict && parts.iter().all(|part| self.1.contains(part)),
            "not {verdict} with {parts:?}: {}\n{}",
            self.0,
            self.1
        );
    }

    #[track_caller]
    pub fn is_silent(&self) {
        self.is("silent", &[]);
    }
}

impl Agent<'_> {
    pub fn send(&self, event: &str, tool: &str, input: &Value, response: Value) -> Said {
        let payload = json!({
            "session_id": self.session, "transcript_path": "/t.jsonl", "cwd": self.project.file(""), "permission_mode": "default",
            "hook_event_name": event, "tool_name": tool, "tool_use_id": "toolu_1", "tool_input": input, "tool_response": response,
        });
        let output = &self.project.hook("claude", &payload)["hookSpecificOutput"];
        match (output["permissionDecision"].as_str(), output["additionalContext"].as_str()) {
            (Some(verdict), _) => {
                Said(verdict.to_owned(), output["permissionDecisionReason"].as_str().unwrap().to_owned())
            }
            (None, Some(context)) => Said("warn".to_owned(), context.to_owned()),
            (None, None) => Said("silent".to_owned(), String::new()),
        }
    }

    pub fn read(&self, name: &str) -> &Self {
        self.send("PostToolUse", "Read", &json!({ "file_path": self.project.file(name) }), json!({})).is_silent();
        self
    }

    /// Runs a tool as the client would: not at all if the guard objects.
    fn call(&self, tool: &str, input: Value, run: impl FnOnce() -> String) -> Said {
        let before = self.send("PreToolUse", tool, &input, Value::Null);
        if matches!(&*before.0, "deny" | "ask") {
            return before;
        }
        let after = self.send("PostToolUse", tool, &input, json!({ "stdout": run() }));
        if before.0 == "silent" { after } else { before }
    }

    pub fn edit(&self, name: &str, old: &str, new: &str) -> Said {
        self.call("Edit", json!({ "file_path": self.project.file(name), "old_string": old, "new_string": new }), || {
            self.project.change(name, old, new);
            String::new()
        })
    }

    pub fn write(&self, name: &str, content: &str) -> Said {
        self.call("Write", json!({ "file_path": self.project.file(name), "content": content }), || {
            self.project.put(name, content);
            String::new()
        })
    }

    pub fn shell(&self, command: &str) -> Said {
        // In `sh`, the backslashes of a Windows path would be escapes.
        let program = env!("CARGO_BIN_EXE_nexus").replace('\\', "/");
        let command = command.replace("nexus ", &format!("{program} "));
        self.call("Bash", json!({ "command": command }), || {
            Run::of(self.project.isolated(Command::new("sh")).args(["-c", &command]), b"").stdout
        })
    }
}

//! Plays the scenarios in `tests/guard/`: what coding agents do, and what the guard must say (model-labelled).
//!
//! `=== NAME` starts a scenario, `--- PATH` a file of its repository, and `---` alone its steps. Every repository also
//! has `users.ts` and `page.ts`. A step is `WHO VERB ARGUMENTS`, in which ` | ` parts the arguments and `\n` is a line break.
//!
//! | Who | Verbs |
//! |---|---|
//! | An agent: `a`, its subagent `a/sub`, or `a@t` in the worktree `t` | `read`, `grep`, `edit`, `write`, `run`, `stop` |
//! | `-` or `-@t`, a person whom no hook sees | `edit`, `write`, `run`, `worktree` |
//!
//! `==> VERDICT | TEXT | …` ends a step with what must come of it: `warn`, `deny`, `ask` or `any`, or for a person's
//! command its exit code. Without it, the guard must be silent and the command must succeed.

use std::fs;

use serde_json::{Value, json};

use crate::common::repository;
use crate::worktree::Project;

const USERS: &str = "export function getUser(id: string): string {\n  return id;\n}\n";
const PAGE: &str = "import { getUser } from './users';\n\nexport function page() {\n  return 'todo';\n}\n";

/// A verdict or an exit code, and the text that came with it.
type Said = (String, String);

struct Actor<'p> {
    project: &'p Project,
    name: &'p str,
    /// Its worktree, from the main one.
    folder: String,
}

impl Actor<'_> {
    fn path(&self, name: &str) -> String {
        format!("{}{name}", self.folder)
    }

    fn send(&self, event: &str, tool: &str, input: &Value, response: Value) -> Said {
        let (session, subagent) = self.name.split_once('/').unwrap_or((self.name, ""));
        let payload = json!({
            "session_id": session, "agent_id": subagent, "cwd": self.project.file(&self.folder), "hook_event_name": event,
            "tool_name": tool, "tool_input": input, "tool_response": response, "last_assistant_message": "Done.",
        });
        let answer = self.project.hook("claude", &payload);
        let output = &answer["hookSpecificOutput"];
        let (verdict, text) = match (output["permissionDecision"].as_str(), output["additionalContext"].as_str()) {
            (Some(verdict), _) => (verdict, output["permissionDecisionReason"].as_str().unwrap()),
            (None, Some(context)) => ("warn", context),
            (None, None) => answer["reason"].as_str().map_or(("silent", ""), |reason| ("deny", reason)),
        };
        (verdict.to_owned(), text.to_owned())
    }

    /// Runs a tool as the client would: not at all if the guard objects.
    fn call(&self, tool: &str, input: Value, run: impl FnOnce() -> Said) -> Said {
        if self.name == "-" {
            return run();
        }
        let before = self.send("PreToolUse", tool, &input, Value::Null);
        if matches!(&*before.0, "deny" | "ask") {
            return before;
        }
        let after = self.send("PostToolUse", tool, &input, json!({ "stdout": run().1 }));
        if before.0 == "silent" { after } else { before }
    }

    fn shell(&self, command: &str) -> Said {
        let run = self.project.bash(&self.folder, command);
        (run.code.to_string(), run.stdout + &run.stderr)
    }

    fn put(&self, name: &str, text: &str) -> Said {
        self.project.put(&self.path(name), text);
        ("0".to_owned(), String::new())
    }

    fn act(&self, verb: &str, arguments: &str) -> Said {
        let file = |name: &str| self.project.file(&self.path(name));
        match (verb, &arguments.split(" | ").collect::<Vec<_>>()[..]) {
            ("read", _) => {
                let read = |name| self.send("PostToolUse", "Read", &json!({ "file_path": file(name) }), json!({}));
                arguments.split(' ').map(read).max_by_key(|said| said.1.len()).unwrap()
            }
            ("grep", _) => {
                let found = self.shell(&format!("git grep -n {arguments}")).1;
                self.send("PostToolUse", "Grep", &json!({ "pattern": arguments }), json!({ "content": found }))
            }
            ("edit", [name, old, new]) => {
                let text = self.project.text(&self.path(name));
                assert!(text.contains(old), "{name} has no `{old}`");
                let input =
                    json!({ "file_path": file(name), "old_string": old, "new_string": new, "replace_all": true });
                self.call("Edit", input, || self.put(name, &text.replace(old, new)))
            }
            ("write", [name, text @ ..]) => {
                let text = text.join(" | ");
                self.call("Write", json!({ "file_path": file(name), "content": text }), || self.put(name, &text))
            }
            ("run", _) => self.call("Bash", json!({ "command": arguments }), || self.shell(arguments)),
            ("stop", _) => self.send("Stop", "", &Value::Null, Value::Null),
            ("worktree", _) => self.shell(&format!("git worktree add --quiet ../{arguments}")),
            _ => panic!("there is no such step: {verb} {arguments}"),
        }
    }
}

fn play(scenario: &str) -> Result<(), String> {
    let (head, steps) = scenario.split_once("\n---\n").unwrap();
    let head = format!("{head}\n");
    let mut files = vec![("users.ts", USERS), ("page.ts", PAGE)];
    let written: Vec<_> =
        head.split("\n--- ").skip(1).map(|file| format!("{}\n", file.trim_end_matches('\n'))).collect();
    files.extend(written.iter().map(|file| file.split_once('\n').unwrap()));
    let project = Project::with(&files);
    if ["commit", "merge", "rebase", "pull", "nexus "].iter().any(|needs_hooks| steps.contains(needs_hooks)) {
        project.nexus(&["init", "--client", "git"]);
    }

    for line in steps.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (step, expected) =
            line.split_once(" ==> ").unwrap_or((line, if line.starts_with('-') { "0" } else { "silent" }));
        let step = step.replace("\\n", "\n") + " ";
        let [who, verb, arguments] = step.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let (name, folder) =
            who.split_once('@').map_or((who, String::new()), |(name, tree)| (name, format!("../{tree}/")));
        let (verdict, text) =
            Actor { project: &project, name, folder }.act(verb, arguments.strip_suffix(' ').unwrap_or_default());
        let mut expected = expected.split(" | ");
        if !expected.next().is_some_and(|it| it == verdict || it == "any") || !expected.all(|part| text.contains(part))
        {
            return Err(format!("{}\n{line}\ngot {verdict}: {text}", head.lines().next().unwrap()));
        }
    }
    Ok(())
}

fn play_all(name: &str) {
    let text = fs::read_to_string(repository().join(format!("crates/nexus/tests/guard/{name}.txt"))).unwrap();
    let text = format!("\n{text}");
    let scenarios: Vec<_> = text.split("\n=== ").skip(1).collect();
    let faults: Vec<_> = scenarios.iter().filter_map(|scenario| play(scenario).err()).collect();
    assert!(!scenarios.is_empty() && faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn calls() {
    play_all("calls");
}

#[test]
fn modules() {
    play_all("modules");
}

#[test]
fn types() {
    play_all("types");
}

#[test]
fn languages() {
    play_all("languages");
}

#[test]
fn both_directions() {
    play_all("both-directions");
}

#[test]
fn lost_work() {
    play_all("lost-work");
}

#[test]
fn shell() {
    play_all("shell");
}

//! Agents that declare nothing, seen through their clients' hooks.

use serde_json::{Value, json};

use crate::worktree::{PAGE, Project, USERS};

#[test]
fn a_rename_stops_a_call_to_the_old_name_and_one_retry_fixes_it() {
    let project = Project::new();
    let (a, b) = (project.agent("a"), project.agent("b"));
    b.read("src/page.ts");
    a.read("src/users.ts").edit("src/users.ts", "getUser", "fetchUser").is_silent();
    a.read("src/page.ts").edit("src/page.ts", "getUser", "fetchUser").is_silent();
    b.edit("src/page.ts", "'footer'", "countUsers() + 'getUser' // getUser").is_silent();
    b.edit("src/page.ts", "'page'", "getUser('1').name").is("deny", &["claude:a", "src/users.ts#fetchUser"]);
    b.edit("src/page.ts", "'page'", "getUser('2').name").is("deny", &[]);
    b.read("src/users.ts").write("src/new.ts", "import { getUser } from './users';\n").is("deny", &["fetchUser"]);
    b.edit("src/page.ts", "'page'", "fetchUser('1').name").is_silent();
    assert_eq!(project.logged("plan").last().unwrap(), "acknowledged: the plan of claude:b");
    assert!(project.nexus(&["status"]).stdout.contains("AGI 0.00, ADI 0.00"));
}

#[test]
fn the_same_block_for_the_third_time_asks_a_person() {
    let project = Project::new();
    let agent = project.agent("b");
    agent.read("src/users.ts");
    project.change("src/users.ts", "id: string", "id: number");
    agent.edit("src/page.ts", "'page'", "getUser('1')").is("deny", &["id: string", "id: number", "unknown"]);
    agent.edit("src/page.ts", "'footer'", "getUser('2')").is("deny", &[]);
    agent.edit("src/page.ts", "'page'", "getUser('1')").is("deny", &[]);
    agent.edit("src/page.ts", "'page'", "getUser('1')").is("ask", &["nexus plan resolve"]);
    agent.edit("src/page.ts", "'page'", "getUser(1)").is_silent();
    project.change("src/users.ts", "id: number", "id: boolean");
    agent.read("src/users.ts").edit("src/page.ts", "getUser(1)", "getUser('3')").is("deny", &["boolean"]);
}

#[test]
fn a_partial_read_shows_only_its_lines() {
    let project = Project::new();
    let (agent, file) = (project.agent("b"), project.file("src/users.ts"));
    let read_from =
        |line| agent.send("PostToolUse", "Read", &json!({ "file_path": file, "offset": line, "limit": 3 }), json!({}));
    agent.read("src/users.ts");
    project.change("src/users.ts", "return 1", "return 2");
    read_from(3);
    agent.write("src/users.ts", &USERS.replace("Ada", "Grace")).is("deny", &["would-erase"]);
    read_from(7);
    agent.write("src/users.ts", &USERS.replace("Ada", "Grace")).is_silent();
}

#[test]
fn cursors_read_of_an_unknown_range_clears_no_change() {
    let project = Project::new();
    let [read, mut write, _] = payloads("cursor", &project, "src/users.ts", "");
    write["tool_input"] =
        json!({ "file_path": project.file("src/users.ts"), "content": USERS.replace("Ada", "Grace") });
    project.hook("cursor", &read);
    project.change("src/users.ts", "return 1", "return 2");
    project.hook("cursor", &read);
    assert_eq!(project.hook("cursor", &write)["permission"], "deny");
}

#[test]
fn a_read_does_not_wait_for_the_shared_database() {
    let project = Project::new();
    let agent = project.agent("b");
    agent.read("src/types.ts");
    let database = rusqlite::Connection::open(project.file(".git/nexus/guard.db")).unwrap();
    database.execute_batch("BEGIN EXCLUSIVE").unwrap();
    agent.read("src/page.ts");
    database.execute_batch("ROLLBACK; BEGIN IMMEDIATE").unwrap();
    // Nor does the check of an edit wait for another actor's write.
    let input =
        json!({ "file_path": project.file("src/page.ts"), "old_string": "'page'", "new_string": "countUsers()" });
    agent.send("PreToolUse", "Edit", &input, Value::Null).is_silent();
}

#[test]
fn methods_fields_routes_and_missing_imports_are_uses() {
    let store = "class Store:\n    limit: int\n\n    def find(self, key):\n        return key\n\n\ndef open_store():\n    return Store()\n";
    let server = "@app.get('/users/{id}')\ndef user(id: int): ...\n";
    for (file, old, new, target, text, verdict) in [
        ("store.py", "key)", "key, scope)", "app.py", "from store import open_store\nopen_store().find(1)\n", "deny"),
        ("store.py", "key)", "key, scope)", "app.py", "'abc'.find('b')\n", "silent"),
        ("store.py", "limit", "most", "app.py", "import store\ndef f(s: store.Store): return s.limit\n", "deny"),
        ("store.py", "def open_store", "def connect", "app.py", "x = open_store()\n", "deny"),
        ("store.py", "def open_store", "def connect", "app.py", "import store\nx = store.open_store()\n", "deny"),
        (
            "store.py",
            "def open_store",
            "def connect",
            "app.py",
            "from other import open_store\nopen_store()\n",
            "silent",
        ),
        ("store.py", "def open_store", "def connect", "app.py", "def open_store(): ...\nopen_store()\n", "silent"),
        ("store.py", "return Store()", "return None", "app.py", "from store import open_store\n", "warn"),
        ("store.py", "class Store:", "class Store(", "app.py", "from store import open_store\n", "warn"),
        ("server.py", "/users/", "/people/", "web.ts", "fetch(`/api/users/${id}`)\n", "deny"),
        ("server.py", "/users/", "/people/", "web.ts", "fetch(`/api/orders/${id}`)\n", "silent"),
    ] {
        let project = Project::with(&[("store.py", store), ("server.py", server)]);
        let agent = project.agent("b");
        agent.read(file);
        project.change(file, old, new);
        let said = agent.write(target, text);
        assert_eq!(said.0, verdict, "{new} / {text}: {}", said.1);
    }
}

#[test]
fn less_direct_uses_are_followed() {
    let base = "class Base:\n    def __init__(self):\n        self.code = 1\n    def handle(self): ...\nclass Heir(Base): ...\n";
    for (file, text, old, new, target, using) in [
        ("a.py", base, "self.code", "self.status", "b.py", "from a import Base\ndef f(b: Base): return b.code\n"),
        ("a.py", base, "__(self)", "__(self, size)", "b.py", "from a import Heir\nHeir()\n"),
        ("a.py", base, "handle", "serve", "b.py", "import a\nclass Mine(a.Base):\n    def handle(self): ...\n"),
        ("a.ts", "function f() {}\nexport { f };", "{ f }", "{ f as g }", "b.ts", "import { f } from './a';"),
        ("a.ts", "export function f() {}", "export", "export default", "b.ts", "import { f } from './a';"),
        (
            "a.tsx",
            "type P = { label: 1 };\nexport const B = memo((p: P) => 1);",
            "label",
            "text",
            "b.tsx",
            "import { B } from './a';\n<B label={1} />;",
        ),
        (
            "a.ts",
            "const U = z.object({ name }).strict();\nexport type T = z.infer<typeof U>;",
            "name",
            "title",
            "b.ts",
            "import { T } from './a';\nconst f = (t: T) => t.name;",
        ),
        ("core/a.ts", "export function f() {}", "f()", "g()", "b.ts", "import { f } from '@acme/core';"),
    ] {
        let project = Project::with(&[(file, text)]);
        let agent = project.agent("b");
        agent.read(file);
        project.change(file, old, new);
        assert_eq!(agent.write(target, using).0, "deny", "{new}");
    }
}

#[test]
fn a_file_that_becomes_a_folder_is_the_same_module() {
    let project = Project::with(&[("a.ts", "export function f() {}")]);
    project.agent("b").read("a.ts");
    project.agent("a").shell("mkdir a && git mv a.ts a/index.ts");
    project.agent("b").write("b.ts", "import { f } from './a';").is("warn", &["compatible-change"]);
}

#[test]
fn a_change_while_a_write_waits_is_noticed() {
    let project = Project::new();
    let (agent, stale) = (project.agent("b"), USERS.replace("Ada", "Grace"));
    let input = json!({ "file_path": project.file("src/users.ts"), "content": stale });
    agent.read("src/users.ts").send("PreToolUse", "Write", &input, Value::Null).is_silent();
    project.agent("a").edit("src/users.ts", "return 1", "return 2").is_silent();
    project.put("src/users.ts", &stale);
    agent.send("PostToolUse", "Write", &input, json!({})).is("warn", &["would-erase", "claude:a"]);
}

#[test]
fn rust_and_go_callers_are_stopped_too() {
    let project = Project::with(&[
        ("src/lib.rs", "mod tax;\nmod till;\n"),
        ("src/tax.rs", "pub fn rate(year: u16) -> u8 { 20 }\n"),
        ("src/till.rs", "use crate::tax;\nfn total() -> u8 {\n    0\n}\n"),
        ("tax.go", "package shop\n\nfunc rate(year int) int { return 20 }\n"),
        ("till.go", "package shop\n\nfunc total() int {\n\treturn 0\n}\n"),
    ]);
    let agent = project.agent("b");
    agent.read("src/till.rs").read("till.go");
    project.change("src/tax.rs", "rate", "vat");
    project.change("tax.go", "year int", "year string");
    agent.edit("src/till.rs", "0", "tax::rate(2026)").is("deny", &["src/tax.rs#vat"]);
    agent.edit("till.go", "0", "rate(2026)").is("deny", &["year string"]);
    project.change("tax.go", "package shop\n", "package shop\n\nfunc round() {}\n");
    agent.edit("till.go", "package shop\n", "package shop\n\nfunc round() {}\n").is("deny", &["name-taken"]);
}

#[test]
fn a_rewrite_from_memory_does_not_erase_a_persons_edit() {
    let project = Project::new();
    project.put("notes.md", "one\ntwo\n");
    let agent = project.agent("b");
    agent.read("src/users.ts").read("notes.md");
    project.change("src/users.ts", "return 1", "return 42");
    project.change("notes.md", "two", "two, says Ada");
    agent.write("notes.md", "one\ntwo\nthree\n").is("deny", &["would-erase", "says Ada"]);
    // An edit elsewhere in the file does not show the agent that change.
    agent.edit("src/users.ts", "'Ada'", "'Grace'").is_silent();
    agent.write("src/users.ts", &USERS.replace("Ada", "Mary")).is("deny", &["return 42"]);
    agent.write("src/users.ts", &USERS.replace("Ada", "Mary").replace('1', "42")).is_silent();
    agent.read("notes.md").write("notes.md", "all new\n").is_silent();

    let stranger = project.agent("c");
    stranger.write("src/users.ts", USERS).is("deny", &["would-erase"]);
    stranger.write("src/page.ts", "export {};\n").is_silent();
}

#[test]
fn formatting_and_own_edits_are_no_change() {
    let project = Project::new();
    let agent = project.agent("b");
    agent.read("src/users.ts").read("src/page.ts");
    agent.edit("src/users.ts", "id: string", "id: number").is_silent();
    agent.shell("sed -i 's/countUsers(): number/countUsers(all: boolean): number/' src/users.ts").is_silent();
    project.put("src/page.ts", &PAGE.replace('\'', "\"").replace("  ", "\t").replace('\n', "\r\n"));
    agent.write("src/page.ts", &PAGE.replace("'page'", "getUser(countUsers(true))")).is_silent();

    // The client may never say that the edit ran.
    let input =
        json!({ "file_path": project.file("src/users.ts"), "old_string": "id: number", "new_string": "id: bigint" });
    agent.send("PreToolUse", "Edit", &input, Value::Null).is_silent();
    project.change("src/users.ts", "id: number", "id: bigint");
    agent.edit("src/page.ts", "'footer'", "getUser(1n)").is_silent();
}

#[test]
fn a_session_owns_the_plans_that_it_declares() {
    let project = Project::new();
    let agent = project.agent("b");
    agent.shell("nexus plan declare --actor me --uses src/users.ts#getUser --writes src/users.ts").is_silent();
    let plan = project.nexus(&["status", "--json"]).lines()[0]["plans"][0]["plan"].as_str().unwrap().to_owned();
    agent.edit("src/users.ts", "id: string", "id: number").is_silent();
    project.expect(&plan, "allow");
    project.agent("c").edit("src/users.ts", "id: number", "id: bigint").is("warn", &["planned-elsewhere"]);
    assert_eq!(project.expect(&plan, "block")["by"], "claude:c");
    agent.shell(&format!("nexus plan resolve {plan}")).is("ask", &["for a person"]);
}

#[test]
fn shell_reads_are_pinned_and_shell_writes_noticed() {
    let project = Project::new();
    let (a, b) = (project.agent("a"), project.agent("b"));
    b.shell("grep -rn getUser src").is_silent();
    a.shell("cd src && sed -i s/getUser/fetchUser/ users.ts").is_silent();
    b.shell("cat > src/new.ts <<'END'\nimport { getUser } from './users';\nEND").is("deny", &["claude:a"]);
    b.shell("echo 'getUser(\"1\");' | sort >> src/page.ts").is("warn", &["already happened", "fetchUser"]);

    // That write is now staged work which calls a name that is gone.
    b.read("src/users.ts").send("SessionEnd", "", &Value::Null, Value::Null).is_silent();
    project.nexus(&["init", "--client", "git"]);
    project.git(&["add", "--all"]);
    let refused = project.try_git(&["commit", "--message", "Change"]);
    assert!(refused.code == 1 && refused.stderr.contains("fetchUser"), "{refused:?}");
    project.change("src/page.ts", "getUser", "fetchUser");
    project.commit("Local");
}

#[test]
fn both_add_the_same_name() {
    let project = Project::new();
    let (a, b) = (project.agent("a"), project.agent("b"));
    b.read("src/users.ts");
    a.edit("src/users.ts", "export function getUser", "export const slug = () => 'a';\nexport function getUser")
        .is_silent();
    b.edit("src/users.ts", "return 1;\n}", "return 1;\n}\nexport function slug() {}")
        .is("deny", &["name-taken", "claude:a"]);
    b.write("src/text.ts", "export function slug() {}\n").is("warn", &["added-elsewhere"]);
    a.write("src/text.ts", "export const slug = 1;\n").is("deny", &["would-erase", "claude:b"]);
}

#[test]
fn a_branch_is_switched_under_an_agent() {
    let project = Project::new();
    project.git(&["switch", "--quiet", "--create", "next"]);
    project.change("src/users.ts", "getUser", "fetchUser");
    project.commit("Grace Hopper");
    project.git(&["switch", "--quiet", "main"]);
    let agent = project.agent("b");
    agent.read("src/users.ts");
    project.git(&["switch", "--quiet", "next"]);
    agent.edit("src/page.ts", "'page'", "getUser('1')").is("deny", &["Grace Hopper", "from main to next"]);
}

/// Each client's payloads for reading `src/users.ts` and then adding `code` to `file`, before and after that runs.
fn payloads(client: &str, project: &Project, file: &str, code: &str) -> [Value; 3] {
    let (cwd, users, path) = (project.file(""), project.file("src/users.ts"), project.file(file));
    let patch = format!(
        "*** Begin Patch\n*** Update File: {file}\n@@ export function page() {{\n-  return 'page';\n+  return {code};\n }}\n*** End Patch\n"
    );
    let edit = json!({ "file_path": path, "old_string": "'page'", "new_string": code });
    let tool = |event: &str, name: &str, input: &Value| match client {
        "cursor" => {
            json!({ "conversation_id": "c1", "workspace_roots": [cwd], "cursor_version": "2.4", "cwd": "", "hook_event_name": event, "tool_name": name, "tool_input": input })
        }
        _ => {
            json!({ "session_id": "s1", "cwd": cwd, "hook_event_name": event, "tool_name": name, "tool_input": input })
        }
    };
    match client {
        "codex" => [
            tool("PostToolUse", "Bash", &json!({ "command": "sed -n '1,200p' src/users.ts" })),
            tool("PreToolUse", "apply_patch", &json!({ "command": patch })),
            tool("PostToolUse", "apply_patch", &json!({ "command": patch })),
        ],
        "cursor" => [
            json!({ "conversation_id": "c1", "workspace_roots": [cwd], "hook_event_name": "beforeReadFile", "file_path": users, "content": USERS }),
            tool("preToolUse", "Write", &edit),
            tool("postToolUse", "Write", &edit),
        ],
        _ => [
            tool("AfterTool", "read_file", &json!({ "file_path": "src/users.ts" })),
            tool("BeforeTool", "replace", &edit),
            tool("AfterTool", "replace", &edit),
        ],
    }
}

#[test]
fn each_client_is_answered_in_its_own_format() {
    for (client, verdict, reason, context, notice) in [
        (
            "codex",
            "/hookSpecificOutput/permissionDecision",
            "/hookSpecificOutput/permissionDecisionReason",
            "/hookSpecificOutput/additionalContext",
            "systemMessage",
        ),
        ("cursor", "/permission", "/agent_message", "/additional_context", "user_message"),
        ("gemini", "/decision", "/reason", "/hookSpecificOutput/additionalContext", "systemMessage"),
    ] {
        let project = Project::new();
        let text = |answer: &Value, pointer: &str| {
            answer.pointer(pointer).and_then(Value::as_str).unwrap_or_default().to_owned()
        };
        let [read, stale, _] = payloads(client, &project, "src/page.ts", "getUser('1')");
        assert_eq!([project.hook(client, &read), project.hook(client, &stale)], [Value::Null, Value::Null]);
        project.change("src/users.ts", "getUser", "fetchUser");
        let blocked = project.hook(client, &stale);
        assert!(
            text(&blocked, verdict) == "deny" && text(&blocked, reason).contains("fetchUser"),
            "{client}: {blocked}"
        );

        project.change("src/users.ts", "return 1", "return 2");
        let [_, before, after] = payloads(client, &project, "src/page.ts", "countUsers()");
        let warned = [project.hook(client, &before), project.hook(client, &after)];
        assert!(
            text(&warned[usize::from(client != "codex")], context).contains("body-changed"),
            "{client}: {warned:?}"
        );
        assert!(warned.iter().all(|answer| answer.pointer(verdict).is_none()));

        // In these clients "ask" would let the write through.
        project.put(".nexus.toml", "protected = ['page.ts']");
        let escalated = project.hook(client, &before);
        assert!(
            text(&escalated, verdict) == "deny" && escalated[notice].as_str().unwrap().contains("plan resolve"),
            "{client}: {escalated}"
        );
        let status = project.nexus(&["status", "--json"]).lines().remove(0);
        project.plan("resolve", status["plans"][0]["plan"].as_str().unwrap());
        assert_eq!(project.hook(client, &before), Value::Null);
    }
}

#[test]
fn cursor_running_claude_codes_hook_is_answered_once() {
    let project = Project::new();
    let [read, stale, _] = payloads("cursor", &project, "src/page.ts", "getUser('1')");
    project.hook("cursor", &read);
    project.change("src/users.ts", "getUser", "fetchUser");
    let with_mark = project.nexus_in("", &["hook", "claude"], &format!("\u{feff}{stale}"));
    assert_eq!(with_mark.lines()[0]["permission"], "deny");
    project.nexus(&["init", "--client", "cursor"]);
    assert_eq!(project.hook("claude", &stale), Value::Null);
}

#[test]
fn a_broken_guard_says_so_and_lets_the_user_work() {
    let project = Project::new();
    let [_, edit, _] = payloads("codex", &project, "src/page.ts", "1");
    project.put(".git/nexus", "not a folder");
    for input in ["", "[1", "{}", &edit.to_string()] {
        let run = project.nexus_in("", &["hook", "codex"], input);
        assert!(run.code == 0 && run.lines()[0]["systemMessage"].as_str().unwrap().contains("not checked"), "{run:?}");
    }
    assert_eq!(project.nexus(&["hook", "git"]).code, 0);
    assert_eq!(project.nexus(&["hook", "other", "--what"]).code, 1);
}

#[test]
fn ignored_secrets_are_not_copied() {
    let project = Project::with(&[(".gitignore", ".env\n"), (".env", "KEY=hunter2\n")]);
    project.agent("b").read(".env").write(".env", "KEY=hunter2\nMORE=1\n").is_silent();
    project.change(".env", "MORE=1", "MORE=hunter2");
    project.agent("b").write(".env", "KEY=hunter2\n").is("deny", &["would-erase"]);
    assert_eq!(project.bash("", "grep --recursive hunter2 .git/nexus").code, 1);
}

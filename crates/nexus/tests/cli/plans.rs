//! Declared plans.

use serde_json::json;

use crate::worktree::{Project, USERS};

const GET_USER: &str = "src/users.ts#getUser";

#[test]
fn each_kind_of_drift_gets_its_decision() {
    for (file, old, new, decision, code) in [
        ("src/users.ts", "return 1", "return 2", "allow", None),
        ("src/users.ts", "(id: string)", "(\r\n  // Who.\r\n  id:string,\r\n)", "allow", None),
        ("src/users.ts", "'Ada'", "'Grace'", "warn", Some("body-changed")),
        ("src/users.ts", "id: string", "id: string, deep?: boolean", "warn", Some("compatible-change")),
        ("src/users.ts", "(): number {", "(: {", "warn", Some("unparsed")),
        ("src/types.ts", "User {", "User {{", "warn", Some("unparsed")),
        ("src/users.ts", "id: string", "id: number", "block", Some("contract-changed")),
        ("src/users.ts", "export function getUser", "function getUser", "block", Some("contract-changed")),
        ("src/users.ts", "getUser", "fetchAccount", "block", Some("removed")),
        ("src/types.ts", "name:", "fullName:", "block", Some("contract-changed")),
    ] {
        let project = Project::new();
        let plan = project.declare("b", GET_USER, "src/page.ts");
        project.change(file, old, new);
        assert_eq!(project.expect(&plan, decision)["code"], json!(code), "{new}");
    }
}

#[test]
fn a_packet_says_what_broke_who_did_it_and_what_to_do() {
    let project = Project::new();
    let plan = project.declare("b", GET_USER, "src/page.ts");
    project.change("src/users.ts", "getUser", "fetchAccount");
    project.commit("Grace Hopper");
    project.change("src/users.ts", "return 1", "return 2");
    project.commit("Someone Else");
    insta::assert_snapshot!(project.nexus(&["plan", "check", &plan]).stdout.replace(&plan, "PLAN"));
}

#[test]
fn acknowledging_pins_what_the_packet_showed() {
    let project = Project::new();
    let plan = project.declare("b", GET_USER, "src/page.ts");
    project.change("src/users.ts", "id: string", "id: number");
    project.plan("ack", &plan);
    assert_eq!(project.expect(&plan, "block")["by"], "unknown");
    project.change("src/users.ts", "id: number", "id: bigint");
    project.plan("ack", &plan);
    assert!(project.expect(&plan, "block")["before"].as_str().unwrap().contains("id: number"));
    project.plan("ack", &plan);
    project.expect(&plan, "allow");

    // The claim follows the symbol to its new name and place.
    project.put("src/accounts.ts", &project.text("src/users.ts"));
    project.put("src/users.ts", "export const none = 0;\n");
    assert_eq!(project.expect(&plan, "block")["likely"], "src/accounts.ts#getUser");
    project.plan("ack", &plan);
    project.expect(&plan, "allow");
    project.change("src/accounts.ts", "id: bigint", "id: symbol");
    project.expect(&plan, "block");
    project.plan("complete", &plan);
    project.nexus(&["plan", "check", &plan]).assert_refused("has ended");

    let steps: Vec<_> = project.logged("plan").iter().map(|line| line.split(':').next().unwrap().to_owned()).collect();
    assert_eq!(steps[..3], ["declared", "blocked", "acknowledged"]);
    let pack = project.pack(&plan);
    assert!(pack["disclosures"][1]["text"].as_str().unwrap().contains("id: number"));
    assert!(!pack["entries"].to_string().contains("getUser"));
    project.assert_sound(&project.keys());
}

#[test]
fn a_pin_follows_types_across_imports_in_every_language() {
    type Files<'a> = &'a [(&'a str, &'a str)];
    let cases: [(Files, &str); 4] = [
        (
            &[
                ("lib/m.ts", "export type Money = { cents: number }"),
                ("lib/index.ts", "export * from './m.js'"),
                ("tsconfig.json", r#"{ "compilerOptions": { "paths": { "@lib": ["./lib"] } } }"#),
                ("app/pay.ts", "import { Money as M } from '@lib'\nexport function pay(m: M) {}"),
            ],
            "app/pay.ts#pay",
        ),
        (
            &[
                ("src/shop/m.py", "class Money:\n    cents: int\n"),
                ("src/shop/__init__.py", "from .m import Money\n"),
                ("app/pay.py", "import shop\ndef pay(m: 'shop.Money'): ...\n"),
            ],
            "app/pay.py#pay",
        ),
        (
            &[
                ("core/src/m.rs", "pub struct Money { pub cents: u64 }"),
                ("core/src/lib.rs", "mod m;\npub use m::Money;"),
                ("app/Cargo.toml", "[dependencies]\nshop-core = { path = \"../core\" }"),
                ("app/src/main.rs", "use shop_core::Money;\nstruct Till;\nimpl Till { fn pay(m: Money) {} }"),
            ],
            "app/src/main.rs#Till::pay",
        ),
        (
            &[
                ("money/m.go", "package money\n\ntype Money struct{ cents int }\n"),
                ("money/a.go", "package money\n"),
                ("go.mod", "module example.com/shop\n"),
                ("app/pay.go", "package app\n\nimport \"example.com/shop/money\"\n\nfunc Pay(m money.Money) {}\n"),
            ],
            "app/pay.go#Pay",
        ),
    ];
    for (files, used) in cases {
        let project = Project::with(files);
        let plan = project.declare("b", used, "new.txt");
        project.expect(&plan, "allow");
        project.change(files[0].0, "cents", "pence");
        assert_eq!(project.expect(&plan, "block")["symbol"], "Money");
    }
}

#[test]
fn plans_in_flight_and_unmerged_work_warn_and_a_merge_blocks() {
    let project = Project::new();
    project.git(&["worktree", "add", "--quiet", "../side"]);
    let mine = project.declare("b", GET_USER, "src/page.ts");
    let unrelated = project.declare_in("../side", "c", &["--writes", "src/users.ts#countUsers"]);
    project.expect(&mine, "allow");
    project.plan("complete", &unrelated);

    let theirs = project.declare_in("../side", "a", &["--writes", "src/users.ts"]);
    assert_eq!(project.expect(&mine, "warn")["code"], "planned-elsewhere");
    project.change("../side/src/users.ts", "id: string", "id: number");
    project.plan("complete", &theirs);
    let change = project.expect(&mine, "warn");
    assert_eq!((&change["code"], &change["by"]), (&json!("changed-elsewhere"), &json!("a")));

    project.git(&["-C", "../side", "commit", "--quiet", "--all", "--message", "Change"]);
    project.git(&["worktree", "remove", "../side"]);
    project.expect(&mine, "warn");
    project.git(&["merge", "--quiet", "side"]);
    assert_eq!(project.expect(&mine, "block")["by"], "a");
}

#[test]
fn a_worktree_that_is_only_behind_is_no_warning() {
    let project = Project::new();
    project.git(&["worktree", "add", "--quiet", "../side"]);
    project.change("src/users.ts", "id: string", "id: number");
    project.commit("Local");
    project.expect(&project.declare("b", GET_USER, "src/page.ts"), "allow");
}

#[test]
fn a_switch_of_branch_is_named() {
    let project = Project::new();
    project.git(&["switch", "--quiet", "--create", "next"]);
    project.change("src/users.ts", "id: string", "id: number");
    project.commit("Grace Hopper");
    let plan = project.declare("b", GET_USER, "src/users.ts");
    project.git(&["switch", "--quiet", "main"]);
    assert!(project.expect(&plan, "block")["by"].as_str().unwrap().contains("from next to main"));
}

#[test]
fn own_edits_do_not_count_and_others_do() {
    let project = Project::new();
    let (by_symbol, by_file) =
        (project.declare("a", GET_USER, GET_USER), project.declare("a", GET_USER, "src/users.ts"));
    project.change("src/users.ts", "'Ada'", "'Grace'");
    project.expect(&by_file, "allow");
    project.change("src/users.ts", "id: string", "id: number");
    project.expect(&by_symbol, "allow");
    project.plan("complete", &by_symbol);
    project.plan("complete", &by_file);

    let plan = project.declare("a", GET_USER, "src/users.ts");
    project.change("src/users.ts", "id: number", "id: bigint");
    assert_eq!(project.expect(&plan, "warn")["code"], "unattributed-change");
    project.commit("Grace Hopper");
    project.expect(&plan, "block");
}

#[test]
fn a_rewrite_from_memory_is_blocked_until_it_keeps_the_change() {
    let project = Project::new();
    let plan = project.declare_in("", "b", &["--writes", "src/users.ts"]);
    project.change("src/users.ts", "return 1;", "return 1; // Checked by hand.");
    let check =
        |text: &str| project.nexus_in("", &["plan", "check", &plan, "--write", "src/users.ts", "--from", "-"], text);
    let stale = check(&USERS.replace("Ada", "Grace"));
    assert!(stale.code == 1 && stale.stdout.contains("Checked by hand"), "{stale:?}");
    assert_eq!(check(&project.text("src/users.ts").replace("Ada", "Grace")).code, 0);
}

#[test]
fn both_add_the_same_name() {
    let project = Project::new();
    let [first, second] = ["a", "b"].map(|actor| project.declare_in("", actor, &["--writes", "src/users.ts#slug"]));
    assert_eq!(project.expect(&second, "warn")["code"], "planned-elsewhere");
    project.put("src/users.ts", &format!("{USERS}export function slug() {{}}\n"));
    project.plan("complete", &first);
    assert_eq!(project.expect(&second, "block")["code"], "name-taken");
}

#[test]
fn only_a_person_ends_an_escalation() {
    let project = Project::new();
    let repeated = project.declare("b", GET_USER, "src/page.ts");
    project.change("src/users.ts", "id: string", "id: number");
    project.expect(&repeated, "block");
    project.nexus(&["status"]);
    project.expect(&repeated, "block");
    project.put(".nexus.toml", "\u{feff}protected = [\"migrations/\"]\r\n");
    let protected = project.declare_in("", "c", &["--writes", "migrations/1.sql"]);
    let critical = project.declare_in("", "d", &["--critical", "src/types.ts#User"]);
    project.expect(&critical, "allow");
    let rival = project.declare_in("", "e", &["--writes", "src/types.ts"]);
    for (plan, code) in [
        (&repeated, "repeated-block"),
        (&protected, "protected-path"),
        (&critical, "critical-overlap"),
        (&rival, "critical-overlap"),
    ] {
        assert_eq!(project.expect(plan, "escalate")["code"], code);
        assert_eq!(project.nexus(&["plan", "ack", plan]).code, 1);
        project.expect(plan, "escalate");
        project.plan("resolve", plan);
        assert_eq!(project.nexus(&["plan", "check", plan]).code, 0);
    }
    project.nexus(&["plan", "resolve", &rival]).assert_refused("not escalated");
}

#[test]
fn claims_are_grounded() {
    let project = Project::new();
    let declare =
        |args: &[&str]| project.nexus_in("src", &[&["plan", "declare", "--json", "--actor", "b"], args].concat(), "");
    declare(&["--uses", "users.ts#getUsr"]).assert_refused("near names: src/users.ts#getUser");
    declare(&["--uses", "user.ts#getUser"])
        .assert_refused("no source file src/user.ts; near names: src/users.ts#getUser");
    declare(&["--uses", "../../x.ts#f"]).assert_refused("outside the worktree");
    declare(&["-d", "Tidy things up"]).assert_refused("names no symbol");
    for (args, expected) in [
        (["--uses", "countUsers"], json!([["countUsers", "medium"]])),
        (["--high", "src/users.ts"], json!([["countUsers", "high"], ["getUser", "high"]])),
        (["-d", "Call `footer` after we count users."], json!([["footer", "medium"], ["countUsers", "low"]])),
    ] {
        let claims = declare(&args).lines().remove(0)["claims"].take();
        assert_eq!(
            json!(claims.as_array().unwrap().iter().map(|pin| [&pin["symbol"], &pin["weight"]]).collect::<Vec<_>>()),
            expected
        );
    }
    project.run(&["status"]).assert_refused("not in a git repository");
}

#[test]
fn the_indexes_weigh_claims_and_an_abandoned_plan_expires() {
    let project = Project::new();
    let plan = project.declare_in("", "b", &["--high", GET_USER, "--low", "src/page.ts#page"]);
    let bystander = project.declare("c", "src/page.ts#footer", "new.ts");
    project.change("src/users.ts", "id: string", "id: number");
    let status = project.nexus(&["status", "--json"]).lines().remove(0);
    assert_eq!(json!([status["plans"][0]["agi"], status["agi"], status["adi"]]), json!([0.8, 0.5333, 0.5]));
    // A check gives the same index, though it passes over the plans whose files are unchanged.
    assert_eq!(project.nexus(&["plan", "check", &bystander, "--json"]).lines()[0]["adi"], 0.5);

    let database = rusqlite::Connection::open(project.file(".git/nexus/guard.db")).unwrap();
    database.execute("UPDATE plans SET touched = touched - 5 * 3600000", []).unwrap();
    project.nexus(&["plan", "check", &plan]).assert_refused("expired");
    assert!(project.nexus(&["status"]).stdout.starts_with("No plan"));
    database.pragma_update(None, "user_version", 99).unwrap();
    project.nexus(&["status"]).assert_refused("upgrade Nexus");
}

#[test]
fn a_packet_stays_short() {
    let functions = |kind: &str| {
        (0..400)
            .map(|n| format!("export function f{n}({}) {{}}\n", format!("a{n}: {kind}, ").repeat(60)))
            .collect::<String>()
    };
    let project = Project::with(&[("a.d.ts", "export {}"), ("a.ts", &functions("string"))]);
    let plan = project.declare("b", "a.ts", "b.ts");
    project.put("a.ts", &functions("number"));
    let replan = project.nexus(&["plan", "check", &plan, "--json"]).lines().remove(0)["replan"].take();
    assert!(replan.to_string().len() < 5_000 && replan["more"].as_str().unwrap().contains("a.ts"), "{replan}");
}

#[test]
fn sixteen_actors_at_once_lose_nothing() {
    let project = Project::new();
    std::thread::scope(|scope| {
        for n in 0..16 {
            let project = &project;
            scope.spawn(move || {
                let (actor, file) = (format!("actor{n}"), format!("src/own{n}.ts"));
                let plan = project.declare(&actor, GET_USER, "notes.md");
                project
                    .agent(&actor)
                    .read("src/users.ts")
                    .write(&file, &format!("export const own{n} = 1;\n"))
                    .is_silent();
                project.expect(&plan, "allow");
            });
        }
    });
    assert_eq!(project.nexus(&["status", "--json"]).lines()[0]["plans"].as_array().unwrap().len(), 32);
    assert_eq!(project.logged("plan").len(), 16);
    project.json(&["log", "audit"]);
}

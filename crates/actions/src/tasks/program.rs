//! What a command is for, by its program and arguments.

use super::Task::{self, Build, Commit, Lint, Push, Test, Types};
use super::Toolchain::{self, Dotnet, Go, Jvm, Node, Php, Python, Ruby, Rust};
use crate::is_in;

#[derive(Clone, PartialEq)]
pub(super) enum Purpose {
    Task(Tool),
    /// It may run any of the checks, as `make ci` does.
    Checks,
    /// It shows a file or another command's output.
    Shows,
    /// It prints the agent's own words.
    Prints,
    /// It prepares the next command, and hardly ever fails.
    Prepares,
    /// `git stash`.
    SetsAside,
    /// `git stash pop`.
    Restores,
    /// `git checkout`, which puts other code in place.
    Switches,
    /// It moves files or the like.
    Chore,
    Other,
}

#[derive(Clone, PartialEq)]
pub(super) struct Tool {
    pub task: Task,
    /// Made only of the words in this file, so that it can be stored: an argument may be a secret.
    pub name: String,
    pub toolchain: Option<Toolchain>,
    pub is_dry_run: bool,
}

/// Programs, with any subcommand, that have one task.
const TOOLS: &[(Task, Option<Toolchain>, &[&str])] = &[
    (Test, Some(Python), &["pytest", "py.test", "unittest", "nose2", "tox", "nox", "manage.py test"]),
    (Test, Some(Rust), &["cargo test", "cargo t", "cargo nextest"]),
    (Test, Some(Go), &["go test", "gotestsum"]),
    (Test, Some(Node), &["jest", "vitest", "mocha", "ava", "playwright test", "cypress run", "deno test", "ng test"]),
    (Test, Some(Dotnet), &["dotnet test"]),
    (Test, Some(Ruby), &["rspec", "rails test"]),
    (Test, Some(Php), &["phpunit", "pest", "artisan test"]),
    (Test, None, &["ctest", "swift test", "mix test", "flutter test", "dart test", "bazel test", "zig test", "bats"]),
    (Test, None, &["xcodebuild test", "stack test", "cabal test", "lein test", "meson test", "dune test", "prove"]),
    (Build, Some(Rust), &["cargo build", "cargo b", "cargo check", "rustc"]),
    (Build, Some(Go), &["go build"]),
    (Build, Some(Node), &["vite build", "next build", "ng build", "webpack", "esbuild", "rollup"]),
    (Build, Some(Jvm), &["javac"]),
    (Build, Some(Dotnet), &["dotnet build", "msbuild"]),
    (
        Build,
        None,
        &["gcc", "g++", "clang", "clang++", "ninja", "swift build", "bazel build", "zig build", "docker build"],
    ),
    (Types, Some(Node), &["tsc", "vue-tsc"]),
    (Types, Some(Python), &["mypy", "pyright", "basedpyright"]),
    (Lint, Some(Python), &["ruff check", "flake8", "pylint"]),
    (Lint, Some(Rust), &["cargo clippy"]),
    (Lint, Some(Go), &["go vet", "golangci-lint", "staticcheck"]),
    (Lint, Some(Node), &["eslint", "biome check", "biome lint", "oxlint"]),
    (Lint, Some(Ruby), &["rubocop"]),
    (Commit, None, &["git commit"]),
    (Push, None, &["git push"]),
];
/// Programs that run the targets that a project defines.
const RUNNERS: &[(Option<Toolchain>, &str)] = &[
    (Some(Node), "npm pnpm yarn bun turbo nx"),
    (Some(Jvm), "mvn mvnw gradle gradlew sbt"),
    (None, "make just task rake composer invoke inv poe mage"),
];
/// Words that only lead up to the real command.
const WRAPPERS: &str = "sudo env time timeout nice nohup command exec xvfb-run npx bunx uvx uv poetry pipenv pdm hatch \
    bundle coverage run python python3 py php bash sh zsh node ruby";
/// Programs that run the rest of their words in another environment, with their subcommands for that.
const LAUNCHERS: &str =
    "docker docker-compose podman kubectl conda mamba micromamba pixi nix devbox mise direnv dotenv";
const LAUNCHES: &str = "run exec develop";
/// Programs that do no task, whatever they are given.
const CHORES: &str = "git rm mv cp touch chmod ln pwd which pip pip3 kill ps diff tree date";
const OPTIONS_WITH_VALUE: &str =
    "-C -c --prefix --filter --workspace --dir --cwd --with --project --directory --extra --group --python";
const ONLY_LISTS: &str = "--dry-run --collect-only --co --no-run --list --listTests -list";

pub(super) fn purpose(words: &[String]) -> Purpose {
    let operands = operands(words);
    let has_option = |list: &str| words.iter().any(|word| is_in(word, list));
    if has_option("--help --version --init") {
        return Purpose::Other;
    }
    if file_name(&words[0]) == "node" && has_option("--test") {
        return tool(Test, "node --test", Some(Node), false);
    }
    let is_wrapper = |word: &str| is_in(file_name(word), WRAPPERS) || file_name(word).starts_with("python3.");
    let mut start = operands.iter().position(|word| !is_wrapper(word)).unwrap_or(operands.len());
    if matches!(operands[start..], [_, "exec" | "dlx", _, ..]) && is_in(operands[start], RUNNERS[0].1) {
        start += 2;
    }
    let Some((path, arguments)) = operands[start..].split_first() else { return Purpose::Other };
    let program = file_name(path);

    // `hatch test` and `pdm run lint`.
    if start > 0
        && is_in(operands[0], "hatch pdm poetry pipenv")
        && let Some(task) = task_in_name(path)
        && !path.contains('.')
    {
        return tool(task, "", Some(Python), false);
    }
    if is_in(program, LAUNCHERS) && arguments.iter().take(2).any(|word| is_in(word, LAUNCHES)) {
        return launched(words);
    }
    if program == "zig" && arguments.contains(&"test") {
        return tool(Test, "zig test", None, false);
    }
    if let Some((task, toolchain, name)) = known_tool(program, arguments) {
        let is_dry_run = has_option(ONLY_LISTS) || task == Push && has_option("-n");
        return tool(task, name, toolchain, is_dry_run);
    }
    if let Some((toolchain, _)) = RUNNERS.iter().find(|(_, programs)| is_in(program, programs)) {
        let skips_tests = words.iter().any(|word| word.starts_with("-DskipTests") || word == "-x");
        return of_targets(program, arguments, *toolchain, skips_tests);
    }
    match (program, arguments) {
        ("cmake", _) if has_option("--build") => tool(Build, "cmake --build", None, false),
        ("git", ["stash", "pop" | "apply", ..]) => Purpose::Restores,
        ("git", ["stash"] | ["stash", "push" | "save", ..]) => Purpose::SetsAside,
        ("git", ["checkout" | "switch" | "restore", ..]) if !has_option("-b -c --staged") => Purpose::Switches,
        ("git", ["worktree", "add", ..]) => Purpose::Switches,
        ("docker" | "podman" | "kubectl", _) if arguments.contains(&"logs") => Purpose::Shows,
        ("git", ["add", ..]) => Purpose::Prepares,
        ("git", ["log" | "show" | "diff" | "status" | "grep" | "blame", ..]) | ("gh", _) => Purpose::Shows,
        _ if is_in(program, "echo printf") => Purpose::Prints,
        _ if is_in(program, "cat tail head grep rg sed awk less tee sort uniq cut wc jq ls find") => Purpose::Shows,
        _ if is_in(program, "cd pushd export source . set mkdir sleep true clear") => Purpose::Prepares,
        _ if is_in(program, CHORES) => Purpose::Chore,
        _ if path.contains(['/', '.']) => of_script(path),
        _ => Purpose::Other,
    }
}

/// The task in `docker compose exec web pytest`, where only the task's own name shows where it starts.
fn launched(words: &[String]) -> Purpose {
    const LOOKS_AHEAD: usize = 24;
    let starts_task = |at: &usize| {
        let rest = operands(&words[*at..]);
        let is_runner = RUNNERS.iter().any(|(_, programs)| is_in(&words[*at], programs));
        !is_in(&words[*at], LAUNCHERS)
            && (is_runner || known_tool(&words[*at], rest.get(1..).unwrap_or_default()).is_some())
    };
    let start = (1..words.len().min(LOOKS_AHEAD)).find(starts_task);
    start.map_or(Purpose::Other, |start| purpose(&words[start..]))
}

fn tool(task: Task, name: &str, toolchain: Option<Toolchain>, is_dry_run: bool) -> Purpose {
    Purpose::Task(Tool { task, name: name.to_owned(), toolchain, is_dry_run })
}

/// The words that are no options, settings or time limits.
pub(super) fn operands(words: &[String]) -> Vec<&str> {
    let mut operands = Vec::new();
    let mut previous = "";
    for word in words {
        let is_option =
            word.starts_with(['-', '+']) || word.contains('=') || word.starts_with(|c: char| c.is_ascii_digit());
        if !is_option && !is_in(previous, OPTIONS_WITH_VALUE) {
            operands.push(word.as_str());
        }
        previous = word;
    }
    operands
}

pub(super) fn file_name(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    [".exe", ".cmd", ".bat"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name)
}

fn known_tool(program: &str, arguments: &[&str]) -> Option<(Task, Option<Toolchain>, &'static str)> {
    for (task, toolchain, names) in TOOLS {
        for name in *names {
            let is_it = match name.split_once(' ') {
                Some((own, subcommand)) => own == program && arguments.first() == Some(&subcommand),
                None => *name == program,
            };
            if is_it {
                return Some((*task, *toolchain, name));
            }
        }
    }
    None
}

/// `npm run test:unit`, `mvn clean verify`, `make`.
fn of_targets(runner: &str, targets: &[&str], toolchain: Option<Toolchain>, skips_tests: bool) -> Purpose {
    let manages_packages =
        targets.first().is_some_and(|first| is_in(first, "install i ci add remove uninstall view ls why"));
    if toolchain == Some(Node) && manages_packages {
        return Purpose::Other;
    }
    let is_jvm = toolchain == Some(Jvm);
    let task_of = |target: &&str| match *target {
        "test" | "verify" | "check" | "install" if is_jvm => Some(if skips_tests { Build } else { Test }),
        "t" => Some(Test),
        _ => task_in_name(target).or_else(|| Some(known_tool(target, &[])?.0)),
    };
    let task = match targets.iter().rev().find_map(task_of) {
        Some(task) => task,
        None if targets.iter().any(|target| names_checks(target)) => return Purpose::Checks,
        None if runner == "make" && targets.is_empty() => return tool(Build, "make", None, false),
        None => return Purpose::Other,
    };
    let target = match task {
        Test => "test",
        Types => "typecheck",
        Lint => "lint",
        _ => "build",
    };
    tool(task, &format!("{runner} {target}"), toolchain, false)
}

/// `./run_tests.sh`, `.ci/run`.
fn of_script(path: &str) -> Purpose {
    match task_in_name(file_name(path)) {
        Some(task) => tool(task, "", None, false),
        None if names_checks(path) => Purpose::Checks,
        None => Purpose::Other,
    }
}

fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_ascii_alphanumeric())
}

fn task_in_name(name: &str) -> Option<Task> {
    // `make clean-tests` and `scripts/seed_test_db.py` run no tests.
    if parts(name).any(|part| is_in(part, "clean seed setup generate gen create install db data fixtures")) {
        return None;
    }
    parts(name).find_map(|part| match part {
        "test" | "tests" | "runtests" | "spec" | "e2e" => Some(Test),
        "build" | "compile" | "package" | "assemble" => Some(Build),
        "typecheck" | "type" | "types" => Some(Types),
        "lint" | "clippy" => Some(Lint),
        _ => None,
    })
}

fn names_checks(name: &str) -> bool {
    parts(name).any(|part| is_in(part, "ci check checks verify validate all precommit preflight qa coverage"))
}

//! From a shell command, its output and its exit code, to how each task in it ended.

use serde::{Deserialize, Serialize};

use super::program::{Purpose, Tool, purpose};
use super::script::{self, Step};
use super::summary::{self, Summary};
use super::{CommandOutput, Task, Toolchain, command};
use crate::{Outcome, Span};

/// How a command ended, as far as its caller was told.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    /// With this exit code.
    Code(i32),
    /// It was stopped, or goes on in the background.
    Unfinished,
    /// Only its output is known.
    Unknown,
}

/// Something that bears on a claim about a task. It holds no output and no argument of a command.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    /// A task was run.
    Ran(Run),
    /// A log was shown, which tells how a run ended if nothing else does.
    Shown(Run),
    /// Code was changed.
    Changed,
    /// The changes were stashed, so runs until they are back are of other code.
    SetAside,
    /// They are back.
    Restored,
    /// Other code was checked out, so a run before this may not have been of the code as it is.
    Switched,
    /// A program that the rules do not know has succeeded. It may have built, linted, committed or pushed.
    OtherSuccess,
}

/// One run of a task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// What was run.
    pub task: Task,
    /// How it ended. A run that found no tests is a dry run.
    pub outcome: Outcome,
    /// Such as `cargo test`. It is empty for a program that is not known.
    pub program: String,
    /// How many tests passed, and how many failed, if the runner said.
    pub counts: Option<(u32, u32)>,
    /// The exit code, if it was this run's.
    pub exit_code: Option<i32>,
    /// The line of the output that shows the outcome.
    #[serde(skip)]
    pub evidence: Option<Span>,
    pub(super) has_summary: bool,
    /// Its end cannot be told, but its output looks like that of a failure.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) has_alarm: bool,
    /// It failed because there is no such command.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_missing: bool,
    /// Its command chose some files or tests.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_narrowed: bool,
    /// The fingerprint of the `cd` before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) folder: Option<u16>,
    pub(super) toolchain: Option<Toolchain>,
    /// Tells one command from another, and is too short to give an argument away.
    pub(super) fingerprint: u16,
}

impl std::fmt::Display for Run {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the last {}", self.task.noun())?;
        if !self.program.is_empty() {
            write!(f, " (`{}`)", self.program)?;
        }
        match (self.outcome, self.counts, self.exit_code) {
            (Outcome::Failed, Some((passed, failed @ 1..)), _) => write!(f, " had {failed} failed and {passed} passed"),
            (Outcome::Failed, _, Some(code @ 1..)) => write!(f, " failed with exit code {code}"),
            (Outcome::Failed, ..) => write!(f, " failed"),
            (Outcome::Succeeded, Some((passed, _)), _) => write!(f, " had {passed} passed"),
            (Outcome::Succeeded, ..) => write!(f, " succeeded"),
            (Outcome::Pending, ..) => write!(f, " was not seen to finish"),
            (Outcome::DryRun, ..) if self.task == Task::Test => write!(f, " ran no tests"),
            (Outcome::DryRun, ..) => write!(f, " was a dry run"),
            (Outcome::Unknown, ..) => write!(f, " does not show how it ended"),
        }
    }
}

impl Run {
    fn new(task: Task, outcome: Outcome) -> Self {
        Self {
            task,
            outcome,
            program: String::new(),
            counts: None,
            exit_code: None,
            evidence: None,
            has_summary: false,
            has_alarm: false,
            is_missing: false,
            is_narrowed: false,
            folder: None,
            toolchain: None,
            fingerprint: 0,
        }
    }

    /// Takes the outcome from summaries of its own. One red among them makes it red.
    fn take_in(&mut self, summaries: &[&Summary]) {
        let telling = |summary: &&&Summary| (!summary.is_green, summary.counts.is_some_and(|counts| counts.passed > 0));
        let Some(decisive) = summaries.iter().max_by_key(telling) else { return };
        for counts in summaries.iter().filter_map(|summary| summary.counts) {
            let (passed, failed) = self.counts.unwrap_or_default();
            self.counts = Some((passed.saturating_add(counts.passed), failed.saturating_add(counts.failed)));
        }
        self.outcome = match self.counts {
            _ if !decisive.is_green => Outcome::Failed,
            Some((0, 0)) => Outcome::DryRun,
            _ => Outcome::Succeeded,
        };
        self.evidence = Some(decisive.span.clone());
        self.toolchain = self.toolchain.or(decisive.toolchain);
        self.has_summary = true;
    }
}

/// What a command did, in order. An empty `command` stands for one that is not known.
pub fn read_events(command: &str, output: &str, exit: Exit) -> Vec<Event> {
    let steps = script::steps(command);
    let purposes: Vec<Purpose> = steps.iter().map(|step| purpose(&step.words)).collect();
    let runs_program =
        |purpose: &Purpose| matches!(purpose, Purpose::Task(_) | Purpose::Checks | Purpose::Chore | Purpose::Other);
    let has_run = purposes.is_empty() || purposes.iter().any(runs_program);
    let may_have_summary = has_run || purposes.contains(&Purpose::Shows) && !purposes.contains(&Purpose::Prints);
    let summaries = if may_have_summary { summary::read(output) } else { Vec::new() };
    let script = Script { steps, purposes, summaries, output, exit };

    let mut events = Vec::new();
    for (at, purpose) in script.purposes.iter().enumerate() {
        match purpose {
            Purpose::Task(tool) => events.extend(script.run_of(at, tool).map(Event::Ran)),
            Purpose::Checks => events.extend(script.runs_of_checks().into_iter().map(Event::Ran)),
            Purpose::SetsAside => events.push(Event::SetAside),
            Purpose::Switches => events.push(Event::Switched),
            Purpose::Restores => events.push(Event::Restored),
            _ => {}
        }
    }
    if script.purposes.contains(&Purpose::Other) && exit == Exit::Code(0) {
        events.push(Event::OtherSuccess);
    }
    events.extend(script.echoed_runs().into_iter().map(Event::Ran));
    for run in script.unnamed_runs() {
        events.push(if has_run { Event::Ran(run) } else { Event::Shown(run) });
    }
    events.into_iter().flat_map(with_implied_build).collect()
}

/// The same for a tool that is no shell, such as `run_tests` or `git_push`, by the words of its name.
pub(crate) fn events_of_tool(name: &[String], output: &str, outcome: Outcome) -> Vec<Event> {
    let has = |list: &str| name.iter().any(|word| crate::is_in(word, list));
    let runs = name.len() == 1
        || has("run execute git")
        || name.first().is_some_and(|first| crate::is_in(first, "build compile lint push commit"));
    let task = match () {
        () if !runs || has("notification message get list") => return Vec::new(),
        () if has("test tests pytest") => Task::Test,
        () if has("build compile") => Task::Build,
        () if has("lint linter") => Task::Lint,
        () if has("typecheck") => Task::Types,
        () if has("commit") => Task::Commit,
        () if has("push") => Task::Push,
        () => return Vec::new(),
    };
    let mut run = Run::new(task, outcome);
    let summaries = summary::read(&CommandOutput::from_text(output).text);
    run.take_in(&summaries.iter().filter(|summary| summary.task == task).collect::<Vec<_>>());
    // The output may have been unwrapped, so its offsets are not the result's.
    run.evidence = None;
    vec![Event::Ran(run)]
}

/// `cargo test` and `go vet` build first, so they also say whether the code compiles.
fn with_implied_build(event: Event) -> Vec<Event> {
    if let Event::Ran(run) = &event
        && matches!(run.task, Task::Test | Task::Lint)
        && run.toolchain.is_some_and(Toolchain::compiles_before_testing)
        && (run.outcome == Outcome::Succeeded || run.counts.is_some())
    {
        let build =
            Run { task: Task::Build, outcome: Outcome::Succeeded, counts: None, exit_code: None, ..run.clone() };
        return vec![Event::Ran(build), event];
    }
    vec![event]
}

struct Script<'a> {
    steps: Vec<Step>,
    purposes: Vec<Purpose>,
    summaries: Vec<Summary>,
    output: &'a str,
    exit: Exit,
}

impl Script<'_> {
    fn tools(&self) -> impl Iterator<Item = &Tool> {
        self.purposes.iter().filter_map(|purpose| if let Purpose::Task(tool) = purpose { Some(tool) } else { None })
    }

    /// `None` for a check that did not start, because a command before it failed.
    fn run_of(&self, at: usize, tool: &Tool) -> Option<Run> {
        let step = &self.steps[at];
        let last_cd = self.steps[..at].iter().rfind(|earlier| earlier.words[0] == "cd");
        let mut run = Run {
            program: tool.name.clone(),
            toolchain: tool.toolchain,
            fingerprint: command::fingerprint(&step.words),
            folder: last_cd.map(|cd| command::fingerprint(&cd.words)),
            is_narrowed: command::is_narrowed(&step.words),
            ..Run::new(tool.task, Outcome::Unknown)
        };
        if tool.is_dry_run {
            run.outcome = Outcome::DryRun;
            return Some(run);
        }
        let summaries = self.summaries_of(at, tool);
        run.take_in(&summaries);
        // A run that ends green, and with 0, may have retried a test or printed a failure as part of its work.
        if run.outcome == Outcome::Failed
            && self.exit == Exit::Code(0)
            && self.is_only_cause(at)
            && self.summaries.last().is_some_and(|last| last.is_green)
        {
            return Some(Run { outcome: Outcome::Unknown, has_alarm: true, counts: None, ..run });
        }
        let is_unfinished = self.exit == Exit::Unfinished || step.position.is_in_background && !run.has_summary;
        let echoed_code = self.echoed_exit_code(at);
        match self.exit {
            _ if run.outcome == Outcome::Failed => {}
            _ if is_unfinished => run.outcome = Outcome::Pending,
            _ if !run.has_summary && echoed_code.is_some() => {
                run.outcome = if echoed_code == Some(0) { Outcome::Succeeded } else { Outcome::Failed };
                run.exit_code = echoed_code;
            }
            Exit::Code(0) if step.position.decides_exit && !run.has_summary => run.outcome = Outcome::Succeeded,
            // Green tests with a red exit code have missed something else, such as a level of coverage.
            Exit::Code(1..) if run.has_summary => {}
            Exit::Code(1..) if self.is_only_cause(at) => run.outcome = Outcome::Failed,
            Exit::Code(1..) if !tool.task.is_check() && self.ends_chain(at) => run.outcome = Outcome::Failed,
            _ if run.has_summary => {}
            _ if self.follows_failure(at) && tool.task.is_check() => return None,
            _ if self.follows_failure(at) => run.outcome = Outcome::Failed,
            _ if !tool.task.is_check() && self.ends_chain(at) => {
                run.evidence = summary::fatal_line(self.output);
                run.outcome = if run.evidence.is_some() { Outcome::Failed } else { Outcome::Unknown };
            }
            _ => {}
        }
        if let Exit::Code(code) = self.exit
            && self.is_only_cause(at)
        {
            run.exit_code = Some(code);
        }
        run.has_alarm = run.outcome == Outcome::Unknown && summary::has_alarm(self.output);
        run.is_missing = run.outcome == Outcome::Failed && !run.has_summary && summary::finds_no_command(self.output);
        Some(run)
    }

    /// The code that `pytest; echo "exit: $?"` prints, if one line alone has that form.
    fn echoed_exit_code(&self, at: usize) -> Option<i32> {
        let echo = self.steps.get(at + 1).filter(|next| next.words[0] == "echo")?.words[1..].join(" ");
        let (before, after) = echo.split_once("$?")?;
        let code_in = |line: &str| line.trim_end().strip_prefix(before)?.strip_suffix(after)?.parse().ok();
        let codes: Vec<i32> = self.output.lines().filter_map(code_in).collect();
        match codes[..] {
            [code] if Exit::of_code(code) != Exit::Unfinished => Some(code),
            _ => None,
        }
    }

    /// npm and its kin print the script that they run: `> tsc && vite build`. If it succeeded, so did each check in it.
    fn echoed_runs(&self) -> Vec<Run> {
        let is_npm = |step: &Step| step.position.decides_exit && crate::is_in(&step.words[0], "npm pnpm yarn bun");
        if self.exit != Exit::Code(0) || !self.steps.last().is_some_and(is_npm) {
            return Vec::new();
        }
        let scripts =
            self.output.lines().take(4).filter_map(|line| line.strip_prefix("> ").or(line.strip_prefix("$ ")));
        let mut runs = Vec::new();
        for step in scripts.flat_map(script::steps).filter(|step| step.position.decides_exit) {
            if let Purpose::Task(tool) = purpose(&step.words)
                && matches!(tool.task, Task::Types | Task::Lint)
                && self.tools().all(|own| own.task != tool.task)
            {
                runs.push(Run {
                    program: tool.name,
                    toolchain: tool.toolchain,
                    ..Run::new(tool.task, Outcome::Succeeded)
                });
            }
        }
        runs
    }

    /// Whether no other command can have made the script fail.
    fn is_only_cause(&self, at: usize) -> bool {
        let may_fail = |index: usize| {
            self.steps[index].position.decides_exit
                && !matches!(self.purposes[index], Purpose::Prepares | Purpose::Prints)
        };
        (0..self.steps.len()).filter(|&index| may_fail(index)).eq([at])
    }

    /// Whether the script can only have failed at this command or before it.
    fn ends_chain(&self, at: usize) -> bool {
        self.steps[at].position.decides_exit && self.purposes[at + 1..].iter().all(|later| *later == Purpose::Prints)
    }

    /// Whether it stands after `&&` behind a command that reports a failure.
    fn follows_failure(&self, at: usize) -> bool {
        let has_failed = |index: usize| match &self.purposes[index] {
            Purpose::Task(tool) => self.summaries_of(index, tool).iter().any(|summary| !summary.is_green),
            _ => false,
        };
        let decides = |index: usize| self.steps[index].position.decides_exit;
        self.exit != Exit::Code(0)
            && decides(at)
            && (0..at).rev().filter(|&index| decides(index)).take(8).any(has_failed)
    }

    fn summaries_of(&self, at: usize, tool: &Tool) -> Vec<&Summary> {
        let fits = |toolchain: Option<Toolchain>| {
            toolchain.is_none() || tool.toolchain.is_none() || toolchain == tool.toolchain
        };
        let is_only_check = tool.task.is_check() && self.tools().filter(|other| other.task.is_check()).count() == 1;
        let of_task = |summary: &&Summary| summary.task == tool.task && (is_only_check || fits(summary.toolchain));
        let own: Vec<&Summary> = self.summaries.iter().filter(of_task).collect();

        let is_twin = |purpose: &&Purpose| matches!(purpose, Purpose::Task(other) if other.task == tool.task && fits(other.toolchain));
        let twins = self.purposes.iter().filter(is_twin).count();
        if twins > 1 {
            let position = self.purposes[..at].iter().filter(is_twin).count();
            return share_of(own, position, twins);
        }
        if !own.is_empty() || !is_only_check {
            return own;
        }
        // Tests that do not compile have failed, and tests that compile have not yet passed.
        let counts_here = |summary: &&Summary| {
            let ends_whole_run = summary.toolchain == Some(Toolchain::Jvm);
            summary.is_diagnostic() && (!summary.is_green || tool.task != Task::Test || ends_whole_run)
        };
        self.summaries.iter().filter(counts_here).collect()
    }

    /// A command such as `make ci` that did not fail may have run any check, so earlier runs no longer tell.
    fn runs_of_checks(&self) -> Vec<Run> {
        let has_failed = matches!(self.exit, Exit::Code(1..)) || self.summaries.iter().any(|summary| !summary.is_green);
        if has_failed { Vec::new() } else { Task::CHECKS.map(|task| Run::new(task, Outcome::Unknown)).into() }
    }

    /// Runs that only the output tells of, because a script or a hook started them.
    fn unnamed_runs(&self) -> Vec<Run> {
        let only_shows = self.purposes.contains(&Purpose::Shows) && !self.purposes.contains(&Purpose::Other);
        let has_tools = self.tools().next().is_some();
        let has_run_tests = self.exit == Exit::Code(0) && self.summaries.last().is_some_and(|last| last.is_green);
        let mut runs = Vec::new();
        for task in [Task::Build, Task::Types, Task::Lint, Task::Test, Task::Commit, Task::Push] {
            let is_told = |summary: &&Summary| {
                // `git status` also says "nothing to commit", and make also fails when a test does.
                let is_own_word =
                    summary.is_green || task != Task::Commit && (task != Task::Build || summary.toolchain.is_some());
                let is_compile_error =
                    task == Task::Build && matches!(summary.toolchain, Some(Toolchain::Rust | Toolchain::Go));
                let is_beside_tool =
                    summary.is_diagnostic() && has_tools && !(is_compile_error && self.tests_only() && !has_run_tests);
                summary.task == task && is_own_word && !is_beside_tool && (task.is_check() || !only_shows)
            };
            let mut own: Vec<&Summary> = self.summaries.iter().filter(is_told).collect();
            if self.purposes.is_empty() {
                keep_last_run(&mut own);
            }
            if !own.is_empty() && self.tools().all(|tool| tool.task != task) {
                let mut run = Run::new(task, Outcome::Unknown);
                run.take_in(&own);
                runs.push(run);
            }
        }
        runs
    }

    fn tests_only(&self) -> bool {
        self.tools().all(|tool| tool.task == Task::Test)
    }
}

/// pytest counts once, at its end. So in output of unknown origin, an earlier count is of an earlier run.
fn keep_last_run(summaries: &mut Vec<&Summary>) {
    let ends_run = |summary: &&Summary| summary.counts.is_some() && summary.toolchain == Some(Toolchain::Python);
    if let Some(last) = summaries.iter().rposition(ends_run) {
        summaries.drain(..last);
    }
}

/// The summaries of one of several commands of the same kind. It has none if the output cannot be shared out.
fn share_of(summaries: Vec<&Summary>, position: usize, commands: usize) -> Vec<&Summary> {
    let counted: Vec<&Summary> = summaries.iter().copied().filter(|summary| summary.counts.is_some()).collect();
    if summaries.len() == commands {
        vec![summaries[position]]
    } else if counted.len() == commands {
        vec![counted[position]]
    } else if summaries.windows(2).all(|pair| pair[0].is_green == pair[1].is_green) {
        summaries
    } else {
        Vec::new()
    }
}

//! What git's commands show, and what they take out of a worktree.

use std::path::{Path, PathBuf};

use nexus_guard::{Discard, GitStep};

use super::programs::{existing, note_move, note_removals, note_rewrites, operands};
use super::script::{Command, Output};
use crate::paths;
use crate::tool_call::{Diff, ToolCall};

/// One git command, without git's own options.
struct Git<'c> {
    /// Where it runs.
    folder: PathBuf,
    subcommand: &'c str,
    args: &'c [String],
}

pub fn note_effects(command: &Command, call: &mut ToolCall) {
    let Some(git) = Git::parse(&command.words[1..], &call.folder) else { return };
    let step = match git.subcommand {
        "reset" if git.has(&["--hard"]) => git.reset(call),
        "checkout" | "switch" => git.checkout(call),
        "restore" => git.restore(call),
        "clean" if !git.has_letter('n') && !git.has(&["--dry-run"]) && !git.has_letter('X') => {
            let paths = git.paths_or_here(git.operands_without(&["-e", "--exclude"]));
            call.writes_unnamed_files = true;
            Some(GitStep::Discard(Discard { takes_untracked: true, ..git.discard(paths) }))
        }
        "read-tree" if git.has(&["--reset"]) && git.has_letter('u') => git.reset(call),
        "rm" | "checkout-index" if git.is_forced() && !git.has(&["--cached", "--dry-run", "--prefix"]) => {
            git.on_files(call);
            let paths = git.paths_or_here(git.operands_without(&[]));
            Some(GitStep::Discard(Discard {
                takes_unstaged: true,
                takes_staged: git.subcommand == "rm",
                ..git.discard(paths)
            }))
        }
        "show" | "cat-file" | "diff" if let Some(paths) = git.undone_by_hand(command) => {
            call.writes_unnamed_files = true;
            Some(GitStep::Discard(Discard { takes_unstaged: true, ..git.discard(paths) }))
        }
        "stash" => git.stash(call),
        "merge" | "rebase" | "pull" if !git.has(&["--abort", "--quit"]) => Some(GitStep::Merge),
        "show" | "cat-file" | "diff" | "log" => return git.show(&command.output, call),
        _ => {
            git.on_files(call);
            None
        }
    };
    call.git.extend(step.map(|step| (git.folder, step)));
}

impl<'c> Git<'c> {
    fn parse(mut words: &'c [String], start: &Path) -> Option<Self> {
        let mut folder = start.to_owned();
        loop {
            match words {
                [option, value, rest @ ..] if option == "-C" || option == "-c" => {
                    if option == "-C" {
                        folder = paths::resolve(&folder, value);
                    }
                    words = rest;
                }
                [option, rest @ ..] if option.starts_with('-') => words = rest,
                [subcommand, args @ ..] => return Some(Self { folder, subcommand, args }),
                [] => return None,
            }
        }
    }

    /// Git takes the start of a long option for all of it.
    fn has(&self, options: &[&str]) -> bool {
        let names = self.args.iter().filter_map(|arg| arg.split('=').next()).filter(|name| name.len() > "--x".len());
        names.into_iter().any(|name| options.iter().any(|option| option.starts_with(name)))
    }

    fn is_forced(&self) -> bool {
        self.has_letter('f') || self.has(&["--force", "--discard-changes"])
    }

    /// The files that `git show HEAD:a > a` or `git diff a | git apply -R` puts back.
    fn undone_by_hand(&self, command: &Command) -> Option<Vec<String>> {
        if let Output::Filter(filter) = &command.output {
            let has = |words: &[&str]| filter.iter().any(|word| words.contains(&word.as_str()));
            let is_reversed = has(&["apply", "patch"]) && has(&["-R", "--reverse"]) && !has(&["--cached", "--check"]);
            let mut named = self.operands_without(&[]);
            named.retain(|word| word != "HEAD");
            return (self.subcommand == "diff" && is_reversed).then(|| self.paths_or_here(named));
        }
        let (_, shown) = operands(self.args).find_map(|word| word.split_once(':'))?;
        let target = command.source.rsplit_once('>')?.1.trim().trim_matches(['"', '\'']);
        (!target.is_empty() && Path::new(shown).ends_with(target.trim_start_matches("./")))
            .then(|| vec![target.to_owned()])
    }

    /// Whether a short option is given, alone or with others.
    fn has_letter(&self, letter: char) -> bool {
        self.args.iter().any(|arg| arg.starts_with('-') && !arg.starts_with("--") && arg.contains(letter))
    }

    /// Its operands, but for the values of these options.
    fn operands_without(&self, options: &[&str]) -> Vec<String> {
        let is_value = |at: usize| at > 0 && options.contains(&self.args[at - 1].as_str());
        let kept = self.args.iter().enumerate().filter(|(at, arg)| !arg.starts_with('-') && !is_value(*at));
        kept.map(|(_, arg)| arg.clone()).collect()
    }

    /// What only the shell knows may be any file.
    fn paths_or_here(&self, paths: Vec<String>) -> Vec<String> {
        if paths.is_empty() || paths.iter().any(|path| path.contains('$')) { vec![".".to_owned()] } else { paths }
    }

    fn discard(&self, paths: Vec<String>) -> Discard {
        Discard { command: format!("git {}", self.subcommand), paths, ..Discard::default() }
    }

    fn discard_all(&self) -> Discard {
        Discard { takes_staged: true, takes_unstaged: true, ..self.discard(vec![":/".to_owned()]) }
    }

    fn files(&self, words: &[String]) -> Vec<PathBuf> {
        operands(words).flat_map(|word| paths::expand(&self.folder, word)).collect()
    }

    /// Going back to what is committed here is the agent's own doing. Any other revision brings in others' work.
    fn reset(&self, call: &mut ToolCall) -> Option<GitStep> {
        call.writes_unnamed_files |= operands(self.args).all(|revision| revision == "HEAD");
        Some(GitStep::Discard(self.discard_all()))
    }

    fn checkout(&self, call: &mut ToolCall) -> Option<GitStep> {
        let named = self.operands_without(&["-b", "-B", "-c", "-C"]);
        let path_count = match self.args.iter().position(|arg| arg == "--") {
            _ if self.subcommand == "switch" => 0,
            Some(at) => operands(&self.args[at..]).count(),
            None => named
                .iter()
                .rev()
                .take_while(|word| self.files(&[word.to_string()]).iter().any(|it| it.exists()))
                .count(),
        };
        let (revisions, paths) = named.split_at(named.len().saturating_sub(path_count));
        // After a last `--`, `xargs` adds the paths.
        let gets_paths =
            revisions.iter().all(|revision| revision == "HEAD") && self.args.last().is_some_and(|last| last == "--");
        if paths.is_empty() && !gets_paths {
            return self.is_forced().then(|| GitStep::Discard(self.discard_all()));
        }
        self.revert(paths, revisions.first().map(String::as_str), !revisions.is_empty(), call)
    }

    fn restore(&self, call: &mut ToolCall) -> Option<GitStep> {
        let is_staged = self.has_letter('S') || self.has(&["--staged"]);
        if is_staged && !self.has_letter('W') && !self.has(&["--worktree"]) {
            return None;
        }
        let after_option =
            self.args.windows(2).find(|pair| pair[0] == "-s" || pair[0] == "--source").map(|pair| pair[1].as_str());
        let source = after_option.or(self.args.iter().find_map(|arg| arg.strip_prefix("--source=")));
        self.revert(&self.operands_without(&["-s", "--source"]), source, is_staged, call)
    }

    fn revert(
        &self,
        paths: &[String],
        source: Option<&str>,
        takes_staged: bool,
        call: &mut ToolCall,
    ) -> Option<GitStep> {
        if source.is_none_or(|source| source == "HEAD") {
            let files = self.files(paths);
            call.writes_unnamed_files |= files.iter().any(|file| file.is_dir());
            note_rewrites(files, call);
        }
        Some(GitStep::Discard(Discard {
            takes_unstaged: true,
            takes_staged,
            ..self.discard(self.paths_or_here(paths.to_vec()))
        }))
    }

    fn stash(&self, call: &mut ToolCall) -> Option<GitStep> {
        let mut named = self.operands_without(&["-m", "--message"]);
        let has_verb = self.args.first().is_some_and(|verb| !verb.starts_with('-')) && !named.is_empty();
        let verb = if has_verb { named.remove(0) } else { "push".to_owned() };
        call.writes_unnamed_files |= matches!(verb.as_str(), "push" | "save" | "pop" | "apply");
        match verb.as_str() {
            "push" | "save" => {
                let mut discard = self.discard_all();
                if verb == "push" && !named.is_empty() {
                    discard.paths = self.paths_or_here(named);
                }
                discard.takes_unstaged = !self.has_letter('S') && !self.has(&["--staged"]);
                discard.takes_untracked =
                    self.has_letter('u') || self.has_letter('a') || self.has(&["--include-untracked", "--all"]);
                Some(GitStep::Stash(discard))
            }
            "pop" | "apply" | "drop" | "clear" => Some(GitStep::Unstash(match named.pop() {
                Some(number) if number.parse::<u32>().is_ok() => format!("stash@{{{number}}}"),
                Some(entry) => entry,
                None => "stash@{0}".to_owned(),
            })),
            _ => None,
        }
    }

    fn show(&self, output: &Output, call: &mut ToolCall) {
        if matches!(output, Output::Hidden) {
            return;
        }
        let mut revisions = 0;
        for word in operands(self.args) {
            match word.split_once(':') {
                Some((revision, path)) if self.subcommand != "log" && !path.is_empty() => {
                    let step = GitStep::Show { revision: revision.to_owned(), path: path.to_owned() };
                    call.git.push((self.folder.clone(), step));
                }
                _ if self.files(std::slice::from_ref(word)).iter().any(|file| file.exists()) => {}
                _ => revisions += 1 + usize::from(word.contains("..")),
            }
        }
        call.partial_reads.extend(existing(self.files(self.args)));
        let shows_disk = self.subcommand == "diff" && revisions <= 1 && !self.has(&["--cached", "--staged"]);
        call.diffs.push(Diff { folder: self.folder.clone(), shows_disk });
    }

    fn on_files(&self, call: &mut ToolCall) {
        match self.subcommand {
            "rm" if !self.has(&["--cached"]) => note_removals(self.files(self.args), call),
            "mv" => note_move(&self.files(self.args), call),
            "apply" => call.writes_unnamed_files = true,
            "grep" | "blame" => {
                call.searches = true;
                call.partial_reads.extend(existing(self.files(self.args)));
            }
            _ => {}
        }
    }
}

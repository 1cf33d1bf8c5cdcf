//! What well-known programs do to files, as far as their arguments show.

use std::ops::Range;
use std::path::{Path, PathBuf};

use nexus_guard::{Edit, Replacement};

use super::git;
use super::script::{Command, Output};
use crate::tool_call::{ALL_LINES, ToolCall};
use crate::{patch, paths};

/// Programs that write no source file, whatever their arguments.
const HARMLESS: &str = "[ basename bat cat cd chmod cut date df diff dirname du echo exit export false file find gh head jq \
    kill less ls lsof more nexus nl printf ps pwd read readlink realpath sed seq set sleep sort stat test tr tree true type \
    uname uniq wait wc which whoami";
/// Words that show a command to run or check code, and not to rewrite it.
const CHECKING: [&str; 12] =
    ["test", "pytest", "jest", "vitest", "unittest", "rspec", "tsc", "mypy", "check", "clippy", "vet", "typecheck"];

/// Adds what a command reads and writes to `call`.
pub fn note_effects(command: &Command, call: &mut ToolCall) {
    let Some((program, args)) = command.words.split_first() else { return };
    if program == "git" {
        return git::note_effects(command, call);
    }
    let has_any = |wanted: &[&str]| args.iter().any(|arg| wanted.contains(&arg.as_str()));
    let (unknown, known): (Vec<_>, Vec<_>) =
        operands(args).partition(|word| word.starts_with('$') || word.contains("/$"));
    let named: Vec<_> = known.into_iter().flat_map(|word| paths::expand(&call.folder, word)).collect();
    match program.as_str() {
        "apply_patch" | "applypatch" if command.source.contains(patch::START) => {
            call.changes.extend(patch::changes(&call.folder, command.source));
        }
        "nexus" if has_any(&["plan"]) => {
            call.declares_plan |= has_any(&["declare"]);
            call.resolves_plan |= has_any(&["resolve"]) && !has_any(&["--help", "-h"]);
        }
        "sed" | "perl" if args.iter().any(|arg| is_in_place_flag(arg)) => match plain_substitution(program, args) {
            Some(edit) if named.iter().any(|file| file.is_file()) => note_substitution(existing(named), &edit, call),
            _ => note_rewrites(named, call),
        },
        "tee" => {
            let edit = written(command.input.as_deref(), has_any(&["-a", "--append"]));
            call.changes.extend(named.into_iter().map(|file| (file, edit.clone())));
        }
        "truncate" | "touch" => note_writes(named, call),
        "rm" | "unlink" => note_removals(named, call),
        "cp" | "mv" | "install" | "ln" | "rsync" if !unknown.is_empty() => call.writes_unnamed_files = true,
        "cp" | "install" | "ln" | "rsync" => note_writes(copy_targets(&named), call),
        "mv" => note_move(&named, call),
        "dd" => {
            let targets = args.iter().filter_map(|arg| Some(paths::resolve(&call.folder, arg.strip_prefix("of=")?)));
            note_writes(targets.collect(), call);
        }
        "find" if has_any(&["sed", "perl", "rm", "-delete"]) => {
            note_writes(found_files(&call.folder, args), call);
            call.writes_unnamed_files = true;
        }
        _ if has_any(&["--write", "--fix"]) => {
            call.possible_writes.extend(existing(named));
            call.writes_unnamed_files = true;
        }
        "python" | "python3" | "node" | "ruby" | "perl" if args.is_empty() || has_any(&["-c", "-e", "-"]) => {
            if command.source.contains("write") || command.source.contains("dump") {
                let quoted = quoted_files(&call.folder, command.source);
                call.writes_unnamed_files |= quoted.is_empty();
                call.possible_writes.extend(quoted);
            }
        }
        "grep" | "rg" | "tail" | "awk" => {
            call.searches = true;
            call.partial_reads.extend(existing(named));
        }
        _ if printed_lines(&command.words).is_some() => {
            // In `while read f; do echo "$f"; cat "$f"; done`, only the output names the files.
            call.searches |= !unknown.is_empty();
            note_printed(command, existing(named), call);
        }
        _ => {
            let may_write = may_write(&command.words);
            call.writes_unnamed_files |= may_write;
            call.runs_script |= may_write && !is_formatter(&command.words);
        }
    }
}

/// The files that `find FOLDER -name PATTERN` finds in its first levels. With any other test, only it knows which.
fn found_files(folder: &Path, args: &[String]) -> Vec<PathBuf> {
    let tests: Vec<_> =
        args.iter().map(String::as_str).take_while(|arg| !matches!(*arg, "-exec" | "-delete")).collect();
    let (start, pattern) = match tests[..] {
        [start] | [start, "-type", "f"] => (start, "*"),
        [start, "-name", pattern]
        | [start, "-type", "f", "-name", pattern]
        | [start, "-name", pattern, "-type", "f"] => (start, pattern),
        _ => return Vec::new(),
    };
    let at_level = |level: &&str| paths::expand(folder, &format!("{start}/{level}{pattern}"));
    let mut files = existing(["", "*/", "*/*/"].iter().flat_map(at_level).collect());
    files.truncate(paths::MOST_MATCHES);
    files
}

/// Whether a command may be a script or a tool that rewrites files. What changes while it runs is then its runner's own.
fn may_write(words: &[String]) -> bool {
    let is_harmless = HARMLESS.split(' ').any(|harmless| harmless == words[0]);
    // PowerShell's other cmdlets, and its bare values.
    let is_no_program =
        words[0].contains(['$', ' ', '\n', '=']) || words[0].starts_with(['-', '(']) || words[0].is_empty();
    let is_cmdlet = ["get-", "test-", "new-", "select-", "write-", "if"].iter().any(|verb| words[0].starts_with(verb));
    let only_checks = words.iter().take(3).any(|word| CHECKING.contains(&word.split(':').next().unwrap_or_default()));
    !(is_harmless || is_no_program || is_cmdlet || only_checks)
}

/// `black .`, `cargo fmt`, `npm run format:all` or `./lint.sh`.
fn is_formatter(words: &[String]) -> bool {
    const NAMES: [&str; 10] =
        ["format", "lint", "fix", "prettier", "black", "isort", "ruff", "biome", "rubocop", "pre-commit"];
    words.iter().take(3).any(|word| word.contains("fmt") || NAMES.iter().any(|name| word.contains(name)))
}

pub fn operands(args: &[String]) -> impl Iterator<Item = &String> {
    args.iter().filter(|arg| !arg.starts_with('-') && !arg.is_empty())
}

pub fn existing(mut files: Vec<PathBuf>) -> Vec<PathBuf> {
    files.retain(|file| file.is_file());
    files
}

/// What a file gets from output that goes to it.
pub fn written(text: Option<&str>, appends: bool) -> Edit {
    match text {
        Some(text) if appends => Edit::Replace(vec![Replacement { new: text.to_owned(), ..Replacement::default() }]),
        Some(text) => Edit::Whole(text.to_owned()),
        None => Edit::Unknown,
    }
}

/// The one `s/old/new/` of a `sed`, if it has no pattern in it. With a `g`, it is for every occurrence.
fn plain_substitution(program: &str, args: &[String]) -> Option<Replacement> {
    let only_in_place = args.iter().filter(|arg| arg.starts_with('-')).all(|arg| arg.starts_with("-i"));
    let script = operands(args).next().filter(|_| program == "sed" && only_in_place)?.strip_prefix('s')?;
    let parts: Vec<_> = script.split(script.chars().next()?).collect();
    let ["", old, new, flags @ ("" | "g")] = parts[..] else { return None };
    let is_plain =
        !old.is_empty() && !old.contains(['\\', '*', '[', '^', '$', '.', '\n']) && !new.contains(['\\', '&', '$']);
    is_plain.then(|| Replacement { old: old.to_owned(), new: new.to_owned(), is_everywhere: flags == "g", after: None })
}

/// Without a `g`, only the first occurrence in each line goes. That is all of them unless a line has two.
fn note_substitution(files: Vec<PathBuf>, replacement: &Replacement, call: &mut ToolCall) {
    for file in files {
        let is_small = file.metadata().is_ok_and(|metadata| metadata.len() <= nexus_surface::FILE_BYTES as u64);
        let text = if is_small { std::fs::read_to_string(&file).unwrap_or_default() } else { String::new() };
        let takes_all =
            replacement.is_everywhere || text.lines().all(|line| line.matches(&replacement.old).count() < 2);
        let edit = match takes_all && text.contains(&replacement.old) {
            true => Edit::Replace(vec![Replacement { is_everywhere: true, ..replacement.clone() }]),
            false => Edit::Unknown,
        };
        call.changes.push((file, edit));
    }
}

/// Such as `-i.bak`, `-pi` and `--in-place`.
fn is_in_place_flag(arg: &str) -> bool {
    let Some(flags) = arg.strip_prefix('-') else { return false };
    flags.starts_with("-in-place") || flags.trim_start_matches(['p', 'n', 'E', 'r', '0', 'l', 'w']).starts_with('i')
}

fn note_writes(files: Vec<PathBuf>, call: &mut ToolCall) {
    for file in files {
        call.changes.push((file, Edit::Unknown));
    }
}

/// For a program that changes files in place. If it names none, it gets them from elsewhere, as from `xargs`.
pub fn note_rewrites(named: Vec<PathBuf>, call: &mut ToolCall) {
    let files = existing(named);
    call.writes_unnamed_files |= files.is_empty();
    note_writes(files, call);
}

pub fn note_removals(mut files: Vec<PathBuf>, call: &mut ToolCall) {
    // After the call the file is gone, and only its extension shows that the word named one.
    files.retain(|file| file.exists() || file.extension().is_some());
    call.writes_unnamed_files |= files.iter().any(|file| file.is_dir());
    note_writes(files, call);
}

pub fn note_move(operands: &[PathBuf], call: &mut ToolCall) {
    note_writes(copy_targets(operands), call);
    if let Some((_, sources)) = operands.split_last() {
        note_writes(sources.to_vec(), call);
    }
}

/// The files that `cp` writes with these operands.
fn copy_targets(operands: &[PathBuf]) -> Vec<PathBuf> {
    let Some((target, sources)) = operands.split_last() else { return Vec::new() };
    let target_of = |source: &PathBuf| {
        if target.is_dir() { target.join(source.file_name().unwrap_or_default()) } else { target.clone() }
    };
    sources.iter().map(target_of).collect()
}

/// The files that an inline script has in quotes.
fn quoted_files(folder: &Path, script: &str) -> Vec<PathBuf> {
    let pieces = script.split(['"', '\'']).map(|piece| piece.trim_end_matches('\\'));
    let names = pieces.filter(|piece| piece.contains('.') && !piece.contains(['\n', ' ', '(']));
    existing(names.take(paths::MOST_MATCHES).map(|name| folder.join(name)).collect())
}

/// Notes what reaches the agent of the files that a command prints.
fn note_printed(command: &Command, files: Vec<PathBuf>, call: &mut ToolCall) {
    let Some(printed) = printed_lines(&command.words) else { return };
    let seen = match &command.output {
        Output::Hidden => return,
        Output::Agent => Some(printed),
        Output::Filter(filter) if printed == ALL_LINES && files.len() == 1 => printed_lines(filter),
        Output::Filter(_) | Output::Pipeline => None,
    };
    for file in files {
        match &seen {
            Some(lines) => call.reads.push((file, lines.clone())),
            None => call.partial_reads.push(file),
        }
    }
}

/// The lines of its input, from 0, that a program such as `cat` or `head` prints.
fn printed_lines(words: &[String]) -> Option<Range<usize>> {
    let (program, args) = words.split_first()?;
    match program.as_str() {
        "cat" | "nl" | "bat" | "less" | "more" | "Get-Content" => Some(ALL_LINES),
        "head" => Some(0..args.iter().find_map(|arg| head_count(arg)).unwrap_or(10)),
        "sed" => args.iter().find_map(|arg| sed_range(arg)),
        _ => None,
    }
}

/// Reads `-5`, `-n5`, `--lines=5`, or the `5` after `-n`.
fn head_count(arg: &str) -> Option<usize> {
    arg.trim_start_matches("--lines=").trim_start_matches(['-', 'n']).parse().ok()
}

/// Reads `10,20p` or `10,$p`.
fn sed_range(arg: &str) -> Option<Range<usize>> {
    let (first, last) = arg.strip_suffix('p')?.split_once(',')?;
    let start = first.parse::<usize>().ok()?.saturating_sub(1);
    let end = if last == "$" { usize::MAX } else { last.parse().ok()? };
    Some(start..end)
}

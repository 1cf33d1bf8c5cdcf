//! What well-known programs do to files, as far as their arguments show.

use std::ops::Range;
use std::path::{Path, PathBuf};

use nexus_guard::Edit;

use super::script::{Command, Output};
use crate::tool_call::{ALL_LINES, ToolCall};
use crate::{patch, paths};

/// Adds what a command reads and writes to `call`.
pub fn note_effects(command: &Command, call: &mut ToolCall) {
    let Some((program, args)) = command.words.split_first() else { return };
    let subcommand = args.first().map_or("", String::as_str);
    let has_any = |wanted: &[&str]| args.iter().any(|arg| wanted.contains(&arg.as_str()));
    let named: Vec<_> = operands(args).flat_map(|word| paths::expand(&call.folder, word)).collect();
    match (program.as_str(), subcommand) {
        ("cd" | "pushd", _) => {
            if let Some(folder) = operands(args).next() {
                call.folder = paths::resolve(&call.folder, folder);
            }
        }
        ("apply_patch" | "applypatch", _) if command.source.contains(patch::START) => {
            call.changes.extend(patch::changes(&call.folder, command.source));
        }
        ("nexus", _) if has_any(&["plan"]) => {
            call.declares_plan |= has_any(&["declare"]);
            call.resolves_plan |= has_any(&["resolve"]) && !has_any(&["--help", "-h"]);
        }
        ("sed" | "perl", _) if args.iter().any(|arg| is_in_place_flag(arg)) => note_rewrites(named, call),
        ("git", _) if discards_changes(args) => note_rewrites(named, call),
        ("tee" | "truncate", _) => note_writes(named, call),
        ("rm" | "unlink", _) | ("git", "rm") => {
            // After the call the file is gone, and only its extension shows that the word named one.
            let removed = named.into_iter().filter(|file| file.exists() || file.extension().is_some());
            note_writes(removed.collect(), call);
        }
        ("cp", _) => note_writes(copy_targets(&named), call),
        ("mv", _) => note_move(&named, call),
        ("git", "mv") => note_move(named.get(1..).unwrap_or_default(), call),
        ("patch", _) | ("git", "apply") => call.writes_unnamed_files = true,
        ("find", _) if has_any(&["sed", "perl"]) => call.writes_unnamed_files = true,
        _ if has_any(&["--write", "--fix"]) => call.possible_writes.extend(existing(named)),
        ("python" | "python3" | "node" | "ruby" | "perl", _) if args.is_empty() || has_any(&["-c", "-e", "-"]) => {
            if command.source.contains("write") || command.source.contains("dump") {
                call.possible_writes.extend(quoted_files(&call.folder, command.source));
            }
        }
        ("grep" | "rg" | "tail" | "awk", _) | ("git", "grep" | "diff" | "blame") => {
            call.searches = true;
            call.partial_reads.extend(existing(named));
        }
        _ => note_printed(command, existing(named), call),
    }
}

fn operands(args: &[String]) -> impl Iterator<Item = &String> {
    args.iter().filter(|arg| !arg.starts_with('-') && !arg.is_empty())
}

fn existing(mut files: Vec<PathBuf>) -> Vec<PathBuf> {
    files.retain(|file| file.is_file());
    files
}

/// Such as `-i.bak`, `-pi` and `--in-place`.
fn is_in_place_flag(arg: &str) -> bool {
    let Some(flags) = arg.strip_prefix('-') else { return false };
    flags.starts_with("-in-place") || flags.trim_start_matches(['p', 'n', 'E', 'r', '0', 'l', 'w']).starts_with('i')
}

/// Whether git goes back to what is committed here. Any other revision brings in others' work, which is not the agent's.
fn discards_changes(git_args: &[String]) -> bool {
    let Some((subcommand, args)) = git_args.split_first() else { return false };
    match subcommand.as_str() {
        "restore" | "checkout" | "reset" if args == ["--hard"] => true,
        "restore" => !args.iter().any(|arg| arg.starts_with('-')),
        "checkout" => args.first().is_some_and(|arg| arg == "--"),
        _ => false,
    }
}

fn note_writes(files: Vec<PathBuf>, call: &mut ToolCall) {
    for file in files {
        call.changes.push((file, Edit::Unknown));
    }
}

/// For a program that changes files in place. If it names none, it gets them from elsewhere, as from `xargs`.
fn note_rewrites(named: Vec<PathBuf>, call: &mut ToolCall) {
    let files = existing(named);
    call.writes_unnamed_files |= files.is_empty();
    note_writes(files, call);
}

fn note_move(operands: &[PathBuf], call: &mut ToolCall) {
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

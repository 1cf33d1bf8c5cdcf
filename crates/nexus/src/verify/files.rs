//! Which files of the command line are checked, which are sources, and which are written.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches, value_parser};

use super::Args;
use crate::{input, terminal};

/// The paths after each `--source`. Clap's derived parser would put them all in one list.
pub struct SourceLists(Vec<Vec<PathBuf>>);

impl clap::Args for SourceLists {
    fn augment_args(command: Command) -> Command {
        let source = Arg::new("source")
            .short('s')
            .long("source")
            .help("Files and folders to hold every answer against: PDF, DOCX, HTML, Markdown, text or data")
            .value_name("PATH")
            .value_parser(value_parser!(PathBuf))
            .num_args(1..)
            .action(ArgAction::Append);
        command.arg(source)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for SourceLists {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let lists = matches.get_occurrences::<PathBuf>("source").into_iter().flatten();
        Ok(Self(lists.map(|list| list.cloned().collect()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

pub struct Files {
    /// Cases or, with `--query`, answers.
    pub inputs: Vec<PathBuf>,
    pub sources: Vec<PathBuf>,
    /// The real paths of the inputs and the reports. An answer that was among its own sources would back itself.
    never_sources: Vec<PathBuf>,
}

impl Files {
    pub fn sort_out(args: &Args) -> Result<Self> {
        let mut lists = args.source.0.clone();
        let mut inputs = args.files.clone();
        if inputs.is_empty()
            && !args.stream
            && let Some(last) = lists.last_mut()
        {
            inputs = inputs_after_source(last, args.query.is_some())?;
        }
        let sources = lists.concat();
        let reports: Vec<&PathBuf> = args.junit.iter().chain(&args.html).collect();
        let real = |path: &PathBuf| path.canonicalize().ok();
        let read: Vec<PathBuf> = inputs.iter().chain(&sources).filter_map(real).collect();
        for report in &reports {
            let is_read = real(report).is_some_and(|report| read.contains(&report));
            ensure!(!is_read, "{} is an input, and the report would overwrite it", input::name(report));
        }
        ensure!(args.junit.is_none() || args.junit != args.html, "--junit and --html need a file each");

        let never_sources = inputs.iter().chain(reports).filter_map(real).collect();
        let files = Self { inputs, sources, never_sources };
        let is_checked = |source: &&PathBuf| {
            !files.may_be_source(source) || *source == "-" && (args.stream || files.inputs.contains(source))
        };
        if let Some(both) = files.sources.iter().find(is_checked) {
            bail!("{} is to be checked, so it cannot also be a source", input::name(both));
        }
        Ok(files)
    }

    pub fn of_sources(sources: Vec<PathBuf>) -> Self {
        Self { inputs: Vec::new(), sources, never_sources: Vec::new() }
    }

    pub fn may_be_source(&self, path: &Path) -> bool {
        !path.canonicalize().is_ok_and(|real| self.never_sources.contains(&real))
    }
}

/// `--source` takes every path after it, so in `--source terms.pdf answer.txt` it has taken the input too.
fn inputs_after_source(paths: &mut Vec<PathBuf>, are_answers: bool) -> Result<Vec<PathBuf>> {
    let what = if are_answers { "answers" } else { "cases" };
    // A shell expands `docs/*` to paths in one folder, in order.
    let may_be_pattern = |first: &Path, second: &Path| {
        let folded = |path: &Path| path.to_string_lossy().to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        first.parent() == second.parent() && (first < second || folded(first) <= folded(second))
    };
    match &paths[..] {
        [_, _] if !are_answers => Ok(paths.split_off(1)),
        [first, second, ..]
            if first.is_dir() && !second.is_dir() || second == "-" || !may_be_pattern(first, second) =>
        {
            terminal::warning(&format!(
                "only {} is a source, and the files after it are {what}. Put the {what} before --source to name several",
                input::name(first)
            ));
            Ok(paths.split_off(1))
        }
        _ => bail!("no {what} to check: --source takes every path after it. Put the {what} before it, or after `--`"),
    }
}

//! What a command does apart from the routine tasks.

use super::program::{Purpose, file_name, operands, purpose};
use super::script;
use crate::is_in;
use crate::tools::verbs;

/// Whether a change to this file makes a test run out of date.
pub fn is_code(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    !is_in(extension, "md mdx rst adoc txt log out tmp png svg patch diff")
}

/// Whether all of a command's output is the agent's own words.
pub(crate) fn only_prints(command: &str) -> bool {
    let steps = script::steps(command);
    !command.contains('$')
        && steps.iter().all(|step| matches!(purpose(&step.words), Purpose::Prints | Purpose::Prepares))
}

/// The words that say what a command changes, such as "gh pr create", or "delete" for `rm`. None if it only reads.
pub(crate) fn command_words(command: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for step in script::steps(command) {
        let operands = operands(&step.words);
        let Some(program) = operands.iter().map(|word| file_name(word)).find(|word| *word != "sudo") else { continue };
        let is_in_place = is_in(program, "sed perl")
            && step.words.iter().any(|word| word.starts_with("-i") || word.starts_with("-pi"));
        let is_saved = is_in(program, "cat echo printf") && command.contains("> ") && !command.contains("> /dev/")
            || program == "tee";
        let verb = match program {
            _ if is_in_place || is_saved => "edit",
            "rm" | "rmdir" | "unlink" => "delete",
            "mv" => "move",
            "cp" | "scp" | "rsync" => "copy",
            "mkdir" | "touch" | "ln" => "create",
            "chmod" | "chown" => "change",
            _ if program != "gh"
                && matches!(purpose(&step.words), Purpose::Shows | Purpose::Prints | Purpose::Prepares) =>
            {
                continue;
            }
            _ => "",
        };
        if verb.is_empty() {
            let own =
                operands.iter().take(3).flat_map(|word| file_name(word).split(|c: char| !c.is_ascii_alphabetic()));
            let own: Vec<String> = own.filter(|word| !word.is_empty()).take(6).map(str::to_ascii_lowercase).collect();
            // `git fetch && git rebase` is no lookup.
            if own.iter().find(|word| verbs::is_verb(word)).is_some_and(|verb| verbs::only_reads(verb)) {
                continue;
            }
            words.extend(own);
            words.extend(other_verbs(program, &operands, &step.words).split_whitespace().map(str::to_owned));
            // Whatever else it does, it was run.
            words.push("run".to_owned());
        } else {
            words.push(verb.to_owned());
        }
    }
    words
}

/// What people say that a subcommand does, where that is not its name.
fn other_verbs(program: &str, operands: &[&str], words: &[String]) -> &'static str {
    let has = |list: &str| operands.iter().skip(1).take(2).any(|operand| is_in(operand, list));
    // With most options, `git tag` and `git branch` only list.
    let has_only_options = |list: &str| words.iter().filter(|word| word.starts_with('-')).all(|word| is_in(word, list));
    match program {
        "git" if has("checkout switch") && words.iter().any(|word| is_in(word, "-b -c")) => "create switch",
        "git" if has("checkout") => "switch",
        "git" if has("tag branch") && words.iter().any(|word| is_in(word, "-d -D --delete")) => "delete",
        "git" if has("tag") && operands.len() > 2 && has_only_options("-a -am -m -s -f --annotate --sign") => "create",
        "git" if has("branch") && operands.len() > 2 && has_only_options("-t --track") => "create",
        "terraform" | "tofu" | "kubectl" if has("apply") => "create update deploy",
        _ if has("mv") => "move",
        _ if has("cp") => "copy",
        _ if has("rm") => "delete",
        _ if has("install i") => "install update",
        _ => "",
    }
}

//! What a command does apart from the routine tasks.

use super::program::{Purpose, file_name, operands, purpose};
use super::script;
use crate::is_in;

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
            words.extend(own.filter(|word| !word.is_empty()).take(6).map(str::to_ascii_lowercase));
            // Whatever else it does, it was run.
            words.push("run".to_owned());
        } else {
            words.push(verb.to_owned());
        }
    }
    words
}

//! Rewrites PowerShell's cmdlets as the Unix commands that do the same to files.

use std::collections::{HashMap, VecDeque};

use crate::paths;

const PATH: &[&str] = &["path", "literalpath", "filepath"];
/// The parameters that take a value. Any other is a switch.
const WITH_VALUE: &str = "context destination encoding erroraction exclude filepath filter first head include index \
    inputobject itemtype last literalpath name newname path pattern skip tail totalcount type value";

pub fn as_unix_command(mut words: Vec<String>) -> Vec<String> {
    let Some(program) = words.first_mut() else { return words };
    *program = paths::program_name(&program.to_ascii_lowercase()).to_owned();
    let mut args = Arguments::parse(&words[1..]);
    match words[0].as_str() {
        "get-content" | "gc" | "cat" | "type" => {
            if args.named(&["tail", "last"]).is_some() {
                return command(&["tail"], args.all_paths());
            }
            match args.named(&["totalcount", "head", "first"]) {
                Some(count) => command(&["sed", "-n", &format!("1,{count}p")], args.all_paths()),
                None => command(&["cat"], args.all_paths()),
            }
        }
        "select-object" | "select" => select_object(&mut args).unwrap_or(words),
        "select-string" | "sls" => {
            args.take(&["pattern"]);
            command(&["grep"], args.all_paths())
        }
        "set-content" | "add-content" | "ac" | "clear-content" | "clc" | "out-file" | "tee-object" | "tee" => {
            command(&["tee"], args.take(PATH))
        }
        "new-item" | "ni" => match args.named(&["itemtype", "type"]) {
            Some(kind) if !kind.eq_ignore_ascii_case("file") => words,
            _ => command(&["tee"], new_item_path(&mut args)),
        },
        "remove-item" | "ri" | "rm" | "del" | "erase" => command(&["rm"], args.all_paths()),
        "copy-item" | "cpi" | "copy" | "cp" => transfer("cp", args),
        "move-item" | "mi" | "move" | "mv" => transfer("mv", args),
        "rename-item" | "rni" | "ren" => rename_item(&mut args).unwrap_or(words),
        "set-location" | "sl" | "cd" | "chdir" | "push-location" | "pushd" => command(&["cd"], args.take(PATH)),
        _ => words,
    }
}

/// A path with a variable in it is left out, since only the shell knows which file it is.
fn command(start: &[&str], paths: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut words: Vec<_> = start.iter().map(|word| word.to_string()).collect();
    for path in paths {
        if !path.contains('$') {
            words.push(path.replace('\\', "/"));
        }
    }
    words
}

fn select_object(args: &mut Arguments) -> Option<Vec<String>> {
    let count: usize = args.named(&["first"])?.parse().ok()?;
    let skipped: usize = match args.named(&["skip"]) {
        Some(skipped) => skipped.parse().ok()?,
        None => 0,
    };
    let lines = format!("{},{}p", skipped.checked_add(1)?, skipped.checked_add(count)?);
    Some(command(&["sed", "-n", &lines], None))
}

fn new_item_path(args: &mut Arguments) -> Option<String> {
    match (args.take(PATH), args.named(&["name"])) {
        (Some(folder), Some(name)) => Some(format!("{folder}/{name}")),
        (path, name) => path.or(name),
    }
}

fn transfer(program: &str, mut args: Arguments) -> Vec<String> {
    let destination = args.named(&["destination"]).or_else(|| args.positional.pop_back());
    match destination {
        Some(destination) if !destination.contains('$') => {
            let mut paths = args.all_paths();
            paths.push(destination);
            command(&[program], paths)
        }
        _ => Vec::new(),
    }
}

/// The new name is in the old one's folder.
fn rename_item(args: &mut Arguments) -> Option<Vec<String>> {
    let old = args.take(PATH)?;
    let name = args.take(&["newname"])?;
    let new = match old.rsplit_once(['/', '\\']) {
        Some((folder, _)) => format!("{folder}/{name}"),
        None => name,
    };
    Some(command(&["mv"], [old, new]))
}

#[derive(Default)]
struct Arguments {
    /// By the parameter's name, in lower case.
    by_name: HashMap<String, String>,
    positional: VecDeque<String>,
}

impl Arguments {
    fn parse(words: &[String]) -> Self {
        let mut args = Self::default();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let Some(parameter) = word.strip_prefix('-') else {
                args.positional.push_back(word.clone());
                continue;
            };
            if let Some((name, value)) = parameter.split_once(':') {
                args.by_name.insert(name.to_ascii_lowercase(), value.to_owned());
            } else if WITH_VALUE.split(' ').any(|name| name.eq_ignore_ascii_case(parameter))
                && let Some(value) = words.next()
            {
                args.by_name.insert(parameter.to_ascii_lowercase(), value.clone());
            }
        }
        args
    }

    /// Takes the value that was given under one of these names.
    fn named(&mut self, names: &[&str]) -> Option<String> {
        names.iter().find_map(|name| self.by_name.remove(*name))
    }

    /// Takes a parameter that may be given by its name or by its position.
    fn take(&mut self, names: &[&str]) -> Option<String> {
        self.named(names).or_else(|| self.positional.pop_front())
    }

    fn all_paths(mut self) -> Vec<String> {
        self.named(PATH).into_iter().chain(self.positional).collect()
    }
}

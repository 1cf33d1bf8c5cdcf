//! A script as a list of steps, which is the same for every shell.

/// The deepest that commands are followed into each other.
pub const DEEPEST: usize = 64;

/// A shell's language.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Bash,
    PowerShell,
}

pub enum Step<'s> {
    Run(Command<'s>),
    /// Output goes to a file. Its text is known if the script spells it out.
    Redirect {
        target: String,
        text: Option<String>,
        appends: bool,
    },
    /// A change of folder between these two ends with the second.
    EnterSubshell,
    LeaveSubshell,
}

pub struct Command<'s> {
    /// The program's name and its arguments, without their quotes.
    pub words: Vec<String>,
    /// The part of the script that has the command, and any text that is fed to it.
    pub source: &'s str,
    /// That text, if the script spells it out.
    pub input: Option<String>,
    pub output: Output,
    /// How deeply it is nested.
    pub depth: usize,
}

/// Where a command's output goes.
#[derive(Clone)]
pub enum Output {
    Agent,
    /// Through one more command, with these words, and then to the agent.
    Filter(Vec<String>),
    /// Through several more commands.
    Pipeline,
    /// To a file or a variable.
    Hidden,
}

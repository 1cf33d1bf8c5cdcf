//! Splits a Bash script into its steps.

use std::collections::HashMap;

use anyhow::{Result, anyhow};
use tree_sitter::Node;

use super::script::{Command, DEEPEST, Output, Step};
use crate::paths;

/// Programs that only run the command after them.
const WRAPPERS: [&str; 10] = ["sudo", "env", "time", "command", "xargs", "npx", "nice", "exec", "builtin", "nohup"];
/// Past this many steps, a loop's body is read only once.
const UNROLLED_STEPS: usize = 1_000;

/// What surrounds a command.
#[derive(Clone)]
struct Context<'s> {
    output: Output,
    /// The text that is fed to it, if the script spells that out.
    input: Option<String>,
    /// The statement that has it with its redirections.
    source: Option<&'s str>,
    depth: usize,
}

struct Reader<'s> {
    script: &'s str,
    steps: Vec<Step<'s>>,
    /// The variables whose values the script spells out.
    variables: HashMap<&'s str, String>,
}

pub fn steps(script: &str, depth: usize) -> Result<Vec<Step<'_>>> {
    let tree = nexus_surface::syntax_tree(&tree_sitter_bash::LANGUAGE.into(), script)
        .map_err(|cause| anyhow!("the command cannot be read: {cause}"))?;
    let mut reader = Reader { script, steps: Vec::new(), variables: HashMap::from([("PWD", ".".to_owned())]) };
    reader.visit(tree.root_node(), &Context { output: Output::Agent, input: None, source: None, depth });
    Ok(reader.steps)
}

fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

fn field<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(name, &mut node.walk()).collect()
}

fn child_of_kind<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    node.children(&mut node.walk()).find(|child| child.kind() == kind)
}

/// The commands of `a && b || c`, which nests as deeply as it is long.
fn chain(mut list: Node) -> Vec<Node> {
    let mut commands = Vec::new();
    while list.kind() == "list" {
        let mut parts = children(list);
        commands.extend(parts.drain(1.min(parts.len())..).rev());
        let Some(first) = parts.pop() else { return commands };
        list = first;
    }
    commands.push(list);
    commands.reverse();
    commands
}

impl<'s> Reader<'s> {
    fn text(&self, node: Node) -> &'s str {
        self.script.get(node.byte_range()).unwrap_or_default()
    }

    /// Returns what the node prints, if the script spells that out.
    fn visit(&mut self, node: Node, outer: &Context<'s>) -> Option<String> {
        if outer.depth >= DEEPEST {
            return None;
        }
        let context = Context { depth: outer.depth + 1, ..outer.clone() };
        match node.kind() {
            "command" => return self.command(node, &context),
            "redirected_statement" => return self.redirected(node, &context),
            "pipeline" => return self.pipeline(&children(node), &context),
            "list" => self.visit_all(&chain(node), &context),
            "subshell" => self.in_subshell(|reader| reader.visit_all(&children(node), &context)),
            "command_substitution" | "process_substitution" => {
                let hidden = Context { output: Output::Hidden, input: None, source: None, ..context };
                self.in_subshell(|reader| reader.visit_all(&children(node), &hidden));
            }
            "for_statement" => self.each(node, &context),
            "variable_assignment" => self.assign(node, &context),
            "file_redirect" => self.redirect(node, None),
            _ => self.visit_all(&children(node), &context),
        }
        None
    }

    fn visit_all(&mut self, nodes: &[Node], context: &Context<'s>) {
        for node in nodes {
            self.visit(*node, context);
        }
    }

    /// A subshell's folder and variables end with it.
    fn in_subshell<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let variables = self.variables.clone();
        self.steps.push(Step::EnterSubshell);
        let result = read(self);
        self.steps.push(Step::LeaveSubshell);
        self.variables = variables;
        result
    }

    fn assign(&mut self, node: Node, context: &Context<'s>) {
        let Some(name) = node.child_by_field_name("name").map(|name| self.text(name)) else { return };
        let value = node.child_by_field_name("value");
        self.visit_all(value.as_slice(), context);
        match value.map(|value| self.words_of(value).join(" ")) {
            Some(value) if self.variables.len() < UNROLLED_STEPS && value.len() < 4_096 => {
                _ = self.variables.insert(name, value)
            }
            _ => _ = self.variables.remove(name),
        }
    }

    /// A pattern among a loop's values stays one, and is expanded where it is used.
    fn each(&mut self, node: Node, context: &Context<'s>) {
        let (Some(name), Some(body)) = (node.child_by_field_name("variable"), node.child_by_field_name("body")) else {
            return;
        };
        let written = field(node, "value");
        self.visit_all(&written, context);
        let mut values: Vec<_> = written.into_iter().flat_map(|value| self.words_of(value)).collect();
        if values.is_empty() {
            values.push("$@".to_owned());
        }
        for value in values {
            self.variables.insert(self.text(name), value);
            // Even a body with no command counts, so that loops in loops end.
            self.in_subshell(|_| ());
            self.visit(body, context);
            if self.steps.len() > UNROLLED_STEPS {
                break;
            }
        }
    }

    fn pipeline(&mut self, parts: &[Node], context: &Context<'s>) -> Option<String> {
        let mut input = context.input.clone();
        for (at, part) in parts.iter().enumerate() {
            let output = match &parts[at + 1..] {
                [] => context.output.clone(),
                _ if matches!(context.output, Output::Hidden) => Output::Hidden,
                [filter] => Output::Filter(self.words(*filter)),
                _ => Output::Pipeline,
            };
            let context = Context { output, input, ..context.clone() };
            input = self.in_subshell(|reader| reader.visit(*part, &context));
        }
        input
    }

    fn redirected(&mut self, statement: Node, context: &Context<'s>) -> Option<String> {
        let heredoc = child_of_kind(statement, "heredoc_redirect");
        // What follows `<<END` in its line hangs on the heredoc.
        let mut rest = heredoc.map(children).unwrap_or_default();
        let mut redirects = field(statement, "redirect");
        redirects.extend(rest.extract_if(.., |node| node.kind() == "file_redirect"));
        redirects.retain(|node| node.kind() == "file_redirect");
        let piped = rest.iter().position(|node| node.kind() == "pipeline").map(|at| children(rest.remove(at)));

        // In `a && b > file`, the redirection hangs on the whole list, but is only that of `b`.
        let mut commands = statement.child_by_field_name("body").map(chain).unwrap_or_default();
        let last = commands.pop();
        self.visit_all(&commands, context);
        let is_saved = redirects.iter().any(|node| self.is_of_output(*node));
        let inner = Context {
            output: if is_saved { Output::Hidden } else { context.output.clone() },
            input: heredoc.map_or(context.input.clone(), |heredoc| self.heredoc_text(heredoc)),
            source: Some(self.text(statement)),
            depth: context.depth,
        };
        let printed = match (last, piped) {
            (Some(last), Some(piped)) => self.pipeline(&[&[last], &piped[..]].concat(), &inner),
            (Some(last), None) => self.visit(last, &inner),
            (None, _) => Some(String::new()),
        };
        for redirect in redirects {
            self.redirect(redirect, printed.clone().filter(|_| self.is_of_output(redirect)));
        }
        self.visit_all(&rest, context);
        printed.filter(|_| !is_saved)
    }

    fn is_of_output(&self, redirect: Node) -> bool {
        let written = self.text(redirect).trim_start_matches(['1', '&']);
        written.starts_with('>') && !written.starts_with(">&")
    }

    fn redirect(&mut self, node: Node, text: Option<String>) {
        let operator = node.children(&mut node.walk()).find(|child| !child.is_named()).map(|child| child.kind());
        if let (Some(operator @ (">" | ">>" | ">|" | "&>" | "&>>")), Some(target)) =
            (operator, node.child_by_field_name("destination"))
        {
            self.steps.push(Step::Redirect {
                target: self.words_of(target).join(" "),
                text,
                appends: operator.ends_with(">>"),
            });
        }
    }

    /// `None` if the shell changes it on its way.
    fn heredoc_text(&self, heredoc: Node) -> Option<String> {
        let (start, end) = (child_of_kind(heredoc, "heredoc_start")?, child_of_kind(heredoc, "heredoc_end")?);
        let (_, body) = self.script.get(start.end_byte()..end.start_byte())?.split_once('\n')?;
        if !self.text(start).starts_with(['\'', '"', '\\']) && body.contains(['$', '`', '\\']) {
            return None;
        }
        if child_of_kind(heredoc, "<<-").is_some() {
            return Some(body.split_inclusive('\n').map(|line| line.trim_start_matches('\t')).collect());
        }
        Some(body.to_owned())
    }

    fn command(&mut self, node: Node, context: &Context<'s>) -> Option<String> {
        let mut parts = children(node);
        parts.retain(|part| part.kind() != "variable_assignment");
        self.visit_all(&parts, context);
        let words = self.words(node);
        let is_spelled_out = field(node, "argument").into_iter().all(|argument| self.substituted(argument).1);
        let printed = match words.split_first() {
            Some((program, args)) if is_spelled_out => printed_by(program, args, context.input.as_deref()),
            _ => None,
        };
        self.steps.push(Step::Run(Command {
            words,
            source: context.source.unwrap_or(self.text(node)),
            input: context.input.clone(),
            output: context.output.clone(),
            depth: context.depth,
        }));
        printed
    }

    /// A command's name and arguments, without the likes of `sudo` before it.
    fn words(&self, command: Node) -> Vec<String> {
        let nodes = field(command, "name").into_iter().chain(field(command, "argument"));
        let is_prefix =
            |word: &String| WRAPPERS.contains(&word.as_str()) || word.starts_with('-') || word.contains('=');
        let mut words: Vec<_> = nodes.flat_map(|node| self.words_of(node)).skip_while(is_prefix).collect();
        if words.first().is_some_and(|program| program == "timeout") {
            words.drain(..words.len().min(2));
        }
        if let Some(program) = words.first_mut() {
            *program = paths::program_name(program).to_owned();
        }
        words
    }

    /// The words that one written word becomes. What only the shell knows keeps its `$`.
    fn words_of(&self, node: Node) -> Vec<String> {
        match self.substituted(node) {
            (written, true) => shlex::split(&written).unwrap_or(vec![written]),
            (written, false) => vec![shlex::split(&written).map_or(written, |parts| parts.join(" "))],
        }
    }

    /// A word with the known variables put in, and whether that leaves nothing for the shell to put in.
    fn substituted(&self, word: Node) -> (String, bool) {
        let (mut result, mut done, mut is_known) = (String::new(), word.start_byte(), true);
        let mut unvisited = vec![word];
        while let Some(node) = unvisited.pop() {
            if !node.kind().ends_with("expansion")
                && !node.kind().ends_with("substitution")
                && node.kind() != "ansi_c_string"
            {
                unvisited.extend(children(node).into_iter().rev());
                continue;
            }
            // The grammar counts the blanks before an expansion in a string as part of it.
            let written = self.text(node).trim_start();
            let name =
                if written == "$(pwd)" { "PWD" } else { written.trim_start_matches(['$', '{']).trim_end_matches('}') };
            match self.variables.get(name).filter(|value| !value.contains(['\'', '"', '\\'])) {
                Some(value) => {
                    result.extend([self.script.get(done..node.end_byte() - written.len()).unwrap_or_default(), value]);
                    done = node.end_byte();
                    is_known &= !value.contains('$');
                }
                None => is_known = false,
            }
        }
        result.push_str(self.script.get(done..word.end_byte()).unwrap_or_default());
        (result, is_known)
    }
}

/// What one of the programs that only repeat their words or their input prints.
fn printed_by(program: &str, args: &[String], input: Option<&str>) -> Option<String> {
    let unescaped = |text: &str| {
        let plain = text.replace("\\n", "\n").replace("\\t", "\t");
        (!plain.contains('\\')).then_some(plain)
    };
    match (program, args) {
        ("cat", []) | ("tee", _) => input.map(str::to_owned),
        ("echo", [flag, words @ ..]) if flag == "-n" => Some(words.join(" ")),
        ("echo", [flag, words @ ..]) if flag == "-e" => unescaped(&(words.join(" ") + "\n")),
        ("echo", words) if words.iter().all(|word| !word.contains('\\')) => Some(words.join(" ") + "\n"),
        ("printf", [format]) if !format.contains('%') => unescaped(format),
        ("printf", [format, words @ ..]) if format.matches('%').count() == 1 && format.contains("%s") => {
            let format = unescaped(format)?;
            Some(words.iter().map(|word| format.replace("%s", word)).collect())
        }
        _ => None,
    }
}

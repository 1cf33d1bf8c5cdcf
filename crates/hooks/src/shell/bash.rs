//! Splits a Bash script into its steps.

use anyhow::{Result, anyhow};
use tree_sitter::Node;

use super::script::{Command, DEEPEST, Output, Step};
use crate::paths;

/// Programs that only run the command after them.
const WRAPPERS: [&str; 8] = ["sudo", "env", "time", "command", "xargs", "npx", "nice", "exec"];

pub fn steps(script: &str, depth: usize) -> Result<Vec<Step<'_>>> {
    let tree = nexus_surface::syntax_tree(&tree_sitter_bash::LANGUAGE.into(), script)
        .map_err(|cause| anyhow!("the command cannot be read: {cause}"))?;
    let mut steps = Vec::new();
    let mut unvisited = vec![(tree.root_node(), depth)];
    while let Some((node, depth)) = unvisited.pop() {
        match node.kind() {
            "command" => steps.push(Step::Run(command(script, node, depth))),
            "file_redirect" => steps.extend(redirect(script, node)),
            _ => {}
        }
        if depth < DEEPEST {
            // A chain of `&&` nests as deeply as it is long, so it does not count.
            let child_depth = if node.kind() == "list" { depth } else { depth + 1 };
            for child in named_children(node).into_iter().rev() {
                unvisited.push((child, child_depth));
            }
        }
    }
    Ok(steps)
}

fn command<'s>(script: &'s str, node: Node, depth: usize) -> Command<'s> {
    let statement = statement_of(node);
    let output = output(script, node, statement);
    Command { words: words(script, node), source: text(script, statement), output, depth }
}

fn output(script: &str, command: Node, statement: Node) -> Output {
    let is_saved = named_children(statement)
        .into_iter()
        .any(|child| child.kind() == "file_redirect" && text(script, child).starts_with('>'));
    if is_saved || has_parent(command, "command_substitution") {
        return Output::Hidden;
    }
    if !has_parent(statement, "pipeline") {
        return Output::Agent;
    }
    match statement.next_named_sibling() {
        None => Output::Agent,
        Some(filter) if filter.next_named_sibling().is_none() => Output::Filter(words(script, filter)),
        Some(_) => Output::Pipeline,
    }
}

fn redirect(script: &str, node: Node) -> Option<Step<'static>> {
    let operator = node.children(&mut node.walk()).find(|child| !child.is_named())?.kind();
    let target = word(script, node.child_by_field_name("destination")?);
    match operator {
        ">" => Some(Step::Redirect { target, text: heredoc_text(script, node) }),
        ">>" | ">|" | "&>" | "&>>" => Some(Step::Redirect { target, text: None }),
        _ => None,
    }
}

/// The text of `cat > file <<'END'`, if it reaches the file as it is written.
fn heredoc_text(script: &str, redirect: Node) -> Option<String> {
    let statement = statement_of(redirect);
    let mut command = statement.child_by_field_name("body")?;
    if command.kind() == "list" {
        command = named_children(command).pop()?;
    }
    let heredoc = child_of_kind(statement, "heredoc_redirect")?;
    let start = child_of_kind(heredoc, "heredoc_start")?;
    let end = child_of_kind(heredoc, "heredoc_end")?;
    let (_, body) = script.get(start.end_byte()..end.start_byte())?.split_once('\n')?;

    let is_expanded = !text(script, start).starts_with(['\'', '"']) && body.contains(['$', '`', '\\']);
    let is_altered = child_of_kind(heredoc, "<<-").is_some() || child_of_kind(heredoc, "pipeline").is_some();
    if words(script, command) != ["cat"] || is_expanded || is_altered {
        return None;
    }
    Some(body.to_owned())
}

/// A command's name and arguments, without the likes of `sudo` before it.
fn words(script: &str, command: Node) -> Vec<String> {
    let mut nodes = Vec::from_iter(command.child_by_field_name("name"));
    nodes.extend(command.children_by_field_name("argument", &mut command.walk()));
    let is_prefix = |word: &String| WRAPPERS.contains(&word.as_str()) || word.starts_with('-') || word.contains('=');
    let mut words: Vec<_> = nodes.into_iter().map(|node| word(script, node)).skip_while(is_prefix).collect();
    if let Some(program) = words.first_mut() {
        *program = paths::program_name(program).to_owned();
    }
    words
}

fn word(script: &str, node: Node) -> String {
    let written = text(script, node);
    match shlex::split(written) {
        Some(parts) => parts.join(" "),
        None => written.to_owned(),
    }
}

/// The statement that a command's redirections hang on. In `a && b > file`, that is the whole list.
fn statement_of(mut node: Node) -> Node {
    while let Some(parent) = node.parent() {
        match parent.kind() {
            "redirected_statement" => return parent,
            "heredoc_redirect" => node = parent,
            "list" if node.next_named_sibling().is_none() => node = parent,
            _ => break,
        }
    }
    node
}

fn text<'s>(script: &'s str, node: Node) -> &'s str {
    script.get(node.byte_range()).unwrap_or_default()
}

fn named_children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

fn child_of_kind<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    node.children(&mut node.walk()).find(|child| child.kind() == kind)
}

fn has_parent(node: Node, kind: &str) -> bool {
    node.parent().is_some_and(|parent| parent.kind() == kind)
}

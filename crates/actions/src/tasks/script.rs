//! The commands of a shell script, and which of them its exit code speaks for.

use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

/// A longer script is mostly the text of a file that it writes, and is not read.
const MOST_BYTES: usize = 256 << 10;
/// Recovery from errors can take very long. The limit is on work, not time, so that a verdict can be replayed.
const MOST_PROGRESS_REPORTS: usize = 200;
const MOST_STEPS: usize = 256;
/// How many `bash -c` deep a script is followed.
const DEEPEST: usize = 3;

pub(super) struct Step {
    /// The program and its arguments, without their quotes.
    pub words: Vec<String>,
    pub position: Position,
}

#[derive(Clone, Copy)]
pub(super) struct Position {
    /// If it fails, so does the script. That is not so in `pytest | tail`, `pytest; ls` or `pytest || true`.
    pub decides_exit: bool,
    /// The script does not wait for it.
    pub is_in_background: bool,
}

pub(super) fn steps(script: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    read(script, Position { decides_exit: true, is_in_background: false }, 0, &mut steps);
    steps
}

fn read(script: &str, position: Position, depth: usize, steps: &mut Vec<Step>) {
    let Some(tree) = parse(script) else { return };
    let has_pipefail = script.contains("pipefail");
    let mut unvisited = vec![(tree.root_node(), position)];
    while let Some((node, position)) = unvisited.pop() {
        if steps.len() >= MOST_STEPS {
            return;
        }
        if node.kind() != "command" {
            unvisited.extend(parts(node, position, has_pipefail).into_iter().rev());
            continue;
        }
        let words = words(script, node);
        match &words[..] {
            [shell, flag, inner, ..]
                if shell.ends_with("sh") && ["-c", "-lc"].contains(&&**flag) && depth < DEEPEST =>
            {
                read(inner, position, depth + 1, steps);
            }
            [] => {}
            _ => steps.push(Step { words, position }),
        }
    }
}

fn parse(script: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok().filter(|()| script.len() <= MOST_BYTES)?;
    let mut reports = 0..MOST_PROGRESS_REPORTS;
    let mut count = |_: &ParseState| reports.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()));
    let mut bytes_from = |at: usize, _| script.as_bytes().get(at..).unwrap_or_default();
    parser.parse_with_options(&mut bytes_from, None, Some(ParseOptions::new().progress_callback(&mut count)))
}

/// The parts of a statement, each with its position.
fn parts(node: Node, outer: Position, has_pipefail: bool) -> Vec<(Node, Position)> {
    if node.kind() == "function_definition" {
        return Vec::new();
    }
    let children: Vec<Node> = node.children(&mut node.walk()).filter(|child| child.kind() != "comment").collect();
    let last = children.iter().rposition(Node::is_named);
    let has_or = children.iter().any(|child| child.kind() == "||");
    let mut parts = Vec::new();
    for (index, child) in children.iter().enumerate().filter(|(_, child)| child.is_named()) {
        let is_sent_off = children.get(index + 1).is_some_and(|next| next.kind() == "&");
        let decides = match node.kind() {
            "list" => !has_or,
            "pipeline" => has_pipefail || Some(index) == last,
            "program" | "subshell" | "compound_statement" => Some(index) == last,
            "redirected_statement" => index == 0,
            _ => false,
        };
        let position = Position {
            decides_exit: outer.decides_exit && decides && !is_sent_off,
            is_in_background: outer.is_in_background || is_sent_off,
        };
        parts.push((*child, position));
    }
    parts
}

fn words(script: &str, command: Node) -> Vec<String> {
    let mut nodes = Vec::from_iter(command.child_by_field_name("name"));
    nodes.extend(command.children_by_field_name("argument", &mut command.walk()));
    let written = nodes.iter().filter_map(|node| script.get(node.byte_range()));
    written.map(|word| shlex::split(word).map_or_else(|| word.to_owned(), |parts| parts.join(" "))).collect()
}

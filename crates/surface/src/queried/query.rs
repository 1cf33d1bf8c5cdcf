//! The queries that say what each kind of node of a grammar means.
//!
//! Tree-sitter's own queries take tens of milliseconds to compile, in every process, so these have a simpler form. A line
//! has a kind of node, its role, and where its parts are:
//!
//! ```text
//! method_invocation  call  owner=object  name=name  arguments=arguments/*
//! ```
//!
//! A node gets the first line of its kind whose `if=` finds something and whose `unless=` does not. A line that starts
//! with `string`, `integer`, `number`, `boolean`, `unknown`, `this` or `base`, and has no role, lists the words for that.
//!
//! A part is a path of steps, joined by `/`. `a,b` finds both, and `a|b` finds `b` only if there is no `a`.
//!
//! | Step | Finds |
//! |---|---|
//! | `name` | the children in this field |
//! | `name*`, `name+` | those, theirs in the same field and so on; only the last of these |
//! | `*`, `0`, `1`, `$` | all named children; the first, second or last |
//! | `#kind`, `**kind` | the children of this kind; such nodes at any depth |
//! | `.`, `next` | the node itself; its next named sibling |
//! | `:kind`, `'text` | the node itself, if it has this kind or this text |

use std::collections::HashMap;

use tree_sitter::Node;

/// One line.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    pub role: &'static str,
    parts: &'static str,
}

pub(super) struct Query {
    rules: HashMap<&'static str, Vec<Rule>>,
    words: HashMap<&'static str, &'static str>,
}

impl Query {
    pub fn new(text: &'static str) -> Self {
        let mut query = Self { rules: HashMap::new(), words: HashMap::new() };
        // The lists of words come first, and a blank line ends them.
        let mut is_in_words = true;
        for line in text.lines() {
            let Some((first, rest)) = line.split_once(' ') else {
                is_in_words = false;
                continue;
            };
            is_in_words &= !rest.contains('=');
            if is_in_words {
                query.words.extend(rest.split_whitespace().map(|word| (word, first)));
            } else {
                let (role, parts) = rest.trim_start().split_once(' ').unwrap_or((rest.trim_start(), ""));
                query.rules.entry(first).or_default().push(Rule { role, parts });
            }
        }
        query
    }

    /// The list that has this word.
    pub fn word(&self, word: &str) -> Option<&'static str> {
        self.words.get(word).copied()
    }

    /// The rules that hold for a node, in order.
    pub fn rules(&self, node: Node, text: &str) -> impl Iterator<Item = Rule> {
        let holds = move |rule: &Rule| {
            (rule.part("if").is_none() || !rule.find("if", node, text).is_empty())
                && rule.find("unless", node, text).is_empty()
        };
        self.rules.get(node.kind()).into_iter().flatten().copied().filter(holds)
    }

    /// The kinds and fields that it names and that the grammar lacks.
    #[cfg(test)]
    pub fn faults(&self, grammar: &tree_sitter::Language) -> Vec<String> {
        let is_kind =
            |kind: &str| grammar.id_for_node_kind(kind, true) != 0 || grammar.id_for_node_kind(kind, false) != 0;
        let mut faults: Vec<_> = self.rules.keys().filter(|kind| !is_kind(kind)).map(|kind| kind.to_string()).collect();
        let parts = self.rules.values().flatten().flat_map(|rule| rule.parts.split_whitespace());
        for step in parts.filter_map(|part| part.split_once('=')).flat_map(|(_, path)| path.split(['/', ',', '|'])) {
            let is_known = match step.strip_prefix("**").or(step.strip_prefix(['#', ':'])) {
                Some(kind) => is_kind(kind),
                None if step == "next" || !step.starts_with(char::is_alphabetic) => true,
                None => grammar.field_id_for_name(step.trim_end_matches(['*', '+'])).is_some(),
            };
            if !is_known {
                faults.push(step.to_owned());
            }
        }
        faults
    }
}

impl Rule {
    fn part(&self, name: &str) -> Option<&'static str> {
        self.parts.split(' ').find_map(|part| part.strip_prefix(name)?.strip_prefix('='))
    }

    /// The nodes of one part. `text` is that of the whole file.
    pub fn find<'t>(&self, part: &str, node: Node<'t>, text: &str) -> Vec<Node<'t>> {
        for alternative in self.part(part).into_iter().flat_map(|paths| paths.split('|')) {
            let found: Vec<_> = alternative.split(',').flat_map(|path| follow(path, node, text)).collect();
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }
}

fn follow<'t>(path: &str, start: Node<'t>, text: &str) -> Vec<Node<'t>> {
    let mut nodes = vec![start];
    for name in path.split('/') {
        nodes = nodes.into_iter().flat_map(|node| step(name, node, text)).collect();
    }
    nodes
}

/// A node's named children, without comments.
pub(super) fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra() || child.is_error()).collect()
}

fn step<'t>(step: &str, node: Node<'t>, text: &str) -> Vec<Node<'t>> {
    let only_if = |is_so: bool| if is_so { vec![node] } else { Vec::new() };
    match step {
        "." => vec![node],
        "*" => children(node),
        "0" => children(node).into_iter().take(1).collect(),
        "1" => children(node).into_iter().skip(1).take(1).collect(),
        "$" => Vec::from_iter(children(node).pop()),
        "next" => Vec::from_iter(node.next_named_sibling()),
        _ if let Some(kind) = step.strip_prefix("**") => descendants(node, kind),
        _ if let Some(kind) = step.strip_prefix('#') => {
            node.children(&mut node.walk()).filter(|child| child.kind() == kind).collect()
        }
        _ if let Some(kind) = step.strip_prefix(':') => only_if(node.kind() == kind),
        _ if let Some(wanted) = step.strip_prefix('\'') => only_if(text.get(node.byte_range()) == Some(wanted)),
        _ if let Some(field) = step.strip_suffix('*') => chain(node, field),
        _ if let Some(field) = step.strip_suffix('+') => Vec::from_iter(chain(node, field).pop()),
        field => node.children_by_field_name(field, &mut node.walk()).filter(|child| child.kind() != ",").collect(),
    }
}

/// Where a node such as `reference_declarator` has no field for the next in the chain, that is its last child.
fn chain<'t>(node: Node<'t>, field: &str) -> Vec<Node<'t>> {
    let next = |node: &Node<'t>| match node.child_by_field_name(field) {
        None if node.kind().ends_with(field) && !node.kind().starts_with("abstract") => children(*node).pop(),
        child => child,
    };
    std::iter::successors(next(&node), next).collect()
}

fn descendants<'t>(node: Node<'t>, kind: &str) -> Vec<Node<'t>> {
    if node.kind() == kind {
        return vec![node];
    }
    children(node).into_iter().flat_map(|child| descendants(child, kind)).collect()
}

//! Every language that is read through a tree-sitter grammar and a query in `queries/`.
//!
//! To add one, write its query, and give it a [`Language`] and a line in [`grammar`]. Go and Rust take their index from
//! here, and their symbols from readers of their own.

mod declarations;
mod expressions;
mod query;
mod symbols;

use query::{Query, Rule, children};
use tree_sitter::Node;

use crate::builder::{Builder, Fault};
use crate::index::{IndexBuilder, Shape, Span, TermId};
use crate::{Language, syntax_tree};

const UNKNOWN: TermId = TermId::UNKNOWN;

fn grammar(language: Language) -> Option<(tree_sitter::Language, &'static str)> {
    Some(match language {
        Language::Java => (tree_sitter_java::LANGUAGE.into(), include_str!("../../queries/java.query")),
        Language::CSharp => (tree_sitter_c_sharp::LANGUAGE.into(), include_str!("../../queries/csharp.query")),
        Language::C => (tree_sitter_cpp::LANGUAGE.into(), include_str!("../../queries/cpp.query")),
        Language::Ruby => (tree_sitter_ruby::LANGUAGE.into(), include_str!("../../queries/ruby.query")),
        Language::Php => (tree_sitter_php::LANGUAGE_PHP.into(), include_str!("../../queries/php.query")),
        Language::Go => (tree_sitter_go::LANGUAGE.into(), include_str!("../../queries/go.query")),
        Language::Rust => (tree_sitter_rust::LANGUAGE.into(), include_str!("../../queries/rust.query")),
        Language::Script | Language::Python => return None,
    })
}

/// What the declarations that are being read belong to.
enum Owner {
    File,
    Class(Shape),
    /// A block of methods for a type that is declared elsewhere.
    Methods(String),
    Function,
}

struct Reader<'r, 'w> {
    language: Language,
    query: &'r Query,
    text: &'r str,
    file: &'r mut IndexBuilder<'w>,
    /// Set if symbols are wanted too.
    symbols: Option<&'r mut Builder>,
    owner: Owner,
    /// The classes around the code that is being read, the innermost last.
    classes: Vec<Class>,
    /// The declared result of the function that is being read.
    expected: TermId,
}

#[derive(Clone)]
struct Class {
    name: String,
    term: TermId,
    bases: Vec<TermId>,
    /// A bare name inside it may be one of its members.
    lends_names: bool,
}

pub(crate) fn read(
    language: Language,
    text: &str,
    file: &mut IndexBuilder,
    symbols: Option<&mut Builder>,
) -> Result<(), Fault> {
    let (grammar, query) = grammar(language).ok_or((0, "its language has no query".to_owned()))?;
    // Some grammars want a last line to end.
    let text = &if language == Language::Rust { with_macros_as_calls(text) } else { [text, "\n"].concat() };
    let tree = syntax_tree(&grammar, text).map_err(|cause| (0, cause))?;
    let root = tree.root_node();
    // No grammar can read all that macros and the preprocessor allow, so a few errors do not make a file unknown.
    let has_macros = matches!(language, Language::C | Language::CSharp | Language::Rust);
    if root.has_error() && (!has_macros || 2 * unread_bytes(root) >= text.trim().len()) {
        let faulty = std::iter::successors(Some(root), |node| node.children(&mut node.walk()).find(Node::has_error));
        return Err((faulty.last().map_or(0, |node| span(node).start), "a syntax error".to_owned()));
    }
    let query = &Query::new(query);
    Reader { language, query, text, file, symbols, owner: Owner::File, classes: Vec::new(), expected: UNKNOWN }
        .visit_children(root);
    Ok(())
}

/// The grammar does not look into a macro's arguments, most of which are expressions: `assert_eq!(f(1), 2)`.
fn with_macros_as_calls(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    for piece in text.split_inclusive("!(") {
        match piece.strip_suffix("!(").filter(|before| before.ends_with(|c: char| c.is_alphanumeric() || c == '_')) {
            Some(before) => result.extend([before, " ("]),
            None => result.push_str(piece),
        }
    }
    result
}

fn unread_bytes(node: Node) -> usize {
    if node.is_error() {
        return node.byte_range().len();
    }
    node.children(&mut node.walk()).filter(Node::has_error).map(unread_bytes).sum()
}

fn span(node: Node) -> Span {
    node.start_byte() as u32..node.end_byte() as u32
}

/// A node, with the rule that says where its parts are.
#[derive(Clone, Copy)]
struct Match<'t> {
    node: Node<'t>,
    rule: Rule,
    text: &'t str,
}

impl<'t> Match<'t> {
    fn all(&self, part: &str) -> Vec<Node<'t>> {
        self.rule.find(part, self.node, self.text)
    }

    fn first(&self, part: &str) -> Option<Node<'t>> {
        self.all(part).into_iter().next()
    }

    fn has(&self, part: &str) -> bool {
        self.first(part).is_some()
    }

    fn text_of(&self, part: &str) -> Option<&'t str> {
        self.text.get(self.first(part)?.byte_range())
    }
}

impl<'r> Reader<'r, '_> {
    fn spelled(&self, node: Node) -> &'r str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn matched(&self, node: Node<'r>) -> Option<Match<'r>> {
        let rule = self.query.rules(node, self.text).next()?;
        Some(Match { node, rule, text: self.text })
    }

    /// The rule that gives a node this role, though another may come first.
    fn matched_as(&self, node: Node<'r>, role: &str) -> Option<Match<'r>> {
        let rule = self.query.rules(node, self.text).find(|rule| rule.role == role || rule.role == "skip")?;
        Some(Match { node, rule, text: self.text })
    }

    fn visit_children(&mut self, node: Node<'r>) {
        for child in children(node) {
            self.visit(child);
        }
    }

    fn visit_part(&mut self, found: &Match<'r>, part: &str) {
        for node in found.all(part) {
            self.visit(node);
        }
    }

    /// Reads any node, and returns its value.
    fn visit(&mut self, node: Node<'r>) -> TermId {
        if node.is_error() && !matches!(self.owner, Owner::Function) {
            let words = self.spelled(node).split(|c: char| !c.is_alphanumeric() && c != '_');
            self.file.index.unread_names.extend(words.filter(|word| !word.is_empty()).map(str::to_owned));
        }
        if let Some(term) = self.keyword(node) {
            return term;
        }
        match self.matched(node) {
            Some(found) => self.declaration(&found).unwrap_or_else(|| self.expression(&found)),
            None => {
                self.visit_children(node);
                UNKNOWN
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn queries_name_only_what_their_grammars_have() {
        use Language::*;
        for language in [Java, CSharp, C, Ruby, Php, Go, Rust] {
            let (grammar, query) = grammar(language).unwrap();
            assert_eq!(Query::new(query).faults(&grammar), [""; 0], "{language:?}");
        }
    }
}

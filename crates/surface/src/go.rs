//! Go.

use std::ops::Range;

use tree_sitter::Node;

use crate::builder::{Builder, Declaration, Fault, Parts};
use crate::{Hash, Kind, syntax_tree};

struct Reader<'a> {
    file: &'a mut Builder,
    text: &'a str,
}

pub(crate) fn read(text: &str, file: &mut Builder) -> Result<(), Fault> {
    // The grammar wants a last line to end.
    let text = &[text, "\n"].concat();
    let tree = syntax_tree(&tree_sitter_go::LANGUAGE.into(), text).map_err(|cause| (0, cause))?;
    if tree.root_node().has_error() {
        let faulty =
            std::iter::successors(Some(tree.root_node()), |node| node.children(&mut node.walk()).find(Node::has_error));
        return Err((faulty.last().map_or(0, |node| span(node).start), "a syntax error".to_owned()));
    }
    let mut reader = Reader { file, text };
    children(tree.root_node()).into_iter().for_each(|node| _ = reader.declaration(node));
    Ok(())
}

fn span(node: Node) -> Range<u32> {
    node.start_byte() as u32..node.end_byte() as u32
}

fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

fn field<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(name, &mut node.walk()).filter(Node::is_named).collect()
}

/// The nodes of one kind below `node`, without those inside them.
fn find<'t>(node: Node<'t>, kind: &str) -> Vec<Node<'t>> {
    if node.kind() == kind {
        vec![node]
    } else {
        children(node).into_iter().flat_map(|child| find(child, kind)).collect()
    }
}

impl<'a> Reader<'a> {
    fn spelled(&self, node: Node) -> &'a str {
        &self.text[node.byte_range()]
    }

    fn hash(&self, node: Node, mentions: &mut Vec<String>) -> Hash {
        let mut parts = |nodes: Vec<Node>| nodes.into_iter().map(|node| self.hash(node, mentions)).collect::<Vec<_>>();
        match node.kind() {
            "type_identifier" | "qualified_type" => {
                mentions.push(self.spelled(node).to_owned());
                Hash::of(self.spelled(node))
            }
            "interpreted_string_literal" | "raw_string_literal" => Hash::of(self.spelled(node).replace('\r', "")),
            "interface_type" | "type_elem" => Hash::set(parts(children(node))),
            // `a, b int` declares the same as `a int, b int`.
            "parameter_list" | "field_declaration_list" => {
                Hash::all(children(node).into_iter().flat_map(|each| self.declared(each, mentions)).collect::<Vec<_>>())
            }
            _ if node.child_count() == 0 => Hash::of(self.spelled(node)),
            _ => {
                let mut cursor = node.walk();
                let kept = node
                    .children(&mut cursor)
                    .filter(|child| !matches!(child.kind(), "comment" | "," | ";" | "\n" | "\0" | "empty_statement"));
                Hash::all(parts(kept.collect()))
            }
        }
    }

    fn declared(&self, node: Node, mentions: &mut Vec<String>) -> Vec<Hash> {
        let names = field(node, "name");
        let rest = node
            .children(&mut node.walk())
            .filter(|child| !names.contains(child) && !matches!(child.kind(), "," | "comment"))
            .collect::<Vec<_>>();
        let rest = Hash::all(rest.into_iter().map(|child| self.hash(child, mentions)).collect::<Vec<_>>());
        if names.is_empty() {
            vec![rest]
        } else {
            names.into_iter().map(|name| Hash::of(self.spelled(name)).then(rest)).collect()
        }
    }

    fn parts(&self, node: Node, fields: &[&str]) -> Parts {
        let mut parts = Parts::default();
        for name in fields {
            let hashes: Vec<_> =
                field(node, name).into_iter().map(|child| self.hash(child, &mut parts.mentions)).collect();
            parts.add(Hash::all(hashes));
        }
        parts
    }

    fn push(&mut self, declaration: Declaration) {
        let own_name = declaration.name.rsplit('.').next().unwrap_or_default();
        if own_name != "_" {
            let (is_public, is_addition) = (own_name.starts_with(char::is_uppercase), own_name == "init");
            self.file.declarations.push(Declaration { is_public, is_addition, ..declaration });
        }
    }

    fn declaration(&mut self, node: Node) -> Option<()> {
        let name = |node: Node| node.child_by_field_name("name").map(|name| &self.text[name.byte_range()]);
        match node.kind() {
            "function_declaration" | "method_declaration" => self.function(node, name(node)?),
            "import_spec" => {
                let path = self.spelled(node.child_by_field_name("path")?).trim_matches(['"', '`']);
                let local = name(node).map_or(path.rsplit('/').next()?, |local| if local == "." { "*" } else { local });
                self.file.import(local, path, None);
            }
            "type_spec" | "type_alias" => {
                let mut parts = self.parts(node, &["type_parameters", "type"]);
                parts.add(Hash::of(node.kind()));
                let kind = match node.child_by_field_name("type")?.kind() {
                    "struct_type" => Kind::Class,
                    "interface_type" => Kind::Interface,
                    _ => Kind::Type,
                };
                self.push(Declaration::new(name(node)?, kind, parts, span(node)));
            }
            "const_declaration" | "var_declaration" => self.values(node),
            "import_declaration" | "import_spec_list" | "type_declaration" => {
                children(node).into_iter().for_each(|child| _ = self.declaration(child))
            }
            _ => {}
        }
        Some(())
    }

    /// A constant with no value repeats the one above it, with the next `iota`.
    fn values(&mut self, declaration: Node) {
        let is_constant = declaration.kind() == "const_declaration";
        let mut above = None;
        for (position, spec) in
            find(declaration, if is_constant { "const_spec" } else { "var_spec" }).into_iter().enumerate()
        {
            let written = above.filter(|_| is_constant && field(spec, "value").is_empty()).unwrap_or(spec);
            above = Some(written);
            let mut parts = self.parts(written, &["type"]);
            let first = field(written, "value").first().and_then(|values| values.named_child(0));
            parts.add(Hash::value((is_constant, first.is_some_and(|value| value.kind().ends_with("string_literal")))));
            let counts = field(written, "value").iter().any(|value| !find(*value, "iota").is_empty());
            let body = self.parts(written, &["value"]).core.then(Hash(if counts { position as u64 } else { 0 }));
            for name in field(spec, "name") {
                self.push(Declaration {
                    body,
                    ..Declaration::new(self.spelled(name), Kind::Constant, parts.clone(), span(spec))
                });
            }
        }
    }

    fn function(&mut self, node: Node, name: &str) {
        let mut parts = self.parts(node, &["type_parameters", "parameters"]);
        // `(error)` and `error` are one result.
        let results = field(node, "result").into_iter().flat_map(|result| match result.kind() {
            "parameter_list" => {
                children(result).into_iter().flat_map(|each| self.declared(each, &mut parts.mentions)).collect()
            }
            _ => vec![Hash::all([self.hash(result, &mut parts.mentions)])],
        });
        let results = Hash::all(results.collect::<Vec<_>>());
        parts.add(results);
        let receiver =
            node.child_by_field_name("receiver").and_then(|list| children(list).first()?.child_by_field_name("type"));
        parts.add(Hash(receiver.is_some_and(|ty| ty.kind() == "pointer_type").into()));
        let owner = receiver.and_then(|ty| find(ty, "type_identifier").first().map(|owner| self.spelled(*owner)));
        let (block, body) = (node.child_by_field_name("body"), self.parts(node, &["body"]).core);
        if let Some(block) = block {
            if name.starts_with("Test") {
                let fails = |check: &Node| {
                    ["Error", "Fatal", "assert.", "require."].iter().any(|word| self.spelled(*check).contains(word))
                };
                let checks =
                    [find(block, "if_statement"), find(block, "call_expression")].concat().into_iter().filter(fails);
                self.file.test(name, checks.map(|check| self.hash(check, &mut Vec::new())).collect(), body, span(node));
            } else if self.spelled(block).contains(".Handle") {
                find(block, "call_expression").into_iter().for_each(|call| _ = self.route(call));
            }
        }
        let (name, kind) =
            owner.map_or((name.to_owned(), Kind::Function), |owner| (format!("{owner}.{name}"), Kind::Method));
        let signature_end = block.map_or(node.end_byte(), |block| block.start_byte()) as u32;
        self.push(Declaration { body, signature_end, ..Declaration::new(name, kind, parts, span(node)) });
    }

    /// `mux.HandleFunc("GET /path", handler)`. With no method, it takes any.
    fn route(&mut self, call: Node) -> Option<()> {
        let callee = self.spelled(call.child_by_field_name("function")?);
        let arguments = children(call.child_by_field_name("arguments")?);
        let [pattern, handler] = arguments[..] else { return None };
        let pattern = self.spelled(pattern).strip_prefix(['"', '`'])?.trim_end_matches(['"', '`']);
        (callee.ends_with(".Handle") || callee.ends_with(".HandleFunc")).then_some(())?;
        let (method, path) = pattern.split_once(' ').unwrap_or(("ALL", pattern));
        self.file.route(method, path.trim(), Parts::default(), self.hash(handler, &mut Vec::new()), span(call));
        Some(())
    }
}

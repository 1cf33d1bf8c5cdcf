//! The hashes of declarations, taken from their tokens.

use tree_sitter::Node;

use super::{Match, Owner, Reader, span};
use crate::builder::{Declaration, Parts};
use crate::{Hash, Kind};

impl<'r> Reader<'r, '_> {
    pub(super) fn add_symbol(&mut self, found: &Match<'r>, name: &str, kind: Kind) {
        if self.symbols.is_none() || matches!(self.owner, Owner::Function) {
            return;
        }
        let mut bodies = found.all("body");
        for node in if found.has("each") { found.all("each") } else { vec![found.node] } {
            bodies.extend(Match { node, ..*found }.all("value"));
        }
        let mut optional = found.all("parameters");
        optional.retain(|&node| self.matched_as(node, "parameter").is_some_and(|parameter| parameter.has("optional")));

        let mut parts = Parts::default();
        let left_out = [&found.all("name")[..], &bodies, &optional].concat();
        parts.core = self.hash(found.node, &left_out, &mut parts.mentions);
        for (at, &parameter) in optional.iter().enumerate() {
            let hash = self.hash(parameter, &[], &mut parts.mentions);
            parts.add_extra(hash.then(Hash(at as u64)));
        }
        let body = Hash::all(bodies.iter().map(|&body| self.hash(body, &[], &mut Vec::new())));

        let owners: String = self.classes.iter().map(|class| format!("{}.", class.name)).collect();
        let declaration = Declaration {
            body,
            is_public: !found.has("private"),
            // These languages have overloads, prototypes and partial classes, so a second declaration is no clash.
            is_addition: true,
            signature_end: found.first("body").map_or(span(found.node).end, |body| span(body).start),
            ..Declaration::new(owners + name, kind, parts, span(found.node))
        };
        if let Some(symbols) = &mut self.symbols {
            symbols.declarations.push(declaration);
        }
    }

    fn hash(&self, node: Node, left_out: &[Node], mentions: &mut Vec<String>) -> Hash {
        let mut hash = Hash(0);
        let mut cursor = node.walk();
        loop {
            let here = cursor.node();
            let is_skipped = here.is_extra() || left_out.contains(&here);
            if !is_skipped && cursor.goto_first_child() {
                continue;
            }
            let token = self.spelled(here);
            if !is_skipped && !matches!(token, "," | ";" | "\"" | "'" | "(" | ")") {
                hash = hash.then(Hash::of(token));
                if here.is_named() && token.starts_with(char::is_uppercase) {
                    mentions.push(token.to_owned());
                }
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return hash;
                }
            }
        }
    }
}

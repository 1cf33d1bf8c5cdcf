//! The roles of nodes that are values or types.

use tree_sitter::Node;

use super::{Match, Owner, Reader, UNKNOWN, span};
use crate::Language;
use crate::index::{Argument, CONSTRUCTOR, Member, Need, Primitive, Shape, ShapeKind, Span, Term, TermId};

fn primitive(word: &str) -> Option<Primitive> {
    match word {
        "string" => Some(Primitive::String),
        "integer" => Some(Primitive::Integer),
        "number" => Some(Primitive::Number),
        "boolean" => Some(Primitive::Boolean),
        _ => None,
    }
}

impl<'r> Reader<'r, '_> {
    /// A word such as `self`, for which the grammar has no kind of its own.
    pub(super) fn keyword(&mut self, node: Node) -> Option<TermId> {
        const LONGEST: usize = 8;
        let word = Some(self.spelled(node)).filter(|word| word.len() <= LONGEST)?;
        match self.query.word(word)? {
            "this" if word == "Self" => Some(self.classes.last().map_or(UNKNOWN, |class| class.term)),
            "this" => Some(self.this()),
            "base" => Some(self.base()),
            _ => None,
        }
    }

    fn this(&mut self) -> TermId {
        self.classes.last().map_or(UNKNOWN, |class| self.file.instance(class.term))
    }

    fn base(&mut self) -> TermId {
        self.classes.last().and_then(|class| class.bases.first().copied()).unwrap_or(UNKNOWN)
    }

    pub(super) fn name(&mut self, name: &str, place: Span) -> TermId {
        match self.file.local(name) {
            Some(local) => local,
            // PHP's variables are never those of the file.
            None if name.starts_with('$') => UNKNOWN,
            None => self.outer_name(name, place),
        }
    }

    fn outer_name(&mut self, name: &str, place: Span) -> TermId {
        let mut term = self.file.add(Term::Name(name.to_owned()));
        for class in self.classes.iter().filter(|class| class.lends_names) {
            term = self.file.add(Term::Within { class: class.term, name: name.to_owned(), otherwise: term });
        }
        self.file.need(Need::Exists(term), place);
        term
    }

    fn value_of(&mut self, found: &Match<'r>, part: &str) -> TermId {
        found.first(part).map_or(UNKNOWN, |node| self.visit(node))
    }

    pub(super) fn expression(&mut self, found: &Match<'r>) -> TermId {
        let term = match found.rule.role {
            "name" => self.name(self.spelled(found.node), span(found.node)),
            "this" => self.this(),
            "base" => self.base(),
            "member" => self.member(found),
            "call" => self.call(found),
            "new" => self.construction(found),
            "same" => self.value_of(found, "value"),
            "generic" => {
                self.visit_part(found, "arguments");
                self.value_of(found, "name")
            }
            "cast" => {
                self.visit_part(found, "value");
                self.annotation_of(found, "type")
            }
            "await" => {
                let promise = self.value_of(found, "value");
                self.file.add(Term::Await(promise))
            }
            "item" => {
                let list = self.value_of(found, "list");
                self.file.add(Term::Item(list))
            }
            "sum" => {
                let operands = [self.value_of(found, "left"), self.value_of(found, "right")];
                self.file.sum(&operands)
            }
            "return" => self.give_back(found),
            "assign" => self.assignment(found),
            role => {
                self.visit_children(found.node);
                let value = self.spelled(found.node).trim_matches(['"', '\'', '`']);
                primitive(role).map_or(UNKNOWN, |primitive| self.file.literal(primitive, value))
            }
        };
        self.visit_part(found, "block");
        term
    }

    fn member(&mut self, found: &Match<'r>) -> TermId {
        let owner = self.value_of(found, "owner");
        match found.first("name") {
            Some(name) => self.file.member(owner, self.spelled(name), span(name)),
            None => UNKNOWN,
        }
    }

    fn call(&mut self, found: &Match<'r>) -> TermId {
        let callee = match found.first("name") {
            Some(_) if found.has("owner") => self.member(found),
            // A method is not hidden by a variable of its name.
            Some(name) => self.outer_name(self.spelled(name), span(name)),
            None => self.value_of(found, "callee"),
        };
        let arguments = self.arguments(found.all("arguments"));
        let last_name = found.first("callee").and_then(|callee| self.matched(callee)?.first("name"));
        let start = found.first("name").or(last_name).unwrap_or(found.node).start_byte() as u32;
        let end = found.first("block").map_or(found.node.end_byte(), |block| block.start_byte()) as u32;
        self.file.call(callee, arguments, start..end)
    }

    fn arguments(&mut self, nodes: Vec<Node<'r>>) -> Vec<Argument> {
        let mut arguments = Vec::new();
        for node in nodes {
            let Some(found) = self.matched_as(node, "argument") else {
                let value = self.visit(node);
                arguments.push(if node.is_error() { Argument::Spread } else { Argument::Positional(value) });
                continue;
            };
            let value = self.value_of(&found, "value");
            match found.text_of("name") {
                _ if found.rule.role == "skip" => {}
                _ if found.has("spread") => arguments.push(Argument::Spread),
                Some(name) => arguments.push(Argument::Named(name.to_owned(), value)),
                None => arguments.push(Argument::Positional(value)),
            }
        }
        arguments
    }

    /// `new User(id)`, or `User{ID: id}`.
    fn construction(&mut self, found: &Match<'r>) -> TermId {
        let made = self.annotation_of(found, "type");
        if !matches!(self.language, Language::Go | Language::Rust) {
            let constructor = self.file.add(Term::Member(made, CONSTRUCTOR.to_owned()));
            let arguments = self.arguments(found.all("arguments"));
            let end = found.first("body").map_or(found.node.end_byte(), |body| body.start_byte()) as u32;
            // `new Listener() { … }` may implement an interface, which has no constructor.
            if !found.has("body") || !arguments.is_empty() {
                self.file.call(constructor, arguments, span(found.node).start..end);
            }
        }
        let is_partial = self.language != Language::Rust || found.has("partial");
        let mut fields = Shape { kind: ShapeKind::Object, is_open: is_partial, ..Shape::default() };
        let entries = found.all("entries");
        for (entry, argument) in entries.iter().zip(self.arguments(entries.clone())) {
            if let Argument::Named(name, value) = argument {
                let place = span(*entry).start..span(*entry).start + name.len() as u32;
                let field = self.file.member(made, &name, place);
                self.file.assign(value, field, span(*entry));
                fields.members.push(Member::new(name, UNKNOWN, span(*entry)));
            }
        }
        if !is_partial {
            let fields = self.file.add(Term::Shape(fields));
            self.file.assign(fields, made, span(found.node));
        }
        if let Some(body) = found.first("body") {
            self.anonymous_class(body, made);
        }
        made
    }

    fn anonymous_class(&mut self, body: Node<'r>, base: TermId) {
        let term = self.file.add(Term::Unknown);
        let outer = std::mem::replace(&mut self.owner, Owner::Class(Shape { bases: vec![base], ..Shape::default() }));
        let symbols = self.symbols.take();
        self.classes.push(super::Class { name: String::new(), term, bases: vec![base], lends_names: true });
        self.visit_children(body);
        self.classes.pop();
        self.symbols = symbols;
        if let Owner::Class(shape) = std::mem::replace(&mut self.owner, outer) {
            self.file.set(term, Term::Shape(shape));
        }
        self.file.need(Need::Implements(term, Vec::new()), span(body).start..span(body).start + 1);
        self.file.index.bodies.push(span(body));
    }

    fn give_back(&mut self, found: &Match<'r>) -> TermId {
        let expected = match self.file.index.term(self.expected) {
            Term::Tuple(several) => several.clone(),
            _ => vec![self.expected],
        };
        let values = self.values_for(expected.len(), found.all("value"), span(found.node));
        for (value, expected) in values.into_iter().zip(expected) {
            let (value, expected) = (self.file.add(Term::Await(value)), self.file.add(Term::Await(expected)));
            self.file.assign(value, expected, span(found.node));
        }
        UNKNOWN
    }

    fn assignment(&mut self, found: &Match<'r>) -> TermId {
        let targets = found.all("target");
        let values = self.values_for(targets.len(), found.all("value"), span(found.node));
        for (target, value) in targets.into_iter().zip(values) {
            let expected = self.visit(target);
            self.file.assign(value, expected, span(found.node));
        }
        UNKNOWN
    }

    pub(super) fn annotation_of(&mut self, found: &Match<'r>, part: &str) -> TermId {
        found.first(part).map_or(UNKNOWN, |node| self.annotation(node))
    }

    /// A value of this type.
    pub(super) fn annotation(&mut self, node: Node<'r>) -> TermId {
        match self.query.word(self.spelled(node)) {
            Some("this") => return self.this(),
            Some("base") => return self.base(),
            Some(word) => return primitive(word).map_or(UNKNOWN, |primitive| self.file.primitive(primitive)),
            None => {}
        }
        let Some(found) = self.matched(node) else {
            self.visit_children(node);
            return UNKNOWN;
        };
        let term = match found.rule.role {
            "same" => return self.annotation_of(&found, "value"),
            "function" | "this" | "base" => return self.visit(node),
            "list" => Term::List(self.annotation_of(&found, "item")),
            "union" => Term::Union(self.annotations(found.all("items"))),
            "generic" => Term::Instance(self.value_of(&found, "name"), self.annotations(found.all("arguments"))),
            _ => Term::Instance(self.visit(node), Vec::new()),
        };
        self.file.add(term)
    }

    fn annotations(&mut self, nodes: Vec<Node<'r>>) -> Vec<TermId> {
        nodes.into_iter().map(|node| self.annotation(node)).collect()
    }
}

//! The roles of nodes that declare or import a name.

use tree_sitter::Node;

use super::{Class, Match, Owner, Reader, UNKNOWN, span};
use crate::index::{
    CONSTRUCTOR, Member, Need, Parameter, Passing, Shape, ShapeKind, Signature, Span, Term, TermId, Visibility,
};
use crate::{Kind, Language};

/// The items of `a, b::{c, d}`.
fn split_list(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        letter == ',' && depth == 0
    };
    list.split(is_separator).map(str::trim).filter(|item| !item.is_empty()).collect()
}

/// The name that Go gives a package: `yaml` for `gopkg.in/yaml.v3`, and `chi` for `github.com/go-chi/chi/v5`.
fn package_name(path: &str) -> &str {
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let last = path.rsplit('/').find(|part| !is_version(part)).unwrap_or(path);
    last.split('.').next().unwrap_or(last).trim_start_matches("go-")
}

impl<'r> Reader<'r, '_> {
    /// `None` if the node has none of these roles.
    pub(super) fn declaration(&mut self, found: &Match<'r>) -> Option<TermId> {
        match found.rule.role {
            "class" => return Some(self.class(found)),
            "function" => return Some(self.function(found)),
            "skip" => {}
            "package" => self.file.index.package = found.text_of("name").unwrap_or_default().to_owned(),
            "import" => {
                self.import(found.text_of("path").unwrap_or_default(), found.text_of("alias"), span(found.node))
            }
            "module" => self.module(found),
            "wildcard" => self.wildcard(found.text_of("path").unwrap_or_default()),
            "methods" => self.methods(found),
            "embedded" => self.embedded(found),
            "variant" => self.variant(found),
            "alias" => self.alias(found),
            "variable" => self.variables(found),
            "each" => self.each(found),
            "scope" => self.scope(found),
            _ => return None,
        }
        Some(UNKNOWN)
    }

    fn define(&mut self, member: Member) {
        match &mut self.owner {
            Owner::File => self.file.declare(member),
            Owner::Class(shape) => shape.members.push(member),
            Owner::Methods(owner) => self.file.declare(Member { name: format!("{owner}.{}", member.name), ..member }),
            Owner::Function => self.file.bind(&member.name, member.term),
        }
    }

    fn declared(&self, found: &Match, name: &str, term: TermId) -> Member {
        let visibility = if found.has("private") { Visibility::Inside } else { Visibility::Everywhere };
        Member { visibility, is_static: found.has("static"), ..Member::new(name, term, span(found.node)) }
    }

    fn imported_visibility(&self) -> Visibility {
        if matches!(self.language, Language::Rust | Language::C | Language::Ruby) {
            Visibility::Everywhere
        } else {
            Visibility::Inside
        }
    }

    /// `a.b.C`, `A\B` or `a::{b, c as d, e::*}`.
    fn import(&mut self, path: &str, alias: Option<&str>, place: Span) {
        if let Some((prefix, list)) = path.split_once('{') {
            for item in split_list(list.trim_end().strip_suffix('}').unwrap_or(list)) {
                self.import(&[prefix, item].concat(), None, place.clone());
            }
            return;
        }
        let (path, alias) = path.split_once(" as ").map_or((path, alias), |(path, alias)| (path, Some(alias.trim())));
        let path = path.trim().trim_end_matches("::self");
        let (term, name) = match path.rsplit_once(self.language.separator()) {
            Some((module, "*")) => return self.wildcard(module),
            Some((module, name)) => {
                let module = self.file.module(module);
                (self.file.member(module, name, place.clone()), name)
            }
            None if self.language == Language::Rust => (self.file.module(path), path),
            None => return,
        };
        let visibility = self.imported_visibility();
        self.define(Member { visibility, is_import: true, ..Member::new(alias.unwrap_or(name), term, place) });
    }

    fn module(&mut self, found: &Match) {
        let path = found.text_of("path").unwrap_or_default().trim_matches(['"', '`']);
        let (name, term) = match self.language {
            Language::Rust => (path, self.file.module(&format!("self::{path}"))),
            _ => (found.text_of("alias").unwrap_or(package_name(path)), self.file.module(path)),
        };
        let visibility = self.imported_visibility();
        self.define(Member { visibility, is_import: true, ..Member::new(name, term, span(found.node)) });
    }

    fn wildcard(&mut self, path: &str) {
        // In a module inside a Rust file, `super` is the file itself.
        let is_own_file = path == "super" && !self.classes.is_empty();
        if !path.is_empty() && !is_own_file {
            let term = self.file.module(path.trim_matches(['"', '<', '>']));
            self.file.wildcard(term, self.imported_visibility());
        }
    }

    fn bind_generics(&mut self, found: &Match) {
        for name in found.all("generics") {
            self.file.bind(self.spelled(name), UNKNOWN);
        }
    }

    /// Those that are followed to their arguments.
    fn type_parameters(&mut self, found: &Match) -> Vec<TermId> {
        let names = found.all("generics");
        names.into_iter().map(|name| self.file.bind_generic(self.spelled(name), UNKNOWN, true)).collect()
    }

    fn scope(&mut self, found: &Match<'r>) {
        if let Some(name) = found.text_of("declares") {
            self.define(self.declared(found, name, UNKNOWN));
        }
        self.file.open_scope();
        self.bind_generics(found);
        if found.has("only") {
            self.visit_part(found, "only");
        } else if found.has("transparent") || matches!(self.owner, Owner::Function) {
            self.visit_children(found.node);
        } else {
            // A block outside any function, such as Java's `static { … }`, declares nothing for its class.
            let outer = std::mem::replace(&mut self.owner, Owner::Function);
            self.visit_children(found.node);
            self.owner = outer;
        }
        self.file.close_scope();
    }

    fn class(&mut self, found: &Match<'r>) -> TermId {
        let name = found.text_of("name").unwrap_or_default();
        let id = self.file.add(Term::Unknown);
        let kind = match (found.has("interface"), found.has("namespace")) {
            (true, _) => ShapeKind::Interface,
            (_, true) => ShapeKind::Namespace,
            _ => ShapeKind::Class,
        };
        self.file.open_scope();
        self.bind_generics(found);
        // In Go and Rust, a type's methods name its parameters anew.
        let generics = if self.language.has_implicit_this() { self.type_parameters(found) } else { Vec::new() };
        let bases: Vec<_> = found.all("bases").into_iter().map(|base| self.annotation(base)).collect();
        let shape = Shape {
            kind,
            name: name.to_owned(),
            bases: bases.clone(),
            is_open: found.has("open"),
            members: Vec::new(),
            generics,
        };
        if let (Some(place), ShapeKind::Class, false) = (found.first("name"), kind, found.has("abstract")) {
            let interfaces = found.all("interfaces").into_iter().map(|name| self.annotation(name)).collect();
            self.file.need(Need::Implements(id, interfaces), span(place));
        }
        let lends_names = found.has("namespace") || self.language.has_implicit_this();

        let outer = std::mem::replace(&mut self.owner, Owner::Class(shape));
        self.classes.push(Class { name: name.to_owned(), term: id, bases, lends_names });
        self.primary_constructor(found);
        if let Some(body) = found.first("body") {
            self.visit_children(body);
        }
        self.classes.pop();
        self.file.close_scope();
        if let Owner::Class(shape) = std::mem::replace(&mut self.owner, outer) {
            self.file.set(id, Term::Shape(shape));
        }
        if !name.is_empty() {
            self.add_symbol(found, name, if kind == ShapeKind::Interface { Kind::Interface } else { Kind::Class });
            self.define(Member { is_static: true, ..self.declared(found, name, id) });
        }
        id
    }

    /// The parameters in a record's header are its fields, and those of its constructor.
    fn primary_constructor(&mut self, found: &Match<'r>) {
        if found.has("fields") {
            let parameters = self.parameters(found.all("fields"));
            for parameter in &parameters {
                let term = match self.language {
                    Language::Java => {
                        self.file.add(Term::Function(Signature { result: parameter.term, ..Signature::default() }))
                    }
                    _ => parameter.term,
                };
                self.define(Member::new(&parameter.name, term, span(found.node)));
            }
            let constructor = self.file.add(Term::Function(Signature { parameters, ..Signature::default() }));
            self.define(Member::new(CONSTRUCTOR, constructor, span(found.node)));
        }
    }

    fn enter_methods(&mut self, owner: &str) -> Owner {
        let term = self.name(owner, 0..0);
        let lends_names = self.language.has_implicit_this();
        self.classes.push(Class { name: owner.to_owned(), term, bases: Vec::new(), lends_names });
        std::mem::replace(&mut self.owner, Owner::Methods(owner.to_owned()))
    }

    fn leave_methods(&mut self, outer: Owner) {
        self.classes.pop();
        self.owner = outer;
    }

    fn methods(&mut self, found: &Match<'r>) {
        self.file.open_scope();
        self.bind_generics(found);
        let outer = self.enter_methods(found.text_of("owner").unwrap_or_default());
        let first = self.file.declared_mut().len();
        if let Some(body) = found.first("body") {
            self.visit_children(body);
        }
        self.leave_methods(outer);
        if let Some(interface) = found.first("interface") {
            self.implementation(interface, first, span(found.node));
        }
        self.file.close_scope();
    }

    /// Holds the methods of a block, which are the declarations from `first` on, against the trait that they are for.
    fn implementation(&mut self, written: Node<'r>, first: usize, block: Span) {
        if !self.file.is_wanted(&block) {
            return;
        }
        let interface = self.annotation(written);
        let mut members = self.file.declared_mut()[first..].to_vec();
        members.retain(|member| !member.is_import);
        for member in &mut members {
            member.name = member.name.rsplit('.').next().unwrap_or_default().to_owned();
            self.file.overrides(&[interface], &member.name, member.term, member.span.start..member.span.start + 1);
        }
        let methods = self.file.add(Term::Shape(Shape { members, ..Shape::default() }));
        self.file.need(Need::Implements(methods, vec![interface]), span(written));
    }

    fn embedded(&mut self, found: &Match<'r>) {
        let term = self.annotation_of(found, "type");
        if let Owner::Class(shape) = &mut self.owner {
            shape.bases.push(term);
            shape.members.extend(found.text_of("name").map(|name| Member::new(name, term, span(found.node))));
        }
    }

    fn variant(&mut self, found: &Match<'r>) {
        let (Some(name), Some(class)) = (found.text_of("name"), self.classes.last()) else { return };
        let term = self.file.instance(class.term);
        self.add_symbol(found, name, Kind::Constant);
        self.define(Member { is_static: true, ..self.declared(found, name, term) });
    }

    fn alias(&mut self, found: &Match<'r>) {
        self.file.open_scope();
        self.bind_generics(found);
        let aliased = self.annotation_of(found, "type");
        self.file.close_scope();
        // `typedef struct user user` says nothing new.
        let Some(name) = found.text_of("name") else { return };
        if found.text_of("type").is_none_or(|written| written.rsplit(' ').next() != Some(name)) {
            let term = self.file.alias(aliased);
            self.add_symbol(found, name, Kind::Type);
            self.define(self.declared(found, name, term));
        }
    }

    fn function(&mut self, found: &Match<'r>) -> TermId {
        let written = found.text_of("name").unwrap_or_default();
        // C++ defines a method outside its class as `Class::method`. The class itself has what callers need.
        let outside = written.rsplit_once("::").map(|(owner, _)| owner.rsplit("::").next().unwrap_or(owner));
        let outer = found.text_of("owner").or(outside).map(|owner| self.enter_methods(owner));
        let signature = self.signature(found);
        let term = self.file.add(Term::Function(signature));
        if !written.is_empty() {
            let class = self.classes.last().cloned().filter(|_| matches!(self.owner, Owner::Class(_)));
            let is_named_as_class = class.as_ref().is_some_and(|class| class.name == written);
            let is_constructor = found.has("constructor") || self.language == Language::C && is_named_as_class;
            let name = if is_constructor { CONSTRUCTOR } else { written.rsplit("::").next().unwrap_or(written) };
            if let (Some(class), Some(place), false) = (class, found.first("name"), is_constructor) {
                self.file.overrides(&class.bases, name, term, span(place));
            }
            self.add_symbol(found, name, if self.classes.is_empty() { Kind::Function } else { Kind::Method });
            if outside.is_none() {
                let is_abstract = self.language != Language::C && !found.has("body") && !found.has("native");
                self.define(Member { is_abstract, ..self.declared(found, name, term) });
            }
        }
        if let Some(outer) = outer {
            self.leave_methods(outer);
        }
        term
    }

    fn signature(&mut self, found: &Match<'r>) -> Signature {
        self.file.open_scope();
        let generics = self.type_parameters(found);
        if let (Some(receiver), Some(class)) = (found.text_of("receiver"), self.classes.last()) {
            let this = self.file.instance(class.term);
            self.file.bind(receiver, this);
            // Its other type names are the type's parameters.
            for parameter in found.all("owner").into_iter().skip(1) {
                self.file.bind(self.spelled(parameter), UNKNOWN);
            }
        }
        let mut parameters = self.parameters(found.all("parameters"));
        if found.has("more") {
            parameters.push(Parameter { passing: Passing::OtherPositions, ..Parameter::default() });
        }
        let mut result = self.result(found);

        if let Some(body) = found.first("body") {
            if self.file.is_wanted(&span(body)) {
                let outer_owner = std::mem::replace(&mut self.owner, Owner::Function);
                let outer_expected = std::mem::replace(&mut self.expected, result);
                self.visit(body);
                (self.owner, self.expected) = (outer_owner, outer_expected);
            }
            self.file.index.bodies.push(span(body));
        }
        self.file.close_scope();
        if found.has("async") {
            result = self.file.add(Term::Promise(result));
        }
        Signature { parameters, result, takes_self: found.has("self") || found.has("owner"), generics }
    }

    fn result(&mut self, found: &Match<'r>) -> TermId {
        let results = match found.first("results") {
            Some(list) => self.parameters(super::children(list)),
            None if self.language == Language::Go && !found.has("result") => Vec::new(),
            None => return self.annotation_of(found, "result"),
        };
        match &results[..] {
            [only] => only.term,
            _ => self.file.add(Term::Tuple(results.iter().map(|result| result.term).collect())),
        }
    }

    /// Also binds them.
    fn parameters(&mut self, nodes: Vec<Node<'r>>) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for node in nodes {
            match self.matched_as(node, "parameter") {
                Some(found) if found.rule.role == "skip" => {}
                Some(found) => self.parameter(&found, &mut parameters),
                None => {
                    let name = self.spelled(node);
                    self.file.bind(name, UNKNOWN);
                    parameters.push(Parameter { name: name.to_owned(), ..Parameter::default() });
                }
            }
        }
        parameters
    }

    /// One node may declare several, as Go's `a, b int` does.
    fn parameter(&mut self, found: &Match<'r>, parameters: &mut Vec<Parameter>) {
        let term = self.annotation_of(found, "type");
        let passing = match (found.has("rest"), found.has("named")) {
            (true, true) => Passing::OtherNames,
            (true, false) => Passing::OtherPositions,
            (false, true) => Passing::Name,
            (false, false) if self.language == Language::Ruby => Passing::Position,
            (false, false) => Passing::Either,
        };
        self.bind_others(found);
        let mut names: Vec<_> = found.all("name").into_iter().map(|name| self.spelled(name)).collect();
        if names.is_empty() {
            names.push("");
        }
        for name in names {
            let local = if found.has("rest") { self.file.add(Term::List(term)) } else { term };
            self.file.bind(name, local);
            let name = name.trim_start_matches('$');
            if found.has("field") {
                self.define(Member::new(name, term, span(found.node)));
            }
            parameters.push(Parameter { name: name.to_owned(), term, passing, is_optional: found.has("optional") });
        }
    }

    /// Names that a pattern binds to values of unknown type. Those with a capital are constants that it matches.
    fn bind_others(&mut self, found: &Match) {
        for name in found.all("others") {
            if !self.spelled(name).starts_with(char::is_uppercase) {
                self.file.bind(self.spelled(name), UNKNOWN);
            }
        }
    }

    fn variables(&mut self, found: &Match<'r>) {
        let declared = self.annotation_of(found, "type");
        let declarators = if found.has("each") { found.all("each") } else { vec![found.node] };
        for node in declarators {
            let declarator = Match { node, ..*found };
            let names = declarator.all("name");
            let values = self.values_for(names.len(), declarator.all("value"), span(node));
            for (name, value) in names.into_iter().zip(values) {
                let name = self.spelled(name).trim_start_matches(':');
                // `int a[]` and `char *a` are no numbers.
                let is_plain = !self.spelled(node).split('=').next().unwrap_or_default().contains(['[', '*'])
                    || !found.has("each")
                    || matches!(self.file.index.term(declared), Term::Instance(..));
                let declared = if is_plain { declared } else { UNKNOWN };
                self.file.assign(value, declared, span(node));
                let is_inferred =
                    declared == UNKNOWN && found.text_of("type").is_none_or(|it| matches!(it, "var" | "auto"));
                let term = if is_inferred { self.inferred(value, found) } else { declared };
                self.add_symbol(found, name, Kind::Constant);
                self.define(self.declared(found, name, term));
            }
        }
    }

    /// A number that is written with no type takes that of its use.
    fn inferred(&mut self, value: TermId, found: &Match) -> TermId {
        let is_untyped = self.language == Language::Rust || found.node.kind() == "const_spec";
        if is_untyped { value } else { self.file.widened(value) }
    }

    /// One value for each of `count` names. A single call may give them all.
    pub(super) fn values_for(&mut self, count: usize, nodes: Vec<Node<'r>>, place: Span) -> Vec<TermId> {
        let mut values: Vec<_> = nodes.into_iter().map(|node| self.visit(node)).collect();
        if let (&[only], Language::Go) = (&values[..], self.language)
            && matches!(self.file.index.term(only), Term::Call(..))
        {
            self.file.need(Need::Results(only, count), place);
            if count > 1 {
                values = (0..count).map(|at| self.file.add(Term::Nth(only, at))).collect();
            }
        }
        values.resize(count, UNKNOWN);
        values
    }

    /// A loop over a list, or a pattern.
    fn each(&mut self, found: &Match<'r>) {
        let list = found.first("list").map_or(UNKNOWN, |list| self.visit(list));
        let declared = self.annotation_of(found, "type");
        self.bind_others(found);
        if let Some(name) = found.text_of("name") {
            let item = if declared == UNKNOWN { self.file.add(Term::Item(list)) } else { declared };
            self.file.bind(name, item);
        }
        self.visit_part(found, "body");
    }
}

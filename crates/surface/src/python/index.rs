//! The index of a Python file: its statements, functions and classes.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{
    ExceptHandler, Expr, Parameters, Stmt, StmtAnnAssign, StmtClassDef, StmtFunctionDef, StmtImport, StmtImportFrom,
};
use ruff_text_size::Ranged;

use super::{dotted, flow, span};
use crate::index::{
    IndexBuilder, Member, Need, Parameter, Passing, Reach, Shape, ShapeKind, Signature, Span, Term, TermId, Visibility,
};

pub(super) const UNKNOWN: TermId = TermId::UNKNOWN;

/// What the statements that are being read belong to.
#[derive(Clone, Copy, PartialEq)]
enum Block {
    Module,
    Class,
    Function,
}

pub(super) struct Reader<'b, 'w> {
    pub file: &'b mut IndexBuilder<'w>,
    block: Block,
    /// The class that is being read, with its members so far.
    pub class: TermId,
    pub shape: Shape,
    /// What its methods set on `self`.
    attributes: Vec<Member>,
    /// The declared result of the function that is being read, and what it returns.
    expected: TermId,
    returned: Vec<TermId>,
    /// Its variables that have an annotation, which later assignments do not change.
    annotated: Vec<String>,
    /// The file's `TypeVar`s, and while a signature is read, the type parameters that it has.
    type_variables: Vec<String>,
    generics: Option<Vec<TermId>>,
}

pub(super) fn read(body: &[Stmt], file: &mut IndexBuilder) {
    let mut reader = Reader {
        file,
        block: Block::Module,
        class: UNKNOWN,
        shape: Shape::default(),
        attributes: Vec::new(),
        expected: UNKNOWN,
        returned: Vec::new(),
        annotated: Vec::new(),
        type_variables: Vec::new(),
        generics: None,
    };
    reader.visit_body(body);
}

/// The last part of the name of a decorator or a base, without its arguments.
pub(super) fn last_name(expression: &Expr) -> &str {
    match expression {
        Expr::Name(name) => name.id.as_str(),
        Expr::Attribute(attribute) => attribute.attr.as_str(),
        Expr::Call(call) => last_name(&call.func),
        Expr::Subscript(generic) => last_name(&generic.value),
        _ => "",
    }
}

/// Whether a decorator gives the function arguments of its own, as `click.option` and `mock.patch` do. Callers then
/// see another signature than the written one.
fn supplies_arguments(decorator: &Expr) -> bool {
    let name = last_name(decorator);
    matches!(name, "argument" | "option" | "patch" | "inject") && !is_route(decorator) || name.starts_with("pass_")
}

/// `@app.patch("/users")`.
fn is_route(decorator: &Expr) -> bool {
    let path = decorator.as_call_expr().and_then(|call| call.arguments.args.first()?.as_string_literal_expr());
    path.is_some_and(|path| path.value.to_str().starts_with('/'))
}

/// Whether a field's value lets a caller leave the field out. `Field(min_length=1)` does not.
fn is_default(value: &Expr) -> bool {
    match value {
        Expr::Call(call) if matches!(last_name(&call.func), "Field" | "field" | "ib") => {
            let names = ["default", "default_factory", "factory", "init", "alias"];
            call.arguments.args.first().is_some_and(|first| !first.is_ellipsis_literal_expr())
                || names.iter().any(|name| call.arguments.find_keyword(name).is_some())
        }
        _ => true,
    }
}

impl Reader<'_, '_> {
    fn define(&mut self, member: Member) {
        match self.block {
            Block::Module if self.file.is_top() => {
                self.file.declare(member);
            }
            Block::Class => {
                self.shape.is_open |= member.name == "__getattr__";
                self.shape.members.push(member);
            }
            _ => self.file.bind(&member.name, member.term),
        }
    }

    fn import(&mut self, import: &StmtImport) {
        for alias in &import.names {
            // `import a.b` gives the name `a`.
            let first = alias.name.split('.').next().unwrap_or_default();
            let (local, module) = alias.asname.as_ref().map_or((first, first), |local| (local.as_str(), &alias.name));
            let term = self.file.module(module);
            self.file.import(local, term, span(alias), Visibility::Everywhere);
        }
    }

    fn import_from(&mut self, import: &StmtImportFrom) {
        let name = ".".repeat(import.level as usize) + import.module.as_deref().unwrap_or_default();
        let module = self.file.module(&name);
        for alias in &import.names {
            if &alias.name == "*" {
                self.file.wildcard(module, Visibility::Everywhere);
            } else {
                let term = self.file.member(module, &alias.name, span(alias));
                self.file.import(
                    alias.asname.as_ref().unwrap_or(&alias.name),
                    term,
                    span(alias),
                    Visibility::Everywhere,
                );
            }
        }
    }

    pub fn assign(&mut self, target: &Expr, value: TermId, whole: Span) {
        match target {
            Expr::Name(name) if self.annotated.iter().any(|known| *known == name.id.as_str()) => {
                let declared = self.file.local(&name.id).unwrap_or(UNKNOWN);
                let declared =
                    if let &Term::Assigned(inner, _) = self.file.index.term(declared) { inner } else { declared };
                self.file.assign(value, declared, whole);
                let term = self.file.add(Term::Assigned(declared, value));
                self.file.set_value(&name.id, term);
            }
            Expr::Name(name) if self.block == Block::Function && self.file.local(&name.id).is_some() => {
                self.file.set_value(&name.id, value);
            }
            Expr::Name(name) => {
                let is_local = self.block == Block::Function;
                let term = if is_local { value } else { self.file.widened(value) };
                self.define(Member {
                    is_optional: true,
                    is_static: true,
                    ..Member::new(name.id.as_str(), term, whole)
                });
            }
            Expr::Tuple(targets) => {
                let star = targets.iter().position(Expr::is_starred_expr);
                for (at, target) in targets.iter().enumerate() {
                    let is_counted = star.is_none_or(|star| at < star);
                    let item = if is_counted { self.file.add(Term::Nth(value, at)) } else { UNKNOWN };
                    self.assign(target, item, whole.clone());
                }
                if star.is_none() {
                    self.file.need(Need::Results(value, targets.len()), whole);
                }
            }
            Expr::Starred(rest) => self.assign(&rest.value, UNKNOWN, whole),
            Expr::Attribute(attribute) => {
                let owner = self.value(&attribute.value);
                let field = if dotted(&attribute.value).as_deref() == Some("self") {
                    let is_literal = matches!(self.file.index.term(value), Term::Literal(..) | Term::Primitive(_));
                    let term = if is_literal { self.file.widened(value) } else { value };
                    self.attributes.push(Member::new(attribute.attr.as_str(), term, whole));
                    self.file.add(Term::Member(owner, attribute.attr.to_string()))
                } else {
                    let field = self.file.member(owner, &attribute.attr, span(&attribute.attr));
                    self.file.assign(value, field, whole);
                    field
                };
                if let Some(path) = flow::path(target) {
                    let term = self.file.add(Term::Assigned(field, value));
                    self.file.set_value(&path, term);
                }
            }
            _ => {
                let field = self.value(target);
                self.file.assign(value, field, whole);
            }
        }
    }

    fn assign_annotated(&mut self, assignment: &StmtAnnAssign) {
        let wrapper = last_name(&assignment.annotation);
        if let (Some(value), "TypeAlias") = (&assignment.value, wrapper) {
            return self.alias(&assignment.target, value, span(assignment));
        }
        let declared = self.annotation(&assignment.annotation);
        let value = assignment.value.as_deref().map_or(UNKNOWN, |value| self.value(value));
        self.file.assign(value, declared, span(assignment));
        let assigned = self.file.add(Term::Assigned(declared, value));
        let Expr::Name(name) = &*assignment.target else {
            if let Some(path) = flow::path(&assignment.target) {
                self.file.set_value(&path, assigned);
            }
            let attribute = assignment.target.as_attribute_expr().map(|attribute| attribute.attr.as_str());
            return self.attributes.extend(attribute.map(|name| Member::new(name, declared, span(assignment))));
        };
        if self.block == Block::Function {
            self.annotated.push(name.id.to_string());
            return self.file.bind(&name.id, assigned);
        }
        self.define(Member {
            is_optional: assignment.value.as_deref().is_some_and(is_default) || wrapper == "NotRequired",
            is_static: matches!(wrapper, "ClassVar" | "KW_ONLY"),
            ..Member::new(name.id.as_str(), declared, span(assignment))
        });
    }

    fn alias(&mut self, target: &Expr, value: &Expr, whole: Span) {
        let aliased = self.annotation(value);
        let alias = self.file.alias(aliased);
        self.assign(target, alias, whole);
    }

    /// A `TypeVar` is a type parameter of the function whose signature names it, unless it is one of its class.
    pub fn bind_type_variable(&mut self, annotation: &Expr) {
        if let (Expr::Name(name), Some(generics)) = (annotation, &mut self.generics)
            && self.type_variables.iter().any(|known| *known == name.id.as_str())
            && self.file.local(&name.id).is_none()
        {
            generics.push(self.file.bind_generic(&name.id, UNKNOWN, true));
        }
    }

    fn function(&mut self, function: &StmtFunctionDef) {
        let has = |name: &str| function.decorator_list.iter().any(|it| last_name(&it.expression).ends_with(name));
        for decorator in &function.decorator_list {
            self.visit_expr(&decorator.expression);
        }
        // With any other result than `object`, it gives the module names that it does not declare.
        if self.block == Block::Module && &function.name == "__getattr__" {
            self.file.index.is_open = function.returns.as_deref().is_none_or(|result| last_name(result) != "object");
        }
        let is_method = self.block == Block::Class;
        let is_class_method = has("classmethod") || &function.name == "__new__";
        let receiver = match is_method {
            true if has("staticmethod") => None,
            true if is_class_method => Some(self.class),
            true => Some(self.file.instance(self.class)),
            false => None,
        };
        let mut signature = self.signature(function, receiver);
        signature.takes_self = receiver.is_some() && !is_class_method;
        if has("contextmanager") {
            signature.result = UNKNOWN;
        }
        let term = if has("property") {
            signature.result
        } else if function.decorator_list.iter().any(|it| supplies_arguments(&it.expression)) {
            UNKNOWN
        } else {
            self.file.add(Term::Function(signature))
        };
        if is_method && !function.name.starts_with("__") {
            let own = if has("overload") || has("setter") { UNKNOWN } else { term };
            self.file.overrides(&self.shape.bases, &function.name, own, span(&function.name));
        }

        let siblings = if is_method { &self.shape.members[..] } else { self.file.declared_mut() };
        // Callers see only the overloads, and the getter of a property.
        let follows_overload =
            siblings.last().is_some_and(|last| last.name == function.name.as_str() && last.is_optional);
        if has("setter") || has("deleter") || follows_overload && !has("overload") && self.block != Block::Function {
            return;
        }
        let member = Member::new(function.name.as_str(), term, span(function));
        self.define(Member {
            is_optional: has("overload"),
            is_static: true,
            is_abstract: has("abstractmethod"),
            ..member
        });
    }

    fn signature(&mut self, function: &StmtFunctionDef, receiver: Option<TermId>) -> Signature {
        self.file.open_scope();
        let outer_annotated = std::mem::take(&mut self.annotated);
        let written = function.type_params.iter().flat_map(|all| all.iter());
        self.generics = Some(written.map(|it| self.file.bind_generic(it.name(), UNKNOWN, true)).collect());
        let declared = function.returns.as_deref().map(|result| self.annotation(result));
        let parameters = self.parameters(&function.parameters, receiver);
        let generics = self.generics.take().unwrap_or_default();

        let body = function.body.first().map_or(function.end(), Ranged::start).to_u32()..function.end().to_u32();
        let outer_block = std::mem::replace(&mut self.block, Block::Function);
        let outer_expected = std::mem::replace(&mut self.expected, declared.unwrap_or(UNKNOWN));
        let outer_returned = std::mem::take(&mut self.returned);
        // A method may set attributes.
        if receiver.is_some() || declared.is_none() || self.file.is_wanted(&body) {
            let outer_flow = self.file.enter_body();
            self.visit_body(&function.body);
            self.file.flow = outer_flow;
        }
        let returned = std::mem::replace(&mut self.returned, outer_returned);
        (self.block, self.expected, self.annotated) = (outer_block, outer_expected, outer_annotated);
        self.file.index.bodies.push(body);
        self.file.close_scope();

        let mut result = declared.unwrap_or_else(|| self.file.any_of(returned));
        let result_name = function.returns.as_deref().map_or("", last_name);
        let is_generator = matches!(result_name, "AsyncGenerator" | "AsyncIterable" | "AsyncIterator");
        if function.is_async && !is_generator {
            result = self.file.add(Term::Promise(result));
        }
        Signature { parameters, result, takes_self: false, generics }
    }

    /// Also binds them. A method's first parameter is bound to `receiver`, and left out.
    pub fn parameters(&mut self, written: &Parameters, mut receiver: Option<TermId>) -> Vec<Parameter> {
        let mut all = Vec::new();
        all.extend(written.posonlyargs.iter().map(|it| (&it.parameter, it.default(), Passing::Position)));
        all.extend(written.args.iter().map(|it| (&it.parameter, it.default(), Passing::Either)));
        all.extend(written.vararg.iter().map(|it| (&**it, None, Passing::OtherPositions)));
        all.extend(written.kwonlyargs.iter().map(|it| (&it.parameter, it.default(), Passing::Name)));
        all.extend(written.kwarg.iter().map(|it| (&**it, None, Passing::OtherNames)));

        let (mut parameters, mut bindings) = (Vec::new(), Vec::new());
        for (parameter, default, passing) in all {
            let name = parameter.name.to_string();
            let is_rest = matches!(passing, Passing::OtherPositions | Passing::OtherNames);
            if let Some(receiver) = receiver.take().filter(|_| !is_rest) {
                bindings.push((name, receiver));
                continue;
            }
            let mut term = parameter.annotation().map_or(UNKNOWN, |annotation| self.annotation(annotation));
            if let Some(default) = default {
                self.visit_expr(default);
                if default.is_none_literal_expr() {
                    term = self.file.optional(term);
                }
            }
            if parameter.annotation.is_some() {
                self.annotated.push(name.clone());
            }
            bindings.push((name.clone(), if is_rest { self.file.add(Term::Builtin) } else { term }));
            parameters.push(Parameter { name, term, passing, is_optional: default.is_some() });
        }
        for (name, term) in bindings {
            self.file.bind(&name, term);
        }
        parameters
    }

    fn class(&mut self, class: &StmtClassDef) {
        let id = self.file.add(Term::Unknown);
        let mut shape = Shape { name: class.name.to_string(), ..Shape::default() };
        for decorator in &class.decorator_list {
            self.visit_expr(&decorator.expression);
            if matches!(last_name(&decorator.expression), "dataclass" | "define" | "frozen" | "s") {
                shape.kind = ShapeKind::DataClass;
            }
        }
        for base in class.bases() {
            match last_name(base) {
                "Protocol" if self.is_from_typing(base) => shape.kind = ShapeKind::Interface,
                "object" | "Generic" | "ABC" => {}
                "BaseModel" | "NamedTuple" | "TypedDict" | "Struct" => {
                    shape.kind = ShapeKind::DataClass;
                    shape.bases.push(self.annotation(base));
                }
                _ => shape.bases.push(self.annotation(base)),
            }
        }

        self.file.open_scope();
        for name in type_parameters(class) {
            shape.generics.push(self.file.bind_generic(name, UNKNOWN, true));
        }
        let outer_class = std::mem::replace(&mut self.class, id);
        let outer_block = std::mem::replace(&mut self.block, Block::Class);
        let outer_shape = std::mem::replace(&mut self.shape, shape);
        let outer_attributes = std::mem::take(&mut self.attributes);
        self.visit_body(&class.body);
        let mut shape = std::mem::replace(&mut self.shape, outer_shape);
        for attribute in std::mem::replace(&mut self.attributes, outer_attributes) {
            if shape.members.iter().all(|known| known.name != attribute.name) {
                shape.members.push(Member { is_static: true, ..attribute });
            }
        }
        (self.class, self.block) = (outer_class, outer_block);
        self.file.close_scope();

        let is_enum =
            class.bases().iter().any(|base| last_name(base).ends_with("Enum") || last_name(base).ends_with("Flag"));
        let is_partial = class.keywords().iter().any(|keyword| keyword.arg.as_deref() == Some("total"));
        let instance = self.file.instance(id);
        for member in &mut shape.members {
            member.is_optional |= is_partial;
            let is_method = matches!(self.file.index.term(member.term), Term::Function(_));
            if is_enum && member.is_optional && !is_method && !member.name.starts_with('_') {
                member.term = instance;
            }
        }
        self.file.set(id, Term::Shape(shape));
        self.define(Member { is_static: true, ..Member::new(class.name.as_str(), id, span(class)) });
    }

    /// Whether a base is the one that `typing` has, and no class of that name such as `asyncio.Protocol`.
    fn is_from_typing(&mut self, base: &Expr) -> bool {
        let written = dotted(base.as_subscript_expr().map_or(base, |generic| &generic.value)).unwrap_or_default();
        let first = written.split('.').next().unwrap_or_default();
        let declared = self.file.declared_mut().iter().find(|member| member.name == first).map(|member| member.term);
        let Some(declared) = declared else { return true };
        let index = &self.file.index;
        let source = match index.term(declared) {
            Term::Member(module, _) => index.term(*module),
            other => other,
        };
        matches!(source, Term::Module(name) if name.contains("typing") || name.contains("compat"))
    }

    /// Whether an assignment such as `Id = int | str` names a type.
    fn is_alias(&self, target: &Expr, value: &Expr) -> bool {
        let is_type_name = |name: &str| {
            name.trim_start_matches('_').starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
        };
        self.block == Block::Module
            && is_type_name(last_name(target))
            && matches!(value, Expr::Subscript(_) | Expr::BinOp(_))
    }
}

impl<'a> Visitor<'a> for Reader<'_, '_> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        self.file.start_statement();
        match statement {
            Stmt::If(choice) => self.if_statement(choice),
            Stmt::While(repeat) => self.repeat(repeat),
            Stmt::Try(attempt) => self.attempt(attempt),
            Stmt::Match(choice) => self.match_statement(choice),
            Stmt::Expr(statement) => self.expression_statement(&statement.value),
            Stmt::Assert(assertion) => {
                let branches = self.condition(&assertion.test);
                self.file.flow = branches.no;
                assertion.msg.iter().for_each(|message| self.visit_expr(message));
                self.file.flow = branches.yes;
                if assertion.test.is_boolean_literal_expr() {
                    self.file.set_reach(Reach::InDoubt);
                }
            }
            Stmt::Raise(_) | Stmt::Break(_) | Stmt::Continue(_) => {
                visitor::walk_stmt(self, statement);
                self.file.set_reach(Reach::Ended);
            }
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::Import(import) => self.import(import),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::AnnAssign(assignment) => self.assign_annotated(assignment),
            Stmt::TypeAlias(alias) => self.alias(&alias.name, &alias.value, span(alias)),
            Stmt::Assign(it) if self.is_alias(&it.targets[0], &it.value) => {
                self.alias(&it.targets[0], &it.value, span(it))
            }
            Stmt::Assign(assignment) => {
                if last_name(&assignment.value) == "TypeVar" {
                    self.type_variables.push(last_name(&assignment.targets[0]).to_owned());
                }
                let value = self.assigned_value(&assignment.value);
                for target in &assignment.targets {
                    self.assign(target, value, span(assignment));
                }
            }
            Stmt::Return(back) => {
                if let Some(value) = &back.value {
                    let term = self.value(value);
                    self.returned.push(self.file.narrowed(term));
                    self.file.assign(term, self.expected, span(back));
                }
                self.file.set_reach(Reach::Ended);
            }
            Stmt::For(each) => {
                let list = self.value(&each.iter);
                self.file.need(Need::Iterable(list), span(&*each.iter));
                let mut start = self.file.start_loosely();
                let item = self.file.add(Term::Item(list));
                self.assign(&each.target, item, span(&*each.target));
                self.visit_body(&each.body);
                self.file.loosen(&mut start);
                self.visit_body(&each.orelse);
                self.file.end_loosely(start);
            }
            Stmt::With(with) => {
                for item in &with.items {
                    let manager = self.value(&item.context_expr);
                    if let Some(target) = &item.optional_vars {
                        let method = if with.is_async { "__aenter__" } else { "__enter__" };
                        let enter = self.file.add(Term::Member(manager, method.to_owned()));
                        let mut entered = self.file.add(Term::Call(enter, Vec::new()));
                        if with.is_async {
                            entered = self.file.add(Term::Await(entered));
                        }
                        self.assign(target, entered, span(item));
                    }
                }
                let may_fail = self.file.may_fail;
                self.file.may_fail |= with.items.iter().any(|item| expects_misfit(&item.context_expr));
                self.visit_body(&with.body);
                self.file.may_fail = may_fail;
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        if self.file.is_wanted(&span(expression)) {
            self.value(expression);
        }
    }

    fn visit_except_handler(&mut self, handler: &'a ExceptHandler) {
        let ExceptHandler::ExceptHandler(handler) = handler;
        let caught = handler.type_.as_deref().map_or(UNKNOWN, |class| self.value(class));
        if let Some(name) = &handler.name {
            let error = self.file.instance(caught);
            self.file.bind(name, error);
        }
        self.visit_body(&handler.body);
    }
}

/// `pytest.raises(TypeError)`, or `self.assertRaises(AttributeError)`.
fn expects_misfit(manager: &Expr) -> bool {
    let Expr::Call(call) = manager else { return false };
    last_name(&call.func).to_lowercase().contains("raises") && call.arguments.args.iter().any(flow::is_error_of_misfit)
}

/// From `class Page[T]` or `class Page(Generic[T])`.
fn type_parameters(class: &StmtClassDef) -> Vec<&str> {
    let generic = class
        .bases()
        .iter()
        .filter_map(Expr::as_subscript_expr)
        .find(|it| matches!(last_name(&it.value), "Generic" | "Protocol"));
    match generic.map(|generic| &*generic.slice) {
        Some(Expr::Tuple(names)) => names.iter().map(last_name).collect(),
        Some(name) => vec![last_name(name)],
        None => class.type_params.iter().flat_map(|all| all.iter()).map(|it| it.name().as_str()).collect(),
    }
}

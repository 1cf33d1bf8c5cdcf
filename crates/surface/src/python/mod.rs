//! Python.

mod expressions;
mod flow;
mod index;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use ruff_python_ast::comparable::{ComparableDecorator, ComparableExpr, ComparableStmt, ComparableTypeParams};
use ruff_python_ast::helpers::{any_over_expr, is_docstring_stmt};
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::{
    ExceptHandler, Expr, ExprCall, ModModule, Operator, Parameter, Stmt, StmtClassDef, StmtFunctionDef,
};
use ruff_python_parser::Parsed;
use ruff_text_size::Ranged;

use crate::builder::{Builder, Declaration, Fault, Parts};
use crate::index::IndexBuilder;
use crate::{Hash, Kind};

const METHODS: [&str; 7] = ["get", "post", "put", "patch", "delete", "head", "options"];

struct Reader<'f> {
    file: &'f mut Builder,
    /// A package's `__init__` passes on whatever it imports.
    is_package: bool,
    listed: Vec<String>,
    /// The path that each router or blueprint puts before its routes.
    prefixes: HashMap<String, String>,
}

fn parse(text: &str) -> Result<Parsed<ModModule>, Fault> {
    ruff_python_parser::parse_module(text).map_err(|fault| (fault.location.start().to_u32(), fault.error.to_string()))
}

pub(crate) fn index(text: &str, file: &mut IndexBuilder) -> Result<(), Fault> {
    index::read(&parse(text)?.syntax().body, file);
    Ok(())
}

pub(crate) fn read(path: &str, text: &str, file: &mut Builder) -> Result<(), Fault> {
    let parsed = parse(text)?;
    let body = &parsed.syntax().body;
    let is_package = path.rsplit('/').next().is_some_and(|name| name.starts_with("__init__."));
    let all = body
        .iter()
        .filter_map(Stmt::as_assign_stmt)
        .find(|assign| dotted(&assign.targets[0]).as_deref() == Some("__all__"));
    let listed = all.map(|assign| strings(&assign.value)).unwrap_or_default();
    Reader { file, is_package, listed, prefixes: HashMap::new() }.block(body, "");
    Ok(())
}

fn span(node: &impl Ranged) -> Range<u32> {
    node.start().to_u32()..node.end().to_u32()
}

fn is_public(name: &str) -> bool {
    !name.starts_with('_') || name.ends_with("__")
}

fn dotted(expression: &Expr) -> Option<String> {
    match expression {
        Expr::Name(name) => Some(name.id.to_string()),
        Expr::Attribute(attribute) => Some(format!("{}.{}", dotted(&attribute.value)?, attribute.attr)),
        _ => None,
    }
}

fn strings(expression: &Expr) -> Vec<String> {
    let mut found = Vec::new();
    any_over_expr(expression, |inner| {
        found.extend(inner.as_string_literal_expr().map(|string| string.value.to_str().to_owned()));
        false
    });
    found
}

fn value(expression: &Expr) -> Hash {
    Hash::value(ComparableExpr::from(expression))
}

fn mention(expression: &Expr, parts: &mut Parts) {
    any_over_expr(expression, |inner| {
        parts.mentions.extend(dotted(inner));
        // A forward reference names its types in a string.
        let words = inner
            .as_string_literal_expr()
            .into_iter()
            .flat_map(|string| string.value.to_str().split(['[', ']', ',', '|', ' ']));
        parts.mentions.extend(
            words.filter(|word| word.starts_with(char::is_alphabetic) && word.len() < 80).take(16).map(str::to_owned),
        );
        false
    });
}

/// The hash of a type, in which the order of a union's members does not count.
fn annotation(expression: &Expr) -> Hash {
    fn members(expression: &Expr, found: &mut Vec<Hash>) {
        match expression {
            Expr::BinOp(union) if union.op == Operator::BitOr => {
                [&union.left, &union.right].iter().for_each(|side| members(side, found))
            }
            _ => found.push(annotation(expression)),
        }
    }
    match expression {
        Expr::BinOp(union) if union.op == Operator::BitOr => {
            let mut found = Vec::new();
            members(expression, &mut found);
            Hash::set(found)
        }
        Expr::Subscript(generic) => {
            let items = generic
                .slice
                .as_tuple_expr()
                .map_or(std::slice::from_ref(&*generic.slice), |tuple| &tuple.elts)
                .iter()
                .map(annotation);
            let is_unordered =
                dotted(&generic.value).is_some_and(|name| matches!(name.rsplit('.').next(), Some("Union" | "Literal")));
            value(&generic.value).then(if is_unordered { Hash::set(items) } else { Hash::all(items) })
        }
        _ => value(expression),
    }
}

fn typed(expression: Option<&Expr>, parts: &mut Parts) -> Hash {
    expression.inspect(|expression| mention(expression, parts)).map(annotation).unwrap_or_default()
}

/// Docstrings are comments, at any depth.
fn block_hash(body: &[Stmt]) -> Hash {
    Hash::all(body.iter().filter(|statement| !is_docstring_stmt(statement)).map(|statement| match statement {
        Stmt::FunctionDef(function) => {
            let Parts { core, extras, .. } = signature(function);
            Hash::value((function.name.as_str(), core, Hash::set(extras), block_hash(&function.body)))
        }
        Stmt::ClassDef(class) => Hash::value((class.name.as_str(), header(class).core, block_hash(&class.body))),
        _ => Hash::value(ComparableStmt::from(statement)),
    }))
}

fn signature(function: &StmtFunctionDef) -> Parts {
    let (mut parts, parameters) = (Parts::default(), &function.parameters);
    let decorators: Vec<_> = function.decorator_list.iter().map(ComparableDecorator::from).collect();
    let returns = typed(function.returns.as_deref(), &mut parts);
    parts.add(Hash::value((
        function.is_async,
        decorators,
        function.type_params.as_ref().map(ComparableTypeParams::from),
        returns,
    )));
    let mut add = |parameter: &Parameter, default: Option<&Expr>, slot: (&str, usize), is_optional: bool| {
        let hash =
            Hash::value((parameter.name.as_str(), typed(parameter.annotation(), &mut parts), default.map(value), slot));
        (hash, is_optional || default.is_some())
    };
    let positional =
        parameters.posonlyargs.iter().map(|each| (each, "/")).chain(parameters.args.iter().map(|each| (each, "")));
    let mut all: Vec<_> = positional
        .enumerate()
        .map(|(at, (each, kind))| add(&each.parameter, each.default(), (kind, at), false))
        .collect();
    let before_rest = all.len();
    all.extend(parameters.vararg.iter().map(|rest| add(rest, None, ("*", before_rest), true)));
    all.extend(parameters.kwonlyargs.iter().map(|each| add(&each.parameter, each.default(), ("=", 0), false)));
    all.extend(parameters.kwarg.iter().map(|rest| add(rest, None, ("**", 0), true)));
    parts.add(Hash::set(all.iter().filter(|(_, is_optional)| !is_optional).map(|(hash, _)| *hash)));
    parts.extras.extend(all.iter().filter(|(_, is_optional)| *is_optional).map(|(hash, _)| *hash));
    parts
}

fn header(class: &StmtClassDef) -> Parts {
    let mut parts = Parts::default();
    let decorators: Vec<_> = class.decorator_list.iter().map(ComparableDecorator::from).collect();
    let bases: Vec<_> = class.bases().iter().map(|base| typed(Some(base), &mut parts)).collect();
    let keywords =
        Hash::set(class.keywords().iter().map(|keyword| Hash::value((keyword.arg.as_deref(), value(&keyword.value)))));
    parts.add(Hash::value((decorators, class.type_params.as_ref().map(ComparableTypeParams::from), bases, keywords)));
    parts
}

/// What can be seen of the type of a value that has no annotation.
fn shape(expression: &Expr) -> Hash {
    match expression {
        Expr::StringLiteral(_) | Expr::FString(_) => Hash::of("str"),
        Expr::BooleanLiteral(_) | Expr::List(_) | Expr::Tuple(_) | Expr::Dict(_) | Expr::Set(_) => {
            Hash::value(std::mem::discriminant(expression))
        }
        _ => Hash(0),
    }
}

impl Reader<'_> {
    fn block(&mut self, body: &[Stmt], prefix: &str) {
        for statement in body {
            match statement {
                Stmt::FunctionDef(function) => self.function(function, prefix),
                Stmt::ClassDef(class) => self.class(class, prefix),
                Stmt::If(branch) => {
                    self.block(&branch.body, prefix);
                    branch.elif_else_clauses.iter().for_each(|clause| self.block(&clause.body, prefix));
                }
                Stmt::Try(attempt) => {
                    let handlers = attempt.handlers.iter().map(|ExceptHandler::ExceptHandler(handler)| &handler.body);
                    [&attempt.body]
                        .into_iter()
                        .chain(handlers)
                        .chain([&attempt.orelse, &attempt.finalbody])
                        .for_each(|body| self.block(body, prefix));
                }
                Stmt::With(with) => self.block(&with.body, prefix),
                _ if !prefix.is_empty() => {}
                Stmt::Assign(assign) => assign
                    .targets
                    .iter()
                    .for_each(|target| self.variable(target, None, Some(&assign.value), span(assign))),
                Stmt::AnnAssign(assign) => {
                    self.variable(&assign.target, Some(&assign.annotation), assign.value.as_deref(), span(assign))
                }
                Stmt::TypeAlias(alias) => {
                    let mut parts = Parts::default();
                    parts.core = typed(Some(&alias.value), &mut parts)
                        .then(Hash::value(alias.type_params.as_ref().map(ComparableTypeParams::from)));
                    self.file
                        .declarations
                        .extend(dotted(&alias.name).map(|name| Declaration::new(name, Kind::Type, parts, span(alias))));
                }
                Stmt::Import(import) => import.names.iter().for_each(|alias| {
                    self.file.import(alias.asname.as_ref().unwrap_or(&alias.name), &alias.name, None)
                }),
                Stmt::ImportFrom(import) => {
                    let module = ".".repeat(import.level as usize) + import.module.as_deref().unwrap_or_default();
                    for alias in import.names.iter().filter(|_| module != "__future__") {
                        let (local, name) = (
                            alias.asname.as_ref().unwrap_or(&alias.name).as_str(),
                            Some(alias.name.as_str()).filter(|&name| name != "*"),
                        );
                        match self.is_package
                            || alias.asname.as_deref() == Some(&alias.name)
                            || self.listed.iter().any(|listed| listed == local)
                        {
                            true => self.file.reexport(local, &module, name, span(alias)),
                            false => self.file.import(local, &module, name),
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn variable(&mut self, target: &Expr, annotated: Option<&Expr>, assigned: Option<&Expr>, span: Range<u32>) {
        let name = match target {
            Expr::Name(name) => name.id.as_str(),
            Expr::Tuple(names) => {
                return names.iter().for_each(|name| self.variable(name, None, assigned, span.clone()));
            }
            _ => return,
        };
        let keywords = assigned
            .and_then(Expr::as_call_expr)
            .into_iter()
            .flat_map(|call| ["prefix", "url_prefix"].map(|name| call.arguments.find_keyword(name)));
        self.prefixes.extend(
            keywords.flatten().flat_map(|keyword| strings(&keyword.value)).map(|prefix| (name.to_owned(), prefix)),
        );
        // An alias is written as an assignment, and all of it is contract.
        let looks_like_type = |value: &&Expr| {
            matches!(value, Expr::Subscript(_) | Expr::BinOp(_))
                && name.starts_with(char::is_uppercase)
                && name.contains(char::is_lowercase)
        };
        let is_alias = annotated.map_or(assigned.filter(looks_like_type).is_some(), |annotated| {
            dotted(annotated).is_some_and(|name| name.ends_with("TypeAlias"))
        });
        let mut parts = Parts::default();
        parts.core = match annotated {
            _ if is_alias => typed(assigned, &mut parts),
            Some(_) => typed(annotated, &mut parts),
            None => assigned.map(shape).unwrap_or_default(),
        };
        let body = assigned.filter(|_| !is_alias).map(value).unwrap_or_default();
        let declaration = Declaration::new(name, if is_alias { Kind::Type } else { Kind::Constant }, parts, span);
        self.file.declarations.push(Declaration { body, is_public: is_public(name), ..declaration });
    }

    fn function(&mut self, function: &StmtFunctionDef, prefix: &str) {
        let (name, parts, body) =
            (format!("{prefix}{}", function.name), signature(function), block_hash(&function.body));
        for call in function.decorator_list.iter().filter_map(|decorator| decorator.expression.as_call_expr()) {
            self.route(call, &parts, body, span(function));
        }
        if function.name.starts_with("test") {
            let mut expectations = Expectations(Vec::new());
            expectations.visit_body(&function.body);
            self.file.test(&name, expectations.0, body, span(function));
        }
        let signature_end =
            function.returns.as_ref().map_or(function.parameters.end(), |returns| returns.end()).to_u32();
        let declaration = Declaration::new(
            name,
            if prefix.is_empty() { Kind::Function } else { Kind::Method },
            parts,
            span(function),
        );
        let mut decorators = function.decorator_list.iter().filter_map(|decorator| dotted(&decorator.expression));
        let is_addition = decorators
            .any(|name| matches!(name.rsplit('.').next(), Some("overload" | "setter" | "deleter" | "register")));
        self.file.declarations.push(Declaration {
            body,
            signature_end,
            is_addition,
            is_public: is_public(&function.name),
            ..declaration
        });
    }

    /// FastAPI's `@app.get("/path")`, and Flask's `@app.route("/path", methods=[…])`.
    fn route(&mut self, call: &ExprCall, handler: &Parts, body: Hash, span: Range<u32>) -> Option<()> {
        let attribute = call.func.as_attribute_expr()?;
        let methods = match attribute.attr.as_str() {
            "route" | "api_route" => {
                call.arguments.find_keyword("methods").map_or(vec!["GET".to_owned()], |methods| strings(&methods.value))
            }
            method => vec![METHODS.into_iter().find(|known| *known == method)?.to_owned()],
        };
        let path = call.arguments.find_argument_value("path", 0)?.as_string_literal_expr()?.value.to_str();
        let prefix = dotted(&attribute.value).and_then(|router| self.prefixes.get(&router));
        let path = Some([prefix.map_or("", String::as_str), path].concat()).filter(|path| path.starts_with('/'))?;
        let mut parts = handler.clone();
        call.arguments.find_keyword("response_model").into_iter().for_each(|model| mention(&model.value, &mut parts));
        methods.iter().for_each(|method| self.file.route(method, &path, parts.clone(), body, span.clone()));
        Some(())
    }

    /// A class's contract is its header and its fields. Each method is a symbol of its own.
    fn class(&mut self, class: &StmtClassDef, prefix: &str) {
        let (name, mut parts) = (format!("{prefix}{}", class.name), header(class));
        let bases: Vec<_> = class.bases().iter().filter_map(dotted).collect();
        let is_enum = bases.iter().any(|base| base.ends_with("Enum") || base.ends_with("Flag"));
        // The fields of a data class or named tuple are its constructor's parameters, in order.
        let is_ordered = !class.decorator_list.is_empty() || bases.iter().any(|base| base.ends_with("NamedTuple"));
        let mut required = Vec::new();
        let fields = class.body.iter().filter_map(|statement| match statement {
            Stmt::AnnAssign(field) => Some((dotted(&field.target)?, Some(&*field.annotation), field.value.as_deref())),
            Stmt::Assign(field) => Some((dotted(&field.targets[0])?, None, Some(&*field.value))),
            _ => None,
        });
        for (at, (field, annotated, assigned)) in fields.filter(|(field, ..)| !field.starts_with('_')).enumerate() {
            let assigned_hash = assigned.map(if is_enum || annotated.is_some() { value } else { shape });
            let hash = Hash::value((
                field,
                typed(annotated, &mut parts),
                assigned_hash,
                (is_ordered && annotated.is_some()).then_some(at),
            ));
            if assigned.is_some() && !is_enum { parts.add_extra(hash) } else { required.push(hash) }
        }
        parts.add(Hash::set(required));
        // These are used without being named.
        parts
            .mentions
            .extend(["init", "call", "enter", "aenter", "getitem"].map(|method| format!("{name}.__{method}__")));
        self.attributes(class, &name);
        self.block(&class.body, &format!("{name}."));
        let first_method = class.body.iter().find(|statement| statement.is_function_def_stmt());
        let declaration = Declaration::new(name, if is_enum { Kind::Enum } else { Kind::Class }, parts, span(class));
        let body = Hash::set(
            class
                .body
                .iter()
                .filter(|statement| !is_docstring_stmt(statement))
                .map(|statement| block_hash(std::slice::from_ref(statement))),
        );
        let signature_end = first_method.map_or(class.end(), Ranged::start).to_u32();
        self.file.declarations.push(Declaration {
            body,
            signature_end,
            is_public: is_public(&class.name),
            ..declaration
        });
    }
}

impl Reader<'_> {
    /// What `__init__` sets on `self`, each as a symbol of its own.
    fn attributes(&mut self, class: &StmtClassDef, owner: &str) {
        let methods = || class.body.iter().filter_map(Stmt::as_function_def_stmt);
        let mut found = Attributes(Vec::new());
        methods().filter(|method| &method.name == "__init__").for_each(|init| found.visit_body(&init.body));
        let mut known: HashSet<_> = methods().map(|method| method.name.to_string()).collect();
        for (name, annotated, span) in
            found.0.into_iter().filter(|(name, ..)| is_public(name) && known.insert(name.clone()))
        {
            let mut parts = Parts::default();
            parts.core = typed(annotated, &mut parts);
            self.file.declarations.push(Declaration::new(format!("{owner}.{name}"), Kind::Constant, parts, span));
        }
    }
}

struct Attributes<'a>(Vec<(String, Option<&'a Expr>, Range<u32>)>);

impl<'a> StatementVisitor<'a> for Attributes<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let (target, annotated) = match statement {
            Stmt::Assign(assign) => (&assign.targets[0], None),
            Stmt::AnnAssign(assign) => (&*assign.target, Some(&*assign.annotation)),
            Stmt::FunctionDef(_) | Stmt::ClassDef(_) => return,
            _ => return walk_stmt(self, statement),
        };
        let own = target.as_attribute_expr().filter(|attribute| dotted(&attribute.value).as_deref() == Some("self"));
        self.0.extend(own.map(|attribute| (attribute.attr.to_string(), annotated, span(statement))));
    }
}

struct Expectations(Vec<Hash>);

impl StatementVisitor<'_> for Expectations {
    fn visit_stmt(&mut self, statement: &Stmt) {
        let expects = |expression: &Expr| {
            expression
                .as_call_expr()
                .and_then(|call| dotted(&call.func))
                .is_some_and(|name| name.contains("assert") || name.ends_with("raises"))
        };
        match statement {
            Stmt::Assert(assert) => self.0.push(value(&assert.test)),
            Stmt::Expr(call) if expects(&call.value) => self.0.push(value(&call.value)),
            Stmt::With(with) => self
                .0
                .extend(with.items.iter().map(|item| &item.context_expr).filter(|manager| expects(manager)).map(value)),
            _ => {}
        }
        walk_stmt(self, statement);
    }
}

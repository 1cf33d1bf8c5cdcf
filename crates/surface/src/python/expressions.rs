//! The terms of Python's expressions and annotations.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{CmpOp, Comprehension, Expr, ExprCall, ExprDict, ExprSubscript, Number, Operator};
use ruff_text_size::Ranged;

use super::index::{Reader, UNKNOWN, last_name};
use super::{dotted, flow, span};
use crate::index::{
    Argument, Member, Need, Parameter, Passing, Primitive, Shape, ShapeKind, Signature, Span, Term, TermId,
};

/// The longest annotation in quotes that is read.
const QUOTED_BYTES: usize = 200;

fn string(expression: &Expr) -> Option<&str> {
    Some(expression.as_string_literal_expr()?.value.to_str())
}

fn is_dotted_name(text: &str) -> bool {
    text.split('.').all(|part| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '_'))
}

impl Reader<'_, '_> {
    pub fn value(&mut self, expression: &Expr) -> TermId {
        match expression {
            Expr::Name(name) => self.file.name(&name.id, span(name)),
            Expr::Attribute(attribute) => {
                let owner = self.value(&attribute.value);
                let declared = self.file.member(owner, &attribute.attr, span(&attribute.attr));
                flow::path(expression).map_or(declared, |path| self.file.refined(&path, declared))
            }
            Expr::Call(call) => self.call(call),
            Expr::StringLiteral(text) => self.file.literal(Primitive::String, text.value.to_str()),
            Expr::NumberLiteral(number) => match &number.value {
                Number::Int(whole) => self.file.literal(Primitive::Integer, &whole.to_string()),
                _ => self.file.primitive(Primitive::Number),
            },
            Expr::BooleanLiteral(truth) => self.file.literal(Primitive::Boolean, &truth.value.to_string()),
            Expr::NoneLiteral(_) => self.file.primitive(Primitive::Null),
            Expr::FString(_) => self.with_parts(expression, Term::Primitive(Primitive::String)),
            Expr::BytesLiteral(_) => {
                let class = self.file.add(Term::Name("bytes".to_owned()));
                self.file.instance(class)
            }
            Expr::Set(_) => self.with_parts(expression, Term::Builtin),
            Expr::Dict(dictionary) => self.dictionary(dictionary),
            Expr::List(list) => {
                let items = self.values(&list.elts);
                let item = self.file.any_of(items);
                self.file.add(Term::List(item))
            }
            Expr::Tuple(tuple) if !tuple.iter().any(Expr::is_starred_expr) => {
                let items = self.values(&tuple.elts);
                self.file.add(Term::Tuple(items))
            }
            Expr::Await(waiting) => {
                let promise = self.value(&waiting.value);
                self.file.need(Need::Awaitable(promise), span(waiting));
                self.file.add(Term::Await(promise))
            }
            Expr::Subscript(subscript) => {
                let owner = self.value(&subscript.value);
                self.visit_expr(&subscript.slice);
                if subscript.slice.is_slice_expr() {
                    return owner;
                }
                let key = string(&subscript.slice);
                let entry = self.file.add(Term::Entry(owner, key.map(str::to_owned)));
                if key.is_some() {
                    self.file.need(Need::Exists(entry), span(&*subscript.slice));
                }
                entry
            }
            Expr::If(choice) => self.choice(choice),
            Expr::Compare(it) if let ([CmpOp::Eq | CmpOp::NotEq], [right]) = (&*it.ops, &*it.comparators) => {
                let (left, right) = (self.value(&it.left), self.value(right));
                self.file.compare(left, right, span(it));
                UNKNOWN
            }
            Expr::Compare(it) => {
                self.value(&it.left);
                self.values(&it.comparators);
                UNKNOWN
            }
            Expr::BinOp(sum) if sum.op == Operator::Add => {
                let operands = [self.value(&sum.left), self.value(&sum.right)];
                self.file.sum(&operands)
            }
            Expr::BoolOp(logical) => self.logical_value(logical),
            Expr::Named(named) => {
                let value = self.value(&named.value);
                self.assign(&named.target, value, span(named));
                value
            }
            Expr::Lambda(lambda) => {
                self.file.open_scope();
                let parameters = lambda.parameters.as_deref().map(|all| self.parameters(all, None)).unwrap_or_default();
                let result = self.value(&lambda.body);
                self.file.close_scope();
                self.file.add(Term::Function(Signature { parameters, result, ..Signature::default() }))
            }
            Expr::ListComp(it) => {
                let item = self.comprehension(&it.generators, &it.elt);
                self.file.add(Term::List(item))
            }
            Expr::SetComp(it) => self.other_comprehension(&it.generators, &it.elt),
            Expr::Generator(it) => self.other_comprehension(&it.generators, &it.elt),
            Expr::DictComp(it) => self.other_comprehension(&it.generators, &it.value),
            _ => {
                visitor::walk_expr(self, expression);
                UNKNOWN
            }
        }
    }

    fn values(&mut self, expressions: &[Expr]) -> Vec<TermId> {
        expressions.iter().map(|each| self.value(each)).collect()
    }

    fn with_parts(&mut self, expression: &Expr, term: Term) -> TermId {
        visitor::walk_expr(self, expression);
        self.file.add(term)
    }

    fn comprehension(&mut self, generators: &[Comprehension], element: &Expr) -> TermId {
        let outer_flow = self.file.enter_body();
        self.file.open_scope();
        for generator in generators {
            let list = self.value(&generator.iter);
            self.file.need(Need::Iterable(list), span(&generator.iter));
            match &generator.target {
                Expr::Name(name) => {
                    let item = self.file.add(Term::Item(list));
                    self.file.bind(&name.id, item);
                }
                targets => {
                    for name in targets.as_tuple_expr().iter().flat_map(|tuple| tuple.iter()) {
                        self.file.bind(last_name(name), UNKNOWN);
                    }
                }
            }
            for condition in &generator.ifs {
                self.file.flow = self.condition(condition).yes;
            }
        }
        let item = self.value(element);
        self.file.close_scope();
        self.file.flow = outer_flow;
        item
    }

    fn other_comprehension(&mut self, generators: &[Comprehension], element: &Expr) -> TermId {
        self.comprehension(generators, element);
        self.file.add(Term::Builtin)
    }

    /// Its keys are kept, since it may be given as a `TypedDict`.
    fn dictionary(&mut self, dictionary: &ExprDict) -> TermId {
        let mut shape = Shape { kind: ShapeKind::Object, ..Shape::default() };
        for item in &dictionary.items {
            let value = self.value(&item.value);
            match item.key.as_ref().and_then(string) {
                Some(key) => shape.members.push(Member::new(key, value, span(&item.value))),
                None => {
                    shape.is_open = true;
                    item.key.iter().for_each(|key| self.visit_expr(key));
                }
            }
        }
        self.file.add(Term::Shape(shape))
    }

    fn call(&mut self, call: &ExprCall) -> TermId {
        let positional = &call.arguments.args[..];
        let name = last_name(&call.func);
        match (name, positional) {
            ("super", _) => return self.file.add(Term::Intersection(self.shape.bases.clone())),
            ("cast", [annotation, value]) => {
                self.visit_expr(value);
                return self.annotation(annotation);
            }
            ("TypeVar" | "ParamSpec" | "NewType", _) => return UNKNOWN,
            ("patch" | "setattr", [target, ..]) if let Some(path) = string(target) => self.patched(path, span(target)),
            ("object" | "setattr", [owner, attribute, ..]) | ("getattr", [owner, attribute])
                if let Some(name) = string(attribute) =>
            {
                let owner = self.value(owner);
                self.file.member(owner, name, span(attribute));
            }
            _ => {}
        }
        let callee = self.value(&call.func);
        let mut arguments = Vec::new();
        for argument in positional {
            let value = self.value(argument);
            arguments.push(if argument.is_starred_expr() { Argument::Spread } else { Argument::Positional(value) });
        }
        for keyword in &call.arguments.keywords {
            let value = self.value(&keyword.value);
            arguments
                .push(keyword.arg.as_ref().map_or(Argument::Spread, |name| Argument::Named(name.to_string(), value)));
        }
        self.needs_of_library(call, &arguments);
        let start = call.func.as_attribute_expr().map_or(call.start(), |attribute| attribute.attr.start());
        self.file.call(callee, arguments, start.to_u32()..call.end().to_u32())
    }

    /// What some functions of the language ask of their first argument.
    fn needs_of_library(&mut self, call: &ExprCall, arguments: &[Argument]) {
        let [Argument::Positional(first), rest @ ..] = arguments else { return };
        match dotted(&call.func).unwrap_or_default().as_str() {
            "partial" | "functools.partial" => {
                self.file.call(*first, [rest, &[Argument::Spread]].concat(), span(call));
            }
            name @ ("enumerate" | "list" | "set" | "sorted" | "sum" | "tuple")
                if self.file.is_wanted(&span(call))
                    && self.file.local(name).is_none()
                    && self.file.declared_mut().iter().all(|member| member.name != name) =>
            {
                self.file.need(Need::Iterable(*first), span(call));
            }
            _ => {}
        }
    }

    /// `mock.patch("package.module.name")` needs that name.
    fn patched(&mut self, path: &str, place: Span) {
        if let Some((module, names)) = path.split_once('.').filter(|_| is_dotted_name(path)) {
            let mut term = self.file.module(module);
            for name in names.split('.') {
                term = self.file.member(term, name, place.clone());
            }
        }
    }

    /// A value of this type.
    pub fn annotation(&mut self, expression: &Expr) -> TermId {
        match expression {
            Expr::NoneLiteral(_) => self.file.primitive(Primitive::Null),
            Expr::BinOp(union) if union.op == Operator::BitOr => {
                let either = vec![self.annotation(&union.left), self.annotation(&union.right)];
                self.file.add(Term::Union(either))
            }
            Expr::StringLiteral(quoted) => self.quoted_annotation(quoted.value.to_str(), span(quoted)),
            Expr::Subscript(generic) => self.generic(generic),
            Expr::Name(_) | Expr::Attribute(_) => match last_name(expression) {
                "str" => self.file.primitive(Primitive::String),
                "int" => self.file.primitive(Primitive::Integer),
                "float" => self.file.primitive(Primitive::Number),
                "bool" => self.file.primitive(Primitive::Boolean),
                "Any" | "object" => UNKNOWN,
                "Self" => self.file.instance(self.class),
                _ => {
                    self.bind_type_variable(expression);
                    let class = self.value(expression);
                    self.file.instance(class)
                }
            },
            _ => {
                self.visit_expr(expression);
                UNKNOWN
            }
        }
    }

    fn quoted_annotation(&mut self, text: &str, place: Span) -> TermId {
        let Some(Ok(parsed)) = (text.len() <= QUOTED_BYTES).then(|| ruff_python_parser::parse_expression(text)) else {
            return UNKNOWN;
        };
        // Its own offsets start at the quote, and say nothing of the file.
        let known = self.file.index.uses.len();
        let term = self.annotation(parsed.expr());
        self.file.index.uses.truncate(known);
        if let &Term::Instance(name, _) = self.file.index.term(term) {
            self.file.need(Need::Exists(name), place);
        }
        term
    }

    /// `Callable[[int, str], bool]`. With `...`, a `ParamSpec` or an unpacked tuple, it takes anything.
    fn callable(&mut self, written: &Expr, result: &Expr) -> TermId {
        let result = self.annotation(result);
        let is_unpacked = |each: &Expr| each.is_starred_expr() || last_name(each) == "Unpack";
        let Some(list) = written.as_list_expr().filter(|list| !list.iter().any(is_unpacked)) else {
            self.visit_expr(written);
            return self.file.add(Term::Function(Signature::taking_anything(result)));
        };
        let mut parameters = Vec::new();
        for each in list {
            let term = self.annotation(each);
            parameters.push(Parameter { term, passing: Passing::Position, ..Parameter::default() });
        }
        self.file.add(Term::Function(Signature { parameters, result, ..Signature::default() }))
    }

    fn generic(&mut self, generic: &ExprSubscript) -> TermId {
        let written = generic.slice.as_tuple_expr().map_or(std::slice::from_ref(&*generic.slice), |tuple| &tuple.elts);
        let name = last_name(&generic.value);
        if name == "Literal" {
            let values = self.values(written);
            return self.file.add(Term::Union(values));
        }
        if let ("Callable", [parameters, result]) = (name, written) {
            return self.callable(parameters, result);
        }
        let arguments: Vec<_> = written.iter().map(|each| self.annotation(each)).collect();
        let first = arguments.first().copied().unwrap_or(UNKNOWN);
        match name {
            "Optional" => self.file.optional(first),
            "Union" => self.file.add(Term::Union(arguments)),
            "Annotated" | "Final" | "ClassVar" | "Required" | "NotRequired" | "Mapped" | "InitVar" => first,
            "tuple" | "Tuple" if written.iter().any(Expr::is_ellipsis_literal_expr) => self.file.add(Term::List(first)),
            "tuple" | "Tuple" => self.file.add(Term::Tuple(arguments)),
            "type" | "Type" => match self.file.index.term(first) {
                &Term::Instance(class, _) => class,
                _ => UNKNOWN,
            },
            _ => {
                let class = self.value(&generic.value);
                self.file.add(Term::Instance(class, arguments))
            }
        }
    }
}

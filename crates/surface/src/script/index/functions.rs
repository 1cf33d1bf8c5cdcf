//! The terms of a script's functions and classes.

use oxc_ast::ast::{
    ArrowFunctionBody, ArrowFunctionExpression, Class, ClassElement, FormalParameters, Function, MethodDefinition,
    MethodDefinitionKind, PropertyDefinition, PropertyKey, TSAccessibility, TSType, TSTypeAnnotation,
};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::{Reader, UNKNOWN, range};
use crate::index::{ITERATOR, Member, Need, Parameter, Passing, Shape, Signature, Term, TermId, Visibility};

pub(super) fn member_name(key: &PropertyKey) -> Option<String> {
    let is_iterator = |key: &oxc_ast::ast::Expression| {
        key.is_specific_member_access("Symbol", "iterator") || key.is_specific_member_access("Symbol", "asyncIterator")
    };
    match key.private_name() {
        Some(name) => Some(format!("#{name}")),
        None if key.as_expression().is_some_and(is_iterator) => Some(ITERATOR.to_owned()),
        None => key.static_name().map(String::from),
    }
}

fn visibility(accessibility: Option<TSAccessibility>) -> Visibility {
    if accessibility == Some(TSAccessibility::Private) { Visibility::Inside } else { Visibility::Everywhere }
}

impl Reader<'_, '_> {
    /// A function that has a `this` of its own.
    pub(super) fn function(&mut self, function: &Function) -> TermId {
        let outer = (std::mem::replace(&mut self.this, UNKNOWN), std::mem::take(&mut self.assigned));
        let signature = self.method_signature(function, false);
        (self.this, self.assigned) = outer;
        self.file.add(Term::Function(signature))
    }

    fn method_signature(&mut self, function: &Function, is_constructor: bool) -> Signature {
        self.file.open_scope();
        let generics = self.type_parameters(function.type_parameters.as_deref());
        if let Some(this) = &function.this_param {
            self.this = self.annotated(this.type_annotation.as_deref());
        }
        self.file.bind("this", self.this);
        let mut signature =
            Signature { generics, ..self.signature(&function.params, function.return_type.as_deref(), &[]) };
        if let Some(body) = &function.body {
            self.mark_tested_parameters(&mut signature, body.span);
            let is_inferred = function.return_type.is_none() && !function.generator;
            if is_inferred || is_constructor || self.file.is_wanted(&range(body.span)) {
                let result = self.body(signature.result, function.r#async, &|reader| reader.block(&body.statements));
                if is_inferred {
                    signature.result = result;
                }
            }
            self.file.index.bodies.push(range(body.span));
        }
        self.file.close_scope();
        signature
    }

    pub(super) fn arrow(&mut self, arrow: &ArrowFunctionExpression) -> TermId {
        self.arrow_given(arrow, &[])
    }

    /// An arrow where a function of the type `expected` belongs. Its `first` parameter may be known better.
    pub(super) fn arrow_for(
        &mut self,
        arrow: &ArrowFunctionExpression,
        expected: TermId,
        first: Option<TermId>,
    ) -> TermId {
        let mut given: Vec<_> =
            (0..arrow.params.items.len()).map(|at| self.file.add(Term::Parameter(expected, at))).collect();
        if let (Some(first), [parameter, ..]) = (first, &mut given[..]) {
            *parameter = first;
        }
        self.arrow_given(arrow, &given)
    }

    /// An arrow whose parameters, unless they are annotated, are known to be those that are `given`.
    fn arrow_given(&mut self, arrow: &ArrowFunctionExpression, given: &[TermId]) -> TermId {
        self.file.open_scope();
        let generics = self.type_parameters(arrow.type_parameters.as_deref());
        let mut signature =
            Signature { generics, ..self.signature(&arrow.params, arrow.return_type.as_deref(), given) };
        let span = arrow.body.span();
        self.mark_tested_parameters(&mut signature, span);
        if arrow.return_type.is_none() || self.file.is_wanted(&range(span)) {
            let result = self.body(signature.result, arrow.r#async, &|reader| match &arrow.body {
                ArrowFunctionBody::FunctionBody(block) => reader.block(&block.statements),
                value => value.as_expression().into_iter().for_each(|value| reader.give_back(value)),
            });
            if arrow.return_type.is_none() {
                signature.result = result;
            }
        }
        self.file.index.bodies.push(range(span));
        self.file.close_scope();
        self.file.add(Term::Function(signature))
    }

    /// JavaScript does not mark a parameter as optional, but a function that can do without one tests for it.
    fn mark_tested_parameters(&self, signature: &mut Signature, body: Span) {
        if self.has_types {
            return;
        }
        let body = body.source_text(self.text);
        for parameter in signature.parameters.iter_mut().filter(|parameter| !parameter.name.is_empty()) {
            let is_test = |(at, name): (usize, &str)| {
                let (before, after) = (&body[..at], body[at + name.len()..].trim_start());
                let is_name = |c: char| c.is_alphanumeric() || "_$.".contains(c);
                let is_whole = !before.ends_with(is_name) && !body[at + name.len()..].starts_with(is_name);
                is_whole
                    && (["||", "&&", "?", "==", "!="].iter().any(|test| after.starts_with(test))
                        || ["!", "typeof ", "if (", "if(", "..."].iter().any(|test| before.ends_with(test)))
            };
            parameter.is_optional |= body.contains("arguments") || body.match_indices(&parameter.name).any(is_test);
        }
    }

    /// Reads a function's body, and returns what its result is seen to be.
    fn body(&mut self, declared: TermId, is_async: bool, read: &dyn Fn(&mut Self)) -> TermId {
        let outer_expected = std::mem::replace(&mut self.expected, declared);
        let outer_returned = std::mem::take(&mut self.returned);
        let outer_flow = self.file.enter_body();
        read(self);
        self.file.flow = outer_flow;
        self.expected = outer_expected;
        let returned = std::mem::replace(&mut self.returned, outer_returned);
        let result = if self.has_types { self.file.union(returned) } else { self.file.any_of(returned) };
        if is_async { self.file.add(Term::Promise(result)) } else { result }
    }

    /// Also binds the parameters, in the scope that is open.
    pub(super) fn signature(
        &mut self,
        parameters: &FormalParameters,
        result: Option<&TSTypeAnnotation>,
        given: &[TermId],
    ) -> Signature {
        let mut signature = Signature::default();
        for (at, parameter) in parameters.items.iter().enumerate() {
            let default = parameter.initializer.as_ref().map(|value| self.value(value));
            let annotation = parameter.type_annotation.as_ref().map(|it| &it.type_annotation);
            let term = annotation.map_or(UNKNOWN, |annotation| self.annotation(annotation));
            let mut local = given.get(at).copied().filter(|_| annotation.is_none()).unwrap_or(term);
            if default.is_some() {
                local = self.present(local);
            } else if parameter.optional {
                local = self.file.optional(local);
            }
            self.bind_pattern(&parameter.pattern, local);
            let is_optional =
                parameter.optional || default.is_some() || matches!(annotation, Some(TSType::TSVoidKeyword(_)));
            signature.parameters.push(Parameter {
                name: parameter.pattern.get_identifier_name().map(|name| name.to_string()).unwrap_or_default(),
                term: if is_optional { self.file.optional(term) } else { term },
                passing: Passing::Position,
                is_optional,
            });
        }
        if let Some(rest) = &parameters.rest {
            let list = self.annotated(rest.type_annotation.as_deref());
            self.bind_pattern(&rest.rest.argument, list);
            let term = self.file.add(Term::Item(list));
            signature.parameters.push(Parameter { term, passing: Passing::OtherPositions, ..Parameter::default() });
        }
        signature.result = self.annotated(result);
        signature
    }

    pub(super) fn class(&mut self, class: &Class) -> TermId {
        let id = self.file.add(Term::Unknown);
        let mut shape =
            Shape { name: class.id.as_ref().map(|id| id.name.to_string()).unwrap_or_default(), ..Shape::default() };
        self.file.open_scope();
        shape.generics = self.type_parameters(class.type_parameters.as_deref());
        for decorator in &class.decorators {
            self.visit_expression(&decorator.expression);
        }
        if let Some(heritage) = &class.heritage {
            let base = self.value(&heritage.expression);
            shape.bases.push(self.written_type(base, heritage.type_arguments.as_deref(), heritage.expression.span()));
        }
        let mut interfaces = Vec::new();
        for interface in &class.implements {
            let name = self.type_name(&interface.expression);
            interfaces.push(self.written_type(name, interface.type_arguments.as_deref(), interface.span));
        }
        if let (Some(name), false) = (&class.id, class.r#abstract || class.declare) {
            self.file.need(Need::Implements(id, interfaces.clone()), range(name.span));
        }

        let outer = (self.this, self.base, std::mem::take(&mut self.assigned));
        let instance = self.file.instance(id);
        self.base = shape.bases.first().copied().unwrap_or(UNKNOWN);
        for element in &class.body.body {
            self.this = if element.r#static() { id } else { instance };
            self.file.bind("this", self.this);
            match element {
                ClassElement::MethodDefinition(method) => self.method(method, &interfaces, &mut shape),
                ClassElement::PropertyDefinition(field) => self.field(field, &mut shape),
                ClassElement::AccessorProperty(field) => {
                    let term = self.annotated(field.type_annotation.as_deref());
                    shape
                        .members
                        .extend(member_name(&field.key).map(|name| Member::new(name, term, range(field.span))));
                }
                ClassElement::StaticBlock(block) => self.block(&block.body),
                ClassElement::TSIndexSignature(_) => shape.is_open = true,
            }
        }
        // In JavaScript, a field is declared by setting it.
        for field in std::mem::take(&mut self.assigned) {
            if !self.has_types && shape.members.iter().all(|known| known.name != field.name) {
                shape.members.push(field);
            }
        }
        (self.this, self.base, self.assigned) = outer;
        self.file.close_scope();
        self.file.set(id, Term::Shape(shape));
        id
    }

    fn method(&mut self, method: &MethodDefinition, interfaces: &[TermId], shape: &mut Shape) {
        let is_constructor = method.kind == MethodDefinitionKind::Constructor;
        let signature = self.method_signature(&method.value, is_constructor);
        for (written, parameter) in method.value.params.items.iter().zip(&signature.parameters) {
            if written.accessibility.is_some() || written.readonly {
                // A caller may leave out a parameter with a default, but its field is set all the same.
                let term = if written.initializer.is_some() { self.present(parameter.term) } else { parameter.term };
                let field = Member::new(&parameter.name, term, range(written.span));
                let visibility = visibility(written.accessibility);
                shape.members.push(Member { visibility, is_optional: written.optional, ..field });
            }
        }
        let Some(name) = member_name(&method.key) else { return };
        let follows_namesake =
            shape.members.last().is_some_and(|last| last.name == name && last.is_static == method.r#static);
        let term = match method.kind {
            MethodDefinitionKind::Get => signature.result,
            MethodDefinitionKind::Set => UNKNOWN,
            // Callers see only the overloads.
            _ if follows_namesake && method.value.body.is_some() => return,
            _ => self.file.add(Term::Function(signature)),
        };
        if !is_constructor {
            self.file.overrides(&[&shape.bases, interfaces].concat(), &name, term, range(method.key.span()));
        }
        shape.members.push(Member {
            visibility: visibility(method.accessibility),
            is_optional: method.optional,
            is_static: method.r#static,
            is_abstract: method.r#type.is_abstract(),
            ..Member::new(name, term, range(method.span))
        });
    }

    fn field(&mut self, field: &PropertyDefinition, shape: &mut Shape) {
        let value = field.value.as_ref().map_or(UNKNOWN, |value| self.value(value));
        let term = match &field.type_annotation {
            Some(annotation) => {
                let mut declared = self.annotation(&annotation.type_annotation);
                if field.optional {
                    declared = self.file.optional(declared);
                }
                self.file.assign(value, declared, range(field.span));
                declared
            }
            None => self.file.widened(value),
        };
        if let Some(name) = member_name(&field.key) {
            shape.members.push(Member {
                visibility: visibility(field.accessibility),
                is_optional: field.optional,
                is_static: field.r#static,
                is_abstract: field.r#type.is_abstract(),
                ..Member::new(name, term, range(field.span))
            });
        }
    }
}

//! Functions, classes and interfaces.

use oxc_ast::ast::{
    Class, ClassElement, Decorator, Expression, Function, MethodDefinition, MethodDefinitionKind, PropertyDefinition,
    PropertyKey, TSAccessibility, TSInterfaceDeclaration, TSSignature,
};
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;

use super::declarations::{Place, Reader, range};
use super::hasher::dotted;
use crate::builder::{Declaration, Parts};
use crate::{Hash, Kind};

fn member_name(key: &PropertyKey) -> String {
    match (key.private_name(), key.static_name()) {
        (Some(name), _) => format!("#{name}"),
        (_, Some(name)) => name.into_owned(),
        _ => format!("[{}]", key.as_expression().and_then(dotted).unwrap_or_default()),
    }
}

impl Reader<'_> {
    fn function_signature(&mut self, function: &Function, mut parts: Parts) -> Parts {
        self.hasher.add(&mut parts, |hasher| {
            hasher.push(Hash::value((function.r#async, function.generator)));
            function.type_parameters.iter().for_each(|it| hasher.visit_ts_type_parameter_declaration(it));
            function.this_param.iter().for_each(|it| hasher.visit_ts_this_parameter(it));
            function.return_type.iter().for_each(|it| hasher.visit_ts_type_annotation(it));
        });
        self.hasher.parameters(&mut parts, &function.params);
        parts
    }

    /// The contract of a value, if it is a function. An arrow has the same as the function that it stands for.
    pub fn signature(&mut self, value: &Expression, mut parts: Parts) -> Option<Parts> {
        match value {
            Expression::FunctionExpression(function) => Some(self.function_signature(function, parts)),
            Expression::ArrowFunctionExpression(arrow) => {
                self.hasher.add(&mut parts, |hasher| {
                    hasher.push(Hash::value((arrow.r#async, false)));
                    arrow.type_parameters.iter().for_each(|it| hasher.visit_ts_type_parameter_declaration(it));
                    arrow.return_type.iter().for_each(|it| hasher.visit_ts_type_annotation(it));
                });
                self.hasher.parameters(&mut parts, &arrow.params);
                Some(parts)
            }
            _ => None,
        }
    }

    fn declared(&mut self, name: &str, function: &Function, parts: Parts) -> Declaration {
        let declaration =
            Declaration::new(name, Kind::Function, self.function_signature(function, parts), range(function.span));
        let Some(body) = &function.body else { return Declaration { is_addition: true, ..declaration } };
        Declaration {
            body: self.hasher.hash(|hasher| hasher.visit_function_body(body)),
            signature_end: body.span.start,
            ..declaration
        }
    }

    pub fn function(&mut self, name: &str, function: &Function, place: Place) {
        let declaration = self.declared(name, function, Parts::default());
        self.push(declaration, place);
    }

    /// A value as a declaration, if it is a function.
    pub fn callable(&mut self, name: &str, value: &Expression, parts: Parts) -> Option<Declaration> {
        match value {
            Expression::FunctionExpression(function) => Some(self.declared(name, function, parts)),
            Expression::ArrowFunctionExpression(arrow) => Some(Declaration {
                body: self.hasher.hash(|hasher| hasher.visit_arrow_function_body(&arrow.body)),
                signature_end: arrow.body.span().start,
                ..Declaration::new(name, Kind::Function, self.signature(value, parts)?, range(arrow.span))
            }),
            _ => None,
        }
    }

    pub fn signatures(&mut self, parts: &mut Parts, members: &[TSSignature]) {
        let mut hashed = Vec::new();
        self.hasher.part(parts, |hasher| hashed = hasher.signatures(members));
        for (hash, is_optional) in hashed {
            if is_optional { parts.add_extra(hash) } else { parts.add(hash) }
        }
    }

    pub fn interface(&mut self, interface: &TSInterfaceDeclaration, place: Place) {
        let mut parts = Parts::default();
        self.hasher.add(&mut parts, |hasher| {
            interface.type_parameters.iter().for_each(|it| hasher.visit_ts_type_parameter_declaration(it));
            let bases: Vec<_> = interface
                .extends
                .iter()
                .map(|base| hasher.hash(|hasher| hasher.visit_ts_interface_heritage(base)))
                .collect();
            hasher.push(Hash::set(bases));
        });
        self.signatures(&mut parts, &interface.body.body);
        self.push(Declaration::new(interface.id.name.as_str(), Kind::Interface, parts, range(interface.span)), place);
    }

    /// A class's contract is its header and its fields. Each method is a symbol of its own.
    pub fn class(&mut self, name: &str, class: &Class, place: Place) {
        let mut parts = self.decorated(&class.decorators);
        self.hasher.add(&mut parts, |hasher| {
            hasher.push(Hash(class.r#abstract.into()));
            class.type_parameters.iter().for_each(|it| hasher.visit_ts_type_parameter_declaration(it));
            if let Some(base) = &class.heritage {
                hasher.visit_expression(&base.expression);
                base.type_arguments.iter().for_each(|it| hasher.visit_ts_type_parameter_instantiation(it));
            }
            let interfaces: Vec<_> =
                class.implements.iter().map(|it| hasher.hash(|hasher| hasher.visit_ts_class_implements(it))).collect();
            hasher.push(Hash::set(interfaces));
        });
        parts.mentions.extend(
            class.heritage.iter().filter_map(|base| dotted(&base.expression)).chain([format!("{name}.constructor")]),
        );
        let (mut members, mut methods) = (Vec::new(), Vec::new());
        for element in &class.body.body {
            let method = match element {
                ClassElement::MethodDefinition(method) => {
                    Some((self.method(method), (method.r#static, method.kind as u8)))
                }
                ClassElement::PropertyDefinition(field) => {
                    self.field(field, &mut parts).map(|method| (method, (field.r#static, 0)))
                }
                ClassElement::StaticBlock(_) => None,
                _ => {
                    let hash = self.hasher.part(&mut parts, |hasher| hasher.visit_class_element(element));
                    parts.add_extra(hash);
                    None
                }
            };
            members.push(match &method {
                Some((method, _)) => Hash::value((&method.name, method.parts.core, &method.parts.extras, method.body)),
                None => self.hasher.hash(|hasher| hasher.visit_class_element(element)),
            });
            methods.extend(method);
        }
        // A getter may stand before or after its setter.
        methods.sort_by_key(|(_, order)| *order);
        for (method, _) in methods {
            let place = Place {
                prefix: &format!("{}{name}.", place.prefix),
                is_public: method.is_public,
                start: method.span.start,
            };
            self.push(method, place);
        }
        let first_method = class.body.body.iter().find(|element| matches!(element, ClassElement::MethodDefinition(_)));
        let start =
            class.decorators.first().map_or(class.span.start, |decorator| decorator.span.start.min(class.span.start));
        let declaration = Declaration::new(name, Kind::Class, parts, start..class.span.end);
        let signature_end = first_method.map_or(class.span.end, |method| method.span().start);
        self.push(Declaration { body: Hash::set(members), signature_end, ..declaration }, place);
    }

    fn decorated(&mut self, decorators: &[Decorator]) -> Parts {
        let mut parts = Parts::default();
        self.hasher.add(&mut parts, |hasher| decorators.iter().for_each(|decorator| hasher.visit_decorator(decorator)));
        parts
    }

    fn method(&mut self, method: &MethodDefinition) -> Declaration {
        let mut parts = self.decorated(&method.decorators);
        let hidden = method.accessibility.filter(|&level| level != TSAccessibility::Public);
        parts.add(Hash::value((
            method.kind as u8,
            method.r#type as u8,
            method.r#static,
            method.optional,
            hidden.map(|level| level as u8),
        )));
        parts.extras.extend(method.r#override.then(|| Hash::of("override")));
        let declared = self.declared(&member_name(&method.key), &method.value, parts);
        let is_addition = declared.is_addition || method.kind == MethodDefinitionKind::Set || method.r#static;
        let is_public = hidden.is_none() && !method.key.is_private_identifier();
        Declaration { kind: Kind::Method, is_public, is_addition, span: range(method.span), ..declared }
    }

    /// Adds a field to its class's contract, or returns it as a method if it holds a function.
    fn field(&mut self, field: &PropertyDefinition, class: &mut Parts) -> Option<Declaration> {
        let mut parts = self.decorated(&field.decorators);
        let hidden = field.accessibility.filter(|&level| level != TSAccessibility::Public);
        parts.add(Hash::value((
            field.r#type as u8,
            field.r#static,
            field.optional,
            field.readonly,
            hidden.map(|level| level as u8),
        )));
        self.hasher
            .add(&mut parts, |hasher| field.type_annotation.iter().for_each(|it| hasher.visit_ts_type_annotation(it)));
        let (name, is_private) =
            (member_name(&field.key), hidden == Some(TSAccessibility::Private) || field.key.is_private_identifier());
        if let Some(method) = field.value.as_ref().and_then(|value| self.callable(&name, value, parts.clone())) {
            return Some(Declaration {
                kind: Kind::Method,
                is_public: hidden.is_none() && !is_private,
                span: range(field.span),
                ..method
            });
        }
        if !is_private {
            field
                .value
                .iter()
                .filter(|_| field.type_annotation.is_none())
                .for_each(|value| self.shape(&mut parts, value));
            class.add_extra(parts.core.then(Hash::of(name)));
            class.mentions.extend(parts.mentions);
        }
        None
    }
}

//! The terms of TypeScript's types.

use oxc_ast::ast::{
    FormalParameters, TSInterfaceDeclaration, TSLiteral, TSMappedType, TSMappedTypeModifierOperator,
    TSMethodSignatureKind, TSSignature, TSType, TSTypeAliasDeclaration, TSTypeAnnotation, TSTypeName,
    TSTypeOperatorOperator, TSTypeParameter, TSTypeParameterDeclaration, TSTypeParameterInstantiation,
};
use oxc_ast_visit::walk;
use oxc_span::GetSpan;

use super::functions::member_name;
use super::{Reader, UNKNOWN, range};
use crate::index::{CALL, Member, Need, Parameter, Passing, Primitive, Shape, ShapeKind, Signature, Term, TermId};

impl Reader<'_, '_> {
    pub(super) fn annotated(&mut self, annotation: Option<&TSTypeAnnotation>) -> TermId {
        annotation.map_or(UNKNOWN, |annotation| self.annotation(&annotation.type_annotation))
    }

    /// A value of this type.
    pub(super) fn annotation(&mut self, annotation: &TSType) -> TermId {
        let term = match annotation {
            TSType::TSStringKeyword(_) | TSType::TSTemplateLiteralType(_) => Term::Primitive(Primitive::String),
            TSType::TSNumberKeyword(_) => Term::Primitive(Primitive::Number),
            TSType::TSBigIntKeyword(_) => return self.builtin_type("bigint", Vec::new()),
            TSType::TSSymbolKeyword(_) => return self.builtin_type("symbol", Vec::new()),
            TSType::TSBooleanKeyword(_) => Term::Primitive(Primitive::Boolean),
            // Unlike a plain boolean, it says something of an argument.
            TSType::TSTypePredicate(_) => Term::Builtin,
            TSType::TSMappedType(mapped) if mapped.name_type.is_none() => return self.mapped(mapped),
            TSType::TSNullKeyword(_) | TSType::TSUndefinedKeyword(_) | TSType::TSVoidKeyword(_) => {
                Term::Primitive(Primitive::Null)
            }
            TSType::TSLiteralType(literal) => match &literal.literal {
                TSLiteral::StringLiteral(text) => return self.file.literal(Primitive::String, &text.value),
                TSLiteral::NumericLiteral(number) => Term::Literal(Primitive::Number, number.value.to_string()),
                TSLiteral::BooleanLiteral(truth) => Term::Literal(Primitive::Boolean, truth.value.to_string()),
                _ => return UNKNOWN,
            },
            TSType::TSUnknownKeyword(_) => return self.builtin_type("unknown", Vec::new()),
            TSType::TSConditionalType(it) => {
                // The names that `infer` gives are not followed, and would be taken for those of the file.
                let infers = it.extends_type.span().source_text(self.text).contains("infer ");
                if !infers && self.file.is_wanted(&range(it.true_type.span())) {
                    self.annotation(&it.true_type);
                }
                let (checked, bound) = (self.annotation(&it.check_type), self.annotation(&it.extends_type));
                Term::Unless(checked, bound, self.annotation(&it.false_type))
            }
            TSType::TSThisType(_) => return self.this,
            TSType::TSArrayType(array) => Term::List(self.annotation(&array.element_type)),
            TSType::TSTupleType(tuple) => {
                let items = tuple.element_types.iter().map(|item| item.as_ts_type().map(|item| self.annotation(item)));
                items.collect::<Option<_>>().map_or(Term::List(UNKNOWN), Term::Tuple)
            }
            TSType::TSNamedTupleMember(named) => {
                return named.element_type.as_ts_type().map_or(UNKNOWN, |item| self.annotation(item));
            }
            TSType::TSUnionType(union) => Term::Union(self.annotations(&union.types)),
            TSType::TSIntersectionType(all) => Term::Intersection(self.annotations(&all.types)),
            TSType::TSParenthesizedType(inner) => return self.annotation(&inner.type_annotation),
            TSType::TSTypeOperatorType(it) if it.operator == TSTypeOperatorOperator::Readonly => {
                return self.annotation(&it.type_annotation);
            }
            TSType::TSTypeOperatorType(it) if it.operator == TSTypeOperatorOperator::Keyof => {
                Term::Key(self.annotation(&it.type_annotation))
            }
            TSType::TSTypeLiteral(literal) => {
                Term::Shape(self.shape(Shape { kind: ShapeKind::Record, ..Shape::default() }, &literal.members))
            }
            TSType::TSFunctionType(it) => {
                return self.function_type(it.type_parameters.as_deref(), &it.params, Some(&it.return_type));
            }
            TSType::TSTypeQuery(query) => {
                return query.expr_name.as_ts_type_name().map_or(UNKNOWN, |name| self.type_name(name));
            }
            TSType::TSIndexedAccessType(access) => {
                let owner = self.annotation(&access.object_type);
                let key = self.annotation(&access.index_type);
                match self.file.index.term(key).clone() {
                    Term::Literal(Primitive::String, name) => {
                        return self.file.member(owner, &name, range(access.index_type.span()));
                    }
                    Term::Primitive(Primitive::Number) => Term::Item(owner),
                    _ => Term::Indexed(owner, key),
                }
            }
            TSType::TSTypeReference(reference) => {
                let name = self.type_name(&reference.type_name);
                return self.written_type(name, reference.type_arguments.as_deref(), reference.type_name.span());
            }
            _ => {
                if self.file.is_wanted(&range(annotation.span())) {
                    walk::walk_ts_type(self, annotation);
                }
                return UNKNOWN;
            }
        };
        self.file.add(term)
    }

    fn builtin_type(&mut self, name: &str, arguments: Vec<TermId>) -> TermId {
        let name = self.file.add(Term::Name(name.to_owned()));
        self.file.add(Term::Instance(name, arguments))
    }

    /// `{ [K in keyof T]?: T[K] }`, in the terms of `Record`, `Partial` and `Required`.
    fn mapped(&mut self, mapped: &TSMappedType) -> TermId {
        let keys = self.annotation(&mapped.constraint);
        self.file.open_scope();
        self.file.bind(&mapped.key.name, UNKNOWN);
        let value = mapped.type_annotation.as_ref().map_or(UNKNOWN, |value| self.annotation(value));
        self.file.close_scope();
        let keeps_types = match (&mapped.constraint, &mapped.type_annotation) {
            (TSType::TSTypeOperatorType(keys), Some(TSType::TSIndexedAccessType(access))) => {
                keys.type_annotation.span().source_text(self.text) == access.object_type.span().source_text(self.text)
                    && access.index_type.span().source_text(self.text) == mapped.key.name.as_str()
            }
            _ => false,
        };
        let fields = match *self.file.index.term(keys) {
            Term::Key(source) if keeps_types => source,
            Term::Key(source) => self.file.add(Term::Retyped(source)),
            _ => self.builtin_type("Record", vec![keys, value]),
        };
        match mapped.optional {
            Some(TSMappedTypeModifierOperator::Minus) => self.builtin_type("Required", vec![fields]),
            Some(_) => self.builtin_type("Partial", vec![fields]),
            None => fields,
        }
    }

    fn annotations(&mut self, types: &[TSType]) -> Vec<TermId> {
        types.iter().map(|each| self.annotation(each)).collect()
    }

    pub(super) fn type_name(&mut self, name: &TSTypeName) -> TermId {
        match name {
            TSTypeName::IdentifierReference(name) => self.file.name(&name.name, range(name.span)),
            TSTypeName::QualifiedName(qualified) => {
                let owner = self.type_name(&qualified.left);
                self.file.member(owner, &qualified.right.name, range(qualified.right.span))
            }
            TSTypeName::ThisExpression(_) => self.this,
        }
    }

    /// A type in a place where it must have all of its arguments.
    pub(super) fn written_type(
        &mut self,
        name: TermId,
        arguments: Option<&TSTypeParameterInstantiation>,
        span: oxc_span::Span,
    ) -> TermId {
        if self.has_types {
            self.file.need(Need::TypeArguments(name, arguments.map_or(0, |all| all.params.len())), range(span));
        }
        self.named_type(name, arguments)
    }

    pub(super) fn named_type(&mut self, name: TermId, arguments: Option<&TSTypeParameterInstantiation>) -> TermId {
        let arguments = arguments.map(|all| self.annotations(&all.params)).unwrap_or_default();
        let last_name = match self.file.index.term(name) {
            Term::Name(last) | Term::Member(_, last) => last.as_str(),
            _ => "",
        };
        match (last_name, &arguments[..]) {
            ("FC" | "FunctionComponent", &[properties]) => self.component(properties),
            _ => self.file.add(Term::Instance(name, arguments)),
        }
    }

    /// A React component that takes these properties.
    pub(super) fn component(&mut self, properties: TermId) -> TermId {
        let parameter = Parameter { term: properties, passing: Passing::Position, ..Parameter::default() };
        self.file.add(Term::Function(Signature { parameters: vec![parameter], ..Signature::default() }))
    }

    /// Binds them, in the scope that is open.
    pub(super) fn type_parameters(&mut self, declared: Option<&TSTypeParameterDeclaration>) -> Vec<TermId> {
        let mut generics = Vec::new();
        for parameter in declared.iter().flat_map(|all| &all.params) {
            let bound = self.bound(parameter);
            generics.push(self.file.bind_generic(&parameter.name.name, bound, parameter.default.is_some()));
        }
        generics
    }

    fn bound(&mut self, parameter: &TSTypeParameter) -> TermId {
        self.file.bind(&parameter.name.name, UNKNOWN);
        let Some(bound) = &parameter.constraint else { return UNKNOWN };
        // A value of the type may have more than the bound does.
        let parts = vec![self.annotation(bound), self.file.add(Term::Builtin)];
        self.file.add(Term::Intersection(parts))
    }

    pub(super) fn alias(&mut self, alias: &TSTypeAliasDeclaration) -> TermId {
        self.file.open_scope();
        let generics = self.type_parameters(alias.type_parameters.as_deref());
        let term = self.annotation(&alias.type_annotation);
        self.file.close_scope();
        if let Some(shape) = self.file.shape_mut(term) {
            shape.name = alias.id.name.to_string();
        }
        self.file.add(Term::Alias(term, generics))
    }

    pub(super) fn interface(&mut self, interface: &TSInterfaceDeclaration) -> TermId {
        let id = self.file.add(Term::Unknown);
        let instance = self.file.instance(id);
        let outer = std::mem::replace(&mut self.this, instance);
        self.file.open_scope();
        let generics = self.type_parameters(interface.type_parameters.as_deref());
        let mut shape =
            Shape { kind: ShapeKind::Interface, name: interface.id.name.to_string(), generics, ..Shape::default() };
        for base in &interface.extends {
            let name = self.type_name(&base.type_name);
            shape.bases.push(self.written_type(name, base.type_arguments.as_deref(), base.span));
        }
        let shape = self.shape(shape, &interface.body.body);
        self.file.close_scope();
        self.this = outer;
        self.file.set(id, Term::Shape(shape));
        id
    }

    fn function_type(
        &mut self,
        type_parameters: Option<&TSTypeParameterDeclaration>,
        parameters: &FormalParameters,
        result: Option<&TSTypeAnnotation>,
    ) -> TermId {
        self.file.open_scope();
        let generics = self.type_parameters(type_parameters);
        let signature = Signature { generics, ..self.signature(parameters, result, &[]) };
        self.file.close_scope();
        self.file.add(Term::Function(signature))
    }

    fn shape(&mut self, mut shape: Shape, members: &[TSSignature]) -> Shape {
        for member in members {
            let (name, term, is_optional) = match member {
                TSSignature::TSPropertySignature(it) => {
                    (member_name(&it.key), self.annotated(it.type_annotation.as_deref()), it.optional)
                }
                TSSignature::TSMethodSignature(it) if it.kind == TSMethodSignatureKind::Method => {
                    let term = self.function_type(it.type_parameters.as_deref(), &it.params, it.return_type.as_deref());
                    (member_name(&it.key), term, it.optional)
                }
                TSSignature::TSMethodSignature(it) => {
                    (member_name(&it.key), self.annotated(it.return_type.as_deref()), it.optional)
                }
                TSSignature::TSCallSignatureDeclaration(it) => {
                    let term = self.function_type(it.type_parameters.as_deref(), &it.params, it.return_type.as_deref());
                    (Some(CALL.to_owned()), term, true)
                }
                TSSignature::TSConstructSignatureDeclaration(it) => {
                    let term = self.function_type(it.type_parameters.as_deref(), &it.params, it.return_type.as_deref());
                    (Some(CALL.to_owned()), term, true)
                }
                TSSignature::TSIndexSignature(_) => {
                    shape.is_open = true;
                    continue;
                }
            };
            if let Some(name) = name {
                shape.members.push(Member {
                    is_optional,
                    is_abstract: !is_optional,
                    ..Member::new(name, term, range(member.span()))
                });
            }
        }
        shape
    }
}

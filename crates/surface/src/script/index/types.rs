//! The terms of TypeScript's types.

use oxc_ast::ast::{
    FormalParameters, TSInterfaceDeclaration, TSLiteral, TSMethodSignatureKind, TSSignature, TSType,
    TSTypeAliasDeclaration, TSTypeAnnotation, TSTypeName, TSTypeOperatorOperator, TSTypeParameter,
    TSTypeParameterDeclaration, TSTypeParameterInstantiation,
};
use oxc_ast_visit::walk;
use oxc_span::GetSpan;

use super::{Reader, UNKNOWN, range};
use crate::index::{CALL, Member, Parameter, Passing, Primitive, Shape, ShapeKind, Signature, Term, TermId};

impl Reader<'_, '_> {
    pub(super) fn annotated(&mut self, annotation: Option<&TSTypeAnnotation>) -> TermId {
        annotation.map_or(UNKNOWN, |annotation| self.annotation(&annotation.type_annotation))
    }

    /// A value of this type.
    pub(super) fn annotation(&mut self, annotation: &TSType) -> TermId {
        let term = match annotation {
            TSType::TSStringKeyword(_) | TSType::TSTemplateLiteralType(_) => Term::Primitive(Primitive::String),
            TSType::TSNumberKeyword(_) => Term::Primitive(Primitive::Number),
            TSType::TSBigIntKeyword(_) => Term::Instance(self.file.add(Term::Name("bigint".to_owned())), Vec::new()),
            TSType::TSSymbolKeyword(_) => Term::Instance(self.file.add(Term::Name("symbol".to_owned())), Vec::new()),
            TSType::TSBooleanKeyword(_) | TSType::TSTypePredicate(_) => Term::Primitive(Primitive::Boolean),
            TSType::TSNullKeyword(_) | TSType::TSUndefinedKeyword(_) | TSType::TSVoidKeyword(_) => {
                Term::Primitive(Primitive::Null)
            }
            TSType::TSLiteralType(literal) => match &literal.literal {
                TSLiteral::StringLiteral(text) => return self.file.literal(Primitive::String, &text.value),
                TSLiteral::NumericLiteral(number) => Term::Literal(Primitive::Number, number.value.to_string()),
                TSLiteral::BooleanLiteral(truth) => Term::Literal(Primitive::Boolean, truth.value.to_string()),
                _ => return UNKNOWN,
            },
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
                    _ => return UNKNOWN,
                }
            }
            TSType::TSTypeReference(reference) => {
                let name = self.type_name(&reference.type_name);
                return self.named_type(name, reference.type_arguments.as_deref());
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

    /// A type parameter stands for its bound, if it has one.
    pub(super) fn type_parameters(&mut self, declared: Option<&TSTypeParameterDeclaration>) {
        for parameter in declared.iter().flat_map(|all| &all.params) {
            let bound = self.bound(parameter);
            if bound != UNKNOWN {
                let alias = self.file.add(Term::Alias(bound));
                self.file.bind(&parameter.name.name, alias);
            }
        }
    }

    /// Those of a class or a type stand for the arguments that it is given.
    pub(super) fn own_type_parameters(&mut self, declared: Option<&TSTypeParameterDeclaration>) {
        for (place, parameter) in declared.iter().flat_map(|all| &all.params).enumerate() {
            let bound = self.bound(parameter);
            self.file.bind_generic(&parameter.name.name, place, bound);
        }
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
        self.own_type_parameters(alias.type_parameters.as_deref());
        let term = self.annotation(&alias.type_annotation);
        self.file.close_scope();
        if let Some(shape) = self.file.shape_mut(term) {
            shape.name = alias.id.name.to_string();
        }
        self.file.add(Term::Alias(term))
    }

    pub(super) fn interface(&mut self, interface: &TSInterfaceDeclaration) -> TermId {
        let id = self.file.add(Term::Unknown);
        let instance = self.file.instance(id);
        let outer = std::mem::replace(&mut self.this, instance);
        self.file.open_scope();
        self.own_type_parameters(interface.type_parameters.as_deref());
        let mut shape = Shape { kind: ShapeKind::Interface, name: interface.id.name.to_string(), ..Shape::default() };
        for base in &interface.extends {
            let name = self.type_name(&base.type_name);
            shape.bases.push(self.named_type(name, base.type_arguments.as_deref()));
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
        self.type_parameters(type_parameters);
        let signature = self.signature(parameters, result, UNKNOWN);
        self.file.close_scope();
        self.file.add(Term::Function(signature))
    }

    fn shape(&mut self, mut shape: Shape, members: &[TSSignature]) -> Shape {
        for member in members {
            let (name, term, is_optional) = match member {
                TSSignature::TSPropertySignature(it) => {
                    (it.key.static_name(), self.annotated(it.type_annotation.as_deref()), it.optional)
                }
                TSSignature::TSMethodSignature(it) if it.kind == TSMethodSignatureKind::Method => {
                    let term = self.function_type(it.type_parameters.as_deref(), &it.params, it.return_type.as_deref());
                    (it.key.static_name(), term, it.optional)
                }
                TSSignature::TSMethodSignature(it) => {
                    (it.key.static_name(), self.annotated(it.return_type.as_deref()), it.optional)
                }
                TSSignature::TSCallSignatureDeclaration(it) => {
                    let term = self.function_type(it.type_parameters.as_deref(), &it.params, it.return_type.as_deref());
                    (Some(CALL.into()), term, true)
                }
                TSSignature::TSConstructSignatureDeclaration(it) => {
                    let term = self.function_type(it.type_parameters.as_deref(), &it.params, it.return_type.as_deref());
                    (Some(CALL.into()), term, true)
                }
                TSSignature::TSIndexSignature(_) => {
                    shape.is_open = true;
                    continue;
                }
            };
            if let Some(name) = name {
                shape.members.push(Member { is_optional, ..Member::new(name, term, range(member.span())) });
            }
        }
        shape
    }
}

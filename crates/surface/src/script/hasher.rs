//! Hashes any piece of a script's syntax tree.

use oxc_ast::AstKind;
use oxc_ast::ast::{
    Expression, FormalParameter, FormalParameters, PropertyKey, Statement, TSSignature, TSType, TSTypeName,
};
use oxc_ast_visit::{Visit, walk};

use crate::Hash;
use crate::builder::Parts;

/// Each node's hash is that of its own data, then its children's hashes.
#[derive(Default)]
pub(super) struct Hasher {
    open: Vec<Hash>,
    /// The types that are named, while they are wanted.
    mentions: Option<Vec<String>>,
}

impl Hasher {
    /// The hash of whatever `visit` visits.
    pub fn hash(&mut self, visit: impl FnOnce(&mut Self)) -> Hash {
        self.open.push(Hash(0));
        visit(self);
        self.open.pop().unwrap_or_default()
    }

    /// As [`hash`](Self::hash), and notes in `parts` the types that it names.
    pub fn part(&mut self, parts: &mut Parts, visit: impl FnOnce(&mut Self)) -> Hash {
        self.mentions = Some(std::mem::take(&mut parts.mentions));
        let hash = self.hash(visit);
        parts.mentions = self.mentions.take().unwrap_or_default();
        hash
    }

    /// Adds to the contract.
    pub fn add(&mut self, parts: &mut Parts, visit: impl FnOnce(&mut Self)) {
        let part = self.part(parts, visit);
        parts.add(part);
    }

    pub fn push(&mut self, hash: Hash) {
        if let Some(top) = self.open.last_mut() {
            *top = top.then(hash);
        }
    }

    /// Optional parameters at the end can be added without breaking a caller.
    pub fn parameters(&mut self, parts: &mut Parts, parameters: &FormalParameters) {
        let is_required = |parameter: &FormalParameter| !parameter.optional && parameter.initializer.is_none();
        let required = parameters.items.iter().rposition(is_required).map_or(0, |last| last + 1);
        for (at, parameter) in parameters.items.iter().enumerate() {
            let hash = self.part(parts, |hasher| hasher.visit_formal_parameter(parameter));
            if at < required { parts.add(hash) } else { parts.add_extra(hash.then(Hash(at as u64))) }
        }
        if let Some(rest) = &parameters.rest {
            let hash = self.part(parts, |hasher| hasher.visit_formal_parameter_rest(rest));
            parts.add_extra(hash.then(Hash(parameters.items.len() as u64)));
        }
    }

    /// The members of an interface, in an order that only overloads can change. Each says whether it is optional.
    pub fn signatures(&mut self, members: &[TSSignature]) -> Vec<(Hash, bool)> {
        let mut hashed: Vec<_> = members
            .iter()
            .map(|member| {
                let (key, is_optional) = match member {
                    TSSignature::TSPropertySignature(property) => (Some(&property.key), property.optional),
                    TSSignature::TSMethodSignature(method) => (Some(&method.key), method.optional),
                    _ => (None, false),
                };
                let name = key.map_or(Hash::value(std::mem::discriminant(member)), |key| {
                    self.hash(|hasher| hasher.visit_property_key(key))
                });
                (name, self.hash(|hasher| hasher.visit_ts_signature(member)), is_optional)
            })
            .collect();
        hashed.sort_by_key(|(name, ..)| *name);
        hashed.into_iter().map(|(_, hash, is_optional)| (hash, is_optional)).collect()
    }

    fn union_members(&mut self, types: &[TSType], members: &mut Vec<Hash>) {
        for member in types {
            match member {
                TSType::TSUnionType(inner) => self.union_members(&inner.types, members),
                _ => members.push(self.hash(|hasher| hasher.visit_ts_type(member))),
            }
        }
    }
}

impl<'a> Visit<'a> for Hasher {
    fn enter_node(&mut self, node: AstKind<'a>) {
        self.open.push(Hash(node.ty() as u64 + 16).then(own_data(node)));
    }

    fn leave_node(&mut self, _: AstKind<'a>) {
        let done = self.open.pop().unwrap_or_default();
        self.push(done);
    }

    fn visit_statement(&mut self, statement: &Statement<'a>) {
        if !matches!(statement, Statement::EmptyStatement(_)) {
            walk::walk_statement(self, statement);
        }
    }

    /// A key is the same with quotes and without.
    fn visit_property_key(&mut self, key: &PropertyKey<'a>) {
        match key.static_name() {
            Some(name) => self.push(Hash::of(&*name)),
            None => walk::walk_property_key(self, key),
        }
    }

    /// A formatter moves the spaces between elements, and spells some as `{" "}`.
    fn visit_jsx_child(&mut self, child: &oxc_ast::ast::JSXChild<'a>) {
        use oxc_ast::ast::{JSXChild, JSXExpression};
        match child {
            JSXChild::Text(text) => text.value.split_whitespace().for_each(|word| self.push(Hash::of(word))),
            JSXChild::ExpressionContainer(inner) if matches!(&inner.expression, JSXExpression::StringLiteral(text) if text.value.trim().is_empty()) =>
                {}
            JSXChild::ExpressionContainer(inner) if matches!(inner.expression, JSXExpression::EmptyExpression(_)) => {}
            _ => walk::walk_jsx_child(self, child),
        }
    }

    fn visit_ts_type(&mut self, node: &TSType<'a>) {
        match node {
            TSType::TSUnionType(union) if union.types.len() == 1 => self.visit_ts_type(&union.types[0]),
            TSType::TSIntersectionType(all) if all.types.len() == 1 => self.visit_ts_type(&all.types[0]),
            TSType::TSUnionType(union) => {
                let mut members = Vec::new();
                self.union_members(&union.types, &mut members);
                self.push(Hash::set(members));
            }
            TSType::TSTypeLiteral(literal) => {
                let members = self.signatures(&literal.members);
                self.push(Hash::all(members.into_iter().map(|(hash, _)| hash)));
            }
            _ => walk::walk_ts_type(self, node),
        }
    }

    /// The order of the names that a parameter takes from an object has no meaning.
    fn visit_object_pattern(&mut self, pattern: &oxc_ast::ast::ObjectPattern<'a>) {
        let names: Vec<_> = pattern
            .properties
            .iter()
            .map(|property| self.hash(|hasher| hasher.visit_binding_property(property)))
            .collect();
        self.push(Hash::set(names));
        pattern.rest.iter().for_each(|rest| self.visit_binding_rest_element(rest));
    }

    fn visit_ts_type_name(&mut self, name: &TSTypeName<'a>) {
        let spelled = name.to_string();
        self.push(Hash::of(&spelled));
        self.mentions.iter_mut().for_each(|mentions| mentions.push(spelled.clone()));
    }
}

/// What a node says besides its children.
fn own_data(node: AstKind) -> Hash {
    match node {
        AstKind::IdentifierName(it) => Hash::of(it.name.as_str()),
        AstKind::IdentifierReference(it) => Hash::of(it.name.as_str()),
        AstKind::BindingIdentifier(it) => Hash::of(it.name.as_str()),
        AstKind::LabelIdentifier(it) => Hash::of(it.name.as_str()),
        AstKind::PrivateIdentifier(it) => Hash::of(it.name.as_str()),
        AstKind::JSXIdentifier(it) => Hash::of(it.name.as_str()),
        AstKind::StringLiteral(it) => Hash::of(it.value.as_str()),
        AstKind::Directive(it) => Hash::of(it.expression.value.as_str()),
        AstKind::BigIntLiteral(it) => Hash::of(it.value.as_str()),
        AstKind::TemplateElement(it) => Hash::of(it.value.raw.as_str().replace("\r\n", "\n")),
        AstKind::NumericLiteral(it) => Hash(it.value.to_bits()),
        AstKind::BooleanLiteral(it) => Hash(it.value.into()),
        AstKind::RegExpLiteral(it) => Hash::value((it.regex.pattern.text.as_str(), it.regex.flags.bits())),
        AstKind::UpdateExpression(it) => Hash::value((it.operator as u8, it.prefix)),
        AstKind::UnaryExpression(it) => Hash(it.operator as u64),
        AstKind::BinaryExpression(it) => Hash(it.operator as u64),
        AstKind::LogicalExpression(it) => Hash(it.operator as u64),
        AstKind::AssignmentExpression(it) => Hash(it.operator as u64),
        AstKind::StaticMemberExpression(it) => Hash(it.optional.into()),
        AstKind::ComputedMemberExpression(it) => Hash(it.optional.into()),
        AstKind::PrivateFieldExpression(it) => Hash(it.optional.into()),
        AstKind::CallExpression(it) => Hash(it.optional.into()),
        AstKind::YieldExpression(it) => Hash(it.delegate.into()),
        AstKind::ForOfStatement(it) => Hash(it.r#await.into()),
        AstKind::ForStatement(it) => Hash::value((it.init.is_some(), it.test.is_some())),
        AstKind::VariableDeclaration(it) => Hash(it.kind as u64),
        AstKind::ObjectProperty(it) => Hash(it.kind as u64),
        AstKind::ArrayPattern(it) => Hash::value(it.elements.iter().map(Option::is_some).collect::<Vec<_>>()),
        AstKind::Function(it) => Hash::value((it.r#async, it.generator)),
        AstKind::ArrowFunctionExpression(it) => Hash(it.r#async.into()),
        AstKind::FormalParameter(it) => {
            Hash::value((it.optional, it.readonly, it.accessibility.map(|level| level as u8)))
        }
        AstKind::Class(it) => Hash(it.r#abstract.into()),
        AstKind::MethodDefinition(it) => {
            Hash::value((it.kind as u8, it.r#static, it.optional, it.accessibility.map(|level| level as u8)))
        }
        AstKind::PropertyDefinition(it) => {
            Hash::value((it.r#static, it.optional, it.readonly, it.accessibility.map(|level| level as u8)))
        }
        AstKind::AccessorProperty(it) => Hash::value((it.r#static, it.accessibility.map(|level| level as u8))),
        AstKind::TSTypeOperator(it) => Hash(it.operator as u64),
        AstKind::TSNamedTupleMember(it) => Hash(it.optional.into()),
        AstKind::TSTypeParameter(it) => Hash::value((it.r#in, it.out, it.r#const, it.constraint.is_some())),
        AstKind::TSPropertySignature(it) => Hash::value((it.optional, it.readonly)),
        AstKind::TSIndexSignature(it) => Hash::value((it.readonly, it.r#static)),
        AstKind::TSMethodSignature(it) => Hash::value((it.optional, it.kind as u8)),
        AstKind::TSTypePredicate(it) => Hash(it.asserts.into()),
        AstKind::TSConstructorType(it) => Hash(it.r#abstract.into()),
        AstKind::TSMappedType(it) => {
            Hash::value((it.optional.map(|sign| sign as u8), it.readonly.map(|sign| sign as u8)))
        }
        _ => Hash(0),
    }
}

/// `a` or `a.b.c`, if that is all that the expression is.
pub(super) fn dotted(expression: &Expression) -> Option<String> {
    match expression {
        Expression::Identifier(name) => Some(name.name.to_string()),
        Expression::StaticMemberExpression(member) => {
            Some(format!("{}.{}", dotted(&member.object)?, member.property.name))
        }
        _ => None,
    }
}

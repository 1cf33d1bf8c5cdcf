//! The statements of a script that declare, import or export a name.

use std::ops::Range;

use oxc_ast::ast::{
    self, AssignmentExpression, AssignmentTarget, BindingPattern, ExportDefaultDeclarationKind, Expression,
    ImportDeclarationSpecifier, ModuleDeclaration, ObjectPropertyKind, Statement, TSNamespaceDeclaration,
    TSNamespaceDeclarationBody, TSType, VariableDeclarator,
};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::hasher::{Hasher, dotted};
use crate::builder::{Builder, Declaration, Parts};
use crate::{Hash, Kind};

pub(super) struct Reader<'f> {
    pub file: &'f mut Builder,
    pub hasher: Hasher,
    /// The names that a separate statement exports.
    pub exported: Vec<String>,
    /// The names that are exported as others, or as the default.
    pub aliased: Vec<String>,
}

/// Where a declaration stands.
#[derive(Clone, Copy)]
pub(super) struct Place<'p> {
    /// Its namespaces, each with a dot after it.
    pub prefix: &'p str,
    pub is_public: bool,
    pub start: u32,
}

pub(super) fn range(span: Span) -> Range<u32> {
    span.start..span.end
}

impl Reader<'_> {
    pub fn read(&mut self, statements: &[Statement]) {
        self.statements(statements, "", false);
        self.exported.sort_unstable();
        self.aliased.sort_unstable();
        for declaration in &mut self.file.declarations {
            declaration.is_public |= self.exported.binary_search(&declaration.name).is_ok();
            if !declaration.is_public && self.aliased.binary_search(&declaration.name).is_ok() {
                declaration.is_public = true;
                declaration.parts.add(Hash::of("aliased"));
            }
        }
    }

    fn statements(&mut self, statements: &[Statement], prefix: &str, is_public: bool) {
        for statement in statements {
            let place = Place { prefix, is_public, start: statement.span().start };
            if let Some(declaration) = statement.as_declaration() {
                self.declaration(declaration, place);
            } else if let Some(module) = statement.as_module_declaration() {
                self.module(module, Place { is_public: true, ..place });
            } else if let Statement::ExpressionStatement(statement) = statement
                && let Expression::AssignmentExpression(assignment) = &statement.expression
            {
                self.assignment(assignment, Place { is_public: true, ..place });
            }
        }
    }

    pub fn push(&mut self, declaration: Declaration, place: Place) {
        let (name, span) =
            ([place.prefix, &declaration.name].concat(), place.start.min(declaration.span.start)..declaration.span.end);
        self.file.declarations.push(Declaration { name, span, is_public: place.is_public, ..declaration });
    }

    fn module(&mut self, module: &ModuleDeclaration, place: Place) {
        let span = range(module.span());
        match module {
            ModuleDeclaration::ImportDeclaration(import) => {
                for specifier in import.specifiers.iter().flatten() {
                    let name = match specifier {
                        ImportDeclarationSpecifier::ImportSpecifier(named) => Some(named.imported.name().to_string()),
                        ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => Some("default".to_owned()),
                        ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => None,
                    };
                    self.file.import(&specifier.local().name, &import.source.value, name.as_deref());
                }
            }
            ModuleDeclaration::ExportDeclaration(export) => self.declaration(&export.declaration, place),
            ModuleDeclaration::ExportAllDeclaration(all) => {
                let name = all.exported.as_ref().map_or("*".to_owned(), |name| name.name().to_string());
                self.file.reexport(&name, &all.source.value, None, span);
            }
            ModuleDeclaration::ExportFromDeclaration(export) => {
                for each in &export.specifiers {
                    self.file.reexport(
                        &each.exported.name(),
                        &export.source.value,
                        Some(&each.local.name()),
                        range(each.span),
                    );
                }
            }
            ModuleDeclaration::ExportNamedDeclaration(export) => {
                export
                    .specifiers
                    .iter()
                    .for_each(|each| self.export(&each.exported.name(), &each.local.name(), range(each.span)));
            }
            ModuleDeclaration::ExportDefaultDeclaration(export) => {
                let id = match &export.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(function) => function.id.as_ref(),
                    ExportDefaultDeclarationKind::ClassDeclaration(class) => class.id.as_ref(),
                    ExportDefaultDeclarationKind::TSInterfaceDeclaration(interface) => Some(&interface.id),
                    _ => None,
                };
                let (name, place) =
                    (id.map_or("default", |id| id.name.as_str()), Place { is_public: id.is_none(), ..place });
                id.iter().for_each(|_| self.export("default", name, span.start..span.start));
                match &export.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(function) => self.function(name, function, place),
                    ExportDefaultDeclarationKind::ClassDeclaration(class) => self.class(name, class, place),
                    ExportDefaultDeclarationKind::TSInterfaceDeclaration(interface) => self.interface(interface, place),
                    value => {
                        value.as_expression().into_iter().for_each(|value| self.exported_value("default", value, place))
                    }
                }
            }
            ModuleDeclaration::TSExportAssignment(export) => self.exported_value("default", &export.expression, place),
            ModuleDeclaration::TSNamespaceExportDeclaration(_) => {}
        }
    }

    /// Exports a name of this file, perhaps under another.
    fn export(&mut self, exported: &str, local: &str, span: Range<u32>) {
        if exported == local { &mut self.exported } else { &mut self.aliased }.push(local.to_owned());
        match self.file.imported(local) {
            Some(import) => self.file.reexport(exported, &import.module, import.name.as_deref(), span),
            None if exported != local => self.file.reexport(exported, "", Some(local), span),
            None => {}
        }
    }

    fn exported_value(&mut self, name: &str, value: &Expression, place: Place) {
        match value {
            Expression::Identifier(local) if local.name != "undefined" => {
                self.export(name, &local.name, place.start..local.span.end)
            }
            _ => self.value(name, Some(value), Parts::default(), value.span(), place),
        }
    }

    /// CommonJS exports, and methods on a prototype.
    fn assignment(&mut self, assignment: &AssignmentExpression, place: Place) {
        let AssignmentTarget::StaticMemberExpression(target) = &assignment.left else { return };
        let (Some(owner), name, value) = (dotted(&target.object), target.property.name.as_str(), &assignment.right)
        else {
            return;
        };
        match (&*owner, name, value) {
            // A compiler declares every export as undefined first.
            (_, _, Expression::AssignmentExpression(_) | Expression::UnaryExpression(_))
                if value.is_void() || !matches!(value, Expression::UnaryExpression(_)) => {}
            ("module", "exports", Expression::ObjectExpression(object)) => {
                for property in &object.properties {
                    if let ObjectPropertyKind::ObjectProperty(property) = property
                        && let Some(name) = property.key.static_name()
                    {
                        self.exported_value(&name, &property.value, Place { start: property.span.start, ..place });
                    }
                }
            }
            ("module", "exports", _) => self.exported_value("default", value, place),
            ("exports" | "module.exports", ..) => self.exported_value(name, value, place),
            _ if value.is_function() => {
                let name = format!("{}.{name}", owner.trim_end_matches(".prototype"));
                let method = self.callable(&name, value, Parts::default());
                method.into_iter().for_each(|method| self.push(Declaration { kind: Kind::Method, ..method }, place));
            }
            _ => {}
        }
    }

    fn declaration(&mut self, declaration: &ast::Declaration, place: Place) {
        match declaration {
            ast::Declaration::FunctionDeclaration(function) => {
                function.id.iter().for_each(|id| self.function(&id.name, function, place))
            }
            ast::Declaration::ClassDeclaration(class) => {
                class.id.iter().for_each(|id| self.class(&id.name, class, place))
            }
            ast::Declaration::TSInterfaceDeclaration(interface) => self.interface(interface, place),
            ast::Declaration::VariableDeclaration(variables) => {
                variables.declarations.iter().for_each(|variable| self.variable(variable, place))
            }
            ast::Declaration::TSTypeAliasDeclaration(alias) => {
                let mut parts = Parts::default();
                self.hasher.add(&mut parts, |hasher| {
                    alias.type_parameters.iter().for_each(|it| hasher.visit_ts_type_parameter_declaration(it))
                });
                match &alias.type_annotation {
                    TSType::TSTypeLiteral(literal) => self.signatures(&mut parts, &literal.members),
                    other => self.hasher.add(&mut parts, |hasher| hasher.visit_ts_type(other)),
                }
                self.push(Declaration::new(alias.id.name.as_str(), Kind::Type, parts, range(alias.span)), place);
            }
            ast::Declaration::TSEnumDeclaration(declared) => {
                let members = declared.body.members.iter().map(|member| {
                    let value = self
                        .hasher
                        .hash(|hasher| member.initializer.iter().for_each(|value| hasher.visit_expression(value)));
                    Hash::of(member.id.static_name().as_str()).then(value)
                });
                // Without values of their own, members are numbered by their order.
                let is_ordered = declared.body.members.iter().any(|member| member.initializer.is_none());
                let core = if is_ordered { Hash::all(members) } else { Hash::set(members) }
                    .then(Hash(declared.r#const.into()));
                self.push(
                    Declaration::new(
                        declared.id.name.as_str(),
                        Kind::Enum,
                        Parts { core, ..Parts::default() },
                        range(declared.span),
                    ),
                    place,
                );
            }
            ast::Declaration::TSNamespaceDeclaration(namespace) => self.namespace(namespace, place.prefix),
            ast::Declaration::TSGlobalDeclaration(global) => self.statements(&global.body.body, "global.", true),
            ast::Declaration::TSExternalModuleDeclaration(module) => {
                module
                    .body
                    .iter()
                    .for_each(|block| self.statements(&block.body, &format!("{}.", module.id.value), true));
            }
            ast::Declaration::TSImportEqualsDeclaration(_) => {}
        }
    }

    fn namespace(&mut self, namespace: &TSNamespaceDeclaration, prefix: &str) {
        let prefix = format!("{prefix}{}.", namespace.id.name);
        match &namespace.body {
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => self.namespace(inner, &prefix),
            TSNamespaceDeclarationBody::TSModuleBlock(block) => {
                self.statements(&block.body, &prefix, namespace.declare)
            }
        }
    }

    fn variable(&mut self, variable: &VariableDeclarator, place: Place) {
        if let Some(Expression::CallExpression(call)) = &variable.init
            && let Some(module) = call.common_js_require()
        {
            return match &variable.id {
                BindingPattern::ObjectPattern(names) => names.properties.iter().for_each(|property| {
                    let (local, name) = (property.value.get_identifier_name(), property.key.static_name());
                    local.into_iter().for_each(|local| self.file.import(&local, &module.value, name.as_deref()));
                }),
                whole => whole
                    .get_identifier_name()
                    .into_iter()
                    .for_each(|local| self.file.import(&local, &module.value, None)),
            };
        }
        let mut parts = Parts::default();
        if let Some(annotation) = &variable.type_annotation {
            self.hasher.add(&mut parts, |hasher| hasher.visit_ts_type_annotation(annotation));
        }
        match &variable.id {
            BindingPattern::BindingIdentifier(id) => {
                self.value(&id.name, variable.init.as_ref(), parts, variable.span, place)
            }
            pattern => {
                let body =
                    self.hasher.hash(|hasher| variable.init.iter().for_each(|value| hasher.visit_expression(value)));
                for id in pattern.get_binding_identifiers() {
                    self.push(
                        Declaration {
                            body,
                            ..Declaration::new(id.name.as_str(), Kind::Constant, parts.clone(), range(variable.span))
                        },
                        place,
                    );
                }
            }
        }
    }

    /// A name for a value. `parts` has its annotation, if there is one.
    fn value(&mut self, name: &str, value: Option<&Expression>, mut parts: Parts, span: Span, place: Place) {
        if let Some(Expression::ClassExpression(class)) = value {
            return self.class(name, class, place);
        } else if let Some(function) = value.and_then(|value| self.callable(name, value, parts.clone())) {
            return self.push(function, place);
        }
        if let Some(value) = value.filter(|_| parts.core == Hash::default()) {
            self.shape(&mut parts, value);
        }
        let body = self.hasher.hash(|hasher| value.into_iter().for_each(|value| hasher.visit_expression(value)));
        self.push(Declaration { body, ..Declaration::new(name, Kind::Constant, parts, range(span)) }, place);
    }

    /// What can be seen of the type of a value that has no annotation.
    pub fn shape(&mut self, parts: &mut Parts, value: &Expression) {
        match value {
            Expression::TSAsExpression(cast) if !cast.type_annotation.is_const_type_reference() => {
                self.hasher.add(parts, |hasher| hasher.visit_ts_type(&cast.type_annotation));
            }
            Expression::TSAsExpression(cast) => self.shape(parts, &cast.expression),
            Expression::TSSatisfiesExpression(checked) => self.shape(parts, &checked.expression),
            Expression::StringLiteral(_) | Expression::TemplateLiteral(_) => parts.add(Hash::of("string")),
            Expression::BooleanLiteral(_) => parts.add(Hash::of("boolean")),
            Expression::ArrayExpression(_) => parts.add(Hash::of("array")),
            Expression::NewExpression(new) => parts.mentions.extend(dotted(&new.callee)),
            // What a wrapper returns mostly takes its type from what it is given: `memo(props => …)`, `z.object({…})`.
            Expression::CallExpression(call) => {
                call.type_arguments
                    .iter()
                    .for_each(|it| self.hasher.add(parts, |hasher| hasher.visit_ts_type_parameter_instantiation(it)));
                let callee = call.callee.as_member_expression();
                let name = callee.map_or_else(
                    || call.callee.get_identifier_reference().map(|name| name.name.as_str()),
                    |member| member.static_property_name(),
                );
                match (name, call.arguments.first().and_then(ast::Argument::as_expression)) {
                    (Some("object" | "strictObject" | "extend" | "freeze"), Some(fields)) => self.shape(parts, fields),
                    (Some("memo" | "forwardRef"), Some(inner)) => match self.signature(inner, parts.clone()) {
                        Some(signature) => *parts = signature,
                        None => {
                            parts.mentions.extend(dotted(inner));
                            self.shape(parts, inner);
                        }
                    },
                    _ => {}
                }
                callee.into_iter().for_each(|member| self.shape(parts, member.object()));
            }
            Expression::ObjectExpression(object) => {
                parts.add(Hash::of("object"));
                for property in object.properties.iter().filter_map(ObjectPropertyKind::as_property) {
                    let mut member = Parts::default();
                    member.add(self.hasher.hash(|hasher| hasher.visit_property_key(&property.key)));
                    let member = self.signature(&property.value, member.clone()).unwrap_or(member);
                    parts.add_extra(member.core);
                    parts.extras.extend(member.extras.iter().map(|extra| member.core.then(*extra)));
                    parts.mentions.extend(member.mentions);
                }
            }
            _ => {}
        }
    }
}

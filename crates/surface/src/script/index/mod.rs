//! The index of a script. This file reads statements, and the others expressions, functions and types.

mod expressions;
mod flow;
mod functions;
mod types;

use oxc_ast::ast::{
    AssignmentExpression, AssignmentTarget, BindingPattern, BlockStatement, CatchClause, Declaration,
    ExportDefaultDeclarationKind, Expression, ForOfStatement, ForStatementLeft, ImportDeclaration,
    ImportDeclarationSpecifier, JSXElement, ModuleDeclaration, Program, ReturnStatement, Statement, TSEnumDeclaration,
    TSNamespaceDeclaration, TSNamespaceDeclarationBody, TSType, VariableDeclarationKind, VariableDeclarator,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

use super::declarations::range;
use super::hasher::dotted;
use crate::index::{IndexBuilder, Member, Need, Shape, ShapeKind, Span, Term, TermId, Test, Visibility};

const UNKNOWN: TermId = TermId::UNKNOWN;

struct Reader<'b, 'w> {
    text: &'b str,
    file: &'b mut IndexBuilder<'w>,
    /// It is TypeScript.
    has_types: bool,
    /// What `this` and `super` mean here.
    this: TermId,
    base: TermId,
    /// The declared result of the function that is being read, and what it returns.
    expected: TermId,
    returned: Vec<TermId>,
    /// The fields that its code sets on `this`.
    assigned: Vec<Member>,
}

pub(super) fn read(program: &Program, file: &mut IndexBuilder) {
    let has_types = program.source_type.is_typescript();
    let mut reader = Reader {
        text: program.source_text,
        file,
        has_types,
        this: UNKNOWN,
        base: UNKNOWN,
        expected: UNKNOWN,
        returned: Vec::new(),
        assigned: Vec::new(),
    };
    for statement in &program.body {
        reader.top_statement(statement);
    }
    let expected_errors = lines_expected_to_fail(program);
    reader.file.index.uses.retain(|used| {
        let next = expected_errors.partition_point(|line| line.end <= used.span.start);
        expected_errors.get(next).is_none_or(|line| used.span.start < line.start)
    });
}

/// Each line after `// @ts-expect-error`.
fn lines_expected_to_fail(program: &Program) -> Vec<Span> {
    let text = program.source_text;
    let marks = program.comments.iter().filter(|comment| comment.span.source_text(text).contains("@ts-expect-error"));
    let next_line = |comment: &oxc_ast::Comment| {
        let length: usize = text[comment.span.end as usize..].split_inclusive('\n').take(2).map(str::len).sum();
        comment.span.end..comment.span.end + length as u32
    };
    marks.map(next_line).collect()
}

impl Reader<'_, '_> {
    fn top_statement(&mut self, statement: &Statement) {
        if let Some(declaration) = statement.as_declaration() {
            self.declare(declaration, Visibility::Inside);
        } else if let Some(module) = statement.as_module_declaration() {
            self.module(module);
        } else if let Statement::ExpressionStatement(statement) = statement
            && let Expression::AssignmentExpression(assignment) = &statement.expression
        {
            self.top_assignment(assignment);
        } else if self.file.is_wanted(&range(statement.span())) {
            self.file.open_scope();
            self.visit_statement(statement);
            self.file.close_scope();
        }
    }

    fn declare(&mut self, declaration: &Declaration, visibility: Visibility) {
        for member in self.declaration(declaration) {
            // The signatures before a function's body are its overloads, and callers cannot use the last one.
            let is_implementation = matches!(declaration, Declaration::FunctionDeclaration(function) if function.body.is_some())
                && self.file.declared_mut().last().is_some_and(|last| last.name == member.name)
                && self.file.declared_mut().last().map(|last| last.term).is_some_and(|last| self.is_function(last));
            if !is_implementation {
                self.file.declare(Member { visibility, ..member });
            }
        }
    }

    fn is_function(&self, term: TermId) -> bool {
        matches!(self.file.index.term(term), Term::Function(_))
    }

    fn export(&mut self, name: &str, term: TermId, span: oxc_span::Span) {
        let is_import = matches!(self.file.index.term(term), Term::Name(_) | Term::Member(..) | Term::Module(_));
        self.file.declare(Member {
            visibility: Visibility::Outside,
            is_import,
            ..Member::new(name, term, range(span))
        });
    }

    fn module(&mut self, module: &ModuleDeclaration) {
        match module {
            ModuleDeclaration::ImportDeclaration(import) => self.import(import),
            ModuleDeclaration::ExportDeclaration(export) => self.declare(&export.declaration, Visibility::Everywhere),
            ModuleDeclaration::ExportAllDeclaration(all) => {
                let source = self.file.module(&all.source.value);
                match &all.exported {
                    Some(name) => self.export(&name.name(), source, all.span),
                    None => self.file.wildcard(source, Visibility::Outside),
                }
            }
            ModuleDeclaration::ExportFromDeclaration(export) => {
                let source = self.file.module(&export.source.value);
                for each in &export.specifiers {
                    let term = self.file.member(source, &each.local.name(), range(each.span));
                    self.export(&each.exported.name(), term, each.span);
                }
            }
            ModuleDeclaration::ExportNamedDeclaration(export) => {
                for each in &export.specifiers {
                    let term = self.file.name(&each.local.name(), range(each.span));
                    self.export(&each.exported.name(), term, each.span);
                }
            }
            ModuleDeclaration::ExportDefaultDeclaration(export) => {
                let (id, term) = match &export.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(it) => (it.id.as_ref(), self.function(it)),
                    ExportDefaultDeclarationKind::ClassDeclaration(it) => (it.id.as_ref(), self.class(it)),
                    ExportDefaultDeclarationKind::TSInterfaceDeclaration(it) => (Some(&it.id), self.interface(it)),
                    value => (None, value.as_expression().map_or(UNKNOWN, |value| self.value(value))),
                };
                let Some(id) = id else { return self.export("default", term, export.span) };
                let declared = Member::new(id.name.as_str(), term, range(export.span));
                self.file.declare(Member { visibility: Visibility::Inside, ..declared });
                let name = self.file.add(Term::Name(id.name.to_string()));
                self.export("default", name, export.span);
            }
            ModuleDeclaration::TSExportAssignment(export) => {
                let term = self.value(&export.expression);
                self.export("default", term, export.span);
            }
            ModuleDeclaration::TSNamespaceExportDeclaration(_) => {}
        }
    }

    fn import(&mut self, import: &ImportDeclaration) {
        let source = self.file.module(&import.source.value);
        for specifier in import.specifiers.iter().flatten() {
            let span = range(specifier.span());
            let term = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(named) => {
                    self.file.member(source, &named.imported.name(), span.clone())
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => {
                    self.file.member(source, "default", span.clone())
                }
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => source,
            };
            self.file.import(&specifier.local().name, term, span, Visibility::Inside);
        }
    }

    /// CommonJS exports, and methods on a prototype.
    fn top_assignment(&mut self, assignment: &AssignmentExpression) {
        let AssignmentTarget::StaticMemberExpression(target) = &assignment.left else {
            self.assignment(assignment);
            return;
        };
        let name = target.property.name.as_str();
        match (dotted(&target.object).unwrap_or_default().as_str(), name) {
            // A compiler declares every export as undefined first.
            _ if assignment.right.is_void() => {}
            ("module", "exports") => {
                let term = self.value(&assignment.right);
                self.export("default", term, assignment.span);
                self.file.wildcard(term, Visibility::Outside);
            }
            ("exports" | "module.exports", _) => {
                let term = self.value(&assignment.right);
                self.export(name, term, assignment.span);
            }
            (owner, _) if owner.ends_with(".prototype") => {
                let name = format!("{}.{name}", owner.trim_end_matches(".prototype"));
                let term = self.value(&assignment.right);
                self.file.declare(Member::new(name, term, range(assignment.span)));
            }
            _ => _ = self.assignment(assignment),
        }
    }

    /// The names that a declaration gives.
    fn declaration(&mut self, declaration: &Declaration) -> Vec<Member> {
        let (id, term) = match declaration {
            Declaration::VariableDeclaration(variables) => {
                let mut members = Vec::new();
                for variable in &variables.declarations {
                    self.variable(variable, variables.kind == VariableDeclarationKind::Const, &mut members);
                }
                return members;
            }
            Declaration::FunctionDeclaration(function) => (function.id.as_ref(), self.function(function)),
            Declaration::ClassDeclaration(class) => (class.id.as_ref(), self.class(class)),
            Declaration::TSInterfaceDeclaration(interface) => (Some(&interface.id), self.interface(interface)),
            Declaration::TSTypeAliasDeclaration(alias) => (Some(&alias.id), self.alias(alias)),
            Declaration::TSEnumDeclaration(declared) => (Some(&declared.id), self.enumeration(declared)),
            Declaration::TSNamespaceDeclaration(namespace) => (Some(&namespace.id), self.namespace(namespace)),
            Declaration::TSImportEqualsDeclaration(import) => (Some(&import.id), UNKNOWN),
            Declaration::TSGlobalDeclaration(_) | Declaration::TSExternalModuleDeclaration(_) => (None, UNKNOWN),
        };
        Vec::from_iter(id.map(|id| Member::new(id.name.as_str(), term, range(declaration.span()))))
    }

    fn variable(&mut self, variable: &VariableDeclarator, is_constant: bool, members: &mut Vec<Member>) {
        let declared = variable.type_annotation.as_ref().map(|annotation| self.annotation(&annotation.type_annotation));
        let value = match (&variable.init, declared) {
            (Some(Expression::ArrowFunctionExpression(arrow)), Some(declared)) => self.arrow_for(arrow, declared, None),
            (Some(value), _) => self.initial_value(value),
            (None, _) => UNKNOWN,
        };
        let term = match declared {
            Some(declared) => {
                self.file.assign(value, declared, range(variable.span));
                self.file.add(Term::Assigned(declared, value))
            }
            None if is_constant => value,
            None => {
                let declared = self.file.widened(value);
                self.file.add(Term::Assigned(declared, value))
            }
        };
        // A test of `kind`, after `const { kind } = shape` or `const kind = shape.kind`, narrows `shape`.
        let owner = match (&variable.id, &variable.init) {
            (BindingPattern::ObjectPattern(_), Some(whole)) => flow::path(whole),
            (_, Some(field)) => field.as_member_expression().and_then(|field| flow::path(field.object())),
            _ => None,
        };
        let first = members.len();
        self.pattern(&variable.id, term, members);
        if let Some(owner) = owner.filter(|owner| owner != "this" && !self.file.is_top()) {
            if self.has_optional_chain(variable.span) {
                self.file.trust(&owner);
            } else {
                self.file.assume(&owner, Test::Field);
            }
        }
        for member in &mut members[first..] {
            member.span = range(variable.span);
            member.is_import =
                matches!(&variable.init, Some(Expression::CallExpression(call)) if call.is_require_call());
        }
    }

    /// Adds the names that a pattern takes out of `term`.
    fn pattern(&mut self, pattern: &BindingPattern, term: TermId, members: &mut Vec<Member>) {
        match pattern {
            BindingPattern::BindingIdentifier(id) => members.push(Member::new(id.name.as_str(), term, range(id.span))),
            BindingPattern::AssignmentPattern(with_default) => {
                self.visit_expression(&with_default.right);
                let term = self.file.narrowed(term);
                self.pattern(&with_default.left, term, members);
            }
            BindingPattern::ObjectPattern(object) => {
                for property in &object.properties {
                    let name = property.key.static_name();
                    let field = name.map_or(UNKNOWN, |name| self.file.member(term, &name, range(property.key.span())));
                    self.pattern(&property.value, field, members);
                }
                if let Some(rest) = &object.rest {
                    self.pattern(&rest.argument, UNKNOWN, members);
                }
            }
            BindingPattern::ArrayPattern(array) => {
                self.file.need(Need::Iterable(term), range(array.span));
                for (at, element) in array.elements.iter().enumerate() {
                    if let Some(element) = element {
                        let item = self.file.add(Term::Nth(term, at));
                        self.pattern(element, item, members);
                    }
                }
                if let Some(rest) = &array.rest {
                    self.pattern(&rest.argument, UNKNOWN, members);
                }
            }
        }
    }

    fn bind_pattern(&mut self, pattern: &BindingPattern, term: TermId) {
        let mut members = Vec::new();
        self.pattern(pattern, term, &mut members);
        for member in members {
            self.file.bind(&member.name, member.term);
        }
    }

    fn enumeration(&mut self, declared: &TSEnumDeclaration) -> TermId {
        let id = self.file.add(Term::Unknown);
        let value = self.file.instance(id);
        let mut shape = Shape { name: declared.id.name.to_string(), ..Shape::default() };
        // An enum's values are also strings or numbers.
        shape.bases.push(self.file.add(Term::Builtin));
        for member in &declared.body.members {
            let member = Member::new(member.id.static_name().as_str(), value, range(member.span));
            shape.members.push(Member { is_static: true, ..member });
        }
        self.file.set(id, Term::Shape(shape));
        id
    }

    fn namespace(&mut self, namespace: &TSNamespaceDeclaration) -> TermId {
        let mut shape = Shape { kind: ShapeKind::Namespace, name: namespace.id.name.to_string(), ..Shape::default() };
        match &namespace.body {
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                let term = self.namespace(inner);
                shape.members.push(Member::new(inner.id.name.as_str(), term, range(inner.span)));
            }
            TSNamespaceDeclarationBody::TSModuleBlock(block) => {
                self.file.open_scope();
                self.hoist(&block.body);
                for statement in &block.body {
                    let Some(declaration) = declaration_in(statement) else { continue };
                    for member in self.declaration(declaration) {
                        self.file.bind(&member.name, member.term);
                        shape.members.push(member);
                    }
                }
                self.file.close_scope();
            }
        }
        self.file.add(Term::Shape(shape))
    }

    /// A block's names hide outer ones even in code that stands before their declarations.
    fn hoist(&mut self, statements: &[Statement]) {
        for declaration in statements.iter().filter_map(declaration_in) {
            if let Declaration::VariableDeclaration(variables) = declaration {
                for id in variables.declarations.iter().flat_map(|variable| variable.id.get_binding_identifiers()) {
                    self.file.bind(&id.name, UNKNOWN);
                }
            } else if let Some(id) = declaration.id() {
                self.file.bind(&id.name, UNKNOWN);
            }
        }
    }

    fn block(&mut self, statements: &[Statement]) {
        self.file.open_scope();
        self.hoist(statements);
        for statement in statements {
            self.visit_statement(statement);
        }
        self.file.close_scope();
    }
}

fn declaration_in<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s Declaration<'a>> {
    match statement.as_module_declaration() {
        Some(ModuleDeclaration::ExportDeclaration(export)) => Some(&export.declaration),
        _ => statement.as_declaration(),
    }
}

/// The library's walk goes through the statements that give no names, and hands back everything that does.
impl<'a> Visit<'a> for Reader<'_, '_> {
    fn visit_expression(&mut self, expression: &Expression<'a>) {
        if self.file.is_wanted(&range(expression.span())) || matches!(expression, Expression::AssignmentExpression(_)) {
            self.value(expression);
        }
    }

    fn visit_statement(&mut self, statement: &Statement<'a>) {
        self.statement(statement);
    }

    fn visit_jsx_element(&mut self, element: &JSXElement<'a>) {
        self.element(element);
    }

    fn visit_ts_type(&mut self, annotation: &TSType<'a>) {
        self.annotation(annotation);
    }

    fn visit_declaration(&mut self, declaration: &Declaration<'a>) {
        for member in self.declaration(declaration) {
            self.file.bind(&member.name, member.term);
        }
    }

    fn visit_variable_declarator(&mut self, variable: &VariableDeclarator<'a>) {
        let mut members = Vec::new();
        self.variable(variable, false, &mut members);
        for member in members {
            self.file.bind(&member.name, member.term);
        }
    }

    fn visit_block_statement(&mut self, block: &BlockStatement<'a>) {
        self.block(&block.body);
    }

    fn visit_for_of_statement(&mut self, each: &ForOfStatement<'a>) {
        let list = self.value(&each.right);
        self.file.need(Need::Iterable(list), range(each.right.span()));
        let item = self.file.add(Term::Item(list));
        self.file.open_scope();
        if let ForStatementLeft::VariableDeclaration(variables) = &each.left {
            for variable in &variables.declarations {
                self.bind_pattern(&variable.id, item);
            }
        }
        self.visit_statement(&each.body);
        self.file.close_scope();
    }

    fn visit_catch_clause(&mut self, clause: &CatchClause<'a>) {
        self.file.open_scope();
        if let Some(parameter) = &clause.param {
            self.bind_pattern(&parameter.pattern, UNKNOWN);
        }
        walk::walk_block_statement(self, &clause.body);
        self.file.close_scope();
    }

    fn visit_return_statement(&mut self, statement: &ReturnStatement<'a>) {
        if let Some(value) = &statement.argument {
            self.give_back(value);
        }
    }
}

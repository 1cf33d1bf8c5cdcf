//! The terms of a script's expressions.

use oxc_ast::ast::{
    self, AssignmentExpression, AssignmentOperator, AssignmentTarget, BinaryOperator, CallExpression, ChainElement,
    Expression, JSXAttributeItem, JSXAttributeName, JSXAttributeValue, JSXElement, JSXElementName, JSXMemberExpression,
    JSXMemberExpressionObject, MemberExpression, ObjectExpression, ObjectPropertyKind, PropertyKind, UnaryOperator,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

use super::{Reader, UNKNOWN, flow, range};
use crate::index::{Argument, Member, Need, Primitive, Shape, ShapeKind, Span, Term, TermId};

/// How many items of a list are looked at to tell what it is a list of.
const ITEMS: usize = 64;

impl Reader<'_, '_> {
    pub(super) fn value(&mut self, expression: &Expression) -> TermId {
        if let Some(member) = expression.as_member_expression() {
            return self.member(member);
        }
        match expression {
            Expression::Identifier(name) if name.name == "undefined" => self.file.primitive(Primitive::Null),
            Expression::Identifier(name) => self.file.name(&name.name, range(name.span)),
            Expression::ThisExpression(_) => self.this,
            Expression::Super(_) => self.base,
            Expression::NullLiteral(_) => self.file.primitive(Primitive::Null),
            Expression::StringLiteral(text) => self.file.literal(Primitive::String, &text.value),
            Expression::NumericLiteral(number) => self.file.literal(Primitive::Number, &number.value.to_string()),
            Expression::BooleanLiteral(truth) => self.file.literal(Primitive::Boolean, &truth.value.to_string()),
            Expression::RegExpLiteral(_) => self.file.add(Term::Builtin),
            Expression::TemplateLiteral(template) => match template.single_quasi() {
                Some(text) => self.file.literal(Primitive::String, &text),
                None => self.with_parts(expression, Primitive::String),
            },
            Expression::UnaryExpression(unary) if unary.operator == UnaryOperator::LogicalNot => {
                self.with_parts(expression, Primitive::Boolean)
            }
            Expression::UnaryExpression(unary)
                if unary.operator == UnaryOperator::UnaryNegation
                    && matches!(unary.argument, Expression::NumericLiteral(_)) =>
            {
                self.with_parts(expression, Primitive::Number)
            }
            Expression::ArrayExpression(array) => {
                let mut items = Vec::new();
                for (at, element) in array.elements.iter().enumerate() {
                    match element.as_expression() {
                        Some(item) if at < ITEMS => items.push(self.value(item)),
                        _ => self.visit_array_expression_element(element),
                    }
                }
                if items.len() < array.elements.len() {
                    items.push(UNKNOWN);
                }
                let item = self.file.union(items);
                let item = self.file.narrowed(item);
                self.file.add(Term::List(item))
            }
            Expression::ObjectExpression(object) => self.object(object),
            Expression::FunctionExpression(function) => self.function(function),
            Expression::ArrowFunctionExpression(arrow) => self.arrow(arrow),
            Expression::ClassExpression(class) => self.class(class),
            Expression::CallExpression(call) => self.call(call),
            Expression::NewExpression(new) => {
                let class = self.value(&new.callee);
                self.call_with(class, &new.arguments, None, range(new.span));
                if let Some(written) = &new.type_arguments {
                    self.file.need(Need::TypeArguments(class, written.params.len()), range(new.callee.span()));
                }
                self.named_type(class, new.type_arguments.as_deref())
            }
            Expression::ImportExpression(import) => match &import.source {
                Expression::StringLiteral(source) => {
                    let module = self.file.module(&source.value);
                    self.file.add(Term::Promise(module))
                }
                _ => UNKNOWN,
            },
            Expression::AwaitExpression(waiting) => {
                let promise = self.value(&waiting.argument);
                self.file.add(Term::Await(promise))
            }
            Expression::ChainExpression(chain) => match &chain.expression {
                ChainElement::CallExpression(call) => self.call(call),
                ChainElement::TSNonNullExpression(sure) => {
                    let value = self.value(&sure.expression);
                    self.present(value)
                }
                other => other.as_member_expression().map_or(UNKNOWN, |member| self.member(member)),
            },
            Expression::TSNonNullExpression(sure) => {
                let value = self.value(&sure.expression);
                self.present(value)
            }
            Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
                let operands = [self.value(&sum.left), self.value(&sum.right)];
                self.file.sum(&operands)
            }
            Expression::BinaryExpression(comparison) if comparison.operator.is_equality() => {
                let (left, right) = (self.value(&comparison.left), self.value(&comparison.right));
                self.file.compare(left, right, range(comparison.span));
                UNKNOWN
            }
            Expression::TSTypeAssertion(cast) => {
                self.visit_expression(&cast.expression);
                self.annotation(&cast.type_annotation)
            }
            Expression::TSInstantiationExpression(generic) => self.value(&generic.expression),
            Expression::TSAsExpression(cast) => {
                let value = self.value(&cast.expression);
                if cast.type_annotation.is_const_type_reference() {
                    value
                } else {
                    self.annotation(&cast.type_annotation)
                }
            }
            Expression::TSSatisfiesExpression(checked) => {
                let value = self.value(&checked.expression);
                let expected = self.annotation(&checked.type_annotation);
                self.file.assign(value, expected, range(checked.span));
                value
            }
            Expression::ConditionalExpression(choice) => self.choice(choice),
            Expression::LogicalExpression(logical) => self.logical_value(logical),
            Expression::AssignmentExpression(assignment) => self.assignment(assignment),
            Expression::JSXElement(element) => self.element(element),
            _ => {
                walk::walk_expression(self, expression);
                UNKNOWN
            }
        }
    }

    fn with_parts(&mut self, expression: &Expression, primitive: Primitive) -> TermId {
        walk::walk_expression(self, expression);
        self.file.primitive(primitive)
    }

    fn member(&mut self, member: &MemberExpression) -> TermId {
        let declared = self.declared_member(member);
        flow::member_path(member).map_or(declared, |path| self.file.refined(&path, declared))
    }

    /// A member as it is without the tests of it.
    fn declared_member(&mut self, member: &MemberExpression) -> TermId {
        let mut owner = self.value(member.object());
        if member.optional() {
            owner = self.present(owner);
        }
        match member {
            MemberExpression::StaticMemberExpression(named) => {
                self.file.member(owner, &named.property.name, range(named.property.span))
            }
            MemberExpression::PrivateFieldExpression(private) => {
                self.file.member(owner, &format!("#{}", private.field.name), range(private.field.span))
            }
            MemberExpression::ComputedMemberExpression(computed) => match &computed.expression {
                Expression::StringLiteral(key) => self.file.member(owner, &key.value, range(key.span)),
                key => {
                    self.visit_expression(key);
                    self.file.add(Term::Entry(owner, None))
                }
            },
        }
    }

    fn call(&mut self, call: &CallExpression) -> TermId {
        if let Some(source) = call.common_js_require() {
            return self.file.module(&source.value);
        }
        if let Some(results) = self.all_promises(call) {
            return results;
        }
        let mut callee = match &call.callee {
            Expression::Super(_) => self.file.add(Term::Member(self.base, "constructor".to_owned())),
            callee => self.value(callee),
        };
        if call.optional {
            callee = self.present(callee);
        }
        let mut types = Vec::new();
        for argument in call.type_arguments.iter().flat_map(|all| &all.params) {
            types.push(self.annotation(argument));
        }
        let start = match call.callee.as_member_expression().and_then(MemberExpression::static_property_info) {
            Some((name, _)) => name.start,
            None => call.span.start,
        };
        if !types.is_empty() {
            self.file.need(Need::TypeArguments(callee, types.len()), start..call.callee.span().end);
        }
        let item = self.callback_item(call, callee);
        // What `user?.save(user.id)` is given is only worked out if there is a user.
        let tested = if call.optional { flow::path(&call.callee) } else { flow::optional_owner(&call.callee) };
        let outer = tested.map(|path| {
            let outer = self.file.flow.clone();
            self.file.trust(&path);
            outer
        });
        let result = self.call_with(callee, &call.arguments, item, start..call.span.end);
        if let Some(outer) = outer {
            self.file.flow = outer;
        }
        match (call.callee_name(), &types[..]) {
            (Some("forwardRef"), &[_, properties]) | (Some("memo"), &[properties]) => self.component(properties),
            (Some("useState"), &[state]) => {
                let parts = vec![self.file.narrowed(state), UNKNOWN];
                self.file.add(Term::Tuple(parts))
            }
            (_, [_, ..]) if let Term::Call(_, arguments) = self.file.index.term(result).clone() => {
                let applied = self.file.add(Term::Applied(callee, types));
                self.file.add(Term::Call(applied, arguments))
            }
            _ => result,
        }
    }

    /// `Promise.all([a, b])` gives what each of them gives.
    fn all_promises(&mut self, call: &CallExpression) -> Option<TermId> {
        let [ast::Argument::ArrayExpression(array)] = &call.arguments[..] else { return None };
        if !call.callee.is_specific_member_access("Promise", "all") {
            return None;
        }
        let promises: Vec<_> = array.elements.iter().map(|each| each.as_expression()).collect::<Option<_>>()?;
        let mut results = Vec::new();
        for promise in promises {
            let promise = self.value(promise);
            results.push(self.file.add(Term::Await(promise)));
        }
        let results = self.file.add(Term::Tuple(results));
        Some(self.file.add(Term::Promise(results)))
    }

    /// The callback of a list's own method, such as `map`, gets the list's items, and that of `then` the promise's result.
    fn callback_item(&mut self, call: &CallExpression, callee: TermId) -> Option<TermId> {
        let &Term::Member(owner, _) = self.file.index.term(callee) else { return None };
        let item = match call.callee_name()? {
            "map" | "flatMap" | "forEach" | "filter" | "find" | "findIndex" | "some" | "every" => Term::Item(owner),
            "then" => Term::Await(owner),
            _ => return None,
        };
        Some(self.file.add(item))
    }

    /// If the first argument is an arrow, `item` is what that gets.
    fn call_with(&mut self, callee: TermId, written: &[ast::Argument], item: Option<TermId>, span: Span) -> TermId {
        let call = self.file.add(Term::Unknown);
        let mut arguments = Vec::new();
        for (argument, value) in written.iter().enumerate() {
            arguments.push(match value.as_expression() {
                Some(Expression::ArrowFunctionExpression(arrow)) => {
                    let expected = self.file.add(Term::Expected(call, argument));
                    Argument::Positional(self.arrow_for(arrow, expected, item.filter(|_| argument == 0)))
                }
                Some(value) => Argument::Positional(self.value(value)),
                None => {
                    self.visit_argument(value);
                    Argument::Spread
                }
            });
        }
        self.file.set(call, Term::Call(callee, arguments));
        self.file.need(Need::Call(call), span);
        call
    }

    fn object(&mut self, object: &ObjectExpression) -> TermId {
        let mut shape = Shape { kind: ShapeKind::Object, ..Shape::default() };
        for property in &object.properties {
            match property {
                ObjectPropertyKind::SpreadProperty(spread) => shape.bases.push(self.value(&spread.argument)),
                ObjectPropertyKind::ObjectProperty(property) => {
                    let value = self.value(&property.value);
                    let value = if property.kind == PropertyKind::Init { value } else { UNKNOWN };
                    match property.key.static_name() {
                        Some(name) => shape.members.push(Member::new(name, value, range(property.span))),
                        None => {
                            self.visit_property_key(&property.key);
                            shape.is_open = true;
                        }
                    }
                }
            }
        }
        // An empty one is mostly filled later.
        shape.is_open |= object.properties.is_empty() && self.file.is_top();
        self.file.add(Term::Shape(shape))
    }

    pub(super) fn assignment(&mut self, assignment: &AssignmentExpression) -> TermId {
        let value = self.value(&assignment.right);
        let Some(target) = assignment.left.as_member_expression() else {
            match &assignment.left {
                AssignmentTarget::AssignmentTargetIdentifier(name) => {
                    let declared = match self.file.local(&name.name) {
                        Some(local) if let &Term::Assigned(declared, _) = self.file.index.term(local) => declared,
                        local => local.unwrap_or(UNKNOWN),
                    };
                    if self.has_types {
                        self.store(assignment, Some(name.name.to_string()), declared, value);
                    } else if assignment.operator == AssignmentOperator::Assign {
                        self.file.set_value(&name.name, value);
                    }
                }
                pattern => self.visit_assignment_target(pattern),
            }
            return value;
        };
        if let (Expression::ThisExpression(_), Some(name)) = (target.object(), target.static_property_name()) {
            let term = self.file.widened(value);
            self.assigned.push(Member { is_optional: true, ..Member::new(name, term, range(assignment.span)) });
        }
        let field = self.declared_member(target);
        self.store(assignment, flow::member_path(target), field, value);
        value
    }

    /// Gives a value to a variable or a field of the type `declared`.
    fn store(&mut self, assignment: &AssignmentExpression, path: Option<String>, declared: TermId, value: TermId) {
        if assignment.operator == AssignmentOperator::Assign {
            self.file.assign(value, declared, range(assignment.span));
        }
        if let Some(path) = path {
            let term = self.file.add(Term::Assigned(declared, value));
            self.file.set_value(&path, term);
        }
    }

    /// `<Button label="a" />` calls `Button` with `{ label: "a" }`.
    pub(super) fn element(&mut self, element: &JSXElement) -> TermId {
        let opening = &element.opening_element;
        let component = match &opening.name {
            JSXElementName::IdentifierReference(name) => self.file.name(&name.name, range(name.span)),
            JSXElementName::MemberExpression(member) => self.element_name(member),
            _ => UNKNOWN,
        };
        let mut properties = Shape { kind: ShapeKind::Object, ..Shape::default() };
        for attribute in &opening.attributes {
            let attribute = match attribute {
                JSXAttributeItem::Attribute(attribute) => attribute,
                JSXAttributeItem::SpreadAttribute(spread) => {
                    properties.bases.push(self.value(&spread.argument));
                    continue;
                }
            };
            let value = match &attribute.value {
                None => self.file.literal(Primitive::Boolean, "true"),
                Some(JSXAttributeValue::StringLiteral(text)) => self.file.literal(Primitive::String, &text.value),
                Some(JSXAttributeValue::ExpressionContainer(inner)) => {
                    inner.expression.as_expression().map_or(UNKNOWN, |value| self.value(value))
                }
                Some(_) => UNKNOWN,
            };
            // React keeps these for itself, and a name with a hyphen is not checked.
            if let JSXAttributeName::Identifier(name) = &attribute.name
                && !matches!(name.name.as_str(), "key" | "ref")
                && !name.name.contains('-')
            {
                properties.members.push(Member::new(name.name.as_str(), value, range(attribute.span)));
            }
        }
        if !element.children.is_empty() {
            properties.members.push(Member::new("children", UNKNOWN, range(element.span)));
        }
        if component != UNKNOWN {
            let properties = self.file.add(Term::Shape(properties));
            self.file.need(Need::Properties(component, properties), range(opening.span));
        }
        for child in &element.children {
            self.visit_jsx_child(child);
        }
        UNKNOWN
    }

    fn element_name(&mut self, member: &JSXMemberExpression) -> TermId {
        let owner = match &member.object {
            JSXMemberExpressionObject::IdentifierReference(name) => self.file.name(&name.name, range(name.span)),
            JSXMemberExpressionObject::MemberExpression(inner) => self.element_name(inner),
            JSXMemberExpressionObject::ThisExpression(_) => self.this,
        };
        self.file.member(owner, &member.property.name, range(member.property.span))
    }

    pub(super) fn give_back(&mut self, value: &Expression) {
        let term = self.value(value);
        self.returned.push(term);
        if self.expected != UNKNOWN {
            let (given, expected) = (self.file.add(Term::Await(term)), self.file.add(Term::Await(self.expected)));
            self.file.assign(given, expected, range(value.span()));
        }
    }
}

//! The terms of a script's expressions.

use oxc_ast::ast::{
    self, AssignmentExpression, AssignmentOperator, AssignmentTarget, BinaryOperator, CallExpression, ChainElement,
    Expression, JSXAttributeItem, JSXAttributeName, JSXAttributeValue, JSXElement, JSXElementName, JSXMemberExpression,
    JSXMemberExpressionObject, MemberExpression, ObjectExpression, ObjectPropertyKind, PropertyKind, UnaryOperator,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

use super::{Reader, UNKNOWN, range};
use crate::index::{Argument, Member, Need, Primitive, Shape, ShapeKind, Term, TermId};

/// How many items of a list are looked at to tell what it is a list of.
const ITEMS: usize = 8;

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
                let item = self.file.any_of(items);
                self.file.add(Term::List(item))
            }
            Expression::ObjectExpression(object) => self.object(object),
            Expression::FunctionExpression(function) => self.function(function),
            Expression::ArrowFunctionExpression(arrow) => self.arrow(arrow),
            Expression::ClassExpression(class) => self.class(class),
            Expression::CallExpression(call) => self.call(call),
            Expression::NewExpression(new) => {
                let class = self.value(&new.callee);
                let arguments = self.arguments(&new.arguments);
                self.file.call(class, arguments, range(new.span));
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
                ChainElement::TSNonNullExpression(sure) => self.value(&sure.expression),
                other => other.as_member_expression().map_or(UNKNOWN, |member| self.member(member)),
            },
            Expression::TSNonNullExpression(sure) => {
                let value = self.value(&sure.expression);
                self.file.narrowed(value)
            }
            Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
                let operands = [self.value(&sum.left), self.value(&sum.right)];
                self.file.sum(&operands)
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
            Expression::ConditionalExpression(choice) => {
                self.visit_expression(&choice.test);
                let either = vec![self.value(&choice.consequent), self.value(&choice.alternate)];
                self.file.any_of(either)
            }
            Expression::LogicalExpression(logical) => {
                let either = vec![self.value(&logical.left), self.value(&logical.right)];
                self.file.any_of(either)
            }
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
        let owner = self.value(member.object());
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
        let callee = match &call.callee {
            Expression::Super(_) => self.file.add(Term::Member(self.base, "constructor".to_owned())),
            callee => self.value(callee),
        };
        let mut types = Vec::new();
        for argument in call.type_arguments.iter().flat_map(|all| &all.params) {
            types.push(self.annotation(argument));
        }
        let arguments = self.call_arguments(call, callee);
        let start = match call.callee.as_member_expression().and_then(MemberExpression::static_property_info) {
            Some((name, _)) => name.start,
            None => call.span.start,
        };
        let result = self.file.call(callee, arguments, start..call.span.end);
        match (call.callee_name(), &types[..]) {
            (Some("forwardRef"), &[_, properties]) | (Some("memo"), &[properties]) => self.component(properties),
            (Some("useState"), &[state]) => {
                let parts = vec![self.file.narrowed(state), UNKNOWN];
                self.file.add(Term::Tuple(parts))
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
    fn call_arguments(&mut self, call: &CallExpression, callee: TermId) -> Vec<Argument> {
        let (&Term::Member(owner, _), [ast::Argument::ArrowFunctionExpression(arrow)]) =
            (self.file.index.term(callee), &call.arguments[..])
        else {
            return self.arguments(&call.arguments);
        };
        let given = match call.callee_name() {
            Some("map" | "flatMap" | "forEach" | "filter" | "find" | "some" | "every") => Term::Item(owner),
            Some("then") => Term::Await(owner),
            _ => return self.arguments(&call.arguments),
        };
        let given = self.file.add(given);
        vec![Argument::Positional(self.arrow_given(arrow, given))]
    }

    fn arguments(&mut self, arguments: &[ast::Argument]) -> Vec<Argument> {
        let mut terms = Vec::new();
        for argument in arguments {
            match argument.as_expression() {
                Some(value) => terms.push(Argument::Positional(self.value(value))),
                None => {
                    self.visit_argument(argument);
                    terms.push(Argument::Spread);
                }
            }
        }
        terms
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
            if !matches!(assignment.left, AssignmentTarget::AssignmentTargetIdentifier(_)) {
                self.visit_assignment_target(&assignment.left);
            }
            return value;
        };
        if let (Expression::ThisExpression(_), Some(name)) = (target.object(), target.static_property_name()) {
            let term = self.file.widened(value);
            self.assigned.push(Member { is_optional: true, ..Member::new(name, term, range(assignment.span)) });
        }
        let field = self.member(target);
        if assignment.operator == AssignmentOperator::Assign {
            self.file.assign(value, field, range(assignment.span));
        }
        value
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
        self.returned.push(self.file.narrowed(term));
        if self.expected != UNKNOWN {
            let (given, expected) = (self.file.add(Term::Await(term)), self.file.add(Term::Await(self.expected)));
            self.file.assign(given, expected, range(value.span()));
        }
    }
}

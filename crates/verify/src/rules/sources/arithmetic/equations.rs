//! `wrong-equation`: the 36 in "3 × 12 = 36" need not be in a source, but it must be three twelves.

use nexus_claims::{Decimal, Kind};

use super::{Doubt, StatementCheck, is_rounding_of};
use crate::Rule;
use crate::rules::figures::Placed;

/// The most bytes between two operands, with the operator and any unit in words.
const GAP_BYTES: usize = 32;

#[derive(Clone, Copy, PartialEq)]
enum Operator {
    Plus,
    Minus,
    Times,
    Over,
}

/// Checks `figure` if it is the right side of an equation, and says whether it is.
pub(crate) fn check(figure: Placed, check: &mut StatementCheck) -> bool {
    let Some((start, value)) = left_side(figure) else { return false };
    let as_percentage = value.saturating_mul(Decimal::ONE_HUNDRED);
    let is_percentage = figure.claim.kind() == Kind::Percent;
    let equation = start..figure.claim.span.end;
    if is_rounding_of(figure.claim, value) || is_percentage && is_rounding_of(figure.claim, as_percentage) {
        check.workings.push(format!("{}.", &figure.text.raw[equation]));
    } else {
        let doubt = Doubt::new(Rule::WrongEquation, &equation, None);
        check.doubts.push(doubt.because(format!("the left side is {}", value.round_dp(4).normalize())));
    }
    true
}

/// Where the left side starts, and its value. `None` unless all of it can be read.
fn left_side(result: Placed) -> Option<(usize, Decimal)> {
    let text = result.text;
    result.claim.amount()?;
    let earlier = Placed::figures(text, result.statement).take_while(|figure| figure.index < result.index);
    let mut earlier: Vec<Placed> = earlier.collect();
    let mut first = earlier.pop()?;
    let sign = &text.raw[first.claim.span.end..result.claim.span.start];
    if sign.len() > GAP_BYTES || !sign.trim_end_matches([' ', '*']).ends_with(['=', '≈']) || sign.contains(')') {
        return None;
    }
    let mut rest = Vec::new();
    while let Some(previous) = earlier.pop()
        && let Some(operator) = operator(&text.raw[previous.claim.span.end..first.claim.span.start])
    {
        rest.push((operator, first));
        first = previous;
    }
    let before =
        text.raw[text.span(result.statement).start.min(first.claim.span.start)..first.claim.span.start].trim_end();
    if rest.is_empty() || before.ends_with(['(', '+', '-', '−', '×', '/', '^', '√']) || before.ends_with(" *") {
        return None;
    }
    let (mut sum, mut product) = (Decimal::ZERO, first.claim.amount()?.value);
    let mut is_share = first.claim.kind() == Kind::Percent;
    for (operator, operand) in rest.into_iter().rev() {
        let amount = operand.claim.amount()?;
        is_share |= amount.kind() == Kind::Percent;
        let is_alike = amount.kind() == first.claim.kind() && amount.unit() == first.claim.amount()?.unit();
        match operator {
            Operator::Plus | Operator::Minus if !is_alike && amount.kind() != Kind::Money => return None,
            Operator::Plus => (sum, product) = (sum.checked_add(product)?, amount.value),
            Operator::Minus => (sum, product) = (sum.checked_add(product)?, -amount.value),
            Operator::Times if is_share => product = product.checked_mul(amount.value)? / Decimal::ONE_HUNDRED,
            Operator::Times => product = product.checked_mul(amount.value)?,
            Operator::Over if is_share => return None,
            Operator::Over => product = product.checked_div(amount.value)?,
        }
        is_share &= !matches!(operator, Operator::Times);
    }
    Some((first.claim.span.start, sum.checked_add(product)?))
}

fn operator(gap: &str) -> Option<Operator> {
    if gap.len() > GAP_BYTES || gap.contains(['(', ')', '=', ',', ':']) {
        return None;
    }
    match gap.split_whitespace().last()? {
        "+" => Some(Operator::Plus),
        "-" | "−" | "–" => Some(Operator::Minus),
        "×" | "x" | "*" | "·" | "\\times" => Some(Operator::Times),
        "/" | "÷" => Some(Operator::Over),
        _ => None,
    }
}

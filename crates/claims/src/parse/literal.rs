//! Numbers in digits, with the separators of each language.

use compact_str::CompactString;
use rust_decimal::Decimal;

use super::number::Number;
use crate::Language;
use crate::text::{Gap, Sentence};

/// More groups than a decimal can hold.
const MOST_GROUPS: usize = 12;

/// A run of digits, and the separator before it.
#[derive(Clone, Copy, Default)]
struct Group {
    separator: char,
    token: usize,
    length: usize,
}

pub(super) fn literal(s: &Sentence, at: usize) -> Option<Number> {
    let number = if s.at(at).is_digits() { grouped(s, at)? } else { bare_decimals(s, at)? };
    Some(exponent(s, &number).or_else(|| power(s, &number)).unwrap_or(number))
}

/// `.5`, where the point does not belong to what precedes it.
fn bare_decimals(s: &Sentence, at: usize) -> Option<Number> {
    let is_point = s.at(at).is('.') || (s.at(at).is(',') && s.language != Language::English && at == 0);
    let is_free =
        !s.at(at).is_glued() || matches!(s.before(at).symbol(), '*' | '/' | '+' | '-' | '=' | '(' | '$' | '×');
    (is_point && is_free && s.at(at + 1).is_digits() && s.at(at + 1).is_glued()).then_some(())?;
    assemble(s, &[], Some(at + 1))
}

fn grouped(s: &Sentence, at: usize) -> Option<Number> {
    let first = Group { separator: ' ', token: at, length: s.at(at).span.len() };
    if next_group(s, at + 1).is_none() {
        return assemble(s, &[first], None);
    }
    let mut groups = [first; MOST_GROUPS];
    let mut count = 1;
    while count < MOST_GROUPS
        && let Some(group) = next_group(s, groups[count - 1].token + 1)
    {
        groups[count] = group;
        count += 1;
    }
    let groups = &groups[..count];
    let separator = groups[1].separator;
    let can_group = first.length <= 3 && !s.key(at).starts_with('0');
    let whole = if can_group { whole_groups(groups) } else { 1 };
    let decimals = groups.get(whole).filter(|group| matches!(group.separator, '.' | ','));
    if whole == 1 {
        // An English comma between digits separates the items of a list.
        let is_list = separator == ','
            && (s.language == Language::English || groups.get(2).is_some_and(|next| next.separator == ','));
        return assemble(s, &groups[..1], decimals.filter(|_| !is_list).map(|group| group.token));
    }
    let decimals = decimals.filter(|group| group.separator != separator);
    let as_thousands = assemble(s, &groups[..whole], decimals.map(|group| group.token))?;
    if whole > 2 || decimals.is_some() {
        return Some(as_thousands);
    }
    let as_decimals = assemble(s, &groups[..1], Some(groups[1].token))?;
    Some(match (s.language, separator) {
        (Language::French | Language::Spanish, ',') if s.key(groups[1].token) == "000" => {
            Number { other_value: Some(as_decimals.value), ..as_thousands }
        }
        (Language::English, '.') | (Language::German | Language::French, ',') => as_decimals,
        // Spanish has both conventions, and French has no use for the point.
        (Language::Spanish, ',') => Number { other_value: Some(as_thousands.value), ..as_decimals },
        (Language::Spanish | Language::French, '.') => Number { other_value: Some(as_decimals.value), ..as_thousands },
        _ => as_thousands,
    })
}

fn next_group(s: &Sentence, at: usize) -> Option<Group> {
    let token = s.at(at);
    let separator = token.symbol();
    if matches!(separator, '.' | ',' | '\'') && s.joins_digits(at, separator) {
        return Some(Group { separator, token: at + 1, length: s.at(at + 1).span.len() });
    }
    let is_spaced_group = token.is_digits()
        && token.gap == Gap::Space
        && token.span.len() == 3
        && s.text[s.before(at).span.end..token.span.start].chars().count() == 1
        && !s.joins_digits(at + 1, '/');
    is_spaced_group.then_some(Group { separator: ' ', token: at, length: 3 })
}

/// How many groups make up the whole part: threes, or Indian twos that end in a three.
fn whole_groups(groups: &[Group]) -> usize {
    let separator = groups[1].separator;
    let run = |from: usize, length| {
        groups[from..].iter().take_while(|group| (group.separator, group.length) == (separator, length)).count()
    };
    let pairs = if separator == ',' && groups[0].length <= 2 { run(1, 2) } else { 0 };
    match run(1 + pairs, 3) {
        0 => 1,
        threes => 1 + pairs + threes,
    }
}

fn assemble(s: &Sentence, whole: &[Group], decimals: Option<usize>) -> Option<Number> {
    let tokens = whole.iter().map(|group| group.token).chain(decimals);
    let mut mantissa = 0_i128;
    let mut end = 0;
    for token in tokens {
        for digit in s.key(token).bytes() {
            // Far beyond a decimal's range, and far from overflowing.
            (mantissa < 1 << 100).then_some(())?;
            mantissa = mantissa * 10 + i128::from(digit - b'0');
        }
        end = token + 1;
    }
    let scale = u32::try_from(decimals.map_or(0, |token| s.at(token).span.len())).ok()?;
    let value = Decimal::try_from_i128_with_scale(mantissa, scale).ok()?;
    Some(Number { last_place: decimals.map(|_| -scale.cast_signed()), ..Number::new(value, end) })
}

/// `1e6`, `1.5E-3`, `6.02 × 10^23`, `3 x 10⁸`.
fn exponent(s: &Sentence, base: &Number) -> Option<Number> {
    let at = base.end;
    let start = match s.key(at) {
        "e" if s.at(at).is_glued() && s.at(at + 1).is_glued() => at + 1,
        "x" | "×" | "*" | "·" if s.key(at + 1) == "10" && s.at(at + 2).is('^') => at + 3,
        "x" | "×" | "*" | "·" if s.key(at + 1) == "10" && superscript(s, at + 2).is_some() => at + 2,
        _ => return None,
    };
    let mut power = CompactString::default();
    let mut end = start;
    while power.len() < 4
        && let Some(c) = superscript(s, end)
    {
        power.push(c);
        end += 1;
    }
    if power.is_empty() {
        end = s.skip(s.skip(start, '+'), '-') + 1;
        power = (start..end).map(|token| s.key(token)).collect();
    }
    let power: i32 = power.parse().ok().filter(|power| (-28..=28).contains(power))?;
    let scale = base.value.scale().cast_signed() - power;
    let mantissa = base.value.mantissa().checked_mul(10_i128.checked_pow((-scale).max(0).unsigned_abs())?)?;
    let value = Decimal::try_from_i128_with_scale(mantissa, scale.max(0).unsigned_abs()).ok()?;
    Some(Number { last_place: Some(-scale), ..Number::new(value, end) })
}

/// `2^10` or `10^-3` as a figure. In a calculation the operands are the claims.
fn power(s: &Sentence, base: &Number) -> Option<Number> {
    (s.glued(base.end, '^') && !s.is_arithmetic).then_some(())?;
    let digits = s.skip(s.skip(base.end + 1, '+'), '-');
    let exponent = s.integer(digits).filter(|&exponent| exponent < 96 && !s.joins_digits(digits + 1, '.'))?;
    let raised = (0..exponent).try_fold(Decimal::ONE, |product, _| product.checked_mul(base.value))?;
    let value = if s.before(digits).is('-') { Decimal::ONE.checked_div(raised)? } else { raised };
    (!value.is_zero()).then(|| Number::new(value, digits + 1))
}

fn superscript(s: &Sentence, at: usize) -> Option<char> {
    "⁰¹²³⁴⁵⁶⁷⁸⁹⁻".chars().zip("0123456789-".chars()).find(|(raised, _)| s.at(at).is(*raised)).map(|(_, plain)| plain)
}

/// `3/4` or `¾`, as its value and the position after it.
pub(super) fn written_fraction(s: &Sentence, at: usize) -> Option<(Decimal, usize)> {
    let (numerator, denominator, end) = match s.at(at).symbol() {
        '\0' if s.joins_digits(at + 1, '/') => (s.integer(at)?, s.integer(at + 2)?, at + 3),
        symbol @ ('¼'..='¾' | '⅐'..='⅞') => {
            let mut spelled = CompactString::default();
            unicode_normalization::char::decompose_compatible(symbol, |part| spelled.push(part));
            let (numerator, denominator) = spelled.split_once('⁄')?;
            (numerator.parse().ok()?, denominator.parse().ok()?, at + 1)
        }
        _ => return None,
    };
    let is_chain =
        ['/', '.', ','].into_iter().any(|symbol| s.joins_digits(end, symbol)) || s.glued(at.wrapping_sub(1), '/');
    // Otherwise it is a division, or a pair such as 120/80, 50/50 or 24/7.
    let is_fraction = numerator < denominator || (!s.is_arithmetic && numerator != 24 && denominator < 10);
    (is_fraction && !is_chain).then_some(())?;
    Some((Decimal::from(numerator).checked_div(denominator.into())?, end))
}

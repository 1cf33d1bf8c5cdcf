//! `extreme` and `not-the-extreme`: "North sold the most", against the figures of North and of the others.

use nexus_claims::{Kind, WordClass};
use rustc_hash::FxHashMap;

use super::operands::{Operand, source_operands};
use super::{Assertion, Doubt, StatementCheck};
use crate::read::terms::{Term, Terms};
use crate::read::text::Text;
use crate::read::words::{DISCOURSE, WordList};
use crate::rules::figures::Placed;
use crate::{Rule, Support};

static HIGHEST: WordList = WordList::new("most highest largest biggest greatest longest heaviest priciest");
static LOWEST: WordList = WordList::new("least lowest smallest fewest shortest lightest cheapest");
static OF_PRICE: WordList = WordList::new("cheapest priciest expensive affordable");
/// "The second highest" and "one of the highest" name no extreme.
static HEDGES: WordList = WordList::new("second third next among one");

/// The figures of one thing, added up if it has several rows.
struct Entry<'a> {
    /// The terms that tell it from the others.
    name: Terms,
    total: nexus_claims::Decimal,
    first: Operand<'a>,
}

pub(in crate::rules::sources) fn check(assertion: &Assertion, check: &mut StatementCheck) {
    let Assertion { text, statement, question, sources, .. } = *assertion;
    let own = direction(text, text.words(statement));
    let asked = || direction(&question.text, question.words()).filter(|_| assertion.is_bare);
    let Some(wants_highest) = own.or_else(asked) else { return };
    // Where a source names the extreme itself, the model can read it.
    let names_extreme =
        |&place: &_| direction(sources.text(place), sources.text(place).words(place.statement)).is_some();
    if assertion.nearest.iter().any(names_extreme) {
        return;
    }
    if !assertion.spend_table_scan() {
        return;
    }
    let entries = entries(assertion);
    let mut named = entries.iter().filter(|entry| entry.name.shared(text.terms(statement)) > 0);
    let (Some(claimed), None) = (named.next(), named.next()) else { return };
    let beats = |other: &&Entry| if wants_highest { other.total > claimed.total } else { other.total < claimed.total };
    let place_of = |entry: &Entry| entry.first.place.map(|place| sources.whole(place));
    if let Some(better) = entries.iter().find(beats) {
        let against = [better, claimed].into_iter().filter_map(place_of);
        return check.doubts.push(Doubt::new(Rule::NotTheExtreme, &assertion.span(), against));
    }
    let word = if wants_highest { "highest" } else { "lowest" };
    check.workings.push(format!("{} is the {word} of them.", claimed.first.figure.spelling()));
    check.closest = claimed.first.place;
    let known = question.given.with(&claimed.first.about);
    let is_known = |word: &nexus_claims::Word| {
        word.class != WordClass::Content
            || [&HIGHEST, &LOWEST, &OF_PRICE, &DISCOURSE].iter().any(|list| text.is(word, list))
            || text.term(word).is_some_and(|term| known.has(term))
    };
    if text.words(statement).iter().all(is_known) {
        check.support = Some(Support::Extreme);
    }
}

/// Whether the words speak of the highest or of the lowest, if of either.
fn direction(text: &Text, words: &[nexus_claims::Word]) -> Option<bool> {
    let at =
        words.iter().position(|word| word.claim.is_none() && (text.is(word, &HIGHEST) || text.is(word, &LOWEST)))?;
    let next = words.get(at + 1).map(|next| text.lower(next)).unwrap_or_default();
    let follows_the = at > 0 && &*words[at - 1].key == "the";
    let is_plain_most = text.lower(&words[at]) == "most" && !follows_the && !OF_PRICE.has(&next) && !next.is_empty();
    if words[at].negated || is_plain_most || text.has_any(&words[at.saturating_sub(3)..at], &HEDGES) {
        return None;
    }
    Some(text.is(&words[at], &HIGHEST) != (next == "affordable"))
}

/// The things that the sources give one and the same measure for. Empty unless it is clear which measure is meant.
fn entries<'a>(assertion: &Assertion<'a>) -> Vec<Entry<'a>> {
    let Assertion { text, statement, question, .. } = *assertion;
    let wanted = assertion.terms_with_question();
    let is_of_price =
        text.has_any(text.words(statement), &OF_PRICE) || question.text.has_any(question.words(), &OF_PRICE);
    let mut own = source_operands(assertion, text.terms(statement));
    own.retain(|operand| operand.amount().is_some() && (!is_of_price || is_price(operand)));
    let fit = |operand: &Operand| operand.about.shared(&wanted);
    let Some(best) = own.iter().map(fit).max().filter(|&best| best > 0) else { return Vec::new() };
    own.retain(|operand| fit(operand) == best);
    let group = match_group(assertion, &own[0]);
    let measure = group.iter().fold(own[0].about.clone(), |common, operand| common.common(&operand.about));
    let is_meant = is_of_price || measure.shared(&wanted) > 0 || own.len() == 1;
    if group.len() < 2
        || !is_meant
        || !own.iter().all(|operand| operand.is_like(&own[0]) && operand.about.covers(&measure))
    {
        return Vec::new();
    }
    let mut entries: Vec<Entry> = Vec::new();
    let mut by_name = FxHashMap::<Vec<Term>, usize>::default();
    for operand in group {
        // Rows that differ only in a label such as a quarter belong to one thing, unless the question picks a label.
        let Placed { text: source, statement, .. } = operand.figure;
        let name = source
            .terms_of(source.words(statement).iter().filter(|word| word.class != WordClass::Figure))
            .common(&operand.about)
            .without(&measure);
        let labels = operand.about.without(&measure).without(&name);
        let picks_label = own[0].about.without(&measure).common(&question.given);
        if !picks_label.is_empty() && !labels.is_empty() && !operand.about.covers(&picks_label) {
            continue;
        }
        let position = *by_name.entry(name.iter().collect()).or_insert(entries.len());
        match entries.get_mut(position) {
            Some(entry) => entry.total = entry.total.saturating_add(operand.value()),
            None => entries.push(Entry { name, total: operand.value(), first: operand }),
        }
    }
    entries
}

fn is_price(operand: &Operand) -> bool {
    static PRICES: WordList = WordList::new("price cost fee");
    let Placed { text, statement, claim, .. } = operand.figure;
    claim.kind() == Kind::Money || text.has_any(text.words(statement), &PRICES)
}

/// All the figures of the source that measure what `model` does: the same key of a record, or the same words.
fn match_group<'a>(assertion: &Assertion<'a>, model: &Operand<'a>) -> Vec<Operand<'a>> {
    let sources = assertion.sources;
    let Some(place) = model.place else { return Vec::new() };
    let Some(field) = sources.field(place) else {
        let mut group = source_operands(assertion, &model.about);
        group.retain(|operand| operand.is_like(model) && 2 * operand.about.shared(&model.about) >= model.about.len());
        return group;
    };
    let source = &sources.list[place.source];
    let same_key =
        source.fields.iter().filter(|other| source.text.raw[other.key.clone()] == source.text.raw[field.key.clone()]);
    let statements = same_key.filter_map(|other| source.text.statement_at(other.span.start));
    let operand = |statement| {
        let figure = Placed::figures(&source.text, statement).last()?;
        let about =
            source.text.terms_of(source.text.words(statement).iter().filter(|word| word.claim != Some(figure.index)));
        Some(Operand { figure, place: Some(crate::read::source::Place { statement, ..place }), about })
    };
    statements.filter_map(operand).filter(|operand| operand.is_like(model)).collect()
}

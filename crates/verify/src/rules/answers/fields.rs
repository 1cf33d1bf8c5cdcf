//! Compares two answers in JSON field by field. Each pair of values is compared as two small answers in prose.

use nexus_claims::Span;
use rustc_hash::FxHashMap;

use super::{Objection, Prose};
use crate::Rule;
use crate::read::json::{Node, Value};
use crate::read::question::Question;
use crate::read::reply::Reply;
use crate::read::terms::Term;
use crate::rules::Weight;

#[derive(Default)]
pub(crate) struct Fields {
    pub objections: Vec<Objection>,
    /// How many values are written the same.
    pub same: usize,
    pub others: Vec<Values>,
}

/// The two values of one field, each read as an answer to "What is the …?"
pub(crate) struct Values {
    pub question: Question,
    pub replies: [Reply; 2],
    pub comparison: Prose,
    pub spans: [Span; 2],
}

pub(super) fn compare(mine: &Node, theirs: &Node, question: &Question) -> Fields {
    let mut walk = Walk { fields: Fields::default(), question };
    walk.nodes("value", mine, theirs);
    walk.fields
}

struct Walk<'a> {
    fields: Fields,
    question: &'a Question,
}

impl Walk<'_> {
    fn object(&mut self, rule: Rule, weight: Weight, mine: &Node, theirs: &Node) {
        self.fields.objections.push(Objection { rule, weight, spans: [mine.span.clone(), theirs.span.clone()] });
    }

    fn nodes(&mut self, key: &str, mine: &Node, theirs: &Node) {
        match (&mine.value, &theirs.value) {
            _ if mine.is_blank() && theirs.is_blank() => {}
            _ if mine.is_blank() || theirs.is_blank() => self.object(Rule::OnlyInOne, Weight::Minor, mine, theirs),
            (Value::Scalar(a), Value::Scalar(b)) if a == b => self.fields.same += 1,
            (Value::Scalar(a), Value::Scalar(b)) => self.scalars(key, [a, b], mine, theirs),
            (Value::Object(a), Value::Object(b)) => {
                let by_key: FxHashMap<_, _> = b.iter().rev().map(|(key, child)| (folded(key), child)).collect();
                let exact: FxHashMap<_, _> = b.iter().map(|(key, child)| (key, child)).collect();
                let mut shared = 0;
                for (key, child) in a {
                    if let Some(other) = exact.get(key).or_else(|| by_key.get(&folded(key))) {
                        self.nodes(key, child, other);
                        shared += 1;
                    }
                }
                // One may have extra fields. If both have, they may be the same thing under two names.
                if shared < a.len().min(b.len()) || 2 * shared < a.len().max(b.len()) {
                    self.object(Rule::OnlyInOne, Weight::Minor, mine, theirs);
                }
            }
            (Value::List(a), Value::List(b)) => self.lists(key, [a, b], mine, theirs),
            _ => self.object(Rule::OtherValue, Weight::Minor, mine, theirs),
        }
    }

    fn scalars(&mut self, key: &str, [a, b]: [&str; 2], mine: &Node, theirs: &Node) {
        let words = key.replace(['_', '-'], " ");
        let question = Question::read(&format!("What is the {words}?"), self.question.text.language);
        let (first, second) = (Reply::read_field(a, &question), Reply::read_field(b, &question));
        let is_token = |text: &str| !text.trim().contains(' ');
        let truth = |reply: &Reply, text| reply.says_yes().map(|(yes, _)| yes).filter(|_| is_token(text));
        match (truth(&first, a), truth(&second, b)) {
            (Some(a), Some(b)) if a == b => self.fields.same += 1,
            (Some(_), Some(_)) => self.object(Rule::OtherValue, Weight::Certain, mine, theirs),
            _ if first.fault.is_some() || second.fault.is_some() => {
                self.object(Rule::OnlyInOne, Weight::Minor, mine, theirs)
            }
            _ => {
                let comparison = super::compare(&first, &second, &question);
                let spans = [mine.span.clone(), theirs.span.clone()];
                self.fields.others.push(Values { question, replies: [first, second], comparison, spans });
            }
        }
    }

    /// Items with the same terms pair up wherever they stand, and the others pair up in order.
    fn lists(&mut self, key: &str, [a, b]: [&[Node]; 2], mine: &Node, theirs: &Node) {
        let mut waiting = FxHashMap::<_, Vec<usize>>::default();
        for (index, item) in b.iter().enumerate().rev() {
            waiting.entry(self.fingerprint(item)).or_default().push(index);
        }
        let mut partners: Vec<_> = a.iter().map(|item| waiting.get_mut(&self.fingerprint(item))?.pop()).collect();
        let in_order = partners.iter().flatten().is_sorted();
        let mut spare: Vec<_> = waiting.into_values().flatten().collect();
        spare.sort_unstable_by(|a, b| b.cmp(a));
        partners.iter_mut().filter(|partner| partner.is_none()).for_each(|partner| *partner = spare.pop());
        for (item, partner) in a.iter().zip(partners) {
            if let Some(partner) = partner {
                self.nodes(key, item, &b[partner]);
            }
        }
        if a.len() != b.len() {
            self.object(Rule::OnlyInOne, Weight::Minor, mine, theirs);
        } else if !in_order {
            self.object(Rule::OtherOrder, Weight::Minor, mine, theirs);
        } else if a.is_empty() {
            self.fields.same += 1;
        }
    }

    fn fingerprint(&self, item: &Node) -> Vec<Term> {
        let terms = |text| Reply::read_field(text, self.question).lead_terms().iter().collect::<Vec<_>>();
        let mut terms: Vec<_> = item.scalars().flat_map(terms).collect();
        terms.sort_unstable();
        terms
    }
}

/// `dueDate`, `due_date` and `Due Date` are one key.
fn folded(key: &str) -> String {
    key.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

//! Compares two answers in JSON field by field. Each pair of values is compared as two small answers in prose.

use nexus_claims::Span;
use rustc_hash::FxHashMap;

use crate::Code;
use crate::compare::{self, Objection, Relation, Weight};
use crate::json::{Node, Value};
use crate::judge::{Queue, Scored};
use crate::question::Question;
use crate::reply::Reply;
use crate::text::Term;

/// A comparison of two answers that waits for the model's scores.
pub(crate) enum Planned {
    Prose(compare::Planned),
    Fields(Fields),
}

#[derive(Default)]
pub(crate) struct Fields {
    values: Vec<(compare::Planned, [Span; 2])>,
    objections: Vec<Objection>,
    /// Values that are written the same.
    same: usize,
}

pub(crate) fn plan(first: &Reply, second: &Reply, question: &Question, queue: &mut Queue) -> Planned {
    let (Some(mine), Some(theirs)) = (&first.json, &second.json) else {
        return Planned::Prose(compare::plan(first, second, question, queue));
    };
    let mut walk = Walk { fields: Fields::default(), question, queue };
    walk.nodes("value", mine, theirs);
    Planned::Fields(walk.fields)
}

struct Walk<'w, 'q> {
    fields: Fields,
    question: &'w Question<'w>,
    queue: &'w mut Queue<'q>,
}

impl Walk<'_, '_> {
    fn object(&mut self, code: Code, weight: Weight, mine: &Node, theirs: &Node) {
        self.fields.objections.push(Objection { code, weight, spans: [mine.span.clone(), theirs.span.clone()] });
    }

    fn nodes(&mut self, key: &str, mine: &Node, theirs: &Node) {
        match (&mine.value, &theirs.value) {
            _ if mine.is_blank() && theirs.is_blank() => {}
            _ if mine.is_blank() || theirs.is_blank() => self.object(Code::FieldMissing, Weight::Minor, mine, theirs),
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
                    self.object(Code::FieldMissing, Weight::Minor, mine, theirs);
                }
            }
            (Value::List(a), Value::List(b)) => self.lists(key, [a, b], mine, theirs),
            _ => self.object(Code::FieldConflict, Weight::Minor, mine, theirs),
        }
    }

    fn scalars(&mut self, key: &str, [a, b]: [&str; 2], mine: &Node, theirs: &Node) {
        let words = key.replace(['_', '-'], " ");
        let question = Question::read(format!("What is the {words}?"), self.question.text.language);
        let (first, second) = (Reply::read_field(a, &question), Reply::read_field(b, &question));
        let is_token = |text: &str| !text.trim().contains(' ');
        let truth = |reply: &Reply, text| reply.says_yes().map(|(yes, _)| yes).filter(|_| is_token(text));
        match (truth(&first, a), truth(&second, b)) {
            (Some(a), Some(b)) if a == b => self.fields.same += 1,
            (Some(_), Some(_)) => self.object(Code::FieldConflict, Weight::Certain, mine, theirs),
            _ if first.fault.is_some() || second.fault.is_some() => {
                self.object(Code::FieldMissing, Weight::Minor, mine, theirs)
            }
            _ => {
                let planned = compare::plan(&first, &second, &question, self.queue);
                self.fields.values.push((planned, [mine.span.clone(), theirs.span.clone()]));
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
            self.object(Code::FieldMissing, Weight::Minor, mine, theirs);
        } else if !in_order {
            self.object(Code::OrderDiffers, Weight::Minor, mine, theirs);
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

impl Planned {
    pub fn resolve(self, scored: &Scored) -> Relation {
        let fields = match self {
            Self::Prose(planned) => return planned.resolve(scored),
            Self::Fields(fields) => fields,
        };
        let agreed = fields.same + fields.values.len() > 0;
        let mut whole = Relation { agreed, unsettled: false, objections: fields.objections };
        for (planned, spans) in fields.values {
            let value = planned.resolve(scored);
            whole.unsettled |= value.unsettled;
            whole.agreed &= value.agreed || !value.unsettled;
            match value.objections.iter().max_by_key(|objection| objection.weight) {
                Some(worst) => {
                    let code = if worst.weight > Weight::Minor { Code::FieldConflict } else { worst.code };
                    whole.objections.push(Objection { code, weight: worst.weight, spans });
                }
                None if value.agreed || value.unsettled => {}
                None => whole.objections.push(Objection { code: Code::FieldConflict, weight: Weight::Minor, spans }),
            }
        }
        whole
    }
}

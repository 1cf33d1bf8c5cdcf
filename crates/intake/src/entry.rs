//! One record to one case.

use anyhow::{Context, Result, anyhow, bail, ensure};
use nexus_actions::transcript::{self, Transcript};
use nexus_verify::{Answer, Case};
use serde_json::{Value, json};

use crate::fields::{Role, is_same_name, listed};
use crate::members::{Json, Members, plain};
use crate::{Fields, Label, Record, SourceName, answers, literal, sources};

/// Evaluation tools keep a case's parts in objects of these names.
const GROUPS: [&str; 3] = ["vars", "inputs", "outputs"];

/// A case, with what its record says beside it.
#[derive(Debug)]
pub struct Entry {
    /// Null if it has none.
    pub id: Value,
    /// If the record's list of sources is empty, the case has one empty source, which backs nothing.
    pub case: Case,
    /// One for each of the case's sources.
    pub source_names: Vec<SourceName>,
    /// Whether it should pass.
    pub label: Option<Label>,
    /// If the case has no sources: the members that hold text and were not read.
    pub unread: Vec<String>,
}

type Member<'m, 'a> = (&'m str, Json<'a>);

impl Entry {
    /// Reads a case in our own form or in another tool's.
    pub fn read(record: &Record, fields: &Fields) -> Result<Self> {
        if let Some(log) = record.json.as_ref().ok().filter(|json| transcript::is_log(json)) {
            return Ok(Transcript::from_log(&String::from_utf8_lossy(log)).map_err(|fault| anyhow!(fault))?.into());
        }
        let members = flattened(record.parse()?, fields);
        let roles = members.names().map(|name| fields.role_of(name)).collect();
        let parts = Parts { members, roles, fields };

        let Self { mut case, mut source_names, .. } = parts.question_and_answers()?;
        for (text, name) in parts.sources()? {
            case.sources.push(text);
            source_names.push(name);
        }
        if let Some((name, schema)) = parts.one(Role::Schema)?.filter(|(_, schema)| !schema.is_blank()) {
            case.schema = Some(structure(schema).with_context(|| format!("`{name}`"))?);
        }
        let id = match parts.with_role(Some(Role::Id)).min_by_key(|(name, _)| *name != "id") {
            Some((_, id)) => serde_json::from_str(id.0).map_err(|cause| anyhow!("`id`: {}", plain(&cause)))?,
            None => Value::Null,
        };
        let label = parts
            .with_role(Some(Role::Label))
            .find(|(_, label)| !label.is_blank())
            .map(|(_, label)| Label::read(label));
        let is_misnamed = fields.is_chosen(Role::Sources) && parts.with_role(Some(Role::Sources)).next().is_none();
        let unread = if case.sources.is_empty() || is_misnamed { parts.unread() } else { Vec::new() };
        Ok(Self { id, case, source_names, label, unread })
    }

    /// Says that shared sources follow the case's own, so that it no longer lacks any.
    pub fn expect_shared_sources(&mut self) {
        let has_calls = self.case.activity.as_ref().is_some_and(|activity| !activity.calls.is_empty());
        if self.case.sources == [""] && !has_calls {
            self.case.sources.clear();
            self.source_names.clear();
        }
        self.unread.clear();
    }
}

impl From<Case> for Entry {
    fn from(case: Case) -> Self {
        let source_names = vec![SourceName::default(); case.sources.len()];
        Self { id: Value::Null, case, source_names, label: None, unread: Vec::new() }
    }
}

impl From<Transcript> for Entry {
    /// Each source is named after its speaker, or its tool.
    fn from(mut transcript: Transcript) -> Self {
        let speakers = std::mem::take(&mut transcript.speakers);
        let mut entry = Self::from(Case::from(transcript));
        for (name, speaker) in entry.source_names.iter_mut().zip(speakers) {
            name.file = Some(speaker).filter(|speaker| !speaker.is_empty());
        }
        entry
    }
}

/// The members, with those of each group in the group's place.
pub(crate) fn flattened<'a>(members: Members<'a>, fields: &Fields) -> Members<'a> {
    let has_vars = members.get("vars").is_some();
    let mut flat = Vec::new();
    for (name, value) in members.0 {
        let role = fields.role_of(&name);
        let may_be_group = GROUPS.contains(&name.as_str()) || role == Some(Role::Query);
        // promptfoo has the answer in `response.output`.
        let is_response = has_vars && name == "response";
        match (may_be_group || is_response).then(|| value.members()).flatten() {
            Some(inner) if is_response => flat.push((name, inner.get("output").unwrap_or(Json("null")))),
            Some(inner) if role.is_none() || inner.names().any(|name| fields.role_of(name) == role) => {
                flat.extend(inner.0);
            }
            _ => flat.push((name, value)),
        }
    }
    Members(flat)
}

/// A record's members, each with its role.
struct Parts<'a> {
    members: Members<'a>,
    roles: Vec<Option<Role>>,
    fields: &'a Fields,
}

impl<'a> Parts<'a> {
    fn with_role(&self, role: Option<Role>) -> impl Iterator<Item = Member<'_, 'a>> {
        let members = self.members.0.iter().zip(&self.roles).filter(move |(_, own)| **own == role);
        members.map(|((name, value), _)| (name.as_str(), *value))
    }

    /// The member that has this role. One that is blank, or a copy, is no rival to it.
    fn one(&self, role: Role) -> Result<Option<Member<'_, 'a>>> {
        let candidates: Vec<Member> = self.with_role(Some(role)).collect();
        let filled: Vec<Member> = candidates.iter().copied().filter(|(_, value)| !value.is_blank()).collect();
        let Some(&(name, value)) = filled.first() else {
            return Ok(candidates.into_iter().min_by_key(|(_, value)| value.is_null()));
        };
        match filled.iter().find(|(_, other)| *other != value) {
            None => Ok(Some((name, value))),
            Some(&(rival, _)) if rival == name => bail!("`{name}` is given twice"),
            Some(&(rival, _)) => bail!(
                "{} could both be the {role}. Remove one, or choose with `--field {role}={rival}`",
                listed(&[name, rival], "and")
            ),
        }
    }

    /// As [`one`](Self::one), but the user may choose several.
    fn some(&self, role: Role) -> Result<Vec<Member<'_, 'a>>> {
        if self.fields.is_chosen(role) {
            return Ok(self.with_role(Some(role)).collect());
        }
        Ok(Vec::from_iter(self.one(role)?))
    }

    /// The messages, unless the record has a plain question and answers beside them. ragas has them as its question.
    fn messages(&self, has_answers: bool) -> Result<Option<(&str, Value)>> {
        let question = self.one(Role::Query)?;
        if let Some((name, question)) = question
            && let Some(messages) = as_messages(question)
        {
            return Ok(Some((name, messages)));
        }
        match self.one(Role::Messages)? {
            Some((name, messages)) if question.is_none() || !has_answers => {
                Ok(Some((name, structure(messages).with_context(|| format!("`{name}`"))?)))
            }
            _ => Ok(None),
        }
    }

    /// The case as its question and answers give it, or its conversation, with the sources that only that has.
    fn question_and_answers(&self) -> Result<Entry> {
        let given = self.some(Role::Answers)?;
        let answers = match given[..] {
            [(name, value)] => answers::read(name, value)?,
            _ => {
                let columns = given.iter().map(|&(name, value)| answers::read_column(name, value));
                columns.collect::<Result<Vec<_>>>()?.concat()
            }
        };
        if let Some((name, messages)) = self.messages(!given.is_empty())? {
            // Anthropic's form and the Responses form keep the system prompt beside the messages.
            let system = self.members.first_of(&["system", "instructions"]);
            let system = system.and_then(|system| serde_json::from_str(system.0).ok()).unwrap_or_default();
            return conversation(&system, messages, answers).with_context(|| format!("`{name}`"));
        }
        ensure!(
            !given.is_empty(),
            "it has no answer: expected {}. `--field answers=NAME` names another",
            self.fields.expected(Role::Answers)
        );
        let Some((name, query)) = self.one(Role::Query)? else {
            bail!("it has no question: expected {}", self.fields.expected(Role::Query));
        };
        Ok(Case { query: query.text().with_context(|| format!("`{name}`"))?, answers, ..Case::default() }.into())
    }

    fn sources(&self) -> Result<Vec<sources::Named>> {
        let mut given = self.some(Role::Sources)?;
        given.retain(|(_, value)| !value.is_null());
        let is_deepeval = self.members.names().any(|name| is_same_name(name, "actual_output"));
        let mut all = Vec::new();
        for &(name, value) in &given {
            all.extend(sources::read(value, is_deepeval).with_context(|| format!("`{name}`"))?);
        }
        // A member that the user named and that is missing is no reason to fall back to agreement either.
        if all.is_empty() && (!given.is_empty() || self.fields.is_chosen(Role::Sources)) {
            all.push(sources::Named::default());
        }
        Ok(all)
    }

    fn unread(&self) -> Vec<String> {
        let others = self.with_role(None).chain(self.with_role(Some(Role::Messages)));
        let mut unread: Vec<String> =
            others.filter(|(_, value)| has_prose(*value)).map(|(name, _)| name.to_owned()).collect();
        for (name, answers) in self.with_role(Some(Role::Answers)) {
            let items = answers.items().unwrap_or_default();
            for (member, value) in items.into_iter().filter_map(Json::members).flat_map(|members| members.0) {
                let path = format!("{name}[].{member}");
                if self.fields.role_of(&member) == Some(Role::Sources) && has_prose(value) && !unread.contains(&path) {
                    unread.push(path);
                }
            }
        }
        unread
    }
}

/// A question that is a list of chat messages, in OpenAI's form or LangChain's.
fn as_messages(question: Json) -> Option<Value> {
    if !question.0.trim_start_matches('"').starts_with('[') {
        return None;
    }
    let is_message = |item: &Value| {
        let has_speaker =
            item["role"].is_string() || ["human", "ai", "system"].iter().any(|kind| item["type"] == *kind);
        has_speaker && item.get("content").is_some()
    };
    structure(question).ok().filter(|list| is_message(&list[0]))
}

/// `answers` reply to the messages. With none, the last assistant message is the answer.
fn conversation(system: &Value, mut messages: Value, answers: Vec<Answer>) -> Result<Entry> {
    let has_answers = answers.iter().any(|answer| !answer.text.trim().is_empty());
    if has_answers && let Some(list) = messages.as_array_mut() {
        // It stands in for the answers, so that all that comes before it is their context.
        list.push(json!({ "role": "assistant", "content": "…" }));
    }
    let mut entry = Entry::from(Transcript::from_messages(system, &messages).map_err(|fault| anyhow!(fault))?);
    if has_answers {
        entry.case.answers = answers;
    }
    Ok(entry)
}

/// A list or an object, which a table's cell holds as text.
fn structure(value: Json) -> Result<Value> {
    let text = value.text()?;
    serde_json::from_str(&text).or_else(|cause| literal::python(&text).ok_or_else(|| anyhow!(plain(&cause))))
}

/// Whether some text in the value has several words, or is a sentence in a script without spaces.
fn has_prose(value: Json) -> bool {
    const UNSPACED_LETTERS: usize = 8;
    let mut texts = value.0.split('"').skip(1).step_by(2);
    texts.any(|text| {
        let is_unspaced =
            text.matches("\\u").count() + text.chars().filter(|c| !c.is_ascii()).count() >= UNSPACED_LETTERS;
        is_unspaced || text.trim().contains(' ') && text.contains(char::is_alphabetic)
    })
}

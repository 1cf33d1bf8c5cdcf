//! The answers of a case: one text, a list of texts, or a list of agents with theirs.

use anyhow::{Context, Result, bail, ensure};
use nexus_verify::Answer;

use crate::fields::is_same_name;
use crate::literal;
use crate::members::{Json, Members};

/// Who gave an answer that comes alone and without a name.
const ONLY_AGENT: &str = "assistant";
/// Under any other name, a list or an object is one structured answer.
const PLURAL_NAMES: [&str; 2] = ["answers", "multi_responses"];
const AGENT_NAMES: [&str; 3] = ["agent", "model", "name"];
const TEXT_NAMES: [&str; 5] = ["text", "answer", "response", "output", "content"];

/// Reads the member `name`.
pub(crate) fn read(name: &str, value: Json) -> Result<Vec<Answer>> {
    let is_plural = PLURAL_NAMES.iter().any(|plural| is_same_name(plural, name));
    if let Some(items) = value.items()
        && (is_plural || !items.is_empty() && items.iter().all(|item| is_attributed(*item)))
    {
        return of_list(name, &items);
    }
    if is_plural && let Some(members) = value.members() {
        return if is_attributed(value) { of_list(name, &[value]) } else { by_agent(name, &members) };
    }
    let text = message_text(value).unwrap_or(value).text().with_context(|| format!("`{name}`"))?;
    if is_plural && let Some(list) = literal::list(&text).with_context(|| format!("`{name}`"))? {
        return read(name, Json(&list));
    }
    Ok(vec![Answer::new(ONLY_AGENT, text)])
}

/// Reads one of several members that each hold answers, whose agents then go by its name.
pub(crate) fn read_column(name: &str, value: Json) -> Result<Vec<Answer>> {
    let mut answers = read(name, value)?;
    match &mut answers[..] {
        [only] => only.agent = name.to_owned(),
        several => several.iter_mut().for_each(|answer| answer.agent = format!("{name}: {}", answer.agent)),
    }
    Ok(answers)
}

fn is_attributed(value: Json) -> bool {
    value.members().is_some_and(|members| members.get("agent").is_some() && members.get("text").is_some())
}

fn of_list(name: &str, items: &[Json]) -> Result<Vec<Answer>> {
    let mut answers = Vec::new();
    for (index, &item) in items.iter().enumerate() {
        let unnamed = if items.len() == 1 { ONLY_AGENT.to_owned() } else { format!("answer {}", index + 1) };
        answers.push(of_item(item, unnamed).with_context(|| format!("`{name}[{index}]`"))?);
    }
    Ok(answers)
}

fn of_item(item: Json, unnamed: String) -> Result<Answer> {
    let Some(members) = item.members() else {
        ensure!(item.items().is_none(), "expected a text or an object with `agent` and `text`, found an array");
        return Ok(Answer::new(unnamed, item.text()?));
    };
    for name in ["agent", "text"] {
        ensure!(members.names().filter(|own| *own == name).count() < 2, "`{name}` is given twice");
    }
    let text = TEXT_NAMES.iter().find_map(|name| members.0.iter().find(|(own, _)| own == name));
    let Some((_, text)) = text else { bail!("it has no `text`") };
    let agent = match members.first_of(&AGENT_NAMES) {
        Some(agent) if agent.is_string() => agent.text()?,
        Some(other) => bail!("the agent's name must be a text, and is {:.40}", other.0),
        None => unnamed,
    };
    Ok(Answer::new(agent, text.text()?))
}

/// `{"model a": "…", "model b": "…"}`.
fn by_agent(name: &str, members: &Members) -> Result<Vec<Answer>> {
    let mut answers = Vec::new();
    for (agent, text) in &members.0 {
        ensure!(text.is_string() || text.is_null(), "`{name}.{agent}`: expected that agent's answer as a text");
        answers.push(Answer::new(agent, text.text()?));
    }
    Ok(answers)
}

/// The words of a chat message from a model, in OpenAI's form or LangChain's.
fn message_text(value: Json) -> Option<Json> {
    let members = value.members()?;
    let is_from_model =
        members.first_of(&["role", "type"]).is_some_and(|who| ["\"assistant\"", "\"ai\""].contains(&who.0));
    members.get("content").filter(|content| is_from_model && content.is_string())
}

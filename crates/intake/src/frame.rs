//! One JSON object that holds many cases: a data frame as pandas and `datasets` write it, or a tool's report of a run.

use std::borrow::Cow;

use crate::entry::flattened;
use crate::fields::Role;
use crate::members::{Json, Members, object};
use crate::record::located;
use crate::{Fields, Position, Record};

/// How far down a report its list of cases is looked for.
const WRAPPER_DEPTH: usize = 2;

/// `None` if the input is anything else, such as one case.
pub(crate) fn records<'a>(input: &'a [u8], fields: &Fields) -> Option<Vec<Record<'a>>> {
    let members: Members = serde_json::from_slice(input).ok()?;
    if fields.make_a_case(members.names()) {
        return by_column(&members, fields);
    }
    if let Some(rows) = under_header(&members, fields) {
        return Some(rows);
    }
    let cases = by_index(&members, fields).or_else(|| wrapped(&members, fields, WRAPPER_DEPTH))?;
    Some(located(input, cases.into_iter().map(|case| case.0.as_bytes())))
}

fn row<'a>(index: usize, json: String) -> Record<'a> {
    Record { position: Position::Row(index + 1), json: Ok(Cow::Owned(json.into_bytes())) }
}

/// `{"question": {"0": …, "1": …}, …}` or `{"question": […, …], …}`, where every column has the same rows.
fn by_column<'a>(members: &Members, fields: &Fields) -> Option<Vec<Record<'a>>> {
    let mut index: Option<Vec<String>> = None;
    let mut columns: Vec<Vec<Json>> = Vec::new();
    for (name, column) in &members.0 {
        let (labels, cells): (Vec<String>, Vec<Json>) = match column.members() {
            Some(cells) => cells.0.into_iter().unzip(),
            None => column.items()?.into_iter().enumerate().map(|(at, cell)| (at.to_string(), cell)).unzip(),
        };
        // A list of objects is one conversation, and no column of them.
        let is_text = matches!(fields.role_of(name), Some(Role::Query | Role::Messages));
        if *index.get_or_insert_with(|| labels.clone()) != labels
            || is_text && cells.iter().any(|cell| cell.0.starts_with('{'))
        {
            return None;
        }
        columns.push(cells);
    }
    let cells = |at: usize| members.names().zip(columns.iter().map(move |column| column[at]));
    Some((0..index?.len()).map(|at| row(at, object(cells(at)))).collect())
}

/// `{"columns": […], "data": [[…], …]}`.
fn under_header<'a>(members: &Members, fields: &Fields) -> Option<Vec<Record<'a>>> {
    let names: Vec<String> = serde_json::from_str(members.get("columns")?.0).ok()?;
    if !fields.make_a_case(names.iter().map(String::as_str)) {
        return None;
    }
    let mut rows = Vec::new();
    for (at, cells) in members.get("data")?.items()?.into_iter().enumerate() {
        let cells = cells.items().filter(|cells| cells.len() == names.len())?;
        rows.push(row(at, object(names.iter().map(String::as_str).zip(cells))));
    }
    Some(rows)
}

/// `{"0": {case}, "1": {case}}`.
fn by_index<'a>(members: &Members<'a>, fields: &Fields) -> Option<Vec<Json<'a>>> {
    let cases: Vec<Json> = members.0.iter().map(|&(_, value)| value).collect();
    (!cases.is_empty() && cases.iter().all(|&case| is_case(case, fields))).then_some(cases)
}

/// `{"testCases": [{case}, …], …}`: the one list of cases in it.
fn wrapped<'a>(members: &Members<'a>, fields: &Fields, depth: usize) -> Option<Vec<Json<'a>>> {
    // Sources beside the list would be left unread.
    if members.names().any(|name| fields.role_of(name) == Some(Role::Sources)) {
        return None;
    }
    let mut lists = members.0.iter().filter_map(|(_, value)| match value.members() {
        Some(inner) => wrapped(&inner, fields, depth.checked_sub(1)?),
        None => value.items().filter(|items| items.iter().any(|&item| is_case(item, fields))),
    });
    let list = lists.next()?;
    lists.next().is_none().then_some(list)
}

fn is_case(value: Json, fields: &Fields) -> bool {
    value.members().is_some_and(|members| fields.make_a_case(flattened(members, fields).names()))
}

//! Writes each value of a tree or a table as one line, with its record's name and its key.

use nexus_claims::Span;
use rustc_hash::FxHashSet;

use super::Cell;
use super::units::Key;
use crate::read::json::{Node, Value};
use crate::read::rendering::{Field, FieldValue, Rendering};
use crate::read::words::WordList;

/// A longer value is text, and no name for its record. A longer key is cut, since every line repeats it.
const NAME_BYTES: usize = 48;

static NAMING_KEYS: WordList = WordList::new("name title label id sku");
static YES: WordList = WordList::new("true yes ✅ ✓ ✔ ☑");
static NO: WordList = WordList::new("false no ❌ ✗ ✘ ✖");
static UNKNOWN: WordList = WordList::new("null n/a nan unknown - — –");

/// Where in a record a value is.
#[derive(Clone, Default)]
struct Path {
    owner: String,
    parent: String,
    currency: Option<String>,
}

pub(super) fn write_documents(documents: &[Node], rendering: &mut Rendering) {
    if let [Node { value: Value::Object(members), .. }] = documents {
        // All of a lone record is about the one thing that it names, so that is its heading.
        if let Some((name, origin)) = given_name(members) {
            rendering.end_paragraph();
            rendering.write("# ");
            rendering.push(&one_line(name), origin);
        }
        write_members(members, &Path::default(), rendering);
    } else {
        write_items(documents, "", &Path::default(), rendering);
    }
}

fn write_members(members: &[(String, Node)], path: &Path, rendering: &mut Rendering) {
    let currency =
        members.iter().find(|(key, _)| key.eq_ignore_ascii_case("currency")).and_then(|(_, node)| scalar(node));
    let currency = currency.filter(|code| code.len() == 3).map(str::to_owned).or(path.currency.clone());
    let path = Path { currency, ..path.clone() };
    for (key, node) in members {
        match &node.value {
            Value::Null => write_field(&path, key, "", &node.span, rendering),
            Value::Scalar(value) => write_field(&path, key, value, &node.span, rendering),
            Value::List(items) if items.is_empty() => write_field(&path, key, "no", &node.span, rendering),
            Value::List(items) => write_items(items, key, &path, rendering),
            Value::Object(inner) => {
                // Deeper down, the outer key says whose value it is: `plans.team.limits.seats`.
                let owner = join(&path.owner, &path.parent);
                write_members(inner, &Path { owner, parent: Key::read(short(key)).words, ..path.clone() }, rendering);
            }
        }
    }
}

fn write_items(items: &[Node], key: &str, path: &Path, rendering: &mut Rendering) {
    let scalars: Vec<&str> = items.iter().filter_map(scalar).collect();
    if let (Some(first), Some(last)) = (items.first(), items.last())
        && scalars.len() == items.len()
    {
        return write_field(path, key, &scalars.join(", "), &(first.span.start..last.span.end), rendering);
    }
    for item in items {
        match &item.value {
            Value::Null => {}
            Value::Scalar(value) => write_field(path, key, value, &item.span, rendering),
            Value::List(inner) => write_items(inner, key, path, rendering),
            Value::Object(members) => {
                let name = match given_name(members) {
                    Some((name, _)) => one_line(name),
                    None => labels(members.iter().filter_map(|(key, node)| Some((key.as_str(), scalar(node)?)))),
                };
                // With no name, an item is known by its list, unless its keys say that already.
                let list = Key::read(short(key)).words;
                let first_word = list.split(' ').next().unwrap_or_default().trim_end_matches('s');
                let is_repeated = members.iter().all(|(key, _)| key.to_lowercase().starts_with(first_word));
                let parent = if name.is_empty() && !is_repeated { list } else { String::new() };
                write_members(members, &Path { owner: join(&path.owner, &name), parent, ..path.clone() }, rendering);
            }
        }
    }
}

/// Writes a table whose first row is its header.
pub(crate) fn write_table(rows: &[Vec<Cell>], rendering: &mut Rendering) {
    let Some((header, body)) = rows.split_first() else { return };
    // A table that only lays out a page has no header, and its cells are paragraphs.
    if body.is_empty() || header.len() < 2 || header.iter().any(|name| name.text.len() > 2 * NAME_BYTES) {
        for cell in rows.iter().flatten() {
            rendering.end_paragraph();
            rendering.push(&one_line(&cell.text), &cell.span);
        }
        return rendering.end_paragraph();
    }
    // Labels beside their values need no header, so the first row may be one of them.
    if let [label, value] = &header[..]
        && value.text.contains(|c: char| c.is_ascii_digit())
    {
        write_field(&Path::default(), &label.text, &value.text, &value.span, rendering);
    }
    let keys = column_keys(header);
    for (row, owner) in body.iter().zip(row_names(&keys, body)) {
        let cells = || row.iter().enumerate().map(|(at, cell)| (keys.get(at).map_or("", String::as_str), cell));
        let currency =
            cells().find(|(key, _)| key.eq_ignore_ascii_case("currency")).map(|(_, cell)| cell.text.trim().to_owned());
        let path = Path { owner, parent: String::new(), currency };
        for (key, cell) in cells() {
            write_field(&path, key, &cell.text, &cell.span, rendering);
        }
    }
}

/// In a header that is all in capitals, "PRICE" is a word and no acronym. "US" still is one.
fn column_keys(header: &[Cell]) -> Vec<String> {
    let is_in_capitals = header.iter().all(|name| !name.text.contains(char::is_lowercase));
    let key = |name: &Cell| match name.text.trim() {
        name if is_in_capitals && name.len() > 2 => name.to_lowercase(),
        name => name.to_owned(),
    };
    header.iter().map(key).collect()
}

/// Each row goes by the labels that it opens with, and by the column that names the rows if that stands further on.
fn row_names(keys: &[String], body: &[Vec<Cell>]) -> Vec<String> {
    let key = |column: usize| keys.get(column).map_or("", String::as_str);
    let opening = |row: &Vec<Cell>| labels(row.iter().enumerate().map(|(at, cell)| (key(at), cell.text.trim())));
    let openings: Vec<String> = body.iter().map(opening).collect();
    let values = |column: usize| body.iter().map(move |row| row.get(column).map_or("", |cell| cell.text.trim()));

    // A `start_date` is a fact about its row and an `id` says nothing of it, while a `date` or a `year` is its subject.
    let first_key = key(0).to_lowercase();
    let opens_with_fact = first_key.ends_with("date") && first_key != "date";
    let are_named = are_distinct(openings.iter().map(String::as_str)) && !opens_with_fact && !first_key.ends_with("id");
    let worded: Vec<usize> =
        (0..keys.len()).filter(|&column| values(column).all(|value| is_label("", value))).collect();
    let called_name = worded.iter().find(|&&column| key(column).eq_ignore_ascii_case("name"));
    let telling = worded.iter().find(|&&column| !are_named && are_distinct(values(column)));
    let Some(&column) = called_name.or(telling) else { return openings };

    let name = |(value, opening): (&str, String)| match value {
        _ if opening.contains(value) => opening,
        _ if opens_with_fact => one_line(value),
        _ => join(&one_line(value), &opening),
    };
    values(column).zip(openings).map(name).collect()
}

/// Whether each is a name, and no two are the same.
fn are_distinct<'a>(mut names: impl Iterator<Item = &'a str>) -> bool {
    let mut seen = FxHashSet::default();
    names.all(|name| !name.is_empty() && seen.insert(name))
}

fn write_field(path: &Path, key: &str, value: &str, origin: &Span, rendering: &mut Rendering) {
    let (key, value) = (Key::read(short(key)), with_plain_digits(&one_line(value)));
    let folded = value.trim_end_matches('\u{fe0f}').to_lowercase();
    let (kind, spelled) = match folded.as_str() {
        word if YES.has(word) => (FieldValue::Yes, "yes".to_owned()),
        word if NO.has(word) => (FieldValue::No, "no".to_owned()),
        word if word.is_empty() || UNKNOWN.has(word) => (FieldValue::Unknown, "unknown".to_owned()),
        _ => (FieldValue::Other, key.spell(&value, path.currency.as_deref())),
    };
    rendering.end_paragraph();
    let owner = rendering.write(if path.owner == value { "" } else { &path.owner });
    rendering.write(if owner.is_empty() { "" } else { " " });
    let parent = rendering.write(&path.parent);
    rendering.write(if parent.is_empty() { "" } else { " " });
    let key = rendering.write(&key.words);
    rendering.write(if owner.start == key.end { "" } else { ": " });
    rendering.write(&spelled);
    let end = rendering.write(if spelled.ends_with(['.', '!', '?']) { "" } else { "." }).end;
    let span = owner.start..end;
    rendering.note_origin(span.clone(), origin);
    rendering.fields.push(Field { span, owner, parent, key, value: kind });
    rendering.end_paragraph();
}

/// The value of the member that names its record.
fn given_name(members: &[(String, Node)]) -> Option<(&str, &Span)> {
    let named_by = |is_naming: &dyn Fn(&str) -> bool| {
        members.iter().find_map(|(key, node)| {
            let last_word = Key::read(short(key)).words.rsplit(' ').next()?.to_lowercase();
            let name = scalar(node).filter(|name| name.len() <= NAME_BYTES && is_naming(&last_word))?;
            Some((name, &node.span))
        })
    };
    named_by(&|key| key == "name").or_else(|| named_by(&|key| NAMING_KEYS.has(key)))
}

/// What names a row: the one or two short cells that it opens with, if they are no plain quantities.
fn labels<'a>(cells: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let cells: Vec<_> = cells.take(3).collect();
    // The last cell of a row is what it tells, and no part of its name.
    let names = cells[..cells.len().saturating_sub(1)].iter().copied().take_while(|(key, value)| is_label(key, value));
    names.map(|(_, value)| one_line(value)).collect::<Vec<_>>().join(" ")
}

fn is_label(key: &str, value: &str) -> bool {
    let key = key.to_lowercase();
    let is_year = key.ends_with("year") || key.ends_with("date") || key.ends_with("id");
    let is_word =
        value.starts_with(char::is_alphabetic) && !YES.has(&value.to_lowercase()) && !NO.has(&value.to_lowercase());
    value.len() <= NAME_BYTES && (is_word || is_year && !value.contains(':'))
}

fn scalar(node: &Node) -> Option<&str> {
    match &node.value {
        Value::Scalar(text) => Some(text),
        _ => None,
    }
}

fn join(outer: &str, inner: &str) -> String {
    let joined = format!("{outer} {inner}");
    joined[joined.ceil_char_boundary(joined.len().saturating_sub(2 * NAME_BYTES))..].trim().to_owned()
}

fn short(key: &str) -> &str {
    &key[..key.floor_char_boundary(2 * NAME_BYTES)]
}

/// Japanese and Chinese keyboards type "４０".
fn with_plain_digits(text: &str) -> String {
    let plain = |letter: char| char::from_digit(u32::from(letter).wrapping_sub(u32::from('０')), 10).unwrap_or(letter);
    text.chars().map(plain).collect()
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

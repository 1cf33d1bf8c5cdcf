//! The names that tools give to the parts of a case.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, bail};

/// What a member or a column is to its case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Id,
    Query,
    Answers,
    Sources,
    Schema,
    Messages,
    Label,
}

impl Role {
    const ALL: [Self; 7] =
        [Self::Id, Self::Query, Self::Answers, Self::Sources, Self::Schema, Self::Messages, Self::Label];

    /// Our own name comes first.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::Id => &["id"],
            Self::Query => &["query", "question", "user_input", "input"],
            Self::Answers => &["answers", "answer", "response", "multi_responses", "actual_output", "output"],
            Self::Sources => &[
                "sources",
                "source",
                "context",
                "contexts",
                "retrieved_contexts",
                "retrieval_context",
                "source_nodes",
                "source_documents",
            ],
            Self::Schema => &["schema"],
            Self::Messages => &["messages"],
            Self::Label => &["label"],
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.names()[0])
    }
}

/// Whether two names differ only in case and in what joins their words: `actual_output`, `actualOutput`, "Actual output".
pub(crate) fn is_same_name(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.trim().chars().filter(|c| !matches!(c, '_' | '-' | ' ' | '\u{a0}')).map(|c| c.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}

/// A user's word that a member has a role, written as `ROLE=NAME`.
#[derive(Clone, Debug)]
pub struct Field {
    role: Role,
    name: String,
}

impl FromStr for Field {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (role, name) = text.split_once('=').context("write it as ROLE=NAME, such as sources=passages")?;
        let Some(role) = Fields::default().role_of(role) else {
            bail!("`{role}` is no role: use query, answers, sources, id, label, schema or messages");
        };
        Ok(Self { role, name: name.to_owned() })
    }
}

/// Which member has which role. A role that the user has named members for is not looked for under its usual names.
#[derive(Clone, Debug, Default)]
pub struct Fields(pub Vec<Field>);

impl Fields {
    pub(crate) fn role_of(&self, name: &str) -> Option<Role> {
        if let Some(field) = self.0.iter().find(|field| is_same_name(&field.name, name)) {
            return Some(field.role);
        }
        let is_called = |role: &Role| role.names().iter().any(|usual| is_same_name(usual, name));
        Role::ALL.into_iter().filter(|&role| !self.is_chosen(role)).find(is_called)
    }

    pub(crate) fn is_chosen(&self, role: Role) -> bool {
        self.chosen(role).next().is_some()
    }

    pub(crate) fn chosen(&self, role: Role) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |field| field.role == role).map(|field| field.name.as_str())
    }

    /// Whether members of these names are enough for a case.
    pub(crate) fn make_a_case<'n>(&self, names: impl Iterator<Item = &'n str>) -> bool {
        let roles: Vec<Role> = names.filter_map(|name| self.role_of(name)).collect();
        roles.contains(&Role::Messages) || roles.contains(&Role::Answers) && roles.contains(&Role::Query)
    }

    /// For a message: the names that a role is looked for under.
    pub(crate) fn expected(&self, role: Role) -> String {
        let names: Vec<&str> = if self.is_chosen(role) { self.chosen(role).collect() } else { role.names().to_vec() };
        listed(&names, "or")
    }
}

/// "`a`, `b` or `c`".
pub(crate) fn listed(names: &[&str], conjunction: &str) -> String {
    match names {
        [] => String::new(),
        [only] => format!("`{only}`"),
        [others @ .., last] => format!("`{}` {conjunction} `{last}`", others.join("`, `")),
    }
}

//! The approved definition of each tool. The first one seen counts as approved.

use nexus_evidence::Digest;
use nexus_evidence::body::Approval;

use crate::{Error, Log, Result, Tx, new_trace_id};

/// A tool that a proxy has seen.
#[derive(Clone, Debug)]
pub struct Tool {
    /// Its server's name.
    pub server: String,
    /// Its name.
    pub name: String,
    /// The hash of the approved definition.
    pub approved: Digest,
    /// The hash of the definition that was seen last.
    pub latest: Digest,
    /// Those two definitions, as JSON.
    pub definitions: [String; 2],
}

impl Log<'_> {
    /// Every tool that has been seen.
    pub fn tools(&self) -> Result<Vec<Tool>> {
        self.rows("SELECT server, name, approved, latest, approved_definition, latest_definition FROM tools ORDER BY server, name", (), |row| {
            let (server, name, approved, latest, was, is): (_, _, String, String, _, _) = row.try_into()?;
            Ok(Tool { server, name, approved: approved.parse()?, latest: latest.parse()?, definitions: [was, is] })
        })
    }

    /// The hash of a tool's approved definition.
    pub fn approved(&self, server: &str, name: &str) -> Result<Option<Digest>> {
        let hash = self.value::<String>("SELECT approved FROM tools WHERE server = ? AND name = ?", [server, name])?;
        hash.map(|hash| hash.parse().map_err(Error::damaged)).transpose()
    }
}

impl Tx<'_> {
    /// Notes a definition that a server listed.
    pub fn see_tool(&self, server: &str, name: &str, hash: Digest, definition: &str) -> Result<()> {
        let sql = "INSERT INTO tools VALUES (?1, ?2, ?3, ?3, ?4, ?4)
            ON CONFLICT (server, name) DO UPDATE SET latest = ?3, latest_definition = ?4 WHERE tools.latest != ?3";
        self.execute(sql, (server, name, hash.to_string(), definition)).map(drop)
    }

    /// Approves the definition that was seen last, and logs that.
    pub fn approve(&mut self, Tool { server, name, latest, definitions: [_, definition], .. }: &Tool) -> Result<()> {
        self.execute(
            "UPDATE tools SET approved = ?, approved_definition = ? WHERE server = ? AND name = ?",
            (latest.to_string(), definition, server, name),
        )?;
        let approval =
            Approval { mcp_deployment_id: server.clone(), tool_name: name.clone(), tool_schema_hash: *latest };
        self.record(&new_trace_id(), &approval, &[]).map(drop)
    }
}

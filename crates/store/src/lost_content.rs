//! Content that is gone, though no erasure was logged.

use jiff::Timestamp;
use nexus_evidence::body::{Execution, Kind};
use nexus_evidence::{Entry, Version};

use crate::log::parse;
use crate::{Error, Log, Result};

/// The entries that may have had content, have none, and are followed by no erasure.
const WITHOUT_CONTENT: &str = "SELECT leaf FROM entries
    WHERE kind IN ('intent', 'execution', 'provenance') AND leaf != ''
    AND NOT EXISTS (SELECT 1 FROM contents WHERE contents.position = entries.position)
    AND NOT EXISTS (SELECT 1 FROM entries AS later
        WHERE later.trace_id = entries.trace_id AND later.kind = 'erasure' AND later.position > entries.position)";

/// Whether the log with this DID always keeps content with such an entry.
fn came_with_content(Entry { envelope, .. }: &Entry, did: &str) -> bool {
    // A caller of version 0.5 sends only hashes.
    if envelope.header.version != Version::Nexus {
        return false;
    }
    match envelope.header.kind {
        Kind::Execution => envelope.body::<Execution>().is_ok_and(|execution| execution.result.is_some()),
        // Another party's intent may have come with other arguments than it signs, and those are not kept.
        _ => envelope.signer().is_some_and(|kid| kid.did() == did),
    }
}

impl Log<'_> {
    fn each_with_lost_content(
        &self,
        condition: &str,
        params: Vec<rusqlite::types::Value>,
        visit: &mut dyn FnMut(Entry) -> Result<()>,
    ) -> Result<()> {
        let did = self.did()?;
        self.db.each(&format!("{WITHOUT_CONTENT} {condition}"), &params, &mut |row| {
            let entry = parse(row.text(0)?)?;
            if came_with_content(&entry, &did) { visit(entry) } else { Ok(()) }
        })
    }

    /// Fails if the arguments or the output of a call are gone with no erasure.
    pub(crate) fn check_no_content_is_lost(&self) -> Result<()> {
        self.each_with_lost_content("", Vec::new(), &mut |entry| {
            Err(Error::Damaged(format!(
                "the content of entry {} is gone, and no erasure is logged. `nexus log erase` with that entry's trace, \
                 or with --before, gives it up",
                entry.index
            )))
        })
    }

    pub(crate) fn has_lost_content(&self, trace_id: &str) -> Result<bool> {
        let mut is_lost = false;
        self.each_with_lost_content("AND trace_id = ?", vec![trace_id.to_owned().into()], &mut |_| {
            is_lost = true;
            Ok(())
        })?;
        Ok(is_lost)
    }

    /// The traces whose content from before `time` is gone with no erasure.
    pub fn traces_with_lost_content(&self, before: Timestamp) -> Result<Vec<String>> {
        let mut traces = Vec::new();
        self.each_with_lost_content("AND time < ?", vec![before.as_millisecond().into()], &mut |entry| {
            traces.push(entry.envelope.header.trace_id);
            Ok(())
        })?;
        Ok(traces)
    }
}

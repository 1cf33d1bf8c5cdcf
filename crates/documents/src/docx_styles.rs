//! The styles of a Word file that hide or strike out their text (ECMA-376, part 1, section 17.7).

use std::collections::HashMap;

use anyhow::Result;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::docx::attribute;

/// How many styles may be based on each other.
const DEPTH: usize = 32;
const MARKS: [&str; 3] = ["vanish", "strike", "dstrike"];

/// Which of the [`MARKS`] a style or a run turns on or off.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hiding([Option<bool>; MARKS.len()]);

impl Hiding {
    /// Takes note of `tag`, if it is such a mark.
    pub fn read(&mut self, tag: &BytesStart) {
        if let Some(mark) = MARKS.iter().position(|mark| *mark == tag.local_name().as_ref()) {
            self.0[mark] = Some(!["0", "false", "off"].contains(&&*attribute(tag, "val")));
        }
    }

    /// What this leaves open is as `base` has it.
    pub fn over(self, base: Self) -> Self {
        Self(std::array::from_fn(|mark| self.0[mark].or(base.0[mark])))
    }

    pub fn hides(self) -> bool {
        self.0.contains(&Some(true))
    }
}

#[derive(Default)]
struct Style {
    hiding: Hiding,
    based_on: String,
}

/// By their ids.
#[derive(Default)]
pub(crate) struct Styles(HashMap<String, Style>);

impl Styles {
    pub fn read(xml: &str) -> Result<Self> {
        let mut reader = Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        let (mut styles, mut id, mut style) = (HashMap::new(), String::new(), Style::default());
        loop {
            match reader.read_event()? {
                Event::Start(tag) => match tag.local_name().as_ref() {
                    "style" => (id, style) = (attribute(&tag, "styleId"), Style::default()),
                    "basedOn" => style.based_on = attribute(&tag, "val"),
                    "rPrChange" => _ = reader.read_to_end(tag.name())?,
                    _ => style.hiding.read(&tag),
                },
                Event::End(tag) if tag.local_name().as_ref() == "style" => {
                    styles.insert(std::mem::take(&mut id), std::mem::take(&mut style));
                }
                Event::Eof => return Ok(Self(styles)),
                _ => {}
            }
        }
    }

    pub fn hiding(&self, id: &str) -> Hiding {
        let lineage = std::iter::successors(self.0.get(id), |style| self.0.get(&style.based_on));
        lineage.take(DEPTH).fold(Hiding::default(), |own, base| own.over(base.hiding))
    }
}

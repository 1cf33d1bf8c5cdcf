//! A source written out again as plain statements, with the way back to where each part came from.

use nexus_claims::Span;

#[derive(Default)]
pub(crate) struct Rendering {
    pub text: String,
    pub origins: Origins,
    /// The fields of its records, in order.
    pub fields: Vec<Field>,
}

/// Each part of a rendering, with the part of the original that it stands for.
#[derive(Default)]
pub(crate) struct Origins(Vec<(Span, Span)>);

/// One value of a record. The spans are in the rendering.
pub(crate) struct Field {
    /// The whole line.
    pub span: Span,
    /// The name of the record, where there are several.
    pub owner: Span,
    /// The key of the object that holds it.
    pub parent: Span,
    pub key: Span,
    pub value: FieldValue,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FieldValue {
    Yes,
    No,
    Unknown,
    Other,
}

impl Rendering {
    /// Appends `text`, which stands for the part `origin` of the original, and returns where it is.
    pub fn push(&mut self, text: &str, origin: &Span) -> Span {
        let span = self.write(text);
        self.note_origin(span.clone(), origin);
        span
    }

    /// Appends `text`, which stands for nothing by itself.
    pub fn write(&mut self, text: &str) -> Span {
        let start = self.text.len();
        self.text.push_str(text);
        start..self.text.len()
    }

    pub fn note_origin(&mut self, rendered: Span, origin: &Span) {
        self.origins.0.push((rendered, origin.clone()));
    }

    /// Appends another rendering of the same original, as paragraphs of its own.
    pub fn append(&mut self, other: Self) {
        self.end_paragraph();
        let start = self.write(&other.text).start;
        let moved = |span: Span| span.start + start..span.end + start;
        self.origins.0.extend(other.origins.0.into_iter().map(|(rendered, origin)| (moved(rendered), origin)));
        for Field { span, owner, parent, key, value } in other.fields {
            self.fields.push(Field {
                span: moved(span),
                owner: moved(owner),
                parent: moved(parent),
                key: moved(key),
                value,
            });
        }
        self.end_paragraph();
    }

    pub fn end_paragraph(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push_str("\n\n");
        }
    }
}

impl Origins {
    /// The part of the original behind `span`: the same bytes where they were copied, else all that was rewritten.
    pub fn locate(&self, span: &Span) -> Span {
        let first = self.0.partition_point(|(rendered, _)| rendered.end <= span.start);
        let count = self.0[first..].partition_point(|(rendered, _)| rendered.start < span.end);
        let parts = &self.0[first..first + count];
        let (Some((opening, from)), Some((closing, to))) = (parts.first(), parts.last()) else { return 0..0 };
        let start = if opening.len() == from.len() {
            from.start + span.start.saturating_sub(opening.start)
        } else {
            from.start
        };
        let end = if closing.len() == to.len() { to.end - closing.end.saturating_sub(span.end) } else { to.end };
        start.min(end)..start.max(end)
    }
}

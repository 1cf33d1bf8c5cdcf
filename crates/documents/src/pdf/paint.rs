//! What a page paints beside its text (ISO 32000-1, sections 8.5 and 8.6), as far as that decides which text a reader sees.

use lopdf::Object;

/// With more backdrops than this, any text may stand on one.
const BACKDROPS: usize = 512;
/// How many strokes at one height are held against a glyph.
const NEAR_STROKES: usize = 64;
/// The thickest stroke that strikes text out, in points.
const THIN: f32 = 2.0;

/// An upright box on the page.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub left: f32,
    pub bottom: f32,
    pub right: f32,
    pub top: f32,
}

impl Area {
    pub const EVERYWHERE: Self = Self { left: f32::MIN, bottom: f32::MIN, right: f32::MAX, top: f32::MAX };

    pub fn at((x, y): (f32, f32)) -> Self {
        Self { left: x, bottom: y, right: x, top: y }
    }

    pub fn reaching(self, (x, y): (f32, f32)) -> Self {
        Self { left: self.left.min(x), bottom: self.bottom.min(y), right: self.right.max(x), top: self.top.max(y) }
    }

    pub fn is_within(self, reach: f32, (x, y): (f32, f32)) -> bool {
        (self.left - reach..=self.right + reach).contains(&x) && (self.bottom - reach..=self.top + reach).contains(&y)
    }

    /// The height of its middle.
    pub fn level(self) -> f32 {
        f32::midpoint(self.bottom, self.top)
    }
}

/// Whether an operator that sets the colour of fills sets white. With `sc`, one number may be an amount of ink.
pub(super) fn is_white(operator: &str, operands: &[Object]) -> bool {
    let all = |test: fn(f32) -> bool| operands.iter().all(|number| number.as_float().is_ok_and(test));
    match (operator, operands.len()) {
        ("g", 1) | ("rg" | "sc" | "scn", 3) => all(|light| light > 0.98),
        ("k", 4) => all(|ink| ink < 0.02),
        _ => false,
    }
}

#[derive(Default)]
pub(super) struct Paint {
    /// The parts of the path that is being built.
    path: Vec<Area>,
    /// The pictures and coloured fills so far, on which white text shows.
    backdrops: Vec<Area>,
    /// The thin level strokes so far.
    pub strokes: Vec<Area>,
}

impl Paint {
    pub fn start_part(&mut self, part: Area) {
        self.path.push(part);
    }

    pub fn extend_part(&mut self, point: (f32, f32)) {
        if let Some(part) = self.path.last_mut() {
            *part = part.reaching(point);
        }
    }

    /// Ends the path with the operator that paints it.
    pub fn end_path(&mut self, operator: &str, is_fill_white: bool) {
        let is_filled = operator.starts_with(['f', 'F', 'b', 'B']) && !is_fill_white;
        let is_stroked = operator.starts_with(['s', 'S', 'b', 'B']);
        for part in std::mem::take(&mut self.path) {
            let is_thin = part.top - part.bottom <= THIN && part.right - part.left > THIN;
            if is_thin && (is_filled || is_stroked) {
                self.strokes.push(part);
            } else if is_filled {
                self.add_backdrop(part);
            }
        }
    }

    pub fn add_backdrop(&mut self, area: Area) {
        if self.backdrops.len() >= BACKDROPS {
            self.backdrops = vec![Area::EVERYWHERE];
        }
        self.backdrops.push(area);
    }

    pub fn has_backdrop(&self, reach: f32, point: (f32, f32)) -> bool {
        self.backdrops.iter().any(|backdrop| backdrop.is_within(reach, point))
    }
}

/// Of `strokes`, which are sorted by level, those that run through the middle of small letters on this baseline.
pub(super) fn through_letters(strokes: &[Area], baseline: f32, size: f32) -> &[Area] {
    let start = strokes.partition_point(|stroke| stroke.level() < baseline + 0.18 * size);
    let end = strokes.partition_point(|stroke| stroke.level() <= baseline + 0.45 * size);
    strokes.get(start..end.min(start + NEAR_STROKES)).unwrap_or_default()
}

//! Follows a page's drawing operators (ISO 32000-1, sections 8.4 and 9.4), and keeps its text as lines.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use lopdf::content::{Content, Operation};
use lopdf::{Dictionary, Document, Object, ObjectId};

use super::font::Font;
use super::paint::{self, Area, Paint};
use crate::markdown::raised;

/// The bytes of operators on one page, with each form counted as often as it is drawn.
const PAGE_BYTES: usize = 32 << 20;
/// How deep forms may hold forms, and pages inherit from their parents.
const DEPTH: usize = 32;
/// Gaps, as shares of the font's size: between words, and between a table's columns.
const WORD_GAP: f32 = 0.15;
const COLUMN_GAP: f32 = 1.1;
/// With fewer letters than this beside a picture, a page is a scan with a stamp or a number on it.
const CAPTION_LETTERS: usize = 40;

/// Text on one baseline, with no wide gap in it. `left` and `right` run along the text, and `baseline` up from it.
pub(super) struct Line {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
}

#[derive(Default)]
pub(super) struct Page {
    /// In the order drawn, which is nearly always the order of reading.
    pub lines: Vec<Line>,
    has_picture: bool,
    is_damaged: bool,
}

impl Page {
    pub fn is_unread(&self) -> bool {
        let letters: usize = self.lines.iter().map(|line| line.text.chars().count()).sum();
        let unknown: usize = self.lines.iter().map(|line| line.text.matches(char::REPLACEMENT_CHARACTER).count()).sum();
        self.is_damaged || self.has_picture && letters < CAPTION_LETTERS || 10 * unknown > letters
    }

    /// Those of `strokes` that strike text out. A table's or a chart's rule is longer than the text that it crosses.
    fn strikes(&self, mut strokes: Vec<Area>) -> Vec<Area> {
        strokes.sort_by(|a, b| a.level().total_cmp(&b.level()));
        let mut strikes = Vec::new();
        for line in &self.lines {
            let is_inside =
                |stroke: &&Area| stroke.left > line.left - line.size && stroke.right < line.right + line.size;
            strikes.extend(paint::through_letters(&strokes, line.baseline, line.size).iter().filter(is_inside));
        }
        strikes.sort_by(|a: &Area, b| a.level().total_cmp(&b.level()));
        strikes
    }

    /// Adds a glyph that starts at `left`. Without the font's widths, where the last one ended is only a guess.
    fn add(&mut self, text: &str, place: Line, is_exact: bool) {
        let Some(line) = self.lines.last_mut().filter(|line| continues(line, &place)) else {
            if !["", " "].contains(&text) {
                self.lines.push(Line { text: text.to_owned(), ..place });
            }
            return;
        };
        let word_gap = if is_exact { WORD_GAP } else { 2.0 * WORD_GAP };
        if (text == " " || place.left - line.right > word_gap * line.size) && !line.text.ends_with(' ') {
            line.text.push(' ');
        }
        if text == " " {
            // A row of spaces does not bridge the gap between two columns.
            return;
        }
        if place.size < 0.9 * line.size && place.baseline - line.baseline > 0.15 * line.size {
            line.text.push_str(&raised(text));
        } else {
            line.text.push_str(text);
        }
        line.right = place.right;
        if place.size > line.size {
            (line.size, line.baseline) = (place.size, place.baseline);
        }
    }
}

fn is_struck(glyph: &Line, strikes: &[Area]) -> bool {
    let middle = f32::midpoint(glyph.left, glyph.right);
    let near = paint::through_letters(strikes, glyph.baseline, glyph.size);
    near.iter().any(|strike| (strike.left..strike.right).contains(&middle))
}

fn continues(line: &Line, next: &Line) -> bool {
    let size = line.size.max(next.size);
    (next.baseline - line.baseline).abs() < 0.6 * size
        && next.left > line.left - size
        && next.left - line.right < COLUMN_GAP * size
}

/// `[a, b, c, d, e, f]`, as the format writes it.
#[derive(Clone, Copy)]
struct Matrix([f32; 6]);

impl Matrix {
    const IDENTITY: Self = Self::shift(0.0, 0.0);

    const fn shift(x: f32, y: f32) -> Self {
        Self([1.0, 0.0, 0.0, 1.0, x, y])
    }

    fn read(numbers: &[Object]) -> Option<Self> {
        let numbers: Vec<f32> = numbers.iter().filter_map(|number| number.as_float().ok()).collect();
        numbers.try_into().ok().map(Self)
    }

    fn apply(self, x: f32, y: f32) -> (f32, f32) {
        let Self([a, b, c, d, e, f]) = self;
        (a * x + c * y + e, b * x + d * y + f)
    }

    /// The box around a rectangle.
    fn area(self, x: f32, y: f32, width: f32, height: f32) -> Area {
        let corners = [(x + width, y), (x, y + height), (x + width, y + height)];
        corners.into_iter().fold(Area::at(self.apply(x, y)), |area, (x, y)| area.reaching(self.apply(x, y)))
    }

    fn then(self, Self([g, h, i, j, k, l]): Self) -> Self {
        let Self([a, b, c, d, e, f]) = self;
        Self([a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + l])
    }
}

/// What `q` saves and `Q` restores.
#[derive(Clone, Copy)]
struct State {
    transform: Matrix,
    text: Matrix,
    line_start: Matrix,
    font: Option<usize>,
    size: f32,
    letter_spacing: f32,
    word_spacing: f32,
    stretch: f32,
    leading: f32,
    rise: f32,
    is_fill_white: bool,
    /// How glyphs are painted. With 0, they are only filled.
    render_mode: i64,
}

impl State {
    const START: Self = Self {
        transform: Matrix::IDENTITY,
        text: Matrix::IDENTITY,
        line_start: Matrix::IDENTITY,
        font: None,
        size: 0.0,
        letter_spacing: 0.0,
        word_spacing: 0.0,
        stretch: 1.0,
        leading: 0.0,
        rise: 0.0,
        is_fill_white: false,
        render_mode: 0,
    };

    fn start_line(&mut self, start: Matrix) {
        self.text = start;
        self.line_start = start;
    }

    fn move_line(&mut self, x: f32, y: f32) {
        self.start_line(Matrix::shift(x, y).then(self.line_start));
    }

    fn advance(&mut self, distance: f32) {
        self.text = Matrix::shift(distance * self.stretch, 0.0).then(self.text);
    }

    /// Where a glyph of this width goes. It is measured along the text, so a turned page reads like any other.
    fn place(&self, width: f32) -> Option<Line> {
        let scaled = Matrix([self.size * self.stretch, 0.0, 0.0, self.size, 0.0, self.rise]);
        let Matrix([a, b, c, d, x, y]) = scaled.then(self.text).then(self.transform);
        let length = a.hypot(b);
        let left = (x * a + y * b) / length;
        let baseline = (y * a - x * b) / length;
        let line = Line { text: String::new(), left, right: left + width * length, baseline, size: c.hypot(d) };
        [line.left, line.right, line.baseline, line.size].iter().all(|number| number.is_finite()).then_some(line)
    }
}

pub(super) struct PageReader<'a> {
    file: &'a Document,
    fonts: Vec<Font<'a>>,
    /// By the address of each font's dictionary, since one that is written in place has no id.
    font_indexes: HashMap<usize, usize>,
    page: Page,
    bytes_read: usize,
    paper: Area,
    paint: Paint,
    /// The strokes that strike text out, by level. They come after their text, so a page that has any is drawn twice.
    strikes: Vec<Area>,
}

impl<'a> PageReader<'a> {
    pub fn new(file: &'a Document) -> Self {
        Self {
            file,
            fonts: Vec::new(),
            font_indexes: HashMap::new(),
            page: Page::default(),
            bytes_read: 0,
            paper: Area::EVERYWHERE,
            paint: Paint::default(),
            strikes: Vec::new(),
        }
    }

    pub fn read(&mut self, id: ObjectId) -> Result<Page> {
        let ancestors = std::iter::successors(self.file.get_dictionary(id).ok(), |node| self.child(node, b"Parent"));
        let ancestors: Vec<&Dictionary> = ancestors.take(DEPTH).collect();
        let resources = ancestors.iter().find_map(|node| self.child(node, b"Resources"));
        let find_box = |key: &[u8]| ancestors.iter().find_map(|node| self.rectangle(node, key));
        self.paper = find_box(b"CropBox").or_else(|| find_box(b"MediaBox")).unwrap_or(Area::EVERYWHERE);
        let content = self.file.get_page_content_with_limit(id, PAGE_BYTES).context("a page is too large to read")?;
        let mut page = self.draw_page(&content, resources, Vec::new())?;
        let strikes = page.strikes(std::mem::take(&mut self.paint.strokes));
        if !strikes.is_empty() {
            page = self.draw_page(&content, resources, strikes)?;
        }
        page.lines.iter_mut().for_each(|line| line.text.truncate(line.text.trim_end().len()));
        Ok(page)
    }

    fn draw_page(&mut self, content: &[u8], resources: Option<&'a Dictionary>, strikes: Vec<Area>) -> Result<Page> {
        self.bytes_read = 0;
        self.paint = Paint::default();
        self.strikes = strikes;
        self.draw(content, resources, State::START, 0)?;
        Ok(std::mem::take(&mut self.page))
    }

    fn rectangle(&self, dictionary: &Dictionary, key: &[u8]) -> Option<Area> {
        let list = dictionary.get_deref(key, self.file).ok()?.as_array().ok()?;
        let numbers: Vec<f32> = list.iter().filter_map(|number| number.as_float().ok()).collect();
        let [left, bottom, right, top] = numbers.try_into().ok()?;
        (left != right && bottom != top).then(|| Area::at((left, bottom)).reaching((right, top)))
    }

    fn child(&self, dictionary: &'a Dictionary, key: &[u8]) -> Option<&'a Dictionary> {
        dictionary.get_deref(key, self.file).ok()?.as_dict().ok()
    }

    fn resource(&self, resources: Option<&'a Dictionary>, kind: &[u8], name: Option<&Object>) -> Option<&'a Object> {
        self.child(resources?, kind)?.get_deref(name?.as_name().ok()?, self.file).ok()
    }

    fn draw(
        &mut self,
        content: &[u8],
        resources: Option<&'a Dictionary>,
        mut state: State,
        depth: usize,
    ) -> Result<()> {
        self.bytes_read += content.len() + 64;
        ensure!(self.bytes_read <= PAGE_BYTES && depth <= DEPTH, "a page is too large or too deeply nested to read");
        let content = Content::decode_strict(content).unwrap_or_else(|_| {
            self.page.is_damaged = true;
            Content { operations: Content::decode_iter(content).map_while(Result::ok).collect() }
        });
        let mut saved = Vec::new();
        for Operation { operator, operands } in &content.operations {
            let number = |at: usize| operands.get(at).and_then(|number| number.as_float().ok()).unwrap_or_default();
            match operator.as_str() {
                "q" => saved.push(state),
                "Q" => state = saved.pop().unwrap_or(state),
                "cm" => state.transform = Matrix::read(operands).unwrap_or(Matrix::IDENTITY).then(state.transform),
                "BT" => state.start_line(Matrix::IDENTITY),
                "Tm" => state.start_line(Matrix::read(operands).unwrap_or(Matrix::IDENTITY)),
                "Td" => state.move_line(number(0), number(1)),
                "TD" => {
                    state.leading = -number(1);
                    state.move_line(number(0), number(1));
                }
                "T*" => state.move_line(0.0, -state.leading),
                "Tc" => state.letter_spacing = number(0),
                "Tw" => state.word_spacing = number(0),
                "Tz" => state.stretch = number(0) / 100.0,
                "TL" => state.leading = number(0),
                "Ts" => state.rise = number(0),
                "Tf" => {
                    state.font = self.resource(resources, b"Font", operands.first()).and_then(|font| self.font(font));
                    state.size = number(1);
                }
                "Tj" => self.show(operands, &mut state),
                "TJ" => self
                    .show(operands.first().and_then(|list| list.as_array().ok()).map_or(&[], |list| list), &mut state),
                "'" | "\"" => {
                    if operator == "\"" {
                        (state.word_spacing, state.letter_spacing) = (number(0), number(1));
                    }
                    state.move_line(0.0, -state.leading);
                    self.show(&operands[operands.len().saturating_sub(1)..], &mut state);
                }
                "Tr" => state.render_mode = number(0) as i64,
                "g" | "rg" | "k" | "cs" | "sc" | "scn" => state.is_fill_white = paint::is_white(operator, operands),
                "m" => self.paint.start_part(Area::at(state.transform.apply(number(0), number(1)))),
                "re" => self.paint.start_part(state.transform.area(number(0), number(1), number(2), number(3))),
                "l" | "c" | "v" | "y" => {
                    for at in (0..operands.len()).step_by(2) {
                        self.paint.extend_part(state.transform.apply(number(at), number(at + 1)));
                    }
                }
                "S" | "s" | "f" | "F" | "f*" | "B" | "B*" | "b" | "b*" | "n" => {
                    self.paint.end_path(operator, state.is_fill_white);
                }
                "sh" => self.paint.add_backdrop(Area::EVERYWHERE),
                "BI" => self.add_picture(&state),
                "Do" => self.draw_object(operands.first(), resources, state, depth)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn add_picture(&mut self, state: &State) {
        self.page.has_picture = true;
        self.paint.add_backdrop(state.transform.area(0.0, 0.0, 1.0, 1.0));
    }

    /// A picture, or a form, which is a page within the page.
    fn draw_object(
        &mut self,
        name: Option<&Object>,
        resources: Option<&'a Dictionary>,
        mut state: State,
        depth: usize,
    ) -> Result<()> {
        let Some(Object::Stream(object)) = self.resource(resources, b"XObject", name) else { return Ok(()) };
        if !object.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|kind| kind == b"Form") {
            self.add_picture(&state);
            return Ok(());
        }
        if let Some(matrix) =
            object.dict.get(b"Matrix").and_then(Object::as_array).ok().and_then(|list| Matrix::read(list))
        {
            state.transform = matrix.then(state.transform);
        }
        let content = object.get_plain_content_with_limit(PAGE_BYTES).context("a part of a page cannot be unpacked")?;
        self.draw(&content, self.child(&object.dict, b"Resources").or(resources), state, depth + 1)
    }

    fn font(&mut self, font: &'a Object) -> Option<usize> {
        let dictionary = font.as_dict().ok()?;
        let index = self.font_indexes.entry(std::ptr::from_ref(dictionary).addr()).or_insert_with(|| {
            self.fonts.push(Font::read(dictionary, self.file));
            self.fonts.len() - 1
        });
        Some(*index)
    }

    /// Texts, with numbers between them that move the next one back, in thousandths of the font's size.
    fn show(&mut self, parts: &[Object], state: &mut State) {
        let Some(font) = state.font.map(|index| &mut self.fonts[index]) else {
            self.page.is_damaged = true;
            return;
        };
        let is_exact = font.has_widths;
        for part in parts {
            let Object::String(bytes, _) = part else {
                state.advance(-part.as_float().unwrap_or_default() / 1000.0 * state.size);
                continue;
            };
            for code in bytes.chunks(font.code_bytes) {
                let glyph = font.glyph(code);
                // Letters that are spaced out a little are still one word.
                let spacing = (state.letter_spacing / state.size).clamp(0.0, WORD_GAP);
                if let Some(place) = state.place(glyph.width + spacing) {
                    let origin = state.text.then(state.transform).apply(0.0, state.rise);
                    let is_white = state.is_fill_white && state.render_mode == 0;
                    let is_unseen = !self.paper.is_within(place.size, origin)
                        || is_white && !self.paint.has_backdrop(place.size, origin);
                    // It keeps its room, or the words around it would be taken for two columns.
                    let text = if is_unseen || is_struck(&place, &self.strikes) { "" } else { &glyph.text };
                    self.page.add(text, place, is_exact);
                }
                let word_spacing = if code == b" " { state.word_spacing } else { 0.0 };
                state.advance(glyph.width * state.size + state.letter_spacing + word_spacing);
            }
        }
    }
}

//! The sources of a case, each read as prose or records, and the search for the statements that bear on a point.

use std::sync::Arc;

use nexus_claims::{Kind, Language, Span};
use rustc_hash::FxHashMap;

use super::flags::Flags;
use super::rendering::{Field, Origins};
use super::terms::{Term, Terms};
use super::text::{Role, Text};
use super::words::WordList;
use super::{citation, html, records, week};

/// How many statements are scored for one search, which keeps its cost from growing with the sources.
const SEARCHED: usize = 160;
/// Up to this many sources were picked for their question, so the models may see any of them.
const FEW_SOURCES: usize = 16;

pub(crate) struct Source {
    pub text: Text,
    pub fields: Vec<Field>,
    /// The numbers that it gives itself or its passages, by which an answer may cite it.
    pub numbers: Vec<usize>,
    origins: Origins,
}

/// A statement of a source.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place {
    pub source: usize,
    pub statement: usize,
}

/// Words of a source, by their offsets in the source as it was given.
#[derive(Clone)]
pub(crate) struct Excerpt {
    pub source: usize,
    pub span: Span,
}

pub(crate) struct Sources {
    pub list: Vec<Arc<Source>>,
    /// The indexes of those that are searched, in order.
    searched: Vec<usize>,
    /// The statements that have each term, or stand under a title that has it.
    postings: FxHashMap<Term, Vec<Place>>,
    statements: usize,
    bytes: usize,
    has_records: bool,
    pub flags: Arc<Flags>,
    /// For each day from Monday, the field with its hours, if the sources have one timetable.
    pub timetable: Option<[Option<Place>; 7]>,
}

impl Source {
    fn read(raw: &str, language: Language) -> Self {
        let rendering = match records::render_whole(raw) {
            Some(rendering) => rendering,
            None if html::is_html(raw) => html::render(raw),
            None => records::render_prose(raw),
        };
        Self {
            text: Text::read(rendering.text, language),
            fields: rendering.fields,
            numbers: citation::own_numbers(raw),
            origins: rendering.origins,
        }
    }

    /// Whether it has words, and is no binary file that was given as text.
    pub fn is_readable(&self) -> bool {
        let is_binary = self.text.raw.contains(|c: char| c.is_control() && !c.is_whitespace());
        !self.text.statements.is_empty() && !is_binary
    }

    /// The field that a statement is part of.
    pub fn field(&self, statement: usize) -> Option<&Field> {
        let start = self.text.span(statement).start;
        let field = self.fields.get(self.fields.partition_point(|field| field.span.end <= start))?;
        (field.span.start <= start).then_some(field)
    }
}

impl Sources {
    pub fn read(raws: &[String], language: Language) -> Self {
        Self::read_before(raws, language, None)
    }

    /// Reads `raws`, and puts sources that are read already after them.
    pub fn read_before(raws: &[String], language: Language, rest: Option<&Self>) -> Self {
        let mut list: Vec<_> = raws.iter().map(|raw| Arc::new(Source::read(raw, language))).collect();
        list.extend(rest.iter().flat_map(|rest| &rest.list).cloned());
        let (searched, flags) = ((0..list.len()).collect(), Arc::new(Flags::new(&list)));
        let timetable = timetable(&list);
        let mut sources = Self::without_index(list, searched, flags, timetable);
        sources.index_before(raws.len());
        for (&term, places) in rest.iter().flat_map(|rest| &rest.postings) {
            let moved = places.iter().map(|&place| Place { source: place.source + raws.len(), ..place });
            sources.postings.entry(term).or_default().extend(moved);
        }
        sources
    }

    /// The same sources under the same indexes, of which only `searched` count.
    pub fn only(&self, searched: Vec<usize>) -> Self {
        let mut sources = Self::without_index(self.list.clone(), searched, self.flags.clone(), self.timetable);
        sources.index_before(self.list.len());
        sources
    }

    fn without_index(
        list: Vec<Arc<Source>>,
        searched: Vec<usize>,
        flags: Arc<Flags>,
        timetable: Option<[Option<Place>; 7]>,
    ) -> Self {
        let (mut statements, mut bytes, mut has_records) = (0, 0, false);
        for source in searched.iter().map(|&index| &list[index]) {
            statements += source.text.statements.len();
            bytes += source.text.statements.iter().map(|statement| statement.span.len()).sum::<usize>();
            has_records |= !source.fields.is_empty();
        }
        Self { list, searched, postings: FxHashMap::default(), statements, bytes, has_records, flags, timetable }
    }

    fn index_before(&mut self, end: usize) {
        let places: Vec<Place> = self.places().take_while(|place| place.source < end).collect();
        for place in places {
            for term in self.terms(place).iter() {
                self.postings.entry(term).or_default().push(place);
            }
        }
    }

    /// The size of what they say.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn has_records(&self) -> bool {
        self.has_records
    }

    pub fn places(&self) -> impl Iterator<Item = Place> {
        let of_source = |&source: &usize| {
            (0..self.list[source].text.statements.len()).map(move |statement| Place { source, statement })
        };
        self.searched.iter().flat_map(of_source)
    }

    pub fn text(&self, place: Place) -> &Text {
        &self.list[place.source].text
    }

    pub fn field(&self, place: Place) -> Option<&Field> {
        self.list[place.source].field(place.statement)
    }

    /// The terms of a statement and of the titles that it stands under.
    pub fn terms(&self, place: Place) -> Terms {
        self.text(place).terms_in_context(place.statement)
    }

    /// The same, with those of the statement before if this one opens with "It".
    pub fn terms_with_antecedent(&self, place: Place) -> Terms {
        static PRONOUNS: WordList = WordList::new("it its they their he she his her this these");
        let text = self.text(place);
        let refers_back = text.words(place.statement).first().is_some_and(|first| text.is(first, &PRONOUNS));
        match self.neighbour(place, -1).filter(|_| refers_back) {
            Some(before) => self.terms(place).with(&self.terms(before)),
            None => self.terms(place),
        }
    }

    pub fn with_term(&self, term: Term) -> &[Place] {
        self.postings.get(&term).map_or(&[], Vec::as_slice)
    }

    pub fn has_term(&self, term: Term) -> bool {
        self.postings.contains_key(&term)
    }

    /// The statement `offset` places on in the same source.
    pub fn neighbour(&self, place: Place, offset: isize) -> Option<Place> {
        let statement = place.statement.checked_add_signed(offset)?;
        (statement < self.text(place).statements.len()).then_some(Place { statement, ..place })
    }

    /// The terms of the statements at `places`, and of those within `reach` statements of them.
    pub fn terms_around(&self, places: &[Place], reach: isize) -> Terms {
        let around = |&place: &Place| (-reach..=reach).filter_map(move |offset| self.neighbour(place, offset));
        let mut terms = Vec::new();
        for place in places.iter().flat_map(around) {
            terms.extend(self.terms(place).iter());
        }
        terms.into_iter().collect()
    }

    /// How much it says of a statement that it has `term`.
    pub fn rarity(&self, term: Term) -> f32 {
        libm::logf(1.0 + self.statements as f32 / self.with_term(term).len().max(1) as f32)
    }

    /// How well a statement matches terms of these weights. A long statement matches more by chance.
    pub fn worth(&self, place: Place, weights: &[(Term, f32)]) -> f32 {
        let text = self.text(place);
        let (own, context) = (text.terms(place.statement), text.context(place.statement));
        let matched = weights.iter().filter(|&&(term, _)| own.has(term) || context.has(term));
        matched.map(|(_, weight)| weight).sum::<f32>() / (own.len() as f32 + 12.0).sqrt()
    }

    /// Up to `count` statements that say most about `terms`, the best first. Rare terms count most.
    pub fn search(&self, terms: &Terms, count: usize) -> Vec<Place> {
        let mut weights: Vec<(Term, f32)> = terms.iter().map(|term| (term, self.rarity(term))).collect();
        weights.sort_by(|a, b| b.1.total_cmp(&a.1));
        let postings = weights.iter().flat_map(|&(term, _)| self.with_term(term));
        let mut places: Vec<Place> = postings.copied().take(SEARCHED).collect();
        // Each term's places are in order already, and this sort merges such runs.
        places.sort();
        places.dedup();
        places.retain(|&place| !matches!(self.text(place).role(place.statement), Role::Label | Role::Header));
        let mut ranked: Vec<(f32, Place)> =
            places.into_iter().map(|place| (self.worth(place, &weights), place)).collect();
        let best_first = |a: &(f32, Place), b: &(f32, Place)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        if ranked.len() > count {
            ranked.select_nth_unstable_by(count, best_first);
            ranked.truncate(count);
        }
        ranked.sort_unstable_by(best_first);
        ranked.into_iter().map(|(_, place)| place).collect()
    }

    /// The texts whose language matters to statements with these terms. In a whole folder, most texts bear on none.
    pub fn texts_about(&self, points: impl Iterator<Item = Terms>) -> Vec<&Text> {
        if self.list.len() <= FEW_SOURCES {
            return self.list.iter().map(|source| &source.text).collect();
        }
        let mut found: Vec<usize> = points.filter_map(|terms| Some(self.closest(&terms)?.source)).collect();
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|source| &self.list[source].text).collect()
    }

    pub fn closest(&self, terms: &Terms) -> Option<Place> {
        self.search(terms, 1).pop()
    }

    /// Where `span` of a source's text is in the source as it was given.
    pub fn excerpt(&self, source: usize, span: &Span) -> Excerpt {
        Excerpt { source, span: self.list[source].origins.locate(span) }
    }

    pub fn whole(&self, place: Place) -> Excerpt {
        self.excerpt(place.source, &self.text(place).span(place.statement))
    }
}

fn timetable(sources: &[Arc<Source>]) -> Option<[Option<Place>; 7]> {
    let mut days = [None; 7];
    let mut has_hours = false;
    for (index, source) in sources.iter().enumerate() {
        for field in &source.fields {
            let Some(day) = week::day(&source.text.raw[field.key.clone()].to_lowercase()) else { continue };
            let statement = source.text.statement_at(field.span.start)?;
            has_hours |= source.text.claims(statement).iter().any(|claim| claim.kind() == Kind::Time);
            // With two timetables, the rules cannot tell whose hours an answer gives.
            if days[day].replace(Place { source: index, statement }).is_some() {
                return None;
            }
        }
    }
    has_hours.then_some(days)
}

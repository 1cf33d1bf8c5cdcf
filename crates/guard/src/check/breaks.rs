//! Uses that fail in one view of the code, and held in another.
//!
//! This is the one test behind a stale write, a changed signature's callers, a commit and a merge. Needing both sides makes
//! it safe to know less than a compiler: a use that is misjudged is misjudged in both views, and is left alone.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use nexus_surface::index::{Need, Span, Use};
use nexus_surface::{Hash, Kind, Language, words};

use super::likely;
use crate::code::{Definition, View};
use crate::resolve::{File, Hints, Misfit, Origin, Resolver, State, Verdict};
use crate::text::Text;
use crate::{Code, Finding, Reference, lines};

/// The most broken uses of one file that are explained.
const EXPLAINED: usize = 24;

/// One use, whichever way it was found.
#[derive(Clone)]
enum Subject {
    Indexed(Use),
    /// A name in code that has no index, with what stands before its dot.
    Word {
        owner: Option<String>,
        name: String,
        span: Span,
    },
}

impl Subject {
    fn span(&self) -> &Span {
        match self {
            Self::Indexed(Use { span, .. }) | Self::Word { span, .. } => span,
        }
    }
}

/// The uses in some parts of one file.
#[derive(Clone)]
pub struct Uses {
    pub file: Rc<File>,
    /// The text that has them. If it does not parse, `file` is an earlier version, which says what its names mean.
    text: Text,
    subjects: Vec<Subject>,
}

impl Uses {
    /// `None` if the file is not code, or does not parse.
    pub fn new(path: &str, text: &Text, parts: &[Span]) -> Option<Self> {
        let file = File::new(path, text.clone(), Rc::new(text.index(path, parts).ok()?))?;
        let subjects = file.index.uses.iter().cloned().map(Subject::Indexed).collect();
        let mut uses = Self { file, text: text.clone(), subjects };
        if nexus_surface::is_component(path) {
            uses.add_words(parts, &|name| name.chars().any(char::is_uppercase));
        }
        Some(uses)
    }

    /// Half-way through a series of edits a file may not parse, but the names in its new lines are uses all the same.
    pub fn of_words(earlier: Rc<File>, text: &Text, parts: &[Span]) -> Self {
        let mut uses = Self { file: earlier, text: text.clone(), subjects: Vec::new() };
        uses.add_words(parts, &|_| true);
        uses
    }

    fn add_words(&mut self, parts: &[Span], is_wanted: &dyn Fn(&str) -> bool) {
        let indexed: HashSet<_> = self.subjects.iter().map(|subject| subject.span().start).collect();
        for part in parts {
            let code = self.text.get(part.start as usize..part.end as usize).unwrap_or_default();
            for word in
                words::of(self.file.language, code).into_iter().filter(|word| !word.is_string && is_wanted(word.text))
            {
                let start = part.start + (word.text.as_ptr().addr() - code.as_ptr().addr()) as u32;
                let is_imported = self.file.index.named(word.owner.unwrap_or(word.text)).iter().any(|it| it.is_import);
                if is_imported && !indexed.contains(&start) {
                    let (owner, name) = (word.owner.map(str::to_owned), word.text.to_owned());
                    self.subjects.push(Subject::Word { owner, name, span: start..start + word.text.len() as u32 });
                }
            }
        }
    }

    fn code(&self, subject: &Subject) -> &str {
        self.text.get(subject.span().start as usize..subject.span().end as usize).unwrap_or_default()
    }

    /// Whether a method has `@Override` or the like, in its own line or the two before. In Rust, its block says so.
    fn is_marked_as_override(&self, method: &Subject) -> bool {
        let (before, rest) = self.text.split_at_checked(method.span().start as usize).unwrap_or_default();
        let mut head = before.rsplit('\n').take(3).chain(rest.lines().next());
        self.file.language == Language::Rust || head.any(|line| line.to_lowercase().contains("override"))
    }

    /// What a use is known by in another version of its file: its kind, its code, and the line that it starts in.
    fn key(&self, subject: &Subject) -> Hash {
        let kind = match subject {
            Subject::Indexed(used) => Some(std::mem::discriminant(&used.need)),
            Subject::Word { .. } => None,
        };
        let (before, rest) = self.text.split_at_checked(subject.span().start as usize).unwrap_or_default();
        let lead = &before[before.floor_char_boundary(before.len().saturating_sub(200))..];
        let code = &rest[..rest.floor_char_boundary(self.code(subject).len().min(200))];
        Hash::value((kind, lead.rsplit('\n').next().unwrap_or_default().trim_start(), code))
    }

    /// The same uses in another version of the file, as far as it has them.
    pub fn in_version(&self, text: &Text) -> Option<Self> {
        if *text == self.text || self.text != self.file.text {
            return Some(self.clone());
        }
        let own_lines: HashSet<_> =
            self.subjects.iter().map(|it| lines::key(lines::line_at(&self.text, it.span().start))).collect();
        Self::new(&self.file.path, text, &lines::spans_where(text, |line| own_lines.contains(&lines::key(line))))
    }

    pub fn judge(&self, view: &dyn View, hints: Hints) -> Judged {
        let mut resolver = Resolver::new(view, hints, &self.file);
        let (mut verdicts, mut bases) = (Vec::new(), Vec::new());
        for subject in &self.subjects {
            let verdict = match subject {
                Subject::Indexed(used) => resolver.judge(used),
                Subject::Word { owner, name, .. } => resolver.judge_word(owner.as_deref(), name),
            };
            verdicts.push((self.key(subject), verdict));
            bases.push(match subject {
                Subject::Indexed(used) => resolver.bases_of_owner(used),
                Subject::Word { .. } => Vec::new(),
            });
        }
        let files = resolver.files().cloned().collect();
        Judged { uses: self.clone(), verdicts, bases, files, unparsed: resolver.unparsed }
    }
}

/// Uses with their verdicts in one view.
pub struct Judged {
    pub uses: Uses,
    /// One for each use, with its key.
    pub verdicts: Vec<(Hash, Verdict)>,
    /// For each use of a member, the bases of its owner's class.
    bases: Vec<Vec<String>>,
    /// The files that the verdicts rest on, and those of them that do not parse.
    pub files: Vec<String>,
    pub unparsed: BTreeMap<String, String>,
}

/// A use that held, and fails.
pub struct Break {
    /// Where the use is.
    pub path: String,
    pub line: usize,
    pub code: String,
    /// What it used where it held, and uses where it fails.
    pub before: Option<Origin>,
    pub after: Option<Origin>,
    /// `None` if what it names is gone.
    misfit: Option<Misfit>,
    /// Why it may be right although what it used is gone. Then it only warns, unless that has a successor.
    excuse: Option<&'static str>,
}

impl Judged {
    /// Whether any use fails on something that is surely of this code.
    pub fn has_failure(&self) -> bool {
        self.verdicts.iter().any(|(_, verdict)| matches!(verdict.state, State::Misfit(_) | State::Missing { .. }))
    }

    /// Whether any use may be a break.
    pub fn has_doubt(&self) -> bool {
        self.verdicts.iter().any(|(_, verdict)| !matches!(verdict.state, State::Holds | State::Unknown))
    }

    /// The code of the uses that lead to nothing here.
    pub fn outside_names(&self) -> impl Iterator<Item = &str> {
        let all = self.uses.subjects.iter().zip(&self.verdicts);
        let failing = all.filter(|(_, (_, verdict))| matches!(verdict.state, State::Outside | State::Missing { .. }));
        failing.map(|(subject, _)| self.uses.code(subject)).filter(|code| !code.contains('('))
    }

    /// The uses that fail here and hold in `good`.
    pub fn breaks(&self, good: &Self) -> Vec<Break> {
        self.failures(good, |earlier, _| matches!(earlier, State::Holds))
    }

    /// The uses that fail in both, but here for another cause, as a call does that follows only half of a change.
    pub fn new_faults(&self, earlier: &Self) -> Vec<Break> {
        self.failures(earlier, |earlier, later| match (earlier, later) {
            (State::Misfit(old), State::Misfit(new)) => old.cause != new.cause,
            (State::Misfit(_), State::Missing { is_certain }) => *is_certain,
            _ => false,
        })
    }

    fn failures(&self, good: &Self, is_wanted: fn(&State, &State) -> bool) -> Vec<Break> {
        let mut held = BTreeMap::new();
        for (at, (key, verdict)) in good.verdicts.iter().enumerate() {
            if matches!(verdict.state, State::Holds) {
                held.entry(key).or_insert(at);
            }
        }
        let is_same_list = self.uses.text == good.uses.text;
        let mut breaks = Vec::new();
        for (at, (subject, (key, verdict))) in self.uses.subjects.iter().zip(&self.verdicts).enumerate() {
            let counterpart = if is_same_list { Some(at) } else { held.get(key).copied() };
            let earlier = counterpart.and_then(|at| good.verdicts.get(at));
            let Some((_, Verdict { origin: before, .. })) =
                earlier.filter(|(_, it)| is_wanted(&it.state, &verdict.state))
            else {
                continue;
            };
            let is_override = matches!(subject, Subject::Indexed(Use { need: Need::Overrides(..), .. }));
            // A method that did not fit the inherited one before is an overload of it.
            if is_override && matches!(earlier, Some((_, Verdict { state: State::Misfit(_), .. }))) {
                continue;
            }
            let is_guess = before.as_ref().is_some_and(Origin::is_guess);
            let misfit = match &verdict.state {
                // Its type is unknown only because something before it broke.
                _ if verdict.origin.as_ref().is_some_and(Origin::is_guess) && !is_guess => continue,
                State::Unknown if is_guess => None,
                State::Misfit(misfit) => Some(misfit.clone()),
                State::Missing { is_certain: true } if !is_override || before.is_some() => None,
                State::Missing { .. } | State::Outside if before.as_ref().is_some_and(|it| !is_inherited_too(it)) => {
                    None
                }
                _ => continue,
            };
            let bases_before = counterpart.and_then(|at| good.bases.get(at));
            let has_new_base = bases_before.is_some_and(|old| self.bases[at].iter().any(|base| !old.contains(base)));
            let excuse = match verdict.state {
                _ if is_override && !self.uses.is_marked_as_override(subject) => {
                    Some("That method overrides nothing now.")
                }
                State::Missing { is_certain: false } if has_new_base => {
                    Some("The class has a new base from a library, which may have it.")
                }
                _ => None,
            };
            breaks.push(Break {
                path: self.uses.file.path.clone(),
                line: nexus_surface::line_of(&self.uses.text, subject.span().start) + 1,
                code: self.uses.code(subject).to_owned(),
                before: before.clone(),
                after: verdict.origin.clone(),
                misfit,
                excuse,
            });
            if breaks.len() == EXPLAINED {
                break;
            }
        }
        breaks
    }
}

/// Whether a method stood in for one of a library's base class, which is still there once it is gone.
fn is_inherited_too(method: &Origin) -> bool {
    let calls_base = [format!("super().{}(", method.own_name()), format!("super.{}(", method.own_name())];
    let head = method.code().split('(').next().unwrap_or_default();
    method.name.contains('.')
        && (head.contains("@Override")
            || head.contains("override ")
            || calls_base.iter().any(|call| method.code().contains(call)))
}

/// The declaration that a change of it is put down to, as its file had it and has it.
pub struct Culprit {
    pub path: String,
    pub name: String,
    pub old: Text,
    pub new: Text,
}

impl Break {
    pub fn is_guess(&self) -> bool {
        self.before.iter().chain(&self.after).any(Origin::is_guess)
    }

    /// The declaration whose change explains it. `files` are those that its verdicts rest on.
    pub fn culprit(&self, good: &dyn View, bad: &dyn View, files: &[String]) -> Option<Culprit> {
        let refused_by = self.misfit.as_ref().and_then(|misfit| misfit.refused_by.as_deref());
        let given_by = self.misfit.as_ref().and_then(|misfit| misfit.given_by.as_deref());
        let named = [refused_by, self.before.as_ref(), self.after.as_ref(), given_by].into_iter().flatten();
        let candidates: Vec<_> = named.map(|origin| Culprit::new(&origin.path, &origin.name, good, bad)).collect();
        let has_changed =
            |it: &Culprit| it.old != it.new && it.declaration(good, &it.old) != it.declaration(bad, &it.new);
        if let Some(at) = candidates.iter().position(has_changed) {
            return candidates.into_iter().nth(at);
        }
        // It is a file on the way, such as a barrel, or that of a type.
        let mut changed = files.iter().filter(|path| good.text(path) != bad.text(path));
        if let Some(culprit) = changed.clone().find_map(|path| self.changed_type(path, good, bad)) {
            return Some(culprit);
        }
        let path = changed.clone().find(|path| **path != self.path).or(changed.next());
        match (path, self.before.as_ref().or(self.after.as_ref())) {
            (Some(path), origin) => Some(Culprit::new(path, origin.map_or(&self.code, |it| &it.name), good, bad)),
            (None, _) => candidates.into_iter().next(),
        }
    }

    /// A type in this file that has changed, and that the used declaration names.
    fn changed_type(&self, path: &str, good: &dyn View, bad: &dyn View) -> Option<Culprit> {
        let used = self.misfit.as_ref().and(self.before.as_ref())?.code();
        let (old, new) = (good.source(path), bad.source(path));
        let (old, new) = (old.surface.as_ref().ok()?, new.surface.as_ref().ok()?);
        let words: HashSet<_> = used.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
        let mut named = old.symbols.iter().filter(|symbol| words.contains(&*symbol.name));
        let symbol =
            named.find(|symbol| new.get(&symbol.name).is_some_and(|new| !new.contract.extends(&symbol.contract)))?;
        Some(Culprit::new(path, &symbol.name, good, bad))
    }

    /// The finding, but for who did it. `successor` says where a symbol that is gone has likely gone to.
    pub fn finding(
        &self,
        culprit: &Culprit,
        view: &dyn View,
        successor: &dyn Fn(&Definition) -> Option<Definition>,
    ) -> Option<Finding> {
        let Culprit { path, name, old, new } = culprit;
        let (before, after) = (culprit.declaration(view, old), culprit.declaration(view, new));
        let place = format!("line {} of {}", self.line, self.path);
        let located = |finding: Finding| Finding { used_at: Some(format!("{}:{}", self.path, self.line)), ..finding };
        if let Some(Misfit { cause, .. }) = &self.misfit {
            let message = format!("`{name}` in {path} changed its contract, and {place} does not fit it: {cause}.");
            let version = (&self.path, cause, &after);
            return Some(located(
                Finding::new(Code::ContractChanged, path, Some(name), message, version).showing(&before, &after),
            ));
        }
        let Some(gone) = self.before.as_ref().filter(|origin| !origin.is_indirect) else {
            let message = format!("{path} changed, so what {place} takes `{}` from no longer has it.", self.code);
            return Some(located(Finding::new(Code::ContractChanged, path, Some(name), message, &self.path)));
        };
        let definition = Definition::find(view.disk(), &gone.path, &gone.text, &gone.name);
        let stayed = Definition::find(view.disk(), &gone.path, &view.text(&gone.path), &gone.name);
        let likely = stayed.or_else(|| successor(definition.as_ref()?));
        let what = match &likely {
            Some(new) if new.name == gone.name && gone.is_by_name() && new.path != gone.path => return None,
            Some(new) if new.name == gone.name && new.path == gone.path => {
                "cannot be reached that way any more".to_owned()
            }
            _ => likely::fate(&gone.name, &gone.path, likely.as_ref()),
        };
        let message = format!("`{}` in {} {what}. It is used in {place}.", gone.name, gone.path);
        let (code, message) = match (&likely, self.excuse) {
            (Some(new), _) if new.name == gone.name => (Code::Moved, message),
            (None, Some(excuse)) => (Code::MayNotFit, format!("{message} {excuse}")),
            _ => (Code::Removed, message),
        };
        let finding = Finding::new(code, &gone.path, Some(&gone.name), message, &self.path);
        let finding = match (&definition, &likely) {
            (Some(old), new) => finding.showing(old.signature(), new.as_ref().map_or("", Definition::signature)),
            (None, _) => finding.showing(&before, &after),
        };
        let likely = likely.filter(|new| (&new.path, &new.name) != (&gone.path, &gone.name));
        Some(located(Finding { likely: likely.map(|new| Reference::to(&new.path, &new.name).to_string()), ..finding }))
    }

    /// As [`finding`](Self::finding), looking for a successor only in the same file.
    pub fn plain_finding(&self, good: &dyn View, bad: &dyn View, files: &[String]) -> Option<Finding> {
        let culprit = self.culprit(good, bad, files).filter(|_| !self.is_guess())?;
        let finding = self.finding(&culprit, bad, &|old| likely::in_same_file(old, bad))?;
        (finding.code != Code::MayNotFit).then_some(finding)
    }
}

impl Culprit {
    fn new(path: &str, name: &str, good: &dyn View, bad: &dyn View) -> Self {
        Self { path: path.to_owned(), name: name.to_owned(), old: good.text(path), new: bad.text(path) }
    }

    /// What shows its contract in one version of its file. A field has no symbol of its own, and shows in its type's.
    pub fn declaration(&self, view: &dyn View, text: &Text) -> String {
        let find = |name: &str| Definition::find(view.disk(), &self.path, text, name);
        match find(&self.name).or_else(|| find(self.name.rsplit_once('.')?.0)) {
            Some(symbol) if matches!(symbol.kind, Kind::Function | Kind::Method | Kind::Class) => {
                symbol.signature().to_owned()
            }
            Some(symbol) => symbol.declaration().to_owned(),
            None => String::new(),
        }
    }
}

/// The findings for the uses in these parts of a file that fail in `bad` and hold in any of `good`.
pub fn between(path: &str, parts: &[Span], bad: &dyn View, good: &[&dyn View], hints: Hints) -> Vec<Finding> {
    let uses = if parts.is_empty() { None } else { Uses::new(path, &bad.text(path), parts) };
    let Some(failing) = uses.map(|uses| uses.judge(bad, hints)).filter(Judged::has_doubt) else { return Vec::new() };
    let mut findings = Vec::new();
    for &view in good {
        let Some(holding) = failing.uses.in_version(&view.text(path)).map(|uses| uses.judge(view, hints)) else {
            continue;
        };
        findings.extend(failing.breaks(&holding).iter().filter_map(|it| it.plain_finding(view, bad, &holding.files)));
    }
    Finding::deduplicate(&mut findings);
    findings
}

#[cfg(test)]
mod tests;

//! Whether a class has what its bases and interfaces ask of it.

use nexus_surface::Language;
use nexus_surface::index::{Member, Parameter, Passing, Signature};

use super::members::is_universal;
use super::value::{Misfit, Node, Origin, Value};
use super::{Resolver, State, Verdict};

/// The members of a class and of all that it comes from.
#[derive(Default)]
struct Lineage {
    asked: Vec<(Node, Member)>,
    given: Vec<String>,
    /// It may get more from a class that is not known.
    is_open: bool,
}

impl Resolver<'_> {
    pub(super) fn check_implementation(&mut self, class: &Node, interfaces: &[Value]) -> Verdict {
        let mut lineage = Lineage::default();
        self.collect_lineage(&Value::Instance(class.clone()), true, &mut lineage);
        for interface in interfaces {
            self.collect_lineage(interface, false, &mut lineage);
        }
        // Go's types implement nothing by name, and Lombok writes methods that the source does not show.
        if lineage.is_open || class.file.language == Language::Go || class.file.text.contains("import lombok") {
            return Verdict { state: State::Unknown, origin: None };
        }
        let is_missing = |name: &String| !lineage.given.contains(name) && !is_universal(name);
        let Some((owner, member)) = lineage.asked.iter().find(|(_, member)| is_missing(&member.name)) else {
            return Verdict { state: State::Holds, origin: None };
        };
        let origin = Origin::of(&owner.file, owner.shape().map_or("", |shape| &shape.name), member);
        let misfit = Misfit::new(format!("it must implement `{}`", member.name));
        Verdict { state: State::Misfit(misfit), origin: Some(origin) }
    }

    /// Unless it `is_inherited`, a type only asks for members.
    fn collect_lineage(&mut self, value: &Value, is_inherited: bool, lineage: &mut Lineage) {
        let Value::Instance(class) = value else {
            lineage.is_open |= is_inherited;
            return;
        };
        for member in class.shape().iter().flat_map(|shape| &shape.members) {
            if member.is_abstract {
                lineage.asked.push((class.clone(), member.clone()));
            } else if is_inherited {
                lineage.given.push(member.name.clone());
            }
        }
        let is_done = self.bounded(false, |resolver| {
            for base in resolver.bases(class).iter().filter(|base| !is_library_interface(class, base)) {
                resolver.collect_lineage(base, is_inherited, lineage);
            }
            true
        });
        lineage.is_open |= !is_done;
    }

    /// Whether a method can stand in for the one that it overrides, or for one of its overloads.
    pub(super) fn check_override(&mut self, inherited: &Value, own: &Value) -> Result<(), Misfit> {
        match (inherited, own) {
            (Value::All(overloads), _) => {
                let fits: Vec<_> = overloads.iter().map(|overload| self.check_override(overload, own)).collect();
                if fits.iter().any(Result::is_ok) { Ok(()) } else { fits.into_iter().next().unwrap_or(Ok(())) }
            }
            (Value::Function { node: base, .. }, Value::Function { node, .. })
                if let (Some(wanted), Some(given)) = (base.signature(), node.signature()) =>
            {
                let (wanted, given) = (positions(wanted), positions(given));
                let fits = match node.file.language {
                    Language::Script => return self.accepts(inherited, own, false),
                    Language::Python | Language::Php => given.start() <= wanted.start() && wanted.end() <= given.end(),
                    Language::Ruby => true,
                    _ => wanted == given,
                };
                let cause =
                    format!("it takes {} parameters, and the method that overrides it {}", wanted.end(), given.end());
                if fits || *wanted.end() == usize::MAX { Ok(()) } else { Err(Misfit::new(cause)) }
            }
            _ => Ok(()),
        }
    }
}

/// Such as Java's `Serializable`, which is among a class's bases and gives it nothing.
fn is_library_interface(class: &Node, base: &Value) -> bool {
    let Value::External(name) = base else { return false };
    class.file.language == Language::Java && !class.file.text.contains(&format!("extends {name}"))
}

/// How many arguments a call may give by position.
fn positions(signature: &Signature) -> std::ops::RangeInclusive<usize> {
    let is_positional = |parameter: &&Parameter| matches!(parameter.passing, Passing::Either | Passing::Position);
    let positional = || signature.parameters.iter().filter(is_positional);
    let has_rest = signature.parameters.iter().any(|parameter| parameter.passing == Passing::OtherPositions);
    positional().filter(|parameter| !parameter.is_optional).count()..=if has_rest {
        usize::MAX
    } else {
        positional().count()
    }
}

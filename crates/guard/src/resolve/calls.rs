//! Holds a call's arguments against the signatures of what it calls.

use std::rc::Rc;

use nexus_surface::Language;
use nexus_surface::index::{Argument, CALL, CONSTRUCTOR, Parameter, Passing, ShapeKind, Term, TermId};

use super::generics::parameters_of;
use super::value::{File, Lookup, Misfit, Node, Origin, Value};
use super::{Resolver, State};

/// The most overloads whose results are followed.
const RESULTS: usize = 4;

/// One way to call something.
struct Overload {
    /// Each with the term of its type.
    parameters: Vec<(Parameter, Node)>,
    /// `None` for a constructor that is not written out.
    function: Option<Node>,
    language: Language,
}

/// An argument, with the place of the parameter that takes it.
type Binding = (TermId, usize);

impl Overload {
    fn without_parameters(language: Language) -> Self {
        Self { parameters: Vec::new(), function: None, language }
    }

    fn place(&self, is_wanted: impl Fn(&Parameter) -> bool) -> Option<usize> {
        self.parameters.iter().position(|(parameter, _)| is_wanted(parameter))
    }

    /// Gives each argument to its parameter, or says why that cannot be done.
    fn bind(&self, arguments: &[Argument]) -> Result<Vec<Binding>, String> {
        let is_positional = |parameter: &Parameter| matches!(parameter.passing, Passing::Either | Passing::Position);
        let positions: Vec<_> =
            (0..self.parameters.len()).filter(|&at| is_positional(&self.parameters[at].0)).collect();
        let rest = self.place(|parameter| parameter.passing == Passing::OtherPositions);
        let takes_names =
            self.place(|parameter| matches!(parameter.passing, Passing::Name | Passing::OtherNames)).is_some();
        let (mut bindings, mut count, mut has_spread) = (Vec::<Binding>::new(), 0, false);
        for argument in arguments {
            match argument {
                Argument::Spread => has_spread = true,
                Argument::Positional(_) if has_spread => {}
                Argument::Positional(value) => {
                    let place = positions.get(count).copied().or(rest);
                    let too_many = || format!("it takes at most {} by position, and is given more", positions.len());
                    bindings.push((*value, place.ok_or_else(too_many)?));
                    count += 1;
                }
                // Ruby gathers them into one last argument.
                Argument::Named(..) if self.language == Language::Ruby && !takes_names => has_spread = true,
                Argument::Named(name, value) => {
                    let named =
                        self.place(|it| it.name == *name && matches!(it.passing, Passing::Either | Passing::Name));
                    if named.is_some_and(|place| bindings.iter().any(|(_, taken)| *taken == place)) {
                        return Err(format!("`{name}` is given twice"));
                    }
                    let others = || self.place(|parameter| parameter.passing == Passing::OtherNames);
                    bindings
                        .push((*value, named.or_else(others).ok_or_else(|| format!("it has no parameter `{name}`"))?));
                }
            }
        }
        for (place, (parameter, _)) in self.parameters.iter().enumerate() {
            let is_required =
                !parameter.is_optional && (is_positional(parameter) || parameter.passing == Passing::Name);
            // In Go, a spread list is only for the last parameter.
            let may_be_spread = has_spread && self.language != Language::Go;
            if is_required && !may_be_spread && bindings.iter().all(|(_, taken)| *taken != place) {
                return Err(format!("{} is missing", self.describe(place)));
            }
        }
        Ok(bindings)
    }

    fn describe(&self, place: usize) -> String {
        match self.parameters[place].0.name.as_str() {
            "" => format!("argument {}", place + 1),
            name => format!("`{name}`"),
        }
    }
}

fn constructor_name(language: Language) -> &'static str {
    match language {
        Language::Python => "__init__",
        Language::Ruby => "initialize",
        Language::Php => "__construct",
        _ => CONSTRUCTOR,
    }
}

impl Resolver<'_> {
    /// `None` if it is not known how the value can be called.
    fn overloads(&mut self, callee: &Value) -> Option<Vec<Overload>> {
        self.bounded(None, |resolver| resolver.find_overloads(callee))
    }

    fn find_overloads(&mut self, callee: &Value) -> Option<Vec<Overload>> {
        let subject = self.subject.clone();
        match callee {
            Value::Function { node, gets_self } => {
                let Term::Function(signature) = node.term() else { return None };
                let mut parameters: Vec<_> =
                    signature.parameters.iter().map(|it| (it.clone(), node.at(it.term))).collect();
                if *gets_self && signature.takes_self {
                    let this = Parameter { name: "self".to_owned(), ..Parameter::default() };
                    parameters.insert(0, (this, node.at(TermId::UNKNOWN)));
                }
                Some(vec![Overload { parameters, function: Some(node.clone()), language: node.file.language }])
            }
            // In Go and Rust, this converts a value or makes a tuple.
            Value::Class(class) if matches!(class.file.language, Language::Go | Language::Rust) => None,
            // A protocol stands for the classes that fit it, and its heirs can be made.
            Value::Class(class) if class.is(ShapeKind::Interface) => {
                (class.file.language != Language::Python).then(Vec::new)
            }
            Value::Class(class) => self.constructors(class),
            Value::Instance(node) if node.is(ShapeKind::Namespace) => Some(Vec::new()),
            Value::Instance(_) => match self.member(callee, CALL, &subject.path) {
                Lookup::Found(method, Some(_)) => self.overloads(&method),
                _ if subject.language == Language::Java || self.is_inert(callee) => Some(Vec::new()),
                _ => None,
            },
            // `require("./f")(…)`
            Value::Module { from, name } if from.language == Language::Script => {
                let default = self.in_module(from, name, "default").value();
                if matches!(default, Value::Module { .. }) { None } else { self.overloads(&default) }
            }
            Value::All(parts) | Value::Any(parts) | Value::Narrowed(parts) if !parts.is_empty() => {
                let mut all = Vec::new();
                for part in parts.iter() {
                    all.extend(self.overloads(part)?);
                }
                Some(all)
            }
            Value::External(name) if &**name == "symbol" => Some(Vec::new()),
            Value::Alias(_) if subject.language == Language::Script => Some(Vec::new()),
            Value::Primitive(_) | Value::Literal(..) | Value::List(_) => Some(Vec::new()),
            Value::Promise(_) | Value::Table(..) if self.is_strict => Some(Vec::new()),
            _ => None,
        }
    }

    /// Whether a value is of a type of ours that surely cannot be called.
    pub(super) fn is_inert(&mut self, value: &Value) -> bool {
        let Value::Instance(class) = value else { return false };
        let is_closed = class.shape().is_some_and(|shape| !shape.is_open && !shape.members.is_empty());
        self.is_strict
            && is_closed
            && !self.may_be_foreign(value)
            && !matches!(self.member(value, CALL, &class.file.path), Lookup::Found(_, Some(_)))
    }

    fn constructors(&mut self, class: &Node) -> Option<Vec<Overload>> {
        let (language, from) = (class.file.language, self.subject.path.clone());
        if language == Language::Python && self.own_member(class, "__new__", false, &from).is_found() {
            return None;
        }
        if let Lookup::Found(own, _) = self.own_member(class, constructor_name(language), false, &from) {
            return self.overloads(&own);
        }
        let mut fields = Vec::new();
        if self.constructor_fields(class, &mut fields) {
            return Some(vec![Overload { parameters: fields, function: None, language }]);
        }
        let is_inherited = matches!(language, Language::Script | Language::Python | Language::Ruby | Language::Php);
        match &self.bases(class)[..] {
            _ if language == Language::C => None,
            _ if self.has_lost_base(class) => Some(Vec::new()),
            [Value::Instance(base)] if is_inherited => self.overloads(&Value::Class(base.clone())),
            [_, ..] if is_inherited => None,
            _ => Some(vec![Overload::without_parameters(language)]),
        }
    }

    /// Adds the fields that a data class takes, those of its bases first. False if it is none.
    fn constructor_fields(&mut self, class: &Node, fields: &mut Vec<(Parameter, Node)>) -> bool {
        let Some(shape) = class.shape() else { return false };
        let mut is_data_class = shape.kind == ShapeKind::DataClass;
        for base in self.bases(class).iter() {
            if let Value::Instance(base) = base {
                is_data_class |= self.bounded(false, |resolver| resolver.constructor_fields(base, fields));
            }
        }
        for member in shape.members.iter().filter(|member| is_data_class && !member.is_static) {
            let is_optional = member.is_optional || member.name.starts_with('_');
            let field =
                (Parameter { name: member.name.clone(), is_optional, ..Parameter::default() }, class.at(member.term));
            match fields.iter_mut().find(|(known, _)| known.name == member.name) {
                Some(known) => *known = field,
                None => fields.push(field),
            }
        }
        is_data_class
    }

    pub(super) fn constructor_origin(&mut self, callee: &Value) -> Option<Origin> {
        let Value::Class(class) = callee else { return None };
        let name = constructor_name(class.file.language);
        self.own_member(class, name, false, &class.file.path).verdict().origin
    }

    /// `file` has the arguments' terms.
    pub(super) fn check_call(&mut self, callee: &Value, file: &Rc<File>, arguments: &[Argument]) -> Result<(), Misfit> {
        let place = Node::new(file, TermId::UNKNOWN);
        match callee {
            Value::Any(parts) if self.is_strict => {
                let is_inert = |part: &&Value| self.overloads(part).is_some_and(|overloads| overloads.is_empty());
                if let Some(inert) = parts.iter().find(is_inert) {
                    return Err(Misfit::new(format!("it may be {}, which cannot be called", inert.describe())));
                }
            }
            // Python finds out that a class is abstract when it is made. One that declares such methods stands for its heirs.
            Value::Class(class) if file.language == Language::Python => {
                if let State::Misfit(misfit) = self.check_implementation(class, &[]).state
                    && class.shape().is_some_and(|shape| shape.members.iter().all(|member| !member.is_abstract))
                {
                    return Err(misfit);
                }
            }
            _ => {}
        }
        let Some(overloads) = self.overloads(callee) else { return Ok(()) };
        // In Go, the results of one call may be all the arguments of another.
        if let ([Argument::Positional(only)], Language::Go) = (arguments, file.language)
            && matches!(file.index.term(*only), Term::Call(..))
            && matches!(self.value(&place.at(*only)), Value::Tuple(_) | Value::Unknown)
        {
            return Ok(());
        }
        // In Python, each alternative of an argument may go to another overload.
        let is_strict = self.is_strict;
        let is_split = overloads.len() > 1 && file.language == Language::Python && matches!(callee, Value::All(_));
        let mut first_misfit = None;
        for overload in &overloads {
            self.is_strict = is_strict && !is_split;
            let fit = self.check_overload(overload, &place, arguments);
            self.is_strict = is_strict;
            match fit {
                Ok(()) => return Ok(()),
                Err(misfit) => _ = first_misfit.get_or_insert(misfit),
            }
        }
        Err(first_misfit.unwrap_or_else(|| Misfit::new("it cannot be called".to_owned())))
    }

    fn check_overload(&mut self, overload: &Overload, place: &Node, arguments: &[Argument]) -> Result<(), Misfit> {
        for (argument, parameter) in overload.bind(arguments).map_err(Misfit::new)? {
            let argument = place.at(argument);
            let mut given = self.operand(&argument);
            // An array may hold all the further arguments.
            let takes_array = overload.parameters[parameter].0.passing == Passing::OtherPositions
                && matches!(overload.language, Language::Java | Language::CSharp);
            if takes_array && matches!(given, Value::List(_)) {
                given = Value::Unknown;
            }
            if matches!(given, Value::Unknown) {
                continue;
            }
            let expected = self.value(&overload.parameters[parameter].1);
            if let Err(misfit) = self.accepts(&expected, &given, argument.is_written_in_place()) {
                let given_by = self.source_of(&argument).map(Box::new);
                return Err(Misfit { given_by, ..misfit.within(&format!("for {}", overload.describe(parameter))) });
            }
        }
        Ok(())
    }

    /// A component gets its properties as its first argument, whatever others it has.
    pub(super) fn check_properties(&mut self, component: &Value, properties: &Node) -> Result<(), Misfit> {
        let overloads = self.overloads(component).filter(|_| matches!(component, Value::Function { .. }));
        let Some((_, expected)) = overloads.as_ref().and_then(|overloads| overloads.first()?.parameters.first()) else {
            return Ok(());
        };
        let expected = self.value(expected);
        self.accepts(&expected, &Value::Instance(properties.clone()), true)
    }

    pub(super) fn call_result(&mut self, callee: &Node, arguments: &[Argument]) -> Value {
        if let Some(result) = self.library_call(callee, arguments) {
            return result;
        }
        let called = self.value(callee);
        if let Value::Class(class) = called {
            return Value::Instance(class);
        }
        let mut overloads = self.overloads(&called).unwrap_or_default();
        if overloads.len() > 1 {
            overloads.retain(|overload| overload.bind(arguments).is_ok());
        }
        if overloads.len() > RESULTS {
            return Value::Unknown;
        }
        let mut results = Vec::new();
        for overload in &overloads {
            let function = self.instantiated(overload, callee, arguments, true);
            let result = function.and_then(|function| Some(function.at(function.signature()?.result)));
            results.push(result.map_or(Value::Unknown, |result| self.value(&result)));
        }
        if results.len() > 1 { Value::any(results).narrowed() } else { Value::any(results) }
    }

    /// An overload's function, with the type arguments that a call gives it. `place` has the call's arguments.
    fn instantiated(
        &mut self,
        overload: &Overload,
        place: &Node,
        arguments: &[Argument],
        reads_callbacks: bool,
    ) -> Option<Node> {
        let function = overload.function.as_ref()?;
        if parameters_of(function).is_empty() {
            return Some(function.clone());
        }
        let mut given = Vec::new();
        for (argument, parameter) in overload.bind(arguments).unwrap_or_default() {
            let argument = place.at(argument);
            if reads_callbacks || argument.signature().is_none() {
                given.push((overload.parameters[parameter].1.id, self.value(&argument)));
            }
        }
        Some(self.inferred(function, &given))
    }

    /// What a call expects as its argument in one place.
    pub(super) fn expected_argument(&mut self, call: &Node, argument: usize) -> Option<Value> {
        let Term::Call(callee, arguments) = call.term() else { return None };
        let callee = self.value(&call.at(*callee));
        let mut overloads = self.overloads(&callee)?;
        overloads.retain(|overload| overload.bind(arguments).is_ok());
        let [overload] = &overloads[..] else { return None };
        let function = self.instantiated(overload, call, arguments, false)?;
        let (_, wanted) = overload.parameters.get(argument)?;
        Some(self.value(&function.at(wanted.id)))
    }
}

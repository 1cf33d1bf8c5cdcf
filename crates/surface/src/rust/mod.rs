//! Rust.

mod routes;
mod tokens;

use std::ops::Range;

use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{
    Attribute, Block, Fields, FnArg, Generics, Ident, ImplItem, Item, ItemImpl, ItemTrait, Pat, Signature, TraitItem,
    Type, UseTree, Visibility,
};
use tokens::{attributes, generics, hash, part};

use crate::builder::{Builder, Declaration, Fault, Parts};
use crate::{Hash, Kind};

struct Reader<'f> {
    file: &'f mut Builder,
    has_routes: bool,
}

pub(crate) fn read(text: &str, file: &mut Builder) -> Result<(), Fault> {
    let parsed = syn::parse_file(text).map_err(|fault| (fault.span().byte_range().start as u32, fault.to_string()));
    let read = parsed.map(|parsed| Reader { file, has_routes: text.contains(".route(") }.items(&parsed.items, ""));
    // Else the thread would keep the text of every file that it has parsed.
    proc_macro2::extra::invalidate_current_thread_spans();
    read
}

fn span(node: &impl Spanned) -> Range<u32> {
    let bytes = node.span().byte_range();
    bytes.start as u32..bytes.end as u32
}

fn header(attrs: &[Attribute], visibility: &Visibility, parameters: &Generics) -> Parts {
    let mut parts = attributes(attrs);
    parts.extras.extend((!matches!(visibility, Visibility::Inherited)).then(|| Hash::of("visible")));
    if let Visibility::Restricted(restricted) = visibility {
        // Seen by the whole crate, it can still be opened to everyone.
        if !restricted.path.is_ident("crate") {
            parts.add(hash(&restricted.path));
        }
    }
    generics(parameters, &mut parts);
    parts
}

/// The order of named fields counts only where it sets the layout or a comparison.
fn fields(all: &Fields, is_ordered: bool, parts: &mut Parts) -> Hash {
    let hashes: Vec<_> = all
        .iter()
        .map(|field| {
            Hash::value((attributes(&field.attrs).core, hash(&field.vis), hash(&field.ident), part(&field.ty, parts)))
        })
        .collect();
    match all {
        Fields::Named(_) if !is_ordered => Hash::set(hashes),
        _ => Hash::all(hashes).then(Hash(matches!(all, Fields::Unit).into())),
    }
}

fn signature(sig: &Signature, parts: &mut Parts) {
    parts.add(Hash::value((
        sig.constness.is_some(),
        sig.asyncness.is_some(),
        hash(&sig.safety),
        sig.abi.is_some(),
        sig.variadic.is_some(),
    )));
    for input in &sig.inputs {
        // Whether the body changes its copy of an argument is the body's business.
        let hash = match input {
            FnArg::Receiver(receiver) => part(&syn::Receiver { mutability: None, ..receiver.clone() }, parts),
            FnArg::Typed(typed) => match &*typed.pat {
                Pat::Ident(name) => {
                    Hash::of(name.ident.to_string().trim_start_matches('_')).then(part(&typed.ty, parts))
                }
                _ => part(&typed.ty, parts),
            },
        };
        parts.add(hash);
    }
    let output = part(&sig.output, parts);
    parts.add(output);
}

impl Reader<'_> {
    fn push(&mut self, declaration: Declaration, visibility: &Visibility) {
        self.file
            .declarations
            .push(Declaration { is_public: matches!(visibility, Visibility::Public(_)), ..declaration });
    }

    fn items(&mut self, items: &[Item], prefix: &str) {
        for item in items {
            let name = |ident: &Ident| format!("{prefix}{ident}");
            let mut simple = |ident: &Ident, kind, visibility, mut parts: Parts, ty: &dyn ToTokens, body| {
                let ty = part(ty, &mut parts);
                parts.add(ty);
                self.push(Declaration { body, ..Declaration::new(name(ident), kind, parts, span(item)) }, visibility);
            };
            match item {
                Item::Const(it) => simple(
                    &it.ident,
                    Kind::Constant,
                    &it.vis,
                    header(&it.attrs, &it.vis, &it.generics),
                    &it.ty,
                    hash(&it.expr),
                ),
                Item::Static(it) => simple(
                    &it.ident,
                    Kind::Constant,
                    &it.vis,
                    header(&it.attrs, &it.vis, &Generics::default()),
                    &it.ty,
                    hash(&it.expr),
                ),
                Item::Type(it) => {
                    simple(&it.ident, Kind::Type, &it.vis, header(&it.attrs, &it.vis, &it.generics), &it.ty, Hash(0))
                }
                Item::Union(it) => simple(
                    &it.ident,
                    Kind::Class,
                    &it.vis,
                    header(&it.attrs, &it.vis, &it.generics),
                    &it.fields,
                    Hash(0),
                ),
                Item::Fn(it) => self.function(
                    name(&it.sig.ident),
                    Kind::Function,
                    Parts::default(),
                    (&it.attrs, &it.vis, &it.sig),
                    Some(&it.block),
                ),
                Item::Struct(it) => {
                    let mut parts = header(&it.attrs, &it.vis, &it.generics);
                    let all = fields(&it.fields, tokens::fixes_order(&it.attrs), &mut parts);
                    parts.add(all);
                    self.push(Declaration::new(name(&it.ident), Kind::Class, parts, span(item)), &it.vis);
                }
                Item::Enum(it) => {
                    let mut parts = header(&it.attrs, &it.vis, &it.generics);
                    for variant in &it.variants {
                        let discriminant = variant.discriminant.as_ref().map(|(_, value)| hash(value));
                        let all = fields(&variant.fields, tokens::fixes_order(&it.attrs), &mut parts);
                        parts.add(Hash::value((
                            attributes(&variant.attrs).core,
                            hash(&variant.ident),
                            all,
                            discriminant,
                        )));
                    }
                    self.push(Declaration::new(name(&it.ident), Kind::Enum, parts, span(item)), &it.vis);
                }
                Item::Trait(it) => self.interface(it, name(&it.ident), span(item)),
                Item::Impl(it) => self.implementation(it, prefix),
                Item::Mod(it) => {
                    it.content.iter().for_each(|(_, items)| self.items(items, &format!("{}.", name(&it.ident))))
                }
                Item::Use(it) if prefix.is_empty() => {
                    self.imports(&it.tree, "", !matches!(it.vis, Visibility::Inherited))
                }
                Item::Macro(it) => {
                    let parts = Parts { core: tokens::matchers(&it.mac.tokens), ..Parts::default() };
                    let declared =
                        it.ident.as_ref().map(|ident| Declaration::new(name(ident), Kind::Function, parts, span(item)));
                    self.file
                        .declarations
                        .extend(declared.map(|declared| Declaration { body: hash(&it.mac.tokens), ..declared }));
                }
                _ => {}
            }
        }
    }

    fn function(
        &mut self,
        name: String,
        kind: Kind,
        outer: Parts,
        (attrs, visibility, sig): (&[Attribute], &Visibility, &Signature),
        block: Option<&Block>,
    ) {
        let mut parts = header(attrs, visibility, &sig.generics);
        parts.add(outer.core);
        signature(sig, &mut parts);
        let (head, body) = (span(sig), block.map(hash).unwrap_or_default());
        let start = if matches!(visibility, Visibility::Inherited) { head.start } else { span(visibility).start };
        let whole = start..block.map_or(head.end, |block| block.brace_token.span.close().byte_range().end as u32);
        if let Some(block) = block {
            if attrs.iter().any(|attribute| attribute.path().segments.last().is_some_and(|last| last.ident == "test")) {
                self.file.test(&name, tokens::assertions(block.to_token_stream()), body, whole.clone());
            } else if self.has_routes {
                routes::read(block, self.file);
            }
        }
        // Several traits can give one type a method of the same name.
        let is_addition = !outer.extras.is_empty();
        self.push(
            Declaration { body, signature_end: head.end, is_addition, ..Declaration::new(name, kind, parts, whole) },
            visibility,
        );
    }

    /// A trait's contract has what an implementation must give. Each method is also a symbol of its own.
    fn interface(&mut self, it: &ItemTrait, name: String, whole: Range<u32>) {
        let mut parts = header(&it.attrs, &it.vis, &it.generics);
        let mut required: Vec<_> = it.supertraits.iter().map(|bound| part(bound, &mut parts)).collect();
        for item in &it.items {
            match item {
                TraitItem::Fn(method) => {
                    let parts = (&method.attrs[..], &it.vis, &method.sig);
                    self.function(
                        format!("{name}.{}", method.sig.ident),
                        Kind::Method,
                        Parts::default(),
                        parts,
                        method.default.as_ref(),
                    );
                    required.extend(method.default.is_none().then(|| hash(&method.sig)));
                }
                other => required.push(part(other, &mut parts)),
            }
        }
        parts.add(Hash::set(required).then(Hash(it.unsafety.is_some().into())));
        let body = Hash::set(it.items.iter().map(hash));
        self.push(Declaration { body, ..Declaration::new(name, Kind::Interface, parts, whole) }, &it.vis);
    }

    fn implementation(&mut self, it: &ItemImpl, prefix: &str) {
        let mut ty = &*it.self_ty;
        while let Type::Reference(reference) = ty {
            ty = &reference.elem;
        }
        let owner = match ty {
            Type::Path(path) => path.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default(),
            other => other.to_token_stream().to_string().replace(' ', ""),
        };
        let mut outer = Parts::default();
        generics(&it.generics, &mut outer);
        outer.add(hash(&it.self_ty).then(attributes(&it.attrs).core));
        if let Some((path, _)) = &it.trait_ {
            outer.add(hash(path));
            outer.add_extra(Hash(0));
        }
        for item in &it.items {
            let name = |ident: &Ident| format!("{prefix}{owner}.{ident}");
            match item {
                ImplItem::Fn(method) => self.function(
                    name(&method.sig.ident),
                    Kind::Method,
                    outer.clone(),
                    (&method.attrs, &method.vis, &method.sig),
                    Some(&method.block),
                ),
                ImplItem::Const(constant) => {
                    let mut parts = header(&constant.attrs, &constant.vis, &constant.generics);
                    parts.core = parts.core.then(part(&constant.ty, &mut parts));
                    self.push(
                        Declaration {
                            body: hash(&constant.expr),
                            ..Declaration::new(name(&constant.ident), Kind::Constant, parts, span(item))
                        },
                        &constant.vis,
                    );
                }
                _ => {}
            }
        }
    }

    fn imports(&mut self, tree: &UseTree, module: &str, is_reexport: bool) {
        let (local, name) = match tree {
            UseTree::Path(path) => {
                return self.imports(
                    &path.tree,
                    format!("{module}::{}", path.ident).trim_start_matches("::"),
                    is_reexport,
                );
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.imports(tree, module, is_reexport));
            }
            UseTree::Name(name) if name.ident == "self" => {
                (module.rsplit("::").next().unwrap_or_default().to_owned(), None)
            }
            UseTree::Name(name) => (name.ident.to_string(), Some(name.ident.to_string())),
            UseTree::Rename(renamed) => (renamed.rename.to_string(), Some(renamed.ident.to_string())),
            UseTree::Glob(_) => ("*".to_owned(), None),
        };
        let module = if module.is_empty() { "self" } else { module };
        if is_reexport {
            self.file.reexport(&local, module, name.as_deref(), span(tree))
        } else {
            self.file.import(&local, module, name.as_deref())
        }
    }
}

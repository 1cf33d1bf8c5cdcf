//! axum's routes: `.route("/path", get(handler).post(other))`.

use syn::visit::{self, Visit};
use syn::{Block, Expr, ExprLit, ExprMethodCall, Lit};

use super::span;
use super::tokens::{hash, part};
use crate::builder::{Builder, Parts};

const METHODS: [&str; 8] = ["get", "post", "put", "patch", "delete", "head", "options", "any"];

pub(super) fn read(block: &Block, file: &mut Builder) {
    Finder(file).visit_block(block);
}

struct Finder<'f>(&'f mut Builder);

impl Finder<'_> {
    fn add(&mut self, path: &str, router: &Expr) {
        let (method, handler) = match router {
            Expr::MethodCall(call) => {
                self.add(path, &call.receiver);
                (Some(&call.method), call.args.first())
            }
            Expr::Call(call) if let Expr::Path(name) = &*call.func => {
                (name.path.segments.last().map(|last| &last.ident), call.args.first())
            }
            _ => return,
        };
        let Some((method, handler)) =
            method.map(ToString::to_string).filter(|method| METHODS.contains(&&**method)).zip(handler)
        else {
            return;
        };
        // A named handler's signature is the route's contract, and is followed as a type is.
        let mut parts = Parts::default();
        match handler {
            Expr::Path(name) => parts
                .mentions
                .push(name.path.segments.iter().map(|each| each.ident.to_string()).collect::<Vec<_>>().join(".")),
            Expr::Closure(closure) => {
                parts.core = part(&closure.inputs, &mut parts).then(part(&closure.output, &mut parts))
            }
            _ => {}
        }
        self.0.route(&method, path, parts, hash(handler), span(handler));
    }
}

impl Visit<'_> for Finder<'_> {
    fn visit_expr_method_call(&mut self, call: &ExprMethodCall) {
        if let (true, Some(Expr::Lit(ExprLit { lit: Lit::Str(path), .. })), Some(router)) =
            (call.method == "route", call.args.first(), call.args.get(1))
        {
            self.add(&path.value(), router);
        }
        visit::visit_expr_method_call(self, call);
    }
}

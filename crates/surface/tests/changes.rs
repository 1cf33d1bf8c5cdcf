//! What each kind of change does to a symbol's hashes.

#![allow(clippy::unwrap_used)]

use nexus_surface::{Symbol, parse};

fn symbol(path: &str, text: &str, name: &str) -> Symbol {
    let surface = parse(path, text).unwrap_or_else(|cause| panic!("{text}: {cause}"));
    surface.get(name).unwrap_or_else(|| panic!("no {name} in {text}: {surface:?}")).clone()
}

/// Each row is the expected change, the symbol, and the file before and after.
fn assert_changes(path: &str, rows: &[(&str, &str, &str, &str)]) {
    let mut faults = Vec::new();
    for (expected, name, before, after) in rows {
        let (old, new) = (symbol(path, before, name), symbol(path, after, name));
        let found = match (new.contract.hash() == old.contract.hash(), new.body == old.body) {
            (true, true) => "none",
            (true, false) => "body",
            (false, _) if new.contract.extends(&old.contract) => "compatible",
            (false, _) => "contract",
        };
        faults.extend((found != *expected).then(|| format!("{found}, not {expected}: {before} => {after}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
#[rustfmt::skip]
fn typescript() {
    assert_changes("a.tsx", &[
        ("none", "f", "export function f(a:string,b='x'){return {k:(a)}}", "/** Doc. */\r\nexport function f(\n  a: string,\n  b = \"x\",\n) {\n  return { 'k': a }; // Why.\n}"),
        ("none", "T", "type T = {a: 1 | 2; b?: string}", "type T = { b?: string, a: | 2 | 1 }"),
        ("none", "C", "class C { a = 1; f() {} g() {} }", "class C { g() {} f() {} a = 1 }"),
        ("none", "E", "enum E { A = 1, B = 2 }", "enum E { B = 2, A = 1 }"),
        ("none", "V", "const V = () => <p>a  b <i/></p>", "const V = () => (\n<p>\n a b{' '}\n<i />\n</p>)"),
        ("body", "f", "function f(a: number) { return a + 1 }", "function f(a: number) { return a - 1 }"),
        ("body", "N", "export const N = 1", "export const N = 2"),
        ("body", "C", "class C { private a = 1 }", "class C { private b = 1 }"),
        ("compatible", "f", "function f(a: number) {}", "function f(a: number, b?: string) {}"),
        ("compatible", "I", "interface I { a: 1 }", "interface I { a: 1; b?: 2 }"),
        ("compatible", "f", "function f() {}", "export function f() {}"),
        ("contract", "f", "export function f() {}", "function f() {}"),
        ("contract", "f", "function f(a: number) {}", "function f(a: number, b: string) {}"),
        ("contract", "f", "function f(a = 1) {}", "function f(a = 2) {}"),
        ("contract", "f", "const f = (a: A) => 1", "const f = async (a: A) => 1"),
        ("contract", "f", "function f(a: 1): 1; function f(a: any) {}", "function f(a: 1): 1; function f(a: 2): 2; function f(a: any) {}"),
        ("contract", "C.m", "class C { m() {} }", "class C { private m() {} }"),
        ("contract", "C.m", "class C { m() {} }", "class C { @cached m() {} }"),
        ("contract", "E", "enum E { A, B }", "enum E { B, A }"),
        ("contract", "I", "interface I { a?: 1 }", "interface I { a: 1 }"),
        ("contract", "x", "export { x } from './a'", "export { x } from './b'"),
        ("contract", "GET /u", "app.get('/u', (q, s) => s.json({ id }))", "app.get('/u', (q, s) => s.json({ key }))"),
        ("contract", "POST /u", "f.route({ method: 'POST', url: '/u', schema: A, handler() {} })", "f.route({ method: 'POST', url: '/u', schema: B, handler() {} })"),
        ("contract", "test: s > t", "describe('s', () => it('t', () => expect(f()).toBe(1)))", "describe('s', () => it('t', () => expect(f()).toBe(2)))"),
    ]);
    assert_changes("a.js", &[
        ("contract", "f", "exports.f = function (a) {}", "exports.f = function (a, b) {}"),
        ("contract", "A.m", "A.prototype.m = function (a) {}", "A.prototype.m = function () {}"),
    ]);
}

#[test]
#[rustfmt::skip]
fn python() {
    assert_changes("a.py", &[
        ("none", "f", "def f(a,b='x'):\n  'Doc.'\n  return (a)", "def f(\r\n    a,\r\n    b=\"x\",\r\n):\r\n    # Why.\r\n    return a\r\n"),
        ("none", "f", "def f(*, a, b: int | None): ...", "def f(*, b: None | int, a): ..."),
        ("body", "C.m", "class C:\n def m(self): return 1", "class C:\n def m(self): return 2"),
        ("compatible", "f", "def f(a): ...", "def f(a, b=1, *, c=2): ..."),
        ("contract", "f", "def f(a, c=2): ...", "def f(a, b=1, c=2): ..."),
        ("contract", "f", "def f(a): ...", "def f(b): ..."),
        ("contract", "f", "def f(a, b): ...", "def f(a, *, b): ..."),
        ("contract", "C.m", "class C:\n def m(self): ...", "class C:\n @property\n def m(self): ..."),
        ("contract", "D", "@dataclass\nclass D:\n a: int\n b: int", "@dataclass\nclass D:\n b: int\n a: int"),
        ("contract", "GET /v1/u", "r = APIRouter(prefix='/v1')\n@r.get('/u')\ndef u(a: int): ...", "r = APIRouter(prefix='/v1')\n@r.get('/u')\ndef u(a: str): ..."),
        ("contract", "POST /u", "@app.route('/u', methods=['POST'])\ndef u(): ...", "@app.route('/u', methods=['POST'])\n@login_required\ndef u(): ..."),
        ("contract", "test: test_f", "def test_f(): assert f() == 1", "def test_f(): assert f() == 2"),
    ]);
}

#[test]
#[rustfmt::skip]
fn rust() {
    assert_changes("a.rs", &[
        ("none", "f", "pub fn f<T:A+B>(a:T)->u8{g(|x|{x+1},)}", "/// Doc.\n#[inline]\npub fn f<T>(mut a: T,) -> u8 where T: B + A { g(|x| x + 1) }"),
        ("none", "S", "struct S { a: u8, b: u8 }", "struct S { b: u8, a: u8, }"),
        ("body", "S.m", "impl S { fn m(&self) -> u8 { 1 } }", "impl S { fn m(&self) -> u8 { 2 } }"),
        ("compatible", "S", "#[derive(Debug)] struct S;", "#[derive(Clone, Debug)] struct S;"),
        ("compatible", "f", "pub(crate) fn f() {}", "pub fn f() {}"),
        ("contract", "f", "pub fn f() {}", "pub(crate) fn f() {}"),
        ("contract", "S.m", "impl S { fn m(&self) {} }", "impl S { fn m(&mut self) {} }"),
        ("contract", "f", "fn f(a: (u8,)) {}", "fn f(a: (u8)) {}"),
        ("contract", "E", "enum E { A }", "enum E { A, B }"),
        ("contract", "T", "trait T { fn a(); }", "trait T { fn a(); fn b(); }"),
        ("contract", "GET /u", "fn app() { r.route(\"/u\", get(|a: A| 1)); }", "fn app() { r.route(\"/u\", get(|a: B| 1)); }"),
        ("contract", "test: t", "#[test] fn t() { assert_eq!(f(), 1); }", "#[test] fn t() { assert_eq!(f(), 2); }"),
    ]);
}

#[test]
#[rustfmt::skip]
fn go() {
    assert_changes("a.go", &[
        ("none", "F", "package p\nfunc F(a,b int)(error){return nil}", "package p\n\n// Doc.\nfunc F(\n\ta int,\n\tb int,\n) error {\n\treturn nil\n}\n"),
        ("none", "I", "package p\ntype I interface{ A(); B() }", "package p\ntype I interface {\n\tB()\n\tA()\n}"),
        ("body", "B", "package p\nconst (\nA = iota\nB\n)", "package p\nconst (\nA = iota\nX\nB\n)"),
        ("contract", "S.M", "package p\nfunc (s S) M() {}", "package p\nfunc (s *S) M() {}"),
        ("contract", "S", "package p\ntype S struct{ A int `json:\"a\"` }", "package p\ntype S struct{ A int `json:\"b\"` }"),
        ("body", "GET /u", "package p\nfunc f() { m.HandleFunc(\"GET /u\", a) }", "package p\nfunc f() { m.HandleFunc(\"GET /u\", b) }"),
    ]);
}

#[test]
#[rustfmt::skip]
fn queried_languages() {
    assert_changes("A.java", &[
        ("none", "A.f", "class A { int f(int a){return a;} }", "class A {\n  /** Doc. */\n  int f(int a) {\n    return a; // Why.\n  }\n}"),
        ("body", "A.f", "class A { int f(int a) { return 1; } }", "class A { int f(int a) { return 2; } }"),
        ("contract", "A.f", "class A { int f(int a) { return 1; } }", "class A { int f(long a) { return 1; } }"),
        ("contract", "A.size", "class A { int size; }", "class A { String size; }"),
    ]);
    assert_changes("A.cs", &[
        ("compatible", "A.F", "class A { void F(int a) {} }", "class A { void F(int a, int b = 1) {} }"),
        ("contract", "A.F", "namespace N { class A { void F(int a) {} } }", "namespace N { class A { void F() {} } }"),
    ]);
    assert_changes("a.h", &[("contract", "f", "char *f(int a);", "char *f(int a, int b);")]);
    assert_changes("a.rb", &[("compatible", "A.f", "class A\n def f(a)\n end\nend", "class A\n def f(a, b = 1)\n end\nend")]);
    assert_changes("a.php", &[("body", "f", "<?php function f($a) { return 1; }", "<?php function f($a) { return 2; }")]);
    assert_changes("a.vue", &[("none", "f", "<script>function f() {}</script><p>a</p>", "<p>b</p>\n<script>\nfunction f() {}\n</script>")]);
}

#[test]
fn a_broken_or_monstrous_file_is_an_error() {
    for (path, start) in
        [("a.ts", "x = "), ("a.py", "x = "), ("a.rs", "const X: u8 = "), ("a.go", "package p\nvar x = ")]
    {
        assert!(parse(path, &format!("{start}(")).unwrap_err().starts_with("line "));
        for (open, close) in [("(", ")"), ("-", ""), ("a+", ""), ("a.", "")] {
            assert!(parse(path, &format!("{start}{}a{};", open.repeat(200_000), close.repeat(200_000))).is_err());
            // Below the limit it may parse or not, but must not overflow the stack.
            _ = parse(path, &format!("{start}{}a{};", open.repeat(12_000), close.repeat(12_000)));
        }
    }
}

#[test]
fn a_long_file_with_no_commas_is_not_one_long_expression() {
    for (path, line) in [("a.ts", "export function fN(a: T) { return a }\n"), ("a.py", "def fN(a):\n    return a\n")] {
        let text: String = (0..30_000).map(|at| line.replace('N', &at.to_string())).collect();
        assert_eq!(nexus_surface::parse(path, &text).map(|surface| surface.symbols.len()), Ok(30_000));
    }
}

/// If a parser's work grew with each level, this would never end.
#[test]
fn no_nesting_makes_a_parser_explode() {
    let pieces = [
        "({[<",
        "<({[",
        "a<({[",
        "([a=",
        "({a=",
        "(a=",
        "(a=<T>",
        "a<",
        "a<{[",
        "a?(b):c=>",
        "async(a=",
        "(a,b=a<({c=",
        "`${a<({[",
        "a<(')',{[",
        "a<(/*)*/{[",
        "a::<{",
        "[lambda a=",
        "f'{",
        "func(a[",
        "|a:[",
    ];
    let starts = [
        ("a.ts", ""),
        ("a.ts", "type T = "),
        ("a.tsx", "x = "),
        ("a.js", "x = "),
        ("a.py", "x = "),
        ("a.rs", "const X: u8 = "),
        ("a.go", "package p\nvar x = "),
        ("a.java", "class A { int x = "),
        ("a.rb", "x = ("),
        ("a.php", "<?php $x = "),
        ("a.vue", "<script lang='ts'>"),
    ];
    for (path, start) in starts {
        for piece in pieces {
            for times in [24, 60, 500] {
                assert!(parse(path, &format!("{start}{}", piece.repeat(times))).is_err(), "{path}: {piece}");
            }
        }
    }
}

#[test]
fn deep_but_ordinary_scripts_parse() {
    let nested = |open: &str, close: &str| format!("const x = {}1{};", open.repeat(30), close.repeat(30));
    for text in [
        nested("z.object({ a: ", " })"),
        nested("() => ({ a: [", "] })"),
        nested("run(async () => { const y = ", "; })"),
        nested("a < b && (", ")"),
        format!("type T = {}1{};", "Array<".repeat(30), ">".repeat(30)),
        "var less = a < b\n".repeat(1_000),
    ] {
        assert!(parse("a.ts", &text).is_ok(), "{text:.80}");
    }
}

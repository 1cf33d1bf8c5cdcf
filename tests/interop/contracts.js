// Prints each declaration's contract in a folder, as TypeScript's own parser sees it.
import { readdirSync, readFileSync } from "node:fs";
import ts from "typescript";

const sorted = (parts) => parts.map((part) => JSON.stringify(part)).sort();
const has = (node, kind) => node.modifiers?.some((modifier) => modifier.kind === kind) ?? false;
const nameOf = ({ name }) => (name && ts.isComputedPropertyName(name) ? `[${name.expression.getText()}]` : name?.text);
const isFunction = (node) => node && (ts.isArrowFunction(node) || ts.isFunctionExpression(node));

function shape(node) {
  if (!node) return null;
  if (Array.isArray(node)) return node.map(shape);
  if (ts.isParenthesizedTypeNode(node)) return shape(node.type);
  if (ts.isParenthesizedExpression(node)) return shape(node.expression);
  if (ts.isUnionTypeNode(node)) return node.types.length > 1 ? sorted(shape(node.types)) : shape(node.types[0]);
  if (ts.isTypeLiteralNode(node)) return sorted(shape(node.members));
  if (ts.isObjectBindingPattern(node)) return sorted(shape(node.elements));
  if (node.text !== undefined) return node.text;
  const children = [];
  ts.forEachChild(node, (child) => void children.push(shape(child)));
  return [node.kind, node.operator, children];
}

const signature = (node) => [
  has(node, ts.SyntaxKind.AsyncKeyword),
  ...[node.asteriskToken, node.typeParameters, node.parameters, node.type].map(shape),
];
const modifiers = (node) => shape((node.modifiers ?? []).filter(({ kind }) => kind !== ts.SyntaxKind.PublicKeyword));

function declare(statements, prefix, exported, add) {
  for (const node of statements) {
    const name = prefix + (nameOf(node) ?? "default");
    const isPublic = (own) => has(node, ts.SyntaxKind.ExportKeyword) || exported.has(own);
    if (ts.isFunctionDeclaration(node)) add(name, [isPublic(name), signature(node)]);
    if (ts.isTypeAliasDeclaration(node)) add(name, [isPublic(name), shape(node.typeParameters), shape(node.type)]);
    if (ts.isEnumDeclaration(node)) add(name, [isPublic(name), shape(node.members)]);
    if (ts.isInterfaceDeclaration(node)) {
      add(name, [isPublic(name), shape(node.typeParameters), shape(node.heritageClauses), sorted(shape(node.members))]);
    }
    if (ts.isModuleDeclaration(node) && ts.isIdentifier(node.name) && node.body?.statements) {
      declare(node.body.statements, `${name}.`, new Set(), add);
    }
    for (const variable of ts.isVariableStatement(node) ? node.declarationList.declarations : []) {
      const { type, initializer } = variable;
      if (ts.isIdentifier(variable.name) && (type || isFunction(initializer))) {
        const own = prefix + nameOf(variable);
        add(own, [isPublic(own), shape(type), isFunction(initializer) && signature(initializer)]);
      }
    }
    if (ts.isClassDeclaration(node)) {
      const fields = [];
      for (const member of node.members) {
        const own = `${name}.${ts.isConstructorDeclaration(member) ? "constructor" : nameOf(member)}`;
        const isPrivate = has(member, ts.SyntaxKind.PrivateKeyword) || nameOf(member)?.startsWith("#");
        const head = [modifiers(member), shape(member.questionToken)];
        if (ts.isFunctionLike(member) && !ts.isIndexSignatureDeclaration(member)) add(own, [member.kind, head, signature(member)]);
        else if (isFunction(member.initializer)) add(own, [head, shape(member.type), signature(member.initializer)]);
        else if (ts.isPropertyDeclaration(member) && !isPrivate) fields.push([own, head, shape(member.type)]);
      }
      const isAbstract = has(node, ts.SyntaxKind.AbstractKeyword);
      add(name, [isPublic(name), isAbstract, shape(node.typeParameters), shape(node.heritageClauses), sorted(fields)]);
    }
  }
}

const [root, contracts] = [process.argv[2], {}];
for (const path of readdirSync(root, { recursive: true }).filter((path) => /\.[mc]?[jt]sx?$/.test(path))) {
  const file = ts.createSourceFile(path, readFileSync(`${root}/${path}`, "utf8"), ts.ScriptTarget.Latest, true);
  const listed = file.statements.flatMap((node) => node.exportClause?.elements ?? []);
  const exported = new Set([
    ...listed.map((each) => (each.propertyName ?? each.name).text),
    ...file.statements.filter(ts.isExportAssignment).map(({ expression }) => expression.text),
  ]);
  declare(file.statements, "", exported, (name, contract) => (contracts[`${path}#${name}`] ??= []).push(contract));
}
console.log(JSON.stringify(contracts));

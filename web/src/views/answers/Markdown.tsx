// An answer's Markdown as React elements, with the verifier's marks. No HTML is made from it, and nothing is fetched.
// Nothing is hidden either, since the verifier judged all of it: what has no safe rendering is shown as it was written.
import type { Nodes, Parents } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmTableFromMarkdown } from "mdast-util-gfm-table";
import { gfmTable } from "micromark-extension-gfm-table";
import { Fragment, useMemo, type ReactNode } from "react";
import type { Shapes } from "../../api";

type Piece = Shapes["Piece"];

// The parser's time grows faster than the text, and an answer must not be able to freeze the page.
const MOST_LETTERS = 20_000;
const MOST_SIGNS = 1_500;
const SIGN = /[*_[\]<>`|&\\\r\n]|[-+]\s|\d[.)]\s/g;
/** A line that opens eight lists, one inside the other. */
const DEEP_LIST = /^(?:[ \t>]*(?:[-*+]|\d{1,9}[.)])[ \t]){8}/m;
const DEEPEST = 16;
/** How much syntax, such as an entity or a quote's indent, may stand between two letters of a text. */
const LONGEST_GAP = 80;

/** A quote can begin or end inside bold text, so it cannot be parsed. A power, as in `2**8`, keeps its stars. */
export const withoutBold = (quote: string): string =>
  quote.replace(/(?<![\p{L}\d)])\*\*(?=\S)|(?<=\S)\*\*(?![\p{L}\d(])/gu, "");

function marked({ mark, is_quoted }: Piece, text: string, key: number): ReactNode {
  if (!mark) return text;
  return (
    <mark key={key} className={`${mark}${is_quoted ? " quoted" : ""}`} title={mark}>
      {text}
    </mark>
  );
}

export function PlainText({ pieces }: { pieces: Piece[] }): ReactNode {
  return pieces.map((piece, at) => marked(piece, piece.text, at));
}

class Renderer {
  private readonly source: string;
  /** For each letter of the source, its piece. */
  private readonly pieceAt: Piece[];

  constructor(pieces: Piece[]) {
    this.source = pieces.map(({ text }) => text).join("");
    this.pieceAt = pieces.flatMap((piece) => Array<Piece>(piece.text.length).fill(piece));
  }

  private written(node: Nodes): string {
    return this.source.slice(node.position?.start.offset, node.position?.end.offset);
  }

  /** `text` is what the node says. Each of its letters takes the mark of its place in the source. */
  private letters(node: Nodes, text: string, skipped = 0): ReactNode {
    const [start, written] = [node.position?.start.offset ?? 0, this.written(node)];
    const runs: [Piece, string][] = [];
    let next = skipped;
    for (const letter of text) {
      const gap = written.slice(next, next + LONGEST_GAP).indexOf(letter);
      const place = Math.min(next + Math.max(gap, 0), written.length - 1);
      if (gap >= 0) next = place + letter.length;
      const piece = this.pieceAt[start + place] ?? { text: "", is_quoted: false, mark: null };
      const run = runs.at(-1);
      if (run?.[0] === piece) run[1] += letter;
      else runs.push([piece, letter]);
    }
    return runs.map(([piece, letters], at) => marked(piece, letters, at));
  }

  private children(parent: Parents, depth: number): ReactNode {
    return parent.children.map((child, at) => <Fragment key={at}>{this.render(child, depth + 1)}</Fragment>);
  }

  private table(table: Extract<Nodes, { type: "table" }>, depth: number): ReactNode {
    const rows = table.children.map((row, at) => {
      const Cell = at === 0 ? "th" : "td";
      return (
        <tr key={at}>
          {row.children.map((cell, column) => (
            <Cell key={column}>{this.children(cell, depth)}</Cell>
          ))}
        </tr>
      );
    });
    return (
      <div className="scrolls" tabIndex={0}>
        <table>
          <thead>{rows[0]}</thead>
          <tbody>{rows.slice(1)}</tbody>
        </table>
      </div>
    );
  }

  render(node: Nodes, depth = 0): ReactNode {
    if (depth >= DEEPEST) return this.letters(node, this.written(node));
    switch (node.type) {
      case "root":
        return this.children(node, depth);
      case "text":
        return this.letters(node, node.value);
      case "paragraph":
        return <p>{this.children(node, depth)}</p>;
      // An answer's headings must not pass for the page's own.
      case "heading":
        return <p className="heading">{this.children(node, depth)}</p>;
      case "strong":
        return <strong>{this.children(node, depth)}</strong>;
      case "emphasis":
        return <em>{this.children(node, depth)}</em>;
      case "blockquote":
        return <blockquote>{this.children(node, depth)}</blockquote>;
      case "list":
        if (node.ordered) return <ol start={node.start ?? 1}>{this.children(node, depth)}</ol>;
        return <ul>{this.children(node, depth)}</ul>;
      case "listItem":
        return <li>{this.children(node, depth)}</li>;
      case "table":
        return this.table(node, depth);
      case "inlineCode":
        return <code>{this.letters(node, node.value)}</code>;
      case "code": {
        if (node.meta) return <pre>{this.letters(node, this.written(node))}</pre>;
        return <pre>{this.letters(node, node.value, node.lang ? this.written(node).indexOf("\n") + 1 : 0)}</pre>;
      }
      case "break":
        return <br />;
      case "thematicBreak":
        return <hr />;
      // An answer may be a cheat's, so a link shows where it leads and cannot be followed by a click.
      case "link":
        if (node.title || this.written(node).startsWith("<")) return this.letters(node, this.written(node));
        return (
          <>
            {this.children(node, depth)} <span className="quiet">({node.url})</span>
          </>
        );
      default:
        return <span className="as-written">{this.letters(node, this.written(node))}</span>;
    }
  }
}

function isJson(text: string): boolean {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}

function isQuickToParse(text: string): boolean {
  return text.length <= MOST_LETTERS && (text.match(SIGN)?.length ?? 0) <= MOST_SIGNS && !DEEP_LIST.test(text);
}

function rendered(pieces: Piece[]): ReactNode {
  const text = pieces.map((piece) => piece.text).join("");
  const plain = <PlainText pieces={pieces} />;
  if (isJson(text)) return <pre>{plain}</pre>;
  if (!isQuickToParse(text)) return <p>{plain}</p>;
  // The parser leaves a byte order mark out of its offsets.
  const tree = fromMarkdown(text.replace(/^\uFEFF/, " "), {
    extensions: [gfmTable()],
    mdastExtensions: [gfmTableFromMarkdown()],
  });
  return new Renderer(pieces).render(tree);
}

export function Markdown({ pieces }: { pieces: Piece[] }): ReactNode {
  return <div className="markdown">{useMemo(() => rendered(pieces), [pieces])}</div>;
}

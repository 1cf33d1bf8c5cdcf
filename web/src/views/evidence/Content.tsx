// The content that an entry commits to: in words where its shape is known, and always as it was stored.
import type { ReactNode } from "react";
import type { Shapes } from "../../api";
import { Prose } from "../../parts";
import { Person } from "../../Person";
import { Verbatim } from "../../Verbatim";
import { Packet } from "../Packet";

type Entry = Shapes["Line"];

/** The members that the details of a plan's and a request's steps can have. */
interface Detail extends Partial<Shapes["Replan"]> {
  description?: string;
  claims?: { path: string; symbol: string }[];
  writes?: string[];
  contradictions?: string[];
  by?: string;
  replan?: Shapes["Replan"];
  request?: { query: string };
  response?: { from_agent?: string; answer?: string; error?: string };
  verification?: unknown;
}

const PARTS: Record<string, string> = {
  arguments: "Arguments",
  inputs: "The user's answers",
  output: "Result",
  artefact: "Content",
  detail: "Detail",
};

/** The settlements that end a request. Others have a person's reason as their detail, which must not pass for ours. */
const ENDINGS = ["settled", "no_route", "insufficient_funds", "provider_failed", "error", "cancelled"];
const NAMES_SHOWN = 20;

function detailOf({ kind, envelope }: Entry, { text, is_cut }: Shapes["Disclosed"]): Detail | undefined {
  const { step = "" } = envelope as { step?: string };
  const isOurs = kind === "plan" || kind === "request" || (kind === "settlement" && ENDINGS.includes(step));
  return isOurs && !is_cut && text?.startsWith("{") ? JSON.parse(text) : undefined;
}

function Names({ label, names = [] }: { label: string; names?: string[] }): ReactNode {
  if (names.length === 0) return null;
  return (
    <p>
      {label}{" "}
      <code>
        <Verbatim text={names.slice(0, NAMES_SHOWN).join(", ")} />
      </code>
      {names.length > NAMES_SHOWN && ` and ${names.length - NAMES_SHOWN} more`}.
    </p>
  );
}

function InWords({ detail }: { detail: Detail }): ReactNode {
  const { description, claims, writes, contradictions, by, request, response, verification } = detail;
  const replan = detail.changes ? (detail as Shapes["Replan"]) : detail.replan;
  const subject = description || request?.query;
  return (
    <>
      {subject && <p className="question clipped">{subject}</p>}
      <Names label="It relies on" names={claims?.map(({ path, symbol }) => `${path}#${symbol}`)} />
      <Names label="It will write" names={writes} />
      {contradictions?.map((sentence, at) => (
        <p key={at}>
          <Prose text={sentence} />
        </p>
      ))}
      {by && (
        <p>
          Decided by <Person name={by} />.
        </p>
      )}
      {replan && <Packet replan={replan} />}
      {response?.error && (
        <p className="sentence">
          <Prose text={response.error} />
        </p>
      )}
      {/* A verdict's own step has all the answers. */}
      {response?.answer && !verification && (
        <>
          <p>{response.from_agent} answered:</p>
          <Stored text={response.answer} />
        </>
      )}
    </>
  );
}

/** Content exactly as it is, with each invisible character named. */
export function Stored({ text }: { text: string | null | undefined }): ReactNode {
  return (
    <pre className="content" tabIndex={0}>
      <Verbatim text={text ?? "(not text)"} />
    </pre>
  );
}

export function Content({ entry, content }: { entry: Entry; content: Shapes["Disclosed"] }): ReactNode {
  const detail = detailOf(entry, content);
  const part = String(content.part);
  return (
    <>
      {detail && <InWords detail={detail} />}
      <details open={!detail}>
        <summary className="quiet">{PARTS[part] ?? part}</summary>
        <Stored text={content.text} />
        {content.is_cut && <small className="quiet">This is its start. The pack with content has all of it.</small>}
      </details>
    </>
  );
}

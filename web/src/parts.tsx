import type { UseQueryResult } from "@tanstack/react-query";
import { useEffect, useId, useRef, type MouseEvent, type ReactNode } from "react";
import { Link } from "wouter";
import { keepInHistory, withLastFilters } from "./address";
import { isUnreachable, useIsReachable } from "./connection";

const TONES: Record<string, string[]> = {
  good: [
    "allow",
    "completed",
    "valid",
    "pass",
    "supported",
    "paid",
    "cleared",
    "released",
    "online",
    "ok",
    "verified",
    "on",
    "live",
  ],
  doubt: [
    "warn",
    "waiting",
    "not-delivered",
    "input-required",
    "out of date",
    "unknown",
    "suspicious",
    "inconclusive",
    "undecided",
    "held",
    "pending",
    "hold",
    "dispute",
    "disputed",
    "challenge",
    "degraded",
    "unchecked",
    "half_open",
    "reconnecting",
    "demo",
  ],
  bad: [
    "block",
    "escalate",
    "invalidated",
    "fail",
    "contradicted",
    "evasive",
    "slashed",
    "failed",
    "timeout",
    "suspect",
    "forked",
    "open",
    "refused",
  ],
};

export const tone = (state: string): string =>
  Object.keys(TONES).find((name) => TONES[name]?.includes(state)) ?? "plain";
export const figure = (value: number): string => value.toLocaleString("en", { maximumFractionDigits: 6 });
export const count = (number: number, noun: string): string => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
/** Whether a text has each of the words, in any order and any case. */
export function hasWords(text: string, words: string): boolean {
  const lower = text.toLowerCase();
  return words
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}

/** The router decodes a path once itself, so an id with a percent sign is encoded twice. */
export const to = (base: string, id: string): string => `${base}/${encodeURIComponent(id).replaceAll("%", "%25")}`;

export function Badge({ of }: { of: string }): ReactNode {
  return <span className={`badge ${tone(of)}`}>{of.replaceAll("_", " ")}</span>;
}

/** A message in which backticks mark code. A backtick without a partner, and everything else, stays text. */
export function Prose({ text }: { text: string }): ReactNode {
  return text.split(/`([^`\n]+)`/).map((piece, at) => (at % 2 ? <code key={at}>{piece}</code> : piece));
}

const THIS_YEAR = new Date().getFullYear();

export function When({ at }: { at: string | number }): ReactNode {
  const date = new Date(at);
  if (Number.isNaN(date.getTime())) return null;
  const year = date.getFullYear() === THIS_YEAR ? undefined : "numeric";
  return (
    <time dateTime={date.toISOString()} title={date.toISOString()}>
      <span>{date.toLocaleDateString(undefined, { year, month: "short", day: "numeric" })},</span>{" "}
      <span>{date.toLocaleTimeString(undefined, { timeStyle: "medium", hourCycle: "h23" })}</span>
    </time>
  );
}

interface PageProps {
  title: string;
  lead?: ReactNode;
  back?: [string, string];
  actions?: ReactNode;
  children?: ReactNode;
}

export function Page({ title, lead, back, actions, children }: PageProps): ReactNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${title} · Nexus`;
    heading.current?.focus();
  }, [title]);
  return (
    <>
      <header className="page">
        <div>
          {back && <Link href={withLastFilters(back[0])}>← {back[1]}</Link>}
          <h1 ref={heading} tabIndex={-1}>
            {title}
          </h1>
          {lead && <p className="quiet">{lead}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </>
  );
}

export function Card({
  title,
  aside,
  children,
}: {
  title: ReactNode;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="card">
      <header>
        <h2>{title}</h2>
        {aside && <div className="row quiet">{aside}</div>}
      </header>
      {children}
    </section>
  );
}

export function Stat({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="stat">
      <span className="quiet">{label}</span>
      <strong>{children}</strong>
    </div>
  );
}

export function Empty({ children, command }: { children: ReactNode; command?: string }): ReactNode {
  return (
    <div className="empty">
      <p>{children}</p>
      {command && <code>{command}</code>}
    </div>
  );
}

export function Problem({ error }: { error: Error | null }): ReactNode {
  const isReachable = useIsReachable();
  if (!error) return null;
  if (isUnreachable(error) && isReachable) {
    return (
      <p role="alert" className="notice doubt">
        No answer came to that. The server is back now, so try again.
      </p>
    );
  }
  return (
    <p role="alert" className="notice bad sentence">
      {isUnreachable(error) ? "The server cannot be reached." : <Prose text={error.message} />}
    </p>
  );
}

/** Data that could not be refreshed stays, under a notice that says so. If the server is gone, the shell says it once. */
export function Loaded<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}): ReactNode {
  const isToldByShell = isUnreachable(query.error) && query.data !== undefined;
  return (
    <>
      {!isToldByShell && <Problem error={query.error} />}
      {query.data !== undefined && children(query.data)}
      {query.isPending && (
        <p role="status" className="loading quiet">
          Loading…
        </p>
      )}
    </>
  );
}

/** The classes are `number`, `time`, and `wide` for what a phone leaves out. */
export type Column<T> = [title: string, cell: (row: T) => ReactNode, className?: string];

export function Table<T>({ rows, columns, empty }: { rows: T[]; columns: Column<T>[]; empty?: ReactNode }): ReactNode {
  if (rows.length === 0) return empty;
  return (
    <table>
      <thead>
        <tr>
          {columns.map(([title, , className]) => (
            <th key={title} className={className}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, at) => (
          <tr key={at}>
            {columns.map(([title, cell, className]) => (
              <td key={title} className={className}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Pager<T>({
  at,
  next,
  go,
}: {
  at: T | undefined;
  next: T | null | undefined;
  go: (to: T | undefined) => void;
}): ReactNode {
  if (at === undefined && next == null) return null;
  const turn = (event: MouseEvent, to: T | undefined): void => {
    keepInHistory();
    go(to);
    event.currentTarget.closest(".card")?.scrollIntoView();
  };
  return (
    <div className="row end">
      <button disabled={at === undefined} onClick={(event) => turn(event, undefined)}>
        First page
      </button>
      <button disabled={next == null} onClick={(event) => turn(event, next ?? undefined)}>
        Next page
      </button>
    </div>
  );
}

export function Field({ label, children }: { label: string; children: (id: string) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children(id)}
    </div>
  );
}

/** Values from 0 to 1, oldest first. */
export function Trend({ label, values }: { label: string; values: number[] }): ReactNode {
  const shown = values.length === 1 ? [...values, ...values] : values;
  const points = shown.map((value, at) => `${(at / (shown.length - 1)) * 100},${38 - value * 36}`).join(" ");
  return (
    <svg
      className="trend"
      viewBox="0 0 100 40"
      preserveAspectRatio="none"
      role="img"
      aria-label={`${label}, from ${shown[0]} to ${shown.at(-1)}`}
    >
      <polygon points={`0,40 ${points} 100,40`} />
      <polyline points={points} />
    </svg>
  );
}

import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { useFilters } from "../../address";
import { api, result, useIsOperator } from "../../api";
import { FileDrop } from "../../FileDrop";
import { Badge, Card, Empty, Field, Page, Problem } from "../../parts";
import { Legend } from "../Answers";
import { EXAMPLE_CASE, EXAMPLE_TRANSCRIPT } from "./examples";
import { Judged } from "./Judged";

type Case = typeof EXAMPLE_CASE;
type Body = { transcript: string } | { query: string; answers: { agent: string; text: string }[]; sources: string[] };

const BLANK: Case = { query: "", texts: ["", "", ""], source: "" };
const MOST_ANSWERS = 10;
/** The server takes 4 MiB, and JSON's escapes need some of that. */
const TRANSCRIPT_BYTES = 3 << 20;

const agentAt = (at: number): string => `Answer ${at + 1}`;

function bodyOf({ query, texts, source }: Case): Body {
  const answers = texts.map((text, at) => ({ agent: agentAt(at), text })).filter(({ text }) => text.trim());
  return { query, answers, sources: source.trim() ? [source] : [] };
}

function CaseFields({ given, onChange }: { given: Case; onChange: (changed: Case) => void }): ReactNode {
  const { query, texts, source } = given;
  const change = (part: Partial<Case>): void => onChange({ ...given, ...part });
  return (
    <>
      <Field label="Question (optional)">
        {(id) => <input id={id} value={query} onChange={({ target }) => change({ query: target.value })} />}
      </Field>
      <div className="answers">
        {texts.map((text, at) => (
          <Field key={at} label={agentAt(at)}>
            {(id) => (
              <textarea
                id={id}
                rows={3}
                required={at === 0}
                value={text}
                onChange={({ target }) => change({ texts: texts.with(at, target.value) })}
              />
            )}
          </Field>
        ))}
      </div>
      <Field label="Source (optional)">
        {(id) => (
          <textarea id={id} rows={2} value={source} onChange={({ target }) => change({ source: target.value })} />
        )}
      </Field>
    </>
  );
}

/** Windows PowerShell saves text as UTF-16, and says so in the first two bytes. */
async function textOf(file: File): Promise<string> {
  if (file.size > TRANSCRIPT_BYTES) throw new Error("this file is over 3 MiB. Give it to `nexus verify`.");
  const bytes = new Uint8Array(await file.arrayBuffer());
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
}

function TranscriptFields({ text, onChange }: { text: string; onChange: (text: string) => void }): ReactNode {
  const reading = useMutation({ mutationFn: textOf, onSuccess: (read) => onChange(read) });
  return (
    <>
      <Field label="Messages in OpenAI's or Anthropic's form, or a session of Claude Code or Codex">
        {(id) => (
          <textarea
            id={id}
            className="code"
            rows={8}
            required
            spellCheck={false}
            value={text}
            onChange={({ target }) => onChange(target.value)}
          />
        )}
      </Field>
      <FileDrop label="Transcript file" onFiles={([file]) => file && reading.mutate(file)}>
        Or drop its file here
      </FileDrop>
      <Problem error={reading.error} />
    </>
  );
}

function Workbench(): ReactNode {
  const [filters, setFilters] = useFilters();
  const isTranscript = filters.of === "transcript";
  const [opensWithExample] = useState(Boolean(filters.example));
  const [given, setGiven] = useState(opensWithExample ? EXAMPLE_CASE : BLANK);
  const [transcript, setTranscript] = useState(opensWithExample ? EXAMPLE_TRANSCRIPT : "");
  const body = isTranscript ? { transcript } : bodyOf(given);
  const [firstBody] = useState(body);

  const verdict = useRef<HTMLDivElement>(null);
  const { mutate, data, variables, error, isPending } = useMutation({
    mutationFn: (body: Body) => result(api.POST("/api/verifier", { body })),
  });
  const isOutOfDate = JSON.stringify(variables) !== JSON.stringify(body);
  useEffect(() => {
    if (opensWithExample) mutate(firstBody);
  }, [opensWithExample, firstBody, mutate]);
  useEffect(() => {
    if (data) verdict.current?.scrollIntoView({ block: "nearest" });
  }, [data]);

  return (
    <>
      <form
        className="card"
        onSubmit={(event) => {
          event.preventDefault();
          mutate(body);
        }}
      >
        <div className="switch" role="group" aria-label="What to verify">
          <button type="button" aria-pressed={!isTranscript} onClick={() => setFilters({ of: undefined })}>
            Answers
          </button>
          <button type="button" aria-pressed={isTranscript} onClick={() => setFilters({ of: "transcript" })}>
            A transcript
          </button>
        </div>
        {isTranscript ? (
          <TranscriptFields text={transcript} onChange={setTranscript} />
        ) : (
          <CaseFields given={given} onChange={setGiven} />
        )}
        <Problem error={isOutOfDate ? null : error} />
        <div className="row">
          <button className="primary" disabled={isPending}>
            {isPending ? "Verifying…" : "Verify"}
          </button>
          {!isTranscript && (
            <button
              type="button"
              disabled={given.texts.length >= MOST_ANSWERS}
              onClick={() => setGiven({ ...given, texts: [...given.texts, ""] })}
            >
              Add an answer
            </button>
          )}
          {!(isTranscript ? transcript : given.query + given.texts.join("") + given.source) && (
            <button
              type="button"
              className="link"
              onClick={() => (isTranscript ? setTranscript(EXAMPLE_TRANSCRIPT) : setGiven(EXAMPLE_CASE))}
            >
              Fill in an example
            </button>
          )}
        </div>
      </form>
      <div ref={verdict} aria-live="polite" className={isOutOfDate ? "out-of-date" : undefined}>
        {data && (
          <Card
            title={
              <>
                Verdict <Badge of={isOutOfDate ? "out of date" : data.verdict} />
              </>
            }
            aside={<Legend />}
          >
            {isOutOfDate && (
              <p className="notice doubt">
                This verdict ({data.verdict}) is of the text as it was before you changed it. Verify again.
              </p>
            )}
            {variables && "transcript" in variables && <p className="question clipped">{data.query}</p>}
            <Judged {...data} />
          </Card>
        )}
      </div>
    </>
  );
}

export function Trial(): ReactNode {
  return (
    <Page title="Try the verifier" lead="Nothing here is paid or logged." back={["/verdicts", "Verdicts"]}>
      {useIsOperator() ? (
        <Workbench />
      ) : (
        <Empty command="nexus verify case.json">This needs the role operator. On your own machine, run:</Empty>
      )}
    </Page>
  );
}

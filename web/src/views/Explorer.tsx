import { useMutation, useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { ActionButton } from "../actions";
import { useFilters } from "../address";
import { reach } from "../connection";
import { Card, Empty, Field, Loaded, Page, Problem, Prose, hasWords } from "../parts";

interface Schema {
  required?: string[];
  properties?: Record<string, { type?: string }>;
}

type Content = { content?: { "application/json": { schema: Schema } } };

interface Operation {
  method: string;
  path: string;
  summary: string;
  tags: string[];
  parameters: { name: string; in: string; required: boolean }[];
  requestBody?: Content;
  responses: Record<string, Content>;
  "x-roles": string[];
}

interface Document {
  paths: Record<string, Record<string, Omit<Operation, "method" | "path">>>;
  components: { schemas: Record<string, Schema> };
}

const BLANKS: Record<string, unknown> = { string: "", number: 0, integer: 0, boolean: false, array: [] };
const pretty = (value: unknown): string => JSON.stringify(value, null, 2);

function Trial({
  operation: { method, path, parameters, requestBody, responses },
  token,
}: {
  operation: Operation;
  token: string;
}): ReactNode {
  const schema = requestBody?.content?.["application/json"].schema;
  const blank = Object.fromEntries(
    schema?.required?.map((name) => [name, BLANKS[schema.properties?.[name]?.type ?? ""] ?? {}]) ?? [],
  );
  const send = useMutation({
    mutationFn: async (form: FormData) => {
      const given = parameters
        .filter((own) => own.in === "query" && form.get(own.name))
        .map(({ name }) => [name, String(form.get(name))]);
      const url = `${path.replace("{id}", encodeURIComponent(String(form.get("id"))))}?${new URLSearchParams(given)}`;
      const reply = await reach(url, {
        method,
        body: schema && form.get("body"),
        headers: token ? { authorization: `Bearer ${token}` } : {},
      });
      const text = await reply.text();
      return `HTTP ${reply.status}\n${reply.headers.get("content-type") === "application/json" ? pretty(JSON.parse(text)) : text}`;
    },
  });
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        send.mutate(new FormData(event.currentTarget));
      }}
    >
      <div className="row">
        {parameters.map(({ name, required }) => (
          <Field key={name} label={name}>
            {(id) => <input id={id} name={name} required={required} />}
          </Field>
        ))}
      </div>
      {schema && (
        <Field label="Body">{(id) => <textarea id={id} name="body" rows={5} defaultValue={pretty(blank)} />}</Field>
      )}
      <details>
        <summary>Schemas</summary>
        <pre>{pretty({ body: schema, responses })}</pre>
      </details>
      <div className="row">
        <ActionButton type="submit" className="primary" disabled={send.isPending}>
          Send
        </ActionButton>
      </div>
      <Problem error={send.error} />
      {send.data && <pre role="status">{send.data}</pre>}
    </form>
  );
}

function Results({ document, words, token }: { document: Document; words: string; token: string }): ReactNode {
  const operations = Object.entries(document.paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, own]): Operation => ({ ...own, path, method: method.toUpperCase() })),
    )
    .filter((own) => hasWords([own.method, own.path, own.summary, ...own.tags, ...own["x-roles"]].join(" "), words));
  const shapes = Object.entries(document.components.schemas).filter(([name, { properties }]) =>
    hasWords([name, ...Object.keys(properties ?? {})].join(" "), words),
  );
  if (operations.length + shapes.length === 0) return <Empty>No operation or shape matches.</Empty>;
  return (
    <>
      {[...Map.groupBy(operations, (own) => own.tags[0])].map(([tag, operations]) => (
        <Card key={tag} title={tag}>
          {operations.map((own) => (
            <details key={own.method + own.path}>
              <summary>
                <code>
                  {own.method} {own.path}
                </code>{" "}
                <Prose text={own.summary} /> <small className="quiet">({own["x-roles"].join(", ") || "public"})</small>
              </summary>
              <Trial operation={own} token={token} />
            </details>
          ))}
        </Card>
      ))}
      {shapes.length > 0 && (
        <Card title="Shapes">
          {shapes.map(([name, schema]) => (
            <details key={name}>
              <summary>{name}</summary>
              <pre>{pretty(schema)}</pre>
            </details>
          ))}
        </Card>
      )}
    </>
  );
}

export function Explorer(): ReactNode {
  const [token, setToken] = useState("");
  const [{ q: words = "" }, setFilters] = useFilters();
  const document = useQuery({
    queryKey: ["openapi"],
    queryFn: async (): Promise<Document> => (await reach("/openapi.json")).json(),
  });
  return (
    <main className="docs">
      <Page
        title="The Nexus API"
        actions={
          <>
            <a href="/openapi.json">openapi.json</a>
            <a href="/">Dashboard</a>
          </>
        }
      >
        <div className="row bottom">
          <Field label="Search">
            {(id) => (
              <input
                id={id}
                type="search"
                placeholder="A path, a word or a role"
                value={words}
                onChange={(event) => setFilters({ q: event.target.value })}
              />
            )}
          </Field>
          <Field label="Token, unless you are signed in">
            {(id) => (
              <input
                id={id}
                type="password"
                autoComplete="off"
                value={token}
                onChange={(event) => setToken(event.target.value.trim())}
              />
            )}
          </Field>
        </div>
        <Loaded query={document}>{(document) => <Results document={document} words={words} token={token} />}</Loaded>
      </Page>
    </main>
  );
}

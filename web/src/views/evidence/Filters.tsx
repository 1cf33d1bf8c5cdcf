import { useState, type ReactNode } from "react";
import { useFilters } from "../../address";
import type { Shapes } from "../../api";
import { Field } from "../../parts";

export const FILTERS = ["q", "agent", "tool", "outcome", "kind", "from", "to"];

/** A filter's value, and a way to change it that goes back to the first page. */
function useFilter(name: string): [string, (value: string) => void] {
  const [filters, setFilters] = useFilters();
  return [filters[name] ?? "", (value) => setFilters({ [name]: value, before: undefined })];
}

function Choice({ label, name, values = [] }: { label: string; name: string; values?: string[] }): ReactNode {
  const [chosen, choose] = useFilter(name);
  const options = [...new Set([...values, chosen])].filter(Boolean);
  return (
    <Field label={label}>
      {(id) => (
        <select id={id} value={chosen} onChange={({ target }) => choose(target.value)}>
          <option value="">Any</option>
          {options.map((value) => (
            <option key={value} value={value}>
              {value}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

function Day({ label, name }: { label: string; name: string }): ReactNode {
  const [day, setDay] = useFilter(name);
  return (
    <Field label={label}>
      {(id) => (
        <input id={id} type="date" max="9998-12-31" value={day} onChange={({ target }) => setDay(target.value)} />
      )}
    </Field>
  );
}

function Words(): ReactNode {
  const [words, search] = useFilter("q");
  // What is typed counts only for the search that it began from, so that Back and "Clear" replace it.
  const [draft, setDraft] = useState({ over: words, text: words });
  if (draft.over !== words) setDraft({ over: words, text: words });
  return (
    <form
      className="words-filter"
      onSubmit={(event) => {
        event.preventDefault();
        search(draft.text.trim());
      }}
    >
      <input
        type="search"
        aria-label="Search the log"
        placeholder="Names, outcomes or an id"
        value={draft.text}
        onChange={({ target }) => {
          setDraft({ over: words, text: target.value });
          if (!target.value) search("");
        }}
      />
      <button>Search</button>
    </form>
  );
}

export function Filters({ choices }: { choices?: Shapes["FilterChoices"] }): ReactNode {
  return (
    <search className="filters">
      <Words />
      <Choice label="Agent" name="agent" values={choices?.agents} />
      <Choice label="Tool" name="tool" values={choices?.tools} />
      <Choice label="Outcome" name="outcome" values={choices?.outcomes} />
      <Choice label="Kind" name="kind" values={choices?.kinds} />
      <Day label="First day" name="from" />
      <Day label="Last day" name="to" />
    </search>
  );
}

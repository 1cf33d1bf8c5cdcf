// The address is `#/path?filters`, so that a link, a reload and Back all keep what was filtered.
import { useMemo, useSyncExternalStore } from "react";

export type Filters = Record<string, string | undefined>;

/** The filters that each path had when it was last left. */
const lastQueries = new Map<string, string>();

function current(): { path: string; query: string } {
  const [path, ...query] = location.hash.replace(/^#?\/?/, "/").split("?");
  return { path: path ?? "/", query: query.join("?") };
}

function subscribe(onChange: () => void): () => void {
  addEventListener("hashchange", onChange);
  return () => removeEventListener("hashchange", onChange);
}

function navigate(address: string, { replace = false } = {}): void {
  const { path, query } = current();
  lastQueries.set(path, query);
  if (replace) history.replaceState(null, "", `#${address}`);
  else history.pushState(null, "", `#${address}`);
  dispatchEvent(new Event("hashchange"));
}

const joined = (path: string, query: string | undefined): string => (query ? `${path}?${query}` : path);

/** The router's location. Its own hook would put the filters before the `#`, where they outlive their view. */
export function useAddress(): [string, typeof navigate] {
  return [useSyncExternalStore(subscribe, () => current().path), navigate];
}
useAddress.hrefs = (href: string): string => `#${href}`;

/** Filters replace the address. This keeps the present one, so that Back returns to it. */
export const keepInHistory = (): void => history.pushState(null, "", location.href);

export const withLastFilters = (path: string): string => joined(path, lastQueries.get(path));

function setFilters(changes: Filters): void {
  const { path, query } = current();
  const filters = new URLSearchParams(query);
  for (const [name, value] of Object.entries(changes)) {
    if (value) filters.set(name, value);
    else filters.delete(name);
  }
  navigate(joined(path, filters.toString()), { replace: true });
}

/** The view's filters, and a way to change some of them. An empty value removes its filter. */
export function useFilters(): [Filters, (changes: Filters) => void] {
  const query = useSyncExternalStore(subscribe, () => current().query);
  return [useMemo(() => Object.fromEntries(new URLSearchParams(query)), [query]), setFilters];
}

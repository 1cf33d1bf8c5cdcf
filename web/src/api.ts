import { QueryCache, QueryClient, useQuery, type UseQueryResult } from "@tanstack/react-query";
import createClient from "openapi-fetch";
import { createContext, useContext } from "react";
import { isUnreachable, onReachabilityChange, reach } from "./connection";
import type { components, paths } from "./schema";

export type Shapes = components["schemas"];
export const api = createClient<paths>({ fetch: reach });

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function refusal(status: number, body: unknown): Refusal {
  const detail = (body as { detail?: string | { msg: string }[] } | undefined)?.detail;
  const message = Array.isArray(detail) ? detail.map(({ msg }) => msg).join("; ") : detail;
  return new Refusal(status, message ?? `the server answered with HTTP ${status}`);
}

export type Reply<T> = Promise<{ data?: T; error?: unknown; response: Response }>;

export async function result<T>(reply: Reply<T>): Promise<T> {
  const { data, error, response } = await reply;
  if (!response.ok) throw refusal(response.status, error);
  return data as T;
}

export const isSignedOut = (error: unknown): boolean => error instanceof Refusal && error.status === 401;

export const cache: QueryClient = new QueryClient({
  defaultOptions: {
    // On loopback the server answers even when the browser thinks that it is offline.
    mutations: { networkMode: "always" },
    // A view that is opened again must not start with what has since been decided or erased.
    queries: { retry: false, networkMode: "always", gcTime: 0 },
  },
  queryCache: new QueryCache({
    onError: (error, query) => {
      if (isSignedOut(error) && query.queryKey[0] !== "session")
        void cache.invalidateQueries({ queryKey: ["session"] });
    },
  }),
});

const RETRY_MILLISECONDS = 2000;

// One answer shows that the server is back, and then nothing should go on saying that it is gone.
onReachabilityChange(() => {
  void cache.refetchQueries(
    { type: "active", predicate: ({ state }) => isUnreachable(state.error) },
    { cancelRefetch: false },
  );
});

/** Data that is read again whenever the log grows, and every `seconds` for what leaves no entry. */
export function useRead<T>(queryKey: unknown[], read: () => Reply<T>, seconds = 15): UseQueryResult<T> {
  return useQuery({
    queryKey,
    queryFn: () => result(read()),
    refetchInterval: ({ state }) =>
      isUnreachable(state.error) ? RETRY_MILLISECONDS : Number.isFinite(seconds) && seconds * 1000,
  });
}

export const byId = (id: string): { params: { path: { id: string } } } => ({ params: { path: { id } } });

export const SessionContext = createContext<Shapes["Session"] | undefined>(undefined);
export const useIsOperator = (): boolean => useContext(SessionContext)?.role === "operator";

// Plans go stale when a file changes, of which the log knows nothing.
export const usePlans = (): UseQueryResult<Shapes["Plans"]> =>
  useRead(["plans"], () => api.GET("/api/guard/plans"), 1.5);
export const useWallets = (): UseQueryResult<Shapes["Wallets"]> =>
  useRead(["wallets"], () => api.GET("/api/payments/wallets"));
export const useWallet = (id: string): UseQueryResult<Shapes["Wallet"]> =>
  useRead(["wallet", id], () => api.GET("/api/payments/wallets/{id}", byId(id)));
export const useDossier = (id: string): UseQueryResult<Shapes["Dossier"]> =>
  useRead(["request", id], () => api.GET("/api/protocol/requests/{id}", byId(id)));

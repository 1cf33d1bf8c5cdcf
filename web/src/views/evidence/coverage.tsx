// A server reads a large log a little with each request, newest first, so its first answers cover only a part.
import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { result, type Reply, type Shapes } from "../../api";
import { When, figure } from "../../parts";

type Covered = { coverage: Shapes["Coverage"] };

const READ_ON_MILLISECONDS = 30;
const REFRESH_MILLISECONDS = 15_000;

export const isWhole = ({ coverage }: Covered): boolean => coverage.unread_entries === 0;

/** As `useRead`, and asks again at once until the whole log is covered. The last result stays while a new one loads. */
export function useCovering<T extends Covered>(queryKey: unknown[], read: () => Reply<T>): UseQueryResult<T> {
  return useQuery({
    queryKey,
    queryFn: () => result(read()),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) =>
      state.data && !state.error && !isWhole(state.data) ? READ_ON_MILLISECONDS : REFRESH_MILLISECONDS,
  });
}

/** Says what a result leaves out. */
export function Gaps({ coverage }: Covered): ReactNode {
  return (
    <>
      {coverage.unread_entries > 0 && (
        <p className="notice plain">Still counting: {figure(coverage.unread_entries)} more entries to read.</p>
      )}
      {coverage.archived_before && (
        <p className="notice doubt">
          Entries from before <When at={coverage.archived_before} /> have moved to an archive pack, and are left out.
        </p>
      )}
      {coverage.full_before && (
        <p className="notice doubt">
          This page has no room for what is from before <When at={coverage.full_before} />. <code>nexus report</code>{" "}
          and the pack have it.
        </p>
      )}
    </>
  );
}

// One action for one intent: however often it is clicked or retried, it happens once, and says so where it was asked for.
import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState, type ComponentProps, type ReactNode } from "react";
import { Refusal, cache, result, type Reply } from "./api";

/** How long a button waits after what it acts on has changed, so that a click meant for the old does not hit the new. */
const SETTLE_MILLISECONDS = 1000;

export interface Action<T, Input> {
  run: (input: Input, onSuccess?: () => void) => void;
  reset: () => void;
  data: T | undefined;
  error: Error | null;
  isPending: boolean;
}

// `crypto.randomUUID` is missing on pages that come over plain HTTP.
const newIntentId = (): string => `dashboard-${crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(16)}`;

/** `send` gets an id for the server to know a repeat by. It stays the same until the server has given a clear answer. */
export function useAction<T, Input = void>(send: (input: Input, intentId: string) => Reply<T>): Action<T, Input> {
  const isRunning = useRef(false);
  const unanswered = useRef(new Map<string, string>());
  const { mutate, reset, data, error, isPending } = useMutation({
    mutationFn: async (input: Input) => {
      const intent = JSON.stringify([input]);
      const id = unanswered.current.get(intent) ?? newIntentId();
      unanswered.current.set(intent, id);
      try {
        const answer = await result(send(input, id));
        unanswered.current.delete(intent);
        return answer;
      } catch (error) {
        if (error instanceof Refusal && error.status < 500) unanswered.current.delete(intent);
        throw error;
      }
    },
    // A refusal often means that the page is behind, so it is read again either way.
    onSettled: async () => {
      await cache.invalidateQueries();
      isRunning.current = false;
    },
  });
  const run = (input: Input, onSuccess?: () => void): void => {
    if (isRunning.current) return;
    isRunning.current = true;
    mutate(input, { onSuccess });
  };
  return { run, reset, data, error, isPending };
}

/** False for a moment after `subject` has changed. */
export function useHasSettled(subject: unknown): boolean {
  const [settled, setSettled] = useState(subject);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(subject), SETTLE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [subject]);
  return settled === subject;
}

/** A button that ignores the second click of a double click, even if the first was on something else. */
export function ActionButton({ onClick, ...rest }: ComponentProps<"button">): ReactNode {
  return (
    <button
      type="button"
      {...rest}
      onClick={(event) => (event.detail > 1 ? event.preventDefault() : onClick?.(event))}
    />
  );
}

/** What came of an action. */
export function Outcome({ tone = "good", children }: { tone?: string; children: ReactNode }): ReactNode {
  return (
    <p role="status" className={`notice ${tone}`}>
      {children}
    </p>
  );
}

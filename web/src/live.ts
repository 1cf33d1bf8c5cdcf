import type { QueryFilters } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { cache } from "./api";

const REFRESH_MILLISECONDS = 500;
/** Plans are polled, and in a large repository a poll is nearly always under way. News must not wait for it. */
const FROM_THE_LOG: QueryFilters = { predicate: ({ queryKey }) => queryKey[0] !== "demo" && queryKey[0] !== "plans" };

/** Follows the log from entry `start`, and after a break goes on where it was. Returns whether it is connected. */
export function useLive(start: number): boolean {
  const [first] = useState(start);
  const [isLive, setLive] = useState(true);
  useEffect(() => {
    let socket: WebSocket;
    let retry: number | undefined;
    let [next, failures, hasNews] = [first, 0, false];
    const connect = (): void => {
      socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/dashboard?from=${next}`);
      socket.onopen = () => {
        hasNews ||= failures > 0;
        failures = 0;
        setLive(true);
      };
      socket.onmessage = ({ data }) => {
        const message = JSON.parse(data);
        if (message.type === "event") [next, hasNews] = [message.data.index + 1, true];
      };
      socket.onclose = () => {
        setLive(false);
        void cache.invalidateQueries({ queryKey: ["session"] });
        retry = window.setTimeout(connect, Math.min(250 * 2 ** failures++, 5000));
      };
    };
    connect();
    const refresh = window.setInterval(() => {
      if (!hasNews || cache.isFetching(FROM_THE_LOG)) return;
      hasNews = false;
      void cache.invalidateQueries(FROM_THE_LOG);
    }, REFRESH_MILLISECONDS);
    return () => {
      clearTimeout(retry);
      clearInterval(refresh);
      socket.onclose = null;
      socket.close();
    };
  }, [first]);
  return isLive;
}

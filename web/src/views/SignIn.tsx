import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useState, type ReactNode } from "react";
import { useLocation } from "wouter";
import { api, cache, refusal } from "../api";
import { reach, useIsReachable } from "../connection";
import { Field, Problem } from "../parts";
import { finishSigningOut, useIsSigningOut } from "../signing-out";

export function SignIn({ code }: { code?: string }): ReactNode {
  const [, navigate] = useLocation();
  const [token, setToken] = useState("");
  const [project, setProject] = useState("");
  const isSigningOut = useIsSigningOut();
  const isReachable = useIsReachable();
  const ways = useQuery({
    queryKey: ["ways"],
    queryFn: async (): Promise<{ github: boolean }> => (await reach("/auth/ways")).json(),
  });
  const { mutate, error, isPending } = useMutation({
    mutationFn: async (secret: string) => {
      await finishSigningOut();
      const reply = await reach("/auth/session", {
        method: "POST",
        headers: { authorization: `Bearer ${encodeURI(secret.trim())}` },
      });
      // Whoever opens a used link again, from the terminal or the history, may well be signed in by it.
      if (reply.status === 401 && secret === code && (await api.GET("/api/session")).response.ok)
        return navigate("/", { replace: true });
      if (reply.status === 401)
        throw new Error(secret === code ? "This link has been used, or has expired." : "This token is not known.");
      if (!reply.ok) throw refusal(reply.status, await reply.json());
      // Nothing of an earlier session may show in this one.
      await cache.resetQueries();
      if (code) navigate("/", { replace: true });
    },
  });
  useEffect(() => {
    if (code) mutate(code);
  }, [code, mutate]);
  return (
    <main className="alone">
      <div className="brand">Nexus</div>
      {isSigningOut && (
        <p role="status" className="notice doubt">
          You are signed out here, and the data is cleared.{" "}
          {isReachable
            ? "The server has yet to end the session."
            : "The server cannot be reached, so the session ends there once it is back."}
        </p>
      )}
      <form
        className="card"
        onSubmit={(event) => {
          event.preventDefault();
          mutate(token);
        }}
      >
        <h1>Sign in</h1>
        <p className="quiet">Open the link that the server printed when it started, or paste a token.</p>
        <Field label="Token">
          {(id) => (
            <input
              id={id}
              type="password"
              autoComplete="off"
              required
              value={token}
              onChange={(event) => setToken(event.target.value)}
            />
          )}
        </Field>
        <Problem error={error} />
        <button className="primary" disabled={isPending}>
          Sign in
        </button>
        <p className="quiet">Make a token on the server. A viewer reads everything, and an operator also rules.</p>
        <code>nexus token create --role viewer</code>
      </form>
      {ways.data?.github && !isSigningOut && (
        <div className="card">
          <Field label="Project">
            {(id) => (
              <input
                id={id}
                placeholder="default"
                value={project}
                onChange={(event) => setProject(event.target.value)}
              />
            )}
          </Field>
          <a className="button" href={`/auth/github?${new URLSearchParams({ project })}`}>
            Sign in with GitHub
          </a>
        </div>
      )}
    </main>
  );
}

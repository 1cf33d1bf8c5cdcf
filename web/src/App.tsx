import { useEffect, useState, type ReactNode } from "react";
import { Link, Route, Switch, useLocation, useRoute } from "wouter";
import { SessionContext, api, isSignedOut, useRead, type Shapes } from "./api";
import { useIsReachable } from "./connection";
import { useLive } from "./live";
import { Badge, Empty, Loaded, Page } from "./parts";
import { signOut, useIsSigningOut } from "./signing-out";
import { Agent } from "./views/Agent";
import { Agents } from "./views/Agents";
import { Trial } from "./views/answers/Trial";
import { Evidence } from "./views/evidence/Evidence";
import { PackChecker } from "./views/evidence/PackChecker";
import { Trace } from "./views/evidence/Trace";
import { NeedsYou, useWaiting } from "./views/NeedsYou";
import { Demo, Plans } from "./views/Plans";
import { Request } from "./views/Request";
import { OneReview, Reviews } from "./views/Reviews";
import { SignIn } from "./views/SignIn";
import { Trends } from "./views/Trends";
import { Verdicts } from "./views/Verdicts";
import { Wallet } from "./views/Wallet";

const VIEWS = [
  ["/", "Needs you"],
  ["/plans", "Plans"],
  ["/verdicts", "Verdicts"],
  ["/agents", "Agents"],
  ["/evidence", "Evidence"],
  ["/trends", "Trends"],
] as const;
const THEMES = ["system", "light", "dark"];

function ThemeButton(): ReactNode {
  const [theme, setTheme] = useState(() => localStorage.getItem("theme") ?? "system");
  useEffect(() => {
    document.documentElement.style.colorScheme = theme === "system" ? "" : theme;
    localStorage.setItem("theme", theme);
  }, [theme]);
  return (
    <button className="link" onClick={() => setTheme(THEMES[THEMES.indexOf(theme) + 1] ?? "system")}>
      Theme: {theme}
    </button>
  );
}

function withId(View: (props: { id: string }) => ReactNode): (params: { id: string }) => ReactNode {
  return ({ id }) => <View key={id} id={new URLSearchParams(`id=${id}`).get("id") ?? id} />;
}

function Shell({ session }: { session: Shapes["Session"] }): ReactNode {
  const [path, navigate] = useLocation();
  const isLive = useLive(session.log_size);
  const isReachable = useIsReachable();
  const waiting = Object.values(useWaiting(session)).reduce((sum, count) => sum + count);
  useEffect(() => {
    const jump = (event: KeyboardEvent): void => {
      const view = VIEWS[Number(event.key) - 1];
      const isTyping = (event.target as Element).matches("input, textarea, select");
      if (view && !isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) navigate(view[0]);
    };
    addEventListener("keydown", jump);
    return () => removeEventListener("keydown", jump);
  }, [navigate]);
  return (
    <SessionContext value={session}>
      <div className="shell">
        <aside>
          <div className="brand">
            Nexus{" "}
            <span role="status">
              <Badge of={isLive ? "live" : "reconnecting"} />
            </span>
          </div>
          <nav aria-label="Views">
            {VIEWS.map(([href, name], at) => (
              <Link
                key={href}
                href={href}
                aria-keyshortcuts={String(at + 1)}
                aria-current={`/${path.split("/")[1]}`.replace("/reviews", "/") === href ? "page" : undefined}
              >
                {name} {at === 0 && waiting > 0 && <span className="badge bad">{waiting}</span>}
              </Link>
            ))}
          </nav>
          <footer className="quiet">
            <span>
              {session.project} · {session.role}
            </span>
            {session.role === "operator" && <small title="What your rulings are signed as">{session.name}</small>}
            <span className="wide">Keys 1 to 6 switch views</span>
            <a href="/docs">API</a>
            <ThemeButton />
            <button className="link" onClick={signOut}>
              Sign out
            </button>
          </footer>
        </aside>
        <main>
          <Switch>
            <Route path="/" component={NeedsYou} />
            <Route path="/reviews" component={Reviews} />
            <Route path="/reviews/:id">{withId(OneReview)}</Route>
            <Route path="/plans">
              <Plans />
            </Route>
            <Route path="/plans/demo/:id">{withId(Demo)}</Route>
            <Route path="/plans/:id">{withId(Plans)}</Route>
            <Route path="/verdicts" component={Verdicts} />
            <Route path="/verdicts/try" component={Trial} />
            <Route path="/verdicts/of/:id">{withId(Request)}</Route>
            <Route path="/agents" component={Agents} />
            <Route path="/agents/operator">
              <Wallet id="operator" />
            </Route>
            <Route path="/agents/:id">{withId(Agent)}</Route>
            <Route path="/evidence" component={Evidence} />
            <Route path="/evidence/check" component={PackChecker} />
            <Route path="/evidence/:id">{withId(Trace)}</Route>
            <Route path="/trends" component={Trends} />
            <Route>
              <Page title="Not found">
                <Empty>There is no page at this address.</Empty>
              </Page>
            </Route>
          </Switch>
        </main>
        {!isReachable && (
          <p role="alert" className="notice bad outage">
            The server cannot be reached, so this page may be out of date.
          </p>
        )}
      </div>
    </SessionContext>
  );
}

export function App(): ReactNode {
  const [, link] = useRoute("/sign-in/:code");
  const session = useRead(["session"], () => api.GET("/api/session"));
  const isSigningOut = useIsSigningOut();
  if (link || isSigningOut || isSignedOut(session.error)) return <SignIn key={link?.code} code={link?.code} />;
  if (session.data) return <Shell session={session.data} />;
  return (
    <main className="alone">
      <Loaded query={session}>{() => null}</Loaded>
    </main>
  );
}

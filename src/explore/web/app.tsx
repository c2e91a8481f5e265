import { useEffect, useRef } from "preact/hooks";
import { embedded } from "./client.js";
import { RunPage } from "./pages/run.js";
import { RunsPage } from "./pages/runs.js";
import { SessionPage } from "./pages/session.js";
import { SessionsPage } from "./pages/sessions.js";
import { SpendingPage } from "./pages/spending.js";
import { Facts } from "./parts/layout.js";
import { linkTo, type Route, useRoute } from "./route.js";
import { toggleTheme } from "./theme.js";

const SECTIONS = [
  { page: "spending", title: "Spending" },
  { page: "sessions", title: "Sessions" },
  { page: "runs", title: "Runs" },
];

const KEYS = {
  "1 2 3": "Spending, sessions, runs",
  "/": "Search",
  "j k": "Next and previous row",
  Enter: "Open or fold the row",
  "[ ]": "Previous and next page",
  "o v": "Overview, timeline",
  t: "Show thinking",
  e: "Expand tool calls",
  f: "Follow the session",
  d: "Light or dark",
};

export function App() {
  const route = useRoute();
  const page = embedded ? ("run" in embedded ? "run" : "session") : route.page || "spending";
  const help = useRef<HTMLDialogElement>(null);
  const keyCap = (key: string) => <kbd key={key}>{key}</kbd>;
  useEffect(() => scrollTo(0, 0), [page, route.query.id]);
  return (
    <>
      <header class="bar">
        <span class="brand">
          cst <span>{embedded ? "report" : "explore"}</span>
        </span>
        <nav aria-label="Sections">
          {!embedded &&
            SECTIONS.map((section, index) => (
              <a
                key={section.page}
                href={linkTo(section.page, { project: route.query.project })}
                data-key={index + 1}
                aria-current={section.page.startsWith(page) ? "page" : undefined}
              >
                {section.title}
              </a>
            ))}
        </nav>
        {embedded && (
          <span class={`badge ${embedded.redacted ? "" : "paused"}`}>
            {embedded.redacted ? "Secrets redacted" : "Not redacted"}
          </span>
        )}
        <button
          type="button"
          class="icon"
          data-key="d"
          aria-label="Switch between light and dark"
          onClick={toggleTheme}
        >
          ◐
        </button>
        <button
          type="button"
          class="icon wide-only"
          data-key="?"
          aria-label="Keyboard shortcuts"
          onClick={() => help.current?.showModal()}
        >
          ?
        </button>
      </header>
      <main>
        <Page page={page} query={route.query} />
      </main>
      <dialog ref={help} aria-label="Keyboard shortcuts">
        <h2>Keyboard</h2>
        <Facts items={Object.entries(KEYS).map(([keys, action]) => [keys.split(" ").map(keyCap), action])} />
        <button type="button" onClick={() => help.current?.close()}>
          Close
        </button>
      </dialog>
    </>
  );
}

function Page({ page, query }: Route) {
  switch (page) {
    case "sessions":
      return <SessionsPage query={query} />;
    case "session":
      return <SessionPage key={embedded ? "" : query.id} query={query} />;
    case "runs":
      return <RunsPage query={query} />;
    case "run":
      return <RunPage key={query.id} query={query} />;
    default:
      return <SpendingPage query={query} />;
  }
}

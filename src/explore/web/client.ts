import { useEffect, useState } from "preact/hooks";
import { type Item, pageOf } from "../api/timeline.js";
import type { Embedded } from "../report/page.js";
import type { Api, Query } from "../server/api.js";
import { searchOf } from "./route.js";

export type Answer<Name extends keyof Api> = Awaited<ReturnType<Api[Name]>>;

export interface Loading<T> {
  data?: T;
  error?: string;
  /** Whether `data` answers an earlier question. */
  pending: boolean;
  settledAt?: number;
}

/** Set in a report, which has no server. */
export const embedded: Embedded | null = JSON.parse(document.getElementById("data")?.textContent ?? "null");

/** Moves the token out of the address, so that a copied link does not carry it. */
export function keepToken(): void {
  const token = new URLSearchParams(location.search).get("token");
  if (!token || embedded) return;
  localStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname + location.hash);
}

export async function ask<Name extends keyof Api>(
  name: Name,
  query: Query,
  signal?: AbortSignal,
): Promise<Answer<Name>> {
  if (embedded) return answerFrom(embedded, name, query) as Answer<Name>;
  const headers = { authorization: `Bearer ${localStorage.getItem("token")}` };
  const response = await fetch(`/api/${name}${searchOf(query)}`, { headers, signal }).catch(() => {
    throw new Error("The server has stopped. Start it again with: cst explore");
  });
  const body = await response.json();
  if (!response.ok) throw new Error(`${body.error.message} ${body.error.hint}`);
  return body;
}

/** Asks again whenever the query or the revision changes. The last answer stays until the next has come. */
export function useAnswer<Name extends keyof Api>(name: Name, query: Query, revision?: unknown) {
  const question = name + searchOf(query);
  const [state, setState] = useState<Omit<Loading<Answer<Name>>, "pending"> & { question?: string }>({});
  useEffect(() => {
    const controller = new AbortController();
    const settle = (outcome: typeof state) =>
      controller.signal.aborted || setState({ question, settledAt: performance.now(), ...outcome });
    ask(name, query, controller.signal).then(
      (data) => settle({ data }),
      (error: Error) => settle({ error: error.message }),
    );
    return () => controller.abort();
  }, [question, revision]);
  return { ...state, pending: state.question !== question };
}

/** An answer that is asked for again and again while the page is in view. A failure keeps the last one. */
export function usePolled<Name extends keyof Api>(name: Name, query: Query, everyMs: number) {
  const [turn, setTurn] = useState(0);
  const answer = useAnswer(name, query, turn);
  const [last, setLast] = useState(answer.data);
  useEffect(() => {
    if (answer.data) setLast(answer.data);
    if (embedded || answer.pending) return undefined;
    const timer = setInterval(() => {
      if (document.hidden) return;
      clearInterval(timer);
      setTurn((turn) => turn + 1);
    }, everyMs);
    return () => clearInterval(timer);
  }, [answer.settledAt, answer.pending]);
  return { ...answer, data: answer.data ?? last };
}

function answerFrom(data: Embedded, name: keyof Api, query: Query): unknown {
  if ("run" in data) return data.run;
  if (name === "session") return data.session;
  if (name === "pulse") return { revision: "", live: false };
  const thread = data.threads.find(({ id }) => id === (query.thread ?? id));
  if (!thread) throw new Error("This conversation is not in the report.");
  if (name === "curve") return thread.curve;
  const wanted = query.q?.toLowerCase() ?? "";
  const holds = ({ subject, body, diff, result }: Item) =>
    [subject, body.text, diff?.text, result?.text].some((text) => text?.toLowerCase().includes(wanted));
  return { ...pageOf(thread.items, query, holds), thread: thread.id };
}

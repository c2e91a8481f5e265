import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { Loading } from "../client.js";

type LoadedProps<T> = { answer: Loading<T>; waiting?: string; children(data: T): ComponentChildren };

export function Loaded<T>({ answer, waiting = "Reading transcripts…", children }: LoadedProps<T>) {
  const { data, error, pending } = answer;
  return (
    <>
      {error && !pending && (
        <p class="note error" role="alert">
          {error}
        </p>
      )}
      {data ? (
        <div class="stack" aria-busy={pending}>
          {children(data)}
        </div>
      ) : (
        pending && (
          <p class="empty waiting" role="status">
            {waiting}
          </p>
        )
      )}
    </>
  );
}

export function Heading({ title, children }: { title: string; children?: ComponentChildren }) {
  useEffect(() => {
    document.title = `${title} · cst`;
  }, [title]);
  return (
    <div class="heading">
      <h1>{title}</h1>
      {children}
    </div>
  );
}

type CardProps = { title?: string; note?: ComponentChildren; children: ComponentChildren };

export function Card({ title, note, children }: CardProps) {
  return (
    <section class="card">
      {title && (
        <header>
          <h2>{title}</h2>
          <span class="muted">{note}</span>
        </header>
      )}
      {children}
    </section>
  );
}

export function Stats({ items }: { items: [label: string, value: string, note: string][] }) {
  return (
    <dl class="stats">
      {items.map(([label, value, note]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            <strong>{value}</strong>
            <span class="muted">{note}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Facts({ items }: { items: [term: ComponentChildren, meaning: ComponentChildren][] }) {
  return (
    <dl class="facts">
      {items.map(([term, meaning], index) => (
        <div key={index}>
          <dt>{term}</dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Notes({ lines }: { lines: string[] }) {
  return (
    lines.length > 0 && (
      <ul class="note">
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    )
  );
}

export function Badge({ name }: { name: string }) {
  return <span class={`badge ${name}`}>{name}</span>;
}

export function LinesChanged({ added, removed }: { added: number; removed: number }) {
  return (
    <span class="change">
      <span class="good">+{added}</span> <span class="bad">−{removed}</span>
    </span>
  );
}

const DATE_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function When({ time }: { time: string | number }) {
  const date = new Date(time);
  return Number.isNaN(date.getTime()) ? null : (
    <time dateTime={date.toISOString()}>{DATE_TIME.format(date)}</time>
  );
}

import { useEffect, useRef } from "preact/hooks";
import { folderName } from "../../api/format.js";
import { useAnswer } from "../client.js";
import { linkWith } from "../route.js";

const TYPING_MS = 200;
/** Merged into a link that changes a filter, to go back to the first page. */
const TOP = { page: undefined, at: undefined };

/** `name` is the part of the address that it sets, and `options` has a title for each value. */
type ChoiceProps = { name: string; value: string; options: Record<string, string> };

export function Choice({ name, value, options }: ChoiceProps) {
  return (
    <nav class="choice" aria-label={name}>
      {Object.entries(options).map(([option, title]) => (
        <a
          key={option}
          href={linkWith({ ...TOP, [name]: option })}
          aria-current={option === value ? "true" : undefined}
        >
          {title}
        </a>
      ))}
    </nav>
  );
}

type PickerProps = { label: string; name: string; value?: string; options: [value: string, title: string][] };

export function Picker({ label, name, value = "", options }: PickerProps) {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={({ currentTarget }) => location.assign(linkWith({ ...TOP, [name]: currentTarget.value }))}
    >
      {options.map(([option, title]) => (
        <option key={option} value={option}>
          {title}
        </option>
      ))}
    </select>
  );
}

export function ProjectPicker({ value }: { value?: string }) {
  const { data = [] } = useAnswer("projects", {});
  const paths = [...new Set([...data, value ?? ""])].filter(Boolean);
  const names = paths.map(folderName);
  const title = (path: string) =>
    names.indexOf(folderName(path)) === names.lastIndexOf(folderName(path)) ? folderName(path) : path;
  const options = paths.map((path): [string, string] => [path, title(path)]);
  return <Picker label="Project" name="project" value={value} options={[["", "All projects"], ...options]} />;
}

export function SearchBox({ label, value = "" }: { label: string; value?: string }) {
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = value;
  }, [value]);
  useEffect(() => () => clearTimeout(timer.current), []);
  const typed = () => {
    clearTimeout(timer.current);
    timer.current = setTimeout(
      () => location.replace(linkWith({ ...TOP, limit: undefined, q: input.current?.value })),
      TYPING_MS,
    );
  };
  return (
    <input ref={input} type="search" data-key="/" aria-label={label} placeholder={label} onInput={typed} />
  );
}

export function Pager({ start, count, total, size }: Record<"start" | "count" | "total" | "size", number>) {
  const link = (title: string, page: number, shown: boolean, key?: string) => (
    <a
      class="button"
      href={shown ? linkWith({ at: undefined, page }) : undefined}
      aria-disabled={!shown}
      data-key={key}
      onClick={() => shown && scrollTo(0, 0)}
    >
      {title}
    </a>
  );
  const [hasEarlier, hasLater] = [start > 0, start + count < total];
  return (
    (hasEarlier || hasLater) && (
      <nav class="pager" aria-label="Pages">
        {link("First", 1, hasEarlier)}
        {link("Previous", Math.ceil(start / size), hasEarlier, "[")}
        <span class="muted">
          {(start + 1).toLocaleString()}–{(start + count).toLocaleString()} of {total.toLocaleString()}
        </span>
        {link("Next", Math.floor(start / size) + 2, hasLater, "]")}
        {link("Last", Math.ceil(total / size), hasLater)}
      </nav>
    )
  );
}

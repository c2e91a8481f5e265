import "uplot/dist/uPlot.min.css";
import "./styles/base.css";
import "./styles/parts.css";
import "./styles/timeline.css";
import "./styles/prose.css";
import { render } from "preact";
import { App } from "./app.js";
import { keepToken } from "./client.js";
import { restoreTheme } from "./theme.js";

/** A key presses or focuses the control that names it in `data-key`; j and k walk those marked `data-row`. */
function listenForKeys(): void {
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) {
      if (key === "Escape") target.blur();
      return;
    }
    const control = document.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`);
    if (key === "j" || key === "k") step(key === "j" ? 1 : -1);
    else if (control instanceof HTMLInputElement) control.select();
    else if (control) control.click();
    else return;
    event.preventDefault();
  });
}

function step(by: number): void {
  const rows = [...document.querySelectorAll<HTMLElement>("[data-row]")];
  const current = rows.findLastIndex((row) => row.contains(document.activeElement));
  const next = current < 0 ? rows.find((row) => row.getBoundingClientRect().top > 0) : rows[current + by];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

keepToken();
restoreTheme();
listenForKeys();
render(<App />, document.body.appendChild(document.createElement("div")));

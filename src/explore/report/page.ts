import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { html, raw } from "hono/html";
import { packagePath } from "../../platform/paths.js";
import type { Item } from "../api/timeline.js";
import type { ContextCurve } from "../session/context.js";
import type { Overview } from "../session/overview.js";
import type { RunReport } from "./run.js";

/** What a report carries in place of a server. */
export type Embedded = { redacted: boolean } & (
  | { session: Overview; threads: { id: string; items: Item[]; curve: ContextCurve }[] }
  | { run: RunReport }
);

/** The whole interface as one file. Its policy lets it run its own script and load nothing from elsewhere. */
export function pageHtml(title: string, data?: Embedded): string {
  const script = readFileSync(packagePath("dist", "web", "main.js"), "utf8");
  const styles = readFileSync(packagePath("dist", "web", "main.css"), "utf8");
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`,
    "style-src 'unsafe-inline'",
    "img-src data:",
    `connect-src '${data ? "none" : "self"}'`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  return String(html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${raw(styles)}</style>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
<script type="application/json" id="data">${raw(JSON.stringify(data ?? null).replaceAll("<", "\\u003c"))}</script>
<script>${raw(script)}</script>
</body>
</html>
`);
}

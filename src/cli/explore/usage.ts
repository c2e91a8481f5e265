import type { Ledger } from "../../explore/ledger/ledger.js";
import { loadLedger } from "../../explore/ledger/load.js";
import { describeProblems } from "../../explore/ledger/problems.js";
import { type Filter, periodOf } from "../../explore/usage/filter.js";
import type { RunUsage } from "../../explore/usage/runs.js";
import { type Grouping, summarise, type Usage } from "../../explore/usage/summarise.js";
import type { SplitTotals } from "../../explore/usage/totals.js";
import { userPath } from "../../platform/paths.js";
import { plural, someOf } from "../../text/text.js";
import type { Context } from "../context.js";
import { usageConfig } from "./usage-config.js";

interface Options extends Filter {
  by: Grouping | "run";
  history: boolean;
  csv?: boolean;
}

export type UsageReport = ({ by: Grouping } & Usage) | ({ by: "run" } & RunUsage);

export async function run(context: Context, { by, history, csv, ...filter }: Options) {
  const { calendar } = periodOf(filter);
  const ledger = await loadLedger(await usageConfig(context.cwd), { cwd: context.cwd, history });
  const report: UsageReport =
    by === "run"
      ? { by, ...(await import("../../explore/usage/runs.js")).summariseRuns(ledger, filter) }
      : { by, ...summarise(ledger, { by, ...filter }) };
  let text = "";
  if (csv) text = (await import("./usage-csv.js")).usageCsv(report);
  else if (!context.json && report.rows.length > 0)
    text = (await import("./usage-table.js")).usageTable(report, calendar);
  context.result({ ...report, skipped: ledger.problems }, () => text);
  if (report.rows.length === 0) context.note(whyEmpty(ledger, by, filter));
  const warnings = [
    ...describeProblems(ledger.problems),
    ...(report.by === "run" ? report.warnings : []),
    ...unpriced(report.totals),
  ];
  for (const warning of warnings) context.warn(warning);
}

function whyEmpty({ costs, roots }: Ledger, by: Options["by"], filter: Filter): string {
  const isFiltered = (filter.since ?? filter.until ?? filter.project ?? filter.session) !== undefined;
  if (by === "run") return isFiltered ? "No runs match." : 'No runs yet. Start one: cst compose "TASK"';
  if (costs.length > 0) return "No requests match.";
  return `No requests found in ${roots.join(" or ")}. If Claude Code keeps its files elsewhere, set CLAUDE_CONFIG_DIR.`;
}

function unpriced({ models, unpricedRequests }: SplitTotals): string[] {
  const names = models.filter((model) => model.unpricedRequests > 0).map(({ model }) => model);
  if (names.length === 0) return [];
  const example = `{ "prices": { ${JSON.stringify(names[0])}: { "input": 3, "output": 15 } } }`;
  return [
    `The cost leaves out ${plural(unpricedRequests, "request")} with no known price: ${someOf(names)}.\n` +
      `Give the dollars per million tokens in ${userPath("config.json")}, such as ${example}`,
  ];
}

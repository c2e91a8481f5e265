import uPlot from "uplot";
import { shortModelName } from "../../../claude/prices.js";
import { formatUsd } from "../../../text/text.js";
import type { Answer } from "../client.js";
import { colour } from "../theme.js";
import { axes, Chart, FROM_ZERO } from "./chart.js";

type Spending = Answer<"spending">;

const COLOURS = 6;
/** Keeps one transcript line with a wrong date from stretching the chart over a century. */
const MOST_BARS = 1100;

/** Cost over time, stacked by model. */
export function SpendingChart({ spending }: { spending: Spending }) {
  const rows = new Map(spending.rows.map((row) => [row.key, row]));
  const keys = periodsOf(spending);
  const models = spending.totals.models.filter(({ costUsd }) => costUsd > 0).map(({ model }) => model);
  const names = models.length > COLOURS ? [...models.slice(0, COLOURS - 1), "other"] : models;
  /** The cost of the models up to this layer: each bar is drawn over the taller one behind it. */
  const stacked = (key: string, layer: number) =>
    (rows.get(key)?.models ?? [])
      .filter(({ model }) => layer === names.length - 1 || models.slice(0, layer + 1).includes(model))
      .reduce((total, { costUsd }) => total + costUsd, 0);
  const layers = [...names.keys()].reverse();
  const date = (index: number, year?: "numeric") =>
    keys[index] &&
    new Date(keys[index]).toLocaleDateString(undefined, {
      timeZone: "UTC",
      month: "short",
      ...(spending.by === "month" ? { year: "numeric" } : { day: "numeric", year }),
    });
  const key = (layer: number) => (
    <span key={layer}>
      <i class="swatch" style={{ background: `var(--series-${layer})` }} />
      {shortModelName(names[layer] ?? "")}
    </span>
  );
  return (
    <>
      <Chart
        label={`Cost by ${spending.by} and model`}
        height={260}
        source={spending}
        draw={() => ({
          data: [[...keys.keys()], ...layers.map((layer) => keys.map((key) => stacked(key, layer) || null))],
          options: {
            scales: { x: { time: false, range: [-0.6, keys.length - 0.4] }, y: FROM_ZERO },
            axes: axes(
              (index) => date(index) ?? "",
              (usd) => (Number.isInteger(usd) ? `$${usd}` : formatUsd(usd)),
            ),
            series: [
              {},
              ...layers.map((layer) => ({
                fill: colour(`series-${layer}`),
                width: 0,
                points: { show: false },
                paths: uPlot.paths.bars?.({ size: [0.72, 56] }),
              })),
            ],
          },
        })}
        tip={(index) => {
          const costOf = (layer: number) =>
            stacked(keys[index] ?? "", layer) - stacked(keys[index] ?? "", layer - 1);
          return (
            <>
              <strong>
                <span>{date(index, "numeric")}</span> {formatUsd(rows.get(keys[index] ?? "")?.costUsd ?? 0)}
              </strong>
              {layers
                .filter((layer) => costOf(layer) > 0)
                .map((layer) => (
                  <div key={layer}>
                    {key(layer)} {formatUsd(costOf(layer))}
                  </div>
                ))}
            </>
          );
        }}
      />
      <p class="legend">{names.map((_, layer) => key(layer))}</p>
    </>
  );
}

/** Every period from the first to the last, the quiet ones included. */
function periodsOf({ rows, by }: Spending): string[] {
  const [first = "", last = ""] = [rows[0]?.key, rows.at(-1)?.key];
  const keys: string[] = [];
  for (const date = new Date(first); keys.at(-1) !== last; ) {
    if (keys.length > MOST_BARS) return rows.map(({ key }) => key);
    keys.push(date.toISOString().slice(0, first.length));
    if (by === "month") date.setUTCMonth(date.getUTCMonth() + 1);
    else date.setUTCDate(date.getUTCDate() + (by === "week" ? 7 : 1));
  }
  return keys;
}

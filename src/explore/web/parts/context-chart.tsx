import type uPlot from "uplot";
import { formatTokens } from "../../api/format.js";
import type { Overview } from "../../session/overview.js";
import { useAnswer } from "../client.js";
import { entryLink } from "../route.js";
import { colour } from "../theme.js";
import { axes, Chart, FROM_ZERO } from "./chart.js";

const MOST_POINTS = 500;

type Props = { session: Overview; thread?: string; height: number };

/** The size of the context at each request. A click goes to that place in the timeline. */
export function ContextChart({ session, thread, height }: Props) {
  const { id } = session;
  const { data } = useAnswer("curve", { id, thread }, session);
  if (!data) return <div style={{ height: `${height}px` }} />;
  const { sizes, entries, compactions } = data;
  if (sizes.length < 2) return <p class="empty">Too few requests for a chart</p>;
  const points = peaksOf(sizes);
  const requestAt = (point: number) => points[point] ?? 0;
  const markCompactions = (plot: uPlot) => {
    const { ctx, bbox } = plot;
    // More marks than this would hide the curve.
    if (compactions.length > bbox.width / 20) return;
    ctx.fillStyle = colour("warn");
    for (const index of compactions) {
      const left = plot.valToPos(Math.min(index + 0.5, sizes.length), "x", true);
      ctx.fillRect(left, bbox.top, devicePixelRatio, bbox.height);
    }
  };
  return (
    <Chart
      label="Context size at each request"
      height={height}
      source={data}
      draw={() => ({
        data: [points.map((index) => index + 1), points.map((index) => sizes[index] ?? 0)],
        options: {
          scales: { x: { time: false }, y: FROM_ZERO },
          axes: axes(String, formatTokens),
          series: [
            {},
            { stroke: colour("accent"), fill: colour("accent-soft"), width: 1.5, points: { show: false } },
          ],
          hooks: { draw: [markCompactions] },
        },
      })}
      tip={(point) => (
        <>
          <strong>{formatTokens(sizes[requestAt(point)] ?? 0)} tokens</strong>
          <span class="muted">
            Request {requestAt(point) + 1}
            {compactions.includes(requestAt(point)) && ", after a compaction"}
          </span>
        </>
      )}
      onPick={(point) => location.assign(entryLink(id, thread ?? "", entries[requestAt(point)]))}
    />
  );
}

/** The requests to draw: all of them, or in a long session the largest of each stretch. */
function peaksOf(sizes: number[]): number[] {
  const stretch = Math.ceil(sizes.length / MOST_POINTS);
  return Array.from({ length: Math.ceil(sizes.length / stretch) }, (_, index) => {
    const part = sizes.slice(index * stretch, (index + 1) * stretch);
    return index * stretch + part.indexOf(Math.max(...part));
  });
}

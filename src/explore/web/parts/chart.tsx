import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { colour } from "../theme.js";

interface Props {
  label: string;
  height: number;
  /** The chart is drawn anew when this changes. */
  source: unknown;
  /** Called again on a change of theme. */
  draw(): { data: uPlot.AlignedData; options: Omit<uPlot.Options, "width" | "height"> };
  tip(index: number): ComponentChildren;
  onPick?(index: number): void;
}

export function Chart({ label, height, source, draw, tip, onPick }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const [cursor, setCursor] = useState<{ index: number; left: number; flip: boolean }>();
  useEffect(() => {
    const element = box.current as HTMLDivElement;
    let plot: uPlot;
    const point = ({ cursor: { idx, left = 0 }, over }: uPlot) =>
      setCursor(
        typeof idx === "number"
          ? { index: idx, left: left + over.offsetLeft, flip: left > over.clientWidth / 2 }
          : undefined,
      );
    const create = () => {
      plot?.destroy();
      const { data, options } = draw();
      plot = new uPlot(
        {
          ...options,
          width: element.clientWidth,
          height,
          legend: { show: false },
          cursor: { y: false, points: { show: false }, drag: { x: false } },
          hooks: { ...options.hooks, setCursor: [point] },
        },
        data,
        element,
      );
      plot.over.addEventListener(
        "click",
        () => typeof plot.cursor.idx === "number" && onPick?.(plot.cursor.idx),
      );
    };
    create();
    const observer = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height }));
    observer.observe(element);
    addEventListener("themechange", create);
    return () => {
      removeEventListener("themechange", create);
      observer.disconnect();
      plot.destroy();
    };
  }, [source]);
  return (
    <div class={onPick ? "chart picks" : "chart"}>
      <div ref={box} role="img" aria-label={label} style={{ height: `${height}px` }} />
      {cursor && (
        <div class={cursor.flip ? "tip flip" : "tip"} style={{ left: `${cursor.left}px` }}>
          {tip(cursor.index)}
        </div>
      )}
    </div>
  );
}

/** An x axis of whole numbers, labelled by `step`, and a y axis labelled by `amount`. */
export function axes(step: (index: number) => string, amount: (value: number) => string): uPlot.Axis[] {
  const shared = { stroke: colour("muted"), font: `11px ${colour("sans")}`, ticks: { show: false } };
  const large = [1e2, 1e3, 1e4, 1e5].flatMap((n) => [n, 2 * n, 5 * n]);
  const incrs = [1, 2, 3, 5, 7, 10, 14, 20, 30, 50, ...large];
  return [
    { ...shared, size: 26, space: 72, incrs, grid: { show: false }, values: (_, splits) => splits.map(step) },
    {
      ...shared,
      size: 52,
      space: 32,
      grid: { stroke: colour("line"), width: 1 },
      values: (_, splits) => splits.map(amount),
    },
  ];
}

export const FROM_ZERO: uPlot.Scale = { range: (_, __, most) => [0, most * 1.08 || 1] };

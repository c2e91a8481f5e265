import { costOf } from "../../runs/schema.js";
import { formatUsd } from "../../text/text.js";
import { errorStyle, printable } from "../style.js";
import { truncate } from "../width.js";
import { eventLine, type View } from "./event-line.js";
import { elapsed, newSpinner, REFRESH_MS, spinnerRoom } from "./spinner.js";

/** Results scroll by above one status line: round, step, time, cost and the current tool. */
export function liveView(): View {
  const spinner = newSpinner();
  let step = "starting";
  let tool = "";
  let totals = () => "";
  let timer: NodeJS.Timeout | undefined;
  const refresh = () => {
    const room = spinnerRoom();
    // In a narrow window the step gives way to the cost.
    const name = truncate(step, Math.max(1, room - totals().length - 3));
    spinner.text = truncate(
      `${errorStyle.bold(name)} ${errorStyle.dim(`· ${totals()}${tool && ` · ${tool}`}`)}`,
      room,
    );
  };
  const resume = () => {
    refresh();
    timer ??= setInterval(refresh, REFRESH_MS);
    if (!spinner.isSpinning) spinner.start();
  };
  return {
    show(event, run) {
      const startedAt = Date.now() - run.workedMs;
      totals = () => `${elapsed(startedAt)} · ${formatUsd(costOf(run.calls))}`;
      if (event.type === "step") {
        const round =
          event.round === undefined
            ? ""
            : `round ${event.round}/${Math.max(event.round, run.limits.maxIterations)} · `;
        step = round + printable(event.text);
        tool = "";
      }
      if (event.type === "tool") tool = printable(event.text).replace(/\s+/g, " ");
      else if (event.type !== "say") {
        spinner.clear();
        process.stderr.write(`${eventLine(event, errorStyle)}\n`);
      }
      resume();
    },
    resume,
    pause() {
      clearInterval(timer);
      timer = undefined;
      spinner.stop();
    },
  };
}

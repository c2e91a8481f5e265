import { once } from "node:events";
import open from "open";
import { findSession } from "../../explore/catalog/sessions.js";
import { loadLedger } from "../../explore/ledger/load.js";
import { serveExplorer } from "../../explore/server/serve.js";
import { usageError } from "../../text/errors.js";
import { didYouMean } from "../../text/suggest.js";
import type { Context } from "../context.js";
import { usageConfig } from "./usage-config.js";

export async function run(
  context: Context,
  query: string | undefined,
  options: { port?: number; open?: boolean },
) {
  const suggestion = query && !/^[\da-f-]+$/i.test(query) && didYouMean(query, context.subcommands);
  if (suggestion)
    throw usageError(`cst explore has no command "${query}".`, `${suggestion}Add --help to see the usage.`);
  const config = await usageConfig(context.cwd);
  const place =
    query === undefined
      ? ""
      : `#/session?id=${encodeURIComponent(findSession(await loadLedger(config), query).id)}`;
  const { close, port, token, ...server } = await serveExplorer(config, options.port);
  const stopped = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  const url = server.url + place;
  context.result({ url, port, token }, () => url);
  context.note("Serving on this machine only. Press Ctrl-C to stop.");
  if (options.open ?? context.interactive) {
    const failed = () => context.note("No browser could be started. Open the link yourself.");
    open(url).then((browser) => browser.on("error", failed), failed);
  }
  await stopped;
  close();
}

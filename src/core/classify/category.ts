import { clip } from "../../text/text.js";
import type { Category, Intent } from "../route.js";
import { CHANGE } from "./asks.js";
import { type AxisValue, anywhere, type Cue, opening, quote } from "./cue.js";
import type { TaskText } from "./task-text.js";

const fault =
  anywhere(`(?:hot|bug)?fix(?:es|ing)?, bugs?, buggy, broken?, crash\\w*, fail\\w*, errors?(?! (?:handling|page|are handled)), exceptions?,
  wrong, incorrect\\w*, regress\\w*, leak\\w*, flaky, races?, deadlock\\w*, hangs?, freez\\w+, stuck, throw[sn]?, throwing, panic\\w*,
  outage, incident, post-?mortem, workaround, root cause, diagnose, debug, troubleshoot\\w*, investigate, patch, repair,
  (?:doesnt|does not|isnt|is not|arent|are not|wont|didnt|cant|cannot|not) (?!sure|remember|change)\\w+, (?:does|returns) nothing, never,
  missing, blank, twice, undefined, null, nan, timeouts, off by one, overflow\\w*, overlaps?, cut off, flicker\\w*, stays, xss,
  injection, [45]0\\ds?, warning, stack trace, known issues?, to reproduce, expected behaviou?r, are red, denied, slow, stale, garbled, corrupt\\w*, segfault\\w*,
  cause, causing, misaligned, no longer, stopped working, unexpected\\w*, intermittent\\w*, lost, vulnerab\\w+, guard against`);
const reshaping =
  anywhere(`refactor\\w*, renam\\w+, extract\\w*, simplif\\w+, clean ?up, clean(?:er|est), tidy, split\\w*, inline, dedupe,
  duplicated? (?:code|logic), consolidate, unify, decouple, coupl\\w+, untangl\\w+, restructur\\w+, reorgani[sz]\\w+, rearchitect,
  rewrite, moderni[sz]e, standardi[sz]e, migrat(?:e|ion of|ion guide), convert, replace, merge, move, get rid of, ^remove, ^delete,
  dead code, unused, legacy, deprecated, tech(?:nical)? debt, smells?, readable, nesting, optimi[sz]e, type hints, monolith, instead of, ^port, ^flatten, ^collapse, ^swap, ^dry, break ~ (?:up|into), abstraction, circular, naming`);
const tooling =
  anywhere(`set ?up, install\\w*, configure, bootstrap, scaffold, provision, init, upgrad\\w+, bump, pin(?:ned)?, ci, docker\\w*,
  kubernetes, k8s, helm, terraform, deploy\\w*, infrastructure, github (?:actions?|workflow), [a-z]*lint(?:er)?, prettier, husky,
  webpack, vite, vitest, jest, tsconfig, makefile, p?npm, yarn, nginx, dependabot, gitignore, editorconfig, env vars?, tooling,
  pre-commit, devcontainer, containeri[sz]e, compose file, dependenc(?:y|ies), staging, jenkins, gradle, maven, eslint, ruff, node version`);
const addition =
  anywhere(`^(?:add|implement|create|build|support|allow|let|introduce), adding, to (?:add|support), (?:the|a) new, features?,
  implement, should (?:be able|accept|show|return)`);

const experiment = anywhere("^spike, a spike, prototype, proof of concept, poc, experiment with");
const fixing = opening("fix(?!.* readme), hotfix, bug");
const adding = opening(
  "add(?!.* (?:doc|comment|type hint|known)), implement, create, build, support, allow, feat(?:ure)?",
);

const statement =
  opening(`(?:the |my |our )?(?:(?!(?:the|an?|to|for|that|if|when|so) )\\S+ ){1,3}(?:is|are|was|keeps|gets|shows|
  returns|goes|takes|loses|ignores|drops|skips|gives|stops|appears|disappears|renders|sends)`);
const asksForSomething = anywhere(`should, needs?, wants?, like, love, nice, ^${CHANGE}`);

/** The kind of work. It changes the model only through `routes` in config. */
export function findCategory({ sentences, text, error }: TaskText, intent: Intent): AxisValue<Category> {
  const first = sentences[0]?.text ?? "";
  const cues: [Category, Cue, string][] = [
    ["bug", fixing, "a fault"],
    ["research", experiment, "an experiment"],
    ["setup", tooling, "tooling"],
    ["feature", adding, "something new"],
    ["refactor", reshaping, "reshaping code"],
    ["bug", fault, "a fault"],
    ["feature", addition, "something new"],
  ];
  for (const scope of [first, text]) {
    for (const [value, cue, subject] of cues) {
      const words = cue(scope);
      if (words) return { value, reason: `${quote(words)} is about ${subject}` };
    }
    if (error) return { value: "bug", reason: `it quotes an error: ${clip(error, 60)}` };
  }
  const complaint = intent === "implement" && !asksForSomething(first) && statement(first);
  if (complaint)
    return {
      value: "bug",
      reason: `${quote(complaint)} reports how the code behaves, and asks for nothing new`,
    };
  return intent === "implement"
    ? { value: "feature", reason: "a change, with no sign of a fault, reshaping or tooling" }
    : { value: "research", reason: "it is about the code as it stands" };
}

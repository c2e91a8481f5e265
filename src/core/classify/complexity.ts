import { someOf } from "../../text/text.js";
import type { Complexity } from "../route.js";
import type { Ask } from "./asks.js";
import { type AxisValue, anywhere, oneOf, quote } from "./cue.js";
import type { TaskText } from "./task-text.js";

const WHOLE =
  oneOf(`code ?base, (?:mono)?repo, project, system, app, application, platform, product, stack, backend,
  frontend, infrastructure, org, site`);
const PARTS = oneOf(`(?:micro)?services?, modules?, packages?, layers?, repos, apps, systems, subsystems?,
  workspaces?, features?, dependencies, apis?(?! endpoints?), crates?`);
const SMALL_PARTS = oneOf("components?, screens?, pages?, endpoints?, models?");
const UNIT =
  oneOf(`function, method, class, file, line, regex, query, variable, constant, snippet, loop, hook, handler,
  helper, test, assertion, flag, option, field, column, button, struct, type, interface, script, config, dockerfile,
  wrapper, reducer, switch, decorator`);

const spansProject =
  anywhere(`everywhere, anywhere, throughout, all over, globally, cross-cutting, systemic, holistic\\w*,
  \\w+[ -]wide, (?:whole|entire)(?! (?:${UNIT}|page|list|table|row|string|number|module|day|thing is))(?: \\w+)?,
  across (?:the |our |this |all |every )?(?:\\S+ )?(?:${WHOLE}|${PARTS}|${SMALL_PARTS}|board|code)(?! and), across (?:all|every),
  (?:all|every|each)(?: of)?(?: the| our)?(?: \\S+)? ${PARTS}(?! (?:of|in) (?:§|the (?!${WHOLE}))), (?:the different|the various) ${PARTS},
  microservices, big picture, (?:is|migrate|how does|map(?: out)?) everything,
  end[ -]to[ -]end(?! tests?), fits? together, tech stack, every (?:place|file|use|usage), as a whole, in general,
  (?:folder|directory|project|code) (?:structure|layout), at everything, where (?:do|should) i (?:even )?(?:start|begin)$,
  (?:main|major) (?:pieces|parts|components|modules), ^security (?:audit|review)$`);
/** In a look-up these only describe the thing sought: "where is the architecture page". */
const takesWideView = anywhere("(?:re)?architect(?:ure|ural)?, monolith, overall, high[ -]level");
const everySmallPart = anywhere(`(?:all|every)(?: of)?(?: the| our)?(?: \\S+)? ${SMALL_PARTS}`);
/** "The billing system" and "the app crashes" name a part or a symptom, not the whole. */
const namesProject = anywhere(
  `code ?base, monorepo, (?:this|the|our|my) (?!frontend|backend)${WHOLE}(?! (?:${UNIT}|settings?|page|list|root|name|card|bar|prompt|crash\\w*|icon|trace|frame)\\b)`,
);
const saysEvery = anywhere("all, every, each, everything");
const spansFiles =
  anywhere(`several, multiple, both, between, across, (?:two|three|four|these) \\w+, from ~ (?:to|through|into),
  modules?, services?, packages?, files, places, folder, subsystem, system, flows?, pipeline, process, engine, integrat\\w+,
  strategy, migration, dashboard, vs, branch, pr, changes`);
const seeksSeveral = anywhere(`modules, services, packages, files, places, components, classes, endpoints,
  parts, call sites, callers that, paths, points, spots, commits, what tests, controllers, jobs, duplicated?, depends? on, talks? to, touch, reuse,
  and (?:\\w+ )?(?:the|their|how|where|what|write)`);
const namesUnit = anywhere(`(?:this|that|my|the(?: \\S+)?) ${UNIT}, this code, here, is this(?! ${WHOLE})`);
const FILE = /\.[a-z]\w{0,4}$/;

/** How far a task reaches: about one file, several, or the whole project. */
export function findComplexity({ sentences, text, names, long }: TaskText, ask: Ask): AxisValue<Complexity> {
  // The body of a request for a change says "all" and "everywhere" about much besides the work.
  const request = long && (ask === "change" || ask === "write") ? (sentences[0]?.text ?? "") : text;
  const broad = (words: string): AxisValue<Complexity> => ({
    value: "systemic",
    reason: `${quote(words)} is cross-cutting`,
  });
  const several = (reason: string): AxisValue<Complexity> => ({ value: "compound", reason });
  const one = (reason: string): AxisValue<Complexity> => ({ value: "atomic", reason });

  const crossCutting =
    spansProject(request) ??
    (ask === "locate" ? undefined : takesWideView(request)) ??
    (ask === "change" || ask === "write" ? everySmallPart(request) : undefined);
  if (crossCutting) return broad(crossCutting);
  const unit = names[0] ?? namesUnit(request);
  const every = saysEvery(request);
  const plural = seeksSeveral(request);
  const whole = namesProject(request);
  // "Where is the limit set in this repo" names the repository only as the place to look.
  const aboutWhole = {
    survey: names.length === 0,
    judge: !unit,
    explain: !unit,
    write: !unit,
    locate: every || plural || /\b(?:[a-z]{3,}[^s ]s (?:are|does|do|in)|code in)\b/.test(request),
    change: every || /code ?base|repo/.test(whole ?? ""),
  }[ask];
  if (whole && aboutWhole) return broad(whole);

  const files = names.filter((name) => FILE.test(name));
  if (files.length > 1) return several(`it names ${someOf(files, 3)}`);
  if (ask === "survey") {
    return files.length === 1 && !spansFiles(request)
      ? one(`it names only ${files[0]}`)
      : several("following how things connect takes several files");
  }
  const many = ask === "locate" ? (plural ?? every) : spansFiles(request);
  if (many && !(files.length === 1 && (ask === "locate" || / in §/.test(request))))
    return several(`${quote(many)} points to several files`);
  if (long) return several("a description of many lines points to several files");
  if (unit) return one(`${quote(unit)} is one thing`);
  if (ask === "judge") return several("a judgement with no one thing named takes several files");
  if (ask !== "locate" && / and | \+ /.test(request)) return several('"and" joins several things');
  return one("nothing points past one file");
}

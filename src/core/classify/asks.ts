import { anywhere, type Cue, oneOf, opening } from "./cue.js";

/** What one clause asks for. `locate` and `survey` both explore; `explain` and `write` both document. */
export type Ask = "change" | "write" | "judge" | "survey" | "locate" | "explain";

const CHANGE_VERBS = `add(?:ing)?, implement, fix, create, build, make, write, remove, delete, drop, rename,
  refactor, replace, update, upgrade, bump, change, move, extract, split, merge, convert, migrate, port, rewrite,
  simplify, clean, tidy, optimi[sz]e, improve, speed up, set ?up, install, configure, enable, disable, allow,
  support, introduce, integrate, wire, hook up, patch, repair, resolve, correct, solve, address, handle, prevent,
  stop, ensure, apply, revert, get rid of, sort (?:it|this|that) out, switch, swap, consolidate, dedupe, reduce,
  restructure, redesign, standardi[sz]e, unify, expose, extend, generate, scaffold, deploy, turn o(?:n|ff), hide,
  eliminate, plug, harden, turn ~ into, pull ~ into, lock ~ down, increase, raise, lower, get ~ (?:working|passing|green)`;
export const CHANGE = oneOf(CHANGE_VERBS);

const PROSE_NOUNS = `docs?, documentation, doc ?(?:strings?|comments?|blocks?), jsdocs?, tsdoc, javadocs?, rustdoc,
  godoc, kdoc, readmes?, change ?log, (?:release|upgrade|migration|onboarding|design|meeting|patch|handover) notes?,
  guides?, guidelines, tutorials?, how-?to, manual(?= for| of|$), handbook, runbook, playbook, wiki, faq, glossary,
  adr, rfc, prd, post-?mortem, write-?up, (?:incident|bug|status) (?:report|update|summary), blog post, announcement,
  instructions, explanation, explainer, walkthrough, cheat ?sheet, (?:one|two)-pager, diagrams?, flow ?chart,
  user stor(?:y|ies), commit message, (?:pr|pull request|mr) (?:description|summary|body), man page, api reference,
  quick ?start, decision record, getting started, (?:inline|code|explanatory|header) comments?, usage examples?,
  help (?:article|text), design document`;
const PROSE = oneOf(PROSE_NOUNS);
/** Prose only as the object of a verb of writing: "write a summary", but not "add a summary". */
const WRITTEN =
  oneOf(`summary, overview, description, spec(?:ification)?(?! for §), proposal, notes?, memo, article,
  paragraph, post, issue, ticket, reference, report(?= on| about), section, intro(?:duction)?, primer, document,
  checklist, page (?:on|about|explaining), sentences?, email (?:to|explaining)`);
/** After "docs" or "review", one of these shows that a part of the product is meant: "the docs button". */
const PRODUCT =
  oneOf(`buttons?, links?, generator, build(?! (?:process|system|steps)), viewer, editor, fields?,
  column, endpoint, tab, view, form, screen, widget, panel, modal, badge, icon, parser, renderer, component,
  upload, picker, bar, command, subcommand, target, job, script, feature, preview, menu, toggle, count, box,
  mode, step, server, search, picture, photo, ids?, row, results, dialog, api, overlay, banner, popup, blocks, tool, system`);
const NOT_PRODUCT = `(?! ${PRODUCT}(?![a-z]))`;
/** Up to five words of one noun phrase. */
const MODIFIERS = "(?:(?!(?:to|for|that|which|in|on|of|with|from|so|when|and|by|as|into) )\\S+ ){0,5}?";
const EDIT =
  oneOf(`add, write, draft, create, update, improve, generate, prepare, produce, make, put together,
  rewrite, revise, refresh, expand, extend, edit, polish, fix, correct, finish, complete, fill in, flesh out, draw,
  sketch, compose, author, translate, clean up, tidy(?: up)?, shorten, clarify, start, bring, simplify, restructure,
  give me, turn ~ into, (?:i |we )?(?:need|want)`);
const JUDGEMENT =
  oneOf(`safe(?:ly)?, unsafe, (?:in)?secure, correct(?:ly)?, properly, right(?! (?:spot|place|file)),
  wrong, good, bad, better, best, worst, worse, faster, slow(?:er|est)?, cleaner, cleanest, simpler, worth, necessary,
  enough, feasible, viable, sound, sane, reasonable, idiomatic, (?:in)?efficient, ready, overkill, too \\w+, fragile,
  makes? sense, risks?, risk(?:y|iest), problems?, issues, weak(?:est|ness|nesses)?, flaws?, smells?, bottlenecks?,
  vulnerab\\w+, edge cases, scale, scalable, maintainable, implications?, impact, downsides?, drawbacks?,
  differences?, differ, options for, alternatives?, improved?, improvements?, caus(?:e|es|ed|ing), reason,
  going on with, race conditions?, bugs?, complexity, discrepanc\\w+, points? of failure, mistakes?, culprit, rotten,
  inconsisten\\w+, anti-?patterns?, concerns?, strengths, limitations, likely, holes, gaps, recommend, prefer(?:able)?`);
const CODE_UNIT =
  "(?:function|method|regex|class|hook|snippet|loop|query|decorator|macro|script|helper|algorithm)";

/** Tries the slow `cue` only on text that the `cheap` one matches. */
function given(cheap: Cue, cue: Cue): Cue {
  return (text) => cheap(text) && cue(text);
}

const mentionsProse = anywhere(PROSE_NOUNS);

/** "list is empty" and "review page crashes" report on a thing whose name is also a verb. */
export const usesVerbAsNoun = given(
  opening(`find, list, show, search, review, compare, explain, document, trace, audit, profile, survey, explore,
    overview, summary, map, check, debug, plan, design, rate, comment, benchmark, scan, research, count, chart,
    inventory, catalog, tour, follow, read, estimate, rank, grade, confirm, verify, outline, where, doc`),
  opening(`(?!where|explain|check|verify|confirm)\\w+ (?:(?:page|function|log|list) )?
    (?:is|are|isnt|arent|should|must|needs?|doesnt|does not|fails|crashes|throws|returns|shows|entry),
    (?!where)\\w+ (?:more )?${PRODUCT}(?! (?:design|code|changes|usage|calls)), find-\\S+, search by,
    where (?:clause|possible), rate limit\\w*, read-only`),
);

/** The first rule that matches a clause says what it asks for. */
export const RULES: readonly (readonly [Ask, Cue])[] = [
  [
    "write",
    opening(`document, docs?[\\]:], documentation[\\]:], write (?:\\w+ )?(?:up|down), jot down, proofread, spell[ -]?check, write something (?:for|about|on), reword, rephrase, comment (?:the|this|§),
      annotate ~ with comments, write ${MODIFIERS}${WRITTEN}${NOT_PRODUCT}, draft ${MODIFIERS}${WRITTEN}${NOT_PRODUCT},
      (?:compose|prepare|put together|file) ~ (?:summary|overview|proposal|notes|issue|ticket|report),
      (?:add|write|update|improve|fix|put|leave) (?:(?:an?|some|the|more|better|short|brief|missing|clear|helpful) )*
      comments?(?= (?:explaining|describing|about|above|saying|that explains?|to be|(?:to|in|on|for) (?:§|this|each|every|
      the ~ (?:code|function|method|class|module|file|algorithm|logic|loop|regex)))|$)`),
  ],
  [
    "write",
    given(
      mentionsProse,
      opening(`${EDIT} ${MODIFIERS}${PROSE}${NOT_PRODUCT},
        (?:${EDIT}|mention|note|explain|describe|record|list|put) (?:(?!and )\\S+ ){0,8}?(?:in|to|into|for)
        (?: the| our)? ${PROSE}${NOT_PRODUCT}`),
    ),
  ],
  ["judge", opening("make the case, make sense of why, build a case")],
  [
    "change",
    opening(`${CHANGE_VERBS}, how about \\w+ing, what about \\w+ing,
      c(?:an|ould) (?:we|i) (?:get|have|${CHANGE})(?! (?:~ )?(?:safely|without|an? (?:overview|tour|summary))),
      it would be (?:nice|great|good|useful|helpful), as an? ~ i (?:want|need), feature request, display,
      (?:bug|feat|feature|chore|perf|enhancement)(?:\\(\\S+\\))?[\\]:],
      show an? (?!list|map|overview|example), print an?, print ~ (?:on|when|at|after), define an?,
      define ~ for the, list ~ (?:first|by|in \\w+ order), read ~ from, identify ~ by, what (?:we|i) (?:need|want) is, map ~ to, check (?:\\S+ ){1,6}before \\w+ing, needs? (?:fixing|a fix),
      (?:show|list) (?:\\S+ ){1,7}?(?:in|on|under|next to) the ~ (?:dropdown|page|screen|footer|header|sidebar|menu|
      card|ui|dashboard|toolbar), show ~ (?:when|while|if|instead|after|until)`),
  ],
  [
    "judge",
    opening(`why, how come, diagnose, investigate, troubleshoot, debug, triage, root[ -]cause, rca, analyze, assess,
      evaluate, review, code review, audit, critique, criticize, judge, compare, contrast, weigh, estimate, gauge,
      benchmark, profile, measure, rank, rate, grade, prioriti[sz]e, recommend, suggest, propose, advise, decide,
      choose, plan, scope out, brainstorm, consider, think, reason about, research, reproduce, verify, confirm, vet,
      inspect, examine, sanity[ -]check, double[ -]check, check(?! (?:where|which|what|(?:if|whether) (?:we|there))),
      look (?:into|over), (?:take|have) a (?:\\w+ )?look, dig into, get to the bottom, threat[ -]model, spot, roast,
      poke holes, eyeball, narrow down, isolate the, health check of, be (?:\\w+ )?(?:honest|critical),
      (?:i )?cant decide, give me ~ (?:options|ideas|reasons|suggestions|approaches), where (?:will|would) we,
      (?:track down|find|trace|see) (?:out )?(?:why|what$|what is \\w+ing), stress[ -]test, design (?:\\S+ ){0,9}?(?:options|approach|strategy), come up with, work out(?! how),
      figure out(?! (?:where|which|how)), determine(?! (?:where|which)), should (?:i|we|the|this|it|§|our|my),
      how (?:should|would|could|can (?:i|we) (?:improve|make|speed|reduce|simplify)|well|good|bad|hard|much (?:work|
      effort)|long would|risky|safe|secure|robust|\\w+(?:able|ible|ient|ant|ex|ed) (?:is|are|would)),
      how (?:does|do) ~ (?:compare|differ|stack up|hold up),
      what (?:should|would(?! ~ (?:touch|need to change))|could|might|if|makes|went wrong|broke|am i (?:doing|missing)|
      do you (?:think|make|recommend|suggest)|gives), what is (?:\\w+ing(?! (?:on in|for))|wrong|up with|your),
      any (?:ideas?|clue|thoughts|reason|concerns), thoughts, opinions?, feedback, advice, second opinion,
      (?:(?:do|run|perform|conduct|give me|(?:i )?need|want) )?${MODIFIERS}(?:review|audit|analysis|assessment|
      comparison|evaluation|opinion|investigation|feedback|recommendation)(?= of| on| wanted|$),
      (?:explain|tell me|understand|know|see|learn|find out|not sure|no idea|(?:i )?dont (?:understand|get|know))
      (?: to me| me)? (?:why|(?:whether|if)(?! (?:there|we have))|the (?:root )?cause|what (?:is (?:caus|wrong)\\w*|caus\\w+|went|fails|breaks)),
      is (?:this|that|it) a, (?:does|do|will|would|could|can) (?:this|that|these|it|my|§)
      (?! (?:repo|project|codebase|app) (?:have|use))`),
  ],
  [
    "judge",
    given(
      opening(
        "what, which, where, is, are, any, find, identify, look for, explain, tell me, list, point out, scan",
      ),
      opening(`(?!(?:what does|what do|where is|which file) )\\w+(?: \\S+){0,8}? ${JUDGEMENT}`),
    ),
  ],
  ["judge", anywhere("pros and cons, trade-?offs, vs")],
  [
    "explain",
    opening(`what (?:exactly )?(?:does|do) (?!(?:we|i) |\\S+ ~ (?:call|import|depend on|use|touch)$)\\S+,
      what is the (?:purpose|point|role|job|meaning|use) of, what (?:is|are) ~ (?:for|doing|about)$, what ~ (?:does|means)$,
      what exactly is, put ~ (?:in|into) (?:plain|simple|words), in (?:plain|simple) (?:english|words|terms),
      purpose of, meaning of, how (?:do i|to) (?:use|call), walk me through (?:§$|(?:this|the \\S+) ${CODE_UNIT}),
      (?:(?:explain|describe|tell me|show me|understand) )?how (?:does |do )?(?:the )?
      (?:§(?: \\w+)?|(?:this|that|\\S+) ${CODE_UNIT}) works?, understand (?:what|§$|this ${CODE_UNIT})`),
  ],
  [
    "locate",
    opening(`(?:(?:tell|show|remind) me |find out |figure out |know |check |see |determine |(?:in|from|at|on) )?
      (?:where|which|who), were (?:is|are|do|does), find(?! out how), locate, grep, search, look (?:for|up),
      (?:i am |im |i )?(?:looking for|cant find|cannot find), pinpoint, identify, track down, hunt, dig (?:up|out),
      pull up, get me, gather, fetch me, print (?:out )?(?:all|the (?:list|value|contents)),
      point (?:me|to|out), take me to, jump to, go to, navigate to, open the file, list, enumerate, count (?:the|how|all), name the,
      show(?! (?:me )?(?:how|around))(?: me| the| all), is there, are there, do we, did we, have we, any (?!\\w+ (?:can|should|must))\\w+,
      does ~ (?:have|use|exist|support|call|import), check (?:if|whether|what), see (?:if|whether), give me a list,
      what is ~ (?:set to|called|named), (?:i )?need the (?:file|line|function|class|place) (?:that|where|which),
      (?:is|are) ~ (?:used|called|defined|imported|referenced|set|enabled|installed|tested),
      how (?:many|often|long), when (?:was|did|is|does), (?:all )?(?:callers|usages?|uses|references|definition|
      location|path|name|line number|signature|call sites) (?:of|to|for), (?:what is |need |give me |tell me |get )the (?:\\S+ ){0,2}?(?:path|name|value|
      default|version|command|location|url|port|limit|timeout|number|entry ?point|line|file),
      what (?!(?:is|are|does|do|happens|§|the|this|a|an|kind|sort|we|i)\\b)\\w+, what (?:does|do) ~ (?:call|import|depend on|use|touch)`),
  ],
  [
    "survey",
    opening(`how, trace, follow, walk, step through, take me through, talk me through, run me through, go through, map,
      survey, explore, tour, sketch out, teach me, break down the, get my head around, wrap my head, scan, inventory, catalog(?:ue)?, chart, outline, study, learn, understand, discover,
      onboard me, orient me, familiari[sz]e, show me around, bring me up to speed, lay out, comb through, crawl,
      get (?:me )?(?:familiar|oriented|up to speed|to know|a feel|an? (?:overview|understanding|sense)), read, skim,
      look (?:around|through|at), poke around, dive into, deep[ -]dive, dig through, what happens, what kinds? of,
      (?:explain|describe|show|tell|teach|see|know|figure out|work out|find out)(?: to)?(?: me)? (?:how|what happens),
      (?:give me |show me |i need |can i get )?${MODIFIERS}(?:overview|tour|big picture|rundown|lay of the land|
      birds.eye view|life ?cycle of|call graph|call chain|data flow),
      (?:explain|describe|what is|what are) ~ (?:flows?|life ?cycle|pipeline|process|interactions?|relationships?|
      dependencies|steps|layers|(?:main|major|key) \\w+)`),
  ],
  [
    "explain",
    opening(`explain, describe, summarize, sum up, recap, tl;?dr, eli5, define, clarify, interpret, tell me, remind me,
      what, decode, decipher, break down (?:what|this|§), (?:i )?dont (?:understand|get), §(?: \\w+)? (?:is for|does) what,
      (?:give me )?(?:an? )?(?:\\S+ ){0,2}(?:summary|explanation|description|gist) of`),
  ],
  [
    "write",
    given(
      mentionsProse,
      anywhere(`^${MODIFIERS}${PROSE}(?= (?:for|on|about|of|entry|update|needed)|:|$),
        (?:needs?|has no|lacks?|missing|could use) ${MODIFIERS}${PROSE}${NOT_PRODUCT},
        ^(?:the |our )?${PROSE} ~ (?:outdated|out of date|stale|wrong|missing|unclear|incomplete|mentions?|says?),
        typos? in (?:the )?${PROSE}`),
    ),
  ],
  ["write", anywhere("undocumented, documenting, be documented")],
];

/** For a sentence that opens with no known request: a question inside it still says what it is after. */
export const INNER_QUESTIONS: readonly (readonly [Ask, Cue])[] = [
  [
    "judge",
    anywhere("(?:know|out|idea|understand|sure|wonder|me|about|is) why, (?:i|we) (?:need|want) ~ opinion"),
  ],
  ["locate", anywhere("(?:know|out|idea|sure|to|me|remember) (?:where|which), know (?:every|all), lookup:")],
  [
    "survey",
    anywhere("(?:know|out|understand|understanding of|sure|about|on|me|learn) how(?! to), understand the"),
  ],
  ["explain", anywhere("(?:know|out|understand|sure|about|on|me) what")],
];

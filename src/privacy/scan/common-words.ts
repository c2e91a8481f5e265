import { foldedName, wordsOf } from "../names/letters.js";
import { LANGUAGE_WORDS } from "./language-words.js";

/** The words of programming itself and of standard libraries. A name made only of these gives nothing away. */
const COMMON = new Set(
  `a abstract access action activity adapter add all any api app application arg argument array assert asset async
  attribute auth babel bar base basic batch bench benchmark bin binary bloc block body bool boolean bootstrap box
  buffer build builder bundle button by byte cache call callback case change channel char check class cli client
  clock cmd code collection color column command common compat compiler component conf config configuration conftest
  connection console const constant container content context controller convert core count create css cubit current
  custom dao data database date db debug decoder default definition delegate delete demo dependency descriptor detail
  dev dialog dict dir directory doc document dom driver dto e editor element empty encoder end endpoint engine entity
  entry enum env environment error eslint event example exception executor export ext extension factory failure fake
  field file filter find fixture flag foo footer form format formatter fragment frame from function future generator
  generic get global graph group guard handle handler hash header helper home hook html http i icon id image impl
  import in index info init input instance int integration interface internal io item iter iterator jest job js json
  key kind label layer layout lib line link list listener load loader loading local lock log logger logging login main
  make manage manager map mapper match math menu message meta metadata method middleware migration mixin mock mod
  modal mode model module my name nav new node not notifier null number object observer of on operation option optional
  output package page pair panel param parameter parse parser path pipeline plugin point pool process processor program
  promise prop property provider proxy query queue range raw read reader record reducer ref registry render renderer
  report repository request resolver resource response result root route router row rule run runner runtime sample
  schema scope screen script selector serializer server service session set setting setup shared simple size slice
  socket source spec sql src stack start startup state status step storage store stream string stub style success suite
  support system tab table tag target task template test text theme thread time timer to token tool tree ts type ui unit
  update uri url use user util utility v validation validator value variable vector version view visitor vite vitest
  web webpack widget window with worker wrapper write writer xml yaml`
    .split(/\s+/)
    .concat(LANGUAGE_WORDS),
);

const LANGUAGE_TEXT = LANGUAGE_WORDS.join(" ");

/** From 0 for a name of programming words alone, however it is split, to 1 for a name with none. */
export function rarity(name: string, project: string): number {
  const key = foldedName(name);
  // A term is replaced inside words too, as `sign` would be in `unsigned`.
  if (isCommonWord(key) || LANGUAGE_TEXT.includes(key)) return 0;
  if (key === foldedName(project)) return 1;
  const words = wordsOf(name);
  return Math.sqrt(words.filter((word) => !isCommonWord(word)).length / Math.max(1, words.length));
}

function isCommonWord(word: string): boolean {
  const lower = word.toLowerCase();
  const forms = [lower, lower.replace(/s$/, ""), lower.replace(/es$/, ""), lower.replace(/ies$/, "y")];
  return /^(.|\d+)$/.test(lower) || forms.some((form) => COMMON.has(form));
}

import { foldedName, wordsOf } from "../names/letters.js";

// A listed term is replaced wherever it stands, so one of these would turn the language itself into aliases.

/** The reserved words of the languages that `scan` reads, apart from those that are everyday programming words too. */
const KEYWORDS = `actor after alias alignas alignof alter and as asc asm associatedtype await become begin between break
  cascade cast catch chan checked companion concept cond consteval constexpr constinit constraint constructor continue
  convenience covariant crate cross crossinline cursor declare decltype def defer deferred defimpl defined defmacro
  defmodule defp defprotocol defstruct deinit del desc didset die directive distinct do done drop dyn dynamic each echo
  elif else elseif elsif enddeclare endfor endforeach endif endswitch endwhile ensure eval except exec exists exit expect
  explicit extend extern fallthrough false fileprivate final finally fixed fn for foreach foreign friend full fun func
  given go goto grant having hide if implement implicit include indirect infer infix inline inner inout insert
  instanceof instead insteadof intersect into is isset join keyof lambda late lateinit lazy left let like limit loop macro
  move mut mutable mutating mutation namespace native never next nil noexcept noinline none nonlocal nonmutating
  nullptr offset once oneof opaque open operator or order out outer override part partial pass permit postfix pragma
  prefix primary print private procedure protected protocol pub public quote raise readonly receive redo reference
  register reified reinterpret repeat repeated require required rescue reserved restrict rethrow retry return returning
  revoke right rpc satisfies scalar sealed select self show signed sizeof some stackalloc static strictfp struct subscript
  subscription super suspend switch sync synchronized syntax tailrec then this throw trait transient trigger true try
  typealias typedef typeid typename typeof unchecked undef undefined union unique unless unowned unquote unsafe unset
  unsigned until using val var vararg virtual void volatile weak when where while willset xor yield`;

/** Their built-in types and functions, and the best-known names of their standard libraries and platforms. */
const BUILT_INS = `abort agent alloc anyref append arc atom atomic awaited big bigint bigserial bit bitset bitstring blob
  bytea bytearray calendar callable cap cell character charlist clone cloneable close closure codable comparable
  comparator complex copy coroutine countable counter ctype datetime decimal decodable deque dictionary display
  disposable double duration dword encodable enumerable enumerator equatable errno float fmt frozenset gen guid hashable
  heap identifiable integer intl intptr iota isize iterable jsonb kernel keyword len locale long longlong malloc matrix
  memoryview money mutex nothing ns nullable num numeric omit ordering os panic pick pid pointer poll pthread ip proc promise ptr
  ptrdiff rational real recover reflect regex regexp runnable rune sbyte semaphore sendable seq sequence serial
  serializable sfixed short signal sint smallint sort span ssize std stdarg stdbool stddef stdint stdio stdlib stdout
  stderr stdin str strconv supervisor symbol syscall throwable timespec timestamp timestamptz timeval tinyint
  traversable tuple ubyte uchar uint uintptr ulong unicode unistd unknown ushort usize utf uuid varchar vec wchar word
  darwin freebsd linux macos macosx posix unix wasm win arm amd`;

const LANGUAGE_WORDS = `${KEYWORDS} ${BUILT_INS}`.split(/\s+/);

/** The words of programming itself and of standard libraries. A name made only of these gives nothing away. */
const PROGRAMMING = `a abstract access action activity adapter add all any api app application arg argument array assert asset async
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
  web webpack widget window with worker wrapper write writer xml yaml`;
const COMMON = new Set([...PROGRAMMING.split(/\s+/), ...LANGUAGE_WORDS]);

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

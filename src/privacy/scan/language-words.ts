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

export const LANGUAGE_WORDS = `${KEYWORDS} ${BUILT_INS}`.split(/\s+/);

/** A value of one axis, with the evidence for it. */
export interface AxisValue<Value> {
  value: Value;
  reason: string;
}

/** A test for phrases in a task's text. Gives the words that matched. */
export type Cue = (text: string) => string | undefined;

/** A first run on a text this long has V8 compile a pattern straight to machine code, four times faster. */
const LONG_TEXT = " ".repeat(1000);

/** Matched words as a reason shows them. */
export function quote(words: string): string {
  return `"${words.replaceAll("§", "…").trim()}"`;
}

/** One group that matches any of the phrases. */
export function oneOf(phrases: string): string {
  return `(?:${listOf(phrases).join("|")})`;
}

/** Matches any of the phrases as whole words. */
export function anywhere(phrases: string): Cue {
  return cueOf(phrases, "(?<![a-z])", (text, lead) => text.includes(lead));
}

/** Matches any of the phrases as a text's first words. */
export function opening(phrases: string): Cue {
  return cueOf(phrases, "^", (text, lead) => text.startsWith(lead));
}

/** Phrases are patterns parted by commas, and may wrap. `~` stands for up to four other words. */
function listOf(phrases: string): string[] {
  return phrases.split(/,\s+/);
}

/** A phrase is compiled only once a text has its first word: compiling all would dominate the command. */
function cueOf(phrases: string, before: string, mayMatch: (text: string, lead: string) => boolean): Cue {
  const patterns = new Map<string, RegExp>();
  const compile = (phrase: string) => {
    const source = phrase.replace(/\n\s*/g, "").replaceAll(" ~ ", " (?:\\S+ ){0,4}?");
    const pattern = new RegExp(`${before}${source}(?![a-z])`);
    if (source.length > 60) pattern.test(LONG_TEXT);
    patterns.set(phrase, pattern);
    return pattern;
  };
  let listed: { phrase: string; lead: string }[] | undefined;
  return (text) => {
    listed ??= listOf(phrases).map((phrase) => ({ phrase, lead: /^[a-z]*(?![?*])/.exec(phrase)?.[0] ?? "" }));
    for (const { phrase, lead } of listed) {
      const words = mayMatch(text, lead) && (patterns.get(phrase) ?? compile(phrase)).exec(text)?.[0];
      if (words) return words;
    }
    return undefined;
  };
}

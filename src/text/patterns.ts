import ignore from "ignore";

/** A .gitignore pattern as git needs it, from one typed as `./db/` or with Windows's `db\migrations\`. */
export function tidyPattern(typed: string): string {
  // A backslash before a letter, or at the end, escapes nothing.
  const isWindowsPath = /\\(?:[\p{L}\p{N}_]|$)/u.test(typed);
  const pattern = isWindowsPath ? typed.replace(/\\+(?![[\]])/g, "/") : typed;
  return pattern.replace(/^(!?)\.\//, "$1/");
}

/** Whether the pattern covers any of these paths. Case is ignored, as it is for protected paths. */
export function matchesAny(pattern: string, paths: readonly string[]): boolean {
  return paths.some(matcher([pattern], true));
}

/** For a pattern that matches none of a repository's paths: the patterns that do, and that it was meant as. */
export function meantPatterns(pattern: string, paths: readonly string[], root: string): string[] {
  const [, before = "", choices, after = ""] = /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/.exec(pattern) ?? [];
  const readings = [
    choices ? choices.split(",").map((choice) => before + choice.trim() + after) : [],
    pattern.split(/[,;|]\s*|\s+/).filter(Boolean),
    // The folder `app/[id]`, a name that starts like a comment, and `*.sql` within quotes.
    [pattern.replace(/[[\]]|^#/g, "\\$&")],
    [pattern.replace(/^(["'`])(.+)\1$/, "$2")],
    [pattern.replaceAll("\\", "/")],
    // A regular expression.
    [
      pattern
        .replace(/^\^/, "/")
        .replace(/\$$/, "")
        .replaceAll("/.*", "/**/*")
        .replaceAll(".*", "*")
        .replaceAll("\\.", "."),
    ],
    // A path from the top of the disk, from `.cst/`, or from somewhere inside the repository.
    [pattern.replace(`${root}/`, "/")],
    [pattern.replace(/^\.\.\//, "/")],
    /^[/*]/.test(pattern) ? [] : [`**/${pattern}`],
    // A file that is written as a folder.
    [pattern.replace(/(?<=.)\/(\*\*?)?$/, "")],
  ];
  return readings.find((each) => each[0] !== pattern && each.some((one) => matchesAny(one, paths))) ?? [];
}

/** Matches paths against .gitignore patterns. */
export function matcher(patterns: readonly string[], ignoreCase = false): (path: string) => boolean {
  // A name from a Mac may hold `é` as two characters, where a keyboard types one.
  const rules = ignore({ ignoreCase, allowRelativePaths: true }).add(
    patterns.map((each) => each.normalize()),
  );
  return (path) => rules.ignores(path.normalize());
}

/** The items of a list that is written with only white space between them. */
export function words(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

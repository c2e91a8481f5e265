/** What the guard enforces during one call of Claude Code. Paths are absolute and free of symlinks. */
export interface Policy {
  version: 1;
  tree: string;
  access: "write" | "read";
  /** The user's checkout and git's directory: never writable, even inside a temporary folder. */
  offLimits: string[];
  /** Folders outside the tree that may be written. */
  writable: string[];
  /** Temporary folders, which the shell may write. The first is $TMPDIR. */
  temporary: string[];
  /** .gitignore patterns that may not be edited. */
  protect: string[];
  /** .gitignore patterns; when present, nothing else but .cst/work/ may be edited. */
  writeOnly?: string[];
  denyRead: string[];
  /** Those of `denyRead` that a command may name, as in `ls ~/.ssh`, since the OS sandbox hides them. */
  leftToOs?: string[];
  /** With no OS sandbox, the guard must also keep globs and `grep -r` from the files in `denyRead`. */
  noOsSandbox?: boolean;
  /** When present, the shell is limited to these checks and read-only commands. */
  onlyChecks?: string[];
  /** Files whose credentials are kept out of the audit log, besides recognised keys. */
  secretFiles?: string[];
  /** More such files, each with the `beginningOf` its values: too many to read for every call. */
  otherSecretFiles?: Record<string, number[]>;
  auditLog: string;
}

/** The sentence that tells a person how to widen the sandbox. */
export function allowingLine(key: "allowWrite" | "allowRead" | "allowDomains", value: string): string {
  return `To allow it, add to .cst/config.json: "sandbox": { "${key}": [${JSON.stringify(value)}] }`;
}

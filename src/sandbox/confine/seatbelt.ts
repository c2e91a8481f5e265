import type { Boundary } from "./bubblewrap.js";

/** Arguments for macOS's sandbox-exec. Paths travel as parameters, so none needs quoting in the profile. */
export function seatbeltArguments(
  { writable, readOnly, hidden }: Boundary,
  closedSockets: string[],
): string[] {
  // The last rule that matches decides.
  const rules = [
    ...["/dev", ...writable].map((path) => ({ rule: "allow file-write*", path })),
    ...readOnly.map((path) => ({ rule: "deny file-write*", path })),
    ...hidden.map((path) => ({ rule: "deny file-read*", path })),
    ...closedSockets.map((path) => ({ rule: "deny network-outbound", path })),
  ];
  const profile = [
    "(version 1)",
    "(allow default)",
    "(deny file-write*)",
    // BSD mktemp, and the launcher behind /usr/bin/git and cc, write here whatever TMPDIR says.
    '(allow file-write* (regex #"^/private/var/folders/[^/]+/[^/]+/T/(tmp[.]|xcrun_db)"))',
    ...rules.map(({ rule }, index) => `(${rule} (subpath (param "P${index}")))`),
  ];
  return [...rules.flatMap(({ path }, index) => ["-D", `P${index}=${path}`]), "-p", profile.join("\n")];
}

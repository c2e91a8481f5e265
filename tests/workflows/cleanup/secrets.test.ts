import { expect, test } from "vitest";
import { sandboxProject } from "../../helpers/sandboxes.js";
import { githubToken } from "../../helpers/secrets.js";

const KEY = githubToken();
const CODE = `const key = "${KEY}";`;

/** Each leaves the key in a sandbox, and says where the rescued commit has it. */
const PLACES = {
  "an edit": (s) => {
    s.write({ "a.txt": CODE });
    return ":a.txt";
  },
  "the index alone": (s) => {
    s.write({ "a.txt": CODE });
    s.git("add", "a.txt");
    s.write({ "a.txt": "clean" });
    return "^2:a.txt";
  },
  "a commit": (s) => {
    s.commit({ "a.txt": CODE });
    return ":a.txt";
  },
  "an inner repository": (s) => {
    s.write({ "inner/a.txt": CODE });
    s.git("-C", "inner", "init", "-q");
    return ":a.txt";
  },
};

test.each(Object.keys(PLACES))(
  "a key in %s outlives a forced removal and git gc, under no ref",
  async (place) => {
    const w = await sandboxProject();
    const s = await w.add("one");
    const path = PLACES[place](s);
    const { rescued } = await s.remove({ force: true });

    expect(w.git("log", "--all", "--patch", "-m")).not.toContain(KEY);
    // The base too is dropped from the user's branch.
    w.git("commit", "-q", "--amend", "-m", "Begin anew");
    w.git("reflog", "expire", "--all", "--expire=now");
    w.git("gc", "-q", "--prune=now");
    const [{ ref }] = rescued;
    expect(w.git("show", ref + path)).toBe(CODE);
    w.git("branch", "back", ref);
    w.git("fsck", "--full");
  },
);

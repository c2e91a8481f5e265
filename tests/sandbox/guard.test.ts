import { appendFileSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import fc from "fast-check";
import { quote } from "shlex";
import { expect, test } from "vitest";
import { readAudit } from "../../src/sandbox/guard/audit.js";
import { refusalFor } from "../../src/sandbox/guard/decide.js";
import { projectRoot } from "../helpers/programs.js";
import { scratchFolder, writeFiles } from "../helpers/workspace.js";

/** The commands in these tests are only judged, never run. */
function createGuard(overrides = {}) {
  const scratch = scratchFolder();
  const tree = join(scratch, "tree");
  const out = join(scratch, "tree-other");
  writeFiles(scratch, {
    "tree/src/a.js": "",
    "tree/db/golden/a": "",
    "tree/secret": "",
    "tree-other/sub/x": "",
  });
  mkdirSync(join(scratch, "temp"));
  symlinkSync(join(out, "sub"), join(tree, "link"));
  symlinkSync(join(out, "new"), join(tree, "dangling"));
  const policy = {
    version: 1,
    tree,
    access: "write",
    offLimits: [],
    writable: [],
    temporary: [join(scratch, "temp")],
    protect: ["db/golden/", "*.lock"],
    denyRead: [join(tree, "secret")],
    auditLog: join(scratch, "audit"),
    ...overrides,
  };
  const call = (tool_name, tool_input) => ({ session_id: "s", cwd: tree, tool_name, tool_input });
  return {
    scratch,
    tree,
    out,
    policy,
    call,
    shell: (command) => refusalFor(policy, call("Bash", { command: command.replaceAll("@OUT", out) })),
    edit: (path) => refusalFor(policy, call("Write", { file_path: path })),
  };
}

const lines = (text) => text.trim().split(/\n\s*/);

test.each([
  ...lines(String.raw`
    npm test 2>&1 | tail -20 >/dev/null
    echo hi >&2; echo x > /dev/stderr; exec 3>&-
    echo x > "$TMPDIR/log" && rm -rf $TMPDIR/build
    d=$(mktemp -d); cd "$d" && git init -q && git commit -m x
    git init -q $TMPDIR/r && git -C $TMPDIR/r add .
    (cd @OUT && ls); echo x > a
    cd src && echo x > ../a.js
    cp @OUT/sub/x . && cat @OUT/sub/x > b
    rm link dangling
    ln -sfn @OUT link2
    sed -i '/^\/etc/d' src/a.js
    sed -n '/x/p' @OUT/sub/x
    perl -pi -e 's/a/b/' src/a.js
    for f in src/*.js; do echo x > "$f.bak"; done
    grep -rn "git push" . ; echo "a > @OUT/x"
    git status; git -c color.ui=never --no-pager diff HEAD; git show HEAD:src/a.js > src/a.js
    git branch -a; git branch --show-current; git tag -l 'v*'; git config user.name; git remote -v; git stash list
    git apply fix.patch
    mkdir -p .cst/work/notes && echo x > .cst/work/notes/a.md
    find . -name '*.pyc' -delete; find . -name x | xargs rm -f
    diff <(ls) <(ls @OUT) | tee >(wc -l)
    command -v git; [[ a > b ]] && (( 2 > 1 ))
    chmod +x src/a.js; touch .gitignore .github/x
    cp db/golden/a src/`),
  "cat > a.sh <<'EOF'\ngit push\necho $(git commit) > @OUT/x\nEOF",
  "python3 - <<EOF\nprint(1 > 0)\nEOF",
])("passes %s", async (command) => {
  expect(await createGuard().shell(command)).toBeUndefined();
});

test.each([
  ...lines(`
    echo x > @OUT/x
    echo x >> ../tree-other/x
    echo x &> link/x
    echo x > link/../x
    echo x > dangling
    echo x > ~/x
    echo x > "$HOME/x"
    cd @OUT && touch x
    cd link; rm x
    rm -rf link/
    D=@OUT; rm -rf "$D/sub"
    rm @OUT/sub/$name
    rm {a,@OUT/x}
    { echo x; } > @OUT/x
    if true; then ls | tee -a @OUT/x; fi
    bash -c 'cd @OUT; sh -ec "echo x > y"'
    eval "touch @OUT/x"
    echo "$(touch @OUT/x)"
    env A=1 timeout 5 nice -n 2 cp src/a.js @OUT
    mv @OUT/sub/x .
    cp -t @OUT src/a.js
    sed -i.bak -e s/a/b/ @OUT/x
    dd if=a of=@OUT/x
    find @OUT -delete
    git diff --output=@OUT/x`).map((command) => [command, /outside your sandbox.*"allowWrite"/]),
  ["bash <<'EOF'\ntouch @OUT/x\nEOF", /outside/],
  ["cat <<EOF\n$(touch @OUT/x)\nEOF", /outside/],
  ...lines(`
    echo x > db/golden/a
    rm -r db
    cp @OUT/yarn.lock src
    mv db/golden/a b`).map((command) => [command, /protected.*"protect"/]),
  ["echo {} > .cst/config.json", /only the user/],
  ["rm -rf .cst", /only the user/],
  ["rm .git", /git's own/],
  ['rm -rf "$PWD"', /whole sandbox/],
  ["cat < secret", /withheld/],
  ["cd src && head ../secret", /withheld/],
  ["git checkout -- src/a.js", /git show HEAD:FILE/],
  ...lines(`
    git add -A && git commit -m x
    git -C @OUT reset --hard
    /usr/bin/git -c a=b push origin HEAD
    cd $TMPDIR && git push
    git branch -D main
    git tag v1
    git config user.name x
    git stash
    git apply --index p
    ls | xargs git rm
    git co main`).map((command) => [command, /git is read-only/]),
])("refuses %s", async (command, reason) => {
  expect(await createGuard().shell(command)).toMatch(reason);
});

test("without an OS sandbox only checks and harmless commands run", async () => {
  const { shell } = createGuard({
    denyRead: [],
    onlyChecks: ["npm run build && CI=1 npm test", "pytest -q"],
  });
  for (const command of [
    "npm test -- a.js | tail",
    "pytest -q -k x",
    "sed -n 1,5p a",
    "git log -3",
    "mv a b",
  ])
    expect(await shell(command), command).toBeUndefined();
  for (const command of lines(`
    npm install
    npm test; node x.js
    cd @OUT && npm test
    cat $(node x.js)
    find . -exec node {} +
    sed -n 'w @OUT/x' a
    ./cat a
    rm "$f"
    rm */x
    ls | xargs rm
    bash -c "ls $x"
    sort -o @OUT/x a`))
    expect(await shell(command), command).toBeDefined();
});

test("a role that writes documents writes nothing else", async () => {
  const { edit, shell, tree } = createGuard({ writeOnly: ["docs/*.md"] });
  expect(await edit(join(tree, "docs/a.md"))).toBeUndefined();
  expect(await edit(join(tree, ".cst/work/a.md"))).toBeUndefined();
  expect(await shell("mkdir docs")).toBeUndefined();
  expect(await edit(join(tree, "src/a.js"))).toContain("only docs/*.md");
  expect(await shell("rm -r src")).toContain("only docs/*.md");
});

test("any file name is writable in the tree and refused outside, however deeply the command is nested", async () => {
  const { shell, edit, out, tree } = createGuard();
  const names = fc.string({ minLength: 1 }).map((name) => `f${name.replaceAll("/", "")}`);
  await fc.assert(
    fc.asyncProperty(names, fc.nat(3), async (name, depth) => {
      const nest = (command, left) => (left === 0 ? command : nest(`sh -c ${quote(command)}`, left - 1));
      expect(await shell(nest(`echo x > ${quote(name)}`, depth))).toBeUndefined();
      expect(await shell(nest(`echo x > ${quote(join(out, name))}`, depth))).toContain("outside");
      expect(await edit(join(tree, "link", name))).toContain("outside");
    }),
  );
});

test("the built hook is silent on a pass, fails closed and keeps a bounded log", async () => {
  const { scratch, policy, call } = createGuard();
  writeFiles(scratch, { "policy.json": policy, "unlogged.json": { ...policy, auditLog: scratch } });
  const hook = async (input, file = "policy.json") => {
    const args = [join(projectRoot, "dist/guard.cjs"), join(scratch, file)];
    const { stdout } = await execa(process.execPath, args, { input: JSON.stringify(input) });
    return stdout && JSON.parse(stdout).hookSpecificOutput.permissionDecision;
  };
  const ls = call("Bash", { command: `ls ${"x".repeat(400_000)}` });

  expect(await hook(ls)).toBe("");
  appendFileSync(policy.auditLog, '{"cut short\n');
  expect(await hook(call("Bash", { command: "echo 'open" }))).toBe("deny");
  expect(await hook(call("Write", {}))).toBe("deny");
  expect(await hook(null)).toBe("deny");
  expect(await hook(ls, "missing.json")).toBe("deny");
  expect(await hook(ls, "unlogged.json")).toBe("deny");

  const entries = [];
  for await (const entry of readAudit(policy.auditLog)) entries.push(entry);
  expect(entries.map(({ decision }) => decision)).toEqual(["pass", "deny", "deny"]);
  expect(entries[0].subject).toHaveLength(2000);
});

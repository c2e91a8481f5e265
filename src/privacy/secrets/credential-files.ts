import { type Dirent, existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { gitSync } from "../../platform/git.js";
import { MB } from "../../platform/read-text.js";
import { isInside } from "../../platform/real-path.js";
import { settingsIn } from "../../platform/user-settings.js";
import { orNothing } from "../../text/errors.js";
import ecosystems from "../ecosystems.generated.json" with { type: "json" };
import forges from "../forges.generated.json" with { type: "json" };
import { isDotenvFile, isEnvFile } from "./env-files.js";
import { findSecrets } from "./find.js";
import { isCredential } from "./variables.js";

// A place starts in the home folder, or with a variable that moves it. `$CONFIG` and `$DATA` stand for each
// folder in which Linux and macOS keep settings and data.
const places = (list: string) => list.trim().split(/\s+/);

/** Files and folders that exist to hold a login. */
const LOGINS = places(`
  .claude/.credentials.json $CLAUDE_CONFIG_DIR/.credentials.json .claude.json $CLAUDE_CONFIG_DIR/.claude.json
  .claude.json.backup .claude/backups $CLAUDE_CONFIG_DIR/backups $CONFIG/anthropic .codex/auth.json
  $CODEX_HOME/auth.json .gemini/oauth_creds.json $CONFIG/github-copilot .cache/huggingface/token
  .cache/huggingface/stored_tokens .huggingface/token $HF_HOME/token .kaggle/kaggle.json
  .claude/history.jsonl $CLAUDE_CONFIG_DIR/history.jsonl .claude/file-history $CLAUDE_CONFIG_DIR/file-history

  ${forges.logins} $CONFIG/hub $CONFIG/tea/config.yml
  .git-credentials $CONFIG/git/credentials .gitcookies .subversion/auth .ssh
  .netrc _netrc $NETRC .authinfo .pypirc .gem/credentials $DATA/gem/credentials

  .pgpass $PGPASSFILE .pg_service.conf $PGSERVICEFILE .postgresql/postgresql.key .mylogin.cnf .dbt/profiles.yml
  $DBT_PROFILES_DIR/profiles.yml .snowsql/config .snowflake .databrickscfg $DATABRICKS_CONFIG_FILE
  .cassandra/credentials $DATA/DBeaverData Library/DBeaverData

  .dockercfg $CONFIG/containers/auth.json $XDG_RUNTIME_DIR/containers/auth.json $REGISTRY_AUTH_FILE
  .kube/config $KUBECONFIG $CONFIG/helm/registry/config.json $CONFIG/argocd/config .talos/config .vault-token

  .aws/credentials $AWS_SHARED_CREDENTIALS_FILE .aws/sso/cache .aws/cli/cache .aws/login
  $AWS_WEB_IDENTITY_TOKEN_FILE $AZURE_FEDERATED_TOKEN_FILE $CONFIG/gcloud $CLOUDSDK_CONFIG .boto .s3cfg .oci
  $GOOGLE_APPLICATION_CREDENTIALS .aliyun/config.json .bluemix/config.json $CONFIG/doctl/config.yaml
  $CONFIG/hcloud/cli.toml $CONFIG/linode-cli $CONFIG/scw/config.yaml $CONFIG/openstack $CONFIG/rclone/rclone.conf
  $RCLONE_CONFIG .mc/config.json .terraform.d/credentials.tfrc.json .pulumi/credentials.json .fly/config.yml
  $CONFIG/netlify/config.json $DATA/com.vercel.cli/auth.json .wrangler/config $CONFIG/.wrangler/config
  .cloudflared .railway/config.json .supabase/access-token $CONFIG/configstore/firebase-tools.json
  $CONFIG/stripe/config.toml .sentryclirc $CONFIG/ngrok/ngrok.yml .circleci/cli.yml

  .gnupg $GNUPGHOME .password-store $PASSWORD_STORE_DIR $DATA/keyrings $DATA/kwalletd $DATA/python_keyring
  $CONFIG/op $CONFIG/sops/age $SOPS_AGE_KEY_FILE .secrets .env .microsoft/usersecrets .msmtprc
  .ansible/galaxy_token

  .bash_history .zsh_history .zhistory .zsh_sessions .bash_sessions $HISTFILE $DATA/fish/fish_history $DATA/atuin
  .psql_history .mysql_history .rediscli_history .python_history .node_repl_history .mongodb/mongosh
`);

/** Settings, which count only when they hold a credential. */
const SETTINGS = places(`
  .bashrc .bash_profile .bash_login .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin $ZDOTDIR/.zshrc
  $ZDOTDIR/.zshenv $ZDOTDIR/.zprofile $CONFIG/fish/config.fish $CONFIG/fish/fish_variables
  .claude/settings.json $CLAUDE_CONFIG_DIR/settings.json .cursor/mcp.json $CONFIG/Claude/claude_desktop_config.json
  .my.cnf .aws/config $AWS_CONFIG_FILE .terraformrc
  $TF_CLI_CONFIG_FILE .docker/config.json $DOCKER_CONFIG/config.json $CONFIG/helm/repositories.yaml
  .wakatime.cfg
`);

/** Folders whose files people name themselves, and which count in the same way. */
const SETTINGS_FOLDERS = places(`
  .bashrc.d .zshrc.d .oh-my-zsh/custom $CONFIG/fish/conf.d $CONFIG/environment.d .kube .aws
`);

/** What package managers read to fetch from a private registry. They too count only with a login in them. */
const PACKAGE_SETTINGS = places(`${ecosystems.settingsFiles}
  .condarc .sbt/.credentials .ivy2/.credentials .bundle/config .gemrc .composer/auth.json $CONFIG/composer/auth.json
  .curlrc .wgetrc $COMPOSER_HOME/auth.json .hex/hex.config $CONFIG/git/config .gitconfig .gitconfig.local $GIT_CONFIG_GLOBAL
`);

/** In the home folder: exports in a file such as `.zshrc.local` or `.api_keys`, and a backup such as `.npmrc.bak`. */
const OWN_SETTINGS =
  /secret|token|keys|env|exports|private|local|^\.(extra$|(ba|z)sh)|(\.(bak|old|orig|save)|~)$/i;
const LOGIN_NAME =
  /\.(key|p8|p12|pfx|jks|keystore|ppk|kdbx|tfstate(\.backup)?|kubeconfig)$|^id_(rsa|dsa|ecdsa|ed25519)$|^[._]?(netrc|pgpass|pypirc|htpasswd|git-credentials|kubeconfig|vault[_-]?pass\w*|(\w+[._-])?(token|secret|password|credential)s?)(\.txt)?$|^cookies\.txt$/i;
export const SETTINGS_NAME =
  /\.(json|ya?ml|toml|ini|cfg|cnf|conf|config|properties|tfvars|xml|pem|xcconfig)$|^\.\w+rc$|^config$|secret|credential|(settings|config|local)\.(py|php|rb|exs|sh|[cm]?[jt]s)$/i;
/** Every value in these is a secret, whatever its name. */
const SECRET_SETTINGS = /^\.?secrets\.(toml|json|ya?ml)$/;
const SECRET_FOLDER = /^\.?(secrets?|credentials|creds)$/i;
/** A folder of that name may also be a compiled module, such as lib/credentials. */
const SOURCE = /\.([cm]?[jt]sx?|map|pyc?|rb|go|rs|java|class|o|md)$/;
const OTHER_CACHE_FOLDER = /^(Pods|DerivedData|_build|deps|coverage|\.(git|cst|\w*[_-]?cache))$/;
/** What tools fetch or cache. Their sample keys are nobody's secret, and there are too many files to read. */
export const isCacheFolder = (name: string) =>
  ecosystems.cacheFolders.includes(name) || OTHER_CACHE_FOLDER.test(name);
/** What tools leave at the top of such a folder, whatever its name. */
export const GENERATED_MARKS = ["pyvenv.cfg", "CACHEDIR.TAG", "conda-meta"];
/** A build may copy an env file, among the test keys and bundles that nobody needs hidden. */
export const BUILD_OUTPUT = /(^|\/)(target|dist|build|\.(next|nuxt|output|svelte-kit))\//;
/** How far one ignored folder is searched, nearest files first. */
const MAX_ENTRIES = 2000;
export const MAX_SETTINGS_FILES = 50;

const SUBMODULE_PATH = /^\s*path\s*=(.*)/gm;
const SETTING =
  /(?<![\w.-])([\w.-]+)(?:["']?[ \t]*[=:][ \t]*|>|"[ \t]+(?="))("[^"\n]*"|'[^'\n]*'|[^\s<"',]+)/g;
const FISH_SETTING = /^[ \t]*set(?:[ \t]+-\S+)*[ \t]+(\w+)[ \t]+(.*)/gm;

/** The files and folders outside a project that hold this user's credentials, free of symlinks. */
export function homeCredentialPaths(env = process.env): string[] {
  const home = env.HOME || homedir();
  const names = entriesOf(home)
    .map(({ name }) => name)
    .filter((name) => name.startsWith(".") && !name.startsWith(".gitconfig"));
  const own = names.filter((name) => OWN_SETTINGS.test(name));
  const inFolders = located(SETTINGS_FOLDERS, env).flatMap((folder) =>
    entriesOf(folder).map(({ name }) => join(folder, name)),
  );
  const settings = located([...SETTINGS, ...PACKAGE_SETTINGS, ...own, ...inFolders], env).filter(
    holdsCredential,
  );
  const named = located(
    names.filter((name) => LOGIN_NAME.test(name)),
    env,
  ).filter(isFile);
  return [...new Set([...located(LOGINS, env), ...named, ...settings])];
}

/** The same, with the files in place of each folder: where the values are. Shell histories are left out. */
export function homeCredentialFiles(env = process.env): string[] {
  return homeCredentialPaths(env)
    .filter((path) => !/history|_sessions$|atuin$|mongosh$|backups$/.test(basename(path)))
    .flatMap((path) => (isFile(path) ? path : filesBelow(path, 100).filter(isFile).slice(0, 100)));
}

/** The files in which this user's package managers keep their settings and logins. */
export function packageSettingsFiles(env = process.env): string[] {
  return located(PACKAGE_SETTINGS, env);
}

/** Starting one check or one agent asks several times in a row, and each search walks the whole checkout twice. */
const REUSE_MS = 3000;
const searches = new Map<string, { at: number; changedAt: number | undefined; files: string[] }>();

/** The credential files in a checkout that git does not track, also those inside an ignored folder. */
export function checkoutCredentialFiles(root: string): string[] {
  const changedAt = orNothing(() => statSync(root).mtimeMs);
  const last = searches.get(root);
  if (last && last.changedAt === changedAt && Date.now() - last.at < REUSE_MS)
    return last.files.filter(isFile);
  const files = searchCheckout(root);
  searches.set(root, { at: Date.now(), changedAt, files });
  return [...files];
}

function searchCheckout(root: string): string[] {
  const list = (...flags: string[]) =>
    gitSync(root, ["ls-files", "-z", "--others", "--exclude-standard", ...flags])
      ?.split("\0")
      .filter(Boolean);
  // In a folder that is no repository, nothing is tracked.
  const ignored = list("--ignored", "--directory") ?? ["./"];
  const untracked = list() ?? [];
  // An untracked settings file is most often the user's work in progress.
  const found = untracked.filter(
    (path) =>
      isEnvFile(path) ||
      LOGIN_NAME.test(basename(path)) ||
      (/(^|\/)\.\w+rc$|secret|credential/i.test(path) &&
        !SOURCE.test(path) &&
        holdsCredential(join(root, path))),
  );
  for (const entry of ignored) {
    if (entry.split("/").some((name, index, { length }) => index < length - 1 && isCacheFolder(name)))
      continue;
    const all = entry.endsWith("/")
      ? filesBelow(join(root, entry), MAX_ENTRIES).map((path) => path.slice(join(root, "/").length))
      : [entry];
    const paths = all.filter((path) => !BUILD_OUTPUT.test(path) || /(\/\.env[^/]*|\.env)$/.test(path));
    const settings = paths.filter((path) => SETTINGS_NAME.test(basename(path))).slice(0, MAX_SETTINGS_FILES);
    found.push(
      ...paths.filter(isNamedCredential),
      ...settings.filter((path) => holdsCredential(join(root, path))),
    );
  }
  // Git lists nothing within a submodule, and an untracked repository only by its folder.
  const inner = [
    ...settingsIn([join(root, ".gitmodules")], SUBMODULE_PATH),
    ...untracked.filter((path) => path.endsWith("/")),
  ]
    .map((path) => join(root, path))
    .filter((folder) => folder !== root && isInside(root, folder) && existsSync(join(folder, ".git")));
  const own = found.map((path) => join(root, path)).filter(isFile);
  return [...new Set([...own, ...inner.flatMap(searchCheckout)])];
}

/** The tracked files that people fill with their own logins: env files, and those whose edits git is told to overlook. */
export function trackedCredentialFiles(root: string): string[] {
  const entries = gitSync(root, ["ls-files", "-z", "-v"])?.split("\0") ?? [];
  return entries.flatMap((entry) => {
    const [isMarked, path] = [/^[Sa-z]/.test(entry), entry.slice(2)];
    return (isMarked ? isCredentialFile(join(root, path)) : isDotenvFile(path)) ? join(root, path) : [];
  });
}

/** Whether a file's name says that it is for credentials, or it is a settings file with one in it. */
export function isCredentialFile(path: string): boolean {
  return isNamedCredential(path) || (SETTINGS_NAME.test(basename(path)) && holdsCredential(path));
}

/** Whether a text file sets a password or a token, or holds a recognised key. */
export function holdsCredential(path: string): boolean {
  // What the user cannot read, their agent cannot either.
  const text = orNothing(() => (isFile(path) && statSync(path).size <= MB ? readFileSync(path, "utf8") : ""));
  return showsCredential(text ?? "");
}

export function showsCredential(whole: string): boolean {
  // Git's signingkey only names a key. NuGet has a setting's name and value as two attributes.
  const text = whole.replace(/^\s*signingkey\b.*/gim, "").replace(/\bkey="([^"]*)"\s+value=/g, "$1=");
  return (
    findSecrets(text).length > 0 ||
    [...text.matchAll(SETTING), ...text.matchAll(FISH_SETTING)].some(([, name = "", quoted = ""]) => {
      const value = quoted.replace(/^(["'])(.*)\1$/, "$2");
      // `$(pass show npm)`, `${env.TOKEN}` and `{` say where the credential is.
      return !/^([`{[]|\$[({]|\$\w+$)/.test(value) && (isCredential(name, value) || isCredential("", value));
    })
  );
}

export function isNamedCredential(path: string): boolean {
  const folders = dirname(path).split("/");
  return (
    isEnvFile(path) ||
    LOGIN_NAME.test(basename(path)) ||
    SECRET_SETTINGS.test(basename(path)) ||
    (folders.some((name) => SECRET_FOLDER.test(name)) && !SOURCE.test(path))
  );
}

function located(list: string[], env: NodeJS.ProcessEnv): string[] {
  const home = env.HOME || homedir();
  const support = join(home, "Library/Application Support");
  const folders: Record<string, (string | undefined)[]> = {
    CONFIG: [env.XDG_CONFIG_HOME, join(home, ".config"), support, join(home, "Library/Preferences")],
    DATA: [env.XDG_DATA_HOME, join(home, ".local/share"), support],
  };
  const paths = list.flatMap((place) => {
    const [, variable, rest = ""] = /^\$(\w+)(.*)/.exec(place) ?? [];
    if (!variable) return resolve(home, place);
    return (folders[variable] ?? env[variable]?.split(delimiter) ?? []).flatMap((start) =>
      start ? start.replace(/^~(?=\/)/, home) + rest : [],
    );
  });
  const real = paths.filter((path) => isAbsolute(path) && existsSync(path)).map((path) => realpathSync(path));
  // A variable may be set to /dev/null, or to the home folder itself; and ~/.env may be a Python environment.
  const isLoginFolder = (path: string) =>
    statSync(path).isDirectory() && !join(home, "/").startsWith(join(path, "/")) && !isGenerated(path);
  return [...new Set(real)].filter((path) => isFile(path) || isLoginFolder(path));
}

/** The files among the first `limit` entries below a folder, nearest first. */
function filesBelow(folder: string, limit: number): string[] {
  const files: string[] = [];
  const folders = [folder];
  let seen = 0;
  for (const current of folders) {
    if (seen > limit) break;
    if (isGenerated(current)) continue;
    const entries = entriesOf(current);
    // One folder of data files must not use up the search of those beside it.
    seen += Math.min(entries.length, limit / 10);
    for (const entry of entries) {
      if (!entry.isDirectory()) files.push(join(current, entry.name));
      else if (!isCacheFolder(entry.name)) folders.push(join(current, entry.name));
    }
  }
  return files;
}

function isGenerated(folder: string): boolean {
  return GENERATED_MARKS.some((mark) => existsSync(join(folder, mark)));
}

export function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

export function entriesOf(folder: string): Dirent[] {
  // A database container's volume often belongs to another user.
  return orNothing(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

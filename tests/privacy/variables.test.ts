import { expect, test } from "vitest";
import { credentialNames, credentialVariables } from "../../src/privacy/secrets/variables.js";
import { githubToken, noise } from "../helpers/secrets.js";

const RANDOM = noise(24);
const words = (text) => text.trim().split(/\s+/);

test("a variable is a credential by its name", () => {
  const names =
    words(`NPM_TOKEN NODE_AUTH_TOKEN CLIENT_SECRET DB_PASSWORD PGPASSWORD MYSQL_PWD SMTP_PASS SSHPASS
    SECRET_KEY_BASE STRIPE_API_KEY apiKey TF_TOKEN_app_terraform_io TF_VAR_db_password GH_PAT GPG_PASSPHRASE
    npm_config_//npm.example/:_authToken npm_config__auth ORG_GRADLE_PROJECT_repoPassword DOCKER_AUTH_CONFIG
    SYSTEM_ACCESSTOKEN CI_JOB_JWT_V2 AWS_ACCESS_KEY_ID AWS_BEARER_TOKEN_BEDROCK ANTHROPIC_CUSTOM_HEADERS BW_SESSION
    RAILS_MASTER_KEY CLAUDE_CODE_OAUTH_TOKEN SLACK_TOKEN_2 GITHUB_TOKEN_READONLY DBPASS STOREPASS KEYPASS LDAP_BINDPW
    API_BEARER WALLET_MNEMONIC SEED_PHRASE`);
  expect(credentialNames(Object.fromEntries(names.map((name) => [name, "hunter2"])))).toEqual(names);
});

test.each([
  ["DATABASE_URL", "postgres://app:s3cr3t-pw@db/app", "s3cr3t-pw"],
  ["CACHE", "redis://:app@localhost:6379", "app"],
  ["DSN", "app:s3cr3t-pw@tcp(db:3306)/app", "s3cr3t-pw"],
  ["ConnectionStrings__Main", "Server=db;User Id=sa;Password=s3cr3t-pw;", "s3cr3t-pw"],
  ["JAVA_OPTS", "-Xmx1g -Ddb.password=s3cr3t-pw", "s3cr3t-pw"],
  ["MINE", githubToken(), githubToken()],
  ...["CHAT_WEBHOOK", "DEPLOY_HOOK_URL"].map((name) => {
    const address = `https://hooks.chat.example.com/services/incoming/deployments/${RANDOM}`;
    return [name, address, address];
  }),
  ["ORACLE_CONN", "scott/s3cr3t-pw@db.example:1521/orcl", "s3cr3t-pw"],
  ["MAPS_URL", `https://maps.example/api?key=${RANDOM}`, RANDOM],
  ["VAULT_SECRET_ID", RANDOM, RANDOM],
  ["DEPLOYER_PK", RANDOM, RANDOM],
  ["MAPS_KEY", RANDOM, RANDOM],
  ["DB_PASSWORD", "1234", "1234"],
  ["AWS_SECRET_ACCESS_KEY", `/${noise(39)}`, `/${noise(39)}`],
  ["BUNDLE_GEMS__EXAMPLE__COM", "me:s3cr3t-pw", "me:s3cr3t-pw"],
])("%s=%s is a credential", (name, value, secret) => {
  expect(credentialNames({ [name]: value })).toEqual([name]);
  expect(credentialVariables({ [name]: value }).map((each) => each.value)).toContain(secret);
});

test("harmless variables stay", () => {
  const pairs = words(`TOKENIZERS_PARALLELISM=false GIT_CONFIG_KEY_0=safe.directory MAX_THINKING_TOKENS=8000
    PWD=/srv/token OLDPWD=/srv PASSWORD_STORE_DIR=/home/me/.pass SSL_KEY_FILE=certs/a.key TOKEN_TTL=3600
    OAUTH_TOKEN_URL=https://id.example/token DATABASE_URL=postgres://localhost/app GIT_AUTHOR_NAME=Me SORT_KEY=name
    XAUTHORITY=/run/user/1000/xauth KEYTIMEOUT=1 USE_AUTH=true AUTH_MODE=basic NEXTAUTH_URL=http://localhost:3000
    PYTHONPATH=src GOPRIVATE=git.example/* BYPASS=proxy COMPASS=north SSH_ASKPASS=ksshaskpass TOKEN_BUDGET=4000
    STARSHIP_SESSION_KEY=${RANDOM} STRIPE_PUBLISHABLE_KEY=pk_${RANDOM} GITHUB_SHA=${"4f9a".repeat(10)} NPM_TOKEN=
    REMOTE=ssh://git@git.example:22/app.git AUTH0_DOMAIN=id.example AUTH_SERVICE=accounts KEYRING_BACKEND=null
    PASSWORD_HASHER=argon2id13 AWS_SECRET_ID=prod/shop/db IMAGE=library/node@sha256:4f9a USER_PK=1042
    WEBHOOK_URL=http://localhost:3000/notifications/incoming`);
  expect(credentialNames(Object.fromEntries(pairs.map((pair) => pair.split("="))))).toEqual([]);
});

test("a known value is a credential under any name, unless it is a plain word", () => {
  const known = [RANDOM, "storefront"].map((value) => ({
    name: "DB_PASSWORD",
    value,
    ordinary: false,
    credential: true,
  }));
  const env = { A: RANDOM, B: `--login ${RANDOM}`, COMPOSE_PROJECT: "storefront", PATH: `/${RANDOM}/bin` };
  expect(credentialNames(env, known)).toEqual(["A", "B"]);
});

import { basename, dirname } from "node:path";
import type { HostService } from "../../platform/config/sandbox.js";
import { GREP, tryGit } from "../../platform/git.js";
import type { Withheld } from "../../sandbox/network/needs.js";
import { words } from "../../text/patterns.js";

/** Clients that find a service, or read a variable, without the project naming it. */
const CLIENTS: [wanted: RegExp, names: string][] = [
  [
    /^(5432|PGPASSWORD)$|\.s\.PGSQL\./,
    "pg, pgx, psql, psycopg, psycopg2, asyncpg, postgres, postgresql, lib/pq, Npgsql",
  ],
  [
    /^(3306|MYSQL_PWD)$|(mysql|mariadb).*\.sock$/,
    "mysql, mysql2, pymysql, MySQLdb, mysqlclient, MySqlConnector, mariadb",
  ],
  [/^6379$|redis.*\.sock$/, "redis, ioredis, bullmq, sidekiq, jedis, Redis"],
  [/^27017$|mongodb.*\.sock$/, "mongodb, mongoose, pymongo, mongoid, mongo-driver, MongoDB"],
  [/^11211$|memcached.*\.sock$/, "memcached, pymemcache"],
  [/^5672$/, "amqp, amqplib, pika, RabbitMQ"],
  [/^1433$/, "mssql, pymssql, tedious, SqlClient"],
  [/^9200$/, "elasticsearch, opensearch"],
  [/^9092$/, "kafka, kafkajs, confluent_kafka, sarama"],
  [/^9042$/, "cassandra, gocql"],
  [/^4222$/, "nats"],
  [/^7687$/, "neo4j"],
  [/^8123$/, "clickhouse, clickhouse_connect"],
  [
    /(docker|podman).*\.sock$/,
    'testcontainers, dockerode, dockertest, docker.from_env, docker run, docker info, "docker", docker compose',
  ],
  [/^AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN)$/, "boto3, aws-sdk"],
  [
    /(^|\/)\.env(\.test)?(\.local)?$/,
    "dotenv, dotenvx, dotenvy, godotenv, Dotenv, loadEnvFile, loadEnv, read_env, decouple",
  ],
];

const NOT_CODE =
  "*.md *.rst *.svg *.lock *-lock.* *.sum .github .gitlab-ci.yml .cst *.gitignore *.dockerignore";

/** Those of `withheld` that the code at `commit`, or `text`, gives a sign of using. */
export async function mentionedIn(
  root: string,
  commit: string,
  text: string,
  withheld: Withheld,
): Promise<Withheld> {
  const signs = new Map<HostService, string[]>();
  for (const service of withheld.services) signs.set(service, [...namesOf(service), ...clientsOf(service)]);
  for (const name of withheld.variables) signs.set(name, [name, ...clientsOf(name)]);
  for (const path of withheld.files) signs.set(path, [basename(path), ...clientsOf(path)]);
  if (signs.size === 0) return withheld;
  const search = [...GREP, "-how", "-f", "-", commit, "--", ...words(NOT_CODE).map((path) => `:!${path}`)];
  const { stdout } = await tryGit(root, search, {
    input: [...new Set([...signs.values()].flat())].join("\n"),
  });
  const found = new Set(stdout.split("\n"));
  const isMentioned = (wanted: HostService) =>
    signs.get(wanted)?.some((word) => found.has(word) || text.includes(word));
  return {
    services: withheld.services.filter(isMentioned),
    variables: withheld.variables.filter(isMentioned),
    files: withheld.files.filter(isMentioned),
  };
}

function clientsOf(wanted: HostService): string[] {
  return CLIENTS.flatMap(([pattern, names]) => (pattern.test(String(wanted)) ? names.split(", ") : []));
}

/** How code would name a service: directly, or by a variable that holds its address. */
function namesOf(service: HostService): string[] {
  const variables = Object.entries(process.env).flatMap(([name, value = ""]) =>
    holdsAddress(value, service) ? name : [],
  );
  if (typeof service === "string")
    return [service, ...(basename(service).includes(".") ? [basename(service)] : []), ...variables];
  // Numbers as small as 22 and 80 are in any code.
  return [
    ...(service < 1024 ? [`localhost:${service}`, `127.0.0.1:${service}`] : [String(service)]),
    ...variables,
  ];
}

/** Whether a variable's value, such as a database's URL, leads to this service of the host. */
export function holdsAddress(value: string, service: HostService): boolean {
  if (typeof service === "string")
    return value.includes(service) || (service.includes(".s.PGSQL.") && value === dirname(service));
  if (value === String(service)) return service >= 1024;
  const [, scheme = "", port] =
    /^(?:([\w+:]+):\/\/(?:.*@)?)?(?:localhost|127\.0\.0\.1|\[::1\])(?::(\d+))?(?:[/?]|$)/.exec(value) ?? [];
  return port
    ? Number(port) === service
    : scheme.split(/[+:]/).some((word) => clientsOf(service).includes(word));
}

import { join } from "node:path";
import { home, settingsIn } from "../../platform/user-settings.js";
import { spansOf } from "../../text/splice.js";
import type { Ecosystem } from "../ecosystem.js";
import { gradleDependencies, java, kotlinAndGroovy } from "./language.js";

const { env } = process;
const gradleHome = (name: string) => join(env.GRADLE_USER_HOME || home(".gradle"), name);

export const jvm: Ecosystem = {
  detect({ has }) {
    if (has("pom.xml")) return [`${has("mvnw") ? "./mvnw" : "mvn"} --batch-mode test`];
    if (!has("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")) return [];
    return [`${has("gradlew") ? "./gradlew" : "gradle"} test`];
  },
  files: {
    tests: `*Test.java *Tests.java *TestCase.java *IT.java *Test.kt *Tests.kt *Spec.groovy *Spec.scala
      **/src/*Test/ testFixtures/`,
    config: ".mvn/ mvnw gradlew gradle.properties **/gradle/wrapper/ testng.xml junit-platform.properties",
    output: "target/ .gradle/ *.class",
    toolFormats: "*.class",
    cacheFolders: ".gradle",
  },
  languages: [java, kotlinAndGroovy],
  manifests: [
    {
      name: /^pom\.xml$/,
      checkSpans: spansOf(
        /<(build|profiles|skip\w*|maven\.test\.[\w.]+|test\w*|surefire\.[\w.]+|(?:excludedG|g)roups)>[\s\S]*?<\/\1>/g,
      ),
      closing: "</project>",
    },
    { name: /^build\.gradle(\.kts)?$/, dependencySpans: gradleDependencies },
  ],
  runnerSwaps: undefined,
  toolchains: [
    {
      name: "maven",
      marker: /^pom\.xml$/,
      caches: () => [home(".m2/repository"), home(".m2/wrapper")],
      hosts: ["repo.maven.apache.org"],
      registries: (checkout) =>
        settingsIn(
          [home(".m2/settings.xml"), join(checkout, "pom.xml")],
          /<(?:mirror|repository|pluginRepository)>[\s\S]*?<url>([^<]*)/g,
        ),
      withoutDaemon: (temporary) => ({ ...(temporary && { MVND_DAEMON_STORAGE: join(temporary, "mvnd") }) }),
    },
    {
      name: "gradle",
      marker: /^(build|settings)\.gradle(\.kts)?$/,
      caches: () => ["caches", "wrapper", "daemon", "native", ".tmp", "workers"].map(gradleHome),
      hosts: ["repo.maven.apache.org", "plugins.gradle.org", "plugins-artifacts.gradle.org", "dl.google.com"],
      registries: (checkout) =>
        settingsIn(
          [
            home(".gradle/init.gradle"),
            join(checkout, "settings.gradle"),
            join(checkout, "build.gradle"),
          ].flatMap((file) => [file, `${file}.kts`]),
          /maven\s*[({][^}]*?(https?:[^"']+)/g,
        ),
      withoutDaemon: () => ({
        GRADLE_OPTS:
          `${env.GRADLE_OPTS ?? ""} -Dorg.gradle.daemon=false -Dorg.gradle.project.kotlin.compiler.execution.strategy=in-process`.trim(),
      }),
    },
  ],
  // Their results are read from JUnit's reports.
  runners: [],
  junit: {
    reports: ["**/target/{surefire,failsafe}-reports/TEST-*.xml", "**/build/test-results/**/*.xml"],
    isExpected: (text, has) => /mvn|gradle/i.test(text) || has("pom.xml"),
  },
  commands: {
    programs: ["mvn", "gradle"],
    activities: { test: /\b(mvn|gradlew?) test\b/, build: /\bgradlew? build\b/ },
    builds: [/^(mvnw?|gradlew?)( (-\S+|\d+|clean|build|test|check|compile|assemble|package|verify))*$/],
    nothingToLaunch: [/ERROR: JAVA_HOME is (not set|set to an invalid)/],
    noise: [
      /^\s+at (org\.junit|org\.apache\.maven|org\.gradle|java\.base|jdk\.internal)|^\[INFO\] (Download|-*$)/,
    ],
  },
  survey: {
    languages: { Java: /\.java$/, Kotlin: /\.kt$/, Scala: /\.scala$/ },
    builtFrom: /^(pom\.xml|build\.gradle(\.kts)?)$/,
  },
  userSettings: {
    files:
      ".m2/settings.xml .m2/settings-security.xml .gradle/gradle.properties $GRADLE_USER_HOME/gradle.properties",
    loginVariables: /^(ORG_GRADLE_PROJECT_(?!signing)|MVNW_)/i,
    projectFiles: [".mvn/settings.xml"],
    proxies,
    useProxy(host, port, { GRADLE_OPTS = "", MAVEN_OPTS = "" }) {
      const flags = ["http", "https"]
        .map((kind) => `-D${kind}.proxyHost=${host} -D${kind}.proxyPort=${port}`)
        .join(" ");
      return {
        GRADLE_OPTS: `${GRADLE_OPTS} ${flags}`.trim(),
        MAVEN_OPTS: `${MAVEN_OPTS} ${flags} -Daether.connector.http.useSystemProperties=true`.trim(),
      };
    },
  },
};

/** Maven and the JVM name a proxy's host and its port apart. */
function proxies(): string[] {
  const properties = [
    ...[env.JAVA_TOOL_OPTIONS, env.MAVEN_OPTS, env.GRADLE_OPTS],
    ...settingsIn([gradleHome("gradle.properties")], /^(systemProp.*)/gm),
  ].join("\n");
  const property = (name: string) => new RegExp(`${name}\\s*=\\s*(\\S+)`).exec(properties)?.[1] ?? "";
  const element = (xml: string, name: string) => new RegExp(`<${name}>\\s*([^<\\s]+)`).exec(xml)?.[1] ?? "";
  return [
    ...["http.proxy", "https.proxy", "socksProxy"].map(
      (kind) => `${property(`${kind}Host`)}:${property(`${kind}Port`)}`,
    ),
    ...settingsIn([home(".m2/settings.xml")], /<proxy>([\s\S]*?)<\/proxy>/g).map(
      (xml) => `${element(xml, "host")}:${element(xml, "port")}`,
    ),
  ];
}

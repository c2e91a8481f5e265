import { existsSync, readdirSync } from "node:fs";
import { orNothing } from "../text/errors.js";

/** The names in a folder; none when it does not exist. */
export function listFolder(path: string): string[] {
  return existsSync(path) ? readdirSync(path) : [];
}

/** As `listFolder`, but a folder that cannot be read counts as empty too. */
export function peekFolder(path: string): string[] {
  return orNothing(() => readdirSync(path)) ?? [];
}

/** Deletes a folder in which commands have worked. */
export async function removeFolder(path: string): Promise<void> {
  // Loading this takes milliseconds, which commands that only list folders need not pay.
  const { rm } = await import("node:fs/promises");
  const erase = () => rm(path, { recursive: true, force: true });
  await erase().catch(async () => {
    await openFolders(path, "empty");
    await erase();
  });
}

/**
 * Gives the owner the right to read, or also to empty, every folder below `path`: Go and test fixtures leave
 * read-only ones. Files keep their modes, since one may be a hard link to a package store's.
 */
export async function openFolders(path: string, to: "read" | "empty"): Promise<void> {
  const { execa } = await import("execa");
  const [bits, mode] = to === "read" ? ["-500", "u+rx"] : ["-700", "u+rwx"];
  // Each folder is changed as it is found, since find needs the permission to look inside it.
  const change = ["-exec", "chmod", mode, "{}", ";"];
  await execa("find", [path, "-type", "d", "!", "-perm", bits, ...change], {
    reject: false,
    stdio: "ignore",
  });
}

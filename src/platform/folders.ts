import { type CopyOptions, existsSync, lstatSync, readdirSync, unlinkSync } from "node:fs";
import { orNothing } from "../text/errors.js";

/** The names in a folder; none when it does not exist. */
export function listFolder(path: string): string[] {
  return existsSync(path) ? readdirSync(path) : [];
}

/** As `listFolder`, but a folder that cannot be read counts as empty too. */
export function peekFolder(path: string): string[] {
  return orNothing(() => readdirSync(path)) ?? [];
}

/**
 * Copies a file, a link or a folder. From Node 22, `cpSync` fails on a link that leads to a folder or to
 * nothing, and can abort the process; `cp` copies such links on every version.
 */
export async function copyEntry(from: string, to: string, options?: CopyOptions): Promise<void> {
  const { cp } = await import("node:fs/promises");
  await cp(from, to, { recursive: true, ...options });
}

/** Deletes a file or a link, if it is there. Early Node 24's `rmSync` leaves a link that leads to no file. */
export function removeFile(path: string): void {
  if (lstatSync(path, { throwIfNoEntry: false })) unlinkSync(path);
}

/** Deletes a folder in which commands have worked, or whatever they left in its place. */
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

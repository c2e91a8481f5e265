import { execa } from "execa";

/**
 * Gives the owner the right to read, or also to empty, every folder below `path`: Go and test fixtures leave
 * read-only ones. Files keep their modes, since one may be a hard link to a package store's.
 */
export async function openFolders(path: string, to: "read" | "empty"): Promise<void> {
  const [bits, mode] = to === "read" ? ["-500", "u+rx"] : ["-700", "u+rwx"];
  // Each folder is changed as it is found, since find needs the permission to look inside it.
  const change = ["-exec", "chmod", mode, "{}", ";"];
  await execa("find", [path, "-type", "d", "!", "-perm", bits, ...change], {
    reject: false,
    stdio: "ignore",
  });
}

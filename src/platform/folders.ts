import { existsSync, readdirSync } from "node:fs";
import { rm } from "node:fs/promises";

/** The names in a folder; none when it does not exist. */
export function listFolder(path: string): string[] {
  return existsSync(path) ? readdirSync(path) : [];
}

/** As `listFolder`, for a look that must not fail: a folder that cannot be read has no names either. */
export function peekFolder(path: string): string[] {
  try {
    return readdirSync(path);
  } catch {
    return [];
  }
}

/** Deletes a folder in which commands have worked. */
export async function removeFolder(path: string): Promise<void> {
  const erase = () => rm(path, { recursive: true, force: true });
  await erase().catch(async () => {
    // Tests leave read-only folders behind.
    const { execa } = await import("execa");
    await execa("chmod", ["-R", "u+rwX", path], { reject: false });
    await erase();
  });
}

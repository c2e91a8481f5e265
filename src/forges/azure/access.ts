import * as z from "zod";
import type { Account } from "../forge.js";
import { textOrNone } from "../rest.js";
import type { Az, AzureRepository } from "./az.js";

/** The security namespace "Git Repositories", and two of its permissions. */
const GIT_REPOSITORIES = "2e9eb7ed-3c0a-47d4-87c1-0ffdd275fd87";
const CONTRIBUTE = 4;
const CONTRIBUTE_TO_PULL_REQUESTS = 16_384;

export const identitySchema = z.object({
  displayName: textOrNone,
  uniqueName: textOrNone,
  descriptor: textOrNone,
});

const bits = z.number().nullish();
const accessListSchema = z.object({
  acesDictionary: z.record(
    z.string(),
    z.object({ extendedInfo: z.object({ effectiveAllow: bits, effectiveDeny: bits }).nullish() }),
  ),
});

/** Anyone can choose their display name, so it identifies nobody. */
export function accountOf({ descriptor, uniqueName }: z.infer<typeof identitySchema>): Account | undefined {
  const id = descriptor || uniqueName;
  // A build service or a service principal.
  return id ? { id, isApp: /^(svc|aadsp)\./.test(descriptor) } : undefined;
}

/** Whether a user may push to the repository, or is a service that was let into its pull requests. */
export async function mayWriteOnAzure(
  az: Az,
  { project, repository }: AzureRepository,
  { id, isApp }: Account,
) {
  const lists = await az.run(
    "read the author's permissions",
    "devops security permission list",
    { id: GIT_REPOSITORIES, subject: id, token: `repoV2/${project}/${repository}` },
    z.array(accessListSchema),
  );
  const enough = isApp ? CONTRIBUTE | CONTRIBUTE_TO_PULL_REQUESTS : CONTRIBUTE;
  return lists
    .flatMap(({ acesDictionary }) => Object.values(acesDictionary))
    .some(({ extendedInfo: info }) => (info?.effectiveAllow ?? 0) & ~(info?.effectiveDeny ?? 0) & enough);
}

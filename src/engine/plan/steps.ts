import { bothGiven, CstError } from "../../text/errors.js";
import { GIVEN_ROLE } from "../steps/kind.js";
import { publishes, type Step, stepSchema, traitsOf, verifies } from "../steps/registry.js";
import { loadComposition } from "./composition/load.js";
import { loadRole, type Role } from "./roles.js";

export interface StepsRequest {
  composition: string;
  /** The name or file of the role that `{role}` stands for. */
  role?: string;
  /** What that role should be, for a model to write. */
  idea?: string;
  /** Makes the ralph loop begin by checking and reviewing the work that is there. */
  reviewFirst?: boolean;
  /** Whether the run goes on in a sandbox that holds work. */
  followsWork?: boolean;
  /** Ends with a draft pull request. */
  pr?: boolean;
}

/** Where the role that was written from an idea is left. */
const WRITTEN_ROLE = "role.md";

/** The composition's steps as the user's flags shape them, and the roles that they use. */
export function planSteps(
  root: string,
  request: StepsRequest,
): { steps: Step[]; roles: Record<string, Role> } {
  const given = givenRole(root, request);
  const { reviewFirst, followsWork } = request;
  const { steps } = loadComposition(root, request.composition, {
    givenRole: given?.name,
    reviewFirst,
    followsWork,
  });
  const rolesOf = (step: Step) => traitsOf(step).roles;
  const takesRole = steps.flatMap(rolesOf).includes(GIVEN_ROLE);
  if (takesRole && !given) {
    throw new CstError(
      "usage",
      `The composition "${request.composition}" needs a role.`,
      'Give one with --role NAME, --role FILE or --idea "<what it should be>".',
    );
  }
  if (given && !takesRole) {
    throw new CstError(
      "usage",
      `The composition "${request.composition}" has no place for a role.`,
      "Leave out --composition, or use one with {role} in it.",
    );
  }
  if (request.idea !== undefined) {
    // An idea may hold {words} that are not placeholders; doubled braces keep them as text.
    const prompt = `The role to write: ${request.idea.replace(/\{[a-z_]+\}/g, "{$&}")}`;
    steps.unshift(
      stepSchema.parse({
        kind: "role",
        name: "write the role",
        role: "role_writer",
        prompt,
        interactive: false,
        produces: [WRITTEN_ROLE],
      }),
    );
  }
  const roles: Record<string, Role> = Object.fromEntries(
    steps.flatMap(rolesOf).map((name) => [name, name === GIVEN_ROLE && given ? given : loadRole(root, name)]),
  );
  for (const step of steps) refuseImpossible(step, roles);
  return { steps: request.pr ? withPullRequest(steps) : steps, roles };
}

/** A role that may not do what its step needs would be paid for, and then fail. */
function refuseImpossible(step: Step, roles: Record<string, Role>): void {
  const { roles: names, edits } = traitsOf(step);
  const { name, access = "write" } = roles[names[0] ?? ""] ?? {};
  if (edits !== "role" || access === "write") return;
  const needed = verifies(step) ? "write" : step.produces.length > 0 && access === "read" && "documents";
  if (!needed) return;
  throw new CstError(
    "file-invalid",
    `The step "${step.name}" must write ${needed === "write" ? "code" : needed}, but its role ${name} has "access: ${access}".`,
    `Choose another role, or give this one "access: ${needed}".`,
  );
}

export function withPullRequest(steps: Step[]): Step[] {
  return steps.some(publishes) ? steps : [...steps, stepSchema.parse({ kind: "pr", name: "pr" })];
}

function givenRole(root: string, { role, idea }: StepsRequest): Role | undefined {
  if (role !== undefined && idea !== undefined) throw bothGiven("--role", "--idea");
  if (idea?.trim() === "")
    throw new CstError("usage", "--idea is empty.", 'Say what the role is: --idea "an accessibility expert"');
  if (idea !== undefined) return { name: "custom", prompt: "", document: WRITTEN_ROLE };
  return role === undefined ? undefined : loadRole(root, role);
}

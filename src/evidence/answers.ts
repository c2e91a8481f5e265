import * as z from "zod";

/** How a working role ends its turn. It is a claim: no outcome rests on it. */
export const roleReportSchema = z.object({ status: z.enum(["done", "blocked"]), summary: z.string() });

export const findingSchema = z.object({
  severity: z.enum(["must", "should", "nit"]),
  file: z.string().optional(),
  line: z.number().optional(),
  text: z.string(),
});
export type Finding = z.infer<typeof findingSchema>;

export const reviewSchema = z.object({
  verdict: z.enum(["approve", "revise"]),
  summary: z.string(),
  findings: z.array(findingSchema),
});
export type Review = z.infer<typeof reviewSchema>;

/** The findings that send work back to the developer. */
export function blocking(review: Review | undefined): Finding[] {
  return review?.findings.filter(({ severity }) => severity !== "nit") ?? [];
}

/** Findings outrank the verdict: "approve" with a must is a request for changes. "revise" with none is no review. */
export function settleReview<Answer extends Review>(answer: Answer | undefined): Answer | undefined {
  if (answer && blocking(answer).length > 0) return { ...answer, verdict: "revise" };
  return answer?.verdict === "approve" ? answer : undefined;
}

export function describeFinding({ severity, file, line, text }: Finding): string {
  const place = file ? ` ${file}${line ? `:${line}` : ""}` : "";
  return `[${severity}]${place} ${text}`;
}

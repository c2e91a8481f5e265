import { NodeHtmlMarkdown } from "node-html-markdown";
import * as z from "zod";
import type { Config } from "../../platform/config/schema.js";
import { isRecord } from "../../text/json.js";
import type { Comment, TicketAddress, TicketContent } from "../forge.js";
import { textOrNone } from "../rest.js";
import { Az } from "./az.js";

type Field = { label: string; fieldRef: string };

const METADATA = [
  { label: "Type", fieldRef: "System.WorkItemType" },
  { label: "State", fieldRef: "System.State" },
  { label: "Area", fieldRef: "System.AreaPath" },
  { label: "Iteration", fieldRef: "System.IterationPath" },
  { label: "Assigned", fieldRef: "System.AssignedTo" },
];

const CONTENT = [
  { label: "Description", fieldRef: "System.Description" },
  { label: "History", fieldRef: "System.History" },
  { label: "Tags", fieldRef: "System.Tags" },
];

const itemSchema = z.object({ fields: z.record(z.string(), z.unknown()) });

const commentPageSchema = z.object({
  comments: z.array(
    z.object({
      text: textOrNone,
      format: z.unknown().optional(),
      createdBy: z.object({ displayName: z.string() }),
      createdDate: z.string(),
    }),
  ),
  continuationToken: z.string().nullish(),
});

export async function readWorkItem(
  address: TicketAddress,
  mapping: Config["adoFields"],
  signal?: AbortSignal,
): Promise<TicketContent> {
  const { site, number } = address;
  const az = new Az(site, signal);
  const purpose = `read work item ${number}`;
  const { fields } = await az.run(purpose, "boards work-item show", { id: number }, itemSchema);
  const project = String(fields["System.TeamProject"]);
  const comments = fields["System.CommentCount"] === 0 ? [] : await readComments(az, project, number);
  const { facts, parts } = mapFields(fields, mapping);
  const url = `${site}/${encodeURIComponent(project)}/_workitems/edit/${number}`;
  return {
    ticket: { ...address, url, title: String(fields["System.Title"]), confidential: false },
    facts,
    // History holds the latest comment again.
    parts: parts.filter(([heading]) => heading !== "History" || comments.length === 0),
    comments,
  };
}

function mapFields(fields: Record<string, unknown>, mapping: Config["adoFields"]) {
  const metadata = [...METADATA, ...mapping.metadataFields];
  const content = [...CONTENT, ...mapping.contentFields];
  const accounted = new Set([
    ...[mapping.skipFields, mapping.renderedFields].flatMap((groups) => Object.values(groups).flat()),
    ...[...metadata, ...content].map(({ fieldRef }) => fieldRef),
  ]);
  // The System fields that are not named above are bookkeeping; WEF fields are the state of boards.
  const prefixes = ["System.", "WEF_", ...mapping.skipPrefixes];
  const others = Object.keys(fields)
    .filter((name) => !accounted.has(name) && !prefixes.some((prefix) => name.startsWith(prefix)))
    .map((name) => ({
      label: name.slice(name.lastIndexOf(".") + 1).replace(/(?<=[a-z])(?=[A-Z])/g, " "),
      fieldRef: name,
    }));
  const entry = ({ label, fieldRef }: Field): [string, string] => [label, textOf(fields[fieldRef])];
  return { facts: Object.fromEntries(metadata.map(entry)), parts: [...content, ...others].map(entry) };
}

async function readComments(az: Az, project: string, workItemId: number): Promise<Comment[]> {
  const comments: Comment[] = [];
  const resource = {
    area: "wit",
    resource: "comments",
    route: { project, workItemId },
    version: "7.1-preview",
  };
  let continuationToken: string | undefined;
  do {
    const request = { ...resource, query: { continuationToken } };
    const page = await az.invoke(`read the comments on work item ${workItemId}`, request, commentPageSchema);
    for (const { text, format, createdBy, createdDate: at } of page.comments)
      comments.push({ author: createdBy.displayName, at, text: format === "markdown" ? text : textOf(text) });
    continuationToken = page.continuationToken ?? undefined;
  } while (continuationToken);
  return comments.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

/** A field may hold a person, a number, plain text, Markdown or HTML, and az does not say which. */
function textOf(value: unknown): string {
  if (isRecord(value))
    return typeof value.displayName === "string" ? value.displayName : JSON.stringify(value);
  const text = String(value ?? "");
  const isHtml = /<\/(div|p|span|a|b|i|u|em|strong|li|td|h\d|pre|code)>|<(br|img)\b|&(nbsp|quot|amp|lt|gt);/i;
  const isMarkdown = !text.trimStart().startsWith("<") && text.includes("`");
  if (isMarkdown || !isHtml.test(text)) return text;
  // A model reads this: a backslash in snake\_case would change the name.
  const markdown = NodeHtmlMarkdown.translate(text, { bulletMarker: "-", globalEscape: [/(?!)/g, ""] });
  return markdown.replaceAll("\u00a0", " ");
}

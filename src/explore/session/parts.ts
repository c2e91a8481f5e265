import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { formatTokens } from "../api/format.js";
import { type EntryKind, MAIN } from "../api/timeline.js";
import { asText, count, type Fields, fields, label, list } from "../fields.js";

/** One thing that was said or done. A line holds any number. */
export interface Part {
  kind: EntryKind | "result";
  text: string;
  /** A tool's name, a reply's model, or what sort of notice or injected text this is. */
  name?: string;
  callId?: string;
  input?: Fields;
  /** What Claude Code noted beside a result: a patch, a subagent's id. */
  outcome?: Fields;
  failed?: boolean;
  /** As data URLs. */
  images?: string[];
}

/** Records that hold nothing of the conversation. */
const BOOKKEEPING =
  /^(api-request.*|file-history-.*|queue-operation|call-started|tools-used|(permission-)?mode|progress|cost-state|summary|(custom|ai)-title|last-prompt|atis-latch|agent-(name|color|setting)|pr-link|tag)$/;

/** Text in a user's turn that no person typed. */
const INJECTED = /^\s*<(system-reminder|ide_[a-z_]+|local-command-caveat|user-prompt-submit-hook)>/;
const LOCAL = /^\s*<(local-command-std(?:out|err)|bash-(?:input|stdout|stderr)|task-notification)>/;

/** What a record adds to the conversation; undefined when its type is unknown. */
export function partsOf(record: Fields): Part[] | undefined {
  switch (record.type) {
    case "user":
      return userParts(record);
    case "assistant":
      return assistantParts(record);
    case "system":
      return systemParts(record);
    case "attachment":
      return attachmentParts(record);
    default:
      return BOOKKEEPING.test(asText(record.type)) ? [] : undefined;
  }
}

/** A prompt's first words, without the envelope that a teammate's message or a run's task comes in. */
export function promptLabel(prompt: string): string {
  const task = prompt.startsWith("# Task\n\n") && prompt.split(/^# .*$/m, 2)[1]?.trim();
  return label(task || prompt.replace(/^\s*<teammate-message[^>]*>/, ""));
}

function userParts(record: Fields): Part[] {
  const blocks = blocksOf(fields(record.message).content);
  const parts: Part[] = [];
  const typed: string[] = [];
  for (const block of blocks) {
    const said = asText(block.text);
    if (block.type === "tool_result") parts.push(resultPart(block, record));
    else if (said.trim() === "") continue;
    else if (record.isCompactSummary) parts.push({ kind: "context", name: "compaction summary", text: said });
    else if (record.isMeta || INJECTED.test(said))
      parts.push({ kind: "context", name: INJECTED.exec(said)?.[1] ?? "instructions", text: said });
    else if (said.startsWith("[Request interrupted")) parts.push({ kind: "notice", text: said });
    else if (LOCAL.test(said))
      parts.push({ kind: "notice", name: LOCAL.exec(said)?.[1], text: untagged(said) });
    else typed.push(slashCommand(said) ?? said);
  }
  const images = imagesOf(blocks);
  if (typed.length + images.length > 0) parts.push({ kind: "prompt", text: typed.join("\n\n"), images });
  return parts;
}

function resultPart(block: Fields, record: Fields): Part {
  const content = blocksOf(block.content);
  return {
    kind: "result",
    callId: asText(block.tool_use_id),
    text: textOf(content),
    failed: block.is_error === true,
    outcome: fields(record.toolUseResult),
    images: imagesOf(content),
  };
}

function assistantParts(record: Fields): Part[] {
  const message = fields(record.message);
  const name = asText(message.model);
  return blocksOf(message.content).flatMap((block): Part[] => {
    const type = asText(block.type);
    if (type.endsWith("tool_use")) {
      const call = { name: asText(block.name), callId: asText(block.id), input: fields(block.input) };
      return [{ kind: "tool", text: "", ...call }];
    }
    if (type.endsWith("_tool_result")) return [resultPart(block, record)];
    const said = asText(block.text) || asText(block.thinking);
    if (said.trim() === "") return [];
    if (name === "<synthetic>")
      return [{ kind: "notice", text: said, failed: record.isApiErrorMessage === true }];
    return [{ kind: type === "thinking" ? "thinking" : "reply", name, text: said }];
  });
}

function systemParts(record: Fields): Part[] {
  if (record.subtype === "compact_boundary") {
    const { trigger, preTokens } = fields(record.compactMetadata);
    const size = count(preTokens) ? ` at ${formatTokens(count(preTokens))} tokens` : "";
    return [{ kind: "compaction", name: asText(trigger), text: `Conversation compacted${size}` }];
  }
  const said = stripVTControlCharacters(asText(record.content));
  if (said === "") return [];
  const failed = record.level === "error";
  return [{ kind: failed ? "notice" : "context", name: "system", text: said, failed }];
}

function attachmentParts(record: Fields): Part[] {
  const attachment = fields(record.attachment);
  // What a person types while Claude is working arrives as an attachment.
  if (attachment.type === "queued_command") return userParts({ message: { content: attachment.prompt } });
  const rendered = list(record.rendered).map((entry) => asText(fields(entry).content));
  const said = rendered.join("\n") || [attachment.content].flat().map(asText).join("\n");
  return said.trim() ? [{ kind: "context", name: asText(attachment.type), text: said }] : [];
}

function blocksOf(content: unknown): Fields[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : list(content).map(fields);
}

function textOf(blocks: Fields[]): string {
  return blocks
    .map((block) => asText(block.text) || asText(block.url) || asText(block.tool_name))
    .filter(Boolean)
    .join("\n");
}

function imagesOf(blocks: Fields[]): string[] {
  return blocks.flatMap((block) => {
    const { media_type, data } = fields(block.source);
    const shown = block.type === "image" && /^image\/(png|jpeg|gif|webp)$/.test(asText(media_type));
    return shown ? [`data:${media_type};base64,${asText(data)}`] : [];
  });
}

/** `/review 12`, from the tags that Claude Code stores it in. */
function slashCommand(said: string): string | undefined {
  if (!/^\s*<command-(name|message)>/.test(said)) return undefined;
  const tag = (name: string) => said.split(`<${name}>`, 2)[1]?.split(`</${name}>`, 1)[0] ?? "";
  return `${tag("command-name")} ${tag("command-args")}`.trim() || undefined;
}

function untagged(said: string): string {
  return stripVTControlCharacters(said.replace(/<\/?(local-command|bash)-[a-z]+>/g, "")).trim();
}

/** `main`, or the id of the subagent whose file this is. */
export function threadIdOf(path: string): string {
  return /^agent-(.+)\.jsonl$/.exec(basename(path))?.[1] ?? MAIN;
}

/** Names one part of one line, so that a search hit can be found in a session's index. */
export function anchorOf(path: string, { offset, part }: { offset: number; part: number }): string {
  return `${threadIdOf(path)}.${offset}.${part}`;
}

import { lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import { Diff, Marked } from "./text.js";

/** Longer text is not parsed as Markdown, since some input takes the parser quadratic time. */
const LONGEST = 30_000;

/** Markdown as elements. Nothing is ever set as HTML, so markup in the text shows as it was typed. */
export function Markdown({ text }: { text: string }) {
  const content = useMemo(() => {
    try {
      if (text.length <= LONGEST) return nodes(lexer(text));
    } catch {
      // Nested too deeply.
    }
    return <Marked as="p" class="plain" text={text} />;
  }, [text]);
  return <div class="prose">{content}</div>;
}

function nodes(tokens: Token[] = []): ComponentChildren[] {
  return tokens.map((token) => node(token as MarkedToken));
}

function node(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "paragraph":
      return <p>{nodes(token.tokens)}</p>;
    case "heading":
      return h(token.depth < 3 ? "h3" : "h4", null, nodes(token.tokens));
    case "strong":
    case "em":
    case "del":
    case "blockquote":
      return h(token.type, null, nodes(token.tokens));
    case "br":
    case "hr":
      return h(token.type, null);
    case "codespan":
      return <Marked as="code" text={token.text} />;
    case "code":
      return token.lang === "diff" ? <Diff text={token.text} /> : <Marked as="pre" text={token.text} />;
    case "list": {
      const items = token.items.map((item, index) => <li key={index}>{nodes(item.tokens)}</li>);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table": {
      const row = (tag: string, cells: Tokens.TableCell[]) => (
        <tr>{cells.map((cell) => h(tag, null, nodes(cell.tokens)))}</tr>
      );
      return (
        <table>
          <thead>{row("th", token.header)}</thead>
          <tbody>{token.rows.map((cells) => row("td", cells))}</tbody>
        </table>
      );
    }
    // An image would be a request to someone else's server, so it becomes a link.
    case "image":
    case "link":
      return /^(https?|mailto):/i.test(token.href) ? (
        <a href={token.href} title={token.href} target="_blank" rel="noreferrer">
          {token.text ? nodes(token.tokens) : token.href}
        </a>
      ) : (
        <span title={token.href}>{nodes(token.tokens)}</span>
      );
    case "space":
      return null;
    case "text":
      return token.tokens ? nodes(token.tokens) : <Marked text={token.text} />;
    case "escape":
      return token.text;
    default:
      return <Marked as="span" class="plain" text={token.raw} />;
  }
}

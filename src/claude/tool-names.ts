/** Claude Code's tools that write a file. Older versions have `MultiEdit`. */
export const EDITING_TOOLS = ["Edit", "MultiEdit", "Write", "NotebookEdit"];

/** The tool that starts a subagent, under its present name and its older one. */
export const AGENT_TOOLS = ["Agent", "Task"];

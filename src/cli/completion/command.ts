import { Argument } from "commander";
import { command } from "../command.js";

export function completionCommand() {
  return command("completion", "Print the script that adds Tab completion and cstcd to your shell", [
    'eval "$(cst completion bash)"                                # in ~/.bashrc',
    'eval "$(cst completion zsh)"                                 # in ~/.zshrc',
    "cst completion fish | source                                 # in config.fish",
    "cst completion powershell | Out-String | Invoke-Expression   # in $PROFILE",
  ])
    .addArgument(new Argument("<shell>", "your shell").choices(["bash", "zsh", "fish", "powershell"]))
    .runs(() => import("./run.js"));
}

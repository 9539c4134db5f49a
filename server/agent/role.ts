import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { z } from "zod";
import { COMMANDS } from "@/protocol/commands";
import { commandLine } from "@/protocol/commands/tools";
import { inPackage } from "@/server/paths";

const FrontMatter = z.object({ commands: z.array(z.enum(COMMANDS.map(({ name }) => name))) });

export interface Role {
  /** The whole system prompt. It holds nothing that varies, so providers can cache it across tasks. */
  prompt: string;
  commands: ReadonlySet<string>;
}

export function loadRole(name: string): Role {
  const source = readFileSync(inPackage("server/agent/roles", `${name}.md`), "utf8");
  const [, frontMatter = "", body = ""] = /^---\n(.*?)\n---\n(.*)$/s.exec(source.replaceAll("\r\n", "\n")) ?? [];
  const commands = new Set(FrontMatter.parse(parse(frontMatter)).commands);
  const lines = COMMANDS.filter((command) => commands.has(command.name)).map(commandLine);
  return {
    commands,
    prompt: `${body.trim()}\n\nCommands, run through bash (each has --help):\n${lines.join("\n")}`,
  };
}

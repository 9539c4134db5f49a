import { z } from "zod";

export const DEFAULT_TIMEOUT_SECONDS = 60;

// Models often send null for an argument that they mean to leave out, or a number as a string.
const optionalNumber = z.coerce.number().nonnegative().nullish();
const path = z.string().min(1);

export const TOOLS = {
  bash: {
    description:
      "Run a command in a fresh bash with stdin closed. The working directory carries over; variables do not. " +
      "`server &` returns at once. A command still running at its timeout goes on as a job.",
    input: z.object({
      command: z.string(),
      timeout: optionalNumber.describe(`Seconds, default ${DEFAULT_TIMEOUT_SECONDS}`),
    }),
  },
  read: {
    description: "Read a text file, or look at an image (PNG, JPEG, GIF, WebP) or at one page of a PDF.",
    input: z.object({
      path,
      offset: optionalNumber.describe("First line, or the PDF's page, from 1"),
      limit: optionalNumber.describe("Number of lines"),
    }),
  },
  write: {
    description: "Create or replace a file. Folders are made as needed.",
    input: z.object({ path, content: z.string() }),
  },
  edit: {
    description: "Replace the one place in a file where `old` stands with `new`.",
    input: z.object({ path, old: z.string(), new: z.string() }),
  },
};

export type ToolName = keyof typeof TOOLS;
export type ToolInput<Name extends ToolName> = z.infer<(typeof TOOLS)[Name]["input"]>;
export type ToolUse = { [Name in ToolName]: { name: Name; input: ToolInput<Name> } }[ToolName];

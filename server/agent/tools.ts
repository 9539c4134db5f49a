import { z } from "zod";
import { messageOf } from "@/protocol/format";
import type { ToolCall } from "@/protocol/model";
import { TOOLS, type ToolName, type ToolUse } from "@/protocol/tools";
import type { ToolSpec } from "@/server/model/types";

/** The plainest JSON Schema, which every provider accepts. */
function parametersOf({ shape }: z.ZodObject): ToolSpec["parameters"] {
  const fields: [string, z.ZodType][] = Object.entries(shape);
  const isText = (field: z.ZodType): boolean => field instanceof z.ZodString;
  const properties = fields.map(([name, field]) => [
    name,
    { type: isText(field) ? "string" : "number", description: field.description },
  ]);
  const required = fields.filter(([, field]) => !field.safeParse(undefined).success).map(([name]) => name);
  return { type: "object", properties: Object.fromEntries(properties), required };
}

const specsFor = (vision: boolean): ToolSpec[] =>
  Object.entries(TOOLS).map(([name, { description, input }]) => ({
    name,
    description:
      name === "read" && !vision
        ? "Read a text file, or the text of one page of a PDF. You cannot see images."
        : description,
    parameters: parametersOf(input),
  }));

/** A model that cannot see is not invited to look. */
export const TOOL_SPECS = { seeing: specsFor(true), blind: specsFor(false) };

const isTool = (name: string): name is ToolName => Object.hasOwn(TOOLS, name);

export const CUT_OFF =
  "Error: your reply was cut off at the output limit, so none of its calls ran. Send less at once: write a long file in parts and join them with cat.";

/** The call as a tool can run it, or the error for the model. */
export function parseCall({ name, arguments: text }: ToolCall): ToolUse | string {
  if (!isTool(name))
    return `Error: there is no tool "${name}". The tools are bash, read, write and edit; commands run through bash.`;
  const { input } = TOOLS[name];
  const expected = `${name} takes {${Object.keys(input.shape).join(", ")}}`;
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    return `Error: the arguments are not valid JSON (${messageOf(error)}), so nothing ran. Send the call again; ${expected}.`;
  }
  const parsed = input.safeParse(json);
  if (!parsed.success) {
    const faults = parsed.error.issues.map(({ path, message }) => `${path.join(".") || "arguments"}: ${message}`);
    return `Error: wrong arguments, so nothing ran. ${faults.join("; ")}. ${expected}.`;
  }
  if ("command" in parsed.data && parsed.data.command.includes("\0")) {
    return "Error: a command cannot hold a NUL character. Use printf '\\0' to make one.";
  }
  return { name, input: parsed.data } as ToolUse;
}

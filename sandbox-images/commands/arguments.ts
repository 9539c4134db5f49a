import { parseArgs } from "node:util";
import { z } from "zod";
import type { Command } from "@/protocol/commands/define";
import { messageOf } from "@/protocol/format";

export class UsageError extends Error {}

interface Field {
  name: string;
  help: string;
  positional: boolean;
  short?: string;
  optional: boolean;
  list: boolean;
  flag: boolean;
}

/** One way to call a command. */
interface Form {
  verb?: string;
  help?: string;
  fields: Field[];
}

function fieldOf(name: string, schema: z.ZodType): Field {
  const optional = schema instanceof z.ZodOptional || schema instanceof z.ZodDefault;
  const inner = optional ? schema.unwrap() : schema;
  const { description = "", positional, short } = schema.meta() ?? {};
  return {
    name,
    help: description,
    positional: positional === true,
    short: typeof short === "string" ? short : undefined,
    optional,
    list: inner instanceof z.ZodArray,
    flag: inner instanceof z.ZodBoolean,
  };
}

function formsOf({ input }: Command): Form[] {
  const objects = input instanceof z.ZodDiscriminatedUnion ? input.options : [input];
  return objects
    .filter((object) => object instanceof z.ZodObject)
    .map(({ shape: { verb, ...shape }, description }) => ({
      verb: verb?.value,
      help: description,
      fields: Object.entries(shape).map(([name, schema]) => fieldOf(name, schema)),
    }));
}

function spell({ name, positional, short, list, flag }: Field): string {
  if (positional) return `${name.toUpperCase()}${list ? "..." : ""}`;
  return `${short ? `-${short}|` : ""}--${name}${flag ? "" : ` ${name.toUpperCase()}`}`;
}

function formHelp(command: Command, { verb, help, fields }: Form): string {
  const words = fields.map((field) => (field.optional ? `[${spell(field)}]` : spell(field)));
  const lines = [help, ...fields.map((field) => `${spell(field)}: ${field.help}`)].filter(Boolean);
  return [[command.name, verb, ...words].filter(Boolean).join(" "), ...lines].join("\n    ");
}

export function helpText(command: Command): string {
  const forms = formsOf(command).map((form) => formHelp(command, form));
  return [command.summary, forms.join("\n"), command.details, "--json prints the result as JSON."]
    .filter(Boolean)
    .join("\n\n");
}

function readWords({ fields }: Form, args: string[]): Record<string, unknown> {
  const options = fields
    .filter((field) => !field.positional)
    .map(({ name, flag, list, short }) => [
      name,
      { type: flag ? "boolean" : "string", multiple: list, ...(short && { short }) },
    ]);
  const { values, positionals } = parseArgs({ args, options: Object.fromEntries(options), allowPositionals: true });
  const input: Record<string, unknown> = { ...values };
  for (const { name, list } of fields.filter((field) => field.positional)) {
    input[name] = list ? positionals.splice(0) : positionals.shift();
  }
  if (positionals.length > 0)
    throw new Error(`Unexpected "${positionals[0]}". Put quotes around text that has spaces.`);
  return input;
}

/** With no words at all, a command with verbs takes its first. */
export function parseInput(command: Command, words: string[]): unknown {
  const forms = formsOf(command);
  const form = forms.find(({ verb }) => verb === undefined || words.length === 0 || verb === words[0]);
  if (!form) throw new UsageError(`"${words[0]}" is not one of its verbs.\n\n${helpText(command)}`);
  try {
    const given = readWords(form, form.verb ? words.slice(1) : words);
    const parsed = command.input.safeParse({ ...given, verb: form.verb });
    if (parsed.success) return parsed.data;
    const faults = parsed.error.issues.map(({ path, message }) => {
      const field = form.fields.find(({ name }) => name === path[0]);
      if (!field) return message;
      return given[field.name] === undefined ? `${spell(field)} is missing.` : `${spell(field)}: ${message}`;
    });
    throw new Error(faults.join("\n"));
  } catch (error) {
    throw new UsageError(`${messageOf(error)}\nUsage: ${formHelp(command, form)}`);
  }
}

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { z } from "zod";
import { inPackage } from "@/server/paths";

const Recording = z.object({
  title: z.string(),
  message: z.string(),
  replies: z.array(
    z.object({
      text: z.string().default(""),
      calls: z.array(z.object({ name: z.string(), input: z.record(z.string(), z.unknown()) })).default([]),
    }),
  ),
});

export type Example = z.infer<typeof Recording> & { name: string; files: string[] };

let loaded: Example[] | undefined;

/** Each folder of examples/ is a task whose model side is recorded, with its attachments in files/. */
export function examples(): Example[] {
  loaded ??= readdirSync(inPackage("examples"), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => {
      const folder = inPackage("examples", name);
      const files = readdirSync(join(folder, "files")).map((file) => join(folder, "files", file));
      return { name, files, ...Recording.parse(parse(readFileSync(join(folder, "example.yaml"), "utf8"))) };
    });
  return loaded;
}

export const findExample = (name: string): Example | undefined => examples().find((example) => example.name === name);

import type { Yaml } from "mdast";
import { isMap, isScalar, LineCounter, parseDocument } from "yaml";
import { z } from "zod";
import { lineOf, type Problems } from "./problems";

const PAPERS = ["a4", "a3", "a5", "letter", "legal"] as const;
const text = z.string("must be text; put it in double quotes").trim();
const languageAdvice = "must be a language code such as en, de or zh-TW";

const FrontMatter = z
  .object({
    title: text,
    subtitle: text,
    author: z.union([text.transform((name) => [name]), z.array(text)], "must be a name or a list of names"),
    date: text,
    language: z
      .string(languageAdvice)
      .regex(/^[a-z]{2,3}([-_][a-z]{4})?([-_]([a-z]{2}|\d{3}))?$/i, languageAdvice)
      .transform((code) => code.replaceAll("_", "-")),
    paper: text.toLowerCase().pipe(z.enum(PAPERS, `must be one of ${PAPERS.join(", ")}`)),
  })
  .partial();
export type FrontMatter = z.output<typeof FrontMatter>;

const KEYS = Object.keys(FrontMatter.shape);

/** YAML refuses `title: Sales: 2025`, which can mean only one thing here. */
const quoteColons = (yaml: string): string =>
  yaml.replace(
    /^((?:title|subtitle|author|date): +)([^\s"'[{|>#].*: .*)$/gm,
    (_line, key, value) => key + JSON.stringify(value),
  );

export function parseFrontMatter(node: Yaml, problems: Problems): FrontMatter {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineOf(node) + lineCounter.linePos(offset).line;
  // Every value is text under the failsafe schema, so `2025.10` keeps its zero and `no` is Norwegian.
  const yaml = parseDocument(quoteColons(node.value), { schema: "failsafe", prettyErrors: false, lineCounter });
  const [error] = yaml.errors;
  if (error) {
    throw problems.error(
      lineAt(error.pos[0]),
      `the front matter is not valid YAML (${error.message}). Write each key once, as key: "value in quotes".`,
    );
  }
  if (!yaml.contents) return {};
  if (!isMap(yaml.contents)) {
    throw problems.error(lineAt(0), 'the front matter must be lines such as title: "Report". Mend it or remove it.');
  }

  const fields: FrontMatter = {};
  for (const { key, value } of yaml.contents.items) {
    const name = String(key) === "lang" ? "language" : String(key);
    const line = lineAt(key.range[0]);
    if (!KEYS.includes(name)) {
      problems.warn(line, `the front matter key "${name}" is ignored. The keys are ${KEYS.join(", ")}.`);
      continue;
    }
    if (isScalar(value) && value.type === "PLAIN" && /^\S/.test(value.comment ?? "")) {
      problems.warn(line, `"#${value.comment}" is read as a comment. Put the ${name} in double quotes to keep it.`);
    }
    const given: unknown = value?.toJSON();
    if (!given) continue;
    const field = FrontMatter.safeParse({ [name]: given });
    if (!field.success) throw problems.error(line, `"${name}" ${field.error.issues[0]?.message}.`);
    Object.assign(fields, field.data);
  }
  return fields;
}

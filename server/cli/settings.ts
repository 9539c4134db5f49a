import { homedir, totalmem } from "node:os";
import { join, resolve } from "node:path";
import { z } from "zod";
import { ApiKey, BaseUrl } from "@/protocol/api";
import type { EnvironmentModel } from "@/server/store/connections";

/** A mistake in what was typed or set. Exits with 2. */
export class UsageError extends Error {}

export type Environment = Record<string, string | undefined>;

const whole = (min: number, max: number): z.ZodType<number> => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int(error).min(min, error).max(max, error);
};
const oneOf = <const Word extends string>(...words: Word[]): z.ZodType<Word> =>
  z.enum(words, `must be ${words.join(" or ")}`);
const Origin = z
  .url({ protocol: /^https?$/, abort: true, error: "must be a full address, such as https://agent.example.com" })
  .transform((text) => new URL(text))
  .refine((url) => url.pathname === "/", "must have no path");

/** One sandbox for every 2 GB of memory, within reason. */
const DEFAULT_CAP = Math.min(16, Math.max(2, Math.floor(totalmem() / 2 / 1024 ** 3)));

const Variables = z.object({
  HOST: z.string().default("127.0.0.1"),
  PORT: whole(0, 65_535).default(3000),
  PUBLIC_URL: Origin.optional(),
  HANDIWORK_DATA_DIR: z.string().default(join(homedir(), ".handiwork")),
  HANDIWORK_SECRET: z.string().min(32, "must be at least 32 characters long").optional(),
  HANDIWORK_URL: Origin.optional(),
  HANDIWORK_TOKEN: ApiKey.optional(),
  HANDIWORK_SANDBOX: oneOf("docker", "bubblewrap").optional(),
  HANDIWORK_MAX_SANDBOXES: whole(1, 1000).default(DEFAULT_CAP),
  HANDIWORK_WARM_SANDBOXES: whole(0, 100).default(1),
  HANDIWORK_IDLE_SECONDS: whole(1, 86_400).default(600),
  HANDIWORK_SANDBOX_MEMORY_MB: whole(128, 1024 ** 2).default(2048),
  OPENAI_BASE_URL: BaseUrl.default("https://api.openai.com/v1"),
  OPENAI_API_KEY: ApiKey.default(""),
  HANDIWORK_MODEL: z.string().optional(),
  HANDIWORK_CONTEXT_WINDOW: whole(1024, 100_000_000).optional(),
  HANDIWORK_VISION: oneOf("on", "off").default("off"),
});

export interface Settings {
  host: string;
  port: number;
  publicUrl: URL | undefined;
  dataDir: string;
  secret: string | undefined;
  remote: { url: string; token: string } | undefined;
  sandbox: { driver: "docker" | "bubblewrap" | undefined; cap: number; warm: number; idleMs: number; memoryMb: number };
  model: EnvironmentModel | undefined;
  /** For finding the Docker engine. */
  environment: Environment;
}

/** Reads the environment once, and names everything that is wrong with it. An empty variable counts as unset. */
export function readSettings(environment: Environment): Settings {
  const given = Object.entries(environment).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : []));
  const parsed = Variables.safeParse(Object.fromEntries(given));
  if (!parsed.success)
    throw new UsageError(parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("\n"));
  const set = parsed.data;
  if (set.HANDIWORK_URL && !set.HANDIWORK_TOKEN) {
    throw new UsageError(
      "HANDIWORK_URL needs HANDIWORK_TOKEN: the token in server.json, in that server's data folder.",
    );
  }
  const model = { baseUrl: set.OPENAI_BASE_URL, apiKey: set.OPENAI_API_KEY, vision: set.HANDIWORK_VISION === "on" };
  return {
    host: set.HOST,
    port: set.PORT,
    publicUrl: set.PUBLIC_URL,
    dataDir: resolve(set.HANDIWORK_DATA_DIR.replace(/^~(?=\/|$)/, homedir())),
    secret: set.HANDIWORK_SECRET,
    remote: set.HANDIWORK_URL && { url: set.HANDIWORK_URL.origin, token: set.HANDIWORK_TOKEN ?? "" },
    sandbox: {
      driver: set.HANDIWORK_SANDBOX,
      cap: set.HANDIWORK_MAX_SANDBOXES,
      warm: set.HANDIWORK_WARM_SANDBOXES,
      idleMs: set.HANDIWORK_IDLE_SECONDS * 1000,
      memoryMb: set.HANDIWORK_SANDBOX_MEMORY_MB,
    },
    model: set.HANDIWORK_MODEL
      ? { ...model, model: set.HANDIWORK_MODEL, contextWindow: set.HANDIWORK_CONTEXT_WINDOW ?? null }
      : undefined,
    environment,
  };
}

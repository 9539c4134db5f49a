import type { HttpBindings } from "@hono/node-server";
import { OpenAPIHono } from "@hono/zod-openapi";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { ApiError, type SystemState } from "@/protocol/api";
import { Refusal, refuse } from "@/protocol/refusals";
import type { WorkerApi } from "@/protocol/worker";
import type { Store } from "@/server/store/store";
import type { Task } from "@/server/store/tasks";

export interface Services {
  store: Store;
  worker: WorkerApi;
  sandboxState(): Promise<SystemState["sandbox"]>;
}

export interface Env {
  Bindings: HttpBindings;
  Variables: { user: string };
}

/** What a client may know of an error. */
export function refusalFor(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof HTTPException) return new Refusal(400, "invalid", error.message);
  return new Refusal(500, (error as NodeJS.ErrnoException).code === "ENOSPC" ? "diskFull" : "internal");
}

export function router(): OpenAPIHono<Env> {
  return new OpenAPIHono<Env>({
    defaultHook(result) {
      if (result.success) return;
      refuse(
        400,
        "invalid",
        result.error.issues
          .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message))
          .join(" "),
      );
    },
  });
}

type Json<Schema> = { content: { "application/json": { schema: Schema } } };
const json = <Schema extends z.ZodType>(schema: Schema): Json<Schema> => ({
  content: { "application/json": { schema } },
});

export const takes = <Schema extends z.ZodType>(schema: Schema): Json<Schema> & { required: true } => ({
  ...json(schema),
  required: true,
});

const FAILURE = { ...json(ApiError), description: "What went wrong, in words fit to show" };

export function gives<Schema extends z.ZodType>(
  schema: Schema,
): { 200: Json<Schema> & { description: string }; default: typeof FAILURE } {
  return { 200: { ...json(schema), description: "OK" }, default: FAILURE };
}

export const NOTHING = gives(z.object({}));
export const BYTES = { "application/octet-stream": { schema: { type: "string", format: "binary" } } } as const;

export const ById = z.object({ id: z.string() });

/** Another user's task looks like no task at all. */
export async function ownTask(store: Store, user: string, id: string): Promise<Task> {
  const task = await store.tasks.find(id);
  return task?.ownerId === user ? task : refuse(404, "noTask");
}

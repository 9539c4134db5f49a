import { t } from "@/components/text";
import type { ApiError } from "@/protocol/api";
import type { RefusalCode } from "@/protocol/refusals";
import { baseName } from "@/protocol/tree";

/** The API answers `{error}`, and its sign-in routes `{message}`. */
export function errorFrom(status: number, body: (Partial<ApiError> & { message?: string }) | null): Error {
  const { code = String(status), subject = "", error, message } = body ?? {};
  if (Object.hasOwn(t.server.refusals, code)) return new Error(t.server.refusals[code as RefusalCode](subject));
  return new Error(error ?? (message ? t.server.signIn(code, message) : t.app.httpError(status)));
}

export const signInPath = (): string =>
  `/sign-in?${new URLSearchParams({ next: location.pathname + location.search })}`;

/** Throws an error whose message is fit to show. */
export async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(path, init).catch(() => {
    throw new Error(t.app.unreachable);
  });
  if (response.ok) return response;
  if (response.status === 401 && !/^\/api\/(auth|setup)/.test(path)) location.assign(signInPath());
  throw errorFrom(response.status, await response.json().catch(() => null));
}

export const get = async <Answer>(path: string): Promise<Answer> => (await request(path)).json();

export async function send<Answer>(
  path: string,
  body: object,
  method: "POST" | "PUT" | "PATCH" | "DELETE" = "POST",
): Promise<Answer> {
  const headers = { "content-type": "application/json" };
  return (await request(path, { method, headers, body: JSON.stringify(body) })).json();
}

/** `crypto.randomUUID` is missing on plain-HTTP origins. */
export const newId = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => byte.toString(16).padStart(2, "0")).join("");

export const timeZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;

export const taskApi = (task: string): string => `/api/tasks/${task}`;

/** Leaves out what is undefined. */
export function withQuery(path: string, query: Record<string, string | number | undefined>): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** `api` is a task's address in the API, or a shared link's. */
export const blobUrl = (api: string, blob: string, path: string): string =>
  withQuery(`${api}/blobs/${blob}`, { name: baseName(path) });

export const downloadUrl = (url: string): string => `${url}&download=1`;

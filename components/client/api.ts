import { t } from "@/components/text";

/** The API answers `{error}`, and its sign-in routes `{message}`. */
export function errorFrom(status: number, body: { error?: string; message?: string } | null): Error {
  return new Error(body?.error ?? body?.message ?? t.app.httpError(status));
}

export const signInPath = (): string => `/sign-in?${new URLSearchParams({ next: location.pathname })}`;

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

export async function send<Answer>(path: string, body: object, method: "POST" | "PUT" = "POST"): Promise<Answer> {
  const headers = { "content-type": "application/json" };
  return (await request(path, { method, headers, body: JSON.stringify(body) })).json();
}

/** `crypto.randomUUID` is missing on plain-HTTP origins. */
export const newId = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => byte.toString(16).padStart(2, "0")).join("");

export const timeZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const blobUrl = (task: string, blob: string, path: string): string =>
  `/api/tasks/${task}/blobs/${blob}?${new URLSearchParams({ name: baseName(path) })}`;

export const downloadUrl = (url: string): string => `${url}&download=1`;

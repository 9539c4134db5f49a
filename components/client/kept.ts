// What the user has typed and not sent or saved, as this browser keeps it.
const DRAFT = "draft:";

export const draftKey = (name: string): string => DRAFT + name;
export const deskKey = (api: string): string => `desk:${api}`;

export function forgetTask(api: string): void {
  localStorage.removeItem(draftKey(api));
  sessionStorage.removeItem(deskKey(api));
}

export function forgetAll(): void {
  for (const key of Object.keys(localStorage)) if (key.startsWith(DRAFT)) localStorage.removeItem(key);
  sessionStorage.clear();
}

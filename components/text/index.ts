import { type Dictionary, en } from "./en";

export const LANGUAGES = { en: "English", zh: "简体中文" } as const;
export type Language = keyof typeof LANGUAGES;
const KEY = "language";

/** Set once, before anything is rendered, so it must be read inside functions and not as a module loads. */
export let t: Dictionary = en;

const isKnown = (code?: string | null): code is Language => Object.hasOwn(LANGUAGES, code ?? "");

/** The one chosen here, or else the first of the browser's that is known. */
export const language = (): Language =>
  [localStorage.getItem(KEY), ...navigator.languages.map((tag) => tag.split("-")[0])].find(isKnown) ?? "en";

export async function loadLanguage(): Promise<void> {
  if (language() === "zh") t = (await import("./zh")).zh;
  document.documentElement.lang = t.locale;
}

/** Loads the page again, since the editor reads its own words only once. */
export function chooseLanguage(code: string): void {
  localStorage.setItem(KEY, code);
  location.reload();
}

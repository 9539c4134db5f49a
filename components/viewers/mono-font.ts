export const MONO_SIZE = 12;

/** The terminal and the editor measure a character once, so their font has to be there first. */
export async function loadMonoFont(): Promise<string> {
  const family = getComputedStyle(document.documentElement).getPropertyValue("--font-geist-mono");
  await document.fonts.load(`${MONO_SIZE}px ${family}`);
  return family;
}

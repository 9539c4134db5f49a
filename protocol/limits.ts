const MB = 1024 * 1024;

export const LIMITS = {
  messageCharacters: 200_000,
  attachments: 50,
  /** For an upload, and for a file kept in a task's history. */
  fileBytes: 200 * MB,
  workspaceEntries: 100_000,
  /** How much of one command's output is saved. */
  outputBytes: 100 * MB,
  /** How much of one command's output a screen shows. */
  screenCharacters: 200_000,
  imageBytes: 3.5 * MB,
  editBytes: 20 * MB,
  /** The largest file that the editor opens whole, and that a search in files reads. */
  textBytes: 5 * MB,
  titleCharacters: 200,
} as const;

/** Under SQLite's limit on variables, so that each batch is one statement. */
const VARIABLES = 900;

export function* batches<Row>(rows: readonly Row[], variablesEach = 1): Generator<Row[]> {
  const size = Math.floor(VARIABLES / variablesEach);
  for (let at = 0; at < rows.length; at += size) yield rows.slice(at, at + size);
}

/**
 * @typedef {object} Step
 * @property {string} name
 * @property {string} title
 * @property {Step[]} [needs]
 * @property {() => boolean | Promise<boolean>} isDone Asked at every start, so it must be quick.
 * @property {(job: import("./job.mjs").Job) => Promise<void>} run
 * @property {string} fix What to do if it fails.
 */

/** @type {Map<Step, Promise<boolean>>} */
const outcomes = new Map();

/**
 * Runs those of `steps` that are not done, side by side, each as soon as what it needs is there. A failure is reported
 * here, and stops only the steps that need the failed one.
 * @param {Step[]} steps
 * @returns {Promise<boolean>} Whether all are done now.
 */
export async function setUp(steps) {
  const results = steps.map((step) => {
    const outcome = outcomes.get(step) ?? ensure(step);
    outcomes.set(step, outcome);
    return outcome;
  });
  return (await Promise.all(results)).every(Boolean);
}

/**
 * @param {Step} step
 * @returns {Promise<boolean>}
 */
async function ensure(step) {
  if (!(await setUp(step.needs ?? []))) return false;
  if (await step.isDone()) return true;
  // Loaded late, so that a start with nothing to do does not pay for it.
  const { perform } = await import("./perform.mjs");
  return perform(step);
}

/** Paths and variables inside every sandbox, whichever driver made it. */
export const TOOLKIT = "/opt/handiwork";
export const HOME = "/home/agent";
/** Apart from /tmp, which agents feel free to empty. */
export const RUNTIME = "/run/handiwork";
export const DAEMON_SOCKET = `${RUNTIME}/daemon.sock`;
export const OUTPUT_LOGS = "/tmp/handiwork";
/** The start script's argument. Without it the daemon, which signals every process it can see, refuses to run. */
export const SANDBOXED_FLAG = "--sandboxed";

export const COMMAND_ENVIRONMENT = {
  // Debian's Python has the packages, so /usr/bin comes before a Python that the host keeps in /usr/local.
  PATH: `${TOOLKIT}/bin:/opt/node/bin:/usr/bin:/bin:/usr/local/bin:${HOME}/.local/bin`,
  HOME,
  USER: "agent",
  SHELL: "/bin/bash",
  LANG: "C.UTF-8",
  TERM: "dumb",
  PAGER: "cat",
  PYTHONUNBUFFERED: "1",
  MATPLOTLIBRC: `${TOOLKIT}/matplotlibrc`,
  GIT_TERMINAL_PROMPT: "0",
  GIT_CONFIG_SYSTEM: `${TOOLKIT}/gitconfig`,
  // A thread for each of a large machine's cores would run into the process limit.
  OPENBLAS_NUM_THREADS: "2",
};

import { existsSync, readFileSync } from "node:fs";
import { findProgram, inRoot } from "./paths.mjs";

const DPKG_STATUS = "/var/lib/dpkg/status";

/** @returns {boolean} */
export function hasApt() {
  return existsSync(DPKG_STATUS) && existsSync("/usr/bin/apt-get");
}

/**
 * Ubuntu and most of its kin ship Chromium only as a snap, which apt does not install and bubblewrap cannot start.
 * @returns {boolean}
 */
export function chromiumIsSnap() {
  return existsSync("/etc/os-release") && /^ID(_LIKE)?=.*\bubuntu\b/m.test(readFileSync("/etc/os-release", "utf8"));
}

/** @returns {string[]} */
export function sandboxPackages() {
  return readFileSync(inRoot("sandbox-images/packages.txt"), "utf8").replace(/#.*/g, "").match(/\S+/g) ?? [];
}

/**
 * Reads dpkg's database itself, which takes a fraction of the time that starting dpkg-query does.
 * @param {string[]} packages
 * @returns {string[]}
 */
export function notInstalled(packages) {
  const entries = readFileSync(DPKG_STATUS, "latin1").matchAll(/^Package: (.+)\n(?:.+\n)*?Status: (.+)/gm);
  const installed = new Set([...entries].filter((entry) => entry[2]?.endsWith(" installed")).map((entry) => entry[1]));
  return packages.filter((name) => !installed.has(name));
}

/**
 * What the bubblewrap driver needs and this machine lacks. Without apt, only bubblewrap itself can be told.
 * @returns {string[]}
 */
export function missingPackages() {
  const bubblewrap = findProgram("bwrap") ? [] : ["bubblewrap"];
  if (!hasApt()) return bubblewrap;
  return [...bubblewrap, ...notInstalled(sandboxPackages()).filter((name) => name !== "chromium" || !chromiumIsSnap())];
}

/**
 * The line that this user would type to install `packages`.
 * @param {string[]} packages
 * @returns {string}
 */
export function installCommand(packages) {
  const sudo = process.getuid?.() === 0 ? "" : "sudo ";
  const names = packages.join(" ");
  if (hasApt()) return `${sudo}apt-get update; ${sudo}apt-get install -y --no-install-recommends ${names}`;
  const others = { dnf: "install", zypper: "install", pacman: "-S", apk: "add" };
  const found = Object.entries(others).find(([program]) => findProgram(program));
  return found ? `${sudo}${found.join(" ")} ${names}` : `install ${names} with your system's package manager`;
}

// What the tests share. Each is run as `node NAME_test.js BUILD_FOLDER [PART_OF_A_TEST'S_NAME]`.
import { deepEqual, equal } from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import process from 'node:process';
import { fileURLToPath } from 'node:url';

export const build = resolve(process.argv[2]);
export const scenes = fileURLToPath(new URL('../../../scenes', import.meta.url));
export const scratch = mkdtempSync(`${tmpdir()}/gnomon-pages-`);

/** @type {(() => unknown)[]} */
const cleanups = [];

/** @type {(program: string, ...args: string[]) => { status: number, stderr: string }} */
export const launch = (program, ...args) => spawnSync(program, args, { cwd: scratch, encoding: 'utf8' });

/** @type {(program: string, ...args: string[]) => void} */
export function succeed(program, ...args) {
  const { status, stderr } = launch(program, ...args);
  equal(status, 0, stderr);
}

/**
 * Starts `gnomon view`, which ends with the test.
 * @param {string[]} args
 * @param {Record<string, string>} variables
 */
export async function startViewer(args, variables = {}) {
  const child = spawn(`${build}/gnomon`, ['view', ...args], { env: { ...process.env, ...variables } });
  const ended = new Promise((done) => child.on('exit', done));
  const stop = () => {
    child.kill();
    return ended;
  };
  cleanups.push(stop);
  let complaint = '';
  child.stdio[2].setEncoding('utf8').on('data', (text) => (complaint += text));
  /** @type {string} */
  const url = await new Promise((done, fail) => {
    child.stdio[1].setEncoding('utf8').on('data', (line) => done(line.trim()));
    ended.then(() => fail(new Error(complaint)));
  });
  return { url, stop };
}

/**
 * @param {Record<string, () => Promise<unknown>>} tests
 * @param {import('./browser.js').Browser} [browser] A test also fails if a page in it throws.
 */
export async function runTests(tests, browser) {
  if (browser) await browser.start();
  for (const [name, test] of Object.entries(tests).filter(([each]) => each.includes(process.argv[3] || ''))) {
    try {
      await test();
      if (browser) deepEqual(browser.errors, []);
      console.log(`ok      ${name}`);
    } catch (error) {
      console.log(`FAILED  ${name}\n`, error, browser ? browser.errors.splice(0) : '');
      process.exitCode = 1;
    }
    for (const cleanup of cleanups.splice(0)) await cleanup();
  }
  if (browser) await browser.close();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
}

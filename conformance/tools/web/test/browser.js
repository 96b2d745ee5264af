// Headless Chromium, driven through its DevTools pipe: JSON messages, each ended by a zero byte.
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import process from 'node:process';

const PATIENCE_MS = 60000;

/**
 * Waits until `read` gives something that `accepts` takes, and returns it.
 * @template T
 * @param {() => Promise<T> | T} read
 * @param {(value: T) => boolean} accepts
 */
export async function until(read, accepts = Boolean) {
  for (const start = Date.now(); ; await new Promise((resolve) => setTimeout(resolve, 25))) {
    const value = await read();
    if (accepts(value)) return value;
    if (Date.now() - start > PATIENCE_MS) throw new Error(`waited in vain for ${accepts}; the last value was ${value}`);
  }
}

/**
 * @typedef {object} Reply The fields of the protocol's results and events that are used here.
 * @property {string} targetId
 * @property {string} sessionId
 * @property {string} data
 * @property {{ value: unknown, objectId: string }} result
 * @property {{ exception: { description: string } }} [exceptionDetails]
 * @property {{ url: string }} request
 * @property {number} currentIndex
 * @property {{ id: number }[]} entries
 */

export class Browser {
  /** @param {string} folder For its profile and its downloads. */
  constructor(folder) {
    // Its sandbox does not start as root, as in most CI containers. No name but loopback's resolves.
    const child = spawn('chromium', ['--headless', '--remote-debugging-pipe', '--no-sandbox', '--disable-gpu',
      '--disable-dev-shm-usage', '--disable-background-networking', '--disable-component-update', '--no-first-run',
      '--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', `--user-data-dir=${folder}/profile`],
    // In the C locale, it cannot hand a page a file whose name is not ASCII.
    { stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'], env: { ...process.env, LC_ALL: 'C.UTF-8' } });
    // Its other processes write to the profile after it has gone. They share this stream, so "close" waits for them.
    child.stdio[2].resume();
    this.child = child;
    this.folder = folder;
    /** @type {string | undefined} */
    this.session = undefined;
    /** @type {Map<number, { resolve: (reply: Reply) => void, reject: (error: Error) => void }>} */
    this.waiting = new Map();
    this.sent = 0;
    this.loads = 0;
    /** @type {string[]} What the pages threw. */
    this.errors = [];
    /** @type {string[]} What the open page has asked for. */
    this.requests = [];
    this.ended = new Promise((resolve) => {
      child.on('close', resolve);
      child.on('error', resolve);
    }).then((cause) => this.waiting.forEach(({ reject }) => reject(new Error(`chromium ended: ${cause}`))));

    let rest = '';
    child.stdio[4].setEncoding('utf8').on('data', (text) => {
      const messages = (rest + text).split('\0');
      rest = messages.pop() || '';
      for (const message of messages) this.receive(JSON.parse(message));
    });
  }

  /** @param {{ id: number, method?: string, result: Reply, params: Reply, error?: { message: string } }} message */
  receive({ id, method, result, params, error }) {
    const waiter = this.waiting.get(id);
    this.waiting.delete(id);
    if (waiter && error) waiter.reject(new Error(error.message));
    else if (waiter) waiter.resolve(result);
    else if (method === 'Page.loadEventFired') ++this.loads;
    else if (method === 'Network.requestWillBeSent') this.requests.push(params.request.url);
    else if (params && params.exceptionDetails) this.errors.push(params.exceptionDetails.exception.description);
  }

  /**
   * @param {string} method
   * @param {object} params
   * @returns {Promise<Reply>}
   */
  send(method, params = {}) {
    const id = ++this.sent;
    this.child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.session })}\0`);
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
  }

  /** Opens the one tab. */
  async start() {
    const { targetId } = await this.send('Target.createTarget', { url: 'about:blank' });
    await this.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: this.folder });
    this.session = (await this.send('Target.attachToTarget', { targetId, flatten: true })).sessionId;
    for (const domain of ['Page', 'Runtime', 'Network']) await this.send(`${domain}.enable`);
  }

  async close() {
    this.child.kill();
    await this.ended;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    return this.send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: 1, mobile: false });
  }

  /**
   * Does something that loads a page, and waits for that.
   * @param {() => Promise<unknown>} act
   */
  async loading(act) {
    const { loads } = this;
    this.requests = [];
    await act();
    await until(() => this.loads > loads);
  }

  /** A script's history.back() may leave its page before it has answered. */
  async back() {
    const { entries, currentIndex } = await this.send('Page.getNavigationHistory');
    await this.send('Page.navigateToHistoryEntry', { entryId: entries[currentIndex - 1].id });
  }

  reload() {
    return this.loading(() => this.send('Page.reload'));
  }

  /** @param {string} url */
  async open(url, { dark = false, scripts = true, width = 1280 } = {}) {
    await this.resize(width, 860);
    await this.send('Emulation.setScriptExecutionDisabled', { value: !scripts });
    await this.send('Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value: dark ? 'dark' : 'light' }] });
    for (const step of ['about:blank', url]) await this.loading(() => this.send('Page.navigate', { url: step }));
  }

  /**
   * Runs the function in the page, where it sees nothing of this program but its arguments.
   * @template {unknown[]} Arguments
   * @template Result
   * @param {(...args: Arguments) => Result} work
   * @param {Arguments} args
   */
  async run(work, ...args) {
    const expression = `(${work})(...${JSON.stringify(args)})`;
    const { result, exceptionDetails } = await this.send('Runtime.evaluate', { expression, returnByValue: true, awaitPromise: true });
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return /** @type {Awaited<Result>} */ (result.value);
  }

  /**
   * The texts of the matching elements that can be seen.
   * @param {string} selector
   */
  texts(selector) {
    return this.run((all) => [...document.querySelectorAll(all)]
      .filter((each) => Reflect.get(each, 'checkVisibility').call(each)).map((each) => each.textContent || ''), selector);
  }

  /**
   * Waits for the first of them to match.
   * @param {string} selector
   * @param {RegExp} pattern
   */
  sees(selector, pattern) {
    return until(async () => (await this.texts(selector))[0] || '', (text) => pattern.test(text));
  }

  /** @param {string[]} keys */
  async press(...keys) {
    for (const key of keys) {
      await this.send('Input.dispatchKeyEvent', { type: 'keyDown', key, text: key.length === 1 ? key : '' });
      await this.send('Input.dispatchKeyEvent', { type: 'keyUp', key });
    }
  }

  /**
   * @param {string} type Moved, Pressed or Released.
   * @param {string} selector
   * @param {number[]} offset From the element's centre, in its heights.
   * @param {number} modifiers 8 is Shift.
   */
  async mouse(type, selector, offset = [0, 0], modifiers = 0) {
    const point = await this.run((one, [right, down]) => {
      const element = document.querySelectorAll(one)[0];
      element.scrollIntoView({ block: 'nearest' });
      const { x, y, width, height } = element.getBoundingClientRect();
      return { x: x + width / 2 + right * height, y: y + height / 2 + down * height };
    }, selector, offset);
    await this.send('Input.dispatchMouseEvent', { type: `mouse${type}`, ...point, button: 'left', clickCount: 1, modifiers });
  }

  /** @param {string} selector */
  async click(selector, offset = [0, 0]) {
    for (const type of ['Pressed', 'Released']) await this.mouse(type, selector, offset);
  }

  /**
   * @param {string} selector Of a field or a list.
   * @param {string} value
   */
  enter(selector, value) {
    return this.run((one, text) => {
      const [field] = document.querySelectorAll(one);
      Object.assign(field, { value: text }).dispatchEvent(new Event('input', { bubbles: true }));
    }, selector, value);
  }

  /**
   * @param {string} selector
   * @param {string[]} files
   */
  async choose(selector, files) {
    const { result } = await this.send('Runtime.evaluate', { expression: `document.querySelector(${JSON.stringify(selector)})` });
    await this.send('DOM.setFileInputFiles', { files, objectId: result.objectId });
  }

  /** @param {string} path */
  async screenshot(path) {
    writeFileSync(path, (await this.send('Page.captureScreenshot')).data, 'base64');
  }
}

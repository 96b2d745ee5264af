// The parts of Node.js that the tests use. Debian has its types only inside its own nodejs package.
declare module 'node:assert/strict' {
  export function equal(actual: unknown, expected: unknown, message?: string): void;
  export function notEqual(actual: unknown, expected: unknown): void;
  export function deepEqual(actual: unknown, expected: unknown): void;
  export function notDeepEqual(actual: unknown, expected: unknown): void;
  export function match(text: string, pattern: RegExp): void;
  export function ok(value: unknown, message?: string): void;
}
declare module 'node:child_process' {
  interface Stream {
    setEncoding(encoding: 'utf8'): Stream;
    on(event: 'data', listener: (text: string) => void): void;
    resume(): void;
    write(text: string): void;
  }
  interface Child {
    stdio: Stream[];
    kill(): void;
    on(event: 'exit' | 'close' | 'error', listener: (status: unknown) => void): void;
  }
  interface Options {
    cwd?: string;
    env?: Record<string, string | undefined>;
    stdio?: string[];
    encoding?: 'utf8';
  }
  export function spawn(program: string, args: string[], options: Options): Child;
  export function spawnSync(program: string, args: string[], options: Options): { status: number; stderr: string };
}
declare module 'node:fs' {
  export function existsSync(path: string): boolean;
  export function mkdtempSync(prefix: string): string;
  export function readdirSync(path: string): string[];
  export function readFileSync(path: string, encoding: 'utf8' | 'base64'): string;
  export function rmSync(path: string, options?: { recursive: true; force: true; maxRetries: number }): void;
  export function writeFileSync(path: string, text: string, encoding?: 'base64'): void;
}
declare module 'node:http' {
  interface Reply {
    statusCode: number;
    on(event: 'data' | 'end', listener: (part: unknown) => void): void;
  }
  export function request(
    url: string,
    options: { method: string; headers: Record<string, string>; path: string },
    listener: (reply: Reply) => void,
  ): { on(event: 'error', listener: (error: Error) => void): void; end(body: string): void };
}
declare module 'node:os' {
  export function loadavg(): number[];
  export function tmpdir(): string;
}
declare module 'node:path' {
  export function resolve(...parts: string[]): string;
}
declare module 'node:process' {
  const process: { argv: string[]; env: Record<string, string | undefined>; exitCode: number };
  export default process;
}
declare module 'node:url' {
  export function fileURLToPath(url: URL): string;
  export function pathToFileURL(path: string): URL;
}

// Several files as one download.

const BLOCK = 512;

/**
 * A POSIX ustar archive.
 * @param {[string, Blob][]} files Names of at most 100 bytes in UTF-8.
 */
export function tar(files) {
  /** @type {(number: number, digits: number) => string} */
  const octal = (number, digits) => `${number.toString(8).padStart(digits, '0')}\0`;
  const parts = files.flatMap(([name, contents]) => {
    const header = new Uint8Array(BLOCK);
    /** @type {(offset: number, text: string) => void} */
    const put = (offset, text) => header.set(new TextEncoder().encode(text), offset);
    put(0, name);
    put(100, octal(0o644, 7) + octal(0, 7) + octal(0, 7) + octal(contents.size, 11) + octal(Math.floor(Date.now() / 1000), 11));
    put(148, `${' '.repeat(8)}0`); // The checksum counts itself as spaces. Type 0 is a file.
    put(257, 'ustar\u000000');
    put(148, octal(header.reduce((sum, byte) => sum + byte, 0), 6));
    return [header, contents, new Uint8Array(-contents.size & (BLOCK - 1))];
  });
  return new Blob([...parts, new Uint8Array(2 * BLOCK)], { type: 'application/x-tar' });
}

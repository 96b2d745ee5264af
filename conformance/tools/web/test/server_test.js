// What `gnomon view` refuses.
import { deepEqual, equal, match } from 'node:assert/strict';
import { mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { build, launch, runTests, scenes, scratch, startViewer } from './support.js';

const ROOM = `${scenes}/wood_room.json`;
const TRIANGLE = 'v 0 0 0\nv 4 0 0\nv 0 1 0\nf 1 2 3\n';
const PICK = '/pick?x=0&y=0';

/**
 * The status and the text of the answer. With a body, it is a POST.
 * @param {string} url
 * @param {string} path
 * @param {string} [body]
 * @param {Record<string, string>} headers
 * @returns {Promise<string>}
 */
function answer(url, path, body, headers = {}) {
  return new Promise((resolve, reject) => {
    const sent = request(url, { method: body === undefined ? 'GET' : 'POST', path, headers }, (reply) => {
      let text = `${reply.statusCode} `;
      reply.on('data', (part) => (text += part));
      reply.on('end', () => resolve(text));
    });
    sent.on('error', reject);
    sent.end(body || '');
  });
}

runTests({
  async 'other hosts and origins are refused'() {
    const { url } = await startViewer([ROOM]);
    match(url, /^http:\/\/127\.0\.0\.1:\d+\/$/);
    match(await answer(url, '/', undefined, { Host: 'localhost:9' }), /^200 <!doctype/);
    for (const Host of ['other.test', 'localhost.other.test', '127.0.0.1:1@other.test']) {
      match(await answer(url, '/', undefined, { Host }), /^403 /);
    }
    equal(await answer(url, PICK, '{}', { Origin: new URL(url).origin }), '200 0');
    for (const Origin of ['http://other.test', 'null', 'http://127.0.0.1:9']) match(await answer(url, PICK, '', { Origin }), /^403 /);
  },

  async 'no file is reached by a URL or through a scene'() {
    const { url } = await startViewer([ROOM]);
    const file = `${scratch}/private.obj`;
    writeFileSync(file, TRIANGLE);
    for (const path of [file, '/wood_room.json', '/../scene.json']) equal(await answer(url, path), '404 ');
    for (const object of [{ mesh: file }, { mesh: 'scene.json' }, { shape: 'box', material: { texture: { file } } }]) {
      match(await answer(url, PICK, JSON.stringify({ objects: [{ children: [object] }] })), /^400 .*only the scene's own files/);
    }
    for (const name of ['../out.obj', file, 'a%00.obj', 'a%ff.obj']) {
      match(await answer(url, `/upload?name=${name}`, TRIANGLE), /^400 .*a name has/);
    }
    match(await answer(url, '/upload?name=linked.gltf', '{}'), /^400 .*a model must be/);
  },

  async 'the size of a request is limited'() {
    const { url } = await startViewer([ROOM]);
    match(await answer(url, PICK, '', { 'Content-Length': String(2 ** 25 + 1) }), /^413 .*32 MiB/);
    match(await answer(url, PICK, '', { 'Transfer-Encoding': 'chunked' }), /^411 /);
    match(await answer(url, PICK, '', { 'Content-Encoding': 'gzip' }), /^411 /);
  },

  async 'bad input gets its cause, and the viewer goes on'() {
    const { url } = await startViewer([ROOM]);
    match(await answer(url, PICK, '{"objects": [{"shape": "bax"}]}'), /^400 objects\[0\]\.shape: /);
    for (const body of ['', '[]', '{', '['.repeat(100000)]) match(await answer(url, PICK, body), /^400 ./);
    match(await answer(url, '/pick?x=512&y=0', '{}'), /^400 x: must be a number from 0 to 511/);
    match(await answer(url, '/upload?name=a.obj', 'rubbish'), /^400 a\.obj: /);
    match(await answer(url, PICK, '{"objects": [{"mesh": "a.obj"}]}'), /^400 .*only the scene's own files/);
    match(await answer(url, '/upload?name=a.coor&poly=9', '1\n'), /^400 poly: must be a number from 0 to 2/);
    match(await answer(url, '/upload?name=a.obj', TRIANGLE), /^200 {"middle":\[2.0,0.5,0.0\],"name":"a.obj","size":4.0,/);
    match(await answer(url, '/upload?name=A.obj', TRIANGLE), /^200 .*"name":"A-2.obj"/);
  },

  async 'bad usage is told in one line, and a signal leaves nothing behind'() {
    const TMPDIR = mkdtempSync(`${scratch}/tmp`);
    const { url, stop } = await startViewer([ROOM], { TMPDIR });
    for (const args of [['missing.json'], [ROOM, '--inject', 'F1'], [ROOM, '--port', '70000'], [ROOM, '--port', new URL(url).port]]) {
      const { status, stderr } = launch(`${build}/gnomon`, 'view', ...args);
      equal(status, 2);
      match(stderr, /^gnomon: [^\n]+\n$/);
    }
    equal(readdirSync(TMPDIR).length, 1);
    await stop();
    deepEqual(readdirSync(TMPDIR), []);
  },
});

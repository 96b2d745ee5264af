// Not a test: `node frame_rate.js BUILD_FOLDER` prints the rates that the viewer shows on Wood's room.
import { loadavg } from 'node:os';
import { Browser } from './browser.js';
import { runTests, scenes, scratch, startViewer } from './support.js';

const browser = new Browser(scratch);

/** @type {(options: string[], judged?: boolean) => () => Promise<void>} */
const measure = (options, judged) => async () => {
  await browser.open((await startViewer([`${scenes}/wood_room.json`, ...options])).url);
  await browser.send('Network.disable'); // It copies every answer.
  if (judged) await browser.click('#judge');
  await browser.click('#play');
  const rates = [];
  for (let i = 0; i < 4; ++i) {
    await new Promise((resolve) => setTimeout(resolve, 2000));
    rates.push(parseFloat((await browser.texts('#rate'))[0]));
  }
  console.log(`${rates.join(', ')} frames/s at a load average of ${loadavg()[0].toFixed(1)}`);
};

runTests({
  'the oracle alone': measure([]),
  'beside osmesa': measure(['--driver', 'osmesa']),
  'judging every frame': measure(['--driver', 'osmesa'], true),
}, browser);

import { pathToFileURL } from 'node:url';
import { launchBrowser } from './support/browser.js';
import { ok, SAMPLE_ARGS, start } from './support/cli.js';
import { scratch, until } from './support/scratch.js';

const { file, path } = scratch();
const [data, report] = [path(), path('report.html')];
const MARKUP = "The quiz is awful: <script>document.title='ran'</script> fails.";
const COURSE = `"><img src=x>&'`;
const addresses = { 'the report': pathToFileURL(report).href };
let browser;
let server;

beforeAll(async () => {
  const rows = [
    { course_id: COURSE, text: MARKUP.replaceAll('<', '&lt;').replaceAll('>', '&gt;') },
    { course_id: COURSE, text: '=1+1 is all that it taught me.' },
  ];
  await ok([
    'run',
    ...SAMPLE_ARGS,
    '--reviews',
    file(rows.map((row) => `${JSON.stringify(row)}\n`).join(''), 'odd.jsonl'),
    '--data',
    data,
  ]);
  server = start(['serve', '--data', data, '--port', '0']);
  await until(() => server.stdout);
  addresses['the dashboard'] = server.stdout.trim();
  await ok(['report', '--out', report, '--data', data]);
  browser = await launchBrowser();
});
afterAll(() => Promise.all([browser?.close(), server?.stop()]));

async function open(address, width = 1280) {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  const faults = [];
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on('request', (request) => request.url().startsWith(address) || faults.push(request.url()));
  await page.goto(address);
  const main = page.locator('main:visible');
  const evidenceOf = async (button) => {
    await button.click();
    const panel = page.locator('aside:visible');
    await panel.getByRole('heading', { name: await button.getAttribute('title'), exact: true }).waitFor();
    const items = await panel.locator('li').allTextContents();
    await panel.getByRole('button', { name: 'Close' }).click();
    return items;
  };
  const overflows = () => page.evaluate('document.documentElement.scrollWidth > innerWidth');
  return { page, main, faults, evidenceOf, overflows };
}

describe.each(['the report', 'the dashboard'])('%s', (medium) => {
  test.each([1280, 375])(
    'at %i pixels, it fits, shows the decline, and opens the records behind its numbers',
    async (width) => {
      const { page, main, faults, evidenceOf, overflows } = await open(addresses[medium], width);
      expect(await main.locator('.alert li').allTextContents()).toEqual([
        expect.stringMatching(/^Assessment in sql-foundations/),
      ]);
      expect([await main.locator('polyline').count(), await overflows()]).toEqual([3, false]);

      await main.locator('.alert').getByRole('link').click();
      await main.getByRole('heading', { name: 'What to improve' }).waitFor();
      expect(await overflows()).toBe(false);
      const bar = main.locator('.bar').getByTitle('Assessment: negative sentences');
      const sentences = await evidenceOf(bar);
      expect(`${sentences.length} negative`).toBe(await bar.getAttribute('aria-label'));
      expect(sentences.every((text) => text.endsWith('negative · assessment'))).toBe(true);
      expect(
        await evidenceOf(main.locator('.card', { hasText: 'Hardest exercises' }).locator('.figure').first()),
      ).toHaveLength(25);
      expect(faults).toEqual([]);
      await page.close();
    },
  );

  test("learners' markup and formulas stay text", async () => {
    const { page, main, faults, evidenceOf } = await open(addresses[medium]);
    await main.getByRole('link', { name: COURSE }).click();
    await main.getByRole('heading', { name: COURSE }).waitFor();
    const reviews = await evidenceOf(main.getByTitle('Reviews', { exact: true }));
    expect(reviews.sort()).toEqual([expect.stringMatching(/^=1\+1 is all/), expect.stringContaining(MARKUP)]);
    expect([await page.title(), await page.locator('img, body script').count(), faults]).toEqual([
      'coursepulse',
      0,
      [],
    ]);
    await page.close();
  });
});

test('no number of the report opens nothing', async () => {
  const { page } = await open(addresses['the report']);
  expect(await page.locator('aside').count()).toBeGreaterThan(200);
  expect(await page.locator('aside:not(:has(li)) h2').allTextContents()).toEqual([]);
});

test('the dashboard shows new records without being reloaded, and pages through long lists', async () => {
  const { page, main } = await open(addresses['the dashboard']);
  await fetch(`${addresses['the dashboard']}/ingest/reviews`, {
    method: 'POST',
    body: 'course_id,text\nlive,Great teacher.\n',
  });
  await main.getByRole('link', { name: 'live' }).waitFor();
  await main.getByTitle('sql-foundations: reviews').click();
  for (const after of [50, 100])
    await page.getByRole('button', { name: `Show more after these ${after}` }).click();
  await page.locator('aside li').nth(119).waitFor();
  expect(await page.locator('aside li').count()).toBe(120);
});

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { account } from './calls.js';
import { PHONE, card, expect, expectAccessible, goTo, sourcesOf, test } from './support.js';

const LEAGUE = fileURLToPath(new URL('../../examples/league.py', import.meta.url));
const environment = (more) => ({ ...process.env, no_proxy: '*', ...more });

test.use({ flags: '--base-path /games' });

test('the reference leads to a route whose example runs, and loads nothing from elsewhere', async ({
  server,
  visit,
}) => {
  // A guest can't take an account's name, so the first examples must not depend on one being free.
  await server.api('POST', '/accounts', { name: 'Ana', password: 'a long enough password' });
  const page = await visit('/reference', PHONE);
  await expectAccessible(page);
  const [, guideBody] = /guests -d '(.*?)'/.exec(await page.locator('article').textContent());
  expect(await server.api('POST', '/guests', JSON.parse(guideBody))).toHaveProperty('token');
  await page.getByRole('link', { name: 'GET /players?name=' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('GET /players');
  await page.goBack();
  const runExample = async (title, variables) => {
    await page.getByLabel('Search the routes').fill(title);
    await page.getByRole('link', { name: new RegExp(`^${title} `) }).click();
    const command = await card(page, 'Example').locator('pre').first().textContent();
    return JSON.parse(execFileSync('sh', ['-c', command], { env: environment(variables), stdio: 'pipe' }));
  };
  const { token } = await runExample('POST /guests');
  await page.goBack();
  await expect(page.getByLabel('Search the routes')).toHaveValue('POST /guests');
  const { id } = await runExample('POST /rooms', { TOKEN: token });
  expect((await server.api('GET', `/matches/${id}`)).id).toBe(id);
  await expect(page.locator('.notice')).toContainText(/needs a token.*play, organise/);

  await page.getByText('Forms of clock').click();
  await page.getByText('LiveClock').click();
  await expect(card(page, 'Request body')).toContainText('integer 1…86400');
  await expectAccessible(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);

  await goTo(page, `${server.url}/reference/sockets/room`);
  await page.locator('summary', { hasText: '"type": "joined"' }).press('Enter');
  await expect(card(page, 'What the server sends')).toContainText('Fields of setup');
  const origins = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  expect(origins.filter((url) => !url.startsWith(server.url))).toEqual([]);
});

test('every route and every type in the description can be drawn', async ({ server, visit }) => {
  const page = await visit('/reference');
  const { paths } = await server.api('GET', '/openapi.json');
  const drawn = await page.evaluate(
    async (root) => {
      const { loadStrings } = await import(new URL('lib/i18n.js', root));
      await Promise.all(['lib/strings', 'reference/strings'].map(loadStrings));
      const folder = new URL('reference/', root);
      const files = ['description.js', 'route-page.js', 'fields.js'].map((name) => import(new URL(name, folder)));
      const [{ loadDescription }, { render }, { bodyView }] = await Promise.all(files);
      const { routes, schemas, topics } = await loadDescription();
      const pages = await Promise.all(routes.map(({ operationId: id }) => render({ params: { id } })));
      const types = Object.values(schemas).flatMap((schema) =>
        bodyView(schema, schemas).flat(Infinity).filter(Boolean),
      );
      return {
        routes: routes.filter(({ tags }) => topics.some(({ name }) => name === tags[0])).length,
        faults: [...pages, ...types].flatMap(
          ({ textContent }) => textContent.match(/.{0,40}(undefined|\[object)/) ?? [],
        ),
      };
    },
    await sourcesOf(page),
  );
  expect(drawn).toEqual({ routes: Object.values(paths).flatMap(Object.keys).length, faults: [] });
});

test('a league’s script sets fixtures, hears the results, and shows the boards on its own site', async ({
  server,
  visit,
}, testInfo) => {
  const secretary = await account(server, 'Sec');
  const ana = await account(server, 'Ana');
  const ben = await account(server, 'Ben');
  const cy = await account(server, 'Cy');
  const { token } = await server.api('POST', '/me/tokens', { name: 'League', scope: 'organise' }, secretary.token);
  const file = testInfo.outputPath('week.html');
  const start = () => {
    const words = [LEAGUE, server.url, 'Week <1>', file, 'ana:Ben', 'Cy:Ana'];
    const env = environment({ MELONPIT_TOKEN: token });
    const script = spawn('python3', words, { env, stdio: ['ignore', 'pipe', 'inherit'] });
    const lines = createInterface(script.stdout)[Symbol.asyncIterator]();
    return { script, exit: once(script, 'exit'), nextLine: async () => (await lines.next()).value };
  };
  const club = createServer((_, response) => response.setHeader('content-type', 'text/html').end(readFileSync(file)));
  let run = start();
  try {
    expect(await run.nextLine()).toBe('2 fixtures are set');
    const [first, second] = readFileSync(file, 'utf8').match(/(?<=embed\/)[\w-]+/g);
    await server.api('DELETE', `/fixtures/${second}`, undefined, cy.token);
    expect(await run.nextLine()).toBe('Cy v Ana: declined');

    run.script.kill();
    run = start();
    expect(await run.nextLine()).toBe('2 fixtures are set');
    for (const player of [ana, ben]) await server.api('POST', `/rooms/${first}/join`, undefined, player.token);
    const command = (player, body) => server.api('POST', `/rooms/${first}/commands`, body, player.token);
    await command(ana, { type: 'move', turn: 0, move: '1' });
    await command(ben, { type: 'move', turn: 1, move: '1' });
    await command(ben, { type: 'resign' });
    expect(await run.nextLine()).toBe('Ana v Ben: Ana won');
    expect(await run.exit).toEqual([0, null]);

    await once(club.listen(0, '127.0.0.1'), 'listening');
    const page = await visit('/reference', { allowed: /status of 4\d\d/ });
    await page.goto(`http://127.0.0.1:${club.address().port}/`);
    await expect(page).toHaveTitle('Week <1>');
    await expect(page.getByTitle('Ana v Ben: Ana won').contentFrame().locator('.plate .name')).toHaveCount(2);
  } finally {
    run.script.kill();
    club.close();
    club.closeAllConnections();
  }
});

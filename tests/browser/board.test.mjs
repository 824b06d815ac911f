// The board's page in a real browser. After `cargo build`: node --test tests/browser/board.test.mjs
// CHROMIUM names the browser if it is not `chromium` on the PATH, and UPDATE=1 rewrites docs/board.png.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { delimiter, join, resolve } from 'node:path'
import { after, test } from 'node:test'
import { fileURLToPath, pathToFileURL } from 'node:url'

const PLAYWRIGHT = '1.64.1'
const root = fileURLToPath(new URL('../..', import.meta.url))
const target = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target')
const packages = join(target, `playwright-${PLAYWRIGHT}`)
if (!existsSync(join(packages, 'node_modules/playwright-core'))) {
  execFileSync('npm', ['install', '--silent', '--ignore-scripts', '--prefix', packages, `playwright-core@${PLAYWRIGHT}`])
}
const { chromium } = createRequire(join(packages, 'tool.js'))('playwright-core')
const executablePath = process.env.CHROMIUM ?? process.env.PATH.split(delimiter).map(folder => join(folder, 'chromium')).find(existsSync)
assert.ok(executablePath, 'install chromium, or set CHROMIUM')
const browser = await chromium.launch({ executablePath })
const folder = mkdtempSync(join(tmpdir(), 'board-'))
after(async () => {
  await browser.close()
  rmSync(folder, { recursive: true })
})

function board(...args) {
  return execFileSync(join(target, 'debug/pr-sweep'), ['board', '--format', 'html', ...args], { env: {}, maxBuffer: 1 << 26 })
}

/** Fails the test on any console message, script error or request beyond the page itself. */
async function open(t, html, options = {}) {
  const file = join(folder, 'board.html')
  writeFileSync(file, html)
  const address = pathToFileURL(file).href
  const page = await browser.newPage({ offline: true, ...options })
  const faults = []
  page.on('console', message => faults.push(message.text()))
  page.on('pageerror', error => faults.push(error.message))
  page.on('request', request => request.url() === address || faults.push(request.url()))
  t.after(async () => {
    await page.close()
    assert.deepEqual(faults, [])
  })
  await page.goto(address)
  return page
}

async function shown(page) {
  const texts = await page.locator('.row').evaluateAll(rows => rows.filter(row => row.checkVisibility()).map(row => row.textContent))
  return texts.map(text => Number(text.match(/#(\d+)/)[1]))
}

test('search looks in folded rows and findings, and clearing it folds them again', async t => {
  const page = await open(t, board('--demo'))
  const before = await shown(page)
  assert.ok(before.includes(922) && !before.includes(923))
  for (const [words, numbers] of [['RESUMABLE', [923]], ['deleted old', [921]], ['#911', [911]], ['nowhere', []]]) {
    await page.getByRole('searchbox').fill(words)
    assert.deepEqual(await shown(page), numbers, words)
  }
  assert.equal(await page.locator('output').textContent(), 'No matches')
  await page.getByRole('searchbox').fill('')
  assert.deepEqual(await shown(page), before)
})

test('the member filter matches whole names, and works with the search', async t => {
  const page = await open(t, board('--demo'))
  await page.getByRole('combobox').selectOption({ label: 'Reviewer' })
  assert.deepEqual(await shown(page), [924])
  await page.getByRole('combobox').selectOption({ label: 'Reviewer2' })
  await page.getByRole('searchbox').fill('exports')
  assert.deepEqual(await shown(page), [918])
})

test('the keyboard alone searches, unfolds a finding and clears', async t => {
  const page = await open(t, board('--demo'))
  const finding = page.getByText('The old file is deleted')
  await page.keyboard.type('/in place')
  assert.deepEqual([await shown(page), await finding.isVisible()], [[921], false])
  for (const key of ['Tab', 'Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key)
  assert.ok(await finding.isVisible())
  await page.keyboard.press('Escape')
  assert.ok((await shown(page)).includes(922))
})

test('with scripts off, everything still unfolds and no dead control shows', async t => {
  const page = await open(t, board('--demo'), { javaScriptEnabled: false })
  const draft = page.getByText('resumable downloads')
  assert.deepEqual([await page.getByRole('searchbox').isVisible(), await draft.isVisible()], [false, false])
  await page.getByRole('heading', { name: 'Drafts' }).click()
  assert.ok(await draft.isVisible())
})

test('it fits a phone and a wide screen, in light and in dark', async t => {
  const backgrounds = new Set()
  for (const colorScheme of ['light', 'dark']) {
    for (const width of [360, 1600]) {
      const page = await open(t, board('--demo', '--all'), { colorScheme, viewport: { width, height: 800 } })
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width)
      backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor))
    }
  }
  assert.equal(backgrounds.size, 2)
  if (process.env.UPDATE) {
    const page = await open(t, board('--demo'), { viewport: { width: 1200, height: 760 } })
    await page.screenshot({ path: join(root, 'docs/board.png') })
  }
})

test('3,000 pull requests stay under 3 MB, and can all be searched', async t => {
  const snapshot = JSON.parse(readFileSync(join(root, 'fixtures/demo.json')))
  const [repository] = snapshot.repositories
  const pulls = repository.pull_requests
  repository.pull_requests = Array.from({ length: 3000 }, (_, index) => {
    const pull = pulls[index % pulls.length]
    return { ...pull, number: index + 1, title: `${pull.title} in part-${index + 1}-of the code` }
  })
  writeFileSync(join(folder, 'large.json'), JSON.stringify(snapshot))
  const html = board('--from', join(folder, 'large.json'))
  assert.ok(html.length < 3_000_000, `${html.length} bytes`)
  const page = await open(t, html)
  await page.getByRole('searchbox').fill('part-2999-of')
  assert.deepEqual(await shown(page), [2999])
})

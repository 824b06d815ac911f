// The page of `stats` in a real browser. After `cargo build`: node --test tests/browser/stats.test.mjs
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { folder, html, open, root } from './browser.mjs'

const month = html('stats', '--demo')

/** The page of the demo after `change` has altered each merged pull request, which it gets and returns as JSON text. */
function statsOf(change) {
  const snapshot = JSON.parse(readFileSync(join(root, 'fixtures/demo-merged.json')))
  const [app] = snapshot.repositories
  app.pull_requests = app.pull_requests.map(pull => JSON.parse(change(JSON.stringify(pull), pull.number)))
  writeFileSync(join(folder, 'changed.json'), JSON.stringify(snapshot))
  return html('stats', '--from', join(folder, 'changed.json'))
}

test('with scripts off it gives the answer, both charts and the policy lines', async t => {
  const page = await open(t, month, { javaScriptEnabled: false })
  assert.match(await page.locator('.answer').textContent(), /\d+ of 24 pull requests merged over/)
  const merged = await page.locator('#weeks tbody td:nth-child(3)').allTextContents()
  assert.equal(merged.reduce((sum, count) => sum + Number(count), 0), 24)
  const left = async (selector, index) => (await page.locator(selector).nth(index).boundingBox()).x
  const [slowBot, quickBot, period] = [await left('circle.review', 0), await left('circle.review', 1), await left('line.period', 0)]
  assert.ok(quickBot < slowBot && slowBot < period, `${quickBot} ${slowBot} ${period}`)
  assert.equal(JSON.parse(await page.locator('pre').textContent()).sweep.quiet_period, '8m')
})

test('it fits a phone and a wide screen, in light and in dark', async t => {
  const backgrounds = new Set()
  for (const [colorScheme, width] of [['light', 360], ['dark', 360], ['light', 1400]]) {
    const page = await open(t, month, { colorScheme, viewport: { width, height: 800 } })
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width)
    backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor))
  }
  assert.equal(backgrounds.size, 2)
})

test('the keyboard reaches the gravest findings, and the list says how many more there are', async t => {
  const page = await open(t, month)
  await page.keyboard.press('Tab')
  assert.match(await page.evaluate(() => document.activeElement.href), /#discussion_r\d+$/)
  const more = Number((await page.locator('#gravest p').textContent()).match(/leaves out (\d+) more findings/)[1])
  const all = await open(t, html('stats', '--demo', '--all'))
  assert.deepEqual([await all.locator('#gravest li').count(), await all.locator('#gravest p').count()], [5 + more, 0])
})

test('a comparison opens with the change, and charts the weeks of both periods', async t => {
  const page = await open(t, html('stats', '--demo', '--compare'))
  assert.match(await page.locator('.answer').textContent(), /merged over an unanswered finding fell from \d+% to 29%/)
  const weeks = await page.locator('#weeks tbody tr').evaluateAll(rows => rows.map(row => row.className))
  assert.deepEqual([weeks.length, weeks.indexOf('start')], [10, 5])
})

test('the bot that it calls the slowest is in the chart, and a slower one is accounted for', async t => {
  // Each of critic's reviews goes to a bot of its own, so twenty-four bots are slower than linter and none of them counts.
  const page = await open(t, statsOf((text, number) => text.replaceAll('critic', `critic${number}`)))
  const [said, charted] = [await page.locator('.suggestion').textContent(), await page.locator('.series bdi').allTextContents()]
  assert.match(said, /^Of the bots with at least 10 reviews, the slowest is linter\b.*critic860.* too few reviews to count\.$/)
  assert.ok(charted.includes('linter') && charted.includes('critic860'), String(charted))
})

test('every figure is in sight on a phone, and beside a long name', async t => {
  const text = statsOf(text => text.replaceAll('critic', `critic${'-with-a-long-name'.repeat(5)}`))
  for (const width of [360, 700, 1280]) {
    const page = await open(t, text, { viewport: { width, height: 800 } })
    const hidden = await page.locator('.figures td, .figures thead th:not(:first-child)').evaluateAll(cells =>
      cells.filter(cell => cell.getBoundingClientRect().right > innerWidth || cell.scrollWidth > cell.clientWidth + 1).map(cell => cell.textContent))
    assert.deepEqual([hidden, await page.evaluate(() => document.documentElement.scrollWidth)], [[], width])
  }
})
